package operators

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// changeConstant changes a literal, or a use of one of the project's constants.
//
//	20            =>    21
//	limit         =>    limit + 1
//	true          =>    false
//	s == "yes"    =>    s == "yes~"
func changeConstant(p *pass, n ast.Node) []change {
	e, ok := n.(ast.Expr)
	if !ok || !p.Constant(e) || !p.isOwnConstant(e) {
		return nil
	}
	switch value := p.info.Types[e].Value; value.Kind() {
	case constant.Bool:
		if name, ok := e.(*ast.Ident); ok && p.info.Uses[name].Pkg() == nil {
			return []change{replace(e, p.boolean(!constant.BoolVal(value), e.Pos()))}
		}
		if _, isReceiver := p.Parent(e).(*ast.SelectorExpr); !isReceiver {
			return []change{replace(e, "!"+p.Text(e))}
		}
	case constant.String:
		// Never matching "" is what the condition operator already does.
		if !p.isCompared(e) || p.isZero(e) {
			return nil
		}
		if _, ok := e.(*ast.BasicLit); ok {
			text := p.Text(e)
			return []change{replace(e, text[:len(text)-1]+"~"+text[len(text)-1:])}
		}
		return []change{replace(e, p.Text(e)+` + "~"`)}
	case constant.Int, constant.Float:
		for _, step := range p.steps(e) {
			if c := replace(e, p.stepped(e, step)); p.fits(c) {
				return []change{c}
			}
		}
	}
	return nil
}

// isOwnConstant reports whether e is a literal, true or false, or the whole
// name of a constant that the project declares.
func (p *pass) isOwnConstant(e ast.Expr) bool {
	name, _ := e.(*ast.Ident)
	switch e := e.(type) {
	case *ast.BasicLit:
		return e.Kind != token.IMAG
	case *ast.SelectorExpr:
		name = e.Sel
	}
	if selector, ok := p.Parent(e).(*ast.SelectorExpr); name == nil || ok && selector.Sel == e {
		return false
	}
	object, ok := p.info.Uses[name].(*types.Const)
	if !ok || object.Name() != name.Name { // cgo renames a C constant
		return false
	}
	return object.Pkg() == nil || p.isOwn(object.Pkg().Path())
}

// isOwn reports whether a package is in one of the project's modules.
func (p *pass) isOwn(path string) bool {
	return slices.ContainsFunc(p.modules, func(m load.Module) bool { return strings.HasPrefix(path+"/", m.Path+"/") })
}

func (p *pass) isCompared(e ast.Expr) bool {
	_, parent := p.Outer(e)
	switch parent := parent.(type) {
	case *ast.BinaryExpr:
		return parent.Op == token.EQL || parent.Op == token.NEQ
	case *ast.CaseClause:
		return true
	}
	return false
}

// steps returns the steps to try on a number. Among integers "x < 11" is
// "x <= 10", which the boundary operator makes, so there it goes the other way.
func (p *pass) steps(e ast.Expr) []int64 {
	step := int64(1)
	e, parent := p.Outer(e)
	if minus, ok := parent.(*ast.UnaryExpr); ok && minus.Op == token.SUB {
		e, parent = p.Outer(minus)
		step = -1
	}
	comparison, ok := parent.(*ast.BinaryExpr)
	if !ok || !p.is(e, types.IsInteger) {
		return []int64{1, -1}
	}
	if comparison.X == e {
		step = -step
	}
	switch comparison.Op {
	case token.LSS, token.GEQ:
		return []int64{-step}
	case token.GTR, token.LEQ:
		return []int64{step}
	}
	return []int64{1, -1}
}

// stepped writes a number one up or down, in a form of the same kind.
func (p *pass) stepped(e ast.Expr, step int64) string {
	if literal, ok := e.(*ast.BasicLit); ok {
		written := constant.MakeFromLiteral(literal.Value, literal.Kind, 0)
		value := constant.BinaryOp(written, token.ADD, constant.MakeInt64(step))
		n, exact := constant.Int64Val(constant.ToInt(value))
		text := strings.ToLower(literal.Value)
		switch {
		case literal.Kind == token.CHAR && exact && n < unicode.MaxASCII && n >= 0:
			return strconv.QuoteRune(rune(n))
		case literal.Kind == token.INT && exact && n >= 0 && strings.HasPrefix(text, "0x"):
			return fmt.Sprintf("%#x", n)
		case literal.Kind == token.INT && exact && n >= 0 && len(text) > 1 && text[0] == '0' && text[1] != 'b':
			return fmt.Sprintf("%#o", n)
		case literal.Kind == token.INT:
			return value.ExactString()
		case literal.Kind == token.FLOAT && exact:
			return fmt.Sprintf("%d.0", n)
		}
	}
	if step < 0 {
		return p.bracketed(e, p.Text(e)+" - 1", token.SUB.Precedence())
	}
	return p.bracketed(e, p.Text(e)+" + 1", token.ADD.Precedence())
}
