package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io/fs"
	"slices"
	"strings"
	"time"
)

func (f file) mode() fs.FileMode {
	if f.executable || strings.HasSuffix(f.path, "/") {
		return 0o755
	}
	return 0o644
}

// withFolders puts each folder before its first file, as dpkg needs.
func withFolders(files []file) []file {
	var all []file
	for _, f := range files {
		for i, letter := range f.path {
			if folder := f.path[:i+1]; letter == '/' && !slices.ContainsFunc(all, func(seen file) bool { return seen.path == folder }) {
				all = append(all, file{path: folder})
			}
		}
		all = append(all, f)
	}
	return all
}

// tarred returns a .tar.gz whose files belong to root.
func tarred(files []file, date time.Time) ([]byte, error) {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, f := range withFolders(files) {
		header := &tar.Header{Name: f.path, Size: int64(len(f.data)), Mode: int64(f.mode()), ModTime: date, Uname: "root", Gname: "root", Format: tar.FormatGNU}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return gzipped(out.Bytes()), err
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data) // a buffer cannot fail
	_ = w.Close()
	return out.Bytes()
}

func zipped(files []file, date time.Time) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.path, Method: zip.Deflate, Modified: date}
		header.SetMode(f.mode())
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}
