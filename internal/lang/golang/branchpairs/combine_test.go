package branchpairs

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed/typedtest"
)

// ends returns a function with some statements, and its first and last branch.
func ends(t *testing.T, statements string) (fn *Function, first, last *Branch) {
	t.Helper()
	p := typed.New(typedtest.Load(t, `-- a.go --
package m
func f(a, b bool, n int, u uint, s string, list []int, o *Out, all []*Out) (x, y int) {
`+statements+`
return
}
func reset(list []int) { list[0] = 0 }
func put(n *int, value int) { *n = value }
func parse(s string) In { return In{n: len(s)} }
type In struct{ n int; m map[string]int }
type Out struct{ In }
func (o *Out) set(key string) { o.m[key] = 1 }
func (o *Out) ready() { if o.m == nil { o.m = map[string]int{} } }
func (o *Out) descend(n int) { o.n = n; defer func() { o.n = 0 }() }
func (o *Out) move(n int) { o.n = n }
func (o *Out) far(n int) { o.move(n) }`, nil))
	functions := NewFinder(p).Functions(p.FuncsIn(p.Code...)[0])
	if len(functions) != 1 {
		t.Fatalf("%s: %d functions", statements, len(functions))
	}
	fn = functions[0]
	return fn, fn.Branches[0], fn.Branches[len(fn.Branches)-1]
}

func TestWhichBranchesCanBeTakenInOneCall(t *testing.T) {
	for statements, want := range map[string]bool{
		"if a { x = 1 }; if b { x = 2 }":                              true,
		"if a { x = 1 } else if b { x = 2 }":                          false,
		"switch n { case 1: x = 1; case 2: x = 2 }":                   false,
		"if a { x = 1; return }; if b { x = 2 }":                      false,
		"if a { x = 1; if b { return } }; if b { x = 2 }":             false,
		"if a { x = 1 }; if !a { x = 2 }":                             false,
		"if n < 5 { x = 1 }; if n > 3 { x = 2 }":                      false,
		"c := n < 5; if c { x = 1 }; if n > 9 { x = 2 }":              false,
		"if a && b { return }; if a { x = 1 }; if b { x = 2 }":        false,
		"if n < 0 { return }; if n > 5 { x = 1 }; if b { x = 2 }":     true,
		"if a { x = 1 }; if a { return }; if b { x = 2 }":             false,
		"if a { x, y = 1, 1 }; if y > 0 { return }; if b { x = 2 }":   false,
		"switch n { case 1: x = 1; default: return }; if b { x = 2 }": true,
		"if a { x = 1 } else { b = true }; if b { x = 2 }":            false,
		`if a { s += "a" }; if s == "" { x = 2 }`:                     false,
		`if a { s = "{}" }; if p := parse(s); p.n > 0 { x = 2 }`:      false,
		"if a { x++ }; if x < 1 { x = 7 }":                            false,
		"x = n; if a { x -= 5 }; if x > 9 { x = 9 }":                  true,
		"if a { reset(list) }; if list[0] > 0 { x = 2 }":              false,
		"for range n { if a { x++; break } }; if b { x = 2 }":         true,
	} {
		if fn, first, last := ends(t, statements); fn.Follows(first, last) != want {
			t.Errorf("%s: got %v", statements, !want)
		}
	}
}

func TestHowBranchesAffectEachOther(t *testing.T) {
	for statements, want := range map[string]Coupling{
		"if a { x = 1 }; if b { x = 2 }":                                                           Conflict,
		"if a { x -= x / 10 }; if b { x += 2 }":                                                    Conflict,
		"if a { x *= 2 }; if b { x += 2 }":                                                         Conflict,
		"if a { x -= 5 }; if b { return x / 2, 0 }":                                                Conflict,
		"if a { reset(list) }; if b { list[0] = 2 }":                                               Conflict,
		"for i := range list { if a { list[i] = 1 }; if b { list[i] = 2 } }":                       Conflict,
		"if a { o.n = 1 }; if b { o.In.n = 2 }":                                                    Conflict,
		"p := &x; if a { *p = 1 }; if b { x = 2 }":                                                 Conflict,
		"if a { put(&x, 1) }; if b { put(&x, 2) }":                                                 Conflict,
		"if a { for _, o := range all { o.n -= 5 } }; if b { for _, o := range all { o.n /= 2 } }": Conflict,
		"if a { x = 1 }; x = x * 2; if b { x = x * 3 }":                                            Conflict,
		"if a { list = append(list, 1) }; if b { list = nil }":                                     Meet,
		"if a { x = 1 }; if b { y = 2 * x }":                                                       Meet,
		"if a { x = 1 }; if b { y = 2 }; _ = x + y":                                                Meet,
		"if a { x += 1 }; if b { x = x + 2 }":                                                      Meet,
		"if a { s = s[1:] }; if b { s = s[:1] }":                                                   Meet,
		"if a { x = 1 }; if b { y = 2 }":                                                           Independent,
		"if a { x = 1 }; if b { x = 1 }":                                                           Independent,
		"if a { x = 1 }; x = n; if b { x = 2 }":                                                    Independent,
		"for range n { if a { x = 1 }; if b { x = 2 } }":                                           Independent,
		"if n == 0 { n, y = 10, 1 }; if b { n *= 2 }":                                              Independent,
		`if a { s = "a" }; if b { s += "b" }`:                                                      Independent,
		"if a { x = 1 }; if n > 0 { x = 7 } else { x = 8 }; if b { x *= 2 }":                       Independent,
		"if a { list = nil }; for i := range list { if b { list[i] = 0 } }":                        Independent,
		"if a { list[0] = 1 }; if b { list[n] = 2 }":                                               Independent,
		`if a { o.set("a") }; if b { o.set("b") }`:                                                 Independent,
		"if a { o.ready(); x = 1 }; if b { o.ready(); y = 1 }":                                     Independent,
		"if a { o.descend(1); x = 1 }; if b { o.descend(2); y = 1 }":                               Independent,
		"if a { o.far(1) }; if b { o.far(2) }":                                                     Independent,
		"if a { o.move(1) }; o.move(2); if b { o.move(3) }":                                        Independent,
		"if a { u |= 1 }; if b { u |= 2 }":                                                         Independent,
		"if a { list = append(list, 1) }; if b { list = append(list, 2) }":                         Independent,
	} {
		fn, first, last := ends(t, statements)
		if got, _ := fn.CouplingOf(first, last); got != want {
			t.Errorf("%s: got %d, want %d", statements, got, want)
		}
	}
}
