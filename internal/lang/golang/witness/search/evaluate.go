//go:build go1.21

package search

import (
	"reflect"
	"runtime"
	"unsafe"
)

// An ending is how a run of an input has ended.
type ending int

const (
	returned   ending = iota
	refused           // the last call has panicked on purpose
	crashed           // it has had a run-time error
	exhausted         // it has run out of steps
	unprepared        // an earlier call has failed, or the version lacks something
	stopped           // it was about to touch the world outside
)

// A result is what one run has left.
type result struct {
	*version
	ending
	panicked       interface{}
	values, args   []reflect.Value // of the last call
	steps          int64
	calledStandIns bool // a function that the input has made up was called
}

// run evaluates an input in a version, with so many steps to spend.
func (w *world) run(v *version, input *node, steps int64) (r *result) {
	r = &result{version: v, ending: unprepared}
	if !w.keeps {
		w.rewind(false)
	}
	clear(hits)
	fuel, outside = steps, false
	defer func() {
		r.panicked, r.steps = recover(), steps-fuel
		_, isRuntime := r.panicked.(runtime.Error)
		_, isReflect := r.panicked.(*reflect.ValueError)
		switch {
		case outside:
			r.ending = stopped
		case r.ending == unprepared:
		case fuel < 0:
			r.ending = exhausted
		case isRuntime || isReflect:
			r.ending = crashed
		}
		fuel = usualSteps // for the methods that a comparison calls
	}()
	r.args = w.all(r, input.parts)
	r.ending = refused
	r.values = w.call(r, input.f, r.args)
	r.ending = returned
	return r
}

// call makes one of an input's calls. A huge size would cost seconds, or end the process, so that stops the run.
func (w *world) call(r *result, f int, args []reflect.Value) []reflect.Value {
	const largestSize = 1 << 20
	if f < len(w.Funcs) {
		for _, at := range w.Funcs[f].Sizes {
			if size := args[at]; size.CanInt() && size.Int() > largestSize || size.CanUint() && size.Uint() > largestSize {
				outside = true
				panic(stop{})
			}
		}
	}
	return r.call(f, args)
}

func (v *version) call(f int, args []reflect.Value) []reflect.Value {
	if v.funcs[f].Type().IsVariadic() {
		return v.funcs[f].CallSlice(args)
	}
	return v.funcs[f].Call(args)
}

func (w *world) all(r *result, nodes []*node) []reflect.Value {
	values := make([]reflect.Value, len(nodes))
	for i, n := range nodes {
		values[i] = w.value(r, n)
		for _, step := range n.then {
			mustSucceed(w.call(r, step.f, append(values[i:i+1:i+1], w.all(r, step.parts)...)))
		}
	}
	return values
}

// value panics if the expression has none.
func (w *world) value(r *result, n *node) reflect.Value {
	t, parts := n.typ, w.all(r, n.parts)
	if r.version != w.real {
		if own := r.types[w.real.nameOf(t)]; own != nil {
			t = own
		}
	}
	switch n.form {
	case callForm:
		return mustSucceed(w.call(r, n.f, parts))[0]
	case indirectForm:
		return parts[0].Elem()
	case addressForm:
		pointer := reflect.New(t.Elem())
		pointer.Elem().Set(parts[0])
		return pointer
	case funcForm:
		return reflect.MakeFunc(t, func([]reflect.Value) []reflect.Value {
			r.calledStandIns = true
			return parts
		})
	}
	v := reflect.New(t).Elem()
	switch n.form {
	case literalForm:
		setLiteral(v, n.value)
	case listForm:
		if t.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(t, len(parts), len(parts)))
		}
		for i, part := range parts {
			v.Index(i).Set(part)
		}
	case mapForm:
		v.Set(reflect.MakeMap(t))
		for i := 0; i < len(parts); i += 2 {
			v.SetMapIndex(parts[i], parts[i+1])
		}
		if 2*v.Len() < len(parts) { // its source would not compile
			panic(stop{})
		}
	case structForm:
		for i, part := range parts {
			field := v.FieldByName(n.parts[i].field)
			reflect.NewAt(field.Type(), unsafe.Pointer(field.UnsafeAddr())).Elem().Set(part)
		}
	}
	return v
}

func setLiteral(v reflect.Value, l Literal) {
	switch {
	case v.Kind() == reflect.Bool:
		v.SetBool(l.Int != 0)
	case v.Kind() == reflect.String:
		v.SetString(string(l.Text))
	case v.Kind() == reflect.Slice:
		v.SetBytes(append(make([]byte, 0, len(l.Text)), l.Text...))
	case isFloat(v.Type()):
		v.SetFloat(l.Float)
	case isUnsigned(v.Type()):
		v.SetUint(uint64(l.Int))
	default:
		v.SetInt(l.Int)
	}
}

// mustSucceed panics if a call has given an error besides its value, or no value where it says whether it has one.
func mustSucceed(results []reflect.Value) []reflect.Value {
	if len(results) > 1 {
		last := results[len(results)-1]
		if last.Type() == errorType && !last.IsNil() || last.Kind() == reflect.Bool && results[0].IsZero() && !last.Bool() {
			panic(stop{})
		}
	}
	return results
}
