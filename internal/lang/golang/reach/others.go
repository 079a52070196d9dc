package reach

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
)

// isFollowed reports whether the program has a package's code, and not only its names.
func isFollowed(pkg *ssa.Package) bool { return pkg != nil && hasBody(pkg.Func("init")) }

// isForeign reports whether a field is declared by code that is not followed.
func (f flow) isForeign(field *types.Var) bool {
	return field != nil && !isFollowed(f.program.Package(field.Pkg()))
}

// madeElsewhere reports whether other code has made each value that some copies start from.
func (f flow) madeElsewhere(origins []ssa.Value, known arguments) bool {
	return !slices.ContainsFunc(origins, func(v ssa.Value) bool {
		if call := callOf(v); call != nil && isOfOthers(call) { // a generic one may hand back what it was given
			return len(call.Call.StaticCallee().TypeArgs()) > 0
		} else if read, ok := v.(*ssa.UnOp); ok && f.isForeign(cellOf(read.X).field) {
			return false
		} else if variable := readFrom(v); variable != nil && !isFollowed(variable.Pkg) {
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

// handed returns the functions that other code could call, given a value: itself, the methods that
// its interface has, what other code has made it of, or what has been put into it if it is a struct of theirs.
func (f flow) handed(v ssa.Value, known arguments, seen map[handing]bool) []target {
	return f.handedAs(handing{v, v.Type()}, known, seen)
}

// A handing is a value, and the type that other code gets it as, which may be a narrower interface.
type handing struct {
	value ssa.Value
	as    types.Type
}

func (f flow) handedAs(h handing, known arguments, seen map[handing]bool) (targets []target) {
	v := h.value
	if seen[h] || !canHold(v.Type()) {
		return nil
	}
	seen[h] = true
	if plain := known.valueOf(v); isFunc(v.Type()) && plain.identity() != "" {
		return []target{{f.callee(plain.Value, nil), plain.captured}}
	}
	for _, source := range f.sources(v, known) {
		targets = append(targets, f.handedAs(handing{source, h.as}, known, seen)...)
	}
	next := slices.Concat(f.filled[holderOf(v)], partsOf(v))
	if face, ok := v.(*ssa.MakeInterface); ok {
		for method := range v.Type().Underlying().(*types.Interface).Methods() {
			if fn := f.callee(v, method); fn != nil && (checks.MethodOf(h.as, method) != nil || isAny(h.as)) {
				targets, next = append(targets, target{Function: fn}), []ssa.Value{face.X}
			}
		}
		if isFunc(face.X.Type()) {
			next = []ssa.Value{face.X}
		}
	} else if pointer, ok := v.Type().Underlying().(*types.Pointer); ok && isStruct(pointer.Elem()) {
		next = append(next, f.stored[cellOf(v)]...)
	}
	for _, source := range next {
		targets = append(targets, f.handed(source, known, seen)...)
	}
	return targets
}

// inside returns what a call of a value with some origins can lead to by way of other code that wraps it, as http.HandlerFunc and sync.OnceFunc do.
func (f flow) inside(origins []ssa.Value, known arguments) (targets []target) {
	seen := map[handing]bool{}
	for _, v := range origins {
		parts := slices.Concat(partsOf(v), f.filled[holderOf(v)])
		if face, ok := v.(*ssa.MakeInterface); ok && isFunc(face.X.Type()) {
			parts = []ssa.Value{face.X}
		}
		for _, part := range parts {
			targets = append(targets, f.handed(part, known, seen)...)
		}
	}
	return targets
}

func isOfOthers(call *ssa.Call) bool {
	return call.Call.StaticCallee() != nil && !hasBody(call.Call.StaticCallee())
}

// partsOf returns the arguments of the call of other code that gave a result, which may hold on to them. An error holds none.
func partsOf(result ssa.Value) []ssa.Value {
	if call := callOf(result); call != nil && isOfOthers(call) && result.Type() != types.Universe.Lookup("error").Type() {
		return argumentsOf(&call.Call)
	}
	return nil
}

// argumentsOf returns those of a call, with variadic ones one by one. What a built-in function gets, or goes as any, stays a list.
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

func canHold(t types.Type) bool {
	_, pointer := t.Underlying().(*types.Pointer)
	return pointer || isFunc(t) || types.IsInterface(t) || isStruct(t)
}

func isStruct(t types.Type) bool {
	_, ok := t.Underlying().(*types.Struct)
	return ok
}

func isFunc(t types.Type) bool {
	_, ok := t.Underlying().(*types.Signature)
	return ok
}
