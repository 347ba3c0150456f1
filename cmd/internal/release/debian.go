package main

import (
	"bytes"
	"crypto/md5"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

const control = `Package: dejavu
Version: %s
Architecture: %s
Maintainer: The dejavu project
Installed-Size: %d
Suggests: git
Section: admin
Priority: optional
Description: recall what fixed an alert for your team, and what did not
 dejavu finds a team's similar past incidents and says what to do first and
 what to avoid, with the counts and the incidents behind them.
`

// debian returns a .deb: an ar archive of a format mark, the control files and the contents.
func (r release) debian(arch string, program []byte) (file, error) {
	contents := r.installed(program)
	var sums bytes.Buffer
	kibibytes := 0
	for _, f := range contents {
		fmt.Fprintf(&sums, "%x  %s\n", md5.Sum(f.data), f.path)
		kibibytes += (len(f.data) + 1023) / 1024
	}
	version := debianVersion(r.version)
	controlFiles := []file{{path: "control", data: fmt.Appendf(nil, control, version, arch, kibibytes)}, {path: "md5sums", data: sums.Bytes()}}
	controlTar, controlErr := tarred(under(".", controlFiles), r.date)
	dataTar, dataErr := tarred(under(".", contents), r.date)

	deb := []byte("!<arch>\n")
	for _, member := range []file{{path: "debian-binary", data: []byte("2.0\n")}, {path: "control.tar.gz", data: controlTar}, {path: "data.tar.gz", data: dataTar}} {
		deb = fmt.Appendf(deb, "%-16s%-12d%-6d%-6d%-8s%-10d`\n%s", member.path, r.date.Unix(), 0, 0, "100644", len(member.data), member.data)
		if len(deb)%2 == 1 {
			deb = append(deb, '\n')
		}
	}
	return file{path: fmt.Sprintf("dejavu_%s_%s.deb", version, arch), data: deb}, errors.Join(controlErr, dataErr)
}

// installed puts each file where Debian looks for it.
func (r release) installed(program []byte) []file {
	files := append([]file{{"usr/bin/dejavu", program, true}}, under("usr/share/doc/dejavu", r.docs)...)
	for _, page := range r.manual {
		files = append(files, file{path: "usr/share/man/man1/" + page.path + ".gz", data: gzipped(page.data)})
	}
	places := map[string]string{
		bashScript: "usr/share/bash-completion/completions/dejavu",
		zshScript:  "usr/share/zsh/vendor-completions/" + zshScript,
		fishScript: "usr/share/fish/vendor_completions.d/" + fishScript,
	}
	for _, script := range r.completion {
		if place, ok := places[script.path]; ok {
			files = append(files, file{path: place, data: script.data})
		}
	}
	return files
}

// debianVersion spells what git describe said so that dpkg orders it rightly:
// a pre-release before its release, later commits after it, and an untagged build before all.
func debianVersion(described string) string {
	parts := regexp.MustCompile(`^v?(\d+(?:\.\d+)+)(-.+?)??((?:-\d+-g[0-9a-f]+)?(?:-dirty)?)$`).FindStringSubmatch(described)
	dotted := func(mark, text string) string {
		if text == "" {
			return ""
		}
		return mark + strings.ReplaceAll(strings.TrimPrefix(text, "-"), "-", ".")
	}
	if parts == nil {
		return "0.0.0" + dotted("~", described)
	}
	return parts[1] + dotted("~", parts[2]) + dotted("+", parts[3])
}
