package witness

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// These match the paths of standard packages, and the full names of their members.
var (
	harmlessPackage = regexp.MustCompile(`^(bufio|bytes|cmp|errors|fmt|html|io|iter|maps|path|reflect|slices|sort|` +
		`strconv|strings|unique|unsafe|net/(netip|url|mail|textproto)|text/(scanner|tabwriter)|go/(ast|token|scanner)|` +
		`(compress|container|encoding|hash|regexp|unicode|image)(/.*)?|math(/big|/bits|/cmplx)?|sync(/atomic)?|` +
		`crypto/(md5|sha\d+|hmac|subtle))$`)
	harmlessMember = regexp.MustCompile(`^\(?\*?(time\.([A-Z]\w*\)\.\w+|Date|Unix\w*|Parse\w*|FixedZone|UTC)|` +
		`path/filepath\.(Base|Clean|Dir|Ext|FromSlash|Is\w+|Join|Match|Rel|Split\w*|ToSlash|VolumeName)|` +
		`net\.(Parse\w+|IP\w*(\)\.\w+)?|CIDRMask|(Split|Join)HostPort|HardwareAddr\)\.\w+)|` +
		`net/http\.(Header\)\.\w+|StatusText|CanonicalHeaderKey)|(os|io/fs)\.(Err\w+|Is\w+|Expand|FileMode\)\.\w+)|` +
		`context\.(Background|TODO|WithValue|Context\)\.\w+|Canceled|DeadlineExceeded)|` +
		`log\.Print\w*|log/slog\.(Debug|Info|Warn|Error)\w*)$`)
	harmfulMember = regexp.MustCompile(`^\(?\*?(fmt\.(Print|Scan)\w*|io\.Pipe|hash/maphash\..*|` +
		`(sync\.(WaitGroup|Cond)|time\.(Timer|Ticker))(\)\.\w+)?)$`)
	// readOnly matches the types whose methods leave a variable as callers know it.
	readOnly = regexp.MustCompile(`^\*?(regexp\.Regexp|strings\.Replacer|time\.Location|` +
		`math/big\.\w+|encoding/base\d+\.Encoding)$`)
)

// isOutside reports whether a node could see or change anything but the values of its call.
// What it misses of a package's own variables, the search notices when they have changed.
func (g *graph) isOutside(f *load.File, n ast.Node) bool {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SelectStmt, *ast.SendStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.RangeStmt:
		_, isChannel := f.Underlying(n.X).(*types.Chan)
		return isChannel
	case *ast.Ident:
		switch object := f.Package.Info.Uses[n].(type) {
		case *types.Func:
			return g.isForeignAndHarmful(object, object.FullName())
		case *types.Var:
			return object.Kind() == types.PackageVar &&
				(changeBy(f, n) != nil && !g.fills[n] ||
					g.isForeignAndHarmful(object, object.Pkg().Path()+"."+object.Name()))
		}
	}
	return false
}

func (g *graph) isForeignAndHarmful(object types.Object, name string) bool {
	switch pkg := object.Pkg(); {
	case pkg == nil || pkg == g.pkg.Types:
		return false
	case g.program.Standard[pkg.Path()]:
		return isHarmfulStandard(pkg.Path(), name)
	default:
		return g.isHarmfulMember(pkg.Path(), object.Name())
	}
}

func isHarmfulStandard(path, fullName string) bool {
	return harmfulMember.MatchString(fullName) ||
		!harmlessPackage.MatchString(path) && !harmlessMember.MatchString(fullName)
}

// isHarmful reports whether a package imports anything that could touch the world.
func (g *graph) isHarmful(path string) bool {
	if g.program.Standard[path] || path == "C" {
		return !harmlessPackage.MatchString(path)
	}
	harmful, known := g.harmful[path]
	if !known {
		imports, listed := g.program.Imports[path]
		harmful = !listed || slices.ContainsFunc(imports, g.isHarmful)
		g.harmful[path] = harmful
	}
	return harmful
}

// changeBy returns the statement, call or method by which a mention of a variable plainly changes it, or something
// that it leads to; or nil.
func changeBy(f *load.File, mention *ast.Ident) ast.Node {
	for e := ast.Expr(mention); ; e = f.Parent(e).(ast.Expr) {
		changes := false
		switch parent := f.Parent(e).(type) {
		case *ast.ParenExpr, *ast.StarExpr:
			continue
		case *ast.IndexExpr:
			if parent.X == e {
				continue
			}
		case *ast.SliceExpr:
			if parent.X == e {
				continue
			}
		case *ast.SelectorExpr:
			method, isMethod := f.Package.Info.Uses[parent.Sel].(*types.Func)
			if !isMethod {
				continue
			}
			receiver := method.Signature().Recv().Type()
			_, byPointer := receiver.(*types.Pointer)
			changes = byPointer && !readOnly.MatchString(receiver.String())
		case *ast.AssignStmt:
			changes = slices.Contains(parent.Lhs, e)
		case *ast.CallExpr:
			changes = slices.Contains([]string{"delete", "clear", "copy"}, f.Builtin(parent)) && parent.Args[0] == e
		case *ast.IncDecStmt:
			changes = true
		}
		if !changes {
			return nil
		}
		return f.Parent(e)
	}
}
