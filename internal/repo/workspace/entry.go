package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// An entry is a file, folder or link that a copy must hold.
type entry struct {
	mode     fs.FileMode
	size     int64
	modified time.Time
	changed  time.Time // the source's inode, where the system tells
	source   string    // the user's file; without one, data is the content
	data     []byte
	link     string
	removed  bool // only in an overlay
	deferred bool // it is copied only when it is opened
}

func fileEntry(source string, info fs.FileInfo) entry {
	return entry{
		source: source, mode: info.Mode().Perm(), size: info.Size(),
		modified: info.ModTime(), changed: fileutil.ChangeTime(info),
	}
}

// dataEntry dates a file by its content, some time before 2004. A copy, and
// a compiler's cache too, take a file of the same size and time for the same file.
func dataEntry(data []byte) entry {
	sum := sha256.Sum256(data)
	seconds, nanos := binary.BigEndian.Uint32(sum[:])>>2, binary.BigEndian.Uint32(sum[4:])%1e7*100
	return entry{mode: 0o644, size: int64(len(data)), modified: time.Unix(int64(seconds), int64(nanos)), data: data}
}

// matches reports whether what lies at path needs no rewriting.
func (e entry) matches(path string, info fs.FileInfo) bool {
	switch {
	case info.Mode().Type() != e.mode.Type():
		return false
	case e.mode.IsDir():
		return true
	case e.link != "":
		target, err := os.Readlink(path)
		return err == nil && target == e.link
	}
	// The change time catches an edit that kept the size and put the time back.
	return info.Mode() == e.mode && info.Size() == e.size && info.ModTime().Equal(e.modified) &&
		(e.changed.IsZero() || e.changed.Before(fileutil.ChangeTime(info)))
}

func (e entry) open() (io.ReadCloser, error) {
	if e.source == "" {
		return io.NopCloser(bytes.NewReader(e.data)), nil
	}
	return os.Open(e.source)
}

// stale reports whether the user's file has changed since it was listed.
func (e entry) stale() bool {
	if e.source == "" {
		return false
	}
	info, err := os.Stat(e.source)
	return err != nil || info.Size() != e.size || !info.ModTime().Equal(e.modified)
}

// write creates the entry at path, where nothing may exist.
func (e entry) write(path string) error {
	if e.mode.IsDir() {
		return os.Mkdir(path, e.mode.Perm())
	}
	if e.link != "" {
		return os.Symlink(e.link, path)
	}
	content, err := e.open()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil // a test could not have read it either
	} else if err != nil {
		return err
	}
	defer content.Close()
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	if err := errors.Join(err, f.Chmod(e.mode), f.Close()); err != nil {
		return err
	}
	return os.Chtimes(path, e.modified, e.modified)
}

// removeAll is os.RemoveAll for trees in which a test has taken permissions away.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, d fs.DirEntry, _ error) error {
		if d != nil && d.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(path)
}
