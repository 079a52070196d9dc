package equivalence

import "slices"

const (
	mostStates = 4  // that are kept apart before one step
	mostFacts  = 48 // that a state remembers
	mostPasses = 5
)

// A state is one of the ways in which a step can be reached.
type state struct {
	run
	facts []fact
}

// A loop has guesses about the variables that it sets. Each pass drops those that a round of the loop breaks.
type loop struct {
	last    int // its last step
	guesses map[int]*guess
}

// A guess is that a variable stays of one kind, and that a whole number never falls below its first value.
type guess struct {
	kind  kind
	falls bool
	first value
}

// reach returns the states before each step, or nil if the function is too much to follow.
func (m *machine) reach(given map[string]Sort) [][]state {
	first := run{vars: make([]value, len(m.slots)), effects: unknown.domain().symbol(), news: unknown.domain().symbol()}
	for name, slot := range m.slots {
		first.vars[slot] = unset.domain().symbol()
		if sort, isGiven := given[name]; isGiven {
			first.vars[slot] = domains[sort].symbol()
			first.vars[slot].given = true
		}
	}
	for range mostPasses {
		if states, settled := m.pass(first); states == nil || settled {
			return states
		}
	}
	return nil
}

// pass goes through the steps in order. Its states hold if it has settled, with every guess borne out.
func (m *machine) pass(first run) (states [][]state, settled bool) {
	states, settled = make([][]state, len(m.steps)), true
	states[0] = []state{{run: first}}
	for at := range m.steps {
		s := &m.steps[at]
		if len(states[at]) > 0 && s.loop != nil {
			states[at] = []state{m.anyRound(m.merged(states[at]), s.loop)}
		} else if len(states[at]) > mostStates {
			states[at] = []state{m.merged(states[at])}
		}
		for _, from := range states[at] {
			followed := m.everyPath(from.facts, func() bool {
				r := from.run
				if m.advance(&r, s); r.at < at {
					settled = m.bearsOut(r, m.steps[r.at].loop) && settled
				} else if r.at != ended {
					states[r.at] = append(states[r.at], state{r, m.facts[max(0, len(m.facts)-mostFacts):]})
				}
				return true
			})
			if !followed {
				return nil, false
			}
		}
	}
	return states, settled
}

// merged returns a state that has only what several agree on.
func (m *machine) merged(states []state) state {
	all := states[0]
	all.vars, all.facts = slices.Clone(all.vars), slices.Clone(all.facts)
	for _, s := range states[1:] {
		all.facts = slices.DeleteFunc(all.facts, func(f fact) bool { return !slices.Contains(s.facts, f) })
		for slot, v := range s.vars {
			if v != all.vars[slot] {
				all.vars[slot] = m.anyValue(slot, v.kind.join(all.vars[slot].kind))
			}
		}
		if s.effects != all.effects {
			all.effects = unknown.domain().symbol()
		}
		if s.news != all.news {
			all.news = unknown.domain().symbol()
		}
	}
	return all
}

func (m *machine) anyValue(slot int, k kind) value {
	if sort := m.declared[slot]; sort != "" {
		return domains[sort].symbol()
	}
	return k.domain().symbol()
}

// anyRound turns the state before a loop into that before any of its rounds.
func (m *machine) anyRound(s state, l *loop) state {
	if l.guesses == nil {
		l.guesses = map[int]*guess{}
		for _, inner := range m.steps[s.at:l.last] {
			for _, slot := range inner.sets {
				l.guesses[slot] = &guess{kind: s.vars[slot].kind}
			}
		}
	}
	s.effects, s.news = unknown.domain().symbol(), unknown.domain().symbol()
	for slot := range s.vars {
		g := l.guesses[slot]
		if g == nil {
			continue
		}
		g.first, g.kind = s.vars[slot], g.kind.join(s.vars[slot].kind)
		s.vars[slot] = m.anyValue(slot, g.kind)
		if g.falls = g.falls || g.kind != integer; !g.falls {
			s.facts = append(s.facts, fact{a: g.first.term, b: s.vars[slot].term, k: -g.first.offset})
		}
	}
	return s
}

// bearsOut reports whether the guesses hold at the end of a round, and weakens those that do not.
func (m *machine) bearsOut(r run, l *loop) bool {
	all := true
	for slot, v := range r.vars {
		if g := l.guesses[slot]; g != nil {
			was := *g
			g.kind = g.kind.join(v.kind)
			g.falls = g.falls || g.kind != integer || !m.surelyAtMost(g.first, v)
			all = all && *g == was
		}
	}
	return all
}
