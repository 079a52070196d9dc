package writer

// This file tells what nobody should pin from what the code means to do.

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

var (
	manyDigits = regexp.MustCompile(`^\D{0,4}\d{11,}\D{0,4}$`)
	decimals   = regexp.MustCompile(`\d[.,](\d+)`)
)

// isTame reports whether a person might have written the example: it is short, with no odd letters or vast floats.
// A string of many digits serves only to be refused.
func (e *example) isTame() bool {
	const longest, largest = 400, 1e18
	isOdd := func(r rune) bool { return !unicode.IsGraphic(r) && !unicode.IsSpace(r) || r == utf8.RuneError }
	return e.body.End()-e.body.Pos() <= longest && !typed.Has(e.Syntax, func(l *ast.BasicLit) bool {
		v := constant.MakeFromLiteral(l.Value, l.Kind, 0)
		if number, _ := constant.Float64Val(constant.ToFloat(v)); l.Kind == token.FLOAT {
			return number > largest || typed.Contains(e.body, l) && e.roundsHalfway(l.Value)
		}
		call, _ := e.Parent(l).(*ast.CallExpr)
		if v.Kind() != constant.String || call != nil && e.Conversion(call) && typed.Is[*types.Slice](e.typeOf(call)) {
			return false
		}
		isDetour := call != nil && typed.Callee(e.File, call) != e.subject && !e.leadsTo(call)
		return strings.ContainsFunc(constant.StringVal(v), isOdd) || isDetour && manyDigits.MatchString(constant.StringVal(v))
	})
}

// leadsTo reports whether a call makes the receiver of the last one.
func (e *example) leadsTo(call *ast.CallExpr) bool {
	method, ok := e.call.Fun.(*ast.SelectorExpr)
	if !ok {
		return call == e.call
	}
	from, _ := e.origin(method.X)
	return from == call || call == e.call
}

// roundsHalfway reports whether the result drops just the last digit of a float, which is a 5 that no float holds
// exactly. Then the error of the binary form decides.
func (e *example) roundsHalfway(literal string) bool {
	f, _ := strconv.ParseFloat(literal, 64)
	exact, ok := new(big.Rat).SetString(literal)
	_, digits, _ := strings.Cut(strconv.FormatFloat(f, 'f', -1, 64), ".")
	if e.want == nil || !ok || !strings.HasSuffix(digits, "5") || exact.Cmp(new(big.Rat).SetFloat64(f)) == 0 {
		return false
	}
	return slices.ContainsFunc(decimals.FindAllStringSubmatch(e.Text(e.want)+" "+e.mutated, -1), func(m []string) bool {
		return len(m[1]) == len(digits)-1
	})
}

// makesTextOfNothing reports whether the example gets some text for an empty string that its function never asks about,
// as the plural of "" is "s".
func (p *Project) makesTextOfNothing(e *example) bool {
	fn := typed.Callee(e.File, e.call)
	if e.want == nil || !strings.HasPrefix(e.Text(e.want), `"`) || e.Text(e.want) == `""` {
		return false
	}
	for i, arg := range e.call.Args[:min(len(e.call.Args), fn.Signature().Params().Len())] {
		name := regexp.QuoteMeta(fn.Signature().Params().At(i).Name())
		asks := regexp.MustCompile(`\b` + name + `\)* *([!=]= *""|([!=]=|>) *0\b|< *1\b)|switch ` + name + `\b`)
		if e.Text(arg) == `""` && !p.anyCalled(e.File, e.call, func(f *load.File, n ast.Node) bool {
			return asks.MatchString(f.Text(n))
		}) && !slices.ContainsFunc(e.call.Args, func(other ast.Expr) bool {
			return e.Text(other) != `""` && typed.IsBasic(e.typeOf(other), types.IsString)
		}) {
			return true
		}
	}
	return false
}

// anyCalled reports whether a test holds for one of the project's functions that some code calls, also through others.
func (p *Project) anyCalled(f *load.File, root ast.Node, test func(*load.File, ast.Node) bool) bool {
	seen := map[*types.Func]bool{}
	var visit func(*load.File, ast.Node) bool
	visit = func(f *load.File, root ast.Node) bool {
		return typed.Has(root, func(call *ast.CallExpr) bool {
			fn := typed.Callee(f, call)
			if fn == nil || seen[fn] || p.fileOf(fn) == nil {
				return false
			}
			seen[fn] = true
			own := p.fileOf(fn)
			return slices.ContainsFunc(own.Syntax.Decls, func(d ast.Decl) bool {
				decl, ok := d.(*ast.FuncDecl)
				return ok && decl.Name.Pos() == fn.Pos() && (test(own, decl) || visit(own, decl))
			})
		})
	}
	return visit(f, root)
}

// isErrorWording reports whether a value, as source text, may hold the words of an error that some code has come by.
func (p *Project) isErrorWording(value string, f *load.File, root ast.Node) bool {
	spellsOut := func(f *load.File, n ast.Node) bool {
		return typed.Has(n, func(call *ast.CallExpr) bool {
			isError := func(e ast.Expr) bool { return typed.IsError(f.Package.Info.TypeOf(e)) }
			method, ok := call.Fun.(*ast.SelectorExpr)
			return ok && method.Sel.Name == "Error" && len(call.Args) == 0 ||
				strings.HasPrefix(typed.CalleeName(f, call), "fmt.Sprint") && slices.ContainsFunc(call.Args, isError)
		})
	}
	isOwnText := func(f *load.File, n ast.Node) bool {
		return typed.Has(n, func(l *ast.BasicLit) bool {
			_, isArgument := f.Parent(l).(*ast.CallExpr)
			return l.Value == value && !isArgument
		})
	}
	hasWords := strings.Contains(value, `"`) && strings.ContainsFunc(value[strings.Index(value, `"`):], unicode.IsLetter)
	return hasWords && (spellsOut(f, root) || p.anyCalled(f, root, spellsOut) && !p.anyCalled(f, root, isOwnText))
}

// fitToPin returns a value that a probe has seen, as a file would spell it; or "". It came of some code.
func (p *Project) fitToPin(h *home, got string, t types.Type, f *load.File, code ast.Node) string {
	if got == "" || len(got) > longestValue || strings.Contains(got, `\x`) || p.isErrorWording(got, f, code) {
		return ""
	} else if named := typed.NamedOf(t); named != nil && named.Obj().Pkg() != nil {
		return constantFor(h, named, got)
	}
	return got
}
