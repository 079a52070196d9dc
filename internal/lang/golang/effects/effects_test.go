package effects

import (
	"go/ast"
	"go/token"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// Each function's name says what it should be taken for.
const (
	code = `package m

import (
	"os"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"
)

var (
	table   = map[string]int{"a": 1}
	pattern *regexp.Regexp
	pointers []*int
	count   int
	mu      sync.Mutex
	Setting int
	fixed, changing []int
	started = time.Now().Unix()
	next    func()
	Default = &gate{}
	Plain   gate
	Nested  [1]struct{ items []int }
	Hits, Aim, Limit int
	ErrGone error
	a, b, c, d, e, f, g, h, i, j, k, l, o, p []int
	index, last int
	point *int
	pair struct{ n int }
	box struct{ n int }
	out, in chan int
	patterns []*regexp.Regexp
	still quiet
	Slots [2]int
	Shape struct{ Size int }
	Dial int
	early = first(reset())
)

type quiet struct{}

func (quiet) look() {}

type bumper interface{ statefulBump() }

type counter struct{}

func (counter) statefulBump() { count++ }

type gate struct{ busy bool }

func (g *gate) enter() { g.busy = true }

var _ = func() { last = 1 }

func init() { pattern = regexp.MustCompile("a") }

func reads() bool          { return table["a"] > 0 && pattern.MatchString("a") }
func first(xs []int) int  { return xs[0] }
func zero(xs []int)       { xs[0] = 0 }
func lendsToRead() int    { return first(fixed) }
func statefulLender()     { zero(changing) }
func statefulLoop() { for _, p := range pointers { *p = 1 } }
func statefulWriter()      { count++ }
func statefulCaller()      { statefulWriter() }
func statefulReader() int  { return count }
func statefulLock()        { mu.Lock() }
func statefulSetting() int { return Setting }
func statefulEnv() string  { return os.Getenv("A") }
func unsteadyClock() int   { return time.Now().Second() }
func unsteadyOrder() { for range table {} }
func statefulClosure()     { next() }
func unsteadyStart() bool { return started > 0 }
func unsteadyGo()          { go reads() }
func unsteadySelect()      { select {} }
func reset() []int         { return nil }
func readsParts() int {
	n := (a)[0] + *point + pair.n + len(a)
	for range a {}
	for _, v := range a { n += v }
	return -a[index]
}
func readsWhole() {
	_ = a == nil
	n := index
	_ = n
	still.look()
	for _, r := range patterns { _ = r }
	_ = os.Args
}
func statefulPart()        { (b)[0] = 1 }
func statefulField()       { box.n = 1 }
func statefulAddress() *int { return &c[0] }
func statefulAlias()       { mine := d; _ = mine }
func statefulReturn() []int { return e }
func statefulSend()        { out <- 1 }
func statefulReceive()     { <-in }
func statefulRangeInto()   { for f[0] = range 3 {} }
func statefulAppend()      { _ = append(g, 1) }
func second(xs []int) int  { return first(xs) }
func third(xs []int) int   { return second(xs) }
func lendsTwice() int      { return second(h) }
func statefulLendsFar() int { return third(i) }
func many(xs ...[]int)     {}
func statefulVariadic()    { many(j) }
func both(ys, xs []int)    { ys[0] = xs[0] }
func lendsTheSource()      { both(nil, k) }
func statefulLendsTheTarget() { both(l, nil) }
func statefulLendsToAValue(fn func([]int)) { fn(o) }
func generic[T any](xs []T) int { return len(xs) }
func lendsToGeneric() int  { return generic(p) }
func statefulByInterface(x bumper) { x.statefulBump() }
func statefulTwiceRemoved() { statefulCaller() }
func statefulForeign() bool { return unicode.IsUpper('a') }
func standard() string     { var b strings.Builder; b.WriteByte('a'); return strings.TrimSpace(b.String()) }
func statefulWorld()       { os.Setenv("A", "") }
func statefulWorldsCaller() { statefulWorld() }
func statefulLast() int    { return last }
func callsAReader() int    { return statefulReader() }
func callsTheClock() int   { return unsteadyClock() }
func callsItsCallers()     { callsAReader(); callsTheClock() }
`
	tests = `package m

var (
	own    = 1
	shared = 2
	one, two = 1, 2
)

type clock struct{}

func (c *clock) now() { time.Now() }

func helper() int { return shared }

func TestOwn(t *testing.T)            { count := own; count = 2 }
func TestStatefulDirect(t *testing.T) { _ = shared }
func TestStatefulHelper(t *testing.T) { helper() }
func TestStatefulSets(t *testing.T)   { Setting = 3 }
func TestStatefulCalls(t *testing.T)  { m.Default.enter() }
func TestStatefulValue(t *testing.T)  { Plain.enter() }
func TestStatefulLends(t *testing.T)  { fill(Nested) }
func TestStatefulCounts(t *testing.T) { Hits++ }
func TestStatefulAims(t *testing.T)   { set(&Aim) }
func TestReads(t *testing.T)          { use(Limit, ErrGone, pattern) }
func TestUnsteadyMap(t *testing.T)    { _ = map[int]int{} }
func TestUnsteady(t *testing.T)       { rand.Int() }
func TestUnsteadyType(t *testing.T)   { use(clock{}) }
func TestStatefulOne(t *testing.T)    { _ = one }
func TestStatefulTwo(t *testing.T)    { _, _ = two, one }
func TestStatefulWorld(t *testing.T)  { os.Chdir("") }
func TestStatefulCallee(t *testing.T) { statefulReader() }
func TestStatefulSlot(t *testing.T)   { Slots[0] = 1 }
func TestStatefulField(t *testing.T)  { Shape.Size = 1 }
func TestStatefulOutside(t *testing.T) { m.Dial = 1 }
func TestShadows(index *testing.T) {
	var a, h int
	a, h, index = 1, 2, nil
	for k, p := range 3 { k, p = 1, 2 }
	own := T{}
	own.pair = -Limit
}
func TestCallers(t *testing.T)        { callsItsCallers() }
`
)

func analyse(t *testing.T, tests string, spread bool) (*Facts, *load.File, []load.Test) {
	t.Helper()
	file := loadtest.File(t, code)
	testFile, err := load.Parse(token.NewFileSet(), "m_test.go", "m_test.go", []byte(tests))
	if err != nil {
		t.Fatal(err)
	}
	suite := &load.Suite{Files: []*load.File{testFile}, Tests: load.TestsIn(testFile)}
	standard := map[string]bool{"os": true, "regexp": true, "strings": true, "time": true}
	return Analyse(&load.Program{Packages: []*load.Package{file.Package}, Suites: []*load.Suite{suite},
		Standard: standard}, spread), file, suite.Tests
}

func TestHints(t *testing.T) {
	facts, file, found := analyse(t, tests, false)
	check := func(name string, got target.Hints) {
		lower := strings.ToLower(name)
		if want := (target.Hints{
			Stateful: strings.Contains(lower, "stateful"), Nondeterministic: strings.Contains(lower, "unsteady"),
		}); got != want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	for node := range declarations(file) {
		if fn, ok := node.(*ast.FuncDecl); ok {
			check(fn.Name.Name, facts.Of(node))
		}
	}
	if check("a constant", facts.Of(nil)); len(found) != strings.Count(tests, "func Test") {
		t.Errorf("%d tests were found", len(found))
	}
	for _, test := range found {
		check(test.Name(), facts.OfTest(test))
	}
}

func TestWhereFewLinesHaveMutantsATestHasTheHintsOfAllThatItCouldReach(t *testing.T) {
	for source, want := range map[string]target.Hints{
		"func TestA(t *testing.T) { callsItsCallers() }": {Stateful: true,
			Nondeterministic: true},
		"func TestA(t *testing.T) { lendsTwice() }":                                    {},
		"func TestA(t *testing.T) {}; func TestMain(m *testing.M) { go serve() }":      {Nondeterministic: true},
		"func TestA(t *testing.T) { go serve() }; func TestMain(m *testing.M) { f() }": {Nondeterministic: true},
	} {
		if facts, _, found := analyse(t, "package m; "+source, true); facts.OfTest(found[0]) != want {
			t.Errorf("%s: got %+v", source, facts.OfTest(found[0]))
		}
	}
}
