package script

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

// errUnfit means that a run cannot be made in some way.
var errUnfit = errors.New("the run needs another way")

type refusal struct {
	suite *lang.Suite
	mode  Mode
}

// modesFor returns those that can make a run, the quickest first. The last is cold.
func (t *Target) modesFor(u *unit, r target.Request) []Mode {
	if r.Build == target.Plain || !proc.Contains {
		return []Mode{Cold}
	}
	wholeRecording := r.Build == target.Recording && len(r.Only) == 0
	usable := slices.DeleteFunc(driverOf(u.suite).Modes(), func(m Mode) bool {
		_, refused := t.refused.Load(refusal{u.suite, m})
		return refused || m != Warm && wholeRecording || m == ForkLate && u.differsAtStart(r.Mutant)
	})
	return append(usable, Cold)
}

// refuse gives a mode up for a whole suite, and says so in the report.
func (t *Target) refuse(s *lang.Suite, m Mode, why string) {
	reasons := map[Mode]report.Reason{
		ForkLate:  report.CollectedAgain.With(why, s.Runner),
		ForkEarly: report.StartedAgain.With(why, s.Runner),
		Warm:      report.StartedAgain.With(why, "the runner"),
	}
	if _, known := t.refused.LoadOrStore(refusal{s, m}, true); !known {
		t.env.NotChecked(reasons[m].About("the fast path of " + s.Name))
	}
}

// Run implements [target.Target].
func (t *Target) Run(ctx context.Context, w *target.Worker, r target.Request) (target.Outcome, error) {
	u := t.units[r.Suite]
	if r.Build == target.Recording && len(r.Only)+len(r.Except) == 0 {
		if first := u.recorded.Swap(nil); first != nil {
			return *first, nil
		}
	}
	return t.runUnit(ctx, w, u, r)
}

func (t *Target) runUnit(ctx context.Context, w *target.Worker, u *unit, r target.Request) (o target.Outcome, err error) {
	var red Mode
	for _, mode := range t.modesFor(u, r) {
		if o, err = t.runAs(ctx, w, u, r, mode); errors.Is(err, errUnfit) {
			continue
		}
		// A fork can lack what the import made, such as a temporary folder. The whole suite, with no mutant, shows that.
		if err == nil && !o.Passed && mode == ForkLate && r.Mutant == target.None && r.Survey {
			red = mode
			continue
		} else if red != Cold && o.Passed {
			t.refuse(u.suite, red, "its tests fail in a fork of the process that has imported them")
		}
		break
	}
	return o, err
}

// Prepare implements [target.Target].
func (t *Target) Prepare(ctx context.Context, w *target.Worker, r target.Request) error {
	b, err := t.bench(w)
	u := t.units[r.Suite]
	// A server is started with its fixture's settings, which only a run knows.
	if mode := t.modesFor(u, r)[0]; err == nil && mode != Cold && u.Fixture == "" {
		_, err = t.server(ctx, w, b, keyOf(u, r, mode), nil)
	}
	return err
}

func keyOf(u *unit, r target.Request, w Mode) serverKey {
	return serverKey{u.suite, w, w != Warm && r.Build == target.Recording}
}

func (t *Target) runAs(ctx context.Context, w *target.Worker, u *unit, r target.Request, how Mode) (target.Outcome, error) {
	b, err := t.bench(w)
	if err != nil {
		return target.Outcome{}, err
	}
	var s *server
	if how != Cold {
		if s, err = t.server(ctx, w, b, keyOf(u, r, how), r.Env); err != nil {
			return target.Outcome{}, err
		} else if s == nil {
			t.refuse(u.suite, how, map[bool]string{true: "importing its tests fails, or starts a thread or leaves a file or a connection open", false: "it cannot be kept running"}[how == ForkLate])
			return target.Outcome{}, errUnfit
		}
	}
	asked, err := t.lay(ctx, w, b, u, r)
	if err != nil {
		return target.Outcome{}, err
	}
	// The limits are those of the quickest way.
	limits := r.Limits
	if how == Cold || how == ForkEarly {
		limits.CPU, limits.Idle = limits.CPU+3*u.start.CPU, limits.Idle+3*u.start.Wall
	}
	var p proc.Result
	if s == nil {
		p, err = t.runCold(ctx, w, b, u, r, asked, limits)
	} else {
		p, err = b.turn(ctx, s, limits, r.Sandbox)
	}
	if err != nil {
		return target.Outcome{}, err
	} else if p.End == proc.Denied && !r.Sandbox.Changed { // a new server has no mutant's leavings
		return t.runAs(ctx, w, u, r, how)
	}
	if code, err := strconv.Atoi(p.Answer); err == nil {
		p.ExitCode = code
	}
	// A file's first run has all of its imports to transform, which is no hang.
	if first := how == Warm && !s.warmed[u]; first && p.End != proc.Exited && p.End != proc.Denied && r.Mutant != target.None {
		warmUp := target.Request{Suite: r.Suite, Except: r.Except, Mutant: target.None, Env: r.Env, Limits: t.env.Limits(u.start), Sandbox: t.env.Policy(w, u.suite, false)}
		if o, err := t.runAs(ctx, w, u, warmUp, how); err != nil || !o.Passed {
			return target.Outcome{}, errors.Join(errUnfit, err)
		}
		return t.runAs(ctx, w, u, r, how)
	} else if first {
		s.warmed[u] = true
	}
	return t.outcome(w, b, u, r, asked, p, how)
}

// lay puts the copy in the state for a request, and tells the runner of it.
func (t *Target) lay(ctx context.Context, w *target.Worker, b *bench, u *unit, r target.Request) (asked Turn, err error) {
	asked = Turn{Only: r.Only, Without: slices.Clone(r.Except), FailFast: r.FailFast}
	var overlay *workspace.Overlay
	if r.Build == target.Recording {
		overlay = b.recording
	} else if r.Mutant != target.None {
		m := t.mutations[r.Mutant]
		path := t.env.Repo.Path(m.File)
		if overlay, err = t.env.Snapshot().Overlay(map[string][]byte{path: mutant.Apply(t.files[m.File].Text, m.Edits)}); err != nil {
			return asked, err
		}
		asked.Edited = w.Copy.Path(path)
	}
	for _, test := range u.Tests {
		if !u.known[test.Name] {
			asked.Without = append(asked.Without, test.Name)
		}
	}
	if _, narrowed := t.narrowed.Load(u.suite); narrowed && u.file == "" {
		for _, file := range u.filesWithout(asked) {
			asked.Ignore = append(asked.Ignore, w.Copy.Path(t.env.Repo.Path(file)))
		}
	}
	if u.file != "" {
		if len(asked.Without) > 0 && len(asked.Only) == 0 {
			asked.Only = []string{noTest}
			for _, test := range u.Tests {
				if !slices.Contains(asked.Without, test.Name) {
					asked.Only = append(asked.Only, test.Name)
				}
			}
		}
		asked.File = w.Copy.Path(t.env.Repo.Path(u.file))
	}
	err = driverOf(u.suite).BeforeTurn(w.Copy, &asked)
	return asked, errors.Join(err, w.Copy.Restore(ctx, overlay), b.reset(r.Build == target.Recording), WriteJSON(filepath.Join(b.dir, "turn.json"), asked))
}

// filesWithout returns the test files of which a turn runs no test.
func (u *unit) filesWithout(asked Turn) []string {
	idle := map[string]bool{}
	for _, test := range u.Tests {
		idle[test.File] = true
	}
	for _, test := range u.Tests {
		if !slices.Contains(asked.Without, test.Name) && (len(asked.Only) == 0 || slices.Contains(asked.Only, test.Name)) {
			delete(idle, test.File)
		}
	}
	return slices.Sorted(maps.Keys(idle))
}

// noTest is a name that selects none.
const noTest = "plumbline > no test has this name"

func (t *Target) runCold(ctx context.Context, w *target.Worker, b *bench, u *unit, r target.Request, asked Turn, limits proc.Limits) (proc.Result, error) {
	l := t.launch(w, b, u.suite, r.Env)
	l.Listed = u.listed
	if u.file != "" {
		l.Files, l.Only = []string{u.file}, asked.Only
	}
	spec, err := driverOf(u.suite).MutantSpec(l)
	if err != nil {
		return proc.Result{}, err
	}
	spec.Test, spec.Limits, spec.Watch, spec.Sandbox = true, limits, r.Watch, r.Sandbox
	return w.Keeper.Run(ctx, spec)
}
