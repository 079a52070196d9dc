package flake

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

const head = "package m\nimport \"testing\"\n"

func TestTheOrderThatDecidesATestIsCutDownToItsCause(t *testing.T) {
	root := slowRepo(t, enginetest.Go+"-- a_test.go --\n"+head+`var one, two, ready bool
func TestOne(t *testing.T) { one = true }
func TestA(t *testing.T) {}
func TestB(t *testing.T) {}
func TestTwo(t *testing.T) { two = true }
func TestC(t *testing.T) {}
func TestUpset(t *testing.T) { if one && two { t.Error("upset") } }
func TestReady(t *testing.T) { ready = true }
func TestNeedy(t *testing.T) { if !ready { t.Error("not ready") } }
func TestLucky(t *testing.T) { on(t, 3) }
`, "")
	observer := &enginetest.Observer{}
	r, err := flakeIn(t.Context(), root, Options{Runs: 8}, observer)
	lines(t, told(r, err), "fail 9 tests: 6 stable, 2 order-dependent, 1 flaky. *",
		"a_test.go:9 fail order-dependent [m.TestUpset]: TestUpset failed * runs (*%). It passes alone, and fails after "+
			"Test* and Test*. Undo what is left behind there.",
		"a_test.go:9: upset", "$ plumbline flake --seed * --runs 1 --run '^(TestOne|TestTwo|TestUpset)$'",
		"a_test.go:11 fail order-dependent [m.TestNeedy]: * It fails alone, and passes after TestReady. Give "+
			"it its own set-up.",
		"a_test.go:11: not ready", "$ plumbline flake --seed * --runs 1 --run '^(TestReady|TestNeedy)$'",
		"a_test.go:12 fail flaky [m.TestLucky]: TestLucky failed 1 of 8 runs (12.5%), with nothing changed.",
		"on_test.go:9: bad luck", "$ plumbline flake --seed 5 --runs 8", "*")
	lines(t, strings.Split(rows(r, err), "\n")[8], "m m.TestLucky a_test.go:12 flaky 1/8 on_test.go:9 bad luck")
	enginetest.Same(t, slices.Contains(observer.Stages, "looking into TestNeedy"), true)
}

// Each of these fails in just the runs that make the order seem its cause, up to one step of the search.
func TestChanceDoesNotPassForAnOrder(t *testing.T) {
	root := slowRepo(t, enginetest.Go+"-- a_test.go --\n"+head+`
func TestFirst(t *testing.T) {}
func TestAlone(t *testing.T) { on(t, 1, 6, 7, 8, 9, 10, 11, 12) }
func TestAfter(t *testing.T) { on(t, 1, 7, 8, 10, 11, 12, 13, 14, 15) }
`, "")
	r, _ := flakeIn(t.Context(), root, Options{Runs: 1}, &enginetest.Observer{})
	lines(t, r.Conclusion, "3 tests: 1 stable, 2 flaky. *")
	enginetest.Same(t, [2]int{enginetest.Runs("TestAlone"), enginetest.Runs("TestAfter")}, [2]int{9, 9})
}

func TestAnAnswerIsCheckedAgainAtBothEnds(t *testing.T) {
	for reds, want := range map[string]string{
		"1, 7, 8, 9, 10, 11":         "flaky 12",
		"1, 7, 8, 9, 10, 11, 12, 15": "flaky 15",
		"1, 7, 8, 9, 10, 11, 12":     "order-dependent 15 plumbline flake --seed 0 --runs 1 --run '^(TestFirst|TestLast)$'",
	} {
		root := slowRepo(t, enginetest.Go+"-- a_test.go --\n"+head+
			"func TestFirst(t *testing.T) {}\nfunc TestLast(t *testing.T) { on(t, "+reds+") }", "")
		r, _ := flakeIn(t.Context(), root, Options{Runs: 1}, &enginetest.Observer{})
		got := fmt.Sprint(r.Findings[0].Kind, " ", enginetest.Runs("TestLast"))
		if r.Findings[0].Kind == orderDependent {
			got += " " + r.Findings[0].Command.String()
		}
		lines(t, got, want)
	}
}

func TestTheSearchStartsFromTheRunWithTheFewestTestsBefore(t *testing.T) {
	root := slowRepo(t, enginetest.Go+"-- a_test.go --\n"+head+`var dirty bool
func TestA(t *testing.T) { on(t) }
func TestB(t *testing.T) { on(t) }
func TestC(t *testing.T) { dirty = true }
func TestD(t *testing.T) { on(t) }
func TestE(t *testing.T) { on(t) }
func TestUpset(t *testing.T) { if on(t); dirty { t.Error() } }
func TestParallel(t *testing.T) { t.Parallel(); if dirty { t.Error() } }
`, "")
	o := Options{}
	o.Dir, o.Jobs = root, 1
	withEngine(t, o, func(e *engine.Engine) {
		// A test with a - has failed, and one with a ~ was skipped.
		ran := func(order string) (r runner.Result) {
			for name := range strings.FieldsSeq(order) {
				status := map[byte]runner.Status{'-': runner.Failed, '~': runner.Skipped}[name[len(name)-1]]
				r.Tests = append(r.Tests,
					runner.Test{Name: "m.Test" + strings.TrimRight(name, "-~"), Status: cmp.Or(status, runner.Passed)})
			}
			return r
		}
		for _, c := range []struct {
			test, first string
			others      []string
			want        string
		}{
			{"Upset", "A B C D E Upset-", []string{"A Upset", "Upset~", "A", "C Upset-", "A Upset-", "B C Upset-"},
				"&{[m.TestC] 3 false} 13"},
			{"Upset", "A B C D E Upset-", nil, "&{[m.TestC] 0 false} 17"},
			{"Upset", "A Upset", nil, "<nil> 4"},
			{"Parallel", "Parallel- C A", nil, "&{[m.TestC] 0 false} 0"},
		} {
			s, before := &suiteRuns{Suite: e.Suites[0], first: ran(c.first)}, enginetest.Runs("TestUpset")
			for _, order := range c.others {
				s.results = append(s.results, ran(order))
			}
			found, err := (&repeater{o, e}).findOrder(t.Context(), s, "m.Test"+c.test)
			lines(t, fmt.Sprint(found, enginetest.Runs("TestUpset")-before, err), c.want+" <nil>")
		}
	})
}

func TestSinceTakesTheChangesTestsAndThoseThatTheyUpset(t *testing.T) {
	old := head + `var dirty bool
func TestUpset(t *testing.T) { if dirty { t.Error("upset") } }
func TestLucky(t *testing.T) { on(t, 3) }
`
	root := slowRepo(t, enginetest.Go+"-- a_test.go --\n"+old+"-- other/a_test.go --\nnot Go",
		"-- a_test.go --\n"+old+`func TestDirty(t *testing.T) { dirty = true }
func TestNew(t *testing.T) { on(t, 1) }`)
	r, err := flakeIn(t.Context(), root, Options{Runs: 6, Since: "main"}, &enginetest.Observer{})
	lines(t, told(r, err), "fail 3 tests: 1 order-dependent, 1 stable, 1 flaky. *",
		"* order-dependent [m.TestUpset]: * after TestDirty. *", "*",
		"$ plumbline flake --seed * --runs 1 --run '^(TestDirty|TestUpset)$'",
		"* flaky [m.TestNew]: *", "*", "$ plumbline flake --seed 5 --runs 6 --since main", "*")
	r, _ = flakeIn(t.Context(), root, Options{Runs: 1, Since: "main", Pattern: regexp.MustCompile("New|Lucky")},
		&enginetest.Observer{})
	lines(t, rows(r, nil), "m m.TestNew * stable 0/1")
	enginetest.Same(t, r.Base, enginetest.Sh(t, root, "git rev-parse main"))
}

func TestAGoPackageRunsOnlyTheTestsThatMatch(t *testing.T) {
	root := slowRepo(t, enginetest.Go+"-- a_test.go --\n"+head+"func TestA(t *testing.T) { on(t) }\nfunc TestB(t "+
		"*testing.T) { on(t) }\n-- other/a_test.go --\nnot Go\n"+
		enginetest.Shell+"-- a_test.sh --\nit one true", "")
	lines(t, told(flakeIn(t.Context(), root, Options{Runs: 2, Pattern: regexp.MustCompile("B")}, &enginetest.Observer{})),
		"pass 1 test: 1 stable. *", "*", "*")
	enginetest.Same(t, [2]int{enginetest.Runs("TestA"), enginetest.Runs("TestB")}, [2]int{0, 3})
}
