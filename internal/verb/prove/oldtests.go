package prove

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// OldTests are the base's tests, on the new code.
type OldTests struct {
	Engine *engine.Engine // it sees them in the place of today's
	// Edited are those that pass there, and that the change edits or keeps from running.
	Edited []OldTest
	Red    []string // the names of those that do not pass
}

// An OldTest is one of the base's.
type OldTest struct {
	Suite *lang.Suite
	Name  string
	Decl  *source.Decl     // in the old tree; it may be nil
	Edit  *branch.TestEdit // nil if none is known to be the cause
	Runs  bool             // today too
}

// TryOldTests runs the base's tests on the new code, after [Proof.ProveTests], and reports those that are dropped.
// If some that the change edits still pass, it calls compare.
func (p *Proof) TryOldTests(ctx context.Context, compare func(OldTests) error) error {
	defer p.reportDropped()
	return p.runOldTests(ctx, compare)
}

// An oldSuite is the work on one suite of the old tests.
type oldSuite struct {
	*Proof
	old     *engine.Engine
	suite   *lang.Suite
	today   runner.Result  // of the suite as it is now; empty if it is gone
	repairs layout.Variant // what it takes for the old tests to load
	usual   proc.Usage
	onBase  func() (runner.Result, error)
	denied  string    // why the sandbox has stopped some of the old test code that the change edits
	edited  []OldTest // see [OldTests]
	red     []string
}

func (p *Proof) runOldTests(ctx context.Context, compare func(OldTests) error) error {
	p.engine.Observer.Stage("running the old tests on the new code")
	files, repaired := p.branch.OldTestsRenamed(), false
	var all OldTests
	finish := func(e *engine.Engine) error {
		if all.Engine = e; compare == nil || len(all.Edited) == 0 {
			return nil
		}
		return compare(all)
	}
	err := p.engine.Aside(ctx, files, func(old *engine.Engine) error {
		var suites []*oldSuite
		for _, s := range old.Suites {
			if slices.ContainsFunc(p.branch.TestEdits(), func(e *branch.TestEdit) bool { return e.Concerns(s) }) {
				suites = append(suites, &oldSuite{Proof: p, old: old, suite: s, repairs: layout.Variant{}})
			}
		}
		err := pool.Each(ctx, old.Pool, suites, func(ctx context.Context, o *oldSuite) error { return o.try(ctx) })
		for _, o := range suites {
			all.Edited, all.Red = append(all.Edited, o.edited...), append(all.Red, o.red...)
			maps.Copy(files, o.repairs)
			repaired = repaired || len(o.repairs) > 0
			if o.denied != "" { // a mutation run starts by running its tests with nothing denied
				why := report.OldTestDenied.With(o.denied)
				p.engine.NoteUnchecked("whether the edited tests catch all that they did", why)
				compare = nil
			}
		}
		if err != nil || repaired {
			return err
		}
		return finish(old)
	})
	if err != nil || !repaired || compare == nil || len(all.Edited) == 0 {
		return err
	}
	return p.engine.Aside(ctx, files, finish)
}

// try runs the suite, and sorts its tests.
func (o *oldSuite) try(ctx context.Context) (err error) {
	for _, s := range o.engine.Suites {
		if s.Dir == o.suite.Dir && s.Runner == o.suite.Runner && (s.Name == o.suite.Name || o.today.Tests == nil) {
			if o.today, err = o.engine.RunBaseline(ctx, s); err != nil {
				return err
			}
		}
	}
	o.usual = o.today.Usage
	o.onBase = sync.OnceValues(func() (runner.Result, error) { return o.runOnBase(ctx) })
	result, err := o.runWhatLoads(ctx)
	if err != nil {
		return err
	} else if o.denied = result.Denied; o.denied != "" && o.branch.HasCode() {
		o.problem("The change edits tests, and some of %s could not be tried as they were: %s.", o.suite.Name, result.Denied)
	}
	var reds []OldTest
	for _, test := range result.Tests {
		t := OldTest{Suite: o.suite, Name: test.Name, Decl: o.suite.Locate(o.branch.Old, test)}
		t.Edit = o.branch.EditOf(o.suite, t.Decl)
		t.Runs = o.runsToday(t)
		switch tally := engine.Outcome(o.suite, result, t.Name); {
		case tally.Denied != "" && (t.Edit != nil || !t.Runs):
			if o.denied = tally.Denied; o.branch.HasCode() {
				o.drop(droppedTest{suite: o.suite, name: t.Name, edited: t.Runs, denied: tally.Denied})
			}
		case tally.Reds > 0:
			o.red, reds = append(o.red, t.Name), append(reds, t)
		case tally.Green() && !t.Runs:
			o.drop(droppedTest{suite: o.suite, name: t.Name})
			o.edited = append(o.edited, o.withCause(t))
		case tally.Green() && t.Edit != nil:
			o.edited = append(o.edited, t)
		}
	}
	return o.judgeReds(ctx, reds, result)
}

// runOnNewCode runs the old tests with their repairs.
// If they take longer than today's may, their run on the base sets the limits.
func (o *oldSuite) runOnNewCode(ctx context.Context) (runner.Result, error) {
	code, err := o.old.Code(o.repairs)
	if err != nil {
		return runner.Result{}, err
	}
	defer code.Close()
	if o.usual != (proc.Usage{}) {
		result, err := o.old.Once(ctx, code, o.suite, o.wholeSuite(o.usual))
		if err != nil || result.End == proc.Exited && !result.EndedEarly {
			return result, err
		}
	}
	base, err := o.onBase()
	if err != nil {
		return base, err
	}
	o.usual = base.Usage
	return o.old.Run(ctx, code, o.suite, o.wholeSuite(o.usual))
}

// runOnBase runs the suite on the old code.
func (o *oldSuite) runOnBase(ctx context.Context) (runner.Result, error) {
	code, err := o.old.Code(o.branch.OldTree())
	if err != nil {
		return runner.Result{}, err
	}
	defer code.Close()
	return o.old.Run(ctx, code, o.suite, o.wholeSuite(proc.Usage{}))
}

// newVersionsOf returns today's tests that an old one has become: that of its name, and those of its declaration
// if that has moved or its rows have changed.
func (o *oldSuite) newVersionsOf(t OldTest) []runner.Test {
	var now *source.Decl
	if t.Decl != nil && t.Decl.Role == source.Test {
		now = o.branch.Current(t.Decl)
	}
	if test := o.today.Test(t.Name); test != nil {
		return []runner.Test{*test}
	} else if now == nil || t.Edit == nil && now.Key() == t.Decl.Key() && now.File.Path == t.Decl.File.Path {
		return nil
	}
	var versions []runner.Test
	for _, s := range o.engine.Suites {
		if baseline, ran := o.engine.Baseline(s); ran && slices.Contains(s.Files, now.File.Path) {
			versions = append(versions, filter(baseline.Tests, func(test runner.Test) bool {
				return s.Locate(o.engine.Layout, test) == now
			})...)
		}
	}
	return versions
}

func (o *oldSuite) runsToday(t OldTest) bool {
	return slices.ContainsFunc(o.newVersionsOf(t), func(test runner.Test) bool { return test.Status != runner.Skipped })
}

// withCause gives a test that no longer runs, and that is not edited, the edit that may have turned it off.
func (o *oldSuite) withCause(t OldTest) OldTest {
	edits := o.branch.TestEdits()
	at := slices.IndexFunc(edits, func(e *branch.TestEdit) bool { return e.OnlySelects && e.Concerns(o.suite) })
	if t.Edit == nil && at >= 0 {
		t.Edit = edits[at]
	}
	return t
}
