//go:build unix

package cli

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// backgroundNiceness stops short of the lowest priority, for commands wait while the process holds the bank.
const backgroundNiceness = 10

func startDetached(cmd *exec.Cmd) error {
	// A shell may have passed more pipes than the standard three, and waits for them all to close.
	inherited, _ := os.ReadDir("/dev/fd")
	for _, entry := range inherited {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > syscall.Stderr {
			syscall.CloseOnExec(fd)
		}
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	// On Linux a priority belongs to a thread; naming the group reaches them all.
	_ = syscall.Setpriority(syscall.PRIO_PGRP, cmd.Process.Pid, backgroundNiceness)
	return nil
}
