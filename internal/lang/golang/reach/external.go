package reach

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// hasSource reports whether the program has a package's code, and not only its names.
func hasSource(pkg *ssa.Package) bool { return pkg != nil && hasBody(pkg.Func("init")) }

// isExternalField reports whether a field is declared by external code.
func (f flow) isExternalField(field *types.Var) bool {
	return field != nil && !hasSource(f.program.Package(field.Pkg()))
}

// madeExternally reports whether external code has made each value that some copies start from.
func (f flow) madeExternally(origins []ssa.Value, known arguments) bool {
	return !slices.ContainsFunc(origins, func(v ssa.Value) bool {
		if call := callOf(v); call != nil && isExternalCall(call) {
			return len(call.Call.StaticCallee().TypeArgs()) > 0 // a generic one may return what it was given
		} else if read, ok := v.(*ssa.UnOp); ok && f.isExternalField(cellOf(read.X).field) {
			return false
		} else if variable := readFrom(v); variable != nil && !hasSource(variable.Pkg) {
			return false
		}
		_, none := v.(*ssa.Const)
		return !none && len(f.sources(v, known)) == 0
	})
}

// A target is a function that a call can lead to, with what is known of the variables that it has captured.
type target struct {
	*ssa.Function
	captured arguments
}

// callbacks returns the functions that external code could call, given a value: itself, the methods that
// its interface has, what external code has made it of, or what has been put into it if it is an external struct.
func (f flow) callbacks(v ssa.Value, known arguments, seen map[passedValue]bool) []target {
	return f.callbacksAs(passedValue{v, v.Type()}, known, seen)
}

// A passedValue is a value, and the type that external code gets it as, which may be a narrower interface.
type passedValue struct {
	value ssa.Value
	as    types.Type
}

func (f flow) callbacksAs(h passedValue, known arguments, seen map[passedValue]bool) (targets []target) {
	v := h.value
	if seen[h] || !canHold(v.Type()) {
		return nil
	}
	seen[h] = true
	if plain := known.valueOf(v); isFunc(v.Type()) && plain.identity() != "" {
		return []target{{f.callee(plain.Value, nil), plain.captured}}
	}
	for _, source := range f.sources(v, known) {
		targets = append(targets, f.callbacksAs(passedValue{source, h.as}, known, seen)...)
	}
	next := slices.Concat(f.filled[holderOf(v)], retainedBy(v))
	if face, ok := v.(*ssa.MakeInterface); ok {
		for method := range v.Type().Underlying().(*types.Interface).Methods() {
			if fn := f.callee(v, method); fn != nil && (typed.MethodOf(h.as, method) != nil || isAny(h.as)) {
				targets = append(targets, target{Function: fn})
				next = []ssa.Value{face.X}
			}
		}
		if isFunc(face.X.Type()) {
			next = []ssa.Value{face.X}
		}
	} else if pointer, ok := v.Type().Underlying().(*types.Pointer); ok && isStruct(pointer.Elem()) {
		next = append(next, f.stored[cellOf(v)]...)
	}
	for _, source := range next {
		targets = append(targets, f.callbacks(source, known, seen)...)
	}
	return targets
}

// wrapped returns what a call of a value with some origins can lead to by way of external code that wraps it,
// as http.HandlerFunc and sync.OnceFunc do.
func (f flow) wrapped(origins []ssa.Value, known arguments) (targets []target) {
	seen := map[passedValue]bool{}
	for _, v := range origins {
		parts := slices.Concat(retainedBy(v), f.filled[holderOf(v)])
		if face, ok := v.(*ssa.MakeInterface); ok && isFunc(face.X.Type()) {
			parts = []ssa.Value{face.X}
		}
		for _, part := range parts {
			targets = append(targets, f.callbacks(part, known, seen)...)
		}
	}
	return targets
}

func isExternalCall(call *ssa.Call) bool {
	return call.Call.StaticCallee() != nil && !hasBody(call.Call.StaticCallee())
}

// retainedBy returns the arguments of the call of external code that gave a result, which may hold on to them.
// An error holds none.
func retainedBy(result ssa.Value) []ssa.Value {
	if call := callOf(result); call != nil && isExternalCall(call) && result.Type() != typed.ErrorType {
		return argumentsOf(&call.Call)
	}
	return nil
}

// argumentsOf returns those of a call, with variadic ones one by one.
// What a built-in function gets, or what goes as any, stays a list.
func argumentsOf(call *ssa.CallCommon) []ssa.Value {
	if _, builtin := call.Value.(*ssa.Builtin); builtin || !call.Signature().Variadic() {
		return call.Args
	}
	items := itemsOf(call.Args[len(call.Args)-1])
	return slices.Concat(call.Args, slices.DeleteFunc(items, func(item ssa.Value) bool { return isAny(item.Type()) }))
}

// itemsOf returns those of a list that is written out in place.
func itemsOf(v ssa.Value) (items []ssa.Value) {
	list, ok := v.(*ssa.Slice)
	if !ok {
		return nil
	}
	array, ok := list.X.(*ssa.Alloc)
	if !ok {
		return nil
	}
	for _, use := range *array.Referrers() {
		if item, ok := use.(*ssa.IndexAddr); ok {
			stores, _ := storesTo(item)
			for _, store := range stores {
				items = append(items, store.Val)
			}
		}
	}
	return items
}

func isAny(t types.Type) bool {
	face, ok := t.Underlying().(*types.Interface)
	return ok && face.NumMethods() == 0
}

// canHold reports whether a value of a type can carry a function.
func canHold(t types.Type) bool {
	return typed.Is[*types.Pointer](t) || isFunc(t) || types.IsInterface(t) || isStruct(t)
}

func isStruct(t types.Type) bool { return typed.Is[*types.Struct](t) }
func isFunc(t types.Type) bool   { return typed.Is[*types.Signature](t) }
