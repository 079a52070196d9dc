package mutation

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// The tests that have killed are run again with no mutant after verifyAfterKills kills, or verifyEvery of running.
// That waits until the runs with mutants have taken verifyRatio times as long as such a control.
const (
	verifyAfterKills = 32
	verifyEvery      = 2 * time.Second
	verifyRatio      = 30
)

var passedRun = runner.Result{Passed: true}

// control runs a selection with no mutant. A green one of whole tests clears their kills so far.
func (c *checker) control(ctx context.Context, w *target.Worker, sel selection) (target.Outcome, error) {
	c.mu.Lock()
	c.clock++
	began := c.clock
	c.mu.Unlock()
	held := slices.DeleteFunc(sel.suite.withHarness(), func(t *test) bool { return !sel.holds(t) })
	o, err := c.run(ctx, w, sel.request(target.None, c.controlLimits(sel)))
	if err != nil || !o.Passed || sel.parts != nil {
		return o, err
	}
	c.measure(sel, o.Usage)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.greens[sel.key()]++
	for _, t := range held {
		if t.trust() == trusted {
			t.lastControl = max(t.lastControl, began)
		}
	}
	return o, nil
}

// runTwoControls runs two controls at once, if mutants' runs could meet like that too. It
// returns a red one if there is one.
func (c *checker) runTwoControls(ctx context.Context, sel selection) (target.Outcome, error) {
	sel.parts = nil // any of a test's parts may meet any other
	outcomes := make([]target.Outcome, min(2, len(c.pool.Workers)))
	if sel.suite.alone.Load() {
		outcomes = outcomes[:1]
	}
	err := c.pool.Borrow(ctx, len(outcomes), sel.suite.alone.Load(), func(workers []*target.Worker) error {
		// Each has its binary before either starts.
		var group errgroup.Group
		for _, w := range workers {
			group.Go(func() error {
				request := sel.request(target.None, proc.Limits{})
				return cmp.Or(c.Fixtures.Prepare(ctx, w, sel.suite.fixture), c.target.Prepare(ctx, w, request))
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for i, w := range workers {
			group.Go(func() (err error) {
				outcomes[i], err = c.control(ctx, w, sel)
				return err
			})
		}
		return group.Wait()
	})
	if i := slices.IndexFunc(outcomes, func(o target.Outcome) bool { return !o.Passed }); i >= 0 || err != nil {
		return outcomes[max(i, 0)], err
	}
	for _, t := range sel.suite.tests {
		if sel.holds(t) {
			t.ranInParallel.Store(true)
		}
	}
	return outcomes[0], nil
}

// recheck looks into a run that was red with no mutant, by repeating it with no
// other worker running. It sets aside the tests that prove flaky, and makes the
// suite run alone if that was the cause. It returns the tests that failed every
// time, and the runs. If the suite has changed since, it returns neither.
func (c *checker) recheck(
	ctx context.Context, sel selection, request target.Request, o target.Outcome, generation int64,
) (always []*test, runs []target.Outcome, err error) {
	c.recheckLock.Lock()
	defer c.recheckLock.Unlock()
	s := sel.suite
	if s.generation.Load() != generation {
		return nil, nil, nil
	}
	failures := map[*test]int{}
	err = c.pool.Borrow(ctx, 1, true, func(w []*target.Worker) error {
		// A few runs show that a test always fails. It takes many to show that it never does.
		for range repeats(time.Second, o.Usage.Wall, 1, 40) {
			if len(failures) > 0 && len(runs) >= 6 {
				break
			}
			again, err := c.run(ctx, w[0], request)
			if err != nil {
				return err
			}
			if runs = append(runs, again); !again.Passed {
				for _, t := range sel.culprits(again) {
					failures[t]++
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	if len(failures) == 0 && sel.scope == whole && sel.build != target.Recording {
		c.measure(s.all(whole, target.Switched), runs[0].Usage) // the baseline may have no green run yet
	}
	if len(failures) == 0 && !s.alone.Load() && len(c.pool.Workers) > 1 {
		if crowded, err := c.failsInParallel(ctx, sel, o.Usage.Wall); err != nil || crowded {
			s.alone.Store(true)
			s.clashes.Store(true)
			s.repeatKills.Store(true) // it may only have been unlucky
			s.generation.Add(1)
			return nil, runs, err
		}
	}
	var sometimes []*test
	suspects := sel.culprits(o)
	for _, t := range s.withHarness() {
		if failures[t] == len(runs) {
			always = append(always, t)
		} else if failures[t] > 0 || slices.Contains(suspects, t) {
			sometimes = append(sometimes, t)
		}
	}
	c.setAside(sometimes, flaky)
	return always, runs, nil
}

// failsInParallel reports whether a selection, green by itself, fails beside
// other runs of its suite more than once.
func (c *checker) failsInParallel(ctx context.Context, sel selection, cost time.Duration) (bool, error) {
	if sel = sel.suite.all(whole, sel.build); sel.build == target.Recording {
		sel.build = target.Switched
	}
	failures := 0
	tries := repeats(time.Second, cost, 2, 4)
	for range tries {
		o, err := c.runTwoControls(ctx, sel)
		if err != nil {
			return false, err
		}
		if !o.Passed {
			if failures++; failures == 2 {
				return true, nil
			}
		}
	}
	return false, nil
}

func (c *checker) setAside(tests []*test, as trustLevel) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range tests {
		t.state.CompareAndSwap(int32(trusted), int32(as))
		t.suite.generation.Add(1)
		for _, other := range t.suite.tests {
			other.places = nil // they now run beside other tests
		}
	}
}

// handleRedControl acts on a red control, and returns errChanged.
func (c *checker) handleRedControl(ctx context.Context, sel selection, o target.Outcome, generation int64) error {
	always, _, err := c.recheck(ctx, sel, sel.request(target.None, c.controlLimits(sel)), o, generation)
	if err != nil {
		return err
	}
	c.mu.Lock()
	_, wasGreen := c.measured[sel.key()]
	c.mu.Unlock()
	if len(always) > 0 && !wasGreen && sel.scope == some && sel.tests[0].failsSwitched.Load() {
		sel.tests[0].needsOrder.Store(true) // the baseline could not try it alone
	} else {
		c.setAside(always, broken)
	}
	return errChanged
}

func (c *checker) verifyKillersIfDue(ctx context.Context, s *suite) error {
	var cost time.Duration
	if s.unverifiedKills.Load() < verifyAfterKills && time.Duration(s.sinceVerified.Load()) < verifyEvery {
		return nil
	}
	for _, sel := range c.owedControls(s) {
		cost += c.usual(sel).Wall
	}
	if time.Duration(s.sinceVerified.Load()) < verifyRatio*cost {
		return nil
	}
	return c.verifyKillers(ctx, s)
}

// verifyKillers runs, with no mutant, the tests that have killed since their last
// control. A mutant can damage something that outlives its process, and then
// every later run fails.
func (c *checker) verifyKillers(ctx context.Context, s *suite) error {
	s.unverifiedKills.Store(0)
	s.sinceVerified.Store(0)
	for owed := c.owedControls(s); len(owed) > 0; {
		sel, generation := owed[0], s.generation.Load()
		var o target.Outcome
		err := c.with(ctx, s, func(w *target.Worker) (err error) {
			o, err = c.control(ctx, w, sel)
			return err
		})
		if err != nil {
			return err
		}
		if owed = owed[1:]; !o.Passed {
			if err := c.handleRedControl(ctx, sel, o, generation); err != errChanged {
				return err
			}
			owed = c.owedControls(s)
		}
	}
	return nil
}

func (c *checker) owedControls(s *suite) []selection {
	c.mu.Lock()
	defer c.mu.Unlock()
	var owed []selection
	for _, t := range s.withHarness() {
		covered := slices.ContainsFunc(owed, func(sel selection) bool { return sel.holds(t) })
		if t.lastKill <= t.lastControl || !t.usable() || covered {
			continue
		}
		if t.slow || t.build() == target.Plain {
			owed = append(owed, t.smallestGreen())
		} else {
			owed = append(owed, s.all(quick, target.Switched))
		}
	}
	return owed
}
