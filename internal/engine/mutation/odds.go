package mutation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// odds count how often each test has killed: anywhere, in one function, on one line.
type odds map[circle]tally

type circle struct {
	test           *test
	part           *part // or nil for the whole test
	file, function string
	line           int
}

type tally struct{ tries, kills float64 }

// circles returns the neighbourhoods of a mutant, widest first.
func circles(t *test, p *part, m *subject) [3]circle {
	return [3]circle{{test: t, part: p}, {t, p, m.File, m.Function, 0}, {t, p, m.File, m.Function, m.Line}}
}

// chance estimates how likely a test, or a part of it, is to kill a mutant. Each neighbourhood's
// record starts from what the wider one suggests.
func (o odds) chance(t *test, p *part, m *subject) float64 {
	chance := 0.5
	for i, c := range circles(t, p, m) {
		chance = (o[c].kills + chance) / (o[c].tries + 1)
		if i > 0 {
			continue
		}
		// Failing better evidence: a test that is named for the function, or reaches little else.
		breadth := t.breadth
		if p != nil {
			breadth = len(p.trace.Reached)
		}
		chance *= 1 - 0.5*float64(breadth)/float64(max(breadth, len(t.suite.whole.Reached), 1))
		if name := m.Function[strings.LastIndexByte(m.Function, '.')+1:]; strings.Contains(strings.ToLower(t.Name), strings.ToLower(name)) {
			chance = (chance + 1) / 2
		}
	}
	return chance
}

// learn counts a run's results for the tests in which the mutant differs.
func (c *campaign) learn(m *subject, l lead, parts []*part, o target.Outcome) {
	statuses := map[string]runner.Status{}
	for _, result := range o.Tests {
		statuses[result.Name] = result.Status
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range l.sightings {
		if status, ran := statuses[s.Name]; ran {
			c.odds.count(s.test, nil, m, status == runner.Failed)
		}
	}
	for _, p := range parts {
		c.odds.count(p.test, p, m, slices.ContainsFunc(o.Subtests[p.test.Name], func(s target.Subtest) bool { return s.Failed && slices.Contains(p.subtests, s.Name) }))
	}
}

func (o odds) count(t *test, p *part, m *subject, killed bool) {
	for _, c := range circles(t, p, m) {
		record := o[c]
		if record.tries++; killed {
			record.kills++
		}
		o[c] = record
	}
}

// rank orders sightings by the kills to be expected per second.
func (c *campaign) rank(m *subject, sightings []sighting) []sighting {
	yield := make(map[*test]float64, len(sightings))
	c.mu.Lock()
	for _, s := range sightings {
		yield[s.test] = c.odds.chance(s.test, nil, m) / float64(s.suite.start.Wall+s.cost+1)
	}
	c.mu.Unlock()
	slices.SortStableFunc(sightings, func(a, b sighting) int { return cmp.Compare(yield[b.test], yield[a.test]) })
	return sightings
}
