package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// babelLicence is that of the JavaScript parser inside the binary.
const babelLicence = "internal/lang/js/babel/third_party/LICENSE"

// release replaces the folder out with an archive for each target, and checksums.txt.
// It leaves that folder alone until every archive is built.
func release(root, out string, targets []target, build compiler, progress io.Writer) error {
	manual, err := readManual(os.DirFS(root))
	if err != nil {
		return fmt.Errorf("%w; run this in the root of the repository", err)
	}
	scratch, err := os.MkdirTemp("", "plumbline-release")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)

	var files []entry
	var checksums []byte
	for _, t := range targets {
		binary := filepath.Join(scratch, t.program())
		s, err := build(root, t, binary)
		if err != nil {
			return err
		}
		archive, err := pack(t, s, binary, manual)
		if err != nil {
			return err
		}
		fmt.Fprintln(progress, archive.name)
		files = append(files, archive)
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive.content), archive.name)
	}
	return replace(out, append(files, entry{"checksums.txt", 0o644, checksums}))
}

// readManual returns the files that go with every binary. Hidden ones are left out.
func readManual(root fs.FS) (manual []entry, err error) {
	for _, top := range []string{"LICENSE", "README.md", "docs"} {
		err := fs.WalkDir(root, top, func(name string, d fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			if hidden := strings.Contains(name, "/."); hidden || d.IsDir() {
				return nil
			}
			content, err := fs.ReadFile(root, name)
			manual = append(manual, entry{name, 0o644, content})
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	licence, err := fs.ReadFile(root, babelLicence)
	return append(manual, entry{"LICENSE.babel-parser", 0o644, licence}), err
}

// pack returns a target's archive, which unpacks into one folder of its own name.
func pack(t target, s stamp, binary string, manual []entry) (entry, error) {
	program, err := os.ReadFile(binary)
	if err != nil {
		return entry{}, err
	}
	folder := fmt.Sprintf("plumbline_%s_%s_%s", s.version, t.os, t.arch)
	entries := append([]entry{{t.program(), 0o755, program}}, manual...)
	for i := range entries {
		entries[i].name = folder + "/" + entries[i].name
	}
	write, extension := writeTarGz, ".tar.gz"
	if t.os == "windows" {
		write, extension = writeZip, ".zip"
	}
	var archive bytes.Buffer
	err = write(&archive, entries, s.time)
	return entry{folder + extension, 0o644, archive.Bytes()}, err
}

// replace makes a folder hold the files and nothing else.
func replace(dir string, files []entry) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, f.name), f.content, f.mode); err != nil {
			return err
		}
	}
	return nil
}
