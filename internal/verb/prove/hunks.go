package prove

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A hunkResult is what came of reverting one hunk.
type hunkResult struct {
	*branch.Hunk
	reverted []*branch.Hunk // it, and those that had to go with it
	pinnedBy []string
	unknown  report.Reason // why there is no verdict
	partial  bool          // some tests were too slow to run
	evidence mutant.Evidence

	// The last build is kept for the next set of tests, which would make the same.
	built        *engine.Code
	builtWithout []*branch.Hunk
}

// A testSet is tests of one suite that pass on the new code.
type testSet struct {
	suite    *lang.Suite
	scenario engine.Scenario
	tests    []string
	slow     bool // the suite was left out
}

// A hunkChecker holds what the checks of all hunks share.
type hunkChecker struct {
	*Proof
	others map[*lang.Suite]func() (testSet, error) // otherTests, once for each suite
	cache  sync.Map                                // from a cacheKey to a func() (revertResult, error)
}

// checkHunks reverts each hunk, and finds the tests that then fail.
func (p *Proof) checkHunks(ctx context.Context) ([]*hunkResult, error) {
	hunks := p.hunksToCheck()
	if len(hunks) == 0 {
		return nil, nil
	}
	p.engine.Observer.Stage("taking back " + report.Count(len(hunks), "hunk"))
	c := &hunkChecker{Proof: p, others: map[*lang.Suite]func() (testSet, error){}}
	for _, s := range p.engine.Suites {
		c.others[s] = sync.OnceValues(func() (testSet, error) { return c.otherTests(ctx, s) })
	}
	if err := pool.Each(ctx, p.engine.Pool, hunks, c.checkHunk); err != nil {
		return nil, err
	}
	return hunks, p.searchHunks(ctx, filter(hunks, (*hunkResult).isUnpinned))
}

// hunksToCheck returns those that can be tried, and lists the others that matter.
func (p *Proof) hunksToCheck() (hunks []*hunkResult) {
	e := p.engine
	hasOwnCommand := !every(e.Suites, (*lang.Suite).Selects)
	for _, h := range p.branch.Hunks {
		switch {
		case h.Inert || h.Supporting || p.Refactor && p.built(h):
		case p.Refactor:
			e.NoteUncheckedFile(h.File, report.NotBuiltHere)
		case p.NoHunks:
			e.NoteUnchecked("which tests pin each hunk", report.NoHunks)
		case p.has(notGreen) || slices.ContainsFunc(p.groups, func(g *group) bool { return g.brokenBefore }):
			e.NoteUnchecked("which tests pin each hunk", report.HunksBlocked)
		case !h.Used:
			e.NoteUncheckedFile(h.File, report.HunkNotCode)
		case !e.InBuild(e.Layout, h.File):
			e.NoteUncheckedFile(h.File, report.NotBuiltHere)
		case lang.IsForeign(h.File) && !hasOwnCommand, len(e.Testable()) == 0:
			e.NoteUncheckedFile(h.File, report.HunkNoSuite)
		default:
			hunks = append(hunks, &hunkResult{Hunk: h})
		}
	}
	return hunks
}

// checkHunk runs the change's own tests without a hunk, and if none of them fails the others.
func (c *hunkChecker) checkHunk(ctx context.Context, h *hunkResult) error {
	defer h.release()
	h.reverted = c.branch.WithDependencies(h.Hunk)
	for _, set := range c.ownTests(h.File) {
		if err := c.findPins(ctx, h, set); err != nil {
			return err
		}
	}
	for _, s := range c.engine.Suites {
		if len(h.pinnedBy) > 0 || len(s.Files) == 0 && s.Selects() || !c.engine.Reaches(s, h.File) {
			continue
		}
		set, err := c.others[s]()
		h.partial = h.partial || set.slow
		if err == nil && len(set.tests) > 0 {
			err = c.findPins(ctx, h, set)
		}
		if err != nil {
			return err
		}
	}
	if slices.ContainsFunc(c.withStatus(flaky), func(t *testCase) bool { return c.engine.Reaches(t.suite, h.File) }) {
		h.unknown = cmp.Or(h.unknown, report.HunkOnlyFlaky)
	}
	return nil
}

// ownTests returns, by suite, the change's tests that always pass and that could depend on a file.
func (p *Proof) ownTests(file string) (sets []testSet) {
	for _, g := range p.groups {
		steady := filter(g.tests, func(t *testCase) bool { return t.onNew.Green() && t.status != flaky })
		if len(steady) > 0 && p.engine.Reaches(g.suite, file) {
			sets = append(sets, testSet{suite: g.suite, scenario: p.scenario(g, steady), tests: names(steady)})
		}
	}
	return sets
}

// otherTests returns a suite's passing tests that are not the change's own.
func (p *Proof) otherTests(ctx context.Context, s *lang.Suite) (testSet, error) {
	run, err := p.wholeRun(ctx, s)
	if run == nil {
		return testSet{slow: true}, err
	}
	set := testSet{suite: s, scenario: engine.Scenario{Limits: p.engine.Limits(run.Usage)}}
	own := names(p.tests())
	for _, test := range run.Tests {
		switch outcome := engine.Outcome(s, *run, test.Name); {
		case slices.Contains(own, test.Name):
		case outcome.Green():
			set.tests = append(set.tests, test.Name)
		case outcome.Reds > 0:
			p.engine.NoteUnchecked(test.Name, report.RedPinsNothing)
		}
	}
	p.noteFault(s, *run)
	return set, err
}

// wholeRun is runIfQuick, unless the first run of the suite's group was the same.
func (p *Proof) wholeRun(ctx context.Context, s *lang.Suite) (*runner.Result, error) {
	if at := slices.IndexFunc(p.groups, func(g *group) bool { return g.suite == s }); at >= 0 {
		g := p.groups[at]
		hadAllFiles := s.Traits().StaticTests || !s.Selects() || len(g.files) == len(s.Files)
		if g.firstRun == nil || hadAllFiles && !g.firstRun.EndedEarly {
			return g.firstRun, nil
		}
	}
	return p.runIfQuick(ctx, s)
}

func (h *hunkResult) isUnpinned() bool { return len(h.pinnedBy) == 0 && h.unknown.Code == "" }

func (p *Proof) reportHunks(hunks []*hunkResult) {
	r := p.engine.Report
	var reported []*hunkResult
	// Types are tried, since a library may act on them. If no test shows that one does, there is nothing to ask for.
	hunks = filter(hunks, func(h *hunkResult) bool {
		return len(h.pinnedBy) > 0 || h.evidence.Witness != nil || !h.OnlyTypes()
	})
	for _, h := range hunks {
		if len(h.pinnedBy) == 0 && h.unknown.Code != "" {
			r.NotChecked = append(r.NotChecked, h.unknown.AboutLine(h.File, h.Line))
			continue
		}
		pinnedBy := append([]string{}, slices.Compact(slices.Sorted(slices.Values(h.pinnedBy)))...)
		r.Hunks = append(r.Hunks, report.Hunk{File: h.File, Line: h.Line, PinnedBy: pinnedBy})
		// What only serves another unpinned hunk is no second finding. Of two that need each other, the first is.
		serves := func(other *hunkResult) bool {
			mutual := slices.Contains(other.reverted, h.Hunk) && !slices.Contains(reported, other)
			return other != h && other.isUnpinned() && slices.Contains(h.reverted, other.Hunk) && !mutual
		}
		if h.isUnpinned() && !slices.ContainsFunc(hunks, serves) {
			reported = append(reported, h)
			p.reportUnpinned(h)
		}
	}
}

func (p *Proof) reportUnpinned(h *hunkResult) {
	before, after := h.Lines()
	f := report.Finding{
		Kind: unpinned, File: h.File, Line: h.Line, Last: h.NewTo - 1,
		Command: p.command(), Diff: &report.Diff{Before: before, After: after}, Reverted: p.branch.Revert(h.reverted),
	}
	p.setUnpinnedLevel(h, &f)
	p.engine.Report.Add(f, p.branch.Key(h.Hunk))
}

// HunkTally sums up a report's hunks. It counts as unpinned only those that have a finding of their own.
func HunkTally(r *report.Report) string {
	var statuses []string
	for _, h := range r.Hunks {
		isOwn := func(f report.Finding) bool { return f.Kind == unpinned && f.File == h.File && f.Line == h.Line }
		what := waived(report.Finding{Kind: unpinned, File: h.File, Line: h.Line}, "").What
		status := "within another finding"
		if len(h.PinnedBy) > 0 {
			status = "pinned"
		} else if slices.ContainsFunc(r.Findings, isOwn) {
			status = "unpinned"
		} else if slices.ContainsFunc(r.NotChecked, func(n report.NotChecked) bool { return n.What == what }) {
			status = "accepted"
		}
		statuses = append(statuses, status)
	}
	return report.Tally("hunk", statuses)
}
