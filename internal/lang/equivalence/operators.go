package equivalence

import (
	"cmp"
	"strings"
)

func (m *machine) isTrue(v value) bool {
	switch {
	case m.now.at == ended, v.kind == ref && v.constant:
		return false
	case m.isMissing(v):
		return false
	case v.kind == boolean, v.kind == integer:
		return !m.equal(v, m.number(0))
	case v.kind == text, v.kind == list && m.overloads:
		return m.isTrue(m.lengthOf(v, false))
	case m.overloads && v.kind != float:
		return m.isTrue(m.get(operation{Not, "", Bool}, v))
	}
	return m.isTrue(m.apply(operation{Not, "", Bool}, v))
}

// isMissing tells whether, on this path, a parameter is None or the like in spite of its type. To ask whether a text, a
// list or a number is true is often a guard against that.
func (m *machine) isMissing(v value) bool {
	isTyped := v.kind == text || v.kind == list || v.kind == integer
	return v.given && v.offset == 0 && isTyped && !m.trusts() && m.isTrue(m.apply(operation{Not, "missing", Bool}, v))
}

func (m *machine) lengthOf(v value, ofSlice bool) value {
	switch {
	case v.kind == text, v.kind == ref && ofSlice:
		return m.length(v)
	case v.kind == list, m.trusts():
		return m.read(operation{Len, "list", Size}, v)
	case m.overloads: // the language checks what an object gives as its length
		return m.call(operation{Len, "", Size}, v)
	}
	return m.call(operation{Len, "", ""}, v)
}

// arith adds a known number exactly, if the sum is sure to fit.
func (m *machine) arith(o operation, args []value) value {
	a, b := m.number(0), args[len(args)-1] // a minus sign has one operand
	if len(args) > 1 {
		a = args[0]
	}
	written := o.name
	o.name = strings.TrimSuffix(o.name, "=")
	switch {
	case a.kind == integer && b.kind == integer:
		o.sort = cmp.Or(o.sort, Int)
		if sum, exact := m.sum(o, a, b); exact {
			return sum
		}
	case a.kind == text && b.kind == text && o.name == "+":
		o.sort = Text
	case a.kind.isNumber() && b.kind.isNumber() && o.sort != "":
	case written != o.name: // it may change its operand
		return m.call(operation{Arith, written, ""}, args...)
	default:
		return m.get(operation{Arith, o.name, ""}, args...)
	}
	return m.apply(o, args...)
}

func (m *machine) sum(o operation, a, b value) (_ value, exact bool) {
	if o.name == "+" && a.term == m.zero {
		a, b = b, a
	}
	low, high := m.span(b, m.number(0))
	switch {
	case low != high || low <= -small || low >= small:
		return a, false
	case o.name == "+":
		a = a.plus(low)
	case o.name == "-":
		a = a.plus(-low)
	default:
		return a, false
	}
	room := domains[o.sort]
	if o.sort == Float { // up to the greatest length, it holds every whole number
		room = domain{integer, -huge, huge}
	}
	low, high = m.span(a, m.number(0))
	return a, -small < a.offset && a.offset < small && (o.sort == Int || room.low <= low && high <= room.high)
}

func (m *machine) compare(o operation, a, b value) value {
	isEquality := o.name == "==" || o.name == "!=" || o.name == "is"
	areObjects := a.kind.isObject() && b.kind.isObject()
	hasConstant := a.constant && a.kind != unknown || b.constant && b.kind != unknown
	switch {
	case a.kind == b.kind && (a.kind == integer || a.kind == boolean), a.kind == text && b.kind == text && !isEquality:
		return m.truthValue(m.ordered(o.name, a, b))
	case isEquality && a.kind == text && b.kind == text,
		o.name == "is" && areObjects && (hasConstant || a.kind == ref && b.kind == ref),
		isEquality && areObjects && hasConstant && m.trusts():
		return m.truthValue(m.isObject(a, b) == (o.name != "!="))
	case m.isOrdered(a) && m.isOrdered(b):
		if (a == b || !m.trusts()) && (m.isNaN(a) || m.isNaN(b)) {
			return m.truthValue(o.name == "!=")
		}
		return m.truthValue(m.ordered(o.name, m.rank(a), m.rank(b)))
	case o.name == "is":
		return m.apply(operation{Compare, "is", Bool}, a, b)
	}
	return m.get(o, a, b)
}

func (m *machine) isOrdered(v value) bool {
	return v.kind.isNumber() || v.kind == unknown && m.trusts()
}

func (m *machine) isNaN(v value) bool {
	return v.kind != integer && !v.constant && m.isTrue(m.apply(operation{Compare, "NaN", Bool}, v))
}

func (m *machine) ordered(op string, a, b value) bool {
	switch op {
	case "<":
		return !m.atMost(b, a)
	case "<=":
		return m.atMost(a, b)
	case ">":
		return !m.atMost(a, b)
	case ">=":
		return m.atMost(b, a)
	}
	return m.equal(a, b) == (op != "!=")
}

// isObject tells whether two texts or references are equal on this path. If so, then so are their lengths.
func (m *machine) isObject(a, b value) bool {
	lengthA, lengthB := m.length(a), m.length(b)
	if a.kind == text && b.kind == text && (lengthA == m.number(0) || lengthB == m.number(0)) {
		return m.equal(lengthA, lengthB)
	}
	if x, y := m.constantOf(a), m.constantOf(b); x != nil && y != nil {
		return x == y
	}
	if low, high := m.span(lengthA, lengthB); low > 0 || high < 0 || !m.equal(a, b) {
		return false
	}
	m.learnAtMost(lengthA, lengthB)
	m.learnAtMost(lengthB, lengthA)
	return true
}

// constantOf returns the constant that a text or a reference has been found to equal, or nil.
func (m *machine) constantOf(v value) *term {
	if v.constant {
		return v.term
	}
	for _, f := range m.facts {
		if f.a == v.term && f.b.constant && m.surelyEqual(v, value{term: f.b}) {
			return f.b
		}
	}
	return nil
}
