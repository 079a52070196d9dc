package operators

import (
	"cmp"
	"go/ast"
	"go/scanner"
	"go/token"
	"strings"
)

// A programKey identifies the result of a change, to find two that are the same.
type programKey struct {
	start, end token.Pos
	tokens     string
}

func (p *pass) programKey(c change) programKey {
	if body, ok := c.node.(*ast.BlockStmt); ok && len(body.List) == 1 {
		return programKey{body.List[0].Pos(), body.List[0].End(), Tokens(c.Text[1 : len(c.Text)-1])}
	}
	if statement, ok := p.statement(c.node).(*ast.ReturnStmt); ok {
		return programKey{statement.Pos(), statement.End(), Tokens(c.In(p.File, statement))}
	}
	return programKey{c.Start, c.End, Tokens(c.Text)}
}

// statement returns n, or the first node above it that is not an expression.
func (p *pass) statement(n ast.Node) ast.Node {
	for {
		if _, ok := n.(ast.Expr); !ok {
			return n
		}
		n = p.Parent(n)
	}
}

// identity describes a change by the statement that it is in, up to any block
// that the statement opens, so that neither layout nor other lines matter.
func (p *pass) identity(c change) string {
	if _, ok := c.node.(*ast.BlockStmt); ok || c.shownBefore != "" {
		return c.shownBefore
	}
	c.Text = c.replacement()
	statement := p.statement(c.node)
	end := statement.End()
	if clause, ok := statement.(*ast.CaseClause); ok {
		end = clause.Colon
	}
	for n := range ast.Preorder(statement) {
		if _, ok := n.(*ast.BlockStmt); ok {
			end = min(end, n.Pos())
			break
		}
	}
	start := statement.Pos()
	for n := c.node; n != statement; n = p.Parent(n) {
		if _, ok := p.Parent(n).(*ast.CompositeLit); ok { // the literal's other elements are other lines
			start, end = n.Pos(), n.End()
			break
		}
	}
	if c.Start >= end {
		start, end = c.Start, c.End
	}
	if c.End > end {
		return Tokens(p.Between(start, end)) + " -> " + strings.SplitN(Tokens(c.Text), "{", 2)[0]
	}
	changed := p.Between(start, c.Start) + " " + c.Text + " " + p.Between(c.End, end)
	return Tokens(p.Between(start, end)) + " -> " + Tokens(changed)
}

// same reports whether two nodes are written alike.
func (p *pass) same(a, b ast.Node) bool { return Tokens(p.Text(a)) == Tokens(p.Text(b)) }

// Tokens returns source without its layout: comments, spaces, and the commas
// and semicolons that line breaks bring.
func Tokens(source string) string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	var out strings.Builder
	for {
		switch _, tok, literal := s.Scan(); tok {
		case token.EOF:
			return out.String()
		case token.SEMICOLON, token.COMMA:
		case token.INT, token.FLOAT: // gofmt writes 0X1 as 0x1
			out.WriteString(strings.ToLower(literal) + " ")
		default:
			out.WriteString(cmp.Or(literal, tok.String()) + " ")
		}
	}
}
