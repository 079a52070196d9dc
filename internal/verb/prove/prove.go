// Package prove is the verb that shows a change's tests to fail without the change, each for its own reason.
//
//   - choose.go finds the tests, survey.go and repeat.go run them on the new code, and old.go on the old, with stubs if need be.
//   - cause.go reads from a failure's stack whose doing it was, verdict.go gives the statuses, and findings.go reports them.
//   - hunks.go and hearing.go take each hunk back by itself.
//   - red.go and frozen.go are the two modes for tests that are written first.
//   - stage.go is the same work in two parts, for check. before.go and dropped.go are what that, and a refactoring, ask of the old tree.
package prove

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options are what the user asked for.
type Options struct {
	engine.Options
	Base     string
	Pattern  *regexp.Regexp // nil for all tests
	Runs     int            // on each side; 0 for three, and more while they are cheap
	Red      bool
	Refactor bool
	Frozen   string
	NoHunks  bool
	Exact    bool // leave no slow suite out
}

// A run is one command's work.
type run struct {
	Options
	t       *engine.Engine
	branch  *branch.Branch
	groups  []*group
	dropped []drop
	denied  bool           // the sandbox has kept some test of the change from a verdict
	plain   *side          // the old code as it was
	shaped  layout.Variant // that, after the renames; stubs are added to it
}

// Run proves. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return engine.Do(ctx, "prove", o.Options, observer, func(t *engine.Engine) error {
		r := &run{Options: o, t: t}
		t.Report.Tests, t.Report.Hunks = []report.Test{}, []report.Hunk{}
		defer r.conclude()
		if err := t.Repo.Settled(ctx, t.Keeper); err != nil {
			return err
		}
		if o.Frozen != "" {
			if err := r.frozen(ctx); err != nil || o.Base == "" && !o.Red && !o.Refactor {
				return err
			}
		}
		return r.prove(ctx)
	})
}

func (r *run) prove(ctx context.Context) (err error) {
	t := r.t
	if r.branch, err = t.Branch(ctx, r.Base); err != nil {
		return err
	} else if len(r.branch.Changes) == 0 && (!r.Red || r.Pattern == nil) {
		return t.NoChange()
	}
	if err := r.start(ctx); err != nil {
		return err
	}
	if r.Red {
		return errors.Join(r.red(ctx), r.empty())
	}
	if err := r.judge(ctx); err != nil {
		return err
	}
	r.noteFaults()
	if r.Refactor && r.Pattern == nil && len(r.with(notGreen)) == 0 {
		if err := r.holdToOldTests(ctx); err != nil {
			return err
		}
	}
	var both errgroup.Group
	both.Go(func() error { return r.doubt(ctx) })
	pins, err := r.attribute(ctx)
	if failure := both.Wait(); failure != nil {
		return failure
	}
	r.findings()
	r.reportPins(pins)
	return errors.Join(err, r.empty())
}

// start finds the subjects, and runs them on the new code.
func (r *run) start(ctx context.Context) (err error) {
	r.noteUntried()
	r.plain, r.shaped = &side{}, r.branch.OldShaped()
	if r.plain.code, err = r.t.Code(r.branch.OldCode()); err != nil {
		return err
	}
	return r.survey(ctx)
}

// empty returns an error if no test was looked at.
func (r *run) empty() error {
	switch {
	case len(r.subjects()) > 0 || r.denied:
		return nil
	case r.Pattern != nil:
		return errors.New("no test matches --run")
	case r.Refactor:
		return errors.New("no test reaches the change")
	}
	return errors.New("the change adds or alters no test that can run here, so there is nothing to prove; --run names others")
}

// noteUntried lists the parts of the change that the old side keeps as they are now.
func (r *run) noteUntried() {
	for _, c := range r.branch.Changes {
		if old := r.branch.Old.Source(c.Old); old != nil && r.Refactor && r.branch.Old.IsTest(c.Old) {
			for d := range old.Root.All() {
				if d.Role == source.Test && r.branch.Now(d) == nil {
					r.t.Report.Problems = append(r.t.Report.Problems, d.Name+" has been removed from "+c.Old+", so nothing shows that what it checked still holds.")
				}
			}
		}
		switch file := branch.Path(c); {
		case c.Special:
			r.t.NoteFile(file, report.LinkOrSubmodule)
		case file == config.Name || strings.HasPrefix(file, ".plumbline/"): // no test depends on these
		case r.branch.RoleOf(c) == layout.Manifest:
			r.t.NoteFile(file, report.SettingsHunk)
		}
	}
}

// again returns the command that repeats the run, with more flags.
func (r *run) again(flags ...string) report.Command {
	args := []string{"prove"}
	if r.Base != "" {
		args = append(args, "--base", r.Base)
	}
	if r.Red {
		args = append(args, "--red")
	} else if r.Refactor {
		args = append(args, "--refactor")
	}
	return r.t.Command(append(args, flags...)...)
}
