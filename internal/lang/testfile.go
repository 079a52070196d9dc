package lang

import (
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// SelectFile returns what to ask the runner for, to run the tests of one file. The suite need not have the file yet.
// A runner that cannot select runs all its tests.
func (s *Suite) SelectFile(tree *layout.Layout, file string) (selection runner.Selection) {
	switch {
	case s.Compiled():
		for _, d := range tree.Source(file).Root.Children {
			if d.Role == source.Test {
				selection.Only = append(selection.Only, s.NameOf(d))
			}
		}
	case s.Selects():
		selection.Files = []string{file}
	}
	return selection
}

// LocateIn is [Suite.Locate] for a test of a run that [Suite.SelectFile] asked for.
// It also reports whether the test may be one of that file's.
func (s *Suite) LocateIn(tree *layout.Layout, file string, test runner.Test) (d *source.Decl, inFile bool) {
	if s.Compiled() {
		s = &Suite{Name: s.Name, Runner: s.Runner, Dir: s.Dir, Files: []string{file}}
	}
	d = s.Locate(tree, test)
	return d, d != nil || !s.Compiled()
}
