package operators_test

import (
	"slices"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
)

func TestOnlyProvenEquivalentsAreLeftOut(t *testing.T) {
	const head = `package m
import ("strconv"; "strings")
var _, _ = strconv.Itoa, strings.Index
func f[T any](a, b int, u uint, x, y float64, s string, m map[int]int, g func() int) (r T, n int) {
`
	for _, c := range []struct{ operator, replacement, dropped, kept string }{
		{"constant", "-1", "_ = len(s) < 0", "_ = a < 0"},
		{"constant", "2", `_ = strings.Replace(s, s, s, -1) == s`, `_ = strings.Replace(s, s, s, 1) == s`},
		{"constant", "2", `if strings.Index(s, "x") == -1 { n++ }`, `_ = strings.Index(s, "x") == -1`},
		{"constant", "2", `if i := strings.Index(s, "x"); i == -1 { n++ }`, `if i := strings.Index(s, "x"); i == -1 { i-- }`},
		{"constant", "2", "_ = strconv.FormatFloat(x, 'g', -1, 64)", "_ = strconv.FormatFloat(x, 'g', 1, 64)"},
		{"constant", "65", "strconv.ParseFloat(s, 64)", "strconv.ParseInt(s, 10, 64)"},
		{"constant", "3", "_ = strings.SplitN(s, s, 2)[0]", "_ = strings.SplitN(s, s, 2)[1]"},
		{"boundary", "len(s) >= 0", "if len(s) > 0 { n++ }", "_ = len(s) > 0"},
		{"boundary", "0 <= u", "_ = 0 < u && a < b", "_ = 0 < u || a < b"},
		{"boundary", "uint(g()) >= 0", "", "if uint(g()) > 0 { n++ }"},
		{"boundary", "a <= b", "if a < b { a = b }", "if a < b { n = b }"},
		{"boundary", "a <= b", "if a < b { n = a } else { n = b }", "if a < b { a = b; n++ }"},
		{"boundary", "a <= b", "_ = func() int { if a < b { return a }; return b }",
			"_ = func() int { if a < b { return a }; return n }"},
		{"boundary", "a <= 0", "if a < 0 { a = -a }", "if a < 0 { a = -b }"},
		{"boundary", "x <= y", "", "if x < y { x = y }"},
		{"boundary", "m[a] <= b", "", "if m[a] < b { m[a] = b }"},
		{"boundary", "a <= g()", "", "if a < g() { a = g() }"},
		{"arithmetic", "a - 0", "_ = a + 0", ""},
		{"arithmetic", "x - 0", "", "_ = x + 0"},
		{"arithmetic", "a * 1", "_ = a / 1", "_ = a % 1"},
		{"bitwise", "a >> 0", "_ = a << 0", ""},
		{"assign", "a -= 0", "a += 0", ""},
		{"branch", "continue", "for range a { if a < b { switch { default: break } } }",
			"for range a { if a < b { switch { default: break } }; n++ }"},
		{"branch", "break", "for range a { select { default: continue } }",
			"for range a { switch { default: switch { default: continue }; n++ } }"},
		{"branch", "break", "", "for range a { continue }"},
		{"return", "*new(T)", "var zero T; if a < b { return zero, 0 }", "var zero T; zero = r; if a < b { return zero, 0 }"},
	} {
		for body, want := range map[string]bool{c.dropped: false, c.kept: true} {
			found, _ := find(t, head+body+"\nreturn\n}")
			made := slices.ContainsFunc(found, func(m operators.Mutation) bool {
				return m.Operator == c.operator && m.Replacement == c.replacement
			})
			if body != "" && made != want {
				t.Errorf("%s: %s %q is made: %v", body, c.operator, c.replacement, made)
			}
		}
	}
}

func TestADuplicateIsMadeIfTheOtherOperatorIsNotChosen(t *testing.T) {
	if found, _ := find(t, "package m\nfunc f(s string) { if len(s) > 0 { println() } }", "boundary"); len(found) != 1 {
		t.Errorf("got %d mutants, want the one that the condition operator would make", len(found))
	}
}
