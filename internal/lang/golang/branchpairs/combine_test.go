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
func f(a, b bool, n int, u uint, s string, list []int) (x, y int) {
`+statements+`
return
}
func reset(list []int) { list[0] = 0 }`, nil))
	functions := NewFinder(p).Functions(p.FuncsIn(p.Code...)[0])
	if len(functions) != 1 {
		t.Fatalf("%s: %d functions", statements, len(functions))
	}
	fn = functions[0]
	return fn, fn.Branches[0], fn.Branches[len(fn.Branches)-1]
}

func TestWhichBranchesCanBeTakenInOneCall(t *testing.T) {
	for statements, want := range map[string]bool{
		"if a { x = 1 }; if b { x = 2 }":                      true,
		"if a { x = 1 } else if b { x = 2 }":                  false,
		"switch n { case 1: x = 1; case 2: x = 2 }":           false,
		"if a { x = 1; return }; if b { x = 2 }":              false,
		"if a { x = 1; if b { return } }; if b { x = 2 }":     false,
		"if a { x = 1 }; if !a { x = 2 }":                     false,
		"if n < 5 { x = 1 }; if n > 3 { x = 2 }":              true,
		"if n < 5 { x = 1 }; if n > 4 { x = 2 }":              false,
		"if u != 0 { x = 1 }; if u < 1 { x = 2 }":             false,
		"if n&1 != 0 { x = 1 }; if n&2 != 0 { x = 2 }":        true,
		"if n&3 == 0 { x = 1 }; if n&2 != 0 { x = 2 }":        false,
		"if n < 0 { n = 0 }; if n > 9 { n = 9 }":              false,
		`if a { s += "a" }; if s == "" { x = 2 }`:             false,
		`if a { s += "a" }; if s != "" { x = 2 }`:             true,
		"if a { reset(list) }; if list[0] > 0 { x = 2 }":      false,
		"for range n { if a { x++; break } }; if b { x = 2 }": true,
	} {
		if fn, first, last := ends(t, statements); fn.Follows(first, last) != want {
			t.Errorf("%s: got %v", statements, !want)
		}
	}
}

func TestHowBranchesAffectEachOther(t *testing.T) {
	for statements, want := range map[string]Coupling{
		"if a { x = 1 }; if b { x = 2 }":                                     BothWrite,
		"if a { reset(list) }; if b { list[0] = 2 }":                         BothWrite,
		"if a { x = 1 }; if b { y = x }":                                     Feeds,
		"if a { x = 1 }; if b { y = 2 }; _ = x + y":                          Join,
		"if a { x += 1 }; if b { x += 2 }":                                   BothAdd,
		"if a { x = 1 }; if b { y = 2 }":                                     Independent,
		"if a { x = 1 }; if b { x = 1 }":                                     Independent,
		"if a { x = 1 }; x = n; if b { x = 2 }":                              Independent,
		"if a { list = append(list, 1) }; if b { list = append(list, 2) }":   Independent,
		"if a { list = nil }; if b { list = append(list, 2) }; _ = list[1:]": BothAdd,
	} {
		fn, first, last := ends(t, statements)
		if got, _ := fn.CouplingOf(first, last); got != want {
			t.Errorf("%s: got %d, want %d", statements, got, want)
		}
	}
}

func TestThreeBranchesMayExcludeEachOtherThoughNoTwoDo(t *testing.T) {
	fn, first, last := ends(t, "if a { x = 1 }; if b { x = 2 }; if !a || !b { x = 3 }")
	middle := fn.Branches[1]
	if !fn.Follows(first, middle) || !fn.Follows(first, last) || fn.Together(first, middle, last) {
		t.Error("each two can be taken together, and the three cannot")
	}
}
