package layout

import (
	"os"
	"path/filepath"
)

// Collected is what a file's runner has said of it.
type Collected int

const (
	NotAsked  Collected = iota
	LeftOut             // it is named like a test, but the runner takes none from it
	WholeFile           // it is a file of tests
	InSource            // it has tests inside other content, such as doctests
)

// SetCollected gives the working tree the runners' answers, which then hold for its variants too.
// It is called once, before the layout is in concurrent use.
func (l *Layout) SetCollected(files map[string]Collected) {
	l.collected = files
	clear(l.roles.values)
	clear(l.scopes.values)
}

// Collected returns what a file's runner has said of it.
func (l *Layout) Collected(file string) Collected {
	if l.base != nil {
		return l.base.Collected(file)
	}
	return l.collected[file]
}

// IsTest reports whether a file is one of tests: by its runner's word, or where there is none by its name.
// It parses nothing.
func (l *Layout) IsTest(file string) bool {
	// In another version, a file that is left out today may have had tests, or other settings may have taken it.
	if said := l.Collected(file); said != NotAsked && (said != LeftOut || l.base == nil) {
		return said == WholeFile && !matchesAny(l.config.Prove.Production, file)
	}
	return !under(file, "testdata") && !matchesAny(l.config.Prove.Production, file) && l.rules(file).isTest(file) &&
		!l.isDependency(file)
}

// IsIgnored reports whether a path is that of a file below the root which git ignores, and no dependency's.
func (l *Layout) IsIgnored(file string) bool {
	if !filepath.IsLocal(file) || l.Has(file) || l.isDependency(file) {
		return false
	}
	_, err := os.Stat(filepath.Join(l.root, file))
	return err == nil
}
