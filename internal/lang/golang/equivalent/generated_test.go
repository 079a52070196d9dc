package equivalent_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/equivalence/generated"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/equivalent"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var grammar = generated.Grammar{
	"function": `func NAME(a, b int, u uint8, x float64, s string, xs []int, p *box) (n int, v any) { ⟦
		ok, m := false, map[int]int{} ¶ _, _ = ok, m ¶ $guard $block $guard $block return $int, $any ⟧ }`,
	"guard": `if $cond { ⟦ $exit ⟧ } ¶ | if $test { ⟦ $exit ⟧ } ¶ | $simple | $edge`,
	"edge": `if x $order 0 { ⟦ return 0, x ¶ ⟧ } ¶ | if x < 1 { ⟦ n++ ¶ ⟧ } else if x >= 1 { ⟦ n-- ¶ ⟧ } ¶ |
		if a+1 $order a { ⟦ $exit ⟧ } ¶ | if u-1 $order u { ⟦ $exit ⟧ } ¶`,
	"block": `$simple | $guard | $simple | $statement | $statement $statement | $statement`,
	"exit":  `return $int, $any ¶ | return ¶ | return 0, nil ¶ | panic($int) ¶`,
	"simple": `$var = $int ¶ | ok = true ¶ | n = 1 ¶ | $var += $int ¶ | $var++ ¶ | u-- ¶ | ok = $cond ¶ | effect(p) ¶ |
		p.n = $int ¶ | xs[$int] = 1 ¶ | s = $text ¶ | xs = $list ¶ | x = $float ¶ | a, b = b, a ¶ | v = $any ¶ | m[1] = a ¶ |
		p = p.next ¶ | n = $int ¶ | n = 0 ¶`,
	"statement": `$simple | $guard | $simple | if $cond { ⟦ $block ⟧ } ¶ | if $cond { ⟦ $block ⟧ } else { ⟦ $block ⟧ } ¶ |
		for i, e := range $list { ⟦ _, _ = i, e ¶ $round ⟧ } ¶ | for i, e := range m { ⟦ _, _ = i, e ¶ $round ⟧ } ¶ |
		for i, e := 0, 1; i < min($int, 3); i++ { ⟦ _ = e ¶ fuel() ¶ $round ⟧ } ¶ |
		for i := range len(xs) { ⟦ e := xs[i] ¶ _ = e ¶ $round ⟧ } ¶ |
		switch { ¶ case $cond: ⟦ $block ⟧ case $cond: ⟦ $block ⟧ default: ⟦ $block ⟧ } ¶ |
		switch $var { ¶ case 0, 2: ⟦ $block ⟧ case b: ⟦ $block ⟧ } ¶ | { ⟦ a := $int ¶ _ = a ¶ $block ⟧ } ¶ | $trap`,
	"trap": `func() { b-- }() ¶ | bump(&a) ¶ | defer func() { recover() }() ¶ | defer func() { n += b }() ¶ |
		switch w := v.(type) { ¶ case int: ⟦ n = w ¶ ⟧ case nil: ⟦ $block ⟧ } ¶`,
	"round": `if $found { ⟦ $simple break ¶ ⟧ } ¶ | if $found { ⟦ ok = true ¶ break ¶ ⟧ } ¶ | n += e ¶ |
		if $found { ⟦ continue ¶ ⟧ } ¶ $block | if $found { ⟦ $var = i ¶ ⟧ } ¶ | $block`,
	"found": `e $order $int | i $order $int | $test`,
	"cond":  `$test | $test | $test | $test && $cond | $test || $cond | !($cond)`,
	"test": `$var $order $int | a $order b | len(xs) $order 0 | $int $order $int | x $order $float | s $order $text |
		p == nil | xs != nil | ok | u $order 0 | v == nil | strings.HasPrefix(s, $text) | len(s) $order 1 | len(m) > 0`,
	"order": `< | == | > | <= | != | >=`,
	"var":   `a | b | n`,
	"int": `$var | 0 | len(xs) | 1 | $var + 1 | $var - $var | p.n | p.size() | xs[a] | int(u) | int(u + 1) | len(s) |
		effect(p) | a / b | -a | max(a, b) | strings.Index(s, "b") | m[1] | int(int8(a))`,
	"float": `x | 0 | 1 | -x | float64(a)`,
	"text":  `s | "" | "a" | s[1:] | s[:b] | strings.TrimPrefix(s, "a") | strings.ToUpper(s)`,
	"list":  `xs | xs | xs[:b] | xs[1:] | []int{} | make([]int, 0, len(xs))`,
	"any":   `nil | ok | x | p | xs | s | a | u | box{n: a, next: p}`,
}

// prelude has what the functions call, and prints the index of each pair that differs on some input.
const prelude = `package main

import ("fmt"; "math"; "math/rand/v2")

type box struct { n int; next *box }

func (b *box) size() int { return b.n }

var calls, left int

func effect(p *box) int { calls++; if p != nil { p.n++ }; return calls % 2 }
func bump(n *int) { *n++ }
func fuel() { if left--; left < 0 { panic("out of fuel") } }

type function func(int, int, uint8, float64, string, []int, *box) (int, any)

func show(v any) any {
	switch v := v.(type) {
	case float64: return math.Float64bits(v)
	case *box: if v == nil { return "no box" }; return [2]any{v.n, show(v.next)}
	case box: return [3]any{v.n, show(v.next)}
	case []int: all := [5]int{len(v), -1}; copy(all[1:], v); return [2]any{all, v == nil}
	case error: return v.Error()
	}
	return v
}

func observe(f function, pick uint64) (seen [6]any) {
	next := func(n uint64) uint64 { i := pick % n; pick /= n; return i }
	ints := []int{0, 1, -1, 2, 3, math.MaxInt, math.MinInt}
	xs := [][]int{nil, {}, {0}, {1, 0, 1}, {2, 2}}[next(5)]
	p := []*box{nil, {}, {1, &box{}}}[next(3)]
	calls, left = 0, 20
	defer func() { seen[2], seen[3], seen[4], seen[5] = show(recover()), show(xs), show(p), calls }()
	n, v := f(ints[next(7)], ints[next(7)], []uint8{0, 1, 255}[next(3)],
		[]float64{0, math.Copysign(0, -1), 1, 0.5, math.NaN()}[next(5)], []string{"", "a", "ab"}[next(3)], xs, p)
	return [6]any{n, show(v)}
}

func main() {
	for i := range 1500 {
		pick := rand.New(rand.NewPCG(uint64(i), 0)).Uint64()
		for _, group := range groups {
			want := observe(group[0], pick)
			for j, f := range group[1:] {
				if f != nil && observe(f, pick) != want {
					fmt.Println(indexes[&group[0]] + j)
					group[1+j] = nil
				}
			}
		}
	}
}

var groups [][]function
var indexes = map[*function]int{}

func add(first int, group ...function) { groups, indexes[&group[0]] = append(groups, group), first }
`

func TestNoInputTellsAProvenMutantFromItsOriginal(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	source := "package main\nimport \"strings\"\nvar _ = strings.Index\n" + strings.Join(grammar.Functions(), "")
	f := loadtest.File(t, source, prelude)
	var prover equivalent.Prover
	var claims []string
	all, groups, reasons := mutations(f), map[string]string{}, map[string]int{}
	for _, m := range all {
		because, _ := prover.Prove(m)
		if because == "" {
			continue
		}
		if reasons[because]++; groups[m.Function] == "" {
			groups[m.Function] = fmt.Sprintf("%d, %s", len(claims), m.Function)
		}
		name := "m" + strconv.Itoa(len(claims))
		edited := string(mutant.Apply(f.Source[:f.Offset(m.Decl.End())], m.Edits)[f.Offset(m.Decl.Pos()):])
		source += strings.Replace(edited, m.Function, name, 1) + "\n"
		groups[m.Function] += ", " + name
		claims = append(claims, fmt.Sprintf("%s, in\n%s\nwhich was\n%s", because, edited, f.Text(m.Decl)))
	}
	if t.Logf("of %d mutants: %v", len(all), reasons); len(reasons) < 5 || len(claims) < len(all)/20 {
		t.Errorf("too weak a check")
	}
	for _, group := range groups {
		source += "func init() { add(" + group + ") }\n"
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module m\ngo 1.26\n", "a.go": source, "b.go": prelude} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("go", "run", "-gcflags=-N -l", ".")
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for index := range strings.FieldsSeq(string(out)) {
		i, _ := strconv.Atoi(index)
		t.Errorf("it is not true that %s", claims[i])
	}
}
