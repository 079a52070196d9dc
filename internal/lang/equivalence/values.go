package equivalence

import (
	"strconv"
	"strings"
	"unicode"
)

// A kind is a [Sort] without its bounds.
type kind int

const (
	unknown kind = iota
	text
	ref
	list
	boolean // 0 or 1
	integer
	float
	unset // a variable that may have no value yet
)

func (k kind) isNumber() bool { return k == integer || k == float }

// isObject reports whether a value's term tells it from values of the other such kinds.
func (k kind) isObject() bool { return k <= list }

// join returns a kind that takes in both.
func (k kind) join(other kind) kind {
	if k == other || k.isNumber() && other.isNumber() || k == unset || other == unset {
		return max(k, other)
	}
	return unknown
}

// A domain is the values of a sort.
type domain struct {
	kind      kind
	low, high int64
}

func (k kind) domain() domain {
	if k == boolean {
		return domain{k, 0, 1}
	}
	return domain{k, -endless, endless}
}

var domains = map[Sort]domain{
	"": unknown.domain(), Other: unknown.domain(), Bool: boolean.domain(), Int: integer.domain(), Float: float.domain(),
	Text: text.domain(), Ref: ref.domain(), List: list.domain(), Size: {integer, 0, huge}, Index: {integer, -1, huge},
	"int8": signed(1<<7 - 1), "int16": signed(1<<15 - 1), "int32": signed(1<<31 - 1), "int64": signed(huge),
	"uint8": {integer, 0, 1<<8 - 1}, "uint16": {integer, 0, 1<<16 - 1}, "uint32": {integer, 0, 1<<32 - 1},
	"uint64": {integer, 0, 2*huge + 1},
}

func signed(most int64) domain { return domain{integer, -most - 1, most} }

// A value is a term, and for whole numbers something added to it.
type value struct {
	*term
	offset int64
	kind   kind
}

func (v value) plus(n int64) value { return value{v.term, v.offset + n, v.kind} }

// symbol returns a value of which nothing more is known.
func (d domain) symbol() value { return value{&term{low: d.low, high: d.high}, 0, d.kind} }

// terms makes each term once.
type terms struct {
	zero    *term
	named   map[operation]value
	applied map[application]*term
}

type operation struct {
	op   Op
	name string
	sort Sort
}

type application struct {
	fn  *term
	arg value
}

func (t *terms) number(n int64) value { return value{t.zero, n, integer} }

func (t *terms) truthValue(holds bool) value {
	if holds {
		return value{t.zero, 1, boolean}
	}
	return value{t.zero, 0, boolean}
}

// apply returns the result of an operation.
func (t *terms) apply(o operation, args ...value) value {
	v, known := t.named[o]
	if !known {
		v = domains[o.sort].symbol()
		v.name, v.constant = o.name, o.op == Const
		t.named[o] = v
	}
	return t.applyTo(v, args...)
}

func (t *terms) applyTo(v value, args ...value) value {
	for _, arg := range args {
		next := t.applied[application{v.term, arg}]
		if next == nil {
			next = &term{fn: v.term, arg: arg, low: v.low, high: v.high}
			t.applied[application{v.term, arg}] = next
		}
		v.term = next
	}
	return v
}

func (t *terms) constant(n *Node) value {
	switch domains[n.Sort].kind {
	case boolean:
		return t.truthValue(n.Name == "true")
	case integer:
		if number, err := strconv.ParseInt(n.Name, 10, 64); err == nil && -small < number && number < small {
			return t.number(number)
		}
	}
	return t.apply(operation{Const, n.Name, n.Sort})
}

// length returns that of a text or a slice. The languages count alike only in ASCII.
func (t *terms) length(v value) value {
	switch {
	case v.constant && v.kind == ref:
		return t.number(0)
	case v.constant && v.kind == text && !strings.ContainsFunc(v.name, func(r rune) bool { return r > unicode.MaxASCII }):
		return t.number(int64(len(v.name)))
	}
	return t.apply(operation{Len, "", Size}, v)
}

// rank returns a number's place in the order of all numbers. There is room between those of 1 and 2.
func (t *terms) rank(v value) value {
	const room = 1 << 12
	whole, isWhole := v.offset, v.term == t.zero
	if v.constant {
		parsed, err := strconv.ParseInt(v.name, 10, 64)
		whole, isWhole = parsed, err == nil
	}
	if isWhole && -small/room < whole && whole < small/room {
		return t.number(whole * room)
	}
	return t.apply(operation{Compare, "rank", Int}, v)
}
