package operators

// This file has the operators that run only if they are named; see [mutant.Subtle].

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/regexmutants"
)

// nudge makes a result a little wrong, in each of the ways that a looser check would overlook.
//
//	return s       =>    return s + " "    and    "~" + s    and    strings.ToUpper(s)    and    strings.ToLower(s)
//	return n       =>    return n + 1    and    n - 1
//	return list    =>    the list with an item more, in reverse, or with a zero first
//	return err     =>    another error, if that is one
func nudge(p *pass, n ast.Node) (changes []change) {
	s, resultTypes := p.returned(n)
	if s == nil || len(s.Results) != len(resultTypes) {
		return nil
	}
	for i, e := range s.Results {
		t := p.info.TypeOf(resultTypes[i])
		if t != nil && !isTypeParameter(t) && !p.isZeroOf(e, resultTypes[i]) {
			changes = append(changes, p.nudges(s, e, resultTypes[i])...)
		}
	}
	return changes
}

// listNudges are bodies of functions that take the slice V, of type T. Each has the name that is shown for it.
var listNudges = [][2]string{
	{"withAnItemMore", "if len(V) > 0 { V = append(V[:len(V):len(V)], V[0]) }; return V"},
	{"reversed", "V2 := append(V[:0:0], V...); for i := range V { V2[len(V)-1-i] = V[i] }; return V2"},
	{"withAZeroFirst", "V = append(V[:0:0], V...); copy(V, make(T, 1)); return V"},
}

func (p *pass) nudges(s *ast.ReturnStmt, e, typeSyntax ast.Expr) (changes []change) {
	t, text := p.info.TypeOf(typeSyntax), p.Text(e)
	blank := change{node: s, Splice: Splice{Start: e.Pos(), End: e.End()}}
	add := func(c change, text, shown string) {
		c.Text, c.shownAfter = text, shown
		changes = append(changes, c)
	}
	operand := text
	if _, isBinary := e.(*ast.BinaryExpr); isBinary {
		operand = "(" + text + ")"
	}
	appendEach := func(tails ...string) {
		for _, tail := range tails {
			add(blank, operand+tail, "")
		}
	}
	_, isSlice := t.Underlying().(*types.Slice)
	switch {
	case has(t, types.IsString):
		appendEach(` + " "`)
		add(blank, `"~" + `+operand, "")
		for _, name := range []string{".ToUpper(", ".ToLower("} {
			if c := blank; types.Identical(t, types.Typ[types.String]) {
				pkg := p.importName(&c, "strings", e.Pos())
				add(c, pkg+name+text+")", "strings"+name+text+")")
			}
		}
	case p.Constant(e): // a number might no longer fit, and the constant operator changes it
	case has(t, types.IsInteger):
		appendEach(" + 1", " - 1")
	case has(t, types.IsFloat):
		appendEach(" * 1.00001", " * 1.002", " * 1.04")
	case has(t, types.IsBoolean):
		add(blank, "!"+operand, "")
	case !p.hasBuiltins(e.Pos(), "error nil len append copy make"):
	case p.isError(typeSyntax):
		c := blank
		other := p.importName(&c, "errors", e.Pos()) + `.New("another error")`
		c.probe = p.errorProbe(e, 0)
		add(c, "func(e error) error { if e != nil { e = "+other+" }; return e }("+text+")", "anotherError("+text+")")
	case isSlice && p.meansTheSame(typeSyntax, e.Pos()) && !p.spansLines(typeSyntax):
		fill := strings.NewReplacer("V", p.freshName("list"), "T", p.Text(typeSyntax))
		for _, n := range listNudges {
			add(blank, fill.Replace("func(V T) T { "+n[1]+" }(")+text+")", n[0]+"("+text+")")
		}
	}
	return changes
}

func (p *pass) hasBuiltins(pos token.Pos, names string) bool {
	for name := range strings.FieldsSeq(names) {
		if !p.Predeclared(name, pos) {
			return false
		}
	}
	return true
}

// reword lengthens the message of an error that a test can know by nothing else.
//
//	return errors.New("no room")    =>    return errors.New("no room ~")
func reword(p *pass, n ast.Node) []change {
	literal, callee := p.firstText(n)
	if fn, _ := p.Func(n); fn == nil || callee != "errors.New" && callee != "fmt.Errorf" ||
		strings.Contains(literal.Value, "%w") {
		return nil
	}
	return []change{lengthened(p, literal, " ~")}
}

// firstText returns a string literal, and the function whose first argument it is, if any.
func (p *pass) firstText(n ast.Node) (literal *ast.BasicLit, callee string) {
	literal, ok := n.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return nil, ""
	}
	if call, ok := p.Parent(n).(*ast.CallExpr); ok && call.Args[0] == n {
		callee = p.fullName(call)
	}
	return literal, callee
}

func lengthened(p *pass, literal *ast.BasicLit, more string) change {
	text := p.Text(literal)
	return replace(literal, text[:len(text)-1]+more+text[len(text)-1:])
}

// changeText lengthens a string, makes a mistake in a pattern, or drops a piece of a concatenation.
//
//	"kB"                          =>    "kB~"
//	regexp.MustCompile(`^\d+`)    =>    regexp.MustCompile(`\d+`)
//	number + unit                 =>    number + (unit)[:0]
func changeText(p *pass, n ast.Node) (changes []change) {
	if sum, ok := n.(*ast.BinaryExpr); ok && sum.Op == token.ADD && p.is(sum, types.IsString) && !p.Constant(sum.Y) {
		c := change{node: sum, Splice: Splice{sum.Y.Pos(), sum.Y.End(), "(" + p.Text(sum.Y) + ")[:0]"}, shownAfter: `""`}
		c.probe = p.probeWhen(func(v []string) string { return v[0] + ` != ""` }, sum.Y)
		return []change{c}
	}
	literal, callee := p.firstText(n)
	if literal == nil || p.isCompared(literal) || p.spansLines(literal) {
		return nil
	} else if !strings.HasPrefix(callee, "regexp.") {
		return []change{lengthened(p, literal, "~")}
	}
	text := p.Text(literal)
	for _, mistake := range regexmutants.Mutations(text[1:len(text)-1], text[0] == '`') {
		changes = append(changes, replace(literal, text[:1]+mistake+text[:1]))
	}
	return changes
}
