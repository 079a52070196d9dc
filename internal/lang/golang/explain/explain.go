// Package explain reads from the source what a reviewer needs to know about a
// mutant: what its function promises, whether anyone would test it, which input
// would expose it, whether any can, and whether a comment ignores it. None of that
// changes whether it is killed.
package explain

import (
	"cmp"
	"go/ast"
	"go/token"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/equivalent"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// An Explainer holds the patterns for calls that are noise.
type Explainer struct {
	rules  noise.Matcher
	kinds  map[*ast.CallExpr]string
	prover equivalent.Prover
}

// New returns an explainer with the usual patterns, and the user's after them.
func New(patterns []string) *Explainer {
	return &Explainer{rules: noise.Rules(usualPatterns, patterns), kinds: map[*ast.CallExpr]string{}}
}

// Context describes one mutant.
func (e *Explainer) Context(m operators.Mutation) mutant.Context {
	c := mutant.Context{Package: m.Source.Package.ImportPath, Noise: e.noise(m)}
	var likely bool
	if c.Equivalent, likely = e.prover.Prove(m); likely {
		c.Benign = noise.Redundant
	} else if c.Equivalent == "" {
		c.Input = e.input(m)
	}
	if kind, isSetting := (noiseFinder{e, m.Source, m.Decl}).benign(m); isSetting {
		c.Noise = cmp.Or(c.Noise, kind)
	} else if c.Noise == "" {
		c.Benign = cmp.Or(kind, c.Benign)
	}
	if fn, ok := m.Decl.(*ast.FuncDecl); ok {
		c.FunctionLine = m.Source.Line(fn.Name.Pos())
		if promises := source.Promises(fn.Doc.Text()); len(promises) > 0 {
			c.Claim = promises[0]
		}
	}
	if s, ok := m.Source.Parent(m.Node).(*ast.IfStmt); ok && m.Node == s.Cond && m.Replacement == "false" {
		if test, ok := s.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && isError(m.Source, test.X) {
			c.Guards = m.Source.Line(s.Body.Rbrace)
		}
	}
	return c
}
