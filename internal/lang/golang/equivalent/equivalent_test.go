package equivalent_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/equivalent"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

func mutations(f *load.File) []operators.Mutation {
	found, _ := operators.Find(f, operators.Select(), []load.Module{loadtest.Module})
	return found
}

const head = `package m
import ("runtime"; "strings")
var _, _ = runtime.GOOS, strings.Index
type box struct { n int; next *box }
func (b box) size() int { return b.n }
func (b *box) Error() string { return "" }
type count int
func (c *count) add() { *c++ }
func touch() int
`

// Each row has an edit, a body in which it is proven to change nothing, and look-alikes in which it does.
var rows = [][]string{
	{"a < b => a <= b", "if a == b { return 0 }; if a < b { return 1 }",
		"if a == b { return 0 }; a++; if a < b { return 1 }",
		"if a == b { return 0 }; { a := n; if a < b { return 1 } }",
		"f := func() { a++ }; if a == b { return 0 }; f(); if a < b { return 1 }",
		"q := &a; if a == b { return 0 }; *q = n; if a < b { return 1 }",
		"if a == b { return 0 }; for range xs { if a < b { n++ }; a++ }",
		"if a == b { return 0 }; again: if a < b { a++; goto again }; n = a"},
	{"a < b => a <= b", "switch { case a == b: n = 1; case a < b: n = 2 }",
		"switch { case a < b: n = 2; case a == b: n = 1 }"},
	{"x < y => x <= y", "if x == y { return 0 }; if x < y { return 1 }", "if x < y { x = y }; n = int(1 / x)"},
	{"x >= y => true", "if x != x || y != y || x < y { return 0 }; if x >= y { return 1 }",
		"if x < y { return 0 }; if x >= y { return 1 }"},
	{"p.n > 0 => true", "if p.size() <= 0 { return 0 }; if p.n > 0 { return 1 }",
		"if p.n <= 0 { return 0 }; touch(); if p.n > 0 { return 1 }",
		"if p.n <= 0 { return 0 }; p.next.n = 0; if p.n > 0 { return 1 }",
		"if p.n > 0 { return 1 }; n = 1"},
	{"a+1 > a => true", "if a < b { if a+1 > a { return 1 } }", "if a+1 > a { return 1 }"},
	{"len(s) > a => len(s) >= a", "if len(s) > a { s = s[:a] }; n = len(s)", "if len(s) > a { s = s[1:] }; n = len(s)"},
	{"a > 0 => a >= 0", "if a > 0 { n += a }", "if a > 0 { n *= a }"},
	{"i >= 0 => true", "for i := range xs { if i >= 0 { n++ } }", "for i := 0; i < a; i-- { if i >= 0 { n++ } }"},
	{"len(xs) == 0 => false", "if len(xs) == 0 { return 0 }; sum := 0; for _, v := range xs { sum += v }; n = sum",
		"if len(xs) == 0 { return 0 }; sum := 1; for _, v := range xs { sum += v }; n = sum",
		"if len(xs) == 0 { return 0 }; n = xs[0] * 0"},
	{"len(m) > 0 => true", "if len(m) > 0 { for k := range m { n += k } }", "if len(m) > 0 { clear(m); touch() }"},
	{`s == "" => false`, `if s == "" { return 0 }; n = len(strings.ToLower(s))`, `if s == "" { return 0 }; n = int(s[0])`},
	{"xs == nil => false", "if xs == nil { return 0 }; n = len(xs)"},
	{"len(xs) == 0 => false", "", "if len(xs) == 0 { xs = nil }; if xs == nil { n = 1 }"},
	{"break => continue", "ok := false; for _, v := range xs { if v == a { ok = true; break } }; if ok { n = 1 }",
		"for i, v := range xs { if v == a { n = i; break } }",
		"for _, v := range xs { if a/v == 1 { n = 1; break } }",
		"for range xs { if touch() > 0 { n = 1; break } }",
		"for a > 0 { if b > 0 { n = 1; break } }",
		"for range c { n = 1; break }"},
	{"break => continue", "for i := 0; i < len(xs); i++ { if xs[i] == a { n = 1; break } }",
		"for i := 0; i <= a; i++ { if b > 0 { n = 1; break } }"},
	{"7 => 8", "k := 7; if a > 0 { k = a } else { k = b }; n = k", "k := 7; if a > 0 { k = a }; n = k",
		"k := 7; defer func() { p.n = k }(); touch(); k = a",
		"defer func() { recover() }(); n = 7; touch(); n = a"},
	{"n = 0 => ", "if a > 0 { n = 0 }", "for range xs { n = 0; n += a }"},
	{"a => 0", "if a == 0 { return a }", "if a == 0 { a++; return a }"},
	{"a => nil", "", "_ = func() any { if a == 0 { return a }; return nil }"},
	{"p => nil", "_ = func() *box { if p == nil { return p }; panic(0) }",
		"_ = func() error { if p == nil { return p }; panic(0) }"},
	{"n: a, => ", "if a == 0 { *p = box{n: a, next: p} }", "if a >= 0 { *p = box{n: a, next: p} }"},
	{"a > b => true", "if a > b { touch() } else { touch() }",
		"cs := []count{0, 0}; if cs[0] != cs[1] { return 0 }; if a > b { cs[0].add() } else { cs[1].add() }; n = int(cs[0])"},
	{"n++ => n--", "if len(s) < 0 { n++ }", `if runtime.GOOS == "none" { n++ }`},
}

func TestAProofTellsLookAlikesApart(t *testing.T) {
	source, first := head, strings.Count(head, "\n")+1
	type want struct {
		edit, body string
		proven     bool
	}
	var wants []want
	for _, row := range rows {
		for i, body := range row[1:] {
			if body != "" {
				source += fmt.Sprintf("func f%d(a, b int, x, y float64, s string, xs []int, m map[int]int, c chan int, p *box) "+
					"(n int) { %s; return n }\n", len(wants), body)
				wants = append(wants, want{row[0], body, i == 0})
			}
		}
	}
	found := mutations(loadtest.File(t, source))
	var prover equivalent.Prover
	for i, w := range wants {
		at := slices.IndexFunc(found, func(m operators.Mutation) bool {
			return m.Line == first+i && m.Original+" => "+m.Replacement == w.edit
		})
		if at < 0 {
			t.Errorf("%s: no mutant %s", w.body, w.edit)
		} else if because, _ := prover.Prove(found[at]); (because != "") != w.proven {
			t.Errorf("%s: %s: got %q", w.body, w.edit, because)
		}
	}
}

func TestAwkwardCodeCanBeTranslated(t *testing.T) {
	source, err := os.ReadFile("../operators/testdata/awkward.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	var prover equivalent.Prover
	for _, m := range mutations(loadtest.File(t, string(source))) {
		if because, likely := prover.Prove(m); because != "" && likely {
			t.Errorf("line %d is both proven and only likely", m.Line)
		}
	}
}
