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
	"unicode/utf8"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// Changed code may use a temporary file that was there before the command, if the unchanged tests do and there is a
// backup of it. Backups lie beside the journal. One that changed code has made necessary is never deleted until its
// file is back.

// maxBackup is the size of the largest file that is backed up.
const maxBackup = 32 << 20

func backupOf(journal, path string) string {
	return filepath.Join(filepath.Dir(journal), fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
}

// backUp saves a regular file as it was before any test changed it, and reports whether there is a backup.
func (r *Rules) backUp(path string, info fs.FileInfo) bool {
	backup := backupOf(r.policy.Journal, path)
	if stamp(backup) != "" {
		return true
	}
	if !info.Mode().IsRegular() || info.Size() > maxBackup || !utf8.ValidString(path) { // the journal is JSON
		return false
	}
	draft := fmt.Sprint(backup, ".", os.Getpid())
	defer os.Remove(draft)
	if fileutil.Copy(path, draft) != nil {
		return false
	}
	err := os.Link(draft, backup) // of two workers the first wins, whose test has not yet gone on
	return err == nil || errors.Is(err, fs.ErrExist)
}

// unrestored returns the files that changed code has used, and that still have to be put back.
func (j *journal) unrestored() (paths []string) {
	for f := range j.facts {
		if f.Kind == needsRestore && stamp(backupOf(j.path, f.Target)) != "" && !j.isGrownLog(f.Target) {
			paths = append(paths, f.Target)
		}
	}
	return paths
}

// isGrownLog reports whether tests only append to a file, and it has lost nothing. Others may have added to it too.
func (j *journal) isGrownLog(path string) bool {
	if !j.has(kind(Append), path) || j.has(kind(Write), path) {
		return false
	}
	old, err := os.ReadFile(backupOf(j.path, path))
	now, _ := os.ReadFile(path) // one that is gone has not grown
	return err == nil && len(now) > 0 && bytes.HasPrefix(now, old)
}

// restore writes a file anew from its backup.
func (j *journal) restore(path string) error {
	for f := range j.facts { // a database's own journal does not fit its old content
		if f.Kind == created && strings.HasPrefix(f.Target, path+"-") {
			_ = os.Remove(f.Target) // most are gone
		}
	}
	_ = os.Remove(path) // the copy fails if that had to work
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), fileutil.Copy(backupOf(j.path, path), path))
}

// PutBack restores the temporary files that were there before and that changed code has used. No run may follow.
// If one cannot be restored, the error says where its backup is kept.
func (s *Sandbox) PutBack() error {
	if s == nil {
		return nil
	}
	j, err := readJournal(s.common.Journal)
	if err != nil {
		where, failure := s.rescue(filepath.Dir(s.common.Journal), "backups")
		const format = "the sandbox's journal cannot be read: %w; any backups of temporary files are in %s"
		return errors.Join(fmt.Errorf(format, err, where), failure)
	}
	var failures []error
	for _, path := range j.unrestored() {
		backup := backupOf(j.path, path)
		if err := j.restore(path); err == nil {
			failures = append(failures, os.Remove(backup))
		} else {
			where, failure := s.rescue(backup, filepath.Base(path))
			const format = "changed code has used %s, and it could not be put back: %w; its old content is in %s"
			failures = append(failures, fmt.Errorf(format, path, err, where), failure)
		}
	}
	return errors.Join(failures...)
}

// recoverFrom deals with the backups in the journal folder of a command that was killed. A file that is gone is
// restored. One that differs stays as it is, since the user may have changed it by now, and its backup is rescued.
func (s *Sandbox) recoverFrom(dir string) (failure error) {
	entries, _ := os.ReadDir(dir) // as a rule there is no such folder
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), journalPrefix) {
			continue
		}
		j, err := readJournal(filepath.Join(dir, entry.Name()))
		if err != nil {
			_, err = s.rescue(dir, "backups")
			return err
		}
		for _, path := range j.unrestored() {
			backup := backupOf(j.path, path)
			if now := stamp(path); now == stamp(backup) || now == "" && j.restore(path) == nil {
				continue
			}
			_, err := s.rescue(backup, filepath.Base(path))
			failure = errors.Join(failure, err)
		}
	}
	return failure
}

// rescue moves a file or a folder to where no command deletes it, and returns where it is afterwards.
func (s *Sandbox) rescue(path, name string) (string, error) {
	err := os.MkdirAll(s.rescueDir, 0o700)
	var dir string
	if err == nil {
		dir, err = os.MkdirTemp(s.rescueDir, "")
	}
	if err == nil {
		err = os.Rename(path, filepath.Join(dir, name))
	}
	if err != nil {
		return path, fmt.Errorf("moving the backup %s to a safe place: %w", path, err)
	}
	return filepath.Join(dir, name), nil
}
