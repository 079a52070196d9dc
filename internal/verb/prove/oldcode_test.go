package prove

import (
	"fmt"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

const (
	goCode  = "-- a.go --\npackage m\n"
	goTests = "-- a_test.go --\npackage m\nimport \"testing\"\n"
)

func inGo(t *testing.T, o Options, main, change string) string {
	o.Runs = 1
	return outline(proveIn(t, slowRepo(t, enginetest.Go+main, change), o))
}

func TestGoTestsOfNewNamesRunAgainstStubsAndThenMutants(t *testing.T) {
	r, err := proveIn(t,
		slowRepo(t, enginetest.Go+goCode, goCode+"func Big(n int) bool { return n > 9 }\n"+goTests+`
func TestYes(t *testing.T) { if !Big(10) { t.Error("no") } }
func TestNo(t *testing.T) { if Big(1) { t.Error("yes") } }
func TestNor(t *testing.T) { if Big(2) { t.Error("yes") } }
func TestIdle(t *testing.T) { Big(1) }
func TestCrash(t *testing.T) { if Big(1) { panic("no check") }; if false { t.Error() } }
`), Options{Runs: 1, NoHunks: true})
	lines(t, outline(r, err), "fail: Yes=proven No=never-red Nor=never-red Idle=never-red Crash=never-red never-red! "+
		"never-red! never-red never-red (which tests pin each hunk)")
	lines(t, fmt.Sprint(r.Tests[0].Stubs, r.Findings[2].Message),
		"[Big]TestNo expects just what a stub gives, but it can fail: it does if Big *")
}

func TestAFakeMayPanicOnPurpose(t *testing.T) {
	lines(t, inGo(t, Options{NoHunks: true}, goCode+"func Safe(f, g func()) { g(); f() }",
		goCode+"func Safe(f, g func()) { defer func() { recover() }(); f() }\n"+goTests+`
func TestMeant(t *testing.T) { Safe(func() { panic("meant") }, func() {}) }
func TestUnmeant(t *testing.T) { Safe(func() {}, func() { panic("unexpected") }) }
`), "fail: Meant=proven Unmeant=wrong-reason wrong-reason! (which tests pin each hunk)")
}

func TestARedThatAnEarlierFailureLeftBehindIsNoProof(t *testing.T) {
	lines(t, inGo(t, Options{NoHunks: true}, goCode+"const N = 1", goCode+"const N = 2\n"+goTests+`var dirty bool
func TestFirst(t *testing.T) { if N == 1 { dirty = true; t.Error("own") } }
func TestSecond(t *testing.T) { if dirty { t.Error("dirty") } }
func TestThird(t *testing.T) { if N == 1 { t.Error("own") } }
func TestLucky(t *testing.T) { if N == 1 { on(t, 1, 3) } }
`), "fail: First=proven Second=never-red Third=proven Lucky=flaky flaky! never-red! (which tests pin each hunk)")
}

func TestATestIsJudgedAmongTheOthersIfTheyMatter(t *testing.T) {
	old := goTests + "var ready bool\nfunc TestOld(t *testing.T) { ready = true }\n"
	root := slowRepo(t, enginetest.Go+goCode+"const N = 1\n"+old, goCode+"const N = 2\n"+old+`
func TestNeedy(t *testing.T) { if !ready || N == 1 { t.Error("wrong") } }
func TestUpset(t *testing.T) { if ready { t.Error("upset") } }
`)
	r, err := proveIn(t, root, Options{Runs: 1})
	lines(t, outline(r, err), "fail: Needy=proven Upset=not-green not-green! (which tests pin each hunk)")
	lines(t, r.Findings[0].Message+r.Findings[0].Command.String(),
		"Not passing on the new code: TestUpset. It passes without the other tests; *", "upsetplumbline prove")
}

func TestAGoHunkGoesWithThoseThatItsBuildNeeds(t *testing.T) {
	lines(t,
		inGo(t, Options{}, goCode+"func Old() int { return 1 }\n-- b.go --\npackage m\n-- far/a.go --\npackage far\nconst "+
			"N = 1\n-- far/a_test.go --\npackage far\nimport \"testing\"\nfunc TestFar(t *testing.T) { if N != 2 "+
			"{ t.Error() } }",
			goCode+"func Old() int { return two }\n-- b.go --\npackage m\nconst two = 2\n-- c.go --\npackage "+
				"m\nfunc Zero() int "+
				"{ return 0 }\n-- far/a.go --\npackage far\nconst N = 2\n"+goTests+`
func TestOld(t *testing.T) { if Old() != 2 { t.Error("wrong") } }
func TestZero(t *testing.T) { if Zero() != 0 { t.Error("wrong") } }
`), "pass: Old=proven Zero=never-red a.go:2[Old] b.go:2[Old] c.go:2[Zero] far/a.go:2[m/far.TestFar] never-red")
}

func TestGoTestsThatDoNotBuildOnEitherSideProveNothing(t *testing.T) {
	lines(t, inGo(t, Options{}, goCode, goTests+"func TestA(t *testing.T) { typo() }"), "fail: A=not-green not-green!")
	lines(t,
		inGo(t, Options{NoHunks: true}, goCode+"func (",
			goCode+"var N int = 1\n"+goTests+"func TestA(t *testing.T) { if N != 1 { t.Error() } }"),
		"fail: A=wrong-reason wrong-reason! (which tests pin each hunk)")
}

func TestOnlyARedAfterAnotherTestsFailureInItsFileIsRetriedAlone(t *testing.T) {
	for fact, c := range map[string]struct {
		run    string
		change func(*testCase)
		want   bool
	}{
		"after a failure":    {"a.py::test_other- a.py::test_new-", func(*testCase) {}, true},
		"before one":         {"a.py::test_new- a.py::test_other-", func(*testCase) {}, false},
		"after a pass":       {"a.py::test_other+ a.py::test_new-", func(*testCase) {}, false},
		"in another file":    {"b.py::test_other- a.py::test_new-", func(*testCase) {}, false},
		"after its own row":  {"a.py::test_new[1]- a.py::test_new-", func(*testCase) {}, false},
		"not in that run":    {"a.py::test_other- a.py::test_new_too-", func(*testCase) {}, false},
		"it needs the rest":  {"a.py::test_other- a.py::test_new-", func(s *testCase) { s.needsOthers = true }, false},
		"a command runs all": {"a.py::test_other- a.py::test_new-", func(s *testCase) { s.suite.Runner = "junit" }, false},
		"it is flaky":        {"a.py::test_other- a.py::test_new-", func(s *testCase) { s.onOld.Runs++ }, false},
		"it did not load":    {"a.py::test_other- a.py::test_new-", func(s *testCase) { s.onOld.Faulted = true }, false},
		"it hangs": {"a.py::test_other- a.py::test_new-", func(s *testCase) {
			s.onOld.Failures[0].Kind = runner.Hang
		}, false},
	} {
		x := pythonFixture()
		s := x.addTest("test_new")
		s.onOld = redWith(x.check("in-new"))
		if c.change(s); x.followsFailure(s, *result("test_", c.run)) != c.want {
			t.Error(fact)
		}
	}
}

func TestRedsAreRunByThemselvesOnlyForAWhileUnlessTheRunIsExact(t *testing.T) {
	withEngine(t, oldShell+"it a 'on a; false'", "", func(e *engine.Engine) {
		s := &testCase{group: &group{suite: e.Suites[0]}, name: "a", ranOn: &oldCode{code: e.Current}}
		for exact, want := range []string{
			"1 not checked: whether 2 red tests of sh fail by themselves too: that would take long; --exact does it", "4 ",
		} {
			enginetest.Same(t,
				(&Proof{Options: Options{Exact: exact == 1}, engine: e}).retryAlone(t.Context(), []*testCase{s, s, s}, 0), nil)
			lines(t, fmt.Sprint(enginetest.Runs("a"), " ", told(e.Report, nil)), want)
			e.Report.NotChecked = nil
		}
	})
}

func TestATestLacksANameIfItDoesNotImportOrUsesTheNameItself(t *testing.T) {
	x := pythonFixture()
	s := x.addTest("test_new")
	enginetest.Same(t, x.lacksName(s), false)
	for _, c := range []struct {
		failure runner.Failure
		want    bool
	}{
		{runner.Failure{Phase: runner.Import}, true}, {failure(x.engine.Layout, runner.Missing, "in-new"), true},
		{failure(x.engine.Layout, runner.Missing, "in-code in-new"), false}, {x.check("in-new"), false},
	} {
		if s.onOld = (engine.Tally{Runs: 1, Reds: 1, Failures: []runner.Failure{c.failure}}); x.lacksName(s) != c.want {
			t.Errorf("%+v", c)
		}
	}
}
