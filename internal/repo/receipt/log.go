package receipt

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

const keptLogs = 200

// KeepLog stores a run's output without its secrets, readable only by its owner, and returns the log's name.
// Only the latest logs are kept.
func (s *Store) KeepLog(output []byte) (string, error) {
	dir := filepath.Join(s.home, "logs")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	old, _ := os.ReadDir(dir)
	for _, log := range old[:max(0, len(old)-keptLogs+1)] {
		_ = os.Remove(filepath.Join(dir, log.Name())) // the next run tries again
	}
	file, err := os.CreateTemp(dir, fmt.Sprintf("%s-*.log", time.Now().UTC().Format("20060102T150405.000")))
	if err != nil {
		return "", err
	}
	_, err = file.WriteString(s.Secrets.Blank(string(output)))
	if err := errors.Join(err, file.Close()); err != nil {
		return "", errors.Join(err, os.Remove(file.Name()))
	}
	return filepath.Base(file.Name()), nil
}

// LogPath returns where a log lies, or "" if it is gone or was never here.
func (s *Store) LogPath(name string) string {
	path := filepath.Join(s.home, "logs", filepath.Base(name))
	if info, err := os.Stat(path); err != nil || info.IsDir() {
		return ""
	}
	return path
}
