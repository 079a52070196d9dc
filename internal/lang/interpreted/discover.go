package interpreted

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// soloTime is the most that is spent on starting a runner for each test by itself, where it cannot be forked late.
const soloTime = time.Minute

// A testSet is what one process runs: all of a suite's tests, or one file of them if the runner works file by file.
type testSet struct {
	target.Suite
	suite *lang.Suite
	file  string // empty for all

	selected  map[string]bool         // by test, and false for those that the user has left out; nil until they are found
	startup   target.Trace            // what runs before the first test
	startCost proc.Usage              // what a new process costs before its first test
	differed  []int32                 // the mutants whose values did in its first recording
	paths     map[string]bool         // the files and folders that its tests used then; true if they wrote one
	during    map[string]target.Trace // what each test reached then
	plain     *lang.Plain
	cold      bool     // each run starts the runner
	named     sync.Map // on the slow path, by mutant: the red run that has named its killer
	// firstRecording is kept from Build, if it passed, for the first request that is the same.
	firstRecording atomic.Pointer[target.Outcome]
}

// perFile reports whether the set's runner works file by file.
func (set *testSet) perFile() bool { return set.file != "" || set.cold && set.suite.Traits().PerFile }

func (set *testSet) differsAtStart(mutant int) bool { return has(set.startup.Differed, mutant) }

func has(sorted []int32, mutant int) bool {
	_, found := slices.BinarySearch(sorted, int32(mutant))
	return found
}

// reachesNothing reports whether the set is known to pass without reaching any mutant.
func (set *testSet) reachesNothing() bool {
	first := set.firstRecording.Load()
	return first != nil && len(first.Whole.Reached)+len(first.Whole.Differed) == 0
}

// Build finds the tests by recording them, and makes sure that they run the copy's code.
func (t *Target) Build(ctx context.Context) (err error) {
	t.workers = make([]*workerState, len(t.env.Workers()))
	if !proc.HasKeeperProcess {
		t.env.NotChecked(report.NoFastPath.About("the fast path"))
	}
	for _, s := range t.suites {
		t.addTestSets(s)
	}
	// The copies are written first, so that only the tests open their files.
	if err := t.env.Parallel(ctx, len(t.workers), t.writeProbes); err != nil {
		return err
	}
	err = t.env.CheckUsesCopy(t.mutatedFiles(), func() error {
		t.stopServers() // one that has run the tests would not open their files again
		return t.env.Parallel(ctx, len(t.testSets), func(ctx context.Context, i int) error {
			set := t.testSets[i]
			return t.env.WithWorker(ctx, set.suite, func(w *target.Worker) error { return t.discover(ctx, w, set) })
		})
	})
	for _, s := range t.suites {
		if err == nil {
			err = t.addCommand(ctx, s)
		}
	}
	for i, m := range t.mutations {
		if m.untraced {
			t.loadedByRunner.Store(i, true)
		}
	}
	t.dropIdleTestSets()
	return err
}

// compileFlag reads the pattern of a flag. It is nil if the flag is not given.
func compileFlag(flag, text string) (*regexp.Regexp, error) {
	if text == "" {
		return nil, nil
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, report.Usagef("%s %q: %v", flag, text, err)
	}
	return pattern, nil
}

func (t *Target) mutatedFiles() (files []string) {
	for _, m := range t.mutations {
		files = append(files, m.File)
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// writeProbes puts the instrumented files into one worker's copy.
func (t *Target) writeProbes(ctx context.Context, index int) error {
	w, err := t.stateOf(t.env.Workers()[index])
	if err != nil {
		return err
	}
	return w.Copy.Restore(ctx, w.instrumented)
}

// dropIdleTestSets leaves out those that reach no mutant. One has to stay to show that there are tests, and one of each
// command around a mutant, so that the command can confirm that nothing reaches it.
func (t *Target) dropIdleTestSets() {
	for range t.loadedByRunner.Range {
		return // such code could affect any test
	}
	kept := slices.DeleteFunc(slices.Clone(t.testSets), (*testSet).reachesNothing)
	for _, set := range t.testSets {
		inside := func(m mutation) bool { return layout.Within(set.Dir, m.File) }
		represented := slices.ContainsFunc(kept, func(other *testSet) bool { return other.suite == set.suite })
		if len(set.Tests) > 0 && !represented && set.Command != nil && slices.ContainsFunc(t.mutations, inside) {
			kept = append(kept, set)
		}
	}
	if len(kept) > 0 {
		t.testSets = kept
	} else if at := slices.IndexFunc(t.testSets, func(set *testSet) bool { return len(set.Tests) > 0 }); at >= 0 {
		t.testSets = t.testSets[at : at+1]
	}
}

// addTestSets adds a whole suite, or each of its files.
func (t *Target) addTestSets(s *lang.Suite) {
	common := target.Suite{
		Name: s.Name, Dir: s.Dir, StartsPrograms: true, Networked: true, Qualified: true, Fixture: s.Fixture,
	}
	if !s.Traits().PerFile || len(s.Files) == 0 {
		t.testSets = append(t.testSets, &testSet{Suite: common, suite: s})
		return
	}
	for _, file := range s.Files {
		set := &testSet{Suite: common, suite: s, file: file}
		set.Name, set.Indivisible = file, true
		t.testSets = append(t.testSets, set)
	}
}

// discover makes a set's first recording, and learns its tests and the cost of its start.
func (t *Target) discover(ctx context.Context, w *target.Worker, set *testSet) error {
	// Where some tests are left out, or the recording is red, a run of none names them.
	if t.run != nil || t.skip != nil {
		if err := t.listTests(ctx, w, set); err != nil {
			return err
		}
	}
	o, err := t.runUnchanged(ctx, w, set, target.Request{Build: target.Recording, Watch: proc.Files})
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(o.Faults, func(f runner.Failure) bool { return f.Installed }); at >= 0 {
		return errors.New("no mutant would reach the tests: " + o.Faults[at].Message)
	}
	set.startup, set.differed, set.during = t.widen(o.Startup), o.Whole.Differed, o.During
	if set.selected == nil && o.Passed {
		t.setTests(set, o)
	} else if set.selected == nil {
		if err := t.listTests(ctx, w, set); err != nil {
			return err
		}
	}
	if o.Passed {
		set.firstRecording.Store(&o)
	}
	for _, s := range t.workers[w.Index].servers {
		if s.suite == set.suite && s.mode == Warm { // the run has not paid for that start
			set.startCost = s.ready.Usage
		}
	}
	set.learnFrom(o.Result)
	if set.file == "" && set.startCost.Wall*time.Duration(len(set.Tests)) > soloTime {
		// This run shows whether a late fork works.
		_, err = t.runUnchanged(ctx, w, set, target.Request{Build: target.Recording, Only: []string{noTest}})
		set.Indivisible = !slices.Contains(t.modesFor(set, target.Request{Mutant: target.None}), ForkLate)
	}
	return err
}

// learnFrom notes which tests share a fixture, and how much of a whole run was spent outside the tests.
func (set *testSet) learnFrom(r runner.Result) {
	shares := map[string]bool{}
	outside := r.Usage.Wall
	for _, test := range r.Tests {
		shares[test.Name] = test.SharesFixture
		outside -= test.Duration
	}
	for i, test := range set.Tests {
		set.Tests[i].Stateful = test.Stateful || shares[test.Name]
	}
	set.startCost.Wall += max(0, outside)
	set.startCost.CPU += max(0, min(outside, r.Usage.CPU))
}

// runUnchanged makes a run with no mutant, whose cost is not known yet.
func (t *Target) runUnchanged(
	ctx context.Context, w *target.Worker, set *testSet, r target.Request,
) (o target.Outcome, err error) {
	if r.Env, err = t.env.Enter(ctx, w, set.suite); err != nil {
		return o, err
	}
	r.Mutant = target.None
	r.Limits = t.env.Limits(proc.Usage{})
	r.Sandbox = t.env.Policy(w, set.suite, false)
	return t.runInBestMode(ctx, w, set, r)
}

// listTests finds a set's tests with a run that selects none.
func (t *Target) listTests(ctx context.Context, w *target.Worker, set *testSet) error {
	o, err := t.runUnchanged(ctx, w, set, target.Request{Build: target.Plain, Only: []string{noTest}})
	t.setTests(set, o)
	return err
}

// setTests takes a set's tests from a run that was made to find them.
func (t *Target) setTests(set *testSet, o target.Outcome) {
	set.selected = map[string]bool{}
	lines := map[string]int{}
	for _, test := range o.Tests {
		lines[test.Name] = test.Line
	}
	for _, name := range o.Unstarted {
		if _, twice := set.selected[name]; twice {
			continue
		}
		set.selected[name] = t.wants(set.suite, name)
		test := target.Test{Name: name, File: set.suite.FileOf(name)}
		if d := set.suite.Locate(t.env.Layout, runner.Test{Name: name, File: test.File, Line: lines[name]}); d != nil {
			test.Line, test.Hints = d.Line(), hintsOf(d)
			test.Stateful = test.Stateful || set.file == "" && usesVariable(t.env.Layout, d)
		}
		set.Tests = append(set.Tests, test)
	}
}

// wants reports whether --run and --skip leave a test in.
func (t *Target) wants(s *lang.Suite, test string) bool {
	return s.Matches(t.run, test) && (t.skip == nil || !s.Matches(t.skip, test))
}
