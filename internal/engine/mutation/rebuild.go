package mutation

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// plainRuns returns what has to run on a build of the mutant's own: everything
// if it has no switch, and else the tests that instrumentation upsets or that
// read its file.
func (q *inquiry) plainRuns() []selection {
	var runs []selection
	for _, i := range q.m.Suites {
		s := q.suites[i]
		if !s.frame.usable() {
			continue
		}
		var sightings []sighting
		at := slices.IndexFunc(q.m.leads, func(l lead) bool { return l.suite == s })
		if at >= 0 {
			sightings = q.m.leads[at].sightings
		}
		everything := q.Rebuild || s.unmeasured.Load() || !q.m.Traced || !q.m.Switched && at >= 0
		var singles []selection
		for _, t := range s.tests {
			// Such a test may have stopped early while recording, so a quick one runs whatever its trace says.
			upset := t.plain.Load() && (!t.slow || slices.ContainsFunc(sightings, func(s sighting) bool { return s.test == t }))
			if t.usable() && (upset || slices.Contains(t.sources, q.m.File)) {
				singles = append(singles, only(target.Plain, t))
				everything = everything || t.needsOrder.Load() || !slices.ContainsFunc(s.tests, func(t *test) bool { return t.slow })
			}
		}
		if everything {
			singles = []selection{s.all(whole, target.Plain)}
		}
		runs = append(runs, singles...)
	}
	return runs
}

func (q *inquiry) runPlain(ctx context.Context) error {
	for _, sel := range q.plainRuns() {
		if err := q.decide(ctx, sel, patient); err != nil || q.kill != nil {
			return err
		}
	}
	return nil
}
