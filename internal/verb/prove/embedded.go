package prove

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// An embedded test, such as a doctest, lies in a file of the product. To run it on other code, its text is put into
// that version of the file.

func titleOf(s *lang.Suite, test string) string {
	path := s.Identify(test).Path
	return path[len(path)-1]
}

// addEmbedded takes such a test into its group, if it is wanted.
func (p *Proof) addEmbedded(g *group, name string) error {
	embedded, touch := p.branch.TouchEmbedded(g.suite.FileOf(name), titleOf(g.suite, name))
	var decl *source.Decl
	if embedded != nil {
		decl = embedded.Decl
	}
	err := p.add(g, name, decl, touch)
	if t := g.test(name); t != nil {
		t.embedded = embedded
	}
	return err
}

func (p *Proof) editsEmbedded(s *lang.Suite, test string) bool {
	if !p.branch.HasEmbedded(s.FileOf(test)) {
		return false
	}
	_, touch := p.branch.TouchEmbedded(s.FileOf(test), titleOf(s, test))
	return touch.Level > branch.Untouched
}

// isIn reports whether a version of the code has the test as it is today. Only an embedded one can be missing.
func (t *testCase) isIn(tree *layout.Layout) bool {
	if t.embedded == nil {
		return true
	}
	there, found := tree.Source(t.decl.File.Path).EmbeddedTest(titleOf(t.suite, t.name))
	return found && there.Key == t.embedded.Key
}

// inEmbedded reports whether a frame lies in the text of an embedded test.
func inEmbedded(tree *layout.Layout, frame runner.Frame) bool {
	return tree.Collected(frame.File) == layout.InSource &&
		slices.ContainsFunc(tree.Source(frame.File).Embedded(), func(e source.Embedded) bool { return e.Holds(frame.Line) })
}
