package reach

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// mostNested bounds how many closures within closures are known, since one can hold itself, or a recursion wrap it again and again.
const mostNested = 4

// arguments holds the parameters, and the variables that a closure has captured, whose values are known.
type arguments map[ssa.Value]value

// A value has, if it is a closure, what is known of the variables that it has captured.
type value struct {
	ssa.Value
	captured arguments
}

func (known arguments) valueOf(v ssa.Value) value { return known.resolve(v, mostNested) }

func (known arguments) resolve(v ssa.Value, depth int) value {
	switch v := v.(type) {
	case *ssa.ChangeType:
		return known.resolve(v.X, depth)
	case *ssa.ChangeInterface:
		return known.resolve(v.X, depth)
	case *ssa.Parameter:
		if given, ok := known[v]; ok {
			return given
		}
	case *ssa.UnOp:
		if content := known.contentOf(v.X, depth); v.Op == token.MUL && content.identity() != "" {
			return content
		}
	case *ssa.Call:
		if made := known.madeBy(v, depth); made.identity() != "" && made.nesting() < mostNested {
			return made
		}
	case *ssa.MakeClosure:
		closure, fn := value{v, arguments{}}, v.Fn.(*ssa.Function)
		for i, variable := range v.Bindings {
			if content := known.contentOf(variable, depth); fn.Parent() != nil && content.identity() != "" && content.nesting() < mostNested {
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
		if given := known.resolve(call.Call.Args[i], depth-1); given.identity() != "" {
			inner[parameter] = given
		}
	}
	return inner.resolve(results[0], depth-1)
}

// contentOf returns the value of a variable that is only ever given one.
func (known arguments) contentOf(variable ssa.Value, depth int) value {
	if _, local := variable.(*ssa.Alloc); !local {
		if _, captured := variable.(*ssa.FreeVar); captured {
			return known[variable]
		}
	} else if stores, inSight := storesTo(variable); inSight && len(stores) == 1 && stores[0].Addr == variable && depth > 0 {
		return known.resolve(stores[0].Val, depth-1)
	}
	return value{}
}

// storesTo also finds those in closures. They are all in sight unless the variable's address goes somewhere else.
func storesTo(variable ssa.Value) (stores []*ssa.Store, inSight bool) {
	for _, use := range *variable.Referrers() {
		switch use := use.(type) {
		case *ssa.UnOp:
		case *ssa.Store:
			if stores = append(stores, use); use.Addr != variable {
				return nil, false
			}
		case *ssa.MakeClosure:
			more, ok := storesTo(use.Fn.(*ssa.Function).FreeVars[slices.Index(use.Bindings, variable)])
			if stores = append(stores, more...); !ok {
				return nil, false
			}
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
