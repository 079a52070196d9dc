//go:build go1.21

package search

import (
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A form is a kind of expression.
type form int

const (
	literalForm  form = iota // a number, a string or a boolean
	zeroForm                 // nil
	listForm                 // a slice or an array of the parts
	mapForm                  // the parts are keys and values in turn
	structForm               // the parts are fields
	addressForm              // &part
	indirectForm             // *part
	callForm                 // the first result of a function of the parts
	funcForm                 // a function that returns the parts
)

// A node is an expression. An input is one whose form is a call.
type node struct {
	form  form
	typ   reflect.Type // in the real package; nil for a call with no result
	value Literal
	name  string // of the constant that a literal is
	field string // that it sets, as a part of a struct
	f     int
	parts []*node
	// then holds calls of its methods, less their receiver. They are made before it is used.
	then []*node
}

func (n *node) clone() *node {
	c := *n
	c.parts, c.then = cloneAll(n.parts), cloneAll(n.then)
	return &c
}

func cloneAll(nodes []*node) []*node {
	clones := make([]*node, len(nodes))
	for i, n := range nodes {
		clones[i] = n.clone()
	}
	return clones
}

// values appends the nodes below n that stand for a value.
func (n *node) values(all []*node) []*node {
	for _, part := range n.parts {
		all = part.values(append(all, part))
	}
	for _, step := range n.then {
		all = step.values(all)
	}
	return all
}

// become makes n another expression of its type, in the same place.
func (n *node) become(other *node) {
	field := n.field
	*n = *other
	n.field = field
}

func (n *node) isText() bool { return n.form == literalForm && n.typ.Kind() == reflect.String }

func (n *node) isLetter() bool { return n.isText() && n.name == "" && len(n.value.Text) == 1 }

func (n *node) isNumber() bool {
	return n.form == literalForm && n.name == "" && reflect.Int <= n.typ.Kind() && n.typ.Kind() <= reflect.Float64
}

func isKind(t reflect.Type, kinds ...reflect.Kind) bool { return slices.Contains(kinds, t.Kind()) }

func isFloat(t reflect.Type) bool { return isKind(t, reflect.Float32, reflect.Float64) }

func isUnsigned(t reflect.Type) bool { return reflect.Uint <= t.Kind() && t.Kind() <= reflect.Uintptr }

func isBasic(t reflect.Type) bool {
	return reflect.Bool <= t.Kind() && t.Kind() <= reflect.Float64 || t.Kind() == reflect.String
}

func isBytes(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Uint8
}

// setNumber gives a literal the nearest value that its type has.
func (n *node) setNumber(l Literal) {
	switch bits := n.typ.Bits(); {
	case n.typ.Kind() == reflect.Float32:
		l = Literal{Float: float64(float32(max(-math.MaxFloat32, min(l.Float, math.MaxFloat32))))}
	case isFloat(n.typ):
		l = Literal{Float: max(-math.MaxFloat64, min(l.Float, math.MaxFloat64))}
	case isUnsigned(n.typ):
		l = whole(max(0, min(l.Int, math.MaxInt64>>max(0, 63-bits))))
	default:
		l = whole(max(math.MinInt64>>(64-bits), min(l.Int, math.MaxInt64>>(64-bits))))
	}
	n.value = l
}

func whole(n int64) Literal { return Literal{Int: n, Float: float64(n)} }

func text(s string) Literal { return Literal{IsText: true, Text: []byte(s)} }

// size is less for an input that is easier to read.
func (n *node) size() float64 {
	size := 8 + 2*float64(len(n.value.Text))
	for i, b := range n.value.Text {
		if i == 0 || b != n.value.Text[i-1] {
			size += strangeness(b) + 0.05
		}
	}
	if f := n.value.Float; n.name == "" {
		size += math.Log1p(math.Abs(f)) / 8
		if f < 0 || f != math.Trunc(f) {
			size += 2 + roughness(f)
		}
	}
	if n.value.IsText && len(n.value.Text) == 0 { // it would look like the point of the test
		size += 2.5
	}
	if n.form == callForm {
		size += 8
	}
	for _, below := range [][]*node{n.parts, n.then} {
		for _, part := range below {
			size += part.size()
		}
	}
	return size
}

// roughness is more for a fraction with more digits, and for one that lies halfway between two shorter ones.
func roughness(f float64) float64 {
	_, digits, _ := strings.Cut(strconv.FormatFloat(f, 'f', -1, 64), ".")
	if len(digits) > 1 && strings.HasSuffix(digits, "5") {
		return 1 + float64(len(digits))/10
	}
	return float64(len(digits)) / 10
}

func strangeness(b byte) float64 {
	switch {
	case b == 'a' || b == '1':
		return 0
	case b == '.':
		return 0.2
	case b < ' ' || b > '~':
		return 1
	}
	return 0.25
}

// key is the same for equal inputs.
func (n *node) key() uint64 {
	sum := mix(mix(mix(uint64(n.form), uint64(n.f)), uint64(n.value.Int)), math.Float64bits(n.value.Float))
	if n.typ != nil { // an interface may hold the zero of any
		sum = mix(sum, uint64(reflect.ValueOf(n.typ).Pointer()))
	}
	sum = mix(sum, sumText(n.field+string(n.value.Text)))
	for _, below := range [][]*node{n.parts, n.then} {
		for _, part := range below {
			sum = mix(sum, part.key())
		}
	}
	return sum
}

func mix(sum, next uint64) uint64 {
	sum = (sum ^ next ^ 0x9e3779b97f4a7c15) * 0xff51afd7ed558ccd
	return sum ^ sum>>29
}

func sumText(s string) (sum uint64) {
	for i := 0; i < len(s); i++ {
		sum = mix(sum, uint64(s[i]))
	}
	return sum
}
