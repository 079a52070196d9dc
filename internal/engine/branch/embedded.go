package branch

import (
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// HasEmbedded reports whether a runner takes tests from inside a file's other content, such as doctests.
func (b *Branch) HasEmbedded(file string) bool { return b.New.Collected(file) == layout.InSource }

// changesEmbedded reports whether a file has embedded test code that it did not have.
func (b *Branch) changesEmbedded(file string) bool {
	if !b.HasEmbedded(file) || !slices.ContainsFunc(b.Changes, func(c workspace.Change) bool { return c.New == file }) {
		return false
	}
	return hasOtherEmbedded(b.New.Source(file), b.before(file))
}

// hasOtherEmbedded reports whether one version of a file has embedded test code that another lacks. Either may be nil.
func hasOtherEmbedded(f, other *source.File) bool {
	known := other.Embedded()
	return slices.ContainsFunc(f.Embedded(), func(e source.Embedded) bool {
		isSame := func(k source.Embedded) bool { return k.Key == e.Key && k.Decl.Name == e.Decl.Name }
		return !slices.ContainsFunc(known, isSame)
	})
}

// findOldEmbedded returns today's files with the embedded tests that the change edits, as those were written.
func (b *Branch) findOldEmbedded() layout.Variant {
	v := layout.Variant{}
	for _, c := range b.Changes {
		if c.Old == "" || !b.HasEmbedded(c.New) {
			continue
		}
		switch old, now := b.Old.Source(c.Old), b.New.Source(c.New); {
		case now == nil || !hasOtherEmbedded(old, now):
		case now.Language == source.Data:
			v[c.New] = c.Before
		default:
			v[c.New] = now.WithEmbeddedOf(old)
		}
	}
	return v
}

// TouchEmbedded finds such a test by its title, and tells what the change does to it. One that is not found is nil.
func (b *Branch) TouchEmbedded(file, title string) (*source.Embedded, Touch) {
	now, found := b.New.Source(file).EmbeddedTest(title)
	if !found {
		return nil, Touch{}
	}
	old, existed := b.before(file).EmbeddedTest(title)
	// A title that is not written in a block leads to the whole block.
	existed = existed && old.Decl.IsTestBlock() == now.Decl.IsTestBlock()
	hadIt := func(c workspace.Change) bool {
		return c.Old != "" && !c.Special && source.LanguageOf(c.Old) == now.Decl.File.Language &&
			slices.ContainsFunc(b.Old.Source(c.Old).Embedded(), func(e source.Embedded) bool { return e.Key == now.Key })
	}
	switch {
	case existed && old.Key == now.Key:
		return &now, Touch{}
	case existed && now.Checks > old.Checks:
		return &now, Touch{Level: Altered}
	case existed || slices.ContainsFunc(b.Changes, hadIt):
		return &now, Touch{Level: TouchedUp}
	}
	return &now, Touch{Level: Added}
}

// WithEmbedded gives the files of a variant today's embedded tests, as far as those have a place there.
func (b *Branch) WithEmbedded(v layout.Variant) layout.Variant {
	v = maps.Clone(v)
	for file, text := range v {
		switch now := b.New.Source(file); {
		case now == nil || !b.HasEmbedded(file):
		case now.Language == source.Data:
			delete(v, file)
		case text != nil:
			v[file] = b.New.Parse(file, text).WithEmbeddedOf(now)
		}
	}
	return v
}
