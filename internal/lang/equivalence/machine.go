package equivalence

import (
	"slices"
	"strconv"
)

// ended is where a run is once it has returned or failed.
const ended = 1 << 30

// A run is the state of the function on its way.
type run struct {
	at      int
	vars    []value // shared between runs, so never changed in place
	effects value   // all the calls so far, and so the state of memory
	news    value   // all the New nodes so far
	result  value
	rounds  int // how often it has gone back to the head of a loop
}

// A machine runs steps on unknown values.
type machine struct {
	*program
	path
	terms
	overloads bool
	// trusting takes all values for ordinary ones: no NaN, no -0, and no object that runs code when it is looked at.
	trusting bool
	doubted  bool // trusting would have made a difference

	now        *run
	frame      []value // the operands of the innermost With
	impossible bool    // the path goes against an Assume
	effort     int     // what is left for comparing terms
}

// advance takes one step.
func (m *machine) advance(r *run, s *step) {
	m.now = r
	next := s.next
	if s.is(If) {
		if !m.holds(s.own) {
			next = s.other
		}
	} else if s.own != nil {
		m.eval(s.own)
	}
	if r.at != ended {
		if next < r.at {
			r.rounds++
		}
		r.at = next
	}
}

// holds evaluates a condition.
func (m *machine) holds(n *Node) bool {
	switch n.Op {
	case Not:
		return !m.holds(n.Args[0])
	case And:
		return m.holds(n.Args[0]) && m.holds(n.Args[1])
	case Or:
		return m.holds(n.Args[0]) || m.holds(n.Args[1])
	}
	return m.isTrue(m.eval(n))
}

func (m *machine) eval(n *Node) value {
	if m.now.at == ended {
		return m.number(0)
	}
	switch n.Op {
	case Not:
		return m.truthValue(m.holds(n))
	case And, Or:
		if left := m.eval(n.Args[0]); m.isTrue(left) == (n.Op == Or) {
			return left
		}
		return m.eval(n.Args[1])
	case Choose:
		if m.holds(n.Args[0]) {
			return m.eval(n.Args[1])
		}
		return m.eval(n.Args[2])
	case Need, Assume:
		if !m.holds(n.Args[0]) && m.now.at != ended {
			m.now.at, m.now.result = ended, m.apply(operation{Need, n.Name, ""}, m.frame...)
			m.impossible = m.impossible || n.Op == Assume
		}
		return m.number(0)
	case With:
		outer, last := m.frame, len(n.Args)-1
		m.frame = m.evalAll(n.Args[:last])
		v := m.eval(n.Args[last])
		m.frame = outer
		return v
	}
	args := m.evalAll(n.Args)
	if m.now.at == ended {
		return m.number(0)
	}
	return m.operate(n, args)
}

func (m *machine) evalAll(nodes []*Node) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = m.eval(n)
	}
	return values
}

// operate carries out a node whose operands have been evaluated.
func (m *machine) operate(n *Node, args []value) value {
	o := operation{n.Op, n.Name, n.Sort}
	switch n.Op {
	case Const:
		return m.constant(n)
	case Var:
		v := m.now.vars[m.slots[n.Name]]
		if v.kind == unset {
			return m.call(o, v)
		}
		return v
	case Set:
		m.now.vars = slices.Clone(m.now.vars)
		m.now.vars[m.slots[n.Name]] = args[0]
		return args[0]
	case Arg:
		index, _ := strconv.Atoi(n.Name) // the translation has written a number
		return m.frame[index]
	case Seq:
		return args[len(args)-1]
	case Pure:
		return m.apply(o, args...)
	case Read:
		return m.read(o, args...)
	case Get:
		return m.get(o, args...)
	case New:
		m.now.news = m.applyTo(m.apply(operation{New, n.Name, ""}, m.now.news, m.now.effects), args...)
		return m.apply(operation{New, "result", n.Sort}, m.now.news)
	case Return:
		m.now.at, m.now.result = ended, m.apply(o, args...)
		return m.now.result
	case Len:
		return m.lengthOf(args[0], n.Sort == Size)
	case Arith:
		return m.arith(o, args)
	case Compare:
		return m.compare(o, args[0], args[1])
	}
	return m.call(o, args...)
}

func (m *machine) call(o operation, args ...value) value {
	m.now.effects = m.applyTo(m.apply(operation{Call, string(o.op) + o.name, ""}, m.now.effects), args...)
	return m.apply(operation{Call, "result", o.sort}, m.now.effects)
}

func (m *machine) read(o operation, args ...value) value {
	return m.applyTo(m.apply(o, m.now.effects), args...)
}

func (m *machine) get(o operation, args ...value) value {
	if m.trusts() {
		return m.read(o, args...)
	}
	return m.call(o, args...)
}

func (m *machine) trusts() bool {
	m.doubted = true
	return m.trusting
}

// same reports whether nothing can tell two values apart.
func (m *machine) same(a, b value) bool {
	if m.effort--; a == b || m.effort < 0 {
		return a == b
	}
	if m.trusting && m.isOrdered(a) && m.isOrdered(b) && m.surelyEqual(m.rank(a), m.rank(b)) {
		return true
	}
	if a.kind != b.kind && !(a.kind.isObject() && b.kind.isObject()) {
		return false
	}
	isEmpty := func(v value) bool { return v.kind == text && m.surelyEqual(m.length(v), m.number(0)) }
	return m.surelyEqual(a, b) || isEmpty(a) && isEmpty(b) || a.offset == b.offset && m.sameTerm(a.term, b.term)
}

// sameTerm reports whether two terms are one operation on the same operands.
func (m *machine) sameTerm(a, b *term) bool {
	return a == b || a.fn != nil && b.fn != nil && m.sameTerm(a.fn, b.fn) && m.same(a.arg, b.arg)
}
