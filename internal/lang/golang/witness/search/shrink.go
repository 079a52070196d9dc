//go:build go1.21

package search

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxShrinks bounds the smaller inputs that are tried for one witness.
const maxShrinks = 1500

// shrink returns the simplest input that it finds which still passes a test.
func (w *world) shrink(input *node, serves func(*node) bool) *node {
	left := maxShrinks
	accept := func(smaller *node) bool {
		if left <= 0 || w.cost(smaller) >= w.cost(input) {
			return false
		}
		if left--; !serves(smaller) {
			return false
		}
		input = smaller
		return true
	}
	for shrunk := true; shrunk; {
		shrunk = slices.ContainsFunc(w.earlierCalls(input), accept) || slices.ContainsFunc(alikeChanged(input), accept)
		for at := 0; at < len(input.values(nil)) && left > 0; at++ {
			for slices.ContainsFunc(w.standIns(input.values(nil)[at]), func(part *node) bool {
				smaller := input.clone()
				smaller.values(nil)[at].become(part)
				return accept(smaller)
			}) {
				shrunk = true
			}
		}
	}
	return w.polish(input, serves)
}

// polish gives an input the tests' own strings in place of single letters, and shows a value by its text, where it can.
func (w *world) polish(input *node, serves func(*node) bool) *node {
	texts := w.Funcs[input.f].Texts
	for i, usual := range texts {
		like, at := input.clone(), len(input.parts)-len(texts)+i // a receiver comes first
		if usual.IsText && at >= 0 && like.parts[at].isLetter() {
			if like.parts[at].value = usual; serves(like) {
				input = like
			}
		}
	}
	if plain := w.shownAsText(input); plain != nil && serves(plain) {
		return plain
	}
	return input
}

// cost is an input's size, and more for each value that it does not make as the tests mostly do. A short string
// that the tests have costs less than any other, once all are made so: it may be one that the usual maker refuses.
func (w *world) cost(input *node) float64 {
	unusual, saved := 0.0, 0.0
	for _, n := range input.values(nil) {
		if n.form == callForm && w.usualMaker(n) != n.f {
			unusual += 40
		} else if n.isText() && w.familiar[string(n.value.Text)] {
			saved += n.size() - (&node{value: text("a")}).size() + 0.5 - 0.01*float64(len(n.value.Text))
		}
	}
	if unusual > 0 {
		return input.size() + unusual
	}
	return input.size() - saved
}

// shownAsText returns the input with String as its last call, if that call only looks at what others have left.
func (w *world) shownAsText(input *node) *node {
	if !w.Funcs[input.f].Method || len(input.parts) != 1 {
		return nil
	}
	receiver := input.parts[0]
	if receiver.form == indirectForm {
		receiver = receiver.parts[0]
	}
	for _, f := range w.methods[pointedTo(receiver.typ)] {
		s := w.signature(f)
		if w.Funcs[f].Name == "String" && s.NumIn() == 1 && s.NumOut() == 1 && len(receiver.then) > 0 {
			return &node{form: callForm, f: f, typ: s.Out(0), parts: []*node{adapted(receiver, s.In(0))}}
		}
	}
	return nil
}

// usualMaker returns the function for values like a call's that is meant for literals, or that the tests call most.
func (w *world) usualMaker(call *node) int {
	rank := func(f int) int {
		if strings.HasPrefix(w.Funcs[f].Name, "Must") && w.signature(f).NumIn() == 1 && isBasic(w.signature(f).In(0)) {
			return math.MaxInt
		}
		return w.Funcs[f].Calls
	}
	best := call.f
	if best >= len(w.real.Funcs) { // it is the standard library's
		return best
	}
	for _, f := range w.makersOf(call.typ) {
		if !w.Funcs[f].Method && w.signature(f).Out(0) == call.typ && rank(f) > rank(best) {
			best = f
		}
	}
	return best
}

// standIns returns the simpler expressions, and for a call also that of the usual maker: with the same arguments,
// or with the value's own text.
//
//	New(1, 2, 0, "", "")    =>    Parse("1.2.0")
func (w *world) standIns(n *node) []*node {
	if n.form != callForm || w.usualMaker(n) == n.f {
		return simpler(n)
	}
	other := n.clone()
	other.f = w.usualMaker(n)
	signature := w.signature(other.f)
	takesSame := signature.NumIn() == len(n.parts)
	for i := 0; takesSame && i < len(n.parts); i++ {
		takesSame = signature.In(i) == w.signature(n.f).In(i)
	}
	if takesSame {
		return append([]*node{other}, simpler(n)...)
	} else if signature.NumIn() == 1 && signature.In(0).Kind() == reflect.String {
		if r := w.run(w.real, n, usualSteps); r.ending == returned {
			other.parts = []*node{{typ: signature.In(0), value: text(textOf(r.values[0]))}}
			return append([]*node{other}, simpler(n)...)
		}
	}
	return simpler(n)
}

// earlierCalls returns each call that prepares an input, as an input of its own.
func (w *world) earlierCalls(input *node) (calls []*node) {
	for _, n := range input.values(nil) {
		if n.form == callForm && n.f < len(w.real.Funcs) {
			calls = append(calls, &node{form: callForm, f: n.f, typ: n.typ, parts: n.parts})
		}
		for i, step := range n.then {
			receiver := *n
			receiver.then, receiver.field = n.then[:i], ""
			parts := append([]*node{&receiver}, step.parts...)
			calls = append(calls, &node{form: callForm, f: step.f, typ: step.typ, parts: parts})
		}
	}
	return calls
}

// alikeChanged returns the input with all of some equal literals made simpler at once, since a tie needs them equal.
func alikeChanged(input *node) (inputs []*node) {
	values := input.values(nil)
	isLike := func(n *node) func(*node) bool {
		return func(other *node) bool {
			return other.form == literalForm && other.typ == n.typ && other.name == "" &&
				other.value.Float == n.value.Float && string(other.value.Text) == string(n.value.Text)
		}
	}
	for at, n := range values {
		if slices.IndexFunc(values, isLike(n)) != at || !slices.ContainsFunc(values[at+1:], isLike(n)) {
			continue
		}
		for _, part := range simpler(n) {
			smaller := input.clone()
			for _, other := range smaller.values(nil) {
				if isLike(n)(other) {
					other.value = part.value
				}
			}
			inputs = append(inputs, smaller)
		}
	}
	return inputs
}

// simpler returns expressions to try in the place of one, the simplest first.
func simpler(n *node) (found []*node) {
	add := func(edit func(*node)) {
		c := *n
		edit(&c)
		found = append(found, &c)
	}
	for _, below := range n.values(nil) {
		if below.typ == n.typ {
			found = append(found, below)
		}
	}
	for _, then := range shorter(n.then, 1) {
		add(func(c *node) { c.then = then })
	}
	width := map[form]int{listForm: 1, structForm: 1, mapForm: 2}[n.form]
	for _, parts := range shorter(n.parts, width) {
		add(func(c *node) { c.parts = parts })
	}
	if n.form != literalForm || n.name != "" {
		return found
	}
	for _, s := range simplerTexts(n.value.Text) {
		add(func(c *node) { c.value = text(s) })
	}
	if value := n.value.Int; n.isNumber() {
		if isFloat(n.typ) {
			value = int64(max(-1<<62, min(math.Round(n.value.Float), 1<<62)))
		}
		for _, less := range []int64{0, 1, 2, 10, 100, value / 10, value / 2, -value, value - value/8, value - 1, value} {
			add(func(c *node) { c.setNumber(whole(less)) })
		}
		add(func(c *node) { c.setNumber(Literal{Int: -value, Float: -n.value.Float}) })
		for scale := 10.0; scale <= 1e10 && n.value.Float != math.Trunc(n.value.Float); scale *= 10 {
			near := math.Round(n.value.Float * scale)
			for _, plain := range []float64{math.Round(0.123456789 * scale), near, near - 1, near + 1} {
				add(func(c *node) { c.setNumber(Literal{Float: plain / scale}) })
			}
		}
	} else if value != 0 {
		add(func(c *node) { c.value = whole(0) })
	}
	return found
}

// shorter returns a list less each of its halves, quarters and so on. Its items have a width; with 0 it stays whole.
func shorter[T any](list []T, width int) (found [][]T) {
	for length := len(list) / max(1, width); length > 0 && width > 0; length /= 2 {
		for from := 0; from < len(list) && len(found) < 64; from += length * width {
			found = append(found, append(slices.Clone(list[:from]), list[min(len(list), from+length*width):]...))
		}
	}
	return found
}

func simplerTexts(b []byte) []string {
	found := []string{"a"}
	if !utf8.Valid(b) {
		for _, s := range shorter(b, 1) {
			found = append(found, string(s))
		}
		return found
	}
	found = append(found, digits.ReplaceAllStringFunc(string(b), func(number string) string {
		if len(number) < 5 {
			return number
		}
		return strings.Repeat("9", len(number))
	}))
	letters := []rune(string(b))
	for _, s := range shorter(letters, 1) {
		found = append(found, string(s))
	}
	for i := 0; i < len(letters) && i < 24; i++ {
		plain, before, after := "a", string(letters[:i]), string(letters[i+1:])
		if '0' <= letters[i] && letters[i] <= '9' {
			plain = "1"
		} else if strings.ContainsRune(".,:;-+/", letters[i]) { // it gives the text its form
			plain = "."
		}
		if found = append(found, before+plain+after); i+1 < len(letters) {
			found = append(found, before+string(letters[i+2:]))
		}
	}
	return found
}
