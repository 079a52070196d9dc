package prove

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/trial"
)

// request asks for some of a group's subjects.
func (r *run) request(g *group, subjects []*subject) trial.Request {
	request := trial.Request{Selection: runner.Selection{Only: names(subjects), Rows: g.rows}, Limits: r.t.Limits(g.usual), Alone: true}
	if g.together {
		request.Selection = runner.Selection{Files: g.files}
	}
	return request
}

// repeat runs subjects on some code until each has had its runs, and returns the first result.
// The runs are made one at a time, so that a test never meets a copy of itself.
func (r *run) repeat(ctx context.Context, code *trial.Code, subjects []*subject, tally func(*subject) *trial.Tally) (first runner.Result, err error) {
	var spent time.Duration
	for n := 0; ; n++ {
		owed := those(subjects, func(s *subject) bool {
			t := tally(s)
			switch {
			case n > 0 && t.Runs == 0, t.Faulted && t.Red() && t.Failures[0].Phase == runner.Build:
				return false
			case t.Mixed() || s.now.Mixed():
				return t.Runs < max(r.Runs, rateRuns) && n < max(r.Runs, rateRuns)
			case t.Red() && (t.Faulted || t.Failures[0].Kind == runner.Hang) && r.Runs == 0:
				return t.Runs < 2 && n < 2
			}
			return t.Runs < cmp.Or(r.Runs, leastRuns) && n < cmp.Or(r.Runs, leastRuns) || r.Runs == 0 && n < rateRuns && n > 0 && spent < cheapTime
		})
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
			if s.standIn && trial.Outcome(g.suite, result, s.name).Runs == 0 {
				tally(s).Runs++
			}
			tally(s).Add(g.suite, result, s.name)
		}
	}
}

func now(s *subject) *trial.Tally { return &s.now }
func old(s *subject) *trial.Tally { return &s.old }

// tryNew runs a group's subjects on the new code, and holds that against how they fare among the other tests.
func (r *run) tryNew(ctx context.Context, g *group) error {
	if err := r.checkRows(ctx, g); err != nil {
		return err
	}
	inOrder := func(s *subject) (t trial.Tally) {
		if g.first != nil && (g.first.Test(s.name) != nil || !g.first.Cut) {
			t.Add(g.suite, *g.first, s.name)
		}
		return t
	}
	for _, s := range g.subjects {
		// A run of nothing but subjects is one of their runs.
		if g.first != nil && len(g.first.Tests) <= len(g.subjects) && len(g.rows) == 0 || !g.suite.Selects() {
			s.now = inOrder(s)
		}
	}
	first, err := r.repeat(ctx, r.t.Now, g.subjects, now)
	if g.usual = first.Usage; g.first != nil && (g.usual.Wall == 0 || g.suite.Runner != config.Go) {
		g.usual = g.first.Usage
	}
	odd := those(g.subjects, func(s *subject) bool {
		return s.now.Green() && inOrder(s).Reds > 0 || s.now.Red() && inOrder(s).Green()
	})
	if err != nil || len(odd) == 0 {
		return err
	}
	// Either the order matters, or it was chance.
	g.together, g.usual = true, g.first.Usage
	apart := map[*subject]trial.Tally{}
	for _, s := range g.subjects {
		apart[s], s.now = s.now, inOrder(s)
	}
	_, err = r.repeat(ctx, r.t.Now, g.subjects, now)
	for _, s := range odd {
		if s.now.Red() && apart[s].Green() {
			s.order = " It passes without the other tests; plumbline flake finds the one that upsets it."
		}
	}
	g.together = slices.ContainsFunc(odd, func(s *subject) bool { return s.now.Green() && apart[s].Red() })
	return err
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
	} else if result, err = r.t.Run(ctx, r.t.Now, g.suite, r.request(g, narrowed)); err != nil {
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
