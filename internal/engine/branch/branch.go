// Package branch reads a change: which tests it adds or alters, what the code
// was without it, and the hunks that it is made of. It runs nothing.
package branch

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/codediff"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
)

// A Branch is the working tree beside an earlier commit. It is safe for concurrent use.
type Branch struct {
	Old, New *layout.Layout
	Changes  []workspace.Change
	Hunks    []*Hunk // of production files, in order

	renames     codediff.Renames
	shown       codediff.Renames      // those of them that surely change behaviour
	edits       []codediff.Edit       // of the hunks
	misplaced   map[*source.Decl]bool // old declarations that have moved to where they do something else
	data        []*dataFile
	written     func() writtenlines.Lines
	testEdits   func() []*TestEdit
	oldEmbedded func() layout.Variant

	mu      sync.Mutex
	touches map[*source.Decl]Touch
	unnamed map[string]Unnamed
}

// New reads the changes that lead to a layout.
func New(now *layout.Layout, changes []workspace.Change) *Branch {
	b := &Branch{New: now, Changes: changes, touches: map[*source.Decl]Touch{}, unnamed: map[string]Unnamed{}}
	b.Old = now.With(b.undo(func(workspace.Change) bool { return true }))
	b.written = sync.OnceValue(func() writtenlines.Lines { return lang.WrittenLines(now, changes) })
	b.testEdits, b.oldEmbedded = sync.OnceValue(b.findTestEdits), sync.OnceValue(b.findOldEmbedded)
	b.findHunks()
	b.findData()
	return b
}

func (b *Branch) trees() codediff.Trees { return codediff.Trees{Old: b.Old, New: b.New} }

// Path returns a changed file's new path, or else its old one.
func Path(c workspace.Change) string { return cmp.Or(c.New, c.Old) }

// RoleOf tells what a changed file is for.
func (b *Branch) RoleOf(c workspace.Change) layout.Role {
	if c.New == "" {
		return b.Old.RoleOf(c.Old)
	}
	return b.New.RoleOf(c.New)
}

// CodeFiles returns the changed source files of the product that are still there.
func (b *Branch) CodeFiles() (files []string) {
	for _, c := range b.Changes {
		if c.New != "" && b.RoleOf(c) == layout.Production && source.LanguageOf(c.New) != source.Data {
			files = append(files, c.New)
		}
	}
	return files
}

func (b *Branch) undo(wanted func(workspace.Change) bool) layout.Variant {
	v := layout.Variant{}
	for _, c := range b.Changes {
		if c.Special || !wanted(c) {
			continue
		}
		if _, restored := v[c.New]; c.New != "" && !restored {
			v[c.New] = nil
		}
		if c.Old != "" {
			v[c.Old] = c.Before
		}
	}
	return v
}

// OldCode returns the old production code under today's tests.
func (b *Branch) OldCode() layout.Variant {
	v := b.undo(func(c workspace.Change) bool {
		return b.RoleOf(c) == layout.Production || b.RoleOf(c) == layout.Docs
	})
	workspace.Undo(v, slices.DeleteFunc(slices.Clone(b.Changes), func(c workspace.Change) bool { return !b.IsBump(c) }))
	b.mergeModules(v, true)
	return b.WithEmbedded(v)
}

// IsBump reports whether a change moves a submodule of the product from a commit that can be had.
func (b *Branch) IsBump(c workspace.Change) bool {
	return c.Old != "" && len(c.Committed) > 0 && !c.Stuck && b.RoleOf(c) == layout.Production
}

// OldTree returns everything as it was, but for the installed dependencies and the changes that are stuck.
func (b *Branch) OldTree() layout.Variant {
	v := layout.Variant{}
	workspace.Undo(v, slices.DeleteFunc(slices.Clone(b.Changes), func(c workspace.Change) bool {
		return b.RoleOf(c) == layout.Manifest && c.Old == ""
	}))
	return v
}

// OldTests returns the old tests, with their settings, over today's production code.
func (b *Branch) OldTests() layout.Variant {
	v := b.undo(func(c workspace.Change) bool {
		isSettings := b.RoleOf(c) == layout.Manifest && c.Old != "" && lang.ModuleMergerOf(c.Old) == nil
		return b.RoleOf(c).Testing() || isSettings
	})
	maps.Copy(v, b.oldEmbedded())
	return v
}

// OldTestsRenamed returns the old tests after the change's renames, with the runners' old settings, over today's
// production code and dependencies.
func (b *Branch) OldTestsRenamed() layout.Variant {
	v := b.undo(func(c workspace.Change) bool { return b.isTestCode(c) || b.ChangesSettings(c) })
	for file, text := range v {
		if f := b.Old.Source(file); text != nil && len(b.renames) > 0 && lang.Of(file) != nil {
			v[file] = b.renames.Apply(codediff.Range{File: f, Span: source.Span{To: len(f.Tokens)}}, 0, len(text))
		}
	}
	maps.Copy(v, b.oldEmbedded())
	return v
}

// OldCodeRenamed is OldCode after the change's renames and moves, which a test should not fail for.
func (b *Branch) OldCodeRenamed() layout.Variant {
	v := b.OldCode()
	b.mergeModules(v, false)
	for _, c := range b.Changes {
		if c.Old == "" || c.New == "" || !b.isProduction(c) || source.LanguageOf(c.New) == source.Data {
			continue
		}
		v[c.New] = c.Before
		if c.Old != c.New && samePackage(c.Old, c.New) { // which would declare everything twice
			v[c.Old] = nil
		}
		inOtherFile := func(h *Hunk) bool { return h.File != c.New }
		maps.Copy(v, b.revert(slices.DeleteFunc(slices.Clone(b.Hunks), inOtherFile), b.shown))
	}
	return v
}

// isProduction reports whether a change is to a plain file of the product.
func (b *Branch) isProduction(c workspace.Change) bool {
	return !c.Special && b.RoleOf(c) == layout.Production
}

func samePackage(file, other string) bool {
	return lang.ConventionsOf(file).FolderIsPackage && path.Dir(file) == path.Dir(other)
}

// mergeModules gives a variant the requirements of both sides. Where both have one, preferOld says which counts.
func (b *Branch) mergeModules(v layout.Variant, preferOld bool) {
	for _, c := range b.Changes {
		merger := lang.ModuleMergerOf(c.New)
		if merger == nil || c.Old != c.New {
			continue
		}
		if text := merger.MergeModuleFile(b.New, c.New, c.Before, preferOld); text != nil {
			v[c.New] = text
		}
	}
}

// HasCode reports whether the change does anything to the product.
func (b *Branch) HasCode() bool {
	isSpecialCode := func(c workspace.Change) bool { return c.Special && b.RoleOf(c) == layout.Production }
	return slices.ContainsFunc(b.Hunks, (*Hunk).matters) || slices.ContainsFunc(b.Changes, isSpecialCode)
}

// before returns the old version of a file, which may have had another path, or nil.
func (b *Branch) before(file string) *source.File {
	if at := slices.IndexFunc(b.Changes, func(c workspace.Change) bool { return c.New == file }); at >= 0 {
		file = b.Changes[at].Old
	}
	if file == "" {
		return nil
	}
	return b.Old.Source(file)
}

// after is the inverse of before.
func (b *Branch) after(file string) *source.File {
	if at := slices.IndexFunc(b.Changes, func(c workspace.Change) bool { return c.Old == file }); at >= 0 {
		file = b.Changes[at].New
	}
	if file == "" {
		return nil
	}
	return b.New.Source(file)
}
