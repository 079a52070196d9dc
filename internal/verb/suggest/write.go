package suggest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2/maybe"
)

// write puts the tests in the user's files. It writes none unless all are as they were when they were read.
func (r *run) write() error {
	files, modes := slices.Sorted(maps.Keys(r.files)), map[string]fs.FileMode{}
	path := func(file string) string { return filepath.Join(r.report.Root, filepath.FromSlash(file)) }
	for _, file := range files {
		var err error
		if modes[file], err = checkWritable(path(file), file, r.saved[file]); err != nil {
			return fmt.Errorf("nothing was written: %w", err)
		}
	}
	for _, file := range files {
		var err error
		if r.saved[file] == nil {
			err = create(path(file), r.files[file])
		} else {
			err = maybe.WriteFile(path(file), r.files[file], modes[file])
		}
		if err != nil {
			return err
		}
		r.report.Wrote = append(r.report.Wrote, file)
	}
	return nil
}

// checkWritable returns the mode of a file that is still as it was saved.
func checkWritable(path, file string, saved []byte) (fs.FileMode, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return 0, checkUnchanged(file, saved, nil)
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%s is a link, or no plain file; add its tests by hand", file)
	case info.Mode()&0o200 == 0:
		return 0, fmt.Errorf("%s is read-only", file)
	}
	now, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	return info.Mode().Perm(), checkUnchanged(file, saved, now)
}

// checkUnchanged compares two versions of a test file. Nil stands for no file.
func checkUnchanged(file string, saved, now []byte) error {
	if (saved == nil) != (now == nil) || !bytes.Equal(saved, now) {
		return fmt.Errorf("%s has changed since suggest read it; run that again", file)
	}
	return nil
}

func create(path string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return errors.Join(err, f.Close())
}
