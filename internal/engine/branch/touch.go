package branch

import (
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Level is how much a change does to a test.
type Level int

const (
	Untouched Level = iota
	TouchedUp       // moved, renamed or edited, with no more checks or cases than before
	Altered         // it has a new check or case
	Added
)

// A Touch is what a change does to one test.
type Touch struct {
	Level Level
	// Via names the shared tables and data files through which alone it is altered.
	Via []string
	// Rows, if set, are likely the names of the only subtests that are concerned.
	Rows []string
}

// TestFiles returns the test files in which the change may have touched a test.
func (b *Branch) TestFiles() (files []string) {
	changed := map[string]bool{}
	for _, c := range b.Changes {
		if b.RoleOf(c).Testing() {
			changed[Path(c)] = true
		}
	}
	for _, file := range b.New.Files {
		if len(changed) == 0 || !b.New.IsTest(file) {
			continue
		}
		f := b.New.Source(file)
		if f == nil || len(b.data) == 0 && !slices.ContainsFunc(b.New.Sees(file), func(seen string) bool { return changed[seen] }) {
			continue
		}
		touched := changed[file] && (f.Broken || f.Language != source.Go && (b.before(file) == nil || !source.Same(b.before(file), f)))
		for d := range f.Root.All() {
			touched = touched || (d.Role == source.Test || d.Role == source.Group && f.Language == source.Python) && b.Touch(d).Level > Untouched
		}
		if touched {
			files = append(files, file)
		}
	}
	return files
}

// Touch tells what the change does to a test, or to those that a group or a call declares out of sight.
func (b *Branch) Touch(test *source.Decl) Touch {
	t, known := b.touches[test]
	if !known {
		t = b.touch(test)
		b.touches[test] = t
	}
	return t
}

func (b *Branch) touch(test *source.Decl) (t Touch) {
	old := b.before(test.File.Path).Lookup(test.Key())
	if old == nil {
		if old, t.Level = b.elsewhere(test), TouchedUp; old == nil {
			return Touch{Level: Added}
		}
	}
	had, rows, checks := map[string]bool{}, map[string]bool{}, 0
	before, after := b.Old.Closure(old), b.New.Closure(test)
	for _, d := range before {
		had[ownKey(d)] = true
		oldRows, _ := d.Table()
		for _, row := range oldRows {
			rows[row] = true
		}
		checks += d.Checks()
	}
	if len(before) != len(after) || old.File.Path != test.File.Path {
		t.Level = TouchedUp
	}
	own := false
	for _, d := range after {
		if had[ownKey(d)] || d.Role == source.Import {
			continue
		}
		t.Level = max(t.Level, TouchedUp)
		newRows, _ := d.Table()
		was := b.before(d.File.Path).Lookup(d.Key())
		var oldRows []string
		if was != nil {
			oldRows, _ = was.Table()
		}
		grown := len(newRows) > len(oldRows) && slices.ContainsFunc(newRows, func(row string) bool { return !rows[row] }) && (len(rows) > 0 || d != test)
		// The methods of a Go suite are tests too.
		grown = grown || was == nil && d.File.Language == source.Go && d.Name != d.Short() && len(d.Short()) > 4 && d.Short()[:4] == "Test"
		if d == test && (grown || d.Checks() > old.Checks() && total(after) > checks) {
			t.Level, own = Altered, true
		} else if grown {
			t.Level, t.Via = Altered, append(t.Via, d.File.Path+d.Key())
		}
	}
	if b.addData(&t, after); own {
		t.Via = nil
	}
	return t
}

func total(decls []*source.Decl) (checks int) {
	for _, d := range decls {
		checks += d.Checks()
	}
	return checks
}

func ownKey(d *source.Decl) string { return source.Key(d.File.Tokens[d.Own().From:d.Own().To]) }

// body is equal for tests that differ only in name and indent.
func body(d *source.Decl) string {
	return source.Key(slices.DeleteFunc(slices.Clone(d.Tokens()), func(t source.Token) bool {
		return t.Kind == source.Indent || t.Text == d.Name || t.Text == `"`+d.Name || t.Text == "self"
	}))
}

// elsewhere returns the old test that has gone from its place, and has the body or the name of this one.
func (b *Branch) elsewhere(test *source.Decl) *source.Decl {
	return counterpart(test, b.Changes, func(c workspace.Change) *source.File { return b.Old.Source(c.Old) }, b.after)
}

// counterpart looks on the other side of the changes for a declaration that has no partner in its own place.
func counterpart(d *source.Decl, changes []workspace.Change, other func(workspace.Change) *source.File, back func(string) *source.File) (namesake *source.Decl) {
	wanted := body(d)
	for _, c := range changes {
		if c.Special || source.LanguageOf(Path(c)) != d.File.Language {
			continue
		}
		f := other(c)
		if f == nil {
			continue
		}
		for candidate := range f.Root.All() {
			if candidate.Role != d.Role || back(f.Path).Lookup(candidate.Key()) != nil {
				continue
			} else if body(candidate) == wanted {
				return candidate
			} else if candidate.Name == d.Name && (f.Language != source.Go || path.Dir(f.Path) == path.Dir(d.File.Path)) {
				namesake = candidate
			}
		}
	}
	return namesake
}

// Now returns today's version of an old declaration, which may have moved or been renamed, or nil.
func (b *Branch) Now(old *source.Decl) *source.Decl {
	if d := b.after(old.File.Path).Lookup(old.Key()); d != nil {
		return d
	}
	return counterpart(old, b.Changes, func(c workspace.Change) *source.File { return b.New.Source(c.New) }, b.before)
}

// HasCode reports whether the change does anything to the product.
func (b *Branch) HasCode() bool {
	return slices.ContainsFunc(b.Hunks, func(h *Hunk) bool { return !h.Inert && h.Used }) ||
		slices.ContainsFunc(b.Changes, func(c workspace.Change) bool { return c.Special && b.RoleOf(c) == layout.Production })
}
