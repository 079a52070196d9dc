package prove

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path"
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

// A freeze compares the tests with those of a revision.
type freeze struct {
	*run
	branch *branch.Branch
	found  []*tampering
	frozen map[*source.Decl]string // today's versions of the frozen tests, with their names
}

// frozen reads the frozen tests for changes, and runs them to see that they still run.
func (r *run) frozen(ctx context.Context) error {
	commit, err := r.t.Repo.Commit(ctx, r.t.Keeper, "--frozen", r.Frozen)
	if err != nil {
		return err
	}
	f := &freeze{run: r, frozen: map[*source.Decl]string{}}
	if f.branch, err = r.t.Since(ctx, commit); err != nil {
		return err
	}
	count := f.compare()
	r.t.Observer.Stage("running the frozen tests")
	ran, err := f.compareRuns(ctx)
	for _, t := range f.found {
		r.t.Report.Add(report.Finding{Kind: "tampered", Level: report.LevelFail, File: t.at.File, Line: t.at.Line, Tests: t.tests, Diff: t.diff,
			Message: fmt.Sprintf("%s since %s. That concerns %s.", t.what, r.Frozen, report.List(t.tests)), Command: r.t.Command("prove", "--frozen", r.Frozen)}, t.what)
	}
	if count = max(count, ran); count == 0 && err == nil {
		return errors.New("there is no test in " + r.Frozen + " to hold to")
	}
	r.t.Report.Conclusion = report.Count(count, "frozen test")
	return err
}

func (f *freeze) add(t tampering, test string) {
	at := slices.IndexFunc(f.found, func(other *tampering) bool { return other.at == t.at && other.what == t.what })
	if at < 0 {
		at, f.found = len(f.found), append(f.found, &t)
	}
	if !slices.Contains(f.found[at].tests, test) {
		f.found[at].tests = append(f.found[at].tests, test)
	}
}

func placeOf(d *source.Decl) runner.Frame { return runner.Frame{File: d.File.Path, Line: d.Line()} }

func (f *freeze) nameOf(d *source.Decl) string {
	if d.File.Language != source.Go {
		return lang.UsualName(d)
	}
	importPath, _ := f.branch.Old.ImportPath(path.Dir(d.File.Path))
	return importPath + "." + d.Name
}

// compare reads each frozen test with all that it leans on, and returns how many there are.
func (f *freeze) compare() (count int) {
	b := f.branch
	for _, file := range b.Old.Files {
		if !b.Old.IsTest(file) || b.Old.Source(file) == nil {
			continue
		}
		root := b.Old.Source(file).Root
		if root.File.Language > source.Script {
			f.compareText(root.File)
		}
		for test := range root.All() {
			if name := f.nameOf(test); test.Role == source.Test && (f.Pattern == nil || f.Pattern.MatchString(test.Name) || f.Pattern.MatchString(name)) {
				count++
				f.compareTest(test, name)
			}
		}
	}
	return count
}

// compareText is for a language without an outline: no old token may have gone.
func (f *freeze) compareText(old *source.File) {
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

// intact reports whether a declaration has only gained rows, if anything.
func intact(old, now *source.Decl) bool {
	oldRows, oldRest := old.Table()
	rows, rest := now.Table()
	key := func(d *source.Decl, tokens []source.Token) string {
		return source.Key(slices.DeleteFunc(tokens, func(t source.Token) bool { return t.Text == d.Name || t.Text == `"`+d.Name }))
	}
	return key(old, oldRest) == key(now, rest) && !slices.ContainsFunc(oldRows, func(row string) bool { return !slices.Contains(rows, row) })
}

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

func (f *freeze) compareTest(test *source.Decl, name string) {
	b := f.branch
	current := b.Now(test)
	if current == nil {
		f.add(tampering{at: placeOf(test), what: test.Name + " has been removed"}, name)
		return
	}
	f.frozen[current] = name
	before, after := b.Old.Closure(test), b.New.Closure(current)
	kept := map[*source.Decl]bool{}
	for _, old := range before {
		at := slices.IndexFunc(after, func(d *source.Decl) bool {
			return d.Role == old.Role && (d.Name == old.Name || old == test) && intact(old, d)
		})
		now := b.Now(old)
		switch {
		case at >= 0:
			kept[after[at]] = true
		case old.Role == source.Import || old.Role == source.Group && current.Parent.Key() != test.Parent.Key():
		case now == nil || old.Name == "" && old != test:
			f.add(tampering{at: placeOf(old), what: "Scaffolding that stood here has been changed or removed"}, name)
		default:
			kept[now] = true
			f.add(tampering{at: placeOf(now), what: now.Name + " has been changed", diff: diffOf(old, now)}, name)
		}
	}
	// What the test names, or what runs around it, may be something else now.
	imported := func(name string) bool {
		return slices.ContainsFunc(before, func(d *source.Decl) bool { return slices.Contains(d.Binds, name) })
	}
	for _, d := range after {
		switch {
		case kept[d] || d.Role == source.Group || d.Role == source.Hook: // a run shows whether a new hook matters
		case d.Role == source.Import:
			if slices.ContainsFunc(b.New.Imported(d.File.Path), func(file string) bool {
				return !b.Old.Has(file) && b.New.RoleOf(file).Testing() && slices.ContainsFunc(after, func(other *source.Decl) bool { return other.File.Path == file && !kept[other] && imported(other.Name) })
			}) {
				f.add(tampering{at: placeOf(d), what: "This import has been pointed at new test code"}, name)
			}
		case d.File.Language != source.Go && imported(d.Name) && (d.Parent.Parent == nil || d.Parent == current.Parent):
			f.add(tampering{at: placeOf(d), what: d.Name + " has been declared in the place of another"}, name)
		}
	}
	for _, c := range b.DataOf(before) {
		now := b.New.Text(c.New)
		snapshots := strings.HasSuffix(c.Old, ".snap") && subsequence(slices.Collect(bytes.Lines(c.Before)), slices.Collect(bytes.Lines(now)), bytes.Equal)
		if !snapshots && !bytes.Equal(c.Before, now) {
			f.add(tampering{at: runner.Frame{File: c.Old, Line: 1}, what: "This data has been changed or removed"}, name)
		}
	}
}
