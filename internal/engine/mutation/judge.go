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
	// maxPossibleHangs is how many tests may seem to hang before the timeout is waited out.
	maxPossibleHangs = 3
)

// An mutantCheck is the judging of one mutant. Each step may find a kill, and
// does nothing once there is one.
type mutantCheck struct {
	*checker
	m             *mutantState
	kill          *kill
	tried         map[*test]bool  // passed, or seemed to hang
	inOrder       map[*suite]bool // its quick tests have had their run
	possibleHangs map[*suite]int  // runs that seemed to hang
	unsure        bool
	others        []*test
	incomplete    bool
}

func (c *checker) newCheck(m *mutantState) *mutantCheck {
	return &mutantCheck{
		checker: c, m: m, tried: map[*test]bool{}, inOrder: map[*suite]bool{}, possibleHangs: map[*suite]int{},
	}
}

// needsRun is false for a mutant that never did anything else in any test.
func (mc *mutantCheck) needsRun() bool {
	return len(mc.m.diffs) > 0 || len(mc.plainRuns()) > 0 || mc.deniedTestMayKill()
}

func (mc *mutantCheck) verdict(ctx context.Context) (mutant.Verdict, error) {
	steps := []func(context.Context) error{
		mc.tryLikelyKillers, mc.runQuick, mc.runTestsAfterHang, mc.confirmTimeouts, mc.runSlow, mc.runPlain, mc.runUntrusted,
	}
	if !mc.m.Switched || mc.Rebuild {
		steps = steps[len(steps)-2:]
	} else if mc.m.Remembers {
		steps = []func(context.Context) error{mc.runWhole, mc.runPlain, mc.runUntrusted}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return mutant.Verdict{}, err
		}
		if mc.kill != nil {
			err := mc.findAllKillers(ctx)
			if isDenial(err) { // the kill stands, but other tests might kill it too
				err, mc.incomplete = nil, true
			}
			return mc.kill.verdict(), err
		}
	}
	if mc.deniedTestMayKill() {
		return onlyDeniedTests, nil
	} else if mc.unsure {
		return mutant.Verdict{Status: mutant.Skipped, Why: mutant.UntrustedTest}, nil
	}
	return mc.missed(), nil
}

// setVerdict gives the mutant its verdict.
func (mc *mutantCheck) setVerdict(v mutant.Verdict) {
	mc.mu.Lock()
	defer mc.mu.Unlock()
	mc.m.verdict, mc.m.kill, mc.m.others, mc.m.incomplete = v, mc.kill, mc.others, mc.incomplete
}

// missed returns the verdict for a mutant that no test has noticed.
func (mc *mutantCheck) missed() mutant.Verdict {
	v := mutant.Verdict{Status: mutant.Survived}
	// Where there is no trace, a test may have reached it unseen.
	unseen := false
	for _, i := range mc.m.Suites {
		s := mc.suites[i]
		unseen = unseen || s.harness.usable() && (!mc.m.Traced || s.untraced.Load())
		for _, t := range s.tests {
			if t.slow && !mc.tried[t] && (mc.inOrder[s] || t.failsInstrumented()) {
				t.leftOut.Store(true)
			}
		}
	}
	if !mc.m.reached && !unseen {
		return mutant.Verdict{Status: mutant.Uncovered}
	}
	tests := mc.m.reachedBy
	if mc.m.changed {
		v.Why = mutant.NoAssertion
	} else if (len(mc.m.diffs) == 0 || mc.m.Sure) && !unseen {
		v.Why = mutant.NoDistinguishingInput
	}
	if len(mc.m.changedIn) > 0 {
		tests = mc.m.changedIn
	}
	v.Tests = fullNames(tests)
	return v
}

// usableDiffs returns those in suites that can run the switched build.
func (mc *mutantCheck) usableDiffs() []suiteDiff {
	return filter(mc.m.diffs, func(l suiteDiff) bool { return l.suite.runsSwitched() })
}

// candidates returns, likeliest killer first, the untried tests in which the
// mutant differs and that meet a condition.
func (mc *mutantCheck) candidates(meets func(testDiff) bool) []testDiff {
	var found []testDiff
	for _, l := range mc.m.diffs {
		for _, s := range l.tests {
			if s.usable() && !mc.tried[s.test] && s.build() == target.Switched && meets(s) {
				found = append(found, s)
			}
		}
	}
	return mc.rank(mc.m, found)
}

// runsAlone reports whether the test sees the difference when it is run by itself.
func (s testDiff) runsAlone() bool { return s.whenAlone && !s.needsOrder.Load() }

// standsAlone reports whether, as far as can be told, the test would fail in
// the suite's order if it fails by itself. Otherwise an earlier test may leave
// behind just what the mutant fails to do.
func (mc *mutantCheck) standsAlone(s testDiff) bool {
	return s.runsAlone() && s.inSuite && !s.Stateful && !mc.m.Stateful && !mc.Exact
}

// note remembers which tests need not be tried again.
func (mc *mutantCheck) note(sel selection, o target.Outcome) {
	for _, result := range o.Tests {
		if result.Status != runner.Failed {
			mc.tried[sel.suite.byName[result.Name]] = true
		}
	}
	if o.End != proc.Exited {
		mc.possibleHangs[sel.suite]++
	}
	if o.Passed || len(sel.tests) == 1 || len(o.Tests) == 0 && o.End != proc.Exited {
		for _, t := range sel.suite.tests {
			mc.tried[t] = mc.tried[t] || sel.holds(t)
		}
	}
	if i := slices.IndexFunc(mc.m.diffs, func(l suiteDiff) bool { return l.suite == sel.suite }); i >= 0 {
		mc.learn(mc.m, mc.m.diffs[i], sel.parts, o)
	}
}

func (mc *mutantCheck) tryQuick(ctx context.Context, s *suite) error {
	if mc.kill != nil || mc.inOrder[s] {
		return nil
	}
	if mc.inOrder[s] = true; mc.possibleHangs[s] > 0 {
		return nil // payHangs will run them
	}
	return mc.runAndConfirm(ctx, s.all(quick, target.Switched), shortLimit)
}

// runQuick runs, in their own order, the quick tests of every suite in which
// the mutant differs: one test can leave behind what fails another.
func (mc *mutantCheck) runQuick(ctx context.Context) error {
	for _, l := range mc.usableDiffs() {
		if err := mc.tryQuick(ctx, l.suite); err != nil {
			return err
		}
	}
	return nil
}

// runWhole is for a mutant whose effect a part of a suite could hide, or bring about.
func (mc *mutantCheck) runWhole(ctx context.Context) error {
	for _, l := range mc.usableDiffs() {
		if err := mc.runAndConfirm(ctx, l.suite.all(whole, target.Switched), fullLimit); err != nil || mc.kill != nil {
			return err
		}
	}
	return nil
}

// runTestsAfterHang tries the tests that a seeming hang kept from running. If one of
// them fails, the plain runner is red whether or not the hang is real.
func (mc *mutantCheck) runTestsAfterHang(ctx context.Context) error {
	for _, l := range mc.usableDiffs() {
		for s := l.suite; mc.kill == nil && mc.possibleHangs[s] > 0 && mc.possibleHangs[s] <= maxPossibleHangs; {
			batch := mc.candidates(func(c testDiff) bool { return c.suite == s && !c.slow && c.runsAlone() && !mc.Exact })
			if len(batch) == 0 {
				break
			}
			if err := mc.tryBatch(ctx, batch[:min(len(batch), maxBatch)]); err != nil {
				return err
			}
		}
	}
	return nil
}

// confirmTimeouts gives each suite with a possible hang the whole timeout.
func (mc *mutantCheck) confirmTimeouts(ctx context.Context) error {
	for _, l := range mc.usableDiffs() {
		if mc.kill == nil && mc.possibleHangs[l.suite] > 0 {
			if err := mc.runAndConfirm(ctx, l.suite.all(quick, target.Switched), fullLimit); err != nil {
				return err
			}
		}
	}
	return nil
}

// runSlow runs the slow tests in which the mutant differs.
func (mc *mutantCheck) runSlow(ctx context.Context) error {
	candidates := mc.candidates(func(s testDiff) bool { return s.slow })
	for i, s := range candidates {
		if mc.kill != nil {
			break
		}
		if mc.tried[s.test] {
			continue
		}
		parts, err := mc.differingParts(ctx, s)
		if err != nil {
			return err
		}
		if len(parts) > 0 {
			if settled, err := mc.runParts(ctx, s, parts); err != nil {
				return err
			} else if settled {
				continue
			}
		}
		sel, everything := only(target.Switched, s.test), s.suite.all(whole, target.Switched)
		if !s.runsAlone() || mc.suiteIsCheaper(candidates[i:], i == 0) {
			sel = everything
		}
		if err := mc.runAndConfirm(ctx, sel, fullLimit); err != nil {
			return err
		}
		if mc.kill != nil && sel.scope == some && !mc.standsAlone(s) && mc.kill.end == proc.Exited {
			mc.kill = nil
			if err := mc.runAndConfirm(ctx, everything, fullLimit); err != nil {
				return err
			}
		}
	}
	return nil
}

// suiteIsCheaper reports whether the next slow test is better run with its whole suite than by itself. The likeliest
// killer gets a run of its own, unless a kill would have to be seen again in the suite anyway.
func (mc *mutantCheck) suiteIsCheaper(left []testDiff, likeliest bool) bool {
	next, suite := left[0], mc.usual(left[0].suite.all(whole, target.Switched)).Wall
	var singly time.Duration
	for _, s := range left {
		if s.suite == next.suite {
			singly += s.suite.start.Wall + s.cost
		}
	}
	if mc.standsAlone(next) {
		return !likeliest && singly > suite
	}
	mc.mu.Lock()
	defer mc.mu.Unlock()
	return float64(singly) > float64(suite)*(1-mc.rates.chance(next.test, nil, mc.m))
}

// runUntrusted runs the tests that were set aside. They kill
// nothing, but a mutant has not survived a test that it cannot pass.
func (mc *mutantCheck) runUntrusted(ctx context.Context) error {
	const tries = 3
	for _, l := range mc.m.diffs {
		if !l.suite.harness.usable() {
			mc.unsure = true
			return nil
		}
		for _, s := range l.tests {
			passed := s.usable()
			for try := 0; try < tries && !passed && s.trust() == flaky; try++ {
				sel := only(s.build(), s.test)
				if !mc.m.Switched {
					sel.build = target.Plain
				}
				o, err := mc.attempt(ctx, sel, mc.fullLimits(sel))
				if err != nil {
					return err
				}
				if passed = o.Passed; o.End != proc.Exited {
					break
				}
			}
			if !passed {
				mc.unsure = true
				return nil
			}
		}
	}
	return nil
}
