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
	minusZero  = regexp.MustCompile(`^"-0([.,]0+)?"$`)
	decimals   = regexp.MustCompile(`\d[.,](\d+)`)
)

// isAccident reports whether an example shows what the code only happens to do.
func (p *Project) isAccident(e *example, got string) bool {
	return !e.isTame() || minusZero.MatchString(got) || p.makesTextOfNothing(e) || p.isErrorWording(got, e.File, e.body)
}

// isTame reports whether a person might have written the example: it is short, with no odd letters or vast floats.
// Nor does it parse a string of many digits only to make an argument.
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
		text := constant.StringVal(v)
		isDetour := call != nil && slices.ContainsFunc(e.call.Args, func(arg ast.Expr) bool {
			from, _ := e.origin(arg)
			return from == call
		})
		return strings.ContainsFunc(text, isOdd) || isDetour && manyDigits.MatchString(text)
	})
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

// makesTextOfNothing reports whether the example gets some text though all its strings are empty, and the code never
// asks whether one of them is. The plural of "" is "s" in that way.
func (p *Project) makesTextOfNothing(e *example) bool {
	parameters := typed.Callee(e.File, e.call).Signature().Params()
	hasText := func(x ast.Expr) bool { return e.Text(x) != `""` && typed.IsBasic(e.typeOf(x), types.IsString) }
	if e.want == nil || !hasText(e.want) || slices.ContainsFunc(e.call.Args, hasText) {
		return false
	}
	for i, arg := range e.call.Args[:min(len(e.call.Args), parameters.Len())] {
		name := parameters.At(i).Name()
		question := regexp.MustCompile(`\b` + name + `\)* *([!=]= *""|([!=]=|>) *0\b|< *1\b)|switch ` + name + `\b`)
		asks := func(f *load.File, n ast.Node) bool { return question.MatchString(f.Text(n)) }
		if e.Text(arg) == `""` && !p.anyCalled(e.File, e.call, asks) {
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
	_, text, _ := strings.Cut(value, `"`)
	hasWords := strings.ContainsFunc(text, unicode.IsLetter)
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
