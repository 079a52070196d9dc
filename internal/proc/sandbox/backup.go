package sandbox

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// maxBackup is the size of the largest temporary file that changed code may be lent.
const maxBackup = 32 << 20

func backupOf(journal, path string) string {
	return filepath.Join(filepath.Dir(journal), fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
}

// copyFile gives a new file the content, permissions and time of another.
func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(from)
	if err == nil {
		err = os.WriteFile(to, text, 0o600)
	}
	if err != nil {
		return err
	}
	return errors.Join(os.Chmod(to, info.Mode().Perm()), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// backUp keeps a regular file as it was before any test changed it, and reports whether that is done.
func (r *Rules) backUp(path string, info fs.FileInfo) bool {
	backup := backupOf(r.policy.Journal, path)
	if stamp(backup) != "" {
		return true
	} else if !info.Mode().IsRegular() || info.Size() > maxBackup {
		return false
	}
	draft := fmt.Sprint(backup, ".", os.Getpid())
	defer os.Remove(draft)
	if copyFile(path, draft) != nil {
		return false
	}
	err := os.Link(draft, backup) // of two workers the first wins, whose test has not yet gone on
	return err == nil || errors.Is(err, fs.ErrExist)
}

// hasGrown reports whether a file still starts with all of its backup. Others may have added to such a log too.
func hasGrown(backup, path string) bool {
	old, err := os.ReadFile(backup)
	now, _ := os.ReadFile(path) // one that is gone has not
	return err == nil && len(now) > 0 && bytes.HasPrefix(now, old)
}

// PutBack restores the temporary files that were there before and that changed code has used. No run may follow.
func (s *Sandbox) PutBack() (failure error) {
	if s == nil {
		return nil
	}
	j, err := openJournal(s.common.Journal)
	if err != nil {
		return err
	}
	defer j.file.Close()
	failure = j.catchUp()
	for f := range j.facts {
		backup := backupOf(s.common.Journal, f.Target)
		if f.Kind != lent || stamp(backup) == "" || j.has(kind(Append), f.Target) && !j.has(kind(Write), f.Target) && hasGrown(backup, f.Target) {
			continue
		}
		for other := range j.facts { // a database's journal does not fit its old content
			if other.Kind == created && strings.HasPrefix(other.Target, f.Target+"-") {
				_ = os.Remove(other.Target) // most are gone
			}
		}
		_ = os.Remove(f.Target) // the copy tells if that had to work
		if err := errors.Join(os.MkdirAll(filepath.Dir(f.Target), 0o700), copyFile(backup, f.Target)); err != nil {
			failure = errors.Join(failure, fmt.Errorf("changed code has used %s, and it could not be put back: %w", f.Target, err))
		}
	}
	return failure
}
