package blindspots

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// mostReal is how many implementations an interface may have before it counts as one for plug-ins. A test's type is then one more of those, unless it is named like a double.
const mostReal = 3

var doubleName = regexp.MustCompile(`(?i)fake|mock|stub|spy|dummy|double`)

// A seam is one method of an interface, with both its sides.
type seam struct {
	abstract *types.Func
	reals    []*checks.Func
	doubles  []*checks.Func
	callers  []*caller
}

// funcs returns all that a finding at the seam is drawn from.
func (m *seam) funcs() []*checks.Func {
	funcs := slices.Concat(m.reals, m.doubles)
	for _, c := range m.callers {
		funcs = append(funcs, c.Func)
	}
	return funcs
}

func (s *study) findSeams() (seams []*seam) {
	var uses []checks.Use
	for _, double := range s.program.Doubles() {
		if double.Abstract.Pkg() == nil || !s.whole.Chosen[double.Abstract.Pkg().Path()] && !s.chosen(double.File) {
			continue
		}
		if uses == nil {
			uses = checks.UsesIn(slices.Concat(s.program.Code, s.program.Tests))
		}
		reals := s.realsOf(double, uses)
		if len(reals) == 0 || (len(reals) > mostReal || s.askedFor(double.Interface)) && !doubleName.MatchString(checks.Short(double.Object)) {
			continue
		}
		at := slices.IndexFunc(seams, func(m *seam) bool { return m.abstract == double.Abstract })
		if at < 0 {
			at, seams = len(seams), append(seams, &seam{abstract: double.Abstract, reals: reals, callers: s.callersOf(double.Abstract)})
		}
		if !slices.Contains(seams[at].doubles, double.Func) {
			seams[at].doubles = append(seams[at].doubles, double.Func)
		}
	}
	return seams
}

// askedFor reports whether the code tests values for an interface, as it does for one that plug-ins may have.
func (s *study) askedFor(face types.Type) bool {
	for _, f := range s.program.Code {
		for n := range ast.Preorder(f.Syntax) {
			var asked []ast.Expr
			if assertion, ok := n.(*ast.TypeAssertExpr); ok && assertion.Type != nil {
				asked = []ast.Expr{assertion.Type}
			} else if clause, ok := n.(*ast.CaseClause); ok {
				asked = clause.List
			}
			if slices.ContainsFunc(asked, func(e ast.Expr) bool {
				return f.Package.Info.Types[e].IsType() && types.Identical(f.Package.Info.TypeOf(e), face)
			}) {
				return true
			}
		}
	}
	return false
}

// realsOf returns the methods that a double stands in for: those of the types that are put into its interface.
// If none is, as in a library, any that fit count; but not for another module's interface, which many fit by chance.
func (s *study) realsOf(double checks.Double, uses []checks.Use) (reals []*checks.Func) {
	var fitting []*checks.Func
	face := double.Interface.Underlying().(*types.Interface)
	for _, f := range s.program.Code {
		for _, fn := range s.program.In(f) {
			named := checks.Receiver(fn.Object)
			if fn.Name.Name != double.Name.Name || named == nil || doubleName.MatchString(named.Obj().Name()) || named.TypeParams() == nil && !types.Implements(types.NewPointer(named), face) {
				continue
			}
			if slices.ContainsFunc(uses, func(u checks.Use) bool {
				return u.Type == named.Origin() && types.Identical(u.Interface, double.Interface)
			}) {
				reals = append(reals, fn)
			} else if named.TypeParams() == nil {
				fitting = append(fitting, fn)
			}
		}
	}
	if !slices.ContainsFunc(s.program.Code, func(f *load.File) bool { return f.Package.Types == double.Abstract.Pkg() }) {
		return nil
	} else if len(reals) == 0 {
		return fitting
	}
	return reals
}
