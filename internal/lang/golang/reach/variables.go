package reach

import (
	"cmp"
	"go/token"

	"golang.org/x/tools/go/ssa"
)

// variablesIn returns those at the top of a package that an instruction names.
func variablesIn(instruction ssa.Instruction) (all []*ssa.Global) {
	for _, operand := range instruction.Operands(nil) {
		if variable, ok := (*operand).(*ssa.Global); ok && variable.Object() != nil {
			all = append(all, variable)
		}
	}
	return all
}

// readFrom returns the variable at the top of a package that a value is read from, or nil.
func readFrom(v ssa.Value) *ssa.Global {
	if read, ok := v.(*ssa.UnOp); ok && read.Op == token.MUL {
		if variable, ok := read.X.(*ssa.Global); ok && variable.Object() != nil {
			return variable
		}
	}
	return nil
}

// addUses leads to the variables that an instruction names.
func (b builder) addUses(in body, instruction ssa.Instruction) {
	for _, variable := range variablesIn(instruction) {
		at := cmp.Or(in.place, instruction.Pos(), instruction.Parent().Pos())
		if at.IsValid() {
			b.add(Edge{From: in.from, To: Node{Name: NameOf(variable.Object())}, At: b.position(at), Verb: Uses})
		}
	}
}

// addCalled leads a call of a function value to the variables that it has been in.
func (b builder) addCalled(edge Edge, origins []ssa.Value) {
	for _, v := range origins {
		if variable := readFrom(v); variable != nil && isFunc(v.Type()) {
			edge.To = Node{Name: NameOf(variable.Object())}
			b.add(edge)
		}
	}
}

// noteChanges counts what may change a variable: a store, or any other use of its address than to read it.
func (f flow) noteChanges(instruction ssa.Instruction) {
	if _, reads := instruction.(*ssa.UnOp); !reads {
		for _, variable := range variablesIn(instruction) {
			f.changes[variable]++
		}
	}
}

// calledValue is [arguments.valueOf], which also knows a variable of the user's that is only ever given one function.
func (f flow) calledValue(v ssa.Value, known arguments) value {
	if variable := readFrom(v); variable != nil && isFunc(v.Type()) && hasSource(variable.Pkg) {
		if stored := f.stored[cell{variable: variable}]; len(stored) == 1 && f.changes[variable] == 1 {
			return arguments{}.valueOf(stored[0])
		}
	}
	return known.valueOf(v)
}
