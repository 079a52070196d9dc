package script

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// soloTime is the most that is spent on starting a runner for each test by itself, where it cannot be forked late.
const soloTime = time.Minute

// compile reads the pattern of a flag. It is nil if the flag is not given.
func compile(flag, text string) (*regexp.Regexp, error) {
	if text == "" {
		return nil, nil
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, report.Usagef("%s %q: %v", flag, text, err)
	}
	return pattern, nil
}

// Build finds the tests by recording them, and makes sure that they run the copy's code.
func (t *Target) Build(ctx context.Context) (err error) {
	if t.run, err = compile("--run", t.query.Run); err != nil {
		return err
	}
	if t.skip, err = compile("--skip", t.query.Skip); err != nil {
		return err
	}
	t.benches = make([]*bench, len(t.env.Workers()))
	if !proc.Contains {
		t.env.NotChecked(report.NoFastPath.About("the fast path"))
	}
	for _, s := range t.suites {
		if err := t.addUnits(ctx, s); err != nil {
			return err
		}
	}
	files := map[string]bool{}
	for _, m := range t.mutations {
		files[m.File] = true
	}
	// The copies are laid first, so that only the tests open their files.
	err = t.env.Parallel(ctx, len(t.benches), func(ctx context.Context, i int) error {
		w := t.env.Workers()[i]
		b, err := t.bench(w)
		if err != nil {
			return err
		}
		return w.Copy.Restore(ctx, b.recording)
	})
	if err != nil {
		return err
	}
	err = t.env.Isolated(slices.Sorted(maps.Keys(files)), func() error {
		return t.env.Parallel(ctx, len(t.units), func(ctx context.Context, i int) error {
			u := t.units[i]
			return t.env.WithWorker(ctx, u.suite, func(w *target.Worker) error { return t.discover(ctx, w, u) })
		})
	})
	idle := func(u *unit) bool {
		first := u.recorded.Load()
		return first != nil && len(first.Whole.Reached)+len(first.Whole.Differed) == 0
	}
	// One has to stay, to show that there are tests. Code that the runner loads for itself could bear on any.
	hosted := len(t.hosted) > 0
	if at := slices.IndexFunc(t.units, func(u *unit) bool { return !idle(u) }); !hosted && at >= 0 {
		t.units = slices.DeleteFunc(t.units, idle)
	} else if at = slices.IndexFunc(t.units, func(u *unit) bool { return len(u.Tests) > 0 }); !hosted && at >= 0 {
		t.units = t.units[at : at+1]
	}
	return err
}

// addUnits takes the test files from the runner where it can, since its config decides.
func (t *Target) addUnits(ctx context.Context, s *lang.Suite) error {
	common := target.Suite{Name: s.Name, Dir: s.Dir, Opaque: true, Networked: true, Qualified: true, Fixture: s.Fixture}
	if !s.Traits().PerFile {
		t.units = append(t.units, &unit{Suite: common, suite: s})
		return nil
	}
	files, known, start := s.Files, false, proc.Usage{Wall: 2 * time.Second, CPU: 2 * time.Second}
	err := t.env.WithWorker(ctx, s, func(w *target.Worker) error {
		settings, err := t.env.Enter(ctx, w, s)
		b, failure := t.bench(w)
		if err = errors.Join(err, failure); err != nil || !proc.Contains || !slices.Contains(driverOf(s).Modes(), Warm) {
			return err
		}
		server, err := t.server(ctx, w, b, serverKey{s, Warm, false}, settings)
		var listed []string
		if server == nil || json.Unmarshal([]byte(server.ready.Answer), &listed) != nil {
			return err
		}
		files, known, start = nil, true, server.ready.Usage
		for _, path := range listed {
			if rel, err := filepath.Rel(w.Copy.Path(t.env.Repo.Root), path); err == nil && filepath.IsLocal(rel) {
				files = append(files, filepath.ToSlash(rel))
			}
		}
		return nil
	})
	for _, file := range slices.Compact(slices.Sorted(slices.Values(files))) {
		// A file that a project inside this one has is that one's to run.
		if !slices.ContainsFunc(t.suites, func(inner *lang.Suite) bool { return inner != s && slices.Contains(inner.Files, file) }) {
			common.Name, common.Indivisible = file, true
			t.units = append(t.units, &unit{Suite: common, suite: s, file: file, listed: known, start: start})
		}
	}
	return err
}

func (t *Target) discover(ctx context.Context, w *target.Worker, u *unit) error {
	run := func(r target.Request) (o target.Outcome, err error) {
		if r.Env, err = t.env.Enter(ctx, w, u.suite); err != nil {
			return o, err
		}
		r.Mutant, r.Limits, r.Sandbox = target.None, t.env.Limits(proc.Usage{}), t.env.Policy(w, u.suite, false)
		return t.runUnit(ctx, w, u, r)
	}
	// Where some tests are left out, or the recording is red, a run of none names them.
	list := func() error {
		u.known = nil
		o, err := run(target.Request{Build: target.Plain, Only: []string{noTest}})
		t.declare(u, o)
		return err
	}
	if u.known, u.Tests = nil, nil; t.run != nil || t.skip != nil {
		if err := list(); err != nil {
			return err
		}
	}
	o, err := run(target.Request{Build: target.Recording})
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(o.Faults, func(f runner.Failure) bool { return f.Installed }); at >= 0 {
		return errors.New("no mutant would reach the tests: " + o.Faults[at].Message)
	}
	if u.startup = o.Startup; u.known == nil && o.Passed {
		t.declare(u, o)
	} else if u.known == nil {
		if err := list(); err != nil {
			return err
		}
	}
	shares := map[string]bool{}
	for _, test := range o.Tests {
		shares[test.Name] = test.Shares
	}
	for i, test := range u.Tests {
		u.Tests[i].Stateful = test.Stateful || shares[test.Name]
	}
	if u.recorded.Store(nil); o.Passed {
		u.recorded.Store(&o)
	}
	start := o.Usage.Wall
	for _, test := range o.Tests {
		start -= test.Duration
	}
	u.start.Wall, u.start.CPU = u.start.Wall+max(0, start), u.start.CPU+max(0, min(start, o.Usage.CPU))
	if u.file == "" && u.start.Wall*time.Duration(len(u.Tests)) > soloTime {
		_, err = run(target.Request{Build: target.Recording, Only: []string{noTest}})
		u.Indivisible = !slices.Contains(t.modesFor(u, target.Request{Mutant: target.None}), ForkLate)
	}
	return err
}

// declare takes a unit's tests from a run that was made to find them.
func (t *Target) declare(u *unit, o target.Outcome) {
	u.known, u.Tests = map[string]bool{}, nil
	ran := map[string]runner.Test{}
	for _, test := range o.Tests {
		ran[test.Name] = test
	}
	for _, name := range o.Unstarted {
		if _, twice := u.known[name]; twice {
			continue
		}
		u.known[name] = u.suite.Matches(t.run, name) && (t.skip == nil || !u.suite.Matches(t.skip, name))
		test := target.Test{Name: name, File: u.suite.FileOf(name)}
		if d := u.suite.Locate(t.env.Layout, runner.Test{Name: name, File: test.File, Line: ran[name].Line}); d != nil {
			test.Line, test.Hints = d.Line(), hintsOf(d)
			test.Stateful = test.Stateful || u.file == "" && usesVariable(t.env.Layout, d)
		}
		u.Tests = append(u.Tests, test)
	}
}
