package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// A Sandbox says what changed code may do besides what it always may.
type Sandbox struct {
	Write   []string `toml:"write"`   // absolute, once loaded
	Connect []string `toml:"connect"` // see [sandbox.Policy]
}

// complete fills in the home folder and the variables, or returns the key that is wrong.
func (s *Sandbox) complete(root string) (key string, err error) {
	if s.Write, err = expandAll(s.Write); err != nil {
		return "write", err
	}
	for i, path := range s.Write {
		if !filepath.IsAbs(path) && !os.IsPathSeparator(path[0]) {
			s.Write[i] = filepath.Join(root, path)
		}
		if strings.Contains(path, "*") {
			return "write", fmt.Errorf("%q: write takes no globs; a folder covers all that is below it", path)
		}
	}
	if s.Connect, err = expandAll(s.Connect); err != nil {
		return "connect", err
	}
	for _, server := range s.Connect {
		if err := sandbox.CheckServer(server); err != nil {
			return "connect", fmt.Errorf("%q is no server: %w", server, err)
		}
	}
	return "", nil
}

// expandAll leaves out an entry with a variable that is empty. Without it, "$DATA/" would allow the whole disk.
func expandAll(entries []string) (expanded []string, err error) {
	for _, entry := range entries {
		if strings.TrimSpace(entry) == "" {
			return nil, errors.New("an entry is empty")
		}
		whole := true
		entry = os.Expand(entry, func(name string) string {
			whole = whole && os.Getenv(name) != ""
			return os.Getenv(name)
		})
		if rest, found := strings.CutPrefix(entry, "~"); found && (rest == "" || os.IsPathSeparator(rest[0])) {
			home, err := os.UserHomeDir()
			entry, whole = home+rest, whole && err == nil
		}
		if whole && entry != "" {
			expanded = append(expanded, entry)
		}
	}
	return expanded, nil
}
