package branch

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Successors returns the tests of today's that may hold the checks of an old one. Besides its own new version, they are
// those that the change writes in, unless all of their inputs are others.
func (b *Branch) Successors(old *source.Decl) (all []*source.Decl) {
	if now := b.Current(old); now != nil {
		all = append(all, now)
	}
	inputs := casesOfTest(b.Old, old)
	isInherited := func(c testCase) bool { return slices.ContainsFunc(inputs, c.takesOver) }
	for _, c := range b.Changes {
		if c.Special || !b.New.IsTest(c.New) || b.New.Source(c.New) == nil {
			continue
		}
		for test := range b.New.Source(c.New).Root.All() {
			if test.Role != source.Test || slices.Contains(all, test) {
				continue
			}
			before := b.before(c.New).Lookup(test.Key())
			if before != nil && before.Text() == test.Text() && len(b.newCases(test)) == 0 {
				continue
			}
			if own := casesOfTest(b.New, test); len(own) == 0 || len(inputs) == 0 || slices.ContainsFunc(own, isInherited) {
				all = append(all, test)
			}
		}
	}
	return all
}

// casesOfTest returns those of a test and of all that it depends on.
func casesOfTest(tree *layout.Layout, test *source.Decl) (cases []testCase) {
	for _, d := range tree.Closure(test) {
		cases = append(cases, casesIn(tree, d)...)
	}
	return cases
}
