//go:build go1.21

package search

import (
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"
)

const (
	// maxValues bounds the size of an input, and maxElements that of a list which is made to meet a limit.
	maxValues   = 400
	maxElements = 130
	// variedDepth is how deep the parts nest that are added to an input.
	variedDepth = 3
)

// varied returns an input that is a few edits away from another. Donors are inputs to take parts from.
func (g *generator) varied(parent *node, donors []*node) *node {
	input := parent.clone()
	if g.oneIn(12) {
		if longer := g.followedUp(input); longer != nil && len(longer.values(nil)) < maxValues {
			return longer
		}
	}
	if g.oneIn(5) {
		g.makeNumbersSmall(input)
		return input
	}
	for edits := 1 + g.Intn(2)*g.Intn(3); edits > 0; {
		values := input.values(nil)
		if len(values) == 0 || len(values) > maxValues {
			return parent
		}
		n := pick(g, values)
		if n.form != literalForm { // most edits that matter are to those
			n = pick(g, values)
		}
		if g.edit(n, values, donors) || g.oneIn(8) {
			edits--
		}
	}
	return input
}

// makeNumbersSmall gives many of an input's numbers, also those in its strings, a value from 0 to 2.
// That brings about the combinations of zero, equal and greater that one edit at a time would seldom reach.
func (g *generator) makeNumbersSmall(input *node) {
	small := func() int64 { return pick(g, []int64{0, 0, 1, 1, 2}) }
	for _, n := range input.values(nil) {
		if n.isNumber() && !g.oneIn(3) {
			g.setNumber(n, whole(small()))
		} else if n.value.IsText && n.name == "" {
			n.value = text(digits.ReplaceAllStringFunc(string(n.value.Text), func(number string) string {
				if g.oneIn(3) {
					return number
				}
				return strconv.FormatInt(small(), 10)
			}))
		}
	}
}

// edit changes one of an input's values, if it finds a way.
func (g *generator) edit(n *node, values, donors []*node) bool {
	switch {
	case g.oneIn(8) && g.copyLike(n, values):
	case g.oneIn(10) && g.copyLike(n, pick(g, donors).values(nil)):
	case n.form == literalForm:
		g.editLiteral(n, values)
	case n.form == listForm || n.form == mapForm:
		g.editElements(n)
	case n.form == structForm && len(n.parts) > 0 && g.oneIn(3):
		at := g.Intn(len(n.parts))
		n.parts = slices.Delete(n.parts, at, at+1)
	case n.form == structForm && n.typ.NumField() > 0:
		g.addField(n, g.Intn(n.typ.NumField()), variedDepth)
	case len(n.then) > 0 && g.oneIn(3):
		if at := g.Intn(len(n.then)); g.oneIn(2) {
			n.then = slices.Delete(n.then, at, at+1)
		} else {
			n.then = append(n.then, n.then[at].clone())
		}
	case g.oneIn(2):
		return g.addStep(n, variedDepth)
	case g.oneIn(2) && g.canMake(n.typ, variedDepth):
		n.become(g.generate(n.typ, variedDepth))
	default:
		return false
	}
	return true
}

// copyLike makes a value the same as another of its type. Ties and equal arguments come about so.
func (g *generator) copyLike(n *node, others []*node) bool {
	var alike []*node
	for _, other := range others {
		if other != n && other.typ == n.typ && (n.form == listForm) == (other.form == listForm) {
			alike = append(alike, other)
		}
	}
	if len(alike) > 0 {
		n.become(pick(g, alike).clone())
	}
	return len(alike) > 0
}

func (g *generator) editLiteral(n *node, values []*node) {
	switch {
	case n.isNumber() && g.oneIn(8): // an index, or a limit of length
		other := pick(g, values)
		g.setNumber(n, moved(whole(int64(len(other.value.Text)+len(other.parts))), pick(g, []int64{-1, 0, 0, 1})))
	case n.isNumber():
		g.setNumber(n, g.variedNumber(n.value))
	case isBytes(n.typ) && g.oneIn(8):
		n.value = g.text()
	case isBytes(n.typ) || n.isText() && n.name == "" && !g.oneIn(8):
		var neighbours []string
		for _, other := range values {
			if other != n && other.value.IsText {
				neighbours = append(neighbours, string(other.value.Text))
			}
		}
		// A letter that is cut in two would be a strange input.
		if s := g.variedText(string(n.value.Text), neighbours); utf8.ValidString(s) || !utf8.Valid(n.value.Text) {
			n.value = text(s)
		}
	default:
		g.setLiteral(n)
	}
}

func (g *generator) editElements(n *node) {
	width, grows := 1, n.typ.Kind() == reflect.Slice
	if n.form == mapForm {
		width = 2
	}
	if len(n.parts) == 0 || g.oneIn(3) {
		g.addElement(n, variedDepth)
		return
	}
	at, other := width*g.Intn(len(n.parts)/width), width*g.Intn(len(n.parts)/width)
	switch length := int(g.number().Int); {
	case grows && g.oneIn(3):
		n.parts = slices.Insert(n.parts, other, n.parts[at].clone())
	case grows && g.oneIn(3) && length <= maxElements:
		for len(n.parts) < length {
			n.parts = append(n.parts, n.parts[at].clone())
		}
	case g.oneIn(2):
		n.parts[at], n.parts[other] = n.parts[other], n.parts[at]
	default:
		n.parts = slices.Delete(n.parts, at, at+width)
	}
}

// withArgumentsOf returns a call of a function with as many of another call's arguments as fit.
func (g *generator) withArgumentsOf(other *node, f int) *node {
	input := g.input(f)
	for i, arg := range other.parts {
		if i < len(input.parts) && g.signature(other.f).In(i) == g.signature(f).In(i) {
			input.parts[i] = arg.clone()
		}
	}
	return input
}

// followedUp returns an input with one more call after it, or nil. It takes the input over.
func (g *generator) followedUp(input *node) *node {
	subjects := g.subjectsAfter(input)
	if len(subjects) == 0 {
		return nil
	}
	subject := pick(g, subjects)
	return g.callOn(subject, pick(g, g.methods[pointedTo(subject.typ)]))
}

// subjectsAfter returns the values with methods that an input leaves: its result, and its receiver.
func (w *world) subjectsAfter(input *node) (subjects []*node) {
	if input.typ != nil && len(w.methods[pointedTo(input.typ)]) > 0 {
		subjects = append(subjects, input)
	}
	if !w.Funcs[input.f].Method {
		return subjects
	}
	receiver := input.parts[0].clone()
	if isKind(receiver.typ, reflect.Pointer, reflect.Map) && len(w.methods[pointedTo(receiver.typ)]) > 0 {
		receiver.then = append(receiver.then, &node{form: callForm, f: input.f, typ: input.typ, parts: input.parts[1:]})
		subjects = append(subjects, receiver)
	}
	return subjects
}

// callOn returns a call of a method with new arguments, or nil.
func (g *generator) callOn(subject *node, f int) *node {
	if !g.canCall(f, 1, variedDepth) {
		return nil
	}
	call := g.call(f, 1, variedDepth)
	call.parts = append([]*node{adapted(subject.clone(), g.signature(f).In(0))}, call.parts...)
	// An argument that an earlier call has had is the likeliest to show what that did.
	for _, arg := range call.parts[1:] {
		if g.oneIn(2) {
			g.copyLike(arg, append(subject.values(nil), subject))
		}
	}
	return call
}
