//go:build go1.21

package search

import (
	"bytes"
	"context"
	"errors"
	"go/token"
	"math/big"
	"reflect"
	"regexp"
	"sort"
	"strings"
	"time"
)

const longestFamiliar = 8

// A world is all that inputs can be made of.
type world struct {
	*Plan
	Switches
	*caches
	real, variant *version
	makeable      map[typeAtDepth]bool
	makers        map[reflect.Type][]int
	methods       map[reflect.Type][]int // by the type of the receiver, less any pointer
	familiar      map[string]bool        // the short strings of the tests
}

// A version is the user's package, or its variant.
type version struct {
	*Package
	funcs     []reflect.Value
	types     map[string]reflect.Type // by their names
	sentinels []string                // the names of its exported errors
}

var (
	errorType    = reflect.TypeOf((*error)(nil)).Elem()
	stringerType = reflect.TypeOf((*interface{ String() string })(nil)).Elem()
)

// standard has the makers of the standard library's types. They are the same in both versions.
var standard = []struct {
	name string // or a format for the arguments
	make interface{}
}{
	{"errors.New", errors.New},
	{"context.Background", context.Background},
	{"strings.NewReader", strings.NewReader},
	{"bytes.NewBufferString", bytes.NewBufferString},
	{"big.NewInt", big.NewInt},
	{"big.NewFloat", big.NewFloat},
	{"time.Unix(%s, 0).UTC()", func(seconds int64) time.Time { return time.Unix(seconds, 0).UTC() }},
}

func newWorld(plan *Plan, original, variant *Package, switches Switches) *world {
	w := &world{
		Plan: plan, Switches: switches, real: newVersion(original), caches: newCaches(plan, original, variant),
		makeable: map[typeAtDepth]bool{}, makers: map[reflect.Type][]int{}, methods: map[reflect.Type][]int{},
	}
	w.familiar = map[string]bool{}
	for _, row := range plan.Rows {
		for _, l := range row {
			w.familiar[string(l.Text)] = 1 < len(l.Text) && len(l.Text) <= longestFamiliar && words.Match(l.Text)
		}
	}
	for _, f := range standard {
		plan.Funcs = append(plan.Funcs, Func{Name: f.name, Helper: true})
	}
	if variant != nil {
		w.variant = newVersion(variant)
	}
	for i, f := range plan.Funcs {
		if f.Method && f.Helper && w.exists(i) {
			receiver := pointedTo(w.signature(i).In(0))
			w.methods[receiver] = append(w.methods[receiver], i)
		}
	}
	return w
}

func newVersion(p *Package) *version {
	v := &version{Package: p, types: map[string]reflect.Type{}}
	for _, f := range p.Funcs {
		v.funcs = append(v.funcs, reflect.ValueOf(f))
		v.learn(reflect.TypeOf(f))
	}
	for _, f := range standard {
		v.funcs = append(v.funcs, reflect.ValueOf(f.make))
	}
	for _, t := range p.Types {
		v.learn(reflect.TypeOf(t))
	}
	for name, pointer := range p.Variables {
		if err, ok := pointer.(*error); ok && *err != nil && token.IsExported(name) {
			v.sentinels = append(v.sentinels, name)
		}
	}
	sort.Strings(v.sentinels)
	return v
}

// learn adds a type, which may be nil, and those that it is made of.
func (v *version) learn(t reflect.Type) {
	if t == nil || v.types[v.nameOf(t)] != nil {
		return
	}
	switch v.types[v.nameOf(t)] = t; t.Kind() {
	case reflect.Map:
		v.learn(t.Key())
		v.learn(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array:
		v.learn(t.Elem())
	case reflect.Struct:
		for i := 0; i < t.NumField(); i++ {
			v.learn(t.Field(i).Type)
		}
	case reflect.Func:
		for i := 0; i < t.NumIn(); i++ {
			v.learn(t.In(i))
		}
		for i := 0; i < t.NumOut(); i++ {
			v.learn(t.Out(i))
		}
	}
}

var typeNames = map[reflect.Type]string{}

// nameOf writes a type as the package's own code would.
func (v *version) nameOf(t reflect.Type) string {
	if typeNames[t] == "" {
		name := regexp.MustCompile(`(^|\PL)`+v.Name+`\.`).ReplaceAllString(t.String(), "$1")
		typeNames[t] = strings.NewReplacer("interface {}", "interface{}", "]uint8", "]byte").Replace(name)
	}
	return typeNames[t]
}

// owns reports whether the package declares a type.
func (v *version) owns(t reflect.Type) bool {
	return t.Name() != "" && v.nameOf(t) == t.Name() && t.PkgPath() != ""
}

func (w *world) signature(f int) reflect.Type { return w.real.funcs[f].Type() }

// exists reports whether every version has a function.
func (w *world) exists(f int) bool {
	return w.real.funcs[f].IsValid() && (w.variant == nil || w.variant.funcs[f].IsValid())
}

// shows reports whether a test should look at a field of a struct.
func (w *world) shows(t reflect.Type, field int) bool {
	return t.Field(field).IsExported() || !token.IsExported(t.Name()) && w.sets(t, field)
}

// sets reports whether a test could give a value to a field of a struct.
func (w *world) sets(t reflect.Type, field int) bool {
	isOpen := w.Open[t.Name()] && w.real.owns(t) && (!token.IsExported(t.Name()) || !w.hasConstructor(t))
	return t.Field(field).IsExported() || isOpen && t.Field(field).Name != "_"
}

// state sums up the package's variables, with its caches as they were at the start.
func (w *world) state() (sum uint64) {
	w.restart()
	for _, v := range []*version{w.real, w.variant} {
		if v == nil {
			continue
		}
		for _, pointer := range v.Variables {
			d := digest{version: v}
			sum += d.of(reflect.ValueOf(pointer))
		}
	}
	return sum
}

func pointedTo(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
