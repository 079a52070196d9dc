// Package probe is the verb that makes hand-made edits, and holds the tests to what each edit must do to them.
package probe

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options are what the user asked for.
type Options struct {
	engine.Options
	Files []string      // with probes; plumbline.toml if there are none
	Given *config.Probe // by flags; its paths are from Dir
	Names []string      // of the probes to report; all, if empty
}

// A ground is the code that probes are made on, with how the tests fare there.
type ground struct {
	variant layout.Variant
	code    *engine.Code
	runs    map[*lang.Suite]*series
}

// A series is several runs of a suite on the same code.
type series struct{ results []runner.Result }

// run makes two runs, and up to ten while they are quick, so that chance does not pass for a probe's doing.
func (r *series) run(ctx context.Context, t *engine.Engine, code *engine.Code, s *lang.Suite, usual proc.Usage) error {
	if r.results = nil; code == t.Current {
		if first, known := t.Baseline(s); known {
			r.results = append(r.results, first)
		}
	}
	for spent := time.Duration(0); len(r.results) < 2 || len(r.results) < 10 && spent < 2*time.Second; {
		result, err := t.Run(ctx, code, s, engine.Scenario{Limits: t.Limits(usual), Alone: true})
		if err != nil {
			return err
		}
		r.results, spent = append(r.results, result), spent+result.Usage.Wall
	}
	return nil
}

// An attempt is one probe's work.
type attempt struct {
	config.Probe
	ground  *ground
	edit    layout.Variant
	place   runner.Frame
	code    *engine.Code
	suites  []*lang.Suite
	runs    map[*lang.Suite]*series
	invalid string // why
	denied  string // why the sandbox keeps the tests from telling
}

// Run probes. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return engine.Do(ctx, "probe", o.Options, observer, func(t *engine.Engine) error { return In(ctx, t, o) })
}

// In probes in an open trial.
func In(ctx context.Context, t *engine.Engine, o Options) error {
	t.Report.Probes = []report.Probe{}
	probes, err := o.probes(t)
	if err != nil {
		return err
	} else if len(probes) == 0 {
		return errors.New("there is no probe: add a [[probe]] to " + config.Name + ", name a file of them, or give --file, --find and --replace")
	}
	attempts, err := try(ctx, t, probes)
	if err != nil {
		return err
	}
	var statuses []string
	for _, a := range attempts {
		switch {
		case len(o.Names) > 0 && !slices.Contains(o.Names, a.Name):
		case a.invalid == "" && len(t.Testable()) == 0:
			return errors.New("no test was found to run: " + lang.AddSuite)
		default:
			statuses = append(statuses, a.report(t, attempts))
		}
	}
	t.Report.Conclusion = report.Tally("probe", statuses)
	if shelf, err := shelfOf(t); err == nil {
		known, _ := shelf.Get(t.Report.Tree)
		all := slices.Concat(known, turnedGreen(attempts))
		slices.Sort(all)
		_ = shelf.Put(t.Report.Tree, slices.Compact(all)) // at worst prove --red lists too many
		shelf.Trim()
	}
	return nil
}

// shelfOf holds, for each tree, the red tests that some probe has turned green.
func shelfOf(t *engine.Engine) (store.Shelf[[]string], error) {
	dir, err := t.Repo.StoreDir()
	return store.Shelf[[]string]{Dir: filepath.Join(dir, "probed")}, err
}

// TurnedGreen returns the red tests that pass with some probe: one of the config's, or one that was run on this tree.
func TurnedGreen(ctx context.Context, t *engine.Engine) ([]string, error) {
	shelf, err := shelfOf(t)
	if err != nil {
		return nil, err
	}
	known, _ := shelf.Get(t.Report.Tree)
	attempts, err := try(ctx, t, t.Config.Probes)
	return append(known, turnedGreen(attempts)...), err
}

func (o Options) probes(t *engine.Engine) (probes []config.Probe, err error) {
	if o.Given != nil {
		p := *o.Given
		if rel, err := filepath.Rel(t.Repo.Root, filepath.Join(o.Dir, p.File)); err == nil && p.File != "" && !filepath.IsAbs(p.File) {
			p.File = rel
		} else if rel, err := filepath.Rel(t.Repo.Root, p.File); err == nil {
			p.File = rel
		}
		if _, err := p.Complete(nil); err != nil {
			return nil, report.Usagef("%v", err)
		}
		return []config.Probe{p}, nil
	}
	if len(o.Files) == 0 {
		probes = t.Config.Probes
	}
	for _, file := range o.Files {
		more, err := config.LoadProbes(file)
		if err != nil {
			return nil, err
		}
		probes = append(probes, more...)
	}
	for _, name := range o.Names {
		if !slices.ContainsFunc(probes, func(p config.Probe) bool { return p.Name == name }) {
			return nil, report.Usagef("no probe is called %q", name)
		}
	}
	return probes, nil
}

// try makes each probe's edit, and runs the tests with and without it.
func try(ctx context.Context, t *engine.Engine, probes []config.Probe) (attempts []*attempt, err error) {
	type baseline struct {
		*ground
		suite *lang.Suite
	}
	grounds := map[string]*ground{"": {code: t.Current, variant: layout.Variant{}, runs: map[*lang.Suite]*series{}}}
	var baselines []baseline
	var edited []string
	for _, p := range probes {
		if grounds[p.At] == nil {
			if grounds[p.At], err = groundAt(ctx, t, p); err != nil {
				return nil, err
			}
		}
		a := &attempt{Probe: p, ground: grounds[p.At], runs: map[*lang.Suite]*series{}}
		if err := a.prepare(ctx, t); err != nil {
			return nil, err
		}
		attempts, edited = append(attempts, a), slices.AppendSeq(edited, maps.Keys(a.edit))
		for _, s := range a.suites {
			if a.ground.runs[s] == nil {
				a.ground.runs[s], baselines = &series{}, append(baselines, baseline{a.ground, s})
			}
		}
	}
	t.Observer.Stage("running the tests with no probe")
	err = t.Isolated(edited, func() error {
		return pool.Each(ctx, t.Pool, baselines, func(ctx context.Context, b baseline) error {
			return b.runs[b.suite].run(ctx, t, b.code, b.suite, proc.Usage{})
		})
	})
	if err != nil {
		return nil, err
	}
	t.Observer.Stage("running " + report.Count(len(attempts), "probe"))
	return attempts, pool.Each(ctx, t.Pool, attempts, func(ctx context.Context, a *attempt) error {
		if a.code != nil {
			defer a.code.Close()
		}
		for _, s := range a.suites {
			a.runs[s] = &series{}
			usual := a.ground.runs[s].results[0].Usage
			usual.Wall++ // a suite that does not build has no cost, and still needs a deadline
			if err := a.runs[s].run(ctx, t, a.code, s, usual); err != nil {
				return err
			}
		}
		a.checkBuilt()
		return nil
	})
}

// groundAt returns a revision's production code under today's tests.
func groundAt(ctx context.Context, t *engine.Engine, p config.Probe) (*ground, error) {
	commit, err := t.Repo.Commit(ctx, t.Keeper, "probe "+report.ShellWord(p.Name)+": at", p.At)
	if err != nil {
		return nil, err
	}
	b, err := t.Since(ctx, commit)
	if err != nil {
		return nil, err
	}
	g := &ground{variant: b.OldCode(), runs: map[*lang.Suite]*series{}}
	g.code, err = t.Code(g.variant)
	return g, err
}
