package prove

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	maxMendings = 12
	// aloneTime is what may be spent on running reds again by themselves, without --exact.
	aloneTime = 10 * time.Second
)

// A side is the old code, as it was or with stubs.
type side struct {
	code   *engine.Code
	bridge *stub.Bridge // nil without stubs
}

// tryOld runs on the old code the subjects that pass on the new, if only sometimes.
func (r *run) tryOld(ctx context.Context) error {
	r.t.Observer.Stage("running the tests on the old code")
	return pool.Each(ctx, r.t.Pool, r.groups, func(ctx context.Context, g *group) error {
		subjects := those(g.subjects, func(s *subject) bool { return s.now.Reds < s.now.Runs || s.bystander })
		switch {
		case len(subjects) == 0:
			return nil
		case g.suite.Compiled():
			return r.runOld(ctx, g.old, subjects)
		}
		return r.tryOldScripts(ctx, r.plain, stub.New(r.shaped, r.branch.New, r.branch.Old), subjects)
	})
}

// buildOld builds a Go suite on the old code: as it was if it can, else with stubs.
func (r *run) buildOld(ctx context.Context, g *group) error {
	if g.old != nil {
		return nil
	}
	g.old = r.plain
	faults, err := r.t.Build(ctx, r.plain.code, g.suite)
	if err != nil || len(faults) == 0 {
		return err
	}
	// The first errors are known already, unless a rename would meet them.
	bridge := stub.New(r.shaped, r.branch.New, r.branch.Old)
	if bridge.Go(); !r.branch.Renames(faults) {
		bridge.Mend(faults)
	}
	code, faults, err := r.mend(ctx, bridge, g.suite)
	if len(faults) == 0 {
		g.old = &side{code, bridge}
	}
	return err
}

// mend adds stubs until a Go suite builds. It returns the last faults if it never does.
func (r *run) mend(ctx context.Context, bridge *stub.Bridge, suite *lang.Suite) (code *engine.Code, faults []runner.Failure, err error) {
	for range maxMendings {
		if code, err = r.t.Code(bridge.Go()); err != nil {
			return nil, nil, err
		}
		if faults, err = r.t.Build(ctx, code, suite); err != nil || len(faults) == 0 || !bridge.Mend(faults) {
			break
		}
	}
	return code, faults, err
}

// tryOldScripts gives stubs to the tests that name something new, or that fail for want of a name.
func (r *run) tryOldScripts(ctx context.Context, plain *side, bridge *stub.Bridge, subjects []*subject) error {
	code, err := r.t.Code(bridge.Scripts())
	if err != nil {
		return err
	}
	stubbed := &side{code, bridge}
	named := func(s *subject) bool { return len(r.stubsOf(s, bridge)) > 0 }
	first, second := those(subjects, named), those(subjects, func(s *subject) bool { return !named(s) })
	if err := r.runOld(ctx, stubbed, first); err != nil {
		return err
	}
	if err := r.runOld(ctx, plain, append(those(first, r.lacksName), second...)); err != nil {
		return err
	}
	return r.runOld(ctx, stubbed, those(second, r.lacksName))
}

// lacksName reports whether a test is red on the old code for want of a name that it uses itself.
func (r *run) lacksName(s *subject) bool {
	return s.old.Reds > 0 && (s.old.Failures[0].Phase == runner.Import || s.old.Failures[0].Kind == runner.Missing && r.causeOf(s, s.old, s.side.code).reason != crashed)
}

// stubsOf returns the new declarations that a test names.
func (r *run) stubsOf(s *subject, bridge *stub.Bridge) []*source.Decl {
	if s.decl == nil || bridge == nil {
		return nil
	}
	named := r.mentions(s)
	return slices.DeleteFunc(slices.Clone(bridge.Added), func(d *source.Decl) bool {
		return !named[d.Short()] && (d.Func || !slices.ContainsFunc(d.Binds, func(name string) bool { return named[name] }))
	})
}

func (r *run) mentions(s *subject) map[string]bool {
	named := map[string]bool{}
	for _, d := range r.t.Layout.Closure(s.decl) {
		for i := d.Own().From; i < d.Own().To; i++ {
			// An import names much that this test does not use. It tells only what another name stands for.
			if d.Role == source.Import && (d.File.At(i+1) != "as" && d.File.At(i+1) != ":" || !named[d.File.At(i+2)]) {
				continue
			}
			for _, name := range d.File.Mentions(i) {
				named[name] = true
			}
		}
	}
	return named
}

func (r *run) runOld(ctx context.Context, side *side, subjects []*subject) error {
	for _, s := range subjects {
		s.side, s.old = side, engine.Tally{}
	}
	first, err := r.repeat(ctx, side.code, subjects, old)
	if err != nil {
		return err
	}
	return r.tryAlone(ctx, those(subjects, func(s *subject) bool { return r.followsFailure(s, first) }), aloneTime)
}

// followsFailure reports whether a test may be red on the old code only for what a failing one before it has left behind.
func (r *run) followsFailure(s *subject, first runner.Result) bool {
	if s.together || !s.suite.Selects() || !s.old.Red() || s.old.Faulted || s.old.Failures[0].Kind == runner.Hang {
		return false
	}
	at := slices.IndexFunc(first.Tests, func(t runner.Test) bool { return t.Name == s.name })
	return at >= 0 && slices.ContainsFunc(first.Tests[:at], func(t runner.Test) bool {
		return t.Status == runner.Failed && s.suite.FileOf(t.Name) == s.suite.FileOf(s.name) && s.suite.Locate(r.t.Layout, t) != s.decl
	})
}

// tryAlone runs each of those by itself. Without --exact it stops once that has taken some time.
func (r *run) tryAlone(ctx context.Context, subjects []*subject, left time.Duration) error {
	for i, s := range subjects {
		if left < 0 && !r.Exact {
			r.t.Note("whether "+report.Count(len(subjects)-i, "red test")+" of "+s.suite.Name+" fail by themselves too", report.SlowAlone)
			break
		}
		result, err := r.t.Run(ctx, s.side.code, s.suite, r.request(s.group, []*subject{s}))
		if err != nil {
			return err
		}
		if left -= result.Usage.Wall; !engine.Outcome(s.suite, result, s.name).Green() {
			continue
		}
		among := s.old
		s.old, s.order = engine.Tally{}, " It fails there only after another test has failed."
		if _, err := r.repeat(ctx, s.side.code, []*subject{s}, old); err != nil {
			return err
		} else if !s.old.Green() {
			s.old.Runs, s.old.Reds = s.old.Runs+among.Runs+1, s.old.Reds+among.Reds
		}
	}
	return nil
}
