package reach

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/callgraph"
	"golang.org/x/tools/go/ssa"
)

// A flow tells where a value came from, for the calls that external code makes of it.
type flow struct {
	program *ssa.Program
	calls   *callgraph.Graph
	stored  map[cell][]ssa.Value
	// filled has what is put into the fields of an external struct that a cell holds or points to.
	filled        map[cell][]ssa.Value
	changes       map[*ssa.Global]int
	convertedFrom map[*types.Var][]*types.Var // the fields that one is converted from
}

// A cell is a variable, or one field of all values of a struct type.
type cell struct {
	variable ssa.Value
	field    *types.Var
}

func cellOf(address ssa.Value) cell {
	if field, ok := address.(*ssa.FieldAddr); ok {
		if pointer, ok := field.X.Type().Underlying().(*types.Pointer); ok {
			if whole, ok := pointer.Elem().Underlying().(*types.Struct); ok {
				return cell{field: whole.Field(field.Field)}
			}
		}
	}
	return cell{variable: address}
}

// holderOf returns the cell that a pointer was read from, or else the one that it points to.
func holderOf(pointer ssa.Value) cell {
	if read, ok := pointer.(*ssa.UnOp); ok && read.Op == token.MUL {
		return cellOf(read.X)
	}
	return cellOf(pointer)
}

func newFlow(program *ssa.Program, functions map[*ssa.Function]bool, calls *callgraph.Graph) flow {
	f := flow{
		program: program, calls: calls, stored: map[cell][]ssa.Value{}, filled: map[cell][]ssa.Value{},
		changes: map[*ssa.Global]int{}, convertedFrom: map[*types.Var][]*types.Var{},
	}
	var fills []*ssa.Store
	for fn := range functions {
		for _, block := range fn.Blocks {
			for _, instruction := range block.Instrs {
				f.noteChanges(instruction)
				if conversion, ok := instruction.(*ssa.ChangeType); ok {
					f.noteConversion(conversion.X.Type(), conversion.Type())
				}
				store, ok := instruction.(*ssa.Store)
				if !ok {
					continue
				}
				f.stored[cellOf(store.Addr)] = append(f.stored[cellOf(store.Addr)], store.Val)
				if f.isExternalField(cellOf(store.Addr).field) && canHold(store.Val.Type()) {
					fills = append(fills, store)
				}
			}
		}
	}
	for _, store := range fills {
		for _, pointer := range f.origins(store.Addr.(*ssa.FieldAddr).X, nil) {
			f.filled[holderOf(pointer)] = append(f.filled[holderOf(pointer)], store.Val)
		}
	}
	return f
}

// noteConversion pairs the fields of a struct with those of the type that it, or a pointer to it, is converted to.
func (f flow) noteConversion(from, to types.Type) {
	switch before := from.Underlying().(type) {
	case *types.Pointer:
		if after, ok := to.Underlying().(*types.Pointer); ok && isStruct(before.Elem()) {
			f.noteConversion(before.Elem(), after.Elem())
		}
	case *types.Struct:
		if after, ok := to.Underlying().(*types.Struct); ok {
			for i := range after.NumFields() {
				f.convertedFrom[after.Field(i)] = append(f.convertedFrom[after.Field(i)], before.Field(i))
			}
		}
	}
}

// contents returns what is stored in a cell, or in a field that it is converted from.
func (f flow) contents(c cell) (all []ssa.Value) {
	cells := []cell{c}
	for i := 0; i < len(cells); i++ {
		all = append(all, f.stored[cells[i]]...)
		for _, field := range f.convertedFrom[cells[i].field] {
			if !slices.Contains(cells, cell{field: field}) {
				cells = append(cells, cell{field: field})
			}
		}
	}
	return all
}

// callee returns the one function that a call of a value, or of its method, plainly leads to; or nil.
func (f flow) callee(v ssa.Value, method *types.Func) *ssa.Function {
	switch v := v.(type) {
	case *ssa.Function:
		return v
	case *ssa.MakeClosure:
		return f.callee(v.Fn, nil)
	case *ssa.MakeInterface:
		methods := f.program.MethodSets.MethodSet(v.X.Type())
		if selection := methods.Lookup(method.Pkg(), method.Name()); selection != nil {
			return f.program.MethodValue(selection)
		}
	}
	return nil
}

// sources returns the values that one is a copy of.
func (f flow) sources(v ssa.Value, known arguments) (all []ssa.Value) {
	switch v := v.(type) {
	case *ssa.ChangeType:
		return []ssa.Value{v.X}
	case *ssa.ChangeInterface:
		return []ssa.Value{v.X}
	}
	if plain := known.valueOf(v).Value; plain != v {
		return []ssa.Value{plain}
	}
	switch v := v.(type) {
	case *ssa.Phi:
		return v.Edges
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return f.contents(cellOf(v.X))
		}
	case *ssa.Field:
		if whole, ok := v.X.Type().Underlying().(*types.Struct); ok {
			return f.contents(cell{field: whole.Field(v.Field)})
		}
	case *ssa.Parameter:
		if node := f.calls.Nodes[v.Parent()]; node != nil {
			for i, parameter := range v.Parent().Params {
				for _, e := range node.In {
					if args := e.Site.Common().Args; parameter == v && len(args) == len(v.Parent().Params) {
						all = append(all, args[i])
					}
				}
			}
		}
	case *ssa.Call:
		if v.Call.Signature().Results().Len() == 1 {
			return returned(v, 0)
		}
	case *ssa.Extract:
		return returned(callOf(v), v.Index)
	}
	return all
}

// callOf returns the call that a value is a result of, or nil.
func callOf(v ssa.Value) *ssa.Call {
	if result, ok := v.(*ssa.Extract); ok {
		v = result.Tuple
	}
	call, _ := v.(*ssa.Call)
	return call
}

func returned(call *ssa.Call, index int) (all []ssa.Value) {
	if call == nil || call.Call.StaticCallee() == nil {
		return nil
	}
	for _, block := range call.Call.StaticCallee().Blocks {
		if last, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok {
			all = append(all, last.Results[index])
		}
	}
	return all
}

// origins returns a value, and all that it is a copy or an interface of, through any number of steps.
func (f flow) origins(v ssa.Value, known arguments) []ssa.Value {
	all, seen := []ssa.Value{v}, map[ssa.Value]bool{v: true}
	for i := 0; i < len(all); i++ {
		next := f.sources(all[i], known)
		if face, ok := all[i].(*ssa.MakeInterface); ok {
			next = []ssa.Value{face.X}
		}
		for _, source := range next {
			if !seen[source] {
				seen[source] = true
				all = append(all, source)
			}
		}
	}
	return all
}
