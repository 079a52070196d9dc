package branch

import (
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A TouchLevel is how much a change does to a test.
type TouchLevel int

const (
	Untouched TouchLevel = iota
	TouchedUp            // moved, merged, renamed or edited, with no more checks or cases than before
	Altered              // it has a new check or case
	Added
)

// A Touch is what a change does to one test.
type Touch struct {
	Level TouchLevel
	// Via names the shared tables and data files through which alone it is altered.
	Via []string
	// Rows, if set, are likely the names of the only subtests that are concerned.
	Rows []string
	// OnlyRows is set if it is altered by new cases in tables or data files, and has no new check.
	OnlyRows bool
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
		if b.changesEmbedded(file) {
			files = append(files, file)
		}
		if len(changed) == 0 || !b.New.IsTest(file) {
			continue
		}
		seesChange := func() bool {
			return slices.ContainsFunc(b.New.Sees(file), func(seen string) bool { return changed[seen] })
		}
		f := b.New.Source(file)
		if f == nil || len(b.data) == 0 && !seesChange() {
			continue
		}
		hasUnnamed := lang.IsCompiled(file) && b.Unnamed(path.Dir(file)).Any()
		if hasUnnamed || changed[file] && b.hidesTests(f) || b.touchesTestIn(f) {
			files = append(files, file)
		}
	}
	return files
}

// hidesTests reports whether a changed test file may have touched tests that its outline does not show.
func (b *Branch) hidesTests(f *source.File) bool {
	if f.Broken || lang.IsCompiled(f.Path) {
		return f.Broken
	}
	old := b.before(f.Path)
	return old == nil || !source.Same(old, f)
}

func (b *Branch) touchesTestIn(f *source.File) bool {
	inherits := lang.ConventionsOf(f.Path).InheritsTests
	for d := range f.Root.All() {
		if (d.Role == source.Test || d.Role == source.Group && inherits) && b.Touch(d).Level > Untouched {
			return true
		}
	}
	return false
}

// Touch tells what the change does to a test, or to those that a group or a call declares out of sight.
func (b *Branch) Touch(test *source.Decl) Touch {
	b.mu.Lock()
	defer b.mu.Unlock()
	t, known := b.touches[test]
	if !known {
		if t = b.touch(test); t.Level >= Altered && b.inheritsCases(test) {
			t = Touch{Level: TouchedUp}
		}
		b.touches[test] = t
	}
	return t
}

func (b *Branch) touch(test *source.Decl) (t Touch) {
	old := b.before(test.File.Path).Lookup(test.Key())
	if old == nil {
		old = b.counterpart(test, func(c workspace.Change) *source.File { return b.Old.Source(c.Old) }, b.after)
		t.Level = TouchedUp
	}
	if old == nil {
		return Touch{Level: Added}
	}
	before, after := b.Old.Closure(old), b.New.Closure(test)
	unchanged, oldRows := map[string]bool{}, map[string]bool{}
	for _, d := range before {
		unchanged[ownKey(d)] = true
		for _, row := range rowsOf(d) {
			oldRows[row] = true
		}
	}
	if len(before) != len(after) || old.File.Path != test.File.Path || !source.SameDirectives(old.File, test.File) {
		t.Level = TouchedUp
	}
	alteredItself, gainsCheck := false, false
	for _, d := range after {
		if unchanged[ownKey(d)] || d.Role == source.Import {
			continue
		}
		t.Level = max(t.Level, TouchedUp)
		gainsCase := (len(oldRows) > 0 || d != test) && b.gainsCase(d, oldRows)
		checksMore := d == test && d.Checks() > old.Checks() && countChecks(after) > countChecks(before)
		gainsCheck = gainsCheck || checksMore || gainsCase && d.IsTestMethod()
		if d == test && gainsCase || checksMore {
			t.Level, alteredItself = Altered, true
		} else if gainsCase {
			t.Level, t.Via = Altered, append(t.Via, d.File.Path+d.Key())
		}
	}
	b.addData(&t, after)
	if alteredItself {
		t.Via = nil
	}
	t.OnlyRows = t.Level == Altered && !gainsCheck
	return t
}

// gainsCase reports whether a declaration is a new test method, or has more rows than before and some are new.
func (b *Branch) gainsCase(d *source.Decl, oldRows map[string]bool) bool {
	old, rows := b.before(d.File.Path).Lookup(d.Key()), rowsOf(d)
	isNew := func(row string) bool { return !oldRows[row] }
	return len(rows) > len(rowsOf(old)) && slices.ContainsFunc(rows, isNew) || old == nil && d.IsTestMethod()
}

// rowsOf returns the rows of the tables in a declaration, which may be nil.
func rowsOf(d *source.Decl) (rows []string) {
	if d != nil {
		rows, _ = d.Table()
	}
	return rows
}

func countChecks(decls []*source.Decl) (checks int) {
	for _, d := range decls {
		checks += d.Checks()
	}
	return checks
}

func ownKey(d *source.Decl) string { return source.Key(d.File.Tokens[d.Own().From:d.Own().To]) }

// bodyKey is equal for tests that differ only in their names, and in whether they are methods.
func bodyKey(d *source.Decl) string {
	return source.Key(slices.DeleteFunc(slices.Clone(d.Tokens()), func(t source.Token) bool {
		return t.Kind == source.Indent || t.Text == d.Name || t.Text == `"`+d.Name || lang.IsReceiver(t.Text)
	}))
}

// counterpart looks on the other side of the change for a declaration that is gone from its own place, and that has
// the body of d, or else its name. Other gives a change's file on that side, and back such a file's version on d's.
func (b *Branch) counterpart(
	d *source.Decl, other func(workspace.Change) *source.File, back func(string) *source.File,
) (sameName *source.Decl) {
	body, byPackage := bodyKey(d), lang.ConventionsOf(d.File.Path).FolderIsPackage
	for _, c := range b.Changes {
		if c.Special || source.LanguageOf(Path(c)) != d.File.Language || other(c) == nil {
			continue
		}
		f := other(c)
		for candidate := range f.Root.All() {
			switch {
			case candidate.Role != d.Role || back(f.Path).Lookup(candidate.Key()) != nil:
			case bodyKey(candidate) == body:
				return candidate
			case candidate.Name == d.Name && (!byPackage || samePackage(f.Path, d.File.Path)):
				sameName = candidate
			}
		}
	}
	return sameName
}

// Current returns today's version of an old declaration, which may have moved or been renamed, or nil.
func (b *Branch) Current(old *source.Decl) *source.Decl {
	if d := b.after(old.File.Path).Lookup(old.Key()); d != nil {
		return d
	}
	return b.counterpart(old, func(c workspace.Change) *source.File { return b.New.Source(c.New) }, b.before)
}
