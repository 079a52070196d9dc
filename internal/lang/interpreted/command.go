package interpreted

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// addCommand gives a suite's sets the project's own command, if they have the same tests as that.
func (t *Target) addCommand(ctx context.Context, s *lang.Suite) error {
	sets := t.setsOf(s)
	hasTests := slices.ContainsFunc(sets, func(set *testSet) bool { return len(set.Tests) > 0 })
	isRed := slices.ContainsFunc(sets, func(set *testSet) bool { return set.firstRecording.Load() == nil })
	if t.run != nil || t.skip != nil || !hasTests && !isRed {
		return nil
	}
	return t.env.WithWorker(ctx, s, func(w *target.Worker) error {
		plain, err := lang.OpenPlain(ctx, t.env, w, s)
		if plain == nil || err != nil {
			return err
		}
		all := joined(sets)
		command := &target.Command{Name: s.Name, Dir: s.Dir, Memory: plain, Apart: len(sets) > 1}
		command.TakeSlowPath = func() {
			t.testSets = append(slices.DeleteFunc(t.testSets, func(set *testSet) bool { return set.suite == s }), all)
			command.Decides, command.Together = true, nil
		}
		for _, set := range append(sets, all) {
			set.Command, set.plain = command, plain
		}
		if signs := t.signsOf(s); signs.PassesUnseen && !isRed {
			const cause = "a test can end the run with exit code 0"
			t.env.NotChecked(report.PlainAlways.With(cause).About("the fast path of " + s.Name))
			command.TakeSlowPath()
		} else if (command.Apart || signs.FailsUnseen) && !isRed {
			command.Together, err = t.needTogether(ctx, w, all, sets, signs)
		}
		return err
	})
}

func (t *Target) setsOf(s *lang.Suite) []*testSet {
	return slices.DeleteFunc(slices.Clone(t.testSets), func(set *testSet) bool { return set.suite != s })
}

// joined returns the set that has all of a suite's tests, and starts the runner for each run.
func joined(sets []*testSet) *testSet {
	all := &testSet{Suite: sets[0].Suite, suite: sets[0].suite, cold: true, selected: map[string]bool{}}
	all.Name, all.Tests, all.Indivisible = all.suite.Name, nil, true
	for _, set := range sets {
		all.Tests = append(all.Tests, set.Tests...)
		maps.Copy(all.selected, set.selected)
		all.startCost.Wall += set.startCost.Wall
		all.startCost.CPU += set.startCost.CPU
	}
	return all
}

// needTogether returns the mutants that a suite's files could kill together, though each passes by itself.
// There are none unless something suggests that the files share state, or that the command sees more than the hook.
func (t *Target) needTogether(
	ctx context.Context, w *target.Worker, all *testSet, sets []*testSet, signs Signs,
) ([]int32, error) {
	if !signs.SharesState && !signs.FailsUnseen && !shareFiles(sets) {
		return nil, nil
	}
	o, err := t.runUnchanged(ctx, w, all, target.Request{Build: target.Recording})
	seen := o.Whole
	for _, set := range sets {
		seen = seen.Union(set.firstRecording.Load().Whole)
	}
	for i, m := range t.mutations {
		if (signs.FailsUnseen || !o.Passed) && (has(seen.Reached, i) || layout.Within(all.Dir, m.File)) {
			seen.Differed = append(seen.Differed, int32(i))
		}
	}
	return t.widen(seen).Differed, err
}

// shareFiles reports whether one set's tests write a path that another's use, or a folder around it or a file in it.
func shareFiles(sets []*testSet) bool {
	for _, writer := range sets {
		for written, wrote := range writer.paths {
			meets := func(other *testSet) bool {
				for used := range other.paths {
					if other != writer && (layout.Within(used, written) || layout.Within(written, used)) {
						return true
					}
				}
				return false
			}
			if wrote && slices.ContainsFunc(sets, meets) {
				return true
			}
		}
	}
	return false
}

// runCommand runs the project's own command, with a mutant's edit on disk if there is one.
func (t *Target) runCommand(
	ctx context.Context, w *target.Worker, set *testSet, r target.Request,
) (o target.Outcome, err error) {
	overlay, err := t.overlayOf(r.Mutant)
	if err := errors.Join(err, w.Copy.Restore(ctx, overlay)); err != nil {
		return o, err
	}
	spec, err := set.plain.Spec(w, r.Env, t.filesToName(set.suite))
	if err != nil {
		return o, err
	}
	spec.Limits, spec.Sandbox = r.Limits, r.Sandbox
	p, err := w.Keeper.Run(ctx, spec)
	o.Result = runner.NewResult(p)
	o.Passed = p.OK()
	return o, err
}

// filesToName returns none, unless the runner would take up the tests of a project inside its own too.
func (t *Target) filesToName(s *lang.Suite) []string {
	isInner := func(other *lang.Suite) bool { return other != s && layout.Within(s.Dir, other.Dir) }
	if slices.ContainsFunc(t.suites, isInner) {
		return s.Files
	}
	return nil
}

// runSlowly lets the project's own command decide. A hooked run only names the tests that fail.
func (t *Target) runSlowly(
	ctx context.Context, w *target.Worker, set *testSet, r target.Request,
) (target.Outcome, error) {
	if r.ListSubtests || len(r.Only)+len(r.Except) > 0 { // that command can neither name tests nor choose them
		return t.runInBestMode(ctx, w, set, r)
	}
	bare := r
	bare.Limits = attempt{Request: r, set: set}.limits()
	o, err := t.runCommand(ctx, w, set, bare)
	if err != nil || o.Passed || o.End != proc.Exited {
		return o, err
	}
	if named, known := set.named.Load(r.Mutant); known && r.FailFast {
		return named.(target.Outcome), nil
	}
	hooked, err := t.runInBestMode(ctx, w, set, r)
	if err == nil && (hooked.Passed || hooked.End != proc.Exited) {
		hooked = o
	}
	if err == nil && r.FailFast {
		set.named.Store(r.Mutant, hooked)
	}
	return hooked, err
}
