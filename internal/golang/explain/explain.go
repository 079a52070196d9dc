// Package explain reads from the source what a reviewer needs to know about a
// mutant: what its function promises, whether anyone would test it, which input
// would show it up, and whether a comment waives it. None of that bears on a verdict.
package explain

import (
	"go/ast"
	"go/token"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/mutant"
)

// An Explainer holds the patterns for calls that are noise.
type Explainer struct {
	rules []rule
	kinds map[*ast.CallExpr]string
}

// New returns an explainer with the usual patterns, and the user's after them.
func New(patterns []string) *Explainer {
	e := &Explainer{kinds: map[*ast.CallExpr]string{}}
	for _, usual := range usualPatterns {
		e.add(usual.kind, strings.Fields(usual.patterns))
	}
	e.add(configured, patterns)
	return e
}

// Context describes one mutant.
func (e *Explainer) Context(m operators.Mutation) mutant.Context {
	c := mutant.Context{Package: m.Source.Package.ImportPath, Noise: e.noise(m), Input: input(m)}
	if fn, ok := m.Decl.(*ast.FuncDecl); ok {
		c.FunctionLine, c.Claim = m.Source.Line(fn.Name.Pos()), claim(fn.Doc.Text())
	}
	if s, ok := m.Source.Parent(m.Node).(*ast.IfStmt); ok && m.Node == s.Cond && m.Replacement == "false" {
		if test, ok := s.Cond.(*ast.BinaryExpr); ok && test.Op == token.NEQ && isError(m.Source, test.X) {
			c.Guards = m.Source.Line(s.Body.Rbrace)
		}
	}
	return c
}

var (
	promise = regexp.MustCompile(`(?i)\b(never|always|at most|exactly|must not)\b`)
	// A sentence ends at a stop before a space, a paragraph or an item of a list.
	sentenceEnd  = regexp.MustCompile(`[.!?]["')]?\s+|\n\n|\n\s*[-*] `)
	abbreviation = regexp.MustCompile(`\b(e\.g|i\.e|vs|cf)$`)
)

// claim returns the first sentence of a comment that promises something.
func claim(comment string) string {
	if !promise.MatchString(strings.Join(strings.Fields(comment), " ")) {
		return ""
	}
	start := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(comment, -1), []int{len(comment), len(comment)}) {
		if end[0] < len(comment) && abbreviation.MatchString(comment[:end[0]]) {
			continue
		}
		sentence := strings.Trim(strings.Join(strings.Fields(comment[start:end[1]]), " "), " -*")
		if start = end[1]; promise.MatchString(sentence) {
			return sentence
		}
	}
	return ""
}
