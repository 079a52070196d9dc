// Package fileutil holds the operations on paths and files that several layers need.
package fileutil

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// Within reports whether a path is dir or lies below it. It reads no file, and nothing lies within "".
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return dir != "" && err == nil && rel != ".." && !strings.HasPrefix(rel, ".."+string(filepath.Separator))
}

// Copy gives a file the content, permissions and modification time of another.
func Copy(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.WriteFile(to, text, 0o600); err != nil {
		return err
	}
	return errors.Join(os.Chmod(to, info.Mode().Perm()), os.Chtimes(to, info.ModTime(), info.ModTime()))
}
