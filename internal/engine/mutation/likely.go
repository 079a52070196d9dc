package mutation

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// tryLikelyKillers tries the likeliest quick tests, in ever larger batches, for as long as
// that is cheaper than running their suite.
func (mc *mutantCheck) tryLikelyKillers(ctx context.Context) error {
	spent := map[*suite]time.Duration{}
	for candidates := mc.candidates(func(s testDiff) bool { return !s.slow }); len(candidates) > 0 && mc.kill == nil; {
		s := candidates[0].suite
		var batch []testDiff
		cost := s.start.Wall
		for _, next := range candidates {
			if next.suite != s || !mc.standsAlone(next) {
				continue
			}
			if len(batch) > 0 && (cost+next.cost > 2*spent[s] || len(batch) == maxBatch) {
				break
			}
			batch, cost = append(batch, next), cost+next.cost
		}
		var err error
		// On average, a suite's killer comes halfway through it.
		halfway := s.start.Wall + (mc.usual(s.all(quick, target.Switched)).Wall-s.start.Wall)/2
		spent[s] += cost
		if len(batch) == 0 || spent[s] > halfway || s.small() {
			err = mc.tryQuick(ctx, s)
		} else {
			err = mc.tryBatch(ctx, batch)
		}
		if err != nil {
			return err
		}
		candidates = slices.DeleteFunc(candidates, func(c testDiff) bool { return mc.tried[c.test] || mc.inOrder[c.suite] })
	}
	return nil
}

// small reports whether a suite's quick tests take so much less time than
// starting a process that nothing is gained by picking among them.
func (s *suite) small() bool {
	var total time.Duration
	for _, t := range s.tests {
		if !t.slow {
			total += t.cost
		}
	}
	return total < s.start.Wall/4
}

// tryBatch runs some tests of one suite. A batch has never run without a
// mutant, so its failure only names the test to try by itself.
func (mc *mutantCheck) tryBatch(ctx context.Context, batch []testDiff) error {
	var tests []*test
	for _, s := range batch {
		tests = append(tests, s.test)
	}
	sel := only(target.Switched, tests...)
	if len(tests) > 1 {
		o, err := mc.attempt(ctx, sel, mc.shortLimits(sel))
		if err != nil {
			return err
		}
		if mc.note(sel, o); o.Passed || o.End != proc.Exited {
			return nil
		}
		if culprit := sel.culprits(o)[0]; sel.holds(culprit) && culprit != sel.suite.harness {
			tests[0] = culprit
		}
		sel = only(target.Switched, tests[0])
	}
	return mc.runAndConfirm(ctx, sel, shortLimit)
}
