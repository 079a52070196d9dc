package typed

import (
	"go/ast"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed/typedtest"
)

func TestEachCallHasTheEffectThatItsCommentNames(t *testing.T) {
	p := New(typedtest.Load(t, `-- a_test.go --
package m
import "testing"
type logger interface { Errorf(string, ...any); Infof(string, ...any) }
type handle interface { Errorf(string, ...any) }
func die(t *testing.T) { t.Fatal() }
func same(t *testing.T, a, b int) { if a != b { die(t) } }
func must(t *testing.T, err error) { if err != nil { t.Fatal(err) } }
func outer(t *testing.T) { same(t, 1, 2) }
func TestA(t *testing.T) {
	var l logger
	var h handle
	t.Log() // harmless
	l.Errorf("") // harmless
	h.Errorf("") // fails
	die(t) // fails
	outer(t) // helper
	must(t, nil) // helper setup
}`, nil))
	funcs := p.FuncsIn(p.Tests...)
	test := funcs[len(funcs)-1]
	f := test.File
	for call := range Calls(test.Body) {
		got := []string{"harmless", "fails", "asserts", "helper"}[p.EffectOf(f, call)]
		if p.IsSetup(f, call) {
			got += " setup"
		}
		if line := strings.Split(string(f.Source), "\n")[f.Line(call.Pos())-1]; !strings.HasSuffix(line, "// "+got) {
			t.Errorf("%s: got %s", line, got)
		}
	}
}

func TestADoubleIsATestsTypeThatIsPutIntoAnInterface(t *testing.T) {
	archive := "-- a.go --\npackage m\ntype I interface{ M() }\ntype real int\nfunc (real) M() {}\n" +
		"-- a_test.go --\npackage m\n"
	want := []string{"arg.M", "assigned.M", "field.M", "item.M", "result.M", "sent.M", "variadic.M"}
	for _, name := range append(slices.Clone(want), "unused.M") {
		name = strings.TrimSuffix(name, ".M")
		archive += "type " + name + " int\nfunc (" + name + ") M() {}\n"
	}
	archive += `func f(i I, more ...I) I {
		f(arg(0), real(0), variadic(0))
		i = assigned(0)
		_, _, _ = struct{ I I }{I: field(0)}, []I{item(0)}, unused(0)
		make(chan I) <- sent(0)
		return result(0)
	}`
	var got []string
	for _, d := range New(typedtest.Load(t, archive, nil)).Doubles() {
		got = append(got, d.Short())
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestAPackageIsTestCodeByItsNameOrItsImports(t *testing.T) {
	pkg := typedtest.Load(t, "-- a.go --\npackage m", nil).Packages[0]
	for _, c := range []struct {
		path, imports string
		want          bool
	}{{"m/fakes", "os", true}, {"m/kit", "testing", true}, {"m/kit", "os", false}, {"m", "testing", false}} {
		pkg.ImportPath = c.path
		if looksLikeTestSupport(pkg, []string{c.imports}) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestTakingAnAddressCountsAsAnAssignment(t *testing.T) {
	f := typedtest.Load(t, "-- a.go --\npackage m\nfunc f() { x := 1; x++; _ = &x }", nil).Packages[0].Files[0]
	first := f.Syntax.Decls[0].(*ast.FuncDecl).Body.List[0].(*ast.AssignStmt)
	all := Assignments(f, f.Syntax)[ObjectOf(f, first.Lhs[0])]
	if len(all) != 3 || all[0].Value != first.Rhs[0] || all[1].Value != nil || all[2].Value != nil {
		t.Errorf("got %+v", all)
	}
}
