package operators

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// fewRows is the most elements that a list of structs can have before its fields count as data.
const fewRows = 3

// field leaves one field of a keyed struct literal at zero.
//
//	T{A: a, B: b}    =>    T{B: b}
func field(p *pass, n ast.Node) []change {
	pair, ok := n.(*ast.KeyValueExpr)
	if !ok {
		return nil
	}
	key, _ := pair.Key.(*ast.Ident)
	target, ok := p.info.Uses[key].(*types.Var)
	literal := p.Parent(pair).(*ast.CompositeLit)
	if !ok || !target.IsField() || p.isRow(literal) || !p.isWorthSetting(pair.Value, target.Type()) {
		return nil
	}
	end := p.pastComma(pair.End(), literal.Rbrace)
	c := change{node: pair, Splice: Splice{pair.Pos(), end, p.lineBreaks(pair.Pos(), end)}}
	c.probe = p.zeroValueProbe(pair.Value, target.Type())
	if p.mustStay(pair.Value) {
		// The literal's type is the one way to name the field's that always works.
		t := p.writtenType(literal)
		if t == nil || p.spansLines(t) {
			return nil
		}
		zero := p.freshName("mutant_zero")
		text := fmt.Sprintf("func() (%[1]s %[2]s) { if %[3]s { %[1]s.%[4]s = %[5]s }; return }().%[4]s",
			zero, p.Text(t), p.boolean(false, pair.Pos()), key.Name, p.Text(pair.Value))
		c.edit = &Splice{pair.Value.Pos(), pair.Value.End(), text}
	}
	return []change{c}
}

// isWorthSetting reports whether a test could be expected to miss the value. It
// would not miss a zero, an empty container, package-level data or prose. A
// constant true is the constant operator's to flip.
func (p *pass) isWorthSetting(e ast.Expr, t types.Type) bool {
	if p.isZeroValue(e, t) || p.isProse(e) || p.Constant(e) && has(t, types.IsBoolean) && p.isOwnConstant(e) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.CompositeLit:
		fn, _ := p.Func(e)
		return len(e.Elts) > 0 && (fn != nil || !p.isData(e)) || types.IsInterface(t)
	case *ast.CallExpr:
		if p.Builtin(e) == "make" {
			switch p.Underlying(e).(type) {
			case *types.Map:
				return false
			case *types.Slice:
				return !p.isZero(e.Args[1])
			}
		}
	}
	return true
}

// isData reports whether e is made of nothing but constants.
func (p *pass) isData(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.KeyValueExpr:
		return p.isData(e.Value)
	case *ast.CompositeLit:
		return !slices.ContainsFunc(e.Elts, func(element ast.Expr) bool { return !p.isData(element) })
	}
	return p.Constant(e)
}

// isProse reports whether e is a sentence, or is put together from one.
func (p *pass) isProse(e ast.Expr) bool {
	if value := p.info.Types[e].Value; value != nil {
		return value.Kind() == constant.String && len(strings.Fields(constant.StringVal(value))) > 2
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		l := p.local(e)
		return l != nil && l.value != nil && p.isProse(l.value)
	case *ast.BinaryExpr:
		return e.Op == token.ADD && (p.isProse(e.X) || p.isProse(e.Y))
	case *ast.CallExpr:
		return strings.HasPrefix(p.fullName(e), "fmt.Sprint") && slices.ContainsFunc(e.Args, p.isProse)
	}
	return false
}

// enclosingLiteral returns the literal that e is an element of, or nil, and whether e is a key in it.
func (p *pass) enclosingLiteral(e ast.Expr) (literal *ast.CompositeLit, isKey bool) {
	parent := p.Parent(e)
	if address, ok := parent.(*ast.UnaryExpr); ok {
		return p.enclosingLiteral(address)
	}
	if pair, ok := parent.(*ast.KeyValueExpr); ok {
		parent, isKey = p.Parent(pair), pair.Key == e
	}
	literal, _ = parent.(*ast.CompositeLit)
	return literal, isKey
}

// isRow reports whether a literal is part of a table.
func (p *pass) isRow(literal *ast.CompositeLit) bool {
	table, _ := p.enclosingLiteral(literal)
	if table == nil || p.info.TypeOf(table) == nil {
		return false
	}
	switch p.Underlying(table).(type) {
	case *types.Slice, *types.Array, *types.Map:
		if len(table.Elts) > fewRows {
			return true
		}
	}
	return p.isRow(table)
}

// writtenType returns the source of a literal's type, which may stand in a literal around it, or nil.
func (p *pass) writtenType(literal *ast.CompositeLit) ast.Expr {
	if literal.Type != nil {
		return literal.Type
	}
	var t ast.Expr
	outer, isKey := p.enclosingLiteral(literal)
	switch container := p.writtenType(outer).(type) {
	case *ast.ArrayType:
		t = container.Elt
	case *ast.MapType:
		if t = container.Value; isKey {
			t = container.Key
		}
	}
	if pointer, ok := t.(*ast.StarExpr); ok {
		return pointer.X
	}
	if t == nil || isPointer(p.info.TypeOf(t)) {
		return nil
	}
	return t
}

// pastComma returns the position after the comma that comes next, or pos if there is none before limit.
func (p *pass) pastComma(pos, limit token.Pos) token.Pos {
	rest := p.Source[p.Offset(pos):p.Offset(limit)]
	file := token.NewFileSet().AddFile("", -1, len(rest))
	var s scanner.Scanner
	s.Init(file, rest, nil, 0)
	if at, tok, _ := s.Scan(); tok == token.COMMA {
		return pos + token.Pos(file.Offset(at)+1)
	}
	return pos
}
