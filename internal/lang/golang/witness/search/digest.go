//go:build go1.21

package search

import (
	"errors"
	"math"
	"reflect"
	"slices"
)

// A digest sums a value up, with its unexported fields. It leaves out what no test should look at: addresses,
// capacities, the wording of errors, and whether an empty slice is nil.
type digest struct {
	*version
	path      []uintptr // the pointers and maps that lead to the value at hand
	left      int       // values, counted down from 0
	lists     []uintptr // the slices and maps that it has met
	hasOpaque bool      // it has met a function or a channel, or too much to look at
}

const mostDigested = 200000

// keepsCaches names the standard packages and types whose values change when they are only used.
var keepsCaches = []string{
	"sync", "regexp", "reflect", "unicode", "log", "log/slog", "os", "text/template", "strings.Replacer", "time.Location",
}

func isOpaque(t reflect.Type) bool {
	return t.Kind() == reflect.Struct &&
		(slices.Contains(keepsCaches, t.PkgPath()) || slices.Contains(keepsCaches, t.String()))
}

func (d *digest) of(v reflect.Value) (sum uint64) {
	if d.left--; d.left < -mostDigested {
		d.hasOpaque = true
		return 0
	} else if !v.IsValid() {
		return 0
	}
	if isOpaque(v.Type()) {
		return 0
	}
	switch v.Kind() {
	case reflect.Interface:
		if v.Type() == errorType && !v.IsNil() && !d.owns(pointedTo(v.Elem().Type())) {
			return 1 + sumText(d.sentinelOf(v))
		} else if v.IsNil() {
			return 0
		}
		return mix(sumText(d.nameOf(v.Elem().Type())), d.of(v.Elem()))
	case reflect.Pointer, reflect.Map:
		if v.IsNil() || slices.Contains(d.path, v.Pointer()) {
			return 0
		}
		d.path = append(d.path, v.Pointer())
		defer func() { d.path = d.path[:len(d.path)-1] }()
		if v.Kind() == reflect.Pointer {
			return mix(1, d.of(v.Elem()))
		}
		d.lists = append(d.lists, v.Pointer())
		for entry := v.MapRange(); entry.Next(); {
			sum += mix(mix(2, d.of(entry.Key())), d.of(entry.Value()))
		}
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice && v.Len() > 0 {
			d.lists = append(d.lists, v.Pointer())
		}
		for i := 0; i < v.Len() && d.left >= -mostDigested; i++ {
			sum = mix(sum, d.of(v.Index(i)))
		}
	case reflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			sum = mix(sum, d.of(v.Field(i)))
		}
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		d.hasOpaque = d.hasOpaque || !v.IsZero()
		return sumOfBool(v.IsZero())
	default:
		return sumOfBasic(v)
	}
	return sum
}

// shared counts the slices and maps that it has met more than once. A copy that is left out shows in that.
func (d *digest) shared() int {
	slices.Sort(d.lists)
	return len(d.lists) - len(slices.Compact(d.lists))
}

func sumOfBasic(v reflect.Value) uint64 {
	switch {
	case v.CanInt():
		return uint64(v.Int())
	case v.CanUint():
		return v.Uint()
	case v.CanFloat():
		return math.Float64bits(v.Float() + 0)
	case v.CanComplex():
		return mix(math.Float64bits(real(v.Complex())), math.Float64bits(imag(v.Complex())))
	case v.Kind() == reflect.Bool:
		return sumOfBool(v.Bool())
	}
	s := v.String()
	return mix(uint64(len(s)), sumText(s[:min(len(s), mostDigested)]))
}

func sumOfBool(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// sentinelOf names the first of the package's exported errors that an error is, or returns "".
func (v *version) sentinelOf(err reflect.Value) (name string) {
	defer func() { recover() }() // of the error's own methods, or of an unexported field
	for _, name := range v.sentinels {
		if errors.Is(err.Interface().(error), *v.Variables[name].(*error)) {
			return name
		}
	}
	return ""
}
