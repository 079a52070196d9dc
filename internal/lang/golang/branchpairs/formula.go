package branchpairs

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A formula is a condition, as far as it is understood:
// comparisons of subjects with constants, joined by and, or and not.
type formula struct {
	op    token.Token // LAND, LOR, NOT, withFact; or a comparison
	parts []formula

	subject string // an expression's text; one that is not understood is compared with true
	value   constant.Value
	reads   []place
	// opaque is set if the subject can depend on another that reads the same places, as len(s) and s[0] do.
	opaque bool
	mask   constant.Value // of a subject that is not opaque: the bits that it asks about
	whole  bool           // it takes whole numbers only
}

// withFact is the operator of a formula that is its first part. Its second part is always true, as "len(s) >= 0" is.
const withFact = token.DEFINE

var always = formula{op: token.LAND}

func and(a, b formula) formula { return formula{op: token.LAND, parts: []formula{a, b}} }
func or(a, b formula) formula  { return formula{op: token.LOR, parts: []formula{a, b}} }
func not(a formula) formula    { return formula{op: token.NOT, parts: []formula{a}} }

// definition returns the value of a local variable that is given one only once, or else the expression itself.
func (fn *Function) definition(e ast.Expr) ast.Expr {
	e = ast.Unparen(e)
	variable, _ := typed.ObjectOf(fn.file, e).(*types.Var)
	all := fn.assignments[variable]
	if variable != nil && variable.Kind() == types.LocalVar && len(all) == 1 && all[0].Value != nil {
		if _, several := fn.file.Package.Info.TypeOf(all[0].Value).(*types.Tuple); !several {
			return ast.Unparen(all[0].Value)
		}
	}
	return e
}

func (fn *Function) formulaOf(e ast.Expr, depth int) formula {
	e = ast.Unparen(e)
	if depth < 4 {
		e = fn.definition(e)
		depth++
	}
	if value := fn.file.Package.Info.Types[e].Value; value != nil && constant.BoolVal(value) {
		return always
	} else if value != nil {
		return not(always)
	}
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.NOT {
			return not(fn.formulaOf(e.X, depth))
		}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return formula{op: e.Op, parts: []formula{fn.formulaOf(e.X, depth), fn.formulaOf(e.Y, depth)}}
		}
		return fn.comparison(e.X, e.Op, e.Y)
	}
	// The "ok" of a type assertion is a question about its operand.
	if all := fn.assignments[typed.ObjectOf(fn.file, e)]; len(all) == 1 && all[0].Index == 1 {
		if assertion, ok := all[0].Value.(*ast.TypeAssertExpr); ok {
			e = assertion
		}
	}
	return formula{
		op: token.EQL, subject: types.ExprString(e), value: constant.MakeBool(true), reads: fn.reads(e), opaque: true,
	}
}

// mirrored gives each comparison with its operands swapped.
var mirrored = map[token.Token]token.Token{
	token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
	token.EQL: token.EQL, token.NEQ: token.NEQ,
}

func (fn *Function) comparison(x ast.Expr, op token.Token, y ast.Expr) formula {
	valueOf := func(e ast.Expr) constant.Value {
		if typed.IsNil(fn.file, e) {
			return constant.MakeInt64(0)
		}
		return fn.file.Package.Info.Types[e].Value
	}
	x, y = fn.definition(x), fn.definition(y)
	if valueOf(x) != nil || valueOf(y) == nil && types.ExprString(x) > types.ExprString(y) {
		x, op, y = y, mirrored[op], x
	}
	f := formula{op: op, subject: types.ExprString(x), value: valueOf(y), opaque: true, whole: true}
	f.reads = append(fn.reads(x), fn.reads(y)...)
	if f.value == nil || f.value.Kind() == constant.Complex { // the sign of their difference
		f.subject, f.value = f.subject+" - "+types.ExprString(y), constant.MakeInt64(0)
		return f
	} else if valueOf(x) != nil && f.value.Kind() == valueOf(x).Kind() && constant.Compare(valueOf(x), op, f.value) {
		return always
	} else if valueOf(x) != nil {
		return not(always)
	}
	t := fn.file.Package.Info.TypeOf(x)
	f.whole = !typed.IsBasic(t, types.IsFloat)
	// Tests of different bits are free of each other.
	if masked, ok := x.(*ast.BinaryExpr); ok && masked.Op == token.AND && valueOf(masked.Y) != nil {
		f.opaque, f.mask = false, constant.ToInt(valueOf(masked.Y))
	}
	if call, ok := x.(*ast.CallExpr); ok && fn.file.Builtin(call) == "len" || typed.IsBasic(t, types.IsUnsigned) {
		natural := f
		natural.op, natural.value = token.GEQ, constant.MakeInt64(0)
		return formula{op: withFact, parts: []formula{f, natural}}
	}
	return f
}

func (f formula) atoms() (all []formula) {
	if f.subject != "" {
		return []formula{f}
	}
	for _, part := range f.parts {
		all = append(all, part.atoms()...)
	}
	return all
}

func (f formula) places() (all []place) {
	for _, atom := range f.atoms() {
		all = append(all, atom.reads...)
	}
	return all
}

// mayConflict reports whether two formulas ask different questions about the same thing,
// so that one answer may rule the other out.
func mayConflict(a, b formula) bool {
	others := b.atoms()
	return slices.ContainsFunc(a.atoms(), func(x formula) bool {
		return slices.ContainsFunc(others, func(y formula) bool {
			separateBits := !x.opaque && !y.opaque && constant.Sign(constant.BinaryOp(x.mask, token.AND, y.mask)) == 0
			return x.subject != y.subject && !separateBits && overlap(x.reads, y.reads)
		})
	})
}

// A truth is false, not known yet, or true, in that order.
type truth int

const (
	no truth = iota
	maybe
	yes
)

// eval takes the values of some of the subjects.
func (f formula) eval(values map[string]constant.Value) truth {
	switch f.op {
	case token.NOT:
		return yes - f.parts[0].eval(values)
	case withFact: // satisfiable sees to the fact
		return f.parts[0].eval(values)
	case token.LAND:
		all := yes
		for _, part := range f.parts {
			all = min(all, part.eval(values))
			if all == no {
				break
			}
		}
		return all
	case token.LOR:
		return max(f.parts[0].eval(values), f.parts[1].eval(values))
	}
	value := values[f.subject]
	switch {
	case value == nil:
		return maybe
	case comparableKind(value) != comparableKind(f.value):
		if f.op == token.NEQ {
			return yes
		}
	case constant.Compare(value, f.op, f.value):
		return yes
	}
	return no
}

// comparableKind is the same for all constants that can be compared with each other.
func comparableKind(v constant.Value) constant.Kind {
	if v.Kind() == constant.Float {
		return constant.Int
	}
	return v.Kind()
}

func (f formula) facts() (all []formula) {
	if f.op == withFact {
		return f.parts[1:]
	}
	for _, part := range f.parts {
		all = append(all, part.facts()...)
	}
	return all
}

// maxSteps bounds one search. What is not decided by then counts as impossible.
const maxSteps = 2000

// satisfiable tries each subject at and around the constants that it is compared with.
func satisfiable(f formula) bool {
	f = formula{op: token.LAND, parts: append(f.facts(), f)}
	candidates := map[string][]constant.Value{}
	for _, atom := range f.atoms() {
		near := []constant.Value{atom.value}
		switch comparableKind(atom.value) {
		case constant.Bool:
			near = append(near, constant.UnaryOp(token.NOT, atom.value, 0))
		case constant.String:
			near = append(near, constant.MakeString(constant.StringVal(atom.value)+"\x00"), constant.MakeString(""))
		case constant.Int:
			step := constant.MakeFloat64(1e-9)
			if atom.whole {
				step = constant.MakeInt64(1)
			}
			near = append(near, constant.BinaryOp(atom.value, token.ADD, step))
			near = append(near, constant.BinaryOp(atom.value, token.SUB, step))
		}
		for _, v := range near {
			same := func(old constant.Value) bool { return old.ExactString() == v.ExactString() }
			if !slices.ContainsFunc(candidates[atom.subject], same) {
				candidates[atom.subject] = append(candidates[atom.subject], v)
			}
		}
	}
	values, steps := map[string]constant.Value{}, 0
	var search func(subjects []string) bool
	search = func(subjects []string) bool {
		if t := f.eval(values); t != maybe || len(subjects) == 0 {
			return t == yes
		}
		defer delete(values, subjects[0])
		return slices.ContainsFunc(candidates[subjects[0]], func(v constant.Value) bool {
			values[subjects[0]] = v
			steps++
			return steps < maxSteps && search(subjects[1:])
		})
	}
	return search(slices.Sorted(maps.Keys(candidates)))
}
