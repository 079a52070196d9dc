package reach

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// maxNesting bounds how many closures within closures are known.
// One can hold itself, or a recursion can wrap it again and again.
const maxNesting = 4

// arguments holds the parameters, and the variables that a closure has captured, whose values are known.
type arguments map[ssa.Value]value

// A value has, if it is a closure, what is known of the variables that it has captured.
type value struct {
	ssa.Value
	captured arguments
}

func (known arguments) valueOf(v ssa.Value) value { return known.resolve(v, maxNesting) }

func (known arguments) resolve(v ssa.Value, depth int) value {
	switch v := v.(type) {
	case *ssa.ChangeType:
		return known.resolve(v.X, depth)
	case *ssa.ChangeInterface:
		return known.resolve(v.X, depth)
	case *ssa.Parameter:
		if argument, ok := known[v]; ok {
			return argument
		}
	case *ssa.UnOp:
		if content := known.contentOf(v.X, depth); v.Op == token.MUL && content.identity() != "" {
			return content
		}
	case *ssa.Call:
		if made := known.madeBy(v, depth); made.identity() != "" && made.nesting() < maxNesting {
			return made
		}
	case *ssa.MakeClosure:
		closure, fn := value{v, arguments{}}, v.Fn.(*ssa.Function)
		for i, variable := range v.Bindings {
			content := known.contentOf(variable, depth)
			if fn.Parent() != nil && content.identity() != "" && content.nesting() < maxNesting {
				closure.captured[fn.FreeVars[i]] = content
			}
		}
		return closure
	}
	return value{Value: v}
}

// madeBy returns the function that a call returns, if the callee has one return, as middleware does.
func (known arguments) madeBy(call *ssa.Call, depth int) value {
	if !isFunc(call.Type()) || depth == 0 {
		return value{}
	}
	results, inner := returned(call, 0), arguments{}
	if len(results) != 1 {
		return value{}
	}
	for i, parameter := range call.Call.StaticCallee().Params {
		if argument := known.resolve(call.Call.Args[i], depth-1); argument.identity() != "" {
			inner[parameter] = argument
		}
	}
	return inner.resolve(results[0], depth-1)
}

// contentOf returns the value of a variable that is only ever given one.
func (known arguments) contentOf(variable ssa.Value, depth int) value {
	switch variable.(type) {
	case *ssa.FreeVar:
		return known[variable]
	case *ssa.Alloc:
		stores, complete := storesTo(variable)
		if complete && len(stores) == 1 && stores[0].Addr == variable && depth > 0 {
			return known.resolve(stores[0].Val, depth-1)
		}
	}
	return value{}
}

// storesTo also finds those in closures. The list is complete unless the variable's address goes somewhere else.
func storesTo(variable ssa.Value) (stores []*ssa.Store, complete bool) {
	for _, use := range *variable.Referrers() {
		switch use := use.(type) {
		case *ssa.UnOp:
		case *ssa.Store:
			if use.Addr != variable {
				return nil, false
			}
			stores = append(stores, use)
		case *ssa.MakeClosure:
			more, ok := storesTo(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, variable)])
			if !ok {
				return nil, false
			}
			stores = append(stores, more...)
		default:
			return nil, false
		}
	}
	return stores, true
}

// identity tells apart the values that are plainly one function, or of one type. It is empty for others.
func (v value) identity() string {
	switch plain := v.Value.(type) {
	case *ssa.Function:
		return plain.String()
	case *ssa.MakeClosure:
		return plain.Fn.String() + v.captured.describe(plain.Fn.(*ssa.Function))
	case *ssa.MakeInterface:
		if face, _ := plain.Type().Underlying().(*types.Interface); face != nil && face.NumMethods() > 0 {
			return fmt.Sprint(plain.Parent(), " ", plain.Name())
		}
	}
	return ""
}

// describe tells apart what is known of the variables that a closure has captured.
func (known arguments) describe(closure *ssa.Function) (text string) {
	for i, variable := range closure.FreeVars {
		if content, ok := known[variable]; ok {
			text += fmt.Sprintf("(%d %s)", i, content.identity())
		}
	}
	return text
}

func (v value) nesting() (deepest int) {
	for _, content := range v.captured {
		deepest = max(deepest, 1+content.nesting())
	}
	return deepest
}
