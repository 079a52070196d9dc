package mutation

import (
	"context"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// guess tries the likeliest quick tests, in ever larger batches, for as long as
// that is cheaper than running their suite.
func (q *inquiry) guess(ctx context.Context) error {
	spent := map[*suite]time.Duration{}
	for candidates := q.candidates(func(s sighting) bool { return !s.slow }); len(candidates) > 0 && q.kill == nil; {
		s := candidates[0].suite
		var batch []sighting
		cost := s.start.Wall
		for _, next := range candidates {
			if next.suite != s || !q.standsAlone(next) {
				continue
			}
			if len(batch) > 0 && (cost+next.cost > 2*spent[s] || len(batch) == maxBatch) {
				break
			}
			batch, cost = append(batch, next), cost+next.cost
		}
		var err error
		// On average, a suite's killer comes halfway through it.
		if spent[s] += cost; len(batch) == 0 || spent[s] > s.start.Wall+(q.usual(s.all(quick, target.Switched)).Wall-s.start.Wall)/2 || s.small() {
			err = q.tryQuick(ctx, s)
		} else {
			err = q.tryBatch(ctx, batch)
		}
		if err != nil {
			return err
		}
		candidates = slices.DeleteFunc(candidates, func(c sighting) bool { return q.tried[c.test] || q.inOrder[c.suite] })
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
func (q *inquiry) tryBatch(ctx context.Context, batch []sighting) error {
	var tests []*test
	for _, s := range batch {
		tests = append(tests, s.test)
	}
	sel := only(target.Switched, tests...)
	if len(tests) > 1 {
		o, err := q.attempt(ctx, sel, q.hasty(sel))
		if err != nil {
			return err
		}
		if q.note(sel, o); o.Passed || o.End != proc.Exited {
			return nil
		}
		if culprit := sel.culprits(o)[0]; sel.holds(culprit) && culprit != sel.suite.frame {
			tests[0] = culprit
		}
		sel = only(target.Switched, tests[0])
	}
	return q.decide(ctx, sel, hasty)
}
