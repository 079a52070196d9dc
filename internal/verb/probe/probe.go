// Package probe is the verb that makes hand-made edits, and holds the tests to what each edit must do to them.
package probe

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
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

// Run probes. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return engine.RunVerb(ctx, "probe", o.Options, observer, func(e *engine.Engine) error { return RunIn(ctx, e, o) })
}

// RunIn probes in an engine that is open.
func RunIn(ctx context.Context, e *engine.Engine, o Options) error {
	e.Report.Probes = []report.Probe{}
	probes, err := o.probes(e)
	if err != nil {
		return err
	} else if len(probes) == 0 {
		return errors.New("there is no probe: add a [[probe]] to " + config.Name +
			", name a file of them, or give --file, --find and --replace")
	}
	runs, err := runProbes(ctx, e, probes)
	if err != nil {
		return err
	}
	var statuses []string
	for _, p := range runs {
		switch {
		case len(o.Names) > 0 && !slices.Contains(o.Names, p.Name):
		case p.invalid == "" && len(e.Testable()) == 0:
			return errors.New("no test was found to run: " + lang.AddSuite)
		default:
			statuses = append(statuses, p.report(e, runs))
		}
	}
	e.Report.Conclusion = report.Tally("probe", statuses)
	if stored, err := openStore(e); err == nil {
		known, _ := stored.Get(e.Report.Tree)
		all := slices.Concat(known, turnedGreen(runs))
		slices.Sort(all)
		_ = stored.Put(e.Report.Tree, slices.Compact(all)) // at worst prove --red lists too many
		stored.Trim()
	}
	return nil
}

// openStore returns the one that holds, for each tree, the red tests that some probe has turned green.
func openStore(e *engine.Engine) (store.Cache[[]string], error) {
	dir, err := e.Repo.StoreDir()
	return store.Cache[[]string]{Dir: filepath.Join(dir, "probed")}, err
}

// TurnedGreen returns the red tests that pass with some probe: one of the config's, or one that was run on this tree.
func TurnedGreen(ctx context.Context, e *engine.Engine) ([]string, error) {
	stored, err := openStore(e)
	if err != nil {
		return nil, err
	}
	known, _ := stored.Get(e.Report.Tree)
	runs, err := runProbes(ctx, e, e.Config.Probes)
	return append(known, turnedGreen(runs)...), err
}

func (o Options) probes(e *engine.Engine) (probes []config.Probe, err error) {
	if o.Given != nil {
		p := *o.Given
		if p.File != "" && !filepath.IsAbs(p.File) {
			p.File = filepath.Join(o.Dir, p.File)
		}
		if rel, err := filepath.Rel(e.Repo.Root, p.File); err == nil {
			p.File = rel
		}
		if _, err := p.Complete(nil); err != nil {
			return nil, report.Usagef("%v", err)
		}
		return []config.Probe{p}, nil
	}
	if len(o.Files) == 0 {
		probes = e.Config.Probes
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
