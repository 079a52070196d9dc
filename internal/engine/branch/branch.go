// Package branch reads a change: which tests it adds or alters, what the code
// was without it, and the hunks that it is made of. It runs nothing.
package branch

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Branch is the working tree beside an earlier commit. It is not safe for concurrent use.
type Branch struct {
	Old, New *layout.Layout
	Changes  []workspace.Change
	Hunks    []*Hunk // of production files, in order

	renames []rename
	touches map[*source.Decl]Touch
	data    []*dataFile
}

// New reads the changes that lead to a layout.
func New(now *layout.Layout, changes []workspace.Change) *Branch {
	b := &Branch{New: now, Changes: changes, touches: map[*source.Decl]Touch{}}
	b.Old = now.With(b.undo(func(workspace.Change) bool { return true }))
	b.findHunks()
	b.findData()
	return b
}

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
	v := b.undo(func(c workspace.Change) bool { return b.RoleOf(c) == layout.Production || b.RoleOf(c) == layout.Docs })
	b.addModules(v, true)
	return v
}

// OldTree returns everything as it was, but for the dependencies that are installed.
func (b *Branch) OldTree() layout.Variant {
	wanted := func(c workspace.Change) bool { return b.RoleOf(c) != layout.Manifest || c.Old != "" }
	v := b.undo(wanted)
	for _, c := range b.Changes {
		nested := Branch{Changes: c.Work}
		maps.Copy(v, nested.undo(wanted))
	}
	return v
}

// OldTests returns the old tests, with their settings, over today's production code.
func (b *Branch) OldTests() layout.Variant {
	return b.undo(func(c workspace.Change) bool {
		return b.RoleOf(c).Testing() || b.RoleOf(c) == layout.Manifest && c.Old != "" && !strings.HasPrefix(path.Base(c.Old), "go.")
	})
}

// OldShaped is OldCode after the change's renames and moves, which are no news to a test.
func (b *Branch) OldShaped() layout.Variant {
	v := b.OldCode()
	b.addModules(v, false)
	for _, c := range b.Changes {
		if c.Old == "" || c.New == "" || c.Special || b.RoleOf(c) != layout.Production || source.LanguageOf(c.New) == source.Data {
			continue
		}
		if v[c.New] = c.Before; c.Old != c.New && source.LanguageOf(c.Old) == source.Go && path.Dir(c.Old) == path.Dir(c.New) {
			v[c.Old] = nil
		}
		maps.Copy(v, b.TakeBack(slices.DeleteFunc(slices.Clone(b.Hunks), func(h *Hunk) bool { return h.File != c.New })))
	}
	return v
}

// addModules gives Go the requirements of both sides. Where both have one, oldFirst says whose version counts.
func (b *Branch) addModules(v layout.Variant, oldFirst bool) {
	for _, c := range b.Changes {
		if c.Old == "" || c.Old != c.New || b.New.Has(path.Join(path.Dir(c.New), "vendor/modules.txt")) || b.New.Text(path.Join(path.Dir(c.New), "vendor/modules.txt")) != nil {
			continue
		}
		if path.Base(c.New) == "go.sum" {
			v[c.New] = slices.Concat(bytes.TrimSpace(c.Before), []byte("\n"), b.New.Text(c.New))
		}
		if path.Base(c.New) != "go.mod" {
			continue
		}
		old, oldErr := modfile.Parse(c.Old, c.Before, nil)
		now, err := modfile.Parse(c.New, b.New.Text(c.New), nil)
		if oldErr != nil || err != nil {
			continue
		}
		for _, r := range old.Require {
			if oldFirst || !slices.ContainsFunc(now.Require, func(other *modfile.Require) bool { return other.Mod.Path == r.Mod.Path }) {
				_ = now.AddRequire(r.Mod.Path, r.Mod.Version) // it has no way to fail
			}
		}
		v[c.New] = modfile.Format(now.Syntax)
	}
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
