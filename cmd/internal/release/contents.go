package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"

	"dejavu/cmd/internal/cli"
)

// gather reads and generates the files that all platforms share.
func gather(version string, date time.Time) (release, error) {
	r := release{version: version, date: date}
	var err error
	if r.docs, err = readFiles(".", "README.md", "docs"); err != nil {
		return r, err
	}
	notices, err := licences()
	if err != nil {
		return r, err
	}
	r.docs = append(r.docs, file{path: "THIRD-PARTY.txt", data: notices})
	if r.manual, err = manual(cli.Root(), version, date); err != nil {
		return r, err
	}
	r.completion, err = completion(cli.Root())
	return r, err
}

// readFiles returns the named files of a folder, and all that the named folders hold.
func readFiles(dir string, names ...string) (files []file, err error) {
	for _, name := range names {
		err = errors.Join(err, fs.WalkDir(os.DirFS(dir), name, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := os.ReadFile(filepath.Join(dir, path))
			files = append(files, file{path: path, data: data})
			return err
		}))
	}
	return files, err
}

func manual(root *cobra.Command, version string, date time.Time) ([]file, error) {
	dir, err := os.MkdirTemp("", "dejavu-man-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	root.DisableAutoGenTag = true
	if err := doc.GenManTree(root, &doc.GenManHeader{Section: "1", Date: &date, Source: "dejavu " + version, Manual: "dejavu manual"}, dir); err != nil {
		return nil, err
	}
	return readFiles(dir, ".")
}

// The names under which the shells look for their scripts.
const (
	bashScript = "dejavu.bash"
	zshScript  = "_dejavu"
	fishScript = "dejavu.fish"
)

func completion(root *cobra.Command) ([]file, error) {
	var bash, zsh, fish, powershell bytes.Buffer
	err := errors.Join(
		root.GenBashCompletionV2(&bash, true), root.GenZshCompletion(&zsh),
		root.GenFishCompletion(&fish, true), root.GenPowerShellCompletionWithDesc(&powershell),
	)
	return []file{
		{path: bashScript, data: bash.Bytes()}, {path: zshScript, data: zsh.Bytes()},
		{path: fishScript, data: fish.Bytes()}, {path: "dejavu.ps1", data: powershell.Bytes()},
	}, err
}

// licences returns those of the modules that are linked in, which ask to travel with a binary.
func licences() ([]byte, error) {
	const module = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{"\n"}}{{end}}{{end}}`
	goroot, err := goTool("linux", "amd64", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	modules := []string{"Go " + string(goroot)}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list, err := goTool(system, "amd64", "list", "-deps", "-f", module, "./cmd/dejavu")
		if err != nil {
			return nil, err
		}
		modules = slices.AppendSeq(modules, strings.Lines(string(list)))
	}
	slices.Sort(modules)
	var notices bytes.Buffer
	for _, line := range slices.Compact(modules) {
		name, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		for _, pattern := range []string{"LICEN[CS]E*", "COPYING*", "NOTICE*"} {
			paths, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are well formed
			texts, err := readFiles(dir, paths...)
			if err != nil {
				return nil, err
			}
			for _, text := range texts {
				fmt.Fprintf(&notices, "==== %s: %s\n\n%s\n", name, text.path, text.data)
			}
		}
	}
	return notices.Bytes(), nil
}
