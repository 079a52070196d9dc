package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ErrChanged means that a file has changed since the snapshot was taken, so
// that there is no telling which version a test saw.
var ErrChanged = errors.New("changed during the run")

// largeFile is the size from which a file outside the repository is known by its size and time.
const largeFile = 64 << 20

// Digest identifies what a test finds at one of the user's paths, in the
// snapshot or outside it. A folder's entries count only if listed is set.
func (s *Snapshot) Digest(path string, listed bool) (string, error) {
	e, names, found := s.find(path)
	switch {
	case !found:
		return "missing", nil
	case e.link != "":
		real, err := filepath.EvalSymlinks(path)
		if err != nil || real == path {
			return "link " + e.link, nil
		}
		digest, err := s.Digest(real, listed)
		return "link " + e.link + " " + digest, err
	case e.mode.IsDir() && listed:
		return fmt.Sprintf("folder %x", sha256.Sum256(fmt.Appendf(nil, "%q", names))), nil
	case !e.mode.IsRegular():
		return e.mode.Type().String(), nil
	case e.size >= largeFile && !s.holds(path):
		return fmt.Sprint(e.size, e.modified.UnixNano()), nil
	}
	sum := sha256.New()
	if err := e.copyTo(sum); err != nil {
		return "", err
	}
	if e.stale() || !s.holds(path) && e.modified.After(s.taken) {
		return "", fmt.Errorf("%s %w", path, ErrChanged)
	}
	return fmt.Sprintf("%s %x", e.mode, sum.Sum(nil)), nil
}

// find returns the entry at a path, or the first symbolic link on the way there.
func (s *Snapshot) find(path string) (e entry, names []string, found bool) {
	if !s.holds(path) {
		info, err := os.Lstat(path)
		if err != nil {
			return entry{}, nil, false
		}
		if e = fileEntry(path, info); info.IsDir() {
			children, _ := os.ReadDir(path)
			for _, child := range children {
				names = append(names, child.Name(), child.Type().String())
			}
		}
		e.mode = info.Mode()
		e.link, _ = os.Readlink(path)
		return e, names, true
	}
	dir := "."
	for name := range strings.SplitSeq(s.Rel(path), string(filepath.Separator)) {
		if e, found = s.dirs[dir][name]; !found || e.link != "" {
			return e, nil, found
		}
		dir = filepath.Join(dir, name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.dirs[dir])) {
		names = append(names, name, s.dirs[dir][name].mode.Type().String())
	}
	return e, names, true
}

// DigestAll identifies everything in a copy: the files, ignored ones too, and
// where git's HEAD and other names point.
func (s *Snapshot) DigestAll(ctx context.Context) (string, error) {
	sum := sha256.New()
	parts := slices.Clone(s.parts)
	for _, name := range []string{"HEAD", "packed-refs", "refs", "reftable"} {
		parts = append(parts, filepath.Join(s.root, ".git", name))
	}
	for _, part := range parts {
		digest, err := s.Digest(part, false)
		if err != nil {
			return "", err
		}
		fmt.Fprintln(sum, digest)
		for rel := range s.walk(s.Rel(part)) {
			path := filepath.Join(s.base, rel)
			if slices.Contains(s.outputs, path) {
				continue
			}
			digest, err := s.Digest(path, false)
			if err := errors.Join(err, ctx.Err()); err != nil {
				return "", err
			}
			fmt.Fprintf(sum, "%q %s\n", strings.TrimPrefix(path, part), digest)
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// hash identifies the repository where git cannot.
func (s *Snapshot) hash(ctx context.Context) (string, error) {
	sum := sha256.New()
	for path, e := range s.walk(s.Rel(s.root)) {
		if slices.Contains(s.outputs, filepath.Join(s.base, path)) {
			continue
		}
		fmt.Fprintf(sum, "%q %q %d\n", strings.TrimPrefix(path, s.Rel(s.root)), e.link, e.size)
		if !e.mode.IsRegular() {
			continue
		}
		if err := errors.Join(ctx.Err(), e.copyTo(sum)); err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// copyTo writes a file's content, which is none if it cannot be opened.
func (e entry) copyTo(w io.Writer) error {
	content, err := e.open()
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return nil
	} else if err != nil {
		return err
	}
	defer content.Close()
	_, err = io.Copy(w, content)
	return err
}

// Sum returns the SHA-256 and the size of a regular file.
func Sum(path string) (digest string, size int64, err error) {
	if info, err := os.Stat(path); err != nil {
		return "", 0, err
	} else if !info.Mode().IsRegular() {
		return "", 0, fmt.Errorf("%s is not a regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer f.Close()
	sum := sha256.New()
	size, err = io.Copy(sum, f)
	return hex.EncodeToString(sum.Sum(nil)), size, err
}
