package branch

import (
	"bytes"
	"cmp"
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A TestEdit is a part of a change after which old tests may catch less, or not run.
// New tests, new rows, checks at the end of a test, moves and renames are none.
type TestEdit struct {
	// Old and New are the declaration that is edited. One is nil if it is added or removed, and both if the edit is
	// to a file as a whole.
	Old, New *source.Decl
	Change   workspace.Change // of its file
	// Tests are the old tests that depend on it. If no outline shows which do, there are none.
	Tests []*source.Decl
	// OnlySelects is set if it can keep tests from running, and cannot alter what they check.
	OnlySelects bool
}

// TestEdits returns those of the change.
func (b *Branch) TestEdits() []*TestEdit { return b.testEdits() }

func (b *Branch) findTestEdits() (edits []*TestEdit) {
	changed := map[string]bool{}
	for _, c := range b.Changes {
		if !c.Special && b.isTestCode(c) {
			changed[c.Old], changed[c.New] = true, true
		}
	}
	explained := map[*source.Decl]bool{} // the old declarations that some test is seen to depend on
	for _, file := range b.Old.Files {
		if len(changed) == 0 || !b.Old.IsTest(file) || lang.Of(file) == nil || b.Old.Source(file) == nil {
			continue
		}
		seen := b.Old.Sees(file)
		if now := b.after(file); now != nil {
			seen = slices.Concat(seen, b.New.Sees(now.Path))
		}
		if len(b.data) == 0 && !slices.ContainsFunc(seen, func(file string) bool { return changed[file] }) {
			continue
		}
		for test := range b.Old.Source(file).Root.All() {
			if test.Role != source.Test {
				continue
			}
			closure := b.Old.Closure(test)
			for _, d := range closure {
				explained[d] = true
			}
			for _, e := range b.editsOf(closure) {
				at := slices.IndexFunc(edits, e.isSame)
				if at < 0 {
					at, edits = len(edits), append(edits, e)
				}
				edits[at].Tests = append(edits[at].Tests, test)
			}
		}
	}
	for _, c := range b.Changes {
		if e := b.fileEdit(c, explained); e != nil && !slices.ContainsFunc(edits, e.isSame) {
			edits = append(edits, e)
		}
	}
	return edits
}

func (b *Branch) isTestCode(c workspace.Change) bool {
	return b.RoleOf(c).Testing() || c.Old != "" && b.Old.IsTest(c.Old)
}

func (e *TestEdit) isSame(other *TestEdit) bool {
	return e.Old == other.Old && e.New == other.New && Path(e.Change) == Path(other.Change)
}

// editsOf compares all that an old test depends on with what it depends on now.
func (b *Branch) editsOf(before []*source.Decl) (edits []*TestEdit) {
	test, now := before[0], b.Current(before[0])
	if now == nil {
		return []*TestEdit{b.declEdit(test, nil)}
	}
	added := b.New.Closure(now)
	for _, old := range before {
		at := slices.IndexFunc(added, func(d *source.Decl) bool {
			return (d == now) == (old == test) && b.keepsAllChecks(old, d)
		})
		if at < 0 && old.Role != source.Import {
			edits = append(edits, b.declEdit(old, b.Current(old)))
			at = slices.Index(added, b.Current(old))
		}
		if at >= 0 {
			added = slices.Delete(added, at, at+1)
		}
	}
	if last := lang.Descend(now.Parent, []string{now.Name}); last != now && test.File.Lookup(last.Key()) == nil {
		edits = append(edits, b.declEdit(nil, last)) // a second test of its name can take its place
	}
	for _, d := range added {
		isUsed := func(name string) bool { return lang.NamesUsedBy(b.Old, test)[name] }
		if d.Role == source.Hook || d.Role == source.Group || d.Role == source.Named && slices.ContainsFunc(d.Binds, isUsed) {
			edits = append(edits, b.declEdit(nil, d))
		}
	}
	for _, c := range b.DataOf(before) {
		if !b.onlyGainsLines(c) {
			edits = append(edits, &TestEdit{Change: c})
		}
	}
	return edits
}

func (b *Branch) declEdit(old, now *source.Decl) *TestEdit {
	file := cmp.Or(now, old).File.Path
	e := &TestEdit{Old: old, New: now, Change: workspace.Change{Old: file, New: file}}
	for _, c := range b.Changes {
		if now != nil && c.New == file || now == nil && c.Old == file {
			e.Change = c
		}
	}
	return e
}

// fileEdit returns the edit to a file that no outline ties to some tests, or nil.
func (b *Branch) fileEdit(c workspace.Change, explained map[*source.Decl]bool) *TestEdit {
	file, whole := Path(c), &TestEdit{Change: c}
	isCode := source.LanguageOf(file) != source.Data
	switch {
	case c.Special:
		return nil
	case b.ChangesSettings(c):
		whole.OnlySelects = !isCode
		return whole
	case c.Old != "" && b.HasEmbedded(c.New) && hasOtherEmbedded(b.Old.Source(c.Old), b.New.Source(c.New)):
		return whole
	case !b.isTestCode(c):
		return nil
	case b.addsFocus(c) || c.Moved():
		whole.OnlySelects = true
		return whole
	case c.Old == "" || !isCode && b.onlyGainsLines(c):
		return nil
	}
	old, now := b.Old.Source(c.Old), b.New.Source(c.New)
	if lang.Of(c.Old) == nil || old.Broken || now != nil && (now.Broken || !source.SameDirectives(old, now)) {
		return whole
	}
	for d := range old.Root.All() {
		kept := now != nil && slices.ContainsFunc(slices.Collect(now.Root.All()), func(n *source.Decl) bool {
			return b.keepsAllChecks(d, n)
		})
		if !kept && !explained[d] && d.Role != source.Import {
			return whole
		}
	}
	if whole.OnlySelects = true; now != nil && header(old) != header(now) {
		return whole
	}
	return nil
}

// header returns the key of what comes before a file's declarations, such as a constraint on its build.
func header(f *source.File) string { return source.Key(f.Tokens[:f.Root.Own().To]) }

// ChangesSettings reports whether a change is to how a runner finds, loads or runs the tests.
func (b *Branch) ChangesSettings(c workspace.Change) bool {
	return layout.RunnerSettings(c.Old, c.Before) != layout.RunnerSettings(c.New, b.New.Text(c.New))
}

// addsFocus reports whether a file gains a mark that turns other tests off.
func (b *Branch) addsFocus(c workspace.Change) bool {
	l, ok := lang.Of(c.New).(lang.Focuser)
	if !ok {
		return false
	}
	before := 0
	if c.Old != "" {
		before = l.FocusMarks(b.Old.Source(c.Old))
	}
	return l.FocusMarks(b.New.Source(c.New)) > before
}

func (b *Branch) onlyGainsLines(c workspace.Change) bool {
	losesLines := func(h workspace.Hunk) bool { return h.OldTo > h.OldFrom }
	return !c.Whole() && !slices.ContainsFunc(c.Hunks, losesLines) || bytes.Equal(c.Before, b.New.Text(c.New))
}

// Concerns reports whether the edit could bear on a suite of the old tests.
func (e *TestEdit) Concerns(s *lang.Suite) bool {
	file := cmp.Or(e.Change.Old, e.Change.New)
	switch {
	case slices.Contains(s.Files, file):
		return true
	case len(e.Tests) > 0 && s.Selects():
		return slices.ContainsFunc(e.Tests, func(d *source.Decl) bool { return slices.Contains(s.Files, d.File.Path) })
	case s.Compiled():
		inPackage := path.Dir(file) == s.Dir && lang.Of(file) == s.Language()
		return inPackage || lang.IsTestData(file) && layout.Within(s.Dir, file)
	case s.Selects() && lang.Of(file) != nil && lang.Of(file) != s.Language():
		return false
	}
	return layout.Within(s.Dir, file) || layout.Within(path.Dir(file), s.Dir)
}

// EditOf returns the first edit that may alter what an old test checks, or nil.
// Decl is the one that the test is traced to, in the old tree. It may be nil, or only a group or a file.
func (b *Branch) EditOf(s *lang.Suite, decl *source.Decl) (found *TestEdit) {
	for _, e := range b.TestEdits() {
		file := cmp.Or(e.Change.Old, e.Change.New)
		switch {
		case slices.Contains(e.Tests, decl):
			if found == nil || len(found.Tests) == 0 || e.Old == decl {
				found = e
			}
		case found != nil || e.OnlySelects || !e.Concerns(s):
		case decl == nil, decl.Role != source.Test && slices.Contains(b.Old.Sees(decl.File.Path), file):
			found = e
		case len(e.Tests) == 0 && (file == decl.File.Path || s.Compiled() || !slices.Contains(s.Files, file)):
			found = e
		}
	}
	return found
}
