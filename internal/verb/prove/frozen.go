package prove

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A tampering is one thing that has been done to frozen tests.
type tampering struct {
	at    runner.Frame
	what  string
	diff  *report.Diff
	tests []string
}

// A frozenCheck compares the tests with those of a revision.
type frozenCheck struct {
	*Proof
	branch *branch.Branch // since that revision
	found  []*tampering
	frozen map[*source.Decl]string // today's versions of the frozen tests, with their names
}

// checkFrozen reads the frozen tests for changes, and runs them to see that they still run.
func (p *Proof) checkFrozen(ctx context.Context) error {
	commit, err := p.engine.Repo.Commit(ctx, p.engine.Keeper, "--frozen", p.Frozen)
	if err != nil {
		return err
	}
	f := &frozenCheck{Proof: p, frozen: map[*source.Decl]string{}}
	if f.branch, err = p.engine.Since(ctx, commit); err != nil {
		return err
	}
	declared := f.compare()
	p.engine.Observer.Stage("running the frozen tests")
	ran, err := f.compareRuns(ctx)
	for _, t := range f.found {
		p.engine.Report.Add(report.Finding{
			Kind: "tampered", Level: report.LevelFail, File: t.at.File, Line: t.at.Line, Tests: t.tests, Diff: t.diff,
			Message: fmt.Sprintf("%s since %s. That concerns %s.", t.what, p.Frozen, report.List(t.tests)),
			Command: f.frozenCommand(),
		}, t.what)
	}
	if declared+ran == 0 && err == nil {
		return errors.New("there is no test in " + p.Frozen + " to hold to")
	}
	p.engine.Report.Conclusion = report.Count(max(declared, ran), "frozen test")
	return err
}

func (f *frozenCheck) frozenCommand() report.Command {
	return f.engine.Command("prove", "--frozen", f.Frozen)
}

// add notes that a tampering concerns a test.
func (f *frozenCheck) add(t tampering, test string) {
	at := slices.IndexFunc(f.found, func(other *tampering) bool { return other.at == t.at && other.what == t.what })
	if at < 0 {
		at = len(f.found)
		f.found = append(f.found, &t)
	}
	if !slices.Contains(f.found[at].tests, test) {
		f.found[at].tests = append(f.found[at].tests, test)
	}
}

// compare reads each frozen test with all that it depends on, and returns how many there are.
func (f *frozenCheck) compare() (count int) {
	tree := f.branch.Old
	for _, file := range filter(tree.Files, tree.IsTest) {
		old := tree.Source(file)
		if old == nil {
			continue
		}
		if lang.IsForeign(file) || old.Broken {
			f.compareTokens(old)
		}
		for test := range old.Root.All() {
			name := lang.NameIn(tree, test)
			wanted := f.Pattern == nil || f.Pattern.MatchString(test.Name) || f.Pattern.MatchString(name)
			if test.Role == source.Test && wanted {
				count++
				f.compareTest(test, name)
			}
		}
	}
	return count
}

// compareTokens is for a file without an outline: no old token may have gone.
func (f *frozenCheck) compareTokens(old *source.File) {
	now := f.branch.New.Source(old.Path)
	if now == nil || !subsequence(old.Tokens, now.Tokens, func(a, b source.Token) bool { return a.Text == b.Text }) {
		f.add(tampering{at: runner.Frame{File: old.Path, Line: 1}, what: "This file has been changed or removed"}, old.Path)
	}
}

func subsequence[T any](part, whole []T, equal func(a, b T) bool) bool {
	for _, item := range whole {
		if len(part) > 0 && equal(part[0], item) {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// compareTest looks for changes to a test, to the test code that it depends on, and to its data.
func (f *frozenCheck) compareTest(test *source.Decl, name string) {
	current := f.branch.Current(test)
	if current == nil {
		f.add(tampering{at: placeOf(test), what: test.Name + " has been removed"}, name)
		return
	}
	f.frozen[current] = name
	before, after := f.branch.Old.Closure(test), f.branch.New.Closure(current)
	changedGroup := current.Parent.Key() != test.Parent.Key()
	var kept []*source.Decl
	for _, old := range before {
		at := slices.IndexFunc(after, func(d *source.Decl) bool {
			return d.Role == old.Role && (d.Name == old.Name || old == test) && intact(old, d)
		})
		switch now := f.branch.Current(old); {
		case at >= 0:
			kept = append(kept, after[at])
		case old.Role == source.Import || old.Role == source.Group && changedGroup:
		case now == nil || old.Name == "" && old != test:
			f.add(tampering{at: placeOf(old), what: "Scaffolding that stood here has been changed or removed"}, name)
		default:
			kept = append(kept, now)
			f.add(tampering{at: placeOf(now), what: now.Name + " has been changed", diff: diffOf(old, now)}, name)
		}
	}
	f.findShadowing(current, before, except(after, kept))
	f.compareData(before, name)
}

// findShadowing looks among what a test has come to depend on for new meanings of the names that it used before.
// Whether a new hook matters is left to the runs.
func (f *frozenCheck) findShadowing(test *source.Decl, before, added []*source.Decl) {
	shadows := func(d *source.Decl) bool {
		return slices.ContainsFunc(before, func(old *source.Decl) bool { return slices.Contains(old.Binds, d.Name) })
	}
	isShadowingFile := func(file string) bool {
		return !f.branch.Old.Has(file) && f.branch.New.RoleOf(file).Testing() &&
			slices.ContainsFunc(added, func(d *source.Decl) bool { return d.File.Path == file && shadows(d) })
	}
	for _, d := range added {
		switch {
		case d.Role == source.Group || d.Role == source.Hook:
		case d.Role == source.Import:
			if slices.ContainsFunc(f.branch.New.Imported(d.File.Path), isShadowingFile) {
				f.add(tampering{at: placeOf(d), what: "This import has been pointed at new test code"}, f.frozen[test])
			}
		case lang.IsCompiled(d.File.Path): // a compiler refuses a second declaration
		case shadows(d) && (d.Parent.Parent == nil || d.Parent == test.Parent):
			f.add(tampering{at: placeOf(d), what: d.Name + " has been declared in the place of another"}, f.frozen[test])
		}
	}
}

// compareData looks for changes to the files that a test's old closure reads. A snapshot may gain lines.
func (f *frozenCheck) compareData(closure []*source.Decl, test string) {
	lines := func(text []byte) [][]byte { return slices.Collect(bytes.Lines(text)) }
	for _, c := range f.branch.DataOf(closure) {
		now := f.branch.New.Text(c.New)
		onlyGrown := lang.IsSnapshot(c.Old) && subsequence(lines(c.Before), lines(now), bytes.Equal)
		if !onlyGrown && !bytes.Equal(c.Before, now) {
			f.add(tampering{at: runner.Frame{File: c.Old, Line: 1}, what: "This data has been changed or removed"}, test)
		}
	}
}

// intact reports whether a declaration has only gained rows or another name, if anything.
func intact(old, now *source.Decl) bool {
	oldRows, oldRest := old.Table()
	rows, rest := now.Table()
	key := func(d *source.Decl, tokens []source.Token) string {
		return source.Key(filter(tokens, func(t source.Token) bool { return t.Text != d.Name && t.Text != `"`+d.Name }))
	}
	return key(old, oldRest) == key(now, rest) && len(except(oldRows, rows)) == 0
}

// diffOf returns two versions of a declaration, less the lines that they share at either end.
func diffOf(old, now *source.Decl) *report.Diff {
	before, after := strings.Split(old.Text(), "\n"), strings.Split(now.Text(), "\n")
	for len(before) > 0 && len(after) > 0 && before[0] == after[0] {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && before[len(before)-1] == after[len(after)-1] {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	return &report.Diff{Before: before, After: after}
}
