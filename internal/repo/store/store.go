// Package store keeps what one run leaves for the next, as JSON files. Any of
// them may be missing, so the folder can be deleted at any time.
package store

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/renameio/v2/maybe"
)

// The bounds on one folder.
const (
	keptFor   = 30 * 24 * time.Hour
	keptBytes = 256 << 20
)

// A Cache is a folder of values of one type.
type Cache[T any] struct{ Dir string }

func (s Cache[T]) path(key string) string { return filepath.Join(s.Dir, key+".json") }

// Get returns a value, unless it is missing or damaged.
func (s Cache[T]) Get(key string) (value T, ok bool) {
	text, err := os.ReadFile(s.path(key))
	if err != nil || json.Unmarshal(text, &value) != nil {
		return *new(T), false
	}
	_ = os.Chtimes(s.path(key), time.Time{}, time.Now()) // at worst it is trimmed early
	return value, true
}

// Put stores a value. A reader sees the old one or the new, never a part.
func (s Cache[T]) Put(key string, value T) error {
	text, err := json.Marshal(value)
	if err == nil {
		err = os.MkdirAll(s.Dir, 0o777)
	}
	if err != nil {
		return err
	}
	return maybe.WriteFile(s.path(key), text, 0o644)
}

// Delete removes a value, if it can.
func (s Cache[T]) Delete(key string) { _ = os.Remove(s.path(key)) }

// Trim removes what has not been used for a month, and the least recently used beyond a size.
func (s Cache[T]) Trim() {
	entries, _ := os.ReadDir(s.Dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, info := range files {
		size += info.Size()
		if size > keptBytes || time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(s.Dir, info.Name())) // the next run tries again
		}
	}
}
