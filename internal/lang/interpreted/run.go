package interpreted

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// errWrongMode means that a run cannot be made in the mode that was tried, and needs a slower one.
var errWrongMode = errors.New("the run needs another mode")

// noTest is a name that selects none.
const noTest = "plumbline > no test has this name"

// An attempt is one request, as it is made on a worker in one mode.
type attempt struct {
	target.Request
	worker *workerState
	set    *testSet
	mode   Mode
	// renamed is set for a second try, after some tests have got aliases.
	renamed bool
}

type suiteMode struct {
	suite *lang.Suite
	mode  Mode
}

func (t *Target) Run(ctx context.Context, w *target.Worker, r target.Request) (o target.Outcome, err error) {
	set := t.testSets[r.Suite]
	switch {
	case r.Build == target.Bare:
		return t.runCommand(ctx, w, set, r)
	case set.cold:
		return t.runSlowly(ctx, w, set, r)
	case r.Build != target.Recording || len(r.Only) > 0:
		return t.runInBestMode(ctx, w, set, r)
	}
	if first := set.firstRecording.Swap(nil); first != nil && len(r.Except) == 0 {
		o = *first
	} else if o, err = t.runInBestMode(ctx, w, set, r); err != nil {
		return o, err
	}
	o.Whole = t.widen(o.Whole)
	return o, nil
}

func (t *Target) Prepare(ctx context.Context, worker *target.Worker, r target.Request) error {
	w, err := t.stateOf(worker)
	set := t.testSets[r.Suite]
	// A server is started with its fixture's settings, which only a run knows.
	if mode := t.modesFor(set, r)[0]; err == nil && mode != Cold && set.Fixture == "" {
		_, err = t.serverFor(ctx, w, serverKeyFor(set, r, mode), nil)
	}
	return err
}

// modesFor returns those that can make a run, the quickest first. The last is cold.
func (t *Target) modesFor(set *testSet, r target.Request) []Mode {
	if r.Build == target.Plain || set.cold || !proc.HasKeeperProcess {
		return []Mode{Cold}
	}
	wholeRecording := r.Build == target.Recording && len(r.Only) == 0
	usable := slices.DeleteFunc(driverOf(set.suite).Modes(), func(m Mode) bool {
		_, unusable := t.unusableModes.Load(suiteMode{set.suite, m})
		return unusable || m != Warm && wholeRecording || m == ForkLate && set.differsAtStart(r.Mutant)
	})
	return append(usable, Cold)
}

// giveUpMode stops using a mode for a whole suite, and says so in the report.
func (t *Target) giveUpMode(s *lang.Suite, m Mode, why string) {
	reasons := map[Mode]report.Reason{
		ForkLate:  report.CollectedAgain.With(why, s.Runner),
		ForkEarly: report.StartedAgain.With(why, s.Runner),
		Warm:      report.StartedAgain.With(why, "the runner"),
	}
	if _, known := t.unusableModes.LoadOrStore(suiteMode{s, m}, true); !known {
		t.env.NotChecked(reasons[m].About("the fast path of " + s.Name))
	}
}

// runInBestMode tries the modes from the quickest, until one can make the run.
func (t *Target) runInBestMode(
	ctx context.Context, worker *target.Worker, set *testSet, r target.Request,
) (o target.Outcome, err error) {
	w, err := t.stateOf(worker)
	if err != nil {
		return o, err
	}
	redInFork := false
	for _, mode := range t.modesFor(set, r) {
		o, err = t.try(ctx, attempt{Request: r, worker: w, set: set, mode: mode})
		if errors.Is(err, errWrongMode) {
			continue
		}
		// A fork can lack what the import made, such as a temporary folder. The whole suite, with no mutant, shows it.
		if err == nil && !o.Passed && mode == ForkLate && r.Mutant == target.None && r.ListSubtests {
			redInFork = true
			continue
		}
		if redInFork && o.Passed {
			t.giveUpMode(set.suite, ForkLate, "its tests fail in a fork of the process that has imported them")
		}
		break
	}
	return o, err
}

// try makes a run in one mode.
func (t *Target) try(ctx context.Context, a attempt) (o target.Outcome, err error) {
	s, err := t.serverOfAttempt(ctx, a)
	if err != nil {
		return o, err
	}
	turn, err := t.setUp(ctx, a)
	if err != nil {
		return o, err
	}
	var p proc.Result
	if s == nil {
		p, err = t.runCold(ctx, a)
	} else {
		p, err = a.worker.runOnServer(ctx, s, a.limits(), a.Sandbox)
	}
	if err != nil {
		return o, err
	}
	if p.End == proc.Denied && !a.Sandbox.Changed { // an earlier mutant's timer did that; a new server has none
		return t.try(ctx, a)
	}
	if code, err := strconv.Atoi(p.Answer); err == nil {
		p.ExitCode = code
	}
	if a.mode == Warm && !s.warmed[a.set] {
		// A file's first run has all of its imports to transform, which is no hang.
		if p.End != proc.Exited && p.End != proc.Denied && a.Mutant != target.None {
			return t.warmUpAndRetry(ctx, a)
		}
		s.warmed[a.set] = true
	}
	o, err = t.outcome(a, turn, p)
	if err == nil && a.Mutant == target.None && a.set.suite.Names.Learn(o.Positions) && !a.renamed {
		a.renamed = true
		return t.try(ctx, a)
	}
	if err == nil && o.Passed && a.Mutant != target.None && len(a.Only) == 0 && len(turn.Only) > 0 {
		// The runner was given a list in place of the tests to leave out, and the mutant may have made other names.
		if made := t.unknownTests(a.set, o.Positions); len(made) > 0 {
			a.Only, a.Except = append(turn.Only, made...), nil
			return t.try(ctx, a)
		}
	}
	return o, err
}

// unknownTests returns those among some names that the set lacks, and that the user has not left out.
func (t *Target) unknownTests(set *testSet, names map[string]string) (unknown []string) {
	for _, name := range names {
		if _, known := set.selected[name]; !known && set.owns(name) && t.wants(set.suite, name) {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

// serverOfAttempt returns nil for a cold run. If there can be no server, it gives the mode up.
func (t *Target) serverOfAttempt(ctx context.Context, a attempt) (*server, error) {
	if a.mode == Cold {
		return nil, nil
	}
	s, err := t.serverFor(ctx, a.worker, serverKeyFor(a.set, a.Request, a.mode), a.Env)
	if s != nil || err != nil {
		return s, err
	}
	why := "it cannot be kept running"
	if a.mode == ForkLate {
		why = "importing its tests fails, or starts a thread or leaves a file or a connection open"
	}
	t.giveUpMode(a.set.suite, a.mode, why)
	return nil, errWrongMode
}

// limits adds time for the runner's start where a run pays for it. Those of the request are for the quickest mode.
func (a attempt) limits() proc.Limits {
	limits := a.Limits
	if a.mode == Cold || a.mode == ForkEarly {
		limits.CPU += 3 * a.set.startCost.CPU
		limits.Idle += 3 * a.set.startCost.Wall
	}
	return limits
}

// warmUpAndRetry runs the tests with no mutant and generous limits, and then makes the attempt again.
func (t *Target) warmUpAndRetry(ctx context.Context, a attempt) (target.Outcome, error) {
	warmUp := a
	warmUp.Request = target.Request{
		Suite:   a.Suite,
		Except:  a.Except,
		Mutant:  target.None,
		Env:     a.Env,
		Limits:  t.env.Limits(a.set.startCost),
		Sandbox: t.env.Policy(a.worker.Worker, a.set.suite, false),
	}
	if o, err := t.try(ctx, warmUp); err != nil || !o.Passed {
		return target.Outcome{}, errors.Join(errWrongMode, err)
	}
	return t.try(ctx, a)
}

// setUp puts the copy in the state for a run, and writes the runner's instructions.
func (t *Target) setUp(ctx context.Context, a attempt) (turn Instructions, err error) {
	w := a.worker
	turn = a.set.selection(a.Request)
	var overlay *workspace.Overlay
	if a.Build == target.Recording {
		overlay = w.instrumented
	} else if a.Mutant != target.None {
		if overlay, err = t.overlayOf(a.Mutant); err != nil {
			return turn, err
		}
		turn.Edited = t.inCopy(w.Worker, t.mutations[a.Mutant].File)
	}
	if a.set.file != "" {
		turn.File = t.inCopy(w.Worker, a.set.file)
	} else if _, denied := t.importsDenied.Load(a.set.suite); denied {
		for _, file := range a.set.idleFiles(turn) {
			turn.Ignore = append(turn.Ignore, t.inCopy(w.Worker, file))
		}
	}
	if err := driverOf(a.set.suite).BeforeRun(w.Copy, &turn); err != nil {
		return turn, err
	}
	return turn, errors.Join(
		w.Copy.Restore(ctx, overlay),
		w.reset(a.Build == target.Recording),
		WriteJSON(filepath.Join(w.dir, "turn.json"), turn),
	)
}

// overlayOf returns a mutant's edited file, or nil for none.
func (t *Target) overlayOf(index int) (*workspace.Overlay, error) {
	if index == target.None {
		return nil, nil
	}
	m := t.mutations[index]
	edited := mutant.Apply(t.files[m.File].Text, m.Edits)
	return t.env.Snapshot().Overlay(map[string][]byte{t.env.Repo.Path(m.File): edited})
}

// selection says which tests a request runs. Those that the user has left out never do.
func (set *testSet) selection(r target.Request) Instructions {
	turn := Instructions{
		Only: r.Only, Without: slices.Clone(r.Except), FailFast: r.FailFast, Aliases: set.suite.Names.Aliases(),
	}
	for _, test := range set.Tests {
		if !set.selected[test.Name] {
			turn.Without = append(turn.Without, test.Name)
		}
	}
	// A runner that works file by file may need to be told what to run, as vitest does.
	if set.perFile() && len(turn.Without) > 0 && len(turn.Only) == 0 {
		turn.Only = []string{noTest}
		for _, test := range set.Tests {
			if !slices.Contains(turn.Without, test.Name) {
				turn.Only = append(turn.Only, test.Name)
			}
		}
	}
	return turn
}

// includes reports whether a test is among those that a run is for.
func (turn Instructions) includes(test string) bool {
	return (len(turn.Only) == 0 || slices.Contains(turn.Only, test)) && !slices.Contains(turn.Without, test)
}

// idleFiles returns the test files of which a run has no test.
func (set *testSet) idleFiles(turn Instructions) []string {
	idle := map[string]bool{}
	for _, test := range set.Tests {
		idle[test.File] = true
	}
	for _, test := range set.Tests {
		if turn.includes(test.Name) {
			delete(idle, test.File)
		}
	}
	return slices.Sorted(maps.Keys(idle))
}

func (t *Target) runCold(ctx context.Context, a attempt) (proc.Result, error) {
	l := t.launch(a.worker, a.set.suite, a.Env)
	if a.set.file != "" {
		l.Files = []string{a.set.file}
	} else if a.set.perFile() {
		l.Files = t.filesToName(a.set.suite)
	}
	spec, err := driverOf(a.set.suite).MutantSpec(l)
	if err != nil {
		return proc.Result{}, err
	}
	spec.Test = true
	spec.Limits = a.limits()
	spec.Watch, spec.Sandbox = a.Watch, a.Sandbox
	return a.worker.Keeper.Run(ctx, spec)
}
