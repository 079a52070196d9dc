package equivalence

import "slices"

const (
	mostSteps  = 120 // of the two runs on one path
	mostRounds = 2   // of a loop
	mostEffort = 200 // for comparing the two runs once
)

// The grounds of a proof, in words that follow "because". Of the first three, a proof gives the last that it has used.
var grounds = []string{
	sameValue:  "it does the same for every value that can reach it",
	neverRead:  "the value that it changes is never read",
	sameEnd:    "where it goes another way, it comes to the same results and effects",
	idleLoop:   "the rest of the loop changes nothing",
	neverRuns:  "the conditions before it never let it run",
	noEvidence: "",
}

type ground int

const (
	sameValue ground = iota
	neverRead
	sameEnd
	idleLoop
	neverRuns
	noEvidence
)

// A Prover judges the edits to one function. It is not safe for concurrent use.
type Prover struct {
	fn               Function
	strict, trusting *prover // made when first needed
}

// For returns a prover for a function.
func For(fn Function) *Prover { return &Prover{fn: fn} }

// Prove says why an edit changes nothing, in words that follow "because". The edit is a node with the ID of the one
// that it replaces. If there is no proof, likely tells whether there would be one with only ordinary values: no NaN, no
// -0, and no object that runs code when it is compared or looked at.
func (p *Prover) Prove(edit *Node) (because string, likely bool) {
	if because = grounds[p.prover(&p.strict).prove(edit)]; because != "" || !p.strict.doubted {
		return because, false
	}
	return "", p.prover(&p.trusting).prove(edit) != noEvidence
}

// Possible reports whether a condition may hold before the statement that has the node with an ID.
func (p *Prover) Possible(id int, condition *Node) bool {
	m := p.prover(&p.strict)
	at, found := m.stepOf[id]
	ask := &step{statement: &Node{Op: If, Args: []*Node{condition}}, next: at + 1, other: at}
	if !found || m.states == nil || !m.fill(ask) {
		return true
	}
	return slices.ContainsFunc(m.states[at], func(from state) bool {
		return !m.everyPath(from.facts, func() bool {
			r := from.run
			m.advance(&r, ask)
			return r.at != ask.next
		})
	})
}

type prover struct {
	machine
	states [][]state
	site   site
	used   ground
}

func (p *Prover) prover(made **prover) *prover {
	if *made == nil {
		m := &prover{machine: machine{program: compile(p.fn), overloads: p.fn.Overloads, trusting: made == &p.trusting}}
		m.terms = terms{&term{}, map[operation]value{}, map[application]*term{}}
		if *made = m; !m.broken {
			m.states = m.reach(p.fn.Given)
		}
	}
	return *made
}

func (m *prover) prove(edit *Node) ground {
	var found bool
	if m.site, found = m.siteOf(edit); !found || m.states == nil {
		return noEvidence
	}
	always := func(holds func(run) bool) bool {
		return !slices.ContainsFunc(m.states[m.site.at], func(from state) bool {
			return !m.everyPath(from.facts, func() bool {
				m.impossible = false
				return holds(from.run) || m.impossible
			})
		})
	}
	switch m.used = sameValue; {
	case len(m.states[m.site.at]) == 0:
		return neverRuns
	case always(m.meetAgain):
		return m.used
	case m.steps[m.site.at].is(Leave) && m.site.edited.is(Leave) && always(m.idlesToTheEnd):
		return idleLoop
	}
	return noEvidence
}

// advanceEdited takes one step of the edited function.
func (m *prover) advanceEdited(r *run) {
	if r.at == m.site.at {
		m.advance(r, m.site.edited)
	} else {
		m.advance(r, &m.steps[r.at])
	}
}

// meetAgain runs the original and the edited function from the site, and reports whether they come to agree.
func (m *prover) meetAgain(from run) bool {
	original, edited := from, from
	for n := 0; n < mostSteps && max(original.rounds, edited.rounds) <= mostRounds; n++ {
		behind := min(original.at, edited.at)
		if original.at == behind {
			m.advance(&original, &m.steps[behind])
		}
		if edited.at == behind {
			m.advanceEdited(&edited)
		}
		switch m.effort = mostEffort; {
		case original.at != edited.at:
			m.used = sameEnd
		case !m.sameTerm(original.effects.term, edited.effects.term):
			return false
		case original.at == ended:
			return m.sameTerm(original.result.term, edited.result.term)
		case m.agree(original, edited, nil):
			return true
		}
	}
	return false
}

// agree reports whether two runs have the same values in the variables that b will read, apart from some.
func (m *prover) agree(a, b run, except []int) bool {
	for slot, v := range a.vars {
		if m.effort = mostEffort; !m.same(v, b.vars[slot]) && !slices.Contains(except, slot) {
			if m.isRead(slot, b.at, m.site) {
				return false
			}
			m.used = max(m.used, neverRead)
		}
	}
	return true
}

// idlesToTheEnd is the proof for a break that becomes a continue. Any further round must move a counter towards a
// bound and change nothing else, and the loop must end as the break would have left it.
func (m *prover) idlesToTheEnd(from run) bool {
	exit, r := m.steps[m.site.at].next, from
	goOn := func() bool { // to the head of the loop, or its exit
		r.rounds = 0
		for n := 0; n < mostSteps && r.rounds == 0 && r.at < exit; n++ {
			m.advanceEdited(&r)
		}
		return r.effects == from.effects && (r.rounds > 0 || r.at == exit)
	}
	if !goOn() || r.at == exit {
		return false
	}
	var counters []int
	r.vars = slices.Clone(r.vars)
	for slot, v := range r.vars {
		isSet := m.steps[r.at].loop.guesses[slot] != nil
		if isSet && v.kind == integer && m.isRead(slot, r.at, m.site) && !m.isRead(slot, exit, m.site) {
			counters, r.vars[slot] = append(counters, slot), m.anyValue(slot, integer)
			m.learnAtMost(v, r.vars[slot])
		}
	}
	head := r
	if !goOn() || r.at == exit {
		return r.at == exit && r.effects == from.effects && m.agree(from, r, nil)
	}
	rises := false
	for _, slot := range counters {
		was, is := head.vars[slot], r.vars[slot]
		if is.kind != integer || !m.surelyAtMost(was, is) {
			return false
		}
		rises = rises || m.surelyAtMost(was.plus(1), is) && m.surelyAtMost(is, m.number(2*huge+1))
	}
	return rises && r.at == head.at && m.agree(head, r, counters)
}
