//go:build go1.21

package search

import (
	"fmt"
	"math"
	"reflect"
	"sort"
	"strconv"
	"strings"
)

// A difference is what tells two results apart.
type difference struct {
	// subject is the value that shows it: a result, counted from 0, or an argument, counted down from -1.
	subject int
	// view is the expression that a test would look at, with "\x00" for that value. It is empty for the call as a whole.
	view         string
	got, mutated string
	hidden       bool // they differ where no caller can look
	unknown      bool // they may differ in a way that the search cannot see
}

const subject = "\x00"

func (d difference) isSeen() bool { return d.got != d.mutated }

// compare takes a run that the real code has returned from, or refused.
func (w *world) compare(real, changed *result) (d difference) {
	switch {
	case changed.ending >= unprepared:
		return difference{unknown: true}
	case real.ending == refused && changed.ending == returned:
		return difference{got: describe(real), mutated: changed.written()}
	case real.ending == refused:
		return difference{}
	case changed.ending != returned:
		return difference{got: real.written(), mutated: describe(changed)}
	}
	c := comparison{w, real.version, changed.version}
	d.unknown = real.calledStandIns || changed.calledStandIns
	first, second := digest{version: c.real}, digest{version: c.changed}
	look := func(index int, a, b reflect.Value) bool {
		differs := first.of(a) != second.of(b)
		if d.unknown = d.unknown || first.hasOpaque; differs {
			if seen := c.visible(a, b, subject, maxDepth+2); seen.isSeen() {
				d, d.subject = seen, index
			} else {
				d.hidden = true
			}
		}
		return d.isSeen()
	}
	for n := range real.values {
		i, last := n, len(real.values)-1
		if status := real.values[last]; status.Type() == errorType || status.Kind() == reflect.Bool { // it comes first
			i = (n + last) % len(real.values)
		}
		v := real.values[i]
		if look(i, v, changed.values[i]) {
			return d
		} else if v.Type() == errorType && !v.IsNil() { // the other results then mean nothing
			break
		}
	}
	for i, arg := range real.args {
		if isKind(arg.Type(), reflect.Pointer, reflect.Slice, reflect.Map) {
			if look(-1-i, arg, changed.args[i]) {
				break
			}
		} else if arg.Kind() == reflect.Struct { // it may hold one of those
			d.hidden = first.of(arg) != second.of(changed.args[i]) || d.hidden
		}
	}
	d.unknown = d.unknown || first.shared() != second.shared()
	return d
}

type comparison struct {
	*world
	real, changed *version
}

// visible returns the first part of two values that differs, and that a caller can look at.
func (c comparison) visible(a, b reflect.Value, view string, depth int) (d difference) {
	show := func(view string, got, mutated interface{}) difference {
		return difference{view: view, got: fmt.Sprint(got), mutated: fmt.Sprint(mutated)}
	}
	if depth == 0 || a.Kind() != b.Kind() {
		return d
	}
	switch t := a.Type(); {
	case isKind(t, reflect.Pointer, reflect.Interface, reflect.Func) && (a.IsNil() || b.IsNil()):
		return show(view+" != nil", !a.IsNil(), !b.IsNil())
	case t == errorType:
		if name := c.real.sentinelOf(a); name != "" {
			return show("errors.Is("+view+", "+name+")", true, c.changed.sentinelOf(b) == name)
		}
		return d
	case t.Kind() == reflect.Struct && !c.real.owns(t) && t.Name() != "" && textOf(a) != textOf(b):
		return show(view+".String()", strconv.Quote(textOf(a)), strconv.Quote(textOf(b)))
	case isFloat(t) && math.Abs(a.Float()-b.Float()) <= 1e-9*min(math.Abs(a.Float()), math.Abs(b.Float())):
		return d
	}
	got, isWhole := c.real.write(a, maxDepth)
	mutated, isWholeToo := c.changed.write(b, maxDepth)
	if isBasic(a.Type()) || isWhole && isWholeToo && isListOfBasics(a.Type()) && len(got)+len(mutated) < 2*longestValue {
		return show(view, c.named(a, got), c.named(b, mutated))
	}
	switch a.Kind() {
	case reflect.Pointer:
		if a.Elem().Kind() != reflect.Struct {
			view = "(*" + view + ")"
		}
		return c.visible(a.Elem(), b.Elem(), view, depth-1)
	case reflect.Interface:
		name := c.real.nameOf(a.Elem().Type())
		if isWhole && isWholeToo && isBasic(a.Elem().Type()) {
			return show(view, got, mutated)
		} else if name == c.changed.nameOf(b.Elem().Type()) && a.Elem().Type().Name() == "" {
			return c.visible(a.Elem(), b.Elem(), view+".("+name+")", depth-1)
		}
	case reflect.Struct:
		for i := 0; i < a.NumField() && !d.isSeen(); i++ {
			name := a.Type().Field(i).Name
			if other := b.FieldByName(name); c.shows(a.Type(), i) && other.IsValid() {
				d = c.visible(a.Field(i), other, view+"."+name, depth-1)
			}
		}
	case reflect.Slice, reflect.Array:
		d = show("len("+view+")", a.Len(), b.Len())
		for i := 0; i < a.Len() && i < mostDigested && !d.isSeen(); i++ {
			d = c.visible(a.Index(i), b.Index(i), fmt.Sprintf("%s[%d]", view, i), depth-1)
		}
	case reflect.Map:
		d = show("len("+view+")", a.Len(), b.Len())
		names, keys := c.real.sortedKeys(a)
		_, otherKeys := c.changed.sortedKeys(b)
		for i := 0; i < len(names) && !d.isSeen() && isBasic(a.Type().Key()); i++ {
			if other, found := otherKeys[names[i]]; found {
				d = c.visible(a.MapIndex(keys[names[i]]), b.MapIndex(other), view+"["+names[i]+"]", depth-1)
			}
		}
	}
	return d
}

func isListOfBasics(t reflect.Type) bool {
	return isKind(t, reflect.Slice, reflect.Array, reflect.Map) && isBasic(t.Elem()) && !isFloat(t.Elem())
}

// named returns the name of the constant that a value is, or else its text.
func (c comparison) named(v reflect.Value, text string) string {
	for _, constant := range c.Constants[c.real.nameOf(v.Type())] {
		member := reflect.New(v.Type()).Elem()
		if setLiteral(member, constant.Literal); sumOfBasic(member) == sumOfBasic(v) {
			return constant.Name
		}
	}
	return text
}

// textOf returns what a value of another package says of itself, or "".
func textOf(v reflect.Value) (text string) {
	defer func() { recover() }() // of its method, or of an unexported field
	if v.CanAddr() {
		v = v.Addr()
	}
	if v.Type().Implements(stringerType) {
		return v.Interface().(fmt.Stringer).String()
	}
	return ""
}

func (v *version) sortedKeys(m reflect.Value) (names []string, keys map[string]reflect.Value) {
	keys = map[string]reflect.Value{}
	for _, key := range m.MapKeys() {
		name, _ := v.write(key, maxDepth)
		names, keys[name] = append(names, name), key
	}
	sort.Strings(names)
	return names, keys
}

// written returns a run's results as source text.
func (r *result) written() string {
	var all []string
	for _, v := range r.values {
		text, _ := r.write(v, 2)
		all = append(all, text)
	}
	if len(all) == 0 {
		return "nothing"
	}
	return clipped(strings.Join(all, ", "))
}

// longestValue is how much of a value is worth showing.
const longestValue = 80

func clipped(s string) string {
	if len(s) > longestValue {
		return strings.ToValidUTF8(s[:longestValue], "") + "..."
	}
	return s
}
