//go:build go1.21

package search

import (
	"go/token"
	"math/rand"
	"reflect"
	"slices"
	"time"
)

// maxDepth is how deep the expressions of a new input nest.
const maxDepth = 5

// A generator makes inputs for one place.
type generator struct {
	*world
	*rand.Rand
	place          *Place
	numbers, texts []Literal // the place's constants
	row            []Literal // what is left of the tests' literals that a new input takes
}

func newGenerator(w *world, place *Place) *generator {
	g := &generator{world: w, place: place, Rand: rand.New(rand.NewSource(1))}
	g.learn(place.Literals)
	return g
}

func (g *generator) learn(literals []Literal) {
	for _, l := range literals {
		if l.IsText {
			g.texts = append(slices.Clip(g.texts), l)
		} else {
			g.numbers = append(slices.Clip(g.numbers), l)
		}
		if second := int64(time.Second); l.Int > 0 && l.Int%second == 0 { // it may be a duration
			g.numbers = append(g.numbers, whole(l.Int/second))
		}
	}
}

// favour makes some constants about as likely as all the others together.
func (g *generator) favour(literals []Literal) {
	for added := 0; added < len(g.place.Literals) && len(literals) > 0; added += len(literals) {
		g.learn(literals)
	}
}

func pick[T any](g *generator, list []T) T { return list[g.Intn(len(list))] }

func (g *generator) oneIn(n int) bool { return g.Intn(n) == 0 }

// input makes a call of a function, mostly from one row of the tests.
func (g *generator) input(f int) *node {
	if g.row = nil; len(g.place.Rows) > 0 && !g.oneIn(4) {
		g.row = append(g.row, g.Rows[pick(g, g.place.Rows)]...)
	}
	defer func() { g.row = nil }()
	return g.call(f, 0, maxDepth)
}

// call makes one whose arguments start with a parameter.
func (g *generator) call(f, first, depth int) *node {
	signature, n := g.signature(f), &node{form: callForm, f: f}
	if signature.NumOut() > 0 {
		n.typ = signature.Out(0)
	}
	for i := first; i < signature.NumIn(); i++ {
		part := g.generate(signature.In(i), depth)
		if i == signature.NumIn()-1 && signature.IsVariadic() && part.form != listForm {
			part = &node{form: listForm, typ: signature.In(i)}
		}
		n.parts = append(n.parts, part)
	}
	return n
}

type typeAtDepth struct {
	reflect.Type
	depth int
}

func (w *world) canCall(f, first, depth int) bool {
	if !w.exists(f) {
		return false
	}
	for i := first; i < w.signature(f).NumIn(); i++ {
		if !w.canMake(w.signature(f).In(i), depth) {
			return false
		}
	}
	return true
}

func (w *world) canMake(t reflect.Type, depth int) bool {
	can, known := w.makeable[typeAtDepth{t, depth}]
	if !known {
		can = w.canWrite(t, depth) || len(w.usableMakers(t, depth)) > 0
		w.makeable[typeAtDepth{t, depth}] = can
	}
	return can
}

// canWrite reports whether a value of a type can be written as a literal. One that hides fields, and that has a
// function to make it, is left to that: callers could make no other.
func (w *world) canWrite(t reflect.Type, depth int) bool {
	switch t.Kind() {
	case reflect.Slice, reflect.Map, reflect.Array:
		return true
	case reflect.Struct:
		hides, shows := false, false
		for i := 0; i < t.NumField(); i++ {
			hides, shows = hides || !w.sets(t, i), shows || w.sets(t, i)
		}
		usable := token.IsExported(t.Name()) && (w.real.owns(t) || shows)
		return !hides || usable && !w.hasConstructor(t)
	case reflect.Pointer:
		return depth > 0 && w.canWrite(t.Elem(), depth-1)
	case reflect.Interface:
		return t.NumMethod() == 0 || t == errorType || len(w.implementers(t, depth)) > 0
	case reflect.Func:
		can := depth > 0 && !w.hasConstructor(t)
		for i := 0; i < t.NumOut() && can; i++ {
			can = w.canMake(t.Out(i), depth-1)
		}
		return can
	}
	return isBasic(t)
}

func (w *world) hasConstructor(t reflect.Type) bool {
	for _, f := range w.makersOf(t) {
		if !w.Funcs[f].Method {
			return true
		}
	}
	return false
}

// makersOf returns the functions whose first result is of a type, or a pointer away from it.
func (w *world) makersOf(t reflect.Type) []int {
	makers, known := w.makers[t]
	if known || pointedTo(t).PkgPath() == "" && t != errorType || len(w.Constants[w.real.nameOf(t)]) > 0 {
		return makers
	}
	for f := range w.Funcs {
		if !w.Funcs[f].Helper || !w.exists(f) || w.signature(f).NumOut() == 0 {
			continue
		}
		out := w.signature(f).Out(0)
		if t == errorType && w.Funcs[f].Name != standard[0].name {
			continue
		}
		if out == t || pointedTo(out) == t || out == pointedTo(t) ||
			t.Kind() == reflect.Interface && t.NumMethod() > 0 && out.Implements(t) {
			makers = append(makers, f)
		}
	}
	w.makers[t] = makers
	return makers
}

func (w *world) usableMakers(t reflect.Type, depth int) (usable []int) {
	for _, f := range w.makersOf(t) {
		if depth > 0 && w.canCall(f, 0, depth-1) {
			usable = append(usable, f)
		}
	}
	return usable
}

// implementers returns the package's types that can stand for an interface, and be written.
func (w *world) implementers(t reflect.Type, depth int) (found []reflect.Type) {
	for _, pointer := range w.real.Types {
		own := reflect.TypeOf(pointer)
		if own.Elem().Implements(t) {
			own = own.Elem()
		}
		if depth > 0 && own.Implements(t) && w.canWrite(own, depth-1) {
			found = append(found, own)
		}
	}
	return found
}

// generate returns an expression for a type that can be made at that depth.
func (g *generator) generate(t reflect.Type, depth int) (n *node) {
	makers := g.usableMakers(t, depth)
	if len(makers) == 0 || g.canWrite(t, depth) && !g.oneIn(3) {
		n = g.write(t, depth)
	} else {
		f := pick(g, makers)
		for try := 0; try < 8 && g.Funcs[f].Method; try++ { // constructors come first
			f = pick(g, makers)
		}
		n = adapted(g.call(f, 0, depth-1), t)
	}
	for steps := 0; steps < 3 && depth > 2 && g.oneIn(4); steps++ {
		g.addStep(n, depth-2)
	}
	return n
}

// adapted adds or takes away the pointer that keeps an expression from being of a type.
func adapted(n *node, t reflect.Type) *node {
	switch {
	case n.typ.AssignableTo(t):
		return n
	case pointedTo(t) == n.typ:
		return &node{form: addressForm, typ: t, parts: []*node{n}}
	}
	return &node{form: indirectForm, typ: t, parts: []*node{n}}
}

// addStep has a method called on a value before it is used, if there is one that could change it.
func (g *generator) addStep(n *node, depth int) bool {
	methods := g.methods[pointedTo(n.typ)]
	if len(methods) == 0 || n.form == zeroForm || !isKind(n.typ, reflect.Pointer, reflect.Map) {
		return false
	}
	f := pick(g, methods)
	if g.signature(f).In(0) != n.typ || !g.canCall(f, 1, depth) {
		return false
	}
	n.then = append(n.then, g.call(f, 1, depth))
	return true
}

// anyTypes are those of the values that stand for an empty interface.
var anyTypes = []interface{}{0, 0, "", "", true, 0.5, []interface{}{}, map[string]interface{}{}, []string{}, []byte{}}

func (g *generator) write(t reflect.Type, depth int) *node {
	n := &node{typ: t}
	switch t.Kind() {
	case reflect.Slice, reflect.Array, reflect.Map:
		if isBytes(t) {
			n.value = g.text()
			break
		}
		if n.form = listForm; t.Kind() == reflect.Map {
			n.form = mapForm
		}
		for left := g.Intn(4); left > 0; left-- {
			g.addElement(n, depth)
		}
	case reflect.Struct:
		n.form = structForm
		for i := 0; i < t.NumField(); i++ {
			if g.Intn(t.NumField()+2) < 4 {
				g.addField(n, i, depth)
			}
		}
	case reflect.Pointer:
		n.form, n.parts = addressForm, []*node{g.write(t.Elem(), depth-1)}
	case reflect.Interface:
		if t.NumMethod() == 0 && depth > 0 && !g.oneIn(10) {
			return g.write(reflect.TypeOf(pick(g, anyTypes)), depth-1)
		} else if t.NumMethod() > 0 && t != errorType {
			return g.write(pick(g, g.implementers(t, depth)), depth-1)
		}
		n.form = zeroForm
	case reflect.Func:
		n.form = funcForm
		for i := 0; i < t.NumOut(); i++ {
			n.parts = append(n.parts, g.generate(t.Out(i), depth-1))
		}
	default:
		g.setLiteral(n)
	}
	return n
}

func (g *generator) addElement(n *node, depth int) {
	t := n.typ
	switch {
	case depth == 0 || !g.canMake(t.Elem(), depth-1) || t.Kind() == reflect.Array && len(n.parts) == t.Len():
	case t.Kind() != reflect.Map:
		n.parts = append(n.parts, g.generate(t.Elem(), depth-1))
	case isBasic(t.Key()):
		n.parts = append(n.parts, g.generate(t.Key(), depth-1), g.generate(t.Elem(), depth-1))
	}
}

func (g *generator) addField(n *node, i, depth int) {
	field := n.typ.Field(i)
	for _, part := range n.parts {
		if part.field == field.Name {
			return
		}
	}
	if depth > 0 && g.sets(n.typ, i) && g.canMake(field.Type, depth-1) {
		n.parts = append(n.parts, g.generate(field.Type, depth-1))
		n.parts[len(n.parts)-1].field = field.Name
	}
}
