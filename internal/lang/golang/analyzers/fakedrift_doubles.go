package analyzers

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// maxReals is how many implementations an interface may have before it counts as one for plug-ins.
// A test's type is then one more of those, unless it is named like a double.
const maxReals = 3

var (
	doubleName = regexp.MustCompile(`(?i)fake|mock|stub|spy|dummy|double`)
	// notReal also matches a type that is there to do nothing.
	notReal = regexp.MustCompile(doubleName.String() + `|^(no_?op|nop|null|discard)`)
	// failsOnPurpose matches the name of a double that is made to bring about a failure.
	failsOnPurpose = regexp.MustCompile(`(?i)^\W*(panic|err|fail|broken|bad|faulty|flaky)|(panic|err|fail)\w*\.`)
)

// A doubledMethod is a method of an interface that has both real implementations and doubles.
type doubledMethod struct {
	abstract *types.Func
	reals    []*typed.Func
	doubles  []*typed.Func
	callers  []*caller
}

// funcs returns all that a finding about the method is drawn from.
func (m *doubledMethod) funcs() []*typed.Func {
	funcs := slices.Concat(m.reals, m.doubles)
	for _, c := range m.callers {
		funcs = append(funcs, c.Func)
	}
	return funcs
}

func (r *recording) doubledMethods() (methods []*doubledMethod) {
	p := r.program
	conversions := sync.OnceValue(func() []typed.Conversion { return typed.Conversions(p.Files()) })
	for _, double := range p.Doubles() {
		// Many types fit another module's interface by chance.
		pkg := double.Abstract.Pkg()
		isOwn := slices.ContainsFunc(p.Code, func(f *load.File) bool { return f.Package.Types == pkg })
		if !isOwn || !r.whole.Chosen[pkg.Path()] && !r.isChosen(double.File) {
			continue
		}
		reals := realsOf(p, double, conversions())
		isPlugIn := !doubleName.MatchString(double.Short()) &&
			(len(reals) > maxReals || isTestedFor(p, double.Interface))
		if len(reals) == 0 || isPlugIn {
			continue
		}
		at := slices.IndexFunc(methods, func(m *doubledMethod) bool { return m.abstract == double.Abstract })
		if at < 0 {
			callers := callersOf(p, double.Abstract)
			methods = append(methods, &doubledMethod{double.Abstract, reals, []*typed.Func{double.Func}, callers})
		} else if !slices.Contains(methods[at].doubles, double.Func) {
			methods[at].doubles = append(methods[at].doubles, double.Func)
		}
	}
	return methods
}

// isTestedFor reports whether the code asks whether values have an interface, as it does for one that plug-ins may.
func isTestedFor(p *typed.Program, face types.Type) bool {
	return slices.ContainsFunc(p.Code, func(f *load.File) bool {
		isIt := func(e ast.Expr) bool {
			return f.Package.Info.Types[e].IsType() && types.Identical(f.Package.Info.TypeOf(e), face)
		}
		return typed.Has(f.Syntax, func(e *ast.TypeAssertExpr) bool { return isIt(e.Type) }) ||
			typed.Has(f.Syntax, func(c *ast.CaseClause) bool { return slices.ContainsFunc(c.List, isIt) })
	})
}

// realsOf returns the methods that a double stands in for: those of the types that are put into its interface.
// If none is, as in a library, any that implement it count.
func realsOf(p *typed.Program, double typed.Double, conversions []typed.Conversion) (reals []*typed.Func) {
	var unconverted []*typed.Func
	for _, fn := range p.FuncsIn(p.Code...) {
		named := typed.Receiver(fn.Object)
		if fn.Name.Name != double.Name.Name || named == nil || notReal.MatchString(named.Obj().Name()) {
			continue
		}
		isGeneric := named.TypeParams() != nil
		if !isGeneric && !typed.Implements(named, double.Interface) {
			continue
		}
		if slices.ContainsFunc(conversions, typed.Conversion{Type: named.Origin(), Interface: double.Interface}.Equal) {
			reals = append(reals, fn)
		} else if !isGeneric {
			unconverted = append(unconverted, fn)
		}
	}
	if len(reals) == 0 {
		return unconverted
	}
	return reals
}
