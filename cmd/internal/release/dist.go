package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A release is all that goes into the archives, beside the program.
type release struct {
	version string
	// date is on every file, so that one commit always gives the same bytes.
	date                     time.Time
	docs, manual, completion []file
}

// A file has a path with forward slashes. One that ends in a slash is a folder.
type file struct {
	path       string
	data       []byte
	executable bool
}

// dist builds dejavu for each platform, and writes the archives, packages and checksums to a folder.
func dist(dir, version string, buildFlags []string) error {
	r, err := gather(version, sourceDate())
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, system := range []string{"linux", "darwin", "windows"} {
		for _, arch := range []string{"amd64", "arm64"} {
			program, err := compile(system, arch, buildFlags)
			if err != nil {
				return err
			}
			packages, err := r.pack(system, arch, program)
			if err != nil {
				return err
			}
			for _, p := range packages {
				if err := os.WriteFile(filepath.Join(dir, p.path), p.data, 0o644); err != nil {
					return err
				}
				fmt.Println(filepath.Join(dir, p.path))
				fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(p.data), p.path)
			}
		}
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums.Bytes(), 0o644)
}

// sourceDate returns $SOURCE_DATE_EPOCH, else the time of the last commit, else now.
func sourceDate() time.Time {
	epoch := os.Getenv("SOURCE_DATE_EPOCH")
	if epoch == "" {
		committed, _ := exec.Command("git", "log", "-1", "--format=%ct").Output() // there may be no git
		epoch = strings.TrimSpace(string(committed))
	}
	if seconds, err := strconv.ParseInt(epoch, 10, 64); err == nil {
		return time.Unix(seconds, 0).UTC()
	}
	return time.Now().UTC().Truncate(time.Second)
}

func compile(system, arch string, flags []string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "dejavu-dist-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program := filepath.Join(dir, "dejavu")
	if _, err := goTool(system, arch, slices.Concat([]string{"build", "-o", program}, flags, []string{"./cmd/dejavu"})...); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}

func goTool(system, arch string, args ...string) ([]byte, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s for %s/%s: %w", args[0], system, arch, err)
	}
	return out, nil
}

// pack returns a platform's archive, and for Linux also its Debian package.
func (r release) pack(system, arch string, program []byte) ([]file, error) {
	name := fmt.Sprintf("dejavu_%s_%s_%s", strings.TrimPrefix(r.version, "v"), system, arch)
	if system == "windows" {
		archive, err := zipped(under(name, []file{{"dejavu.exe", program, true}}, r.docs, under("completions", r.completion)), r.date)
		return []file{{path: name + ".zip", data: archive}}, err
	}
	archive, err := tarred(under(name, []file{{"dejavu", program, true}}, r.docs, under("man", r.manual), under("completions", r.completion)), r.date)
	packages := []file{{path: name + ".tar.gz", data: archive}}
	if err != nil || system != "linux" {
		return packages, err
	}
	deb, err := r.debian(arch, program)
	return append(packages, deb), err
}

// under moves files into a folder.
func under(dir string, lists ...[]file) []file {
	files := slices.Concat(lists...)
	for i := range files {
		files[i].path = dir + "/" + files[i].path
	}
	return files
}
