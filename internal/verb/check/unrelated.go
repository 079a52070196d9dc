package check

import (
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
)

// An oldRed fails in every run on both sides: a test, or test files that do not load. It is unrelated to the change
// if it always fails in the same way, also with a [trap] on either side.
type oldRed struct {
	test     string
	subtests []string // the only ones of it that fail, if the runner can leave those out
	fault    string   // for files, the one that the runner blames, or ""
	files    []string
	first    runner.Failure
	detail   int // which of the [descriptions] of its failure is the same in all its runs
}

// failure returns how it fails in a run.
func (d oldRed) failure(s *lang.Suite, result runner.Result) (_ runner.Failure, fails bool) {
	if d.test != "" {
		outcome := engine.Outcome(s, result, d.test)
		if !outcome.Red() || outcome.Faulted {
			return runner.Failure{}, false
		}
		return outcome.Failures[len(outcome.Failures)-1], true // a trap ends it, maybe after its usual failure
	}
	at := slices.IndexFunc(result.Faults, func(f runner.Failure) bool { return f.File == d.fault })
	if at < 0 {
		return runner.Failure{}, false
	}
	return result.Faults[at], true
}

var (
	position = regexp.MustCompile(`:\d+|line \d+|(?m)^[> ]*\d+ \|.*$`)
	numbered = regexp.MustCompile(`[\w.]*\d[\w.]*`)
)

// descriptions returns those of a failure, with less and less detail, since some messages hold a time or an address.
// None has a line's number, which the change may move.
func descriptions(tree *layout.Layout, f runner.Failure) [3]string {
	place, line := engine.Place(tree, f), ""
	if lines := strings.Split(string(tree.Text(place.File)), "\n"); place.Line > 0 && place.Line <= len(lines) {
		line = lines[place.Line-1]
	}
	where, message := string(f.Kind)+" "+place.File+" "+line+"\n", position.ReplaceAllString(f.Message, "")
	return [3]string{where + message, where + numbered.ReplaceAllString(message, ""), where}
}

// failsAlike reports whether it fails in some runs as it does on the working tree.
func (r *run) failsAlike(d oldRed, s *lang.Suite, tree *layout.Layout, results ...runner.Result) bool {
	usual := descriptions(r.engine.Layout, d.first)[d.detail]
	return !slices.ContainsFunc(results, func(result runner.Result) bool {
		f, fails := d.failure(s, result)
		return !fails || descriptions(tree, f)[d.detail] != usual
	})
}

// findUnrelated notes which of a suite's reds have nothing to do with the change.
func (r *run) findUnrelated(
	ctx context.Context, s *lang.Suite, now []runner.Result, before func() ([]runner.Result, error),
) error {
	if slices.ContainsFunc(r.branch.Changes, r.cannotTrap(s)) {
		return nil
	}
	reds := slices.DeleteFunc(r.candidates(s, now), func(d oldRed) bool { return r.touches(s, d, now[0]) })
	if len(reds) == 0 {
		return nil
	}
	old, err := before()
	if err != nil {
		return ctx.Err() // otherwise they stay reds, and are reported
	}
	reds = slices.DeleteFunc(reds, func(d oldRed) bool { return !r.failsAlike(d, s, r.branch.Old, old...) })
	for _, t := range r.traps() {
		if len(reds) > 0 {
			r.engine.Observer.Stage("finding out whether the red tests reach the change")
			if reds, err = r.passTrap(ctx, s, reds, t, now[0]); err != nil {
				return err
			}
		}
	}
	for _, d := range reds {
		r.leaveOut(d)
	}
	return nil
}

// cannotTrap returns a test for a change that any test of a suite may depend on, with no way to see whether one does.
func (r *run) cannotTrap(s *lang.Suite) func(workspace.Change) bool {
	return func(c workspace.Change) bool {
		return (c.Special || r.branch.RoleOf(c) == layout.Manifest && !isConfig(branch.Path(c))) && r.affects(c, s)
	}
}

// candidates returns what fails in the same way in all runs of a suite on the working tree.
func (r *run) candidates(s *lang.Suite, now []runner.Result) (reds []oldRed) {
	var all []oldRed
	for _, test := range failures(now[0]) {
		all = append(all, oldRed{test: test.Name, subtests: redSubtests(s, test)})
	}
	for _, f := range now[0].Faults {
		files := r.filesToBlame(s, f)
		if len(files) > 0 && !slices.ContainsFunc(all, func(d oldRed) bool { return d.test == "" && d.fault == f.File }) {
			all = append(all, oldRed{fault: f.File, files: files})
		}
	}
	for _, d := range all {
		d.first, _ = d.failure(s, now[0])
		for d.detail = range len(descriptions(r.engine.Layout, d.first)) {
			if r.failsAlike(d, s, r.engine.Layout, now...) {
				reds = append(reds, d)
				break
			}
		}
	}
	return reds
}

// redSubtests returns a test's own subtests that fail, if others pass.
func redSubtests(s *lang.Suite, test runner.Test) (names []string) {
	somePass := false
	for _, name := range slices.Sorted(maps.Keys(test.Subtests)) {
		if status := test.Subtests[name]; !strings.Contains(name, "/") && status == runner.Failed {
			names = append(names, name)
		} else if !strings.Contains(name, "/") && status == runner.Passed {
			somePass = true
		}
	}
	if !somePass || !s.Traits().Subtests {
		return nil
	}
	return names
}

// filesToBlame returns the test files without which a suite would not have a fault.
func (r *run) filesToBlame(s *lang.Suite, f runner.Failure) []string {
	place := engine.Place(r.engine.Layout, f).File
	switch {
	case s.Compiled() && (f.Phase != runner.Build || slices.Contains(s.Files, place)):
		return s.Files // they are one program
	case slices.Contains(s.Files, f.File) && r.engine.Layout.IsTest(f.File):
		return []string{f.File}
	}
	return nil
}

// touches reports whether the change bears on a red in a way that no run shows.
// Files that do not load cannot show what they would call, so for those a name is enough.
func (r *run) touches(s *lang.Suite, d oldRed, first runner.Result) bool {
	tree, used := r.engine.Layout, map[string]bool{}
	if d.test == "" {
		for _, file := range d.files {
			for _, word := range source.Words(string(tree.Text(file))) {
				used[word] = true
			}
		}
		inFiles := func(file string) bool {
			return slices.Contains(d.files, file) || s.Compiled() && path.Dir(file) == s.Dir
		}
		names := func(t *trap) bool {
			return t.namesValue(used) || slices.ContainsFunc(t.changed, func(name string) bool { return used[name] })
		}
		return r.changed(inFiles) || slices.ContainsFunc(r.branch.TestFiles(), inFiles) ||
			slices.ContainsFunc(r.traps(), names)
	}
	decl := s.Locate(tree, *first.Test(d.test))
	if decl == nil || decl.Parent == nil {
		// Without its declaration, any change to what tests use may be one to this test.
		return slices.ContainsFunc(r.branch.Changes, func(c workspace.Change) bool {
			isOther := decl != nil && r.branch.RoleOf(c) == layout.Test && branch.Path(c) != decl.File.Path
			return r.branch.RoleOf(c).Testing() && !isOther
		})
	} else if !tree.IsTest(decl.File.Path) { // a doctest, say
		return r.changed(func(file string) bool { return file == decl.File.Path })
	}
	used = lang.NamesUsedBy(tree, decl)
	return r.branch.Touch(decl).Level > branch.Untouched ||
		slices.ContainsFunc(r.traps(), func(t *trap) bool { return t.namesValue(used) })
}

// traps returns the new side's and the old side's.
func (r *run) traps() []*trap {
	if r.madeTraps == nil {
		r.madeTraps = []*trap{r.newTrap(r.branch.New, r.branch.Old), r.newTrap(r.branch.Old, r.branch.New)}
	}
	return r.madeTraps
}

// passTrap returns those of some reds that fail as ever with a trap on one side of the change.
func (r *run) passTrap(
	ctx context.Context, s *lang.Suite, reds []oldRed, t *trap, first runner.Result,
) ([]oldRed, error) {
	v := t.variant(s.Selects())
	if len(v) == 0 {
		return reds, nil
	} else if t.tree == r.branch.Old {
		trapped := v
		v = r.branch.OldTree()
		maps.Copy(v, trapped)
	}
	code, err := r.engine.Code(v)
	if err != nil {
		return nil, err
	}
	defer code.Close()
	// The tests run in one go, and each fault by itself.
	tests := runner.Selection{Subtests: map[string][]string{}}
	for _, d := range reds {
		if d.test != "" && s.Selects() {
			tests.Only, tests.Subtests[d.test] = append(tests.Only, d.test), d.subtests
		}
	}
	maps.DeleteFunc(tests.Subtests, func(_ string, names []string) bool { return names == nil })
	results := map[string]runner.Result{}
	var passed []oldRed
	for _, d := range reds {
		selection, key := tests, "tests"
		if d.test == "" {
			selection, key = runner.Selection{Files: d.files}, "fault "+d.fault
		}
		if _, ran := results[key]; !ran {
			scenario := engine.Scenario{Selection: selection, Limits: r.engine.Limits(first.Usage), Alone: true}
			if results[key], err = r.engine.Run(ctx, code, s, scenario); err != nil {
				return nil, ctx.Err() // otherwise they stay reds, and are reported
			}
		}
		// Where the process goes on, a failure that has no place would look the same whatever had caused it.
		telling := s.Selects() || engine.Place(r.engine.Layout, d.first).File != ""
		if telling && r.failsAlike(d, s, code.Layout, results[key]) {
			passed = append(passed, d)
		}
	}
	return passed, nil
}

// leaveOut adds an unrelated red to what the next start skips, and names it with its output.
func (r *run) leaveOut(d oldRed) {
	output := report.Gist(d.first.Message)
	if at := engine.Place(r.engine.Layout, d.first); at.File != "" {
		output = at.String() + ": " + output
	}
	reason := report.RedBefore.With(output)
	add := func(pattern string, entry report.NotChecked) {
		if !slices.Contains(r.skips, pattern) { // or else skipping it has not helped, and it stays a red
			r.skips, r.unrelated = append(r.skips, pattern), append(r.unrelated, entry)
		}
	}
	for _, file := range d.files {
		add(engine.SkipExactly(file), reason.AboutFile(file))
	}
	if d.test != "" && d.subtests == nil {
		add(engine.SkipExactly(d.test), reason.About(d.test))
	}
	for _, name := range d.subtests {
		add(engine.SkipExactly(d.test)+"/"+engine.SkipExactly(name), reason.About(d.test+"/"+name))
	}
}

// skipping returns the options with more alternatives for --skip.
func (o Options) skipping(patterns []string) Options {
	if len(patterns) == 0 {
		return o
	}
	o.Skip = mutate.Filter{Skip: o.Skip}.Without(patterns...).Skip
	withSkip := func(flags []string) []string {
		isSkip := func(flag string) bool { return strings.HasPrefix(flag, "--skip=") }
		return append(slices.DeleteFunc(slices.Clone(flags), isSkip), "--skip="+o.Skip)
	}
	o.Flags, o.Mutation.Flags, o.Mutation.Filter.Skip = withSkip(o.Flags), withSkip(o.Mutation.Flags), o.Skip
	return o
}
