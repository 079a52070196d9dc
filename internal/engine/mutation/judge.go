package mutation

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	// maxBatch keeps a list of test names well within what a command line takes.
	maxBatch = 200
	// maxSuspects is how many tests may seem to hang before the timeout is paid.
	maxSuspects = 3
)

// An inquiry is the judging of one mutant. Each step may find a kill, and
// does nothing once there is one.
type inquiry struct {
	*campaign
	m        *subject
	kill     *kill
	tried    map[*test]bool  // passed, or seemed to hang
	inOrder  map[*suite]bool // its quick tests have had their run
	suspects map[*suite]int  // runs that seemed to hang
	unsure   bool
	others   []*test
	open     bool
}

func (c *campaign) inquire(m *subject) *inquiry {
	return &inquiry{campaign: c, m: m, tried: map[*test]bool{}, inOrder: map[*suite]bool{}, suspects: map[*suite]int{}}
}

// needsRun is false for a mutant that never did anything else in any test.
func (q *inquiry) needsRun() bool {
	return len(q.m.leads) > 0 || len(q.plainRuns()) > 0 || q.barredMayTell()
}

func (q *inquiry) verdict(ctx context.Context) (mutant.Verdict, error) {
	steps := []func(context.Context) error{q.guess, q.runQuick, q.passSuspects, q.payHangs, q.runSlow, q.runPlain, q.runUntrusted}
	if !q.m.Switched || q.Rebuild {
		steps = steps[len(steps)-2:]
	} else if q.m.Remembers {
		steps = []func(context.Context) error{q.runWhole, q.runPlain, q.runUntrusted}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return mutant.Verdict{}, err
		}
		if q.kill != nil {
			err := q.completeRow(ctx)
			if isDenial(err) { // the kill stands, but other tests might kill it too
				err, q.open = nil, true
			}
			return q.kill.verdict(), err
		}
	}
	if q.barredMayTell() {
		return onlyBarred, nil
	} else if q.unsure {
		return mutant.Verdict{Status: mutant.Skipped, Why: mutant.UntrustedTest}, nil
	}
	return q.missed(), nil
}

// settle gives the mutant its verdict.
func (q *inquiry) settle(v mutant.Verdict) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.m.verdict, q.m.kill, q.m.others, q.m.open = v, q.kill, q.others, q.open
}

// missed returns the verdict for a mutant that no test has noticed.
func (q *inquiry) missed() mutant.Verdict {
	v := mutant.Verdict{Status: mutant.Survived}
	// Where there is no trace, a test may have reached it unseen.
	unseen := false
	for _, i := range q.m.Suites {
		s := q.suites[i]
		unseen = unseen || s.frame.usable() && (!q.m.Traced || s.unmeasured.Load())
		for _, t := range s.tests {
			if t.slow && !q.tried[t] && q.inOrder[s] || t.slow && (t.plain.Load() || t.delicate.Load()) && !q.tried[t] {
				t.leftOut.Store(true)
			}
		}
	}
	if !q.m.reached && !unseen {
		return mutant.Verdict{Status: mutant.Uncovered}
	}
	tests := q.m.reachedBy
	if q.m.changed {
		v.Why = mutant.NoAssertion
	} else if (len(q.m.leads) == 0 || q.m.Sure) && !unseen {
		v.Why = mutant.NoDistinguishingInput
	}
	if len(q.m.changedIn) > 0 {
		tests = q.m.changedIn
	}
	v.Tests = fullNames(tests)
	return v
}

// leads returns those in suites that can run the switched build.
func (q *inquiry) leads() []lead {
	return slices.DeleteFunc(slices.Clone(q.m.leads), func(l lead) bool { return !l.suite.frame.usable() || l.suite.unmeasured.Load() })
}

// candidates returns, likeliest killer first, the untried tests in which the
// mutant differs and that meet a condition.
func (q *inquiry) candidates(meets func(sighting) bool) []sighting {
	var found []sighting
	for _, l := range q.m.leads {
		for _, s := range l.sightings {
			if s.usable() && !q.tried[s.test] && s.build() == target.Switched && meets(s) {
				found = append(found, s)
			}
		}
	}
	return q.rank(q.m, found)
}

// runsAlone reports whether the test sees the difference when it is run by itself.
func (s sighting) runsAlone() bool { return s.byItself && !s.needsOrder.Load() }

// standsAlone reports whether, as far as can be told, the test would fail in
// the suite's order if it fails by itself. Otherwise an earlier test may leave
// behind just what the mutant fails to do.
func (q *inquiry) standsAlone(s sighting) bool {
	return s.runsAlone() && s.inSuite && !s.Stateful && !q.m.Stateful && !q.Exact
}

// note remembers which tests need not be tried again.
func (q *inquiry) note(sel selection, o target.Outcome) {
	for _, result := range o.Tests {
		if result.Status != runner.Failed {
			q.tried[sel.suite.byName[result.Name]] = true
		}
	}
	if o.End != proc.Exited {
		q.suspects[sel.suite]++
	}
	if o.Passed || len(sel.tests) == 1 || len(o.Tests) == 0 && o.End != proc.Exited {
		for _, t := range sel.suite.tests {
			q.tried[t] = q.tried[t] || sel.holds(t)
		}
	}
	if i := slices.IndexFunc(q.m.leads, func(l lead) bool { return l.suite == sel.suite }); i >= 0 {
		q.learn(q.m, q.m.leads[i], sel.parts, o)
	}
}

func (q *inquiry) tryQuick(ctx context.Context, s *suite) error {
	if q.kill != nil || q.inOrder[s] {
		return nil
	}
	if q.inOrder[s] = true; q.suspects[s] > 0 {
		return nil // payHangs will run them
	}
	return q.decide(ctx, s.all(quick, target.Switched), hasty)
}

// runQuick runs, in their own order, the quick tests of every suite in which
// the mutant differs: one test can leave behind what fails another.
func (q *inquiry) runQuick(ctx context.Context) error {
	for _, l := range q.leads() {
		if err := q.tryQuick(ctx, l.suite); err != nil {
			return err
		}
	}
	return nil
}

// runWhole is for a mutant whose effect a part of a suite could hide, or bring about.
func (q *inquiry) runWhole(ctx context.Context) error {
	for _, l := range q.leads() {
		if err := q.decide(ctx, l.suite.all(whole, target.Switched), patient); err != nil || q.kill != nil {
			return err
		}
	}
	return nil
}

// passSuspects tries the tests that a seeming hang kept from running. If one of
// them fails, the plain runner is red whether or not the hang is real.
func (q *inquiry) passSuspects(ctx context.Context) error {
	for _, l := range q.leads() {
		for s := l.suite; q.kill == nil && q.suspects[s] > 0 && q.suspects[s] <= maxSuspects; {
			batch := q.candidates(func(c sighting) bool { return c.suite == s && !c.slow && c.runsAlone() && !q.Exact })
			if len(batch) == 0 {
				break
			}
			if err := q.tryBatch(ctx, batch[:min(len(batch), maxBatch)]); err != nil {
				return err
			}
		}
	}
	return nil
}

// payHangs gives each suspect suite the whole timeout.
func (q *inquiry) payHangs(ctx context.Context) error {
	for _, l := range q.leads() {
		if q.kill == nil && q.suspects[l.suite] > 0 {
			if err := q.decide(ctx, l.suite.all(quick, target.Switched), patient); err != nil {
				return err
			}
		}
	}
	return nil
}

// runSlow runs the slow tests in which the mutant differs.
func (q *inquiry) runSlow(ctx context.Context) error {
	candidates := q.candidates(func(s sighting) bool { return s.slow })
	for i, s := range candidates {
		if q.kill != nil {
			break
		}
		if q.tried[s.test] {
			continue
		}
		parts, err := q.differingParts(ctx, s)
		if err != nil {
			return err
		}
		if len(parts) > 0 {
			if settled, err := q.runParts(ctx, s, parts); err != nil {
				return err
			} else if settled {
				continue
			}
		}
		sel, everything := only(target.Switched, s.test), s.suite.all(whole, target.Switched)
		if !s.runsAlone() || q.suiteIsCheaper(candidates[i:], i == 0) {
			sel = everything
		}
		if err := q.decide(ctx, sel, patient); err != nil {
			return err
		}
		if q.kill != nil && sel.scope == some && !q.standsAlone(s) && q.kill.end == proc.Exited {
			q.kill = nil
			if err := q.decide(ctx, everything, patient); err != nil {
				return err
			}
		}
	}
	return nil
}

// suiteIsCheaper reports whether the next slow test is better run with its whole suite than by itself. The likeliest
// killer gets a run of its own, unless a kill would have to be seen again in the suite anyway.
func (q *inquiry) suiteIsCheaper(left []sighting, likeliest bool) bool {
	next, suite := left[0], q.usual(left[0].suite.all(whole, target.Switched)).Wall
	var singly time.Duration
	for _, s := range left {
		if s.suite == next.suite {
			singly += s.suite.start.Wall + s.cost
		}
	}
	if q.standsAlone(next) {
		return !likeliest && singly > suite
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return float64(singly) > float64(suite)*(1-q.odds.chance(next.test, nil, q.m))
}

// runUntrusted gives the tests that were set aside their say. They kill
// nothing, but a mutant has not survived a test that it cannot pass.
func (q *inquiry) runUntrusted(ctx context.Context) error {
	const tries = 3
	for _, l := range q.m.leads {
		if !l.suite.frame.usable() {
			q.unsure = true
			return nil
		}
		for _, s := range l.sightings {
			passed := s.usable()
			for try := 0; try < tries && !passed && s.standing() == flaky; try++ {
				sel := only(s.build(), s.test)
				if !q.m.Switched {
					sel.build = target.Plain
				}
				o, err := q.attempt(ctx, sel, q.patient(sel))
				if err != nil {
					return err
				}
				if passed = o.Passed; o.End != proc.Exited {
					break
				}
			}
			if !passed {
				q.unsure = true
				return nil
			}
		}
	}
	return nil
}
