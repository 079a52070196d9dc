package operators

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"regexp"
	"strings"
)

// loosenMatch lets a longer string pass for a constant.
//
//	s == "x"    =>    strings.HasPrefix(s, "x")     and    strings.Contains(s, "x")
//	s != "x"    =>    !strings.HasPrefix(s, "x")    and    !strings.Contains(s, "x")
func loosenMatch(p *pass, n ast.Node) []change {
	e, ok := n.(*ast.BinaryExpr)
	if !ok || e.Op != token.EQL && e.Op != token.NEQ || p.Constant(e) || !p.isPlainBool(e) || p.spansLines(e) {
		return nil
	}
	subject, wanted := e.X, e.Y
	if p.Constant(subject) {
		subject, wanted = wanted, subject
	}
	value := p.info.Types[wanted].Value
	if value == nil || value.Kind() != constant.String || !p.is(subject, types.IsString) {
		return nil
	}
	text := constant.StringVal(value)
	if !looksLikeKey(text) || p.hasFixedLength(subject) || !p.Predeclared("string", e.Pos()) {
		return nil
	}
	var changes []change
	for _, looser := range []struct {
		name    string
		matches func(s, part string) bool
	}{{"HasPrefix", strings.HasPrefix}, {"Contains", strings.Contains}} {
		newlyMatches := func(member string) bool { return member != text && looser.matches(member, text) }
		if p.isEnumWithout(wanted, newlyMatches) {
			continue
		}
		c := replace(e, "")
		pkg := p.importName(&c, "strings", e.Pos())
		call := func(s string) string {
			return "." + looser.name + "(" + p.asString(subject, s) + ", " + p.asString(wanted, p.Text(wanted)) + ")"
		}
		c.Text = not(e.Op == token.NEQ) + pkg + call(p.Text(subject))
		c.shownAfter = not(e.Op == token.NEQ) + "strings" + call(p.Text(subject))
		differs := func(v []string) string { return v[0] + " != (" + p.Text(wanted) + ") && " + pkg + call(v[0]) }
		c.probe = p.probeWhen(differs, subject)
		changes = append(changes, c)
	}
	return changes
}

var plainValue = regexp.MustCompile(`^([-+]?\d+[a-z]*|true|false)$`)

// looksLikeKey reports whether text is like a name or a key, which a longer one
// could start with. A sentence is not, and nor are "0s", "true", "[]" and "<nil>".
func looksLikeKey(text string) bool {
	if plainValue.MatchString(text) {
		return false
	}
	return text != "" && !strings.ContainsAny(text, " \t\r\n") && !strings.ContainsAny(text[len(text)-1:], `)]}>"'`)
}

// hasFixedLength reports whether e is one character, or is cut to a length, as
// in s[:2], s[i:i+2] and s[len(s)-2:].
func (p *pass) hasFixedLength(e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		l := p.local(e)
		return l != nil && !l.changes && l.value != nil && p.hasFixedLength(l.value)
	case *ast.CallExpr:
		if p.Conversion(e) {
			return p.is(e.Args[0], types.IsInteger) || p.hasFixedLength(e.Args[0])
		}
		return strings.HasPrefix(p.fullName(e), "strings.To") && p.hasFixedLength(e.Args[0])
	case *ast.SliceExpr:
		if e.High == nil {
			from, ok := e.Low.(*ast.BinaryExpr)
			return ok && from.Op == token.SUB && p.Constant(from.Y)
		}
		to, ok := e.High.(*ast.BinaryExpr)
		return p.Constant(e.High) || ok && to.Op == token.ADD && p.Constant(to.Y) && e.Low != nil && p.same(to.X, e.Low)
	}
	return false
}

// isEnumWithout reports whether e is one of several constants of a named type, of which none would newly match.
func (p *pass) isEnumWithout(e ast.Expr, matches func(string) bool) bool {
	named, ok := types.Unalias(p.info.TypeOf(e)).(*types.Named)
	if _, isLiteral := e.(*ast.BasicLit); !ok || isLiteral {
		return false
	}
	all := members(named)
	for _, member := range all {
		if matches(constant.StringVal(member.Val())) {
			return false
		}
	}
	return len(all) > 1
}

// asString returns text, which stands for e, as a plain string.
func (p *pass) asString(e ast.Expr, text string) string {
	_, isLiteral := e.(*ast.BasicLit)
	if isLiteral || types.Identical(types.Default(p.info.TypeOf(e)), types.Typ[types.String]) {
		return text
	}
	return "string(" + text + ")"
}
