package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Imported returns the repository's files that a file imports.
func (l *Layout) Imported(file string) (files []string) {
	f := l.Source(file)
	if f == nil {
		return nil
	}
	for _, module := range f.Imports() {
		files = append(files, l.rules(file).resolve(file, module)...)
	}
	return files
}

// importers returns the files, other than tests, that import a file. One whose imports are not known may.
func (l *Layout) importers(file string) []string {
	return slices.DeleteFunc(l.Mentioning(l.rules(file).importedAs(file)), func(other string) bool {
		if l.IsTest(other) || source.LanguageOf(other) != source.LanguageOf(file) {
			return true
		}
		f := l.Source(other)
		return f == nil || !f.Broken && !slices.Contains(l.Imported(other), file)
	})
}

// first returns the first of some files that is there, as a list of at most one.
func (l *Layout) first(candidates ...string) []string {
	if at := slices.IndexFunc(candidates, l.Has); at >= 0 {
		return candidates[at : at+1]
	}
	return nil
}

// nearest finds a file by the end of its path: from a folder above the importer if it can.
func (l *Layout) nearest(from string, tails ...string) (found []string) {
	Above(path.Dir(from), func(dir string) bool {
		for _, tail := range tails {
			found = append(found, l.first(path.Join(dir, tail))...)
		}
		return len(found) > 0
	})
	for _, tail := range tails {
		for _, file := range l.Named(path.Base(tail)) {
			// Only tests have a folder of tests on their path.
			home, ok := strings.CutSuffix(file, "/"+tail)
			if ok && (l.IsTest(from) || inTestLikeFolder(from) || !inTestLikeFolder(home+"/x")) {
				found = append(found, file)
			}
		}
	}
	return found[:min(1, len(found))]
}
