package prove

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// request asks for some of a group's subjects.
func (r *run) request(g *group, subjects []*subject) engine.Scenario {
	request := engine.Scenario{Selection: runner.Selection{Only: names(subjects), Rows: g.rows}, Limits: r.t.Limits(g.usual), Alone: true}
	if g.together {
		request.Selection = runner.Selection{Files: g.files}
	}
	return request
}

// repeat runs subjects on some code until each has had its runs, and returns the first result.
// The runs are made one at a time, so that a test never meets a copy of itself.
func (r *run) repeat(ctx context.Context, code *engine.Code, subjects []*subject, tally func(*subject) *engine.Tally) (first runner.Result, err error) {
	var spent time.Duration
	for n := 0; ; n++ {
		owed := those(subjects, func(s *subject) bool { return r.owes(s, *tally(s), n, spent) })
		if len(owed) == 0 {
			return first, nil
		}
		g := owed[0].group
		result, err := r.t.Run(ctx, code, g.suite, r.request(g, owed))
		if err != nil {
			return first, err
		} else if n == 0 {
			first = result
		}
		spent += result.Usage.Wall
		for _, s := range owed {
			s.count(tally(s), result)
		}
	}
}

// owes reports whether a subject is to run again on a side, after some rounds there that took some time.
func (r *run) owes(s *subject, t engine.Tally, rounds int, spent time.Duration) bool {
	had := max(t.Runs, rounds) // a retry is a run, and a round counts even if the test was skipped
	switch {
	case rounds > 0 && t.Runs == 0, t.Faulted && t.Red() && t.Failures[0].Phase == runner.Build:
		return false
	case t.Mixed() || s.now.Mixed():
		return had < max(r.Runs, rateRuns)
	case r.Runs > 0:
		return had < r.Runs
	case t.Red() && (t.Faulted || t.Failures[0].Kind == runner.Hang):
		return had < 2
	}
	return had < leastRuns || rounds > 0 && rounds < rateRuns && spent < cheapTime
}

// count adds a run to one of a subject's tallies.
func (s *subject) count(t *engine.Tally, result runner.Result) {
	if s.standIn && engine.Outcome(s.suite, result, s.name).Runs == 0 {
		t.Runs++
	}
	t.Add(s.suite, result, s.name)
}

func now(s *subject) *engine.Tally { return &s.now }
func old(s *subject) *engine.Tally { return &s.old }

// tryNew runs a group's subjects on the new code, and holds that against how they fare among the other tests.
func (r *run) tryNew(ctx context.Context, g *group) error {
	if err := r.checkRows(ctx, g); err != nil {
		return err
	}
	g.creditFirst()
	apart, err := r.repeat(ctx, r.t.Current, g.subjects, now)
	g.expect(apart.Usage)
	if err != nil || !slices.ContainsFunc(g.subjects, (*subject).faresOtherwiseInOrder) {
		return err
	}
	// Either the order matters, or it was chance.
	odd := g.gather()
	_, err = r.repeat(ctx, r.t.Current, g.subjects, now)
	g.weighOrder(odd)
	return err
}

// inOrder returns how a subject fared in its group's first run. One that a cut run did not get to has no result.
func (s *subject) inOrder() (t engine.Tally) {
	if s.first != nil && (s.first.Test(s.name) != nil || !s.first.Cut) {
		t.Add(s.suite, *s.first, s.name)
	}
	return t
}

// creditFirst counts the first run as one of the subjects' runs, if theirs would be the same.
func (g *group) creditFirst() {
	if g.first != nil && len(g.first.Tests) <= len(g.subjects) && len(g.rows) == 0 || !g.suite.Selects() {
		for _, s := range g.subjects {
			s.now = s.inOrder()
		}
	}
}

// expect sets what the limits of later runs go by, given what a run of the subjects alone has used.
func (g *group) expect(apart proc.Usage) {
	if g.usual = apart; g.first != nil && (apart.Wall == 0 || !g.suite.Compiled()) {
		g.usual = g.first.Usage
	}
}

func (s *subject) faresOtherwiseInOrder() bool {
	return s.now.Green() && s.inOrder().Reds > 0 || s.now.Red() && s.inOrder().Green()
}

// gather has the subjects start again, among the other tests. It returns those that fare otherwise there, and whether each passed apart.
func (g *group) gather() (odd map[*subject]bool) {
	g.together, g.usual, odd = true, g.first.Usage, map[*subject]bool{}
	for _, s := range g.subjects {
		if s.faresOtherwiseInOrder() {
			odd[s] = s.now.Green()
		}
		s.now = s.inOrder()
	}
	return odd
}

// weighOrder keeps the subjects among the other tests only if one needs that, and marks those that it upsets.
func (g *group) weighOrder(odd map[*subject]bool) {
	g.together = false
	for s, passedApart := range odd {
		if passedApart && s.now.Red() {
			s.order = " It passes without the other tests; plumbline flake finds the one that upsets it."
		} else if !passedApart && s.now.Green() {
			g.together = true
		}
	}
}

// checkRows keeps a Go test narrowed to the subtests that are named like its changed data, if it has them all.
func (r *run) checkRows(ctx context.Context, g *group) error {
	narrowed := those(g.subjects, func(s *subject) bool { return g.rows[s.name] != nil })
	if len(narrowed) == 0 {
		return nil
	}
	result, err := runner.Result{}, error(nil)
	if g.first != nil {
		result = *g.first
	} else if result, err = r.t.Run(ctx, r.t.Current, g.suite, r.request(g, narrowed)); err != nil {
		return err
	}
	for _, s := range narrowed {
		test := result.Test(s.name)
		if test == nil || slices.ContainsFunc(g.rows[s.name], func(row string) bool { return test.Rows[row] == runner.Unfinished }) {
			delete(g.rows, s.name)
		}
	}
	return nil
}
