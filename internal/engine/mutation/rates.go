package mutation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// killRates count how often each test has killed: anywhere, in one function, on one line.
type killRates map[rateKey]tally

type rateKey struct {
	test           *test
	part           *part // or nil for the whole test
	file, function string
	line           int
}

type tally struct{ tries, kills float64 }

// rateKeys returns the keys that a mutant counts under, widest first.
func rateKeys(t *test, p *part, m *mutantState) [3]rateKey {
	return [3]rateKey{{test: t, part: p}, {t, p, m.File, m.Function, 0}, {t, p, m.File, m.Function, m.Line}}
}

// chance estimates how likely a test, or a part of it, is to kill a mutant. Each key's
// record starts from what the wider one suggests.
func (o killRates) chance(t *test, p *part, m *mutantState) float64 {
	chance := 0.5
	for i, c := range rateKeys(t, p, m) {
		chance = (o[c].kills + chance) / (o[c].tries + 1)
		if i > 0 {
			continue
		}
		// Failing better evidence: a test that is named for the function, or reaches little else.
		breadth := t.reachCount
		if p != nil {
			breadth = len(p.trace.Reached)
		}
		chance *= 1 - 0.5*float64(breadth)/float64(max(breadth, len(t.suite.whole.Reached), 1))
		name := m.Function[strings.LastIndexByte(m.Function, '.')+1:]
		if strings.Contains(strings.ToLower(t.Name), strings.ToLower(name)) {
			chance = (chance + 1) / 2
		}
	}
	return chance
}

// learn counts a run's results for the tests in which the mutant differs.
func (c *checker) learn(m *mutantState, l suiteDiff, parts []*part, o target.Outcome) {
	statuses := map[string]runner.Status{}
	for _, result := range o.Tests {
		statuses[result.Name] = result.Status
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range l.tests {
		if status, ran := statuses[s.Name]; ran {
			c.rates.count(s.test, nil, m, status == runner.Failed)
		}
	}
	for _, p := range parts {
		killed := func(s target.Subtest) bool { return s.Failed && slices.Contains(p.subtests, s.Name) }
		c.rates.count(p.test, p, m, slices.ContainsFunc(o.SubtestsOf[p.test.Name], killed))
	}
}

func (o killRates) count(t *test, p *part, m *mutantState, killed bool) {
	for _, c := range rateKeys(t, p, m) {
		record := o[c]
		if record.tries++; killed {
			record.kills++
		}
		o[c] = record
	}
}

// rank orders tests by the kills to be expected per second.
func (c *checker) rank(m *mutantState, diffs []testDiff) []testDiff {
	yield := make(map[*test]float64, len(diffs))
	c.mu.Lock()
	for _, s := range diffs {
		yield[s.test] = c.rates.chance(s.test, nil, m) / float64(s.suite.start.Wall+s.cost+1)
	}
	c.mu.Unlock()
	slices.SortStableFunc(diffs, func(a, b testDiff) int { return cmp.Compare(yield[b.test], yield[a.test]) })
	return diffs
}
