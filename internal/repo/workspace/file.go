package workspace

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// A File is a file, a link or a nested repository.
type File struct {
	Path string // from the root, with forward slashes
	Mode string // as git writes it
	ID   string
	// Inner holds the files of a nested repository that is checked out, from the outer root.
	Inner []File
	// Dirty is set if those differ from its commit.
	Dirty bool
}

const (
	plainMode      = "100644"
	executableMode = "100755"
	linkMode       = "120000"
	nestedMode     = "160000"
)

// Nested reports whether it is a repository of its own.
func (f File) Nested() bool { return f.Mode == nestedMode }

// Regular reports whether it is neither a link nor a repository.
func (f File) Regular() bool { return strings.HasPrefix(f.Mode, "100") }

// Paths lists the files, with those of nested repositories in place of these.
func Paths(files []File) (paths []string) {
	for _, f := range files {
		if f.Nested() {
			paths = append(paths, Paths(f.Inner)...)
		} else {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

func below(dir string, files []File) []File {
	files = slices.Clone(files)
	for i := range files {
		files[i].Path, files[i].Inner = dir+"/"+files[i].Path, below(dir, files[i].Inner)
	}
	return files
}

// Differences returns the paths at which two lists of files differ.
func Differences(a, b []File) (paths []string) {
	for len(a)+len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].Path < b[0].Path:
			paths, a = append(paths, a[0].Path), a[1:]
		case len(a) == 0 || b[0].Path < a[0].Path:
			paths, b = append(paths, b[0].Path), b[1:]
		default:
			if !a[0].equal(b[0]) {
				paths = append(paths, a[0].Path)
			}
			a, b = a[1:], b[1:]
		}
	}
	return paths
}

func (f File) equal(other File) bool {
	sameEntry := f.ID == other.ID && f.Mode == other.Mode && f.Dirty == other.Dirty
	return sameEntry && (!f.Dirty || len(Differences(f.Inner, other.Inner)) == 0)
}

// DigestOf identifies some files, with any uncommitted work in nested repositories.
// Stored receipts depend on how it is made.
func DigestOf(files []File) string {
	sum := sha256.New()
	w := bufio.NewWriter(sum)
	describe(w, files)
	_ = w.Flush() // a hash takes all
	return hex.EncodeToString(sum.Sum(nil))
}

func describe(w *bufio.Writer, files []File) {
	for _, f := range files {
		for _, field := range []string{f.Mode, f.ID, f.Path} {
			_, _ = w.WriteString(field)
			_ = w.WriteByte(0)
		}
		if f.Dirty {
			_, _ = w.WriteString("dirty\x00")
			describe(w, f.Inner)
		}
	}
}
