package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"time"
)

// addArchive adds a platform's archive, which unpacks into one folder.
func (r *release) addArchive(packages tree, p platform) error {
	b, name := r.builds[p], fmt.Sprintf("browserproof-%s-%s-%s", r.version, p.os, p.arch)
	content := tree{p.binaryName(): b.binary}.add("", b.licences).add("", r.docs).add("completions", r.completions)
	format, extension := zipOf, ".zip"
	if p.os != "windows" {
		format, extension = tarGzipOf, ".tar.gz"
		content.add("man/man1", r.manuals)
	}
	data, err := format(tree{}.add(name, content), r.date)
	packages[name+extension] = file{data: data}
	return err
}

func tarGzipOf(t tree, date time.Time) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, name := range t.names() {
		f := t[name]
		if err := archive.WriteHeader(&tar.Header{Name: name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: date}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}

func zipOf(t tree, date time.Time) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range t.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: date}
		header.SetMode(t[name].mode())
		w, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(t[name].data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// gzipOf records no name and no time.
func gzipOf(data []byte) []byte {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	_, _ = compressed.Write(data) // A buffer takes every write.
	_ = compressed.Close()
	return out.Bytes()
}
