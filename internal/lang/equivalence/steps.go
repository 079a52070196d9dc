package equivalence

import "slices"

// A step is a statement without those inside it. Only the last step of a loop goes backwards.
type step struct {
	statement   *Node
	own         *Node // what it evaluates, if anything
	next, other int   // where it goes on; other is for a condition that is false
	after       int   // the step that follows the whole statement
	reads, sets []int // variables
	loop        *loop // if it is the head of one
}

// A program is a function as a list of steps.
type program struct {
	steps    []step
	ends     map[string]int // of the named blocks
	stepOf   map[int]int    // by the ID of a node
	slots    map[string]int // of the variables
	declared []Sort         // by slot
	broken   bool           // the translation breaks a rule, or the function is too much to follow
}

func compile(fn Function) *program {
	p := &program{ends: map[string]int{}, stepOf: map[int]int{}, slots: map[string]int{}}
	fn.Body.walk(func(n *Node) {
		if n.Op != Var && n.Op != Set {
			return
		}
		if _, known := p.slots[n.Name]; !known {
			p.slots[n.Name], p.declared = len(p.declared), append(p.declared, "")
		}
		if n.Op == Set {
			p.declared[p.slots[n.Name]] = n.Sort
		}
	})
	p.add(fn.Body)
	p.add(&Node{Op: Return})
	for at := range p.steps {
		s := &p.steps[at]
		if s.statement == nil {
			continue
		}
		p.broken = !p.fill(s) || p.broken
		index := func(n *Node) {
			if _, twice := p.stepOf[n.ID]; n.ID != 0 {
				p.stepOf[n.ID], p.broken = at, p.broken || twice
			}
		}
		if s.own != s.statement {
			index(s.statement)
		}
		if s.own != nil {
			s.own.walk(index)
		}
	}
	return p
}

func (p *program) add(n *Node) {
	at := len(p.steps)
	p.steps = append(p.steps, step{statement: n, next: at + 1})
	addAll := func(statements []*Node) {
		for _, statement := range statements {
			p.add(statement)
		}
	}
	switch n.Op {
	case Block:
		addAll(n.Args)
		p.ends[n.Name] = len(p.steps)
	case Loop:
		addAll(n.Args)
		p.steps[at].loop = &loop{last: len(p.steps)}
		p.steps = append(p.steps, step{next: at})
	case If:
		p.add(n.Args[1])
		skip := len(p.steps)
		p.steps = append(p.steps, step{})
		addAll(n.Args[2:])
		p.steps[at].other, p.steps[skip].next = skip+1, len(p.steps)
	}
	p.steps[at].after = len(p.steps)
}

// fill works out the rest of a step from its statement. It reports whether all the names in that are known.
func (p *program) fill(s *step) (known bool) {
	switch s.statement.Op {
	case Block, Loop:
		return true
	case Leave:
		s.next, known = p.ends[s.statement.Name]
		return known
	case If:
		s.own = s.statement.Args[0]
	default:
		s.own = s.statement
	}
	known = true
	s.own.walk(func(n *Node) {
		switch n.Op {
		case Var, Set:
			slot, found := p.slots[n.Name]
			if known = known && found; n.Op == Var {
				s.reads = append(s.reads, slot)
			} else {
				s.sets = append(s.sets, slot)
			}
		case And, Or, Choose: // a step is sure to set what it sets
			known = known && !n.Has(Set)
		}
	})
	return known
}

// A site is the step that an edit changes, and what takes its place.
type site struct {
	at     int
	edited *step
}

// siteOf returns false if the edit is to something that the translation has left out.
func (p *program) siteOf(edit *Node) (site, bool) {
	at, found := p.stepOf[edit.ID]
	if !found {
		return site{}, false
	}
	was := p.steps[at]
	s := &step{statement: was.statement.edited(edit), next: was.next, other: was.other}
	if s.statement == edit {
		if s.next = was.after; edit.Op == If || edit.Op == Loop || edit.Op == Block && len(edit.Args) > 0 {
			return site{}, false
		}
	}
	return site{at, s}, p.fill(s)
}

// isRead reports whether the value that a variable has before a step may be read, with the edit or without it.
func (p *program) isRead(slot, from int, edit site) bool {
	seen := make([]bool, len(p.steps))
	var before func(at int) bool
	in := func(s *step) bool {
		switch {
		case slices.Contains(s.reads, slot):
			return true
		case slices.Contains(s.sets, slot), s.is(Return):
			return false
		}
		return before(s.next) || s.is(If) && before(s.other)
	}
	before = func(at int) bool {
		if seen[at] {
			return false
		}
		seen[at] = true
		return in(&p.steps[at]) || edit.edited != nil && at == edit.at && in(edit.edited)
	}
	return before(from)
}

func (s *step) is(op Op) bool { return s.statement != nil && s.statement.Op == op }
