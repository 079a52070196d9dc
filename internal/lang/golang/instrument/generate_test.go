package instrument_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// prelude is what generated functions call. It is not mutated.
const prelude = `package main

import (
	"errors"
	"fmt"
	"runtime"
)

type yes bool

type word string

type box struct {
	n    int
	next *box
}

const limit = 3

var (
	global, fuel int
	trace        []interface{}
	errOdd       = errors.New("odd")
)

func note(v interface{}) {
	_, _, line, _ := runtime.Caller(1)
	trace = append(trace, line, v)
}

// more ends a loop that a mutant has made endless.
func more(c bool) bool {
	if fuel--; fuel < 0 {
		panic("out of fuel")
	}
	return c
}

func effect(n int) int { global++; trace = append(trace, n); return n + global }

func bump(p *int) int { *p += 2; return 1 }

func (b *box) grow(n int) int { b.n += n; return b.n }

func parity(n int) (int, error) {
	if trace = append(trace, n); n%2 != 0 {
		return n, errOdd
	}
	return n / 2, nil
}

func (b *box) touch() { b.n++ }

func (b *box) checkedGrow(n int) int {
	if n < 0 {
		return -1
	}
	return b.grow(n)
}

func guarded(n int, work func() int) int {
	if n%2 == 0 {
		return 0
	}
	return work()
}

func label(n int) word { return []word{"a", "ab", "ba", ""}[n&3] }

func odd(n int) bool { trace = append(trace, n); return n%2 != 0 }

// size reads all of a box.
func size(b *box) int {
	if b == nil {
		return 0
	}
	return 1 + b.n + 2*size(b.next)
}

func both(n int, err error) string { return fmt.Sprint(n, err) }

func check(n int) error { _, err := parity(n); return err }

// observe returns all that a function does on a few inputs.
func observe(f func(int, int, []int, *box) (int, error)) (seen string) {
	for _, in := range [][2]int{{0, 0}, {1, 2}, {3, 3}, {-2, 5}, {4, 1}} {
		func() {
			global, fuel, trace = 0, 40, nil
			defer func() {
				if recover() != nil {
					seen += "panic;"
				}
			}()
			xs, p := []int{2, 0, 7, 1}, &box{n: in[1]}
			if in[0] != 1 {
				p.next = &box{n: 5}
			}
			r, err := f(in[0], in[1], xs, p)
			seen += fmt.Sprint(r, err, trace, global, xs, p.n, ";")
		}()
	}
	return seen
}
`

// A generator writes functions that are dense in what could trip the
// instrumenter: effects inside expressions, reads that come before or after
// them, panics, labels, redeclared results, closures and untyped constants.
type generator struct {
	*rand.Rand
	names  int
	locals []string
	loops  []string
}

func (g *generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// fill picks a template and fills its holes: I an integer, B a condition, V a
// variable to assign to, S some statements.
func (g *generator) fill(depth int, templates ...string) string {
	var out strings.Builder
	for _, c := range g.pick(templates...) {
		switch c {
		case 'I':
			out.WriteString(g.integer(depth - 1))
		case 'B':
			out.WriteString(g.condition(depth - 1))
		case 'V':
			out.WriteString(g.variable())
		case 'S':
			out.WriteString(g.statements(depth-1, 1+g.IntN(2)))
		default:
			out.WriteRune(c)
		}
	}
	return out.String()
}

func (g *generator) variable() string {
	return g.pick(append([]string{"a", "b", "a", "r", "global", "p.n", "xs[2]"}, g.locals...)...)
}

func (g *generator) integer(depth int) string {
	if depth <= 0 {
		return g.fill(0, "V", "V", "V", "len(xs)")
	}
	return g.fill(depth, "V", "I + I", "I - 1", "I*2", "(I + limit)", "(I)%3", "I/(V|1)", "(I & 6)", "(V + I<<1)",
		"int(uint8(1<<uint(V&7) + 200))",
		"effect(I)", "effect(1)", "(bump(&b) + I)", "(I + bump(&b))", "p.grow(I)", "xs[(I)&3]", "p.next.n", "len(xs[1:])",
		"(V +\n I)",
		"func() int { r++; return I }()", "p.checkedGrow(I)", "guarded(V, func() int { return I })",
		"guarded(\nV,\nfunc() int {\nreturn I\n},\n)",
		"size(&box{n: I, next: p.next})", "effect(I)*V", "(V >> uint(effect(I)&3))", "int(float64(V) * 1.5)")
}

func (g *generator) condition(depth int) string {
	if depth <= 0 {
		return g.fill(0, "V < V", "V == 1", "V >= 2", "err != nil")
	}
	return g.fill(depth, "I < I", "I <= 2", "I == I", "I != limit", "B && B", "(B || B)", "!(B)", "bool(yes(B))",
		"(p.next != nil && p.next.n > I)", "(B ||\n B)", "check(I) == nil", "odd(I)", "(odd(I) && B)", "(B || odd(I))",
		"effect(I) >= 3", "V < p.grow(I)",
		`label(I) == "a"`, `w != "a"`, "len(xs[(V)&3:]) > 0")
}

func (g *generator) statements(depth, n int) string {
	outer := len(g.locals)
	defer func() { g.locals = g.locals[:outer] }()
	var out strings.Builder
	for range n {
		out.WriteString(g.statement(depth) + "\n")
	}
	return out.String()
}

func (g *generator) statement(depth int) string {
	g.names++
	name := fmt.Sprint("n", g.names)
	switch choice := g.IntN(10); {
	case choice < 2:
		text := g.fill(2, "# := I", "var # = I", "#, _ := I, effect(I)", "#, _ := parity(I)", "#, _ := I, bump(&b)", "# := 2",
			"# := size(&box{\nn: I,\nnext: &box{n: I},\n})", "# := []box{{n: I}, {n: I, next: p}}[V&1].n")
		g.locals = append(g.locals, name)
		return strings.ReplaceAll(text, "#", name) + "\nnote(" + name + ")"
	case choice == 2 && len(g.loops) > 0:
		return "if " + g.condition(1) + " {\n" + g.pick("break", "continue") + g.pick("", " "+g.pick(g.loops...)) + "\n}" +
			g.fill(1, "", "\np.touch()", "\nglobal = I")
	case choice < 6 || depth <= 0:
		return g.fill(2, "V = I", "V += I", "V++", "note(I)", "note(B)", "a, b = I, I", "err = check(I)", "defer effect(I)",
			"if B {\nreturn I, check(I)\n}", "if B {\nreturn parity(I)\n}", "if B {\nreturn b, check(bump(&b))\n}",
			"if B {\nreturn I, err\n}",
			"p.touch()", "V = V", "V *= I", "w = label(I)", "if B {\nreturn I, err\n}\np.n = I",
			"if B {\nnote(I)\nreturn r, err\n}\nnote(I)",
			"if c := I; c > 2 {\nreturn c, nil\n}\nglobal++",
			"if B {\nreturn 1, nil\n}\nif err := check(I); err != nil {\nreturn 2, err\n}\np.touch()")
	case choice == 6:
		g.loops = append(g.loops, name)
		defer func() { g.loops = g.loops[:len(g.loops)-1] }()
		header := g.fill(2, "for i := 0; more(i < I); i++ {\nnote(i)",
			"for i := I; more(i > 0); i -= 2 {\ndefer func() { note(i) }()", "for _, v := range xs[1:] {\nnote(v)")
		return fmt.Sprintf("%s:\n%s\nif a == 9 {\ncontinue %[1]s\n}\n%[3]s}", name, header, g.statements(depth-1, 2))
	case choice == 7:
		loops := g.loops
		g.loops = nil
		defer func() { g.loops = loops }()
		return g.fill(depth, "note(both(func() (int, error) {\nSreturn I, nil\n}()))",
			"defer func() {\nif failed := recover() != nil; failed {\nr = I\n}\n}()")
	}
	return g.fill(depth, "if B {\nS}", "if B {\nS} else if c := I; c > 1 {\nS} else {\nS}",
		"switch I {\ncase 1:\nSfallthrough\ncase I + 1:\nSdefault:\nS}", "switch I {\ncase 0, 2:\nScase limit:\nS}",
		"switch a++; {\ncase B:\nScase B:\nS}")
}

// generate returns a file of functions named f0, f1 and so on.
func generate(seed uint64, functions int) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	source := "package main\n"
	for i := range functions {
		source += fmt.Sprintf("\nfunc f%d(a, b int, xs []int, p *box) (r int, err error) {\nseen, w := &err, "+
			"label(a)\nnote(w)\n%shalf, err := parity(%s)\nnote(*seen)\n%sreturn half + %s, err\n}\n",
			i, g.statements(2, 2), g.integer(1), g.statements(2, 2), g.integer(1))
	}
	return source
}
