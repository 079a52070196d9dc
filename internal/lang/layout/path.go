package layout

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Above returns the nearest folder, from dir upwards, for which a condition holds.
func Above(dir string, holds func(dir string) bool) (string, bool) {
	for ; !holds(dir); dir = path.Dir(dir) {
		if dir == "." {
			return dir, false
		}
	}
	return dir, true
}

// Within reports whether a path is a folder or lies below it.
func Within(dir, file string) bool { return dir == "." || strings.HasPrefix(file+"/", dir+"/") }

// under reports whether a file lies below a folder with one of some names.
func under(file string, folders ...string) bool {
	parts := strings.Split(path.Dir(file), "/")
	return slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(parts, folder) })
}

// DependencyFolder returns the folder of others' code that a path lies in, or "".
func DependencyFolder(file string) string {
	parts := strings.Split(path.Dir(file), "/")
	at := slices.IndexFunc(parts, func(part string) bool {
		return slices.Contains([]string{"node_modules", "vendor", "site-packages", "__pycache__", ".yarn"}, part)
	})
	return path.Join(parts[:at+1]...)
}

func matchesAny(globs []string, file string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, file) })
}

// Stem returns a file's name up to its first dot.
func Stem(file string) string {
	stem, _, _ := strings.Cut(path.Base(file), ".")
	return stem
}

// Literal returns the pattern that matches a file's name, which need not be UTF-8.
func Literal(name string) string { return regexp.QuoteMeta(string([]rune(name))) }
