package prove

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func in(root string) engine.Options { return engine.Options{Dir: root, Jobs: 1, Timeout: time.Minute} }

func proveIn(t *testing.T, root string, o Options) (*report.Report, error) {
	o.Options = in(root)
	return Run(t.Context(), o, &enginetest.Observer{})
}

// outline writes a report's verdict, each test's status, who pins each hunk, and the kinds of its findings.
// Those that fail have a !.
func outline(r *report.Report, err error) string {
	if err != nil || len(r.Problems) > 0 {
		return told(r, err)
	}
	text := string(r.Verdict) + ":"
	for _, test := range r.Tests {
		text += " " + test.Name + "=" + test.Status
	}
	for _, h := range r.Hunks {
		text += fmt.Sprintf(" %s:%d%v", h.File, h.Line, h.PinnedBy)
	}
	for _, f := range r.Findings {
		text += " " + f.Kind + map[report.Level]string{report.LevelFail: "!"}[f.Level]
	}
	for _, n := range r.NotChecked {
		text += " (" + n.What + ")"
	}
	return strings.ReplaceAll(text, "m.Test", "")
}

const (
	oldTests = "-- a_test.sh --\n. ./lib.sh\nit old '[ $a -gt 0 ]'\n"
	oldShell = enginetest.Shell + "-- lib.sh --\na=1\n:\nb=1\n:\nc=1\n" + oldTests
	fix      = "-- lib.sh --\na=2\n:\nb=1\n:\nc=1\n"
	fixTest  = oldTests + "it new '[ $a = 2 ]'\n"
)

func shell(t *testing.T, o Options, change string) (*report.Report, error) {
	return proveIn(t, slowRepo(t, oldShell, change), o)
}

func TestAFixIsProvenAndEachHunkIsTakenBack(t *testing.T) {
	root, observer := enginetest.Repo(t, oldShell+"it b '[ $b = 2 ]'",
		"-- lib.sh --\na=2\n:\nb=2\n:\nc=2\n"+oldTests+"it b '[ $b = 2 ]'\nit new '[ $a = 2 ]'"), &enginetest.Observer{}
	r, err := Run(t.Context(), Options{Options: in(root), Runs: 1}, observer)
	lines(t, outline(r, err), "fail: b=proven new=proven lib.sh:1[new] lib.sh:3[b] lib.sh:5[] unpinned-hunk!")
	lines(t, fmt.Sprintln(r.Command, r.Conclusion, observer.Stages[1:]),
		"prove 2 tests: 2 proven; 3 hunks: 2 pinned, 1 unpinned [running the tests on the new code running the tests on the "+
			"old code taking back 3 hunks]", "")
}

func TestAnOldTestCanPinAHunkButNotByLuck(t *testing.T) {
	old := oldShell + "it b '[ $b = 2 ]'\nit lucky '[ $c = 2 ] || on lucky 1'"
	lines(t,
		outline(proveIn(t, slowRepo(t, old+"\n-- lib.sh --\na=1\n:\nb=1\n:\nc=1", "-- lib.sh --\na=1\n:\nb=2\n:\nc=2"),
			Options{Runs: 1, Pattern: regexp.MustCompile("old")})),
		"fail: old=never-red lib.sh:3[b] lib.sh:5[] never-red! unpinned-hunk")
}

func TestEachSideGetsItsRunsAndMoreOnceTheyDisagree(t *testing.T) {
	for _, c := range []struct {
		runs               int
		onNew, onOld, want string
	}{
		{1, "", "1", "new=proven 1 1"}, {2, "", "1 2", "new=proven 2 2"},
		{2, "2", "1 2", "new=flaky 10 10"}, {2, "", "2", "new=flaky 2 10"}, {12, "", "2", "new=flaky 12 12"},
		{2, "1 2", "", "new=not-green 2 2"},
	} {
		r, _ := shell(t, Options{Runs: c.runs, NoHunks: true},
			fix+oldTests+fmt.Sprintf("it new 'if [ $a = 2 ]; then on new %s; else on old %s; fi'", c.onNew, c.onOld))
		lines(t, fmt.Sprintf("new=%s %d %d", r.Tests[len(r.Tests)-1].Status, enginetest.Runs("new"), enginetest.Runs("old")),
			c.want)
	}
	lines(t, outline(shell(t, Options{NoHunks: true}, fix+oldTests+"it new '[ $a = 2 ] || on old 1 2'")),
		"fail: new=flaky flaky! (which tests pin each hunk)")
}

func TestASuiteThatFailsOutsideItsTestsOnlyAtFirstIsFlaky(t *testing.T) {
	for reds, want := range map[string]string{"1": "fail: sh=flaky flaky!", "1 2 3": "fail: sh=not-green not-green!"} {
		root := slowRepo(t, oldShell+"[ $a = 1 ] || on run "+reds+" || red=3", fix)
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		lines(t, outline(Run(ctx, Options{Options: in(root), NoHunks: true}, &enginetest.Observer{})),
			want+" (which tests pin each hunk)")
		stop()
	}
}

func TestAChangeThatBreaksAnOldTestIsNotGreen(t *testing.T) {
	lines(t, outline(shell(t, Options{Runs: 1}, "-- lib.sh --\na=0\n"+oldTests+"it new '[ $a = 0 ]'")),
		"fail: old=not-green new=proven not-green! (which tests pin each hunk)")
}

func TestATestThatIsNotTheChangesAndWasRedBeforeGetsNoStatus(t *testing.T) {
	old := goTests +
		"func TestRed(t *testing.T) { t.Error() }\nfunc TestBroken(t *testing.T) { if N != 1 { t.Error() } }\n"
	lines(t, inGo(t, Options{}, goCode+"const N = 1\n"+old,
		goCode+"const N = 2\n"+old+"func TestNew(t *testing.T) { if N != 2 { t.Error() } }"),
		"fail: New=proven Broken=not-green not-green! (Red) (which tests pin each hunk)")
}

func TestWithNothingToProveThereIsNoVerdict(t *testing.T) {
	r, err := shell(t, Options{}, "")
	lines(t, told(r, err), "unverified", "problem: there is no change to check: *")
	enginetest.Same(t, r.Tests != nil && r.Hunks != nil, true)
	lines(t, told(shell(t, Options{Red: true}, "")), "unverified", "problem: there is no change to check: *")
	lines(t, told(shell(t, Options{NoHunks: true}, fix)), "unverified",
		"problem: the change adds or alters no test *", "*")
	lines(t, told(shell(t, Options{Red: true}, fix)), "unverified", "problem: the change adds or alters no test *")
	lines(t, told(shell(t, Options{NoHunks: true, Pattern: regexp.MustCompile("none")}, fix)), "unverified",
		"problem: no test matches --run", "*")
	lines(t, told(shell(t, Options{Refactor: true}, "-- README.md --\nx")), "unverified",
		"problem: no test reaches the change")
	lines(t, told(shell(t, Options{Base: "none"}, fix)), "usage: --base *")
}

func TestARefactoringIsHeldToEveryTestThatReachesIt(t *testing.T) {
	lines(t, outline(shell(t, Options{Runs: 1, Refactor: true}, fix)), "pass: old=guard")
	lines(t, outline(shell(t, Options{Runs: 1, Refactor: true}, fix+fixTest)),
		"fail: old=guard new=red behaviour-changed!")
}

func TestARefactoringThatIsNotBuiltHereHasNoVerdict(t *testing.T) {
	const other = "-- a_plan9.go --\npackage m\nvar x = "
	lines(t, inGo(t, Options{Refactor: true}, identity+table("0")+other+"1", other+"2"), "unverified",
		"problem: no test reaches the change", "not checked: a_plan9.go: not built here")
}

func TestAnOldTreeThatDiesIsRunAgainBeforeItsTestsCountAsNew(t *testing.T) {
	// One more run of the old code is the proof's own.
	for dead, want := range map[string]string{
		"": "pass: new=proven * 2", "1 2": "pass: new=proven * 4", "1 2 3": "fail: old=never-red new=proven * 4",
	} {
		root := slowRepo(t, oldShell+"[ $a = 2 ] || on base "+dead+" || exit 3",
			fix+oldTests+"[ $a = 2 ] || on base "+dead+" || exit 3\nit new '[ $a = 2 ]'")
		got := outline(proveIn(t, root, Options{Runs: 1, NoHunks: true}))
		lines(t, fmt.Sprint(got, " ", enginetest.Runs("base")), want)
	}
}

func TestAHunkThatOnlyAFlakyTestCouldPinHasNoVerdict(t *testing.T) {
	lines(t, outline(shell(t, Options{Runs: 2}, fix+oldTests+"it new '[ $a = 2 ] && on new 2'")),
		"fail: new=flaky flaky! (lib.sh:1)")
}

func TestATestThatIsWrittenFirstIsRedAndAProbeShowsThatItCanPass(t *testing.T) {
	probe := enginetest.Shell + "[[probe]]\nname = \"p\"\nfile = \"lib.sh\"\nfind = \"a=1\"\nreplace = \"a=2\"\n"
	lines(t, outline(shell(t, Options{Runs: 1, Red: true}, probe+fixTest+"it never false\nit off 'exit 77'")),
		"unverified 3 tests: 1 never-red, 2 red",
		"* note never-red [old]: *", "*", "problem: off is new, but was skipped, *", "not checked: off: skipped",
		"not checked: never: no probe has shown that it can pass")
	lines(t, told(shell(t, Options{Runs: 1, Red: true, Pattern: regexp.MustCompile("old")}, "")),
		"fail 1 test: 1 never-red", "* fail never-red [old]: old passes already, *", "$ plumbline prove --red --run '^old$'")
}

func TestFrozenTestsAreReadAndRun(t *testing.T) {
	const main = oldShell + ". ./helper_test.sh\nit new '[ $a = 2 ]'\n-- helper_test.sh --\n:\n"
	frozen := func(o Options, change string) (*report.Report, error) {
		o.Frozen, o.Runs = "main", 1
		return proveIn(t, slowRepo(t, main, change), o)
	}
	lines(t, told(frozen(Options{}, fix)), "pass 2 frozen tests")
	lines(t, told(frozen(Options{}, "-- helper_test.sh --\n:\na=2")), "fail 2 frozen tests",
		"a_test.sh:* fail tampered [new]: This test has been made to pass by a change to the scaffolding or the settings "+
			"since main. That concerns new.", "$ plumbline prove --frozen main")
	lines(t,
		outline(frozen(Options{}, "-- helper_test.sh --\n:\na=2\n-- lib.sh --\na=1\non lib 3 || a=1\non again 4 || a=1\n[ "+
			"-e $MARKS/lib.4 ] && a=2")), "pass:")
	for _, o := range []Options{{Base: "main"}, {Refactor: true}, {Red: true}} {
		r, _ := frozen(o, fix+oldTests+". ./helper_test.sh\nit new '[ $a = 2 ]'\nit more true")
		lines(t, r.Conclusion, "2 frozen tests; * tests: *")
	}
	lines(t, told(proveIn(t, slowRepo(t, "", ""), Options{Frozen: "main"})), "unverified",
		"problem: there is no test in main to hold to")
	lines(t, told(shell(t, Options{Frozen: "none"}, "")), "usage: --frozen *")
}

func TestAnInterruptedProofDoesNotPass(t *testing.T) {
	root := slowRepo(t, oldShell, fix+fixTest)
	for stage, want := range map[string]string{"running the frozen tests": "", "running the tests on the new code": "",
		"running the tests on the old code": "", "taking back 1 hunk": " new=proven"} {
		ctx, stop := context.WithCancel(t.Context())
		lines(t,
			outline(Run(ctx, Options{Options: in(root), Runs: 1, Frozen: "main", Base: "main"},
				&enginetest.Observer{OnStage: func(what string) {
					if what == stage {
						stop()
					}
				}})), "unverified:"+want)
		stop()
	}
}

// staged does both parts of a proof, as check does.
func staged(t *testing.T, main, change string) (*report.Report, error) {
	root := slowRepo(t, main, change)
	return engine.RunVerb(t.Context(), "check", in(root), &enginetest.Observer{}, func(e *engine.Engine) error {
		for _, s := range e.Suites {
			first, err := e.Run(t.Context(), e.Current, s, engine.Scenario{})
			if e.SetBaseline(s, first); err != nil {
				return err
			}
		}
		b, err := e.Branch(t.Context(), "")
		if err != nil {
			return err
		}
		p := New(e, b, Options{Options: in(root), Runs: 1})
		if err := p.ProveTests(t.Context()); err != nil {
			return err
		}
		defer p.SetLevels(e.Report, false)
		if len(b.TestEdits()) > 0 && !p.has(notGreen) {
			if err := p.TryOldTests(t.Context(), nil); err != nil {
				return err
			}
		}
		return p.RevertHunks(t.Context())
	})
}

func TestAnOldTestThatTheChangeFixesIsItsProof(t *testing.T) {
	r, err := staged(t, oldShell+"it fixed '[ $a = 2 ]'\nit red false\nit lucky 'on lucky 3'", fix)
	lines(t, outline(r, err)+" "+r.Conclusion, "pass: fixed=proven lib.sh:1[fixed] 1 hunk: 1 pinned")
	enginetest.Same(t, r.Tests[0].File, "a_test.sh")
	// Its red must come again, and so must its pass.
	lines(t,
		outline(staged(t, oldShell+"it once '[ $a = 2 ] || on once 1 2'\nit fickle '[ $a = 2 ] && on fickle 2'", fix)),
		"pass: lib.sh:1[fickle] no-proof")
	lines(t, outline(staged(t, oldShell, fix)), "pass: lib.sh:1[] no-proof unpinned-hunk")
	lines(t, outline(staged(t, oldShell+"it fixed '[ $a = 2 ]'", fix+oldTests+"it fixed '[ $a = 2 ]'\nit new false")),
		"fail: fixed=proven new=not-green not-green! (which tests pin each hunk)")
}

func TestATestThatIsPutOutOfTheWayIsRunOnTheNewCode(t *testing.T) {
	const dropped = "it broken '[ $a = 1 ]'\nit fine true\nit lucky '[ $a = 1 ] || on lucky 1 2'\nit red false"
	r, _ := staged(t, oldShell+dropped, fix+oldTests)
	lines(t, outline(r, nil), "fail: lib.sh:1[] unpinned-hunk test-dropped! test-dropped")
	lines(t, fmt.Sprint(r.Findings[1].Tests, r.Findings[2].Message), "[broken]Removed or turned off: fine and lucky.")
	lines(t, outline(staged(t, oldShell+dropped, oldTests)), "pass: test-dropped")
}

func TestTheOldTestsAreRunBesideAProofAndNotBesideARed(t *testing.T) {
	const main = oldShell + "it broken '[ $a = 1 ]'"
	lines(t, outline(staged(t, main, fix+fixTest)), "fail: new=proven lib.sh:1[new] test-dropped!")
	lines(t, outline(staged(t, main, fix+oldTests+"it new false")),
		"fail: new=not-green not-green! (which tests pin each hunk)")
}

func TestWhatAProofLeavesOutIsListed(t *testing.T) {
	lines(t, told(shell(t, Options{Runs: 1}, fix+fixTest+"it off 'exit 77'\n-- setup.cfg --\n")),
		"unverified 1 test: 1 proven; 1 hunk: 1 pinned",
		"problem: off is new, but was skipped, *", "not checked: setup.cfg: *", "not checked: off: skipped")
	lines(t, told(shell(t, Options{Pattern: regexp.MustCompile("old")}, "")), "unverified",
		"problem: there is no change to check: *")
}

func TestEachStepPassesAnInterruptionOn(t *testing.T) {
	withEngine(t, oldShell, fix+fixTest, func(e *engine.Engine) {
		b, _ := e.Branch(t.Context(), "")
		p := New(e, b, Options{Runs: 1})
		if err := p.start(t.Context()); err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		stop()
		fresh := func() *Proof { return New(e, b, Options{Runs: 1}) }
		unrun := &group{suite: e.Suites[0]}
		unrun.tests = []*testCase{{group: unrun, name: "new"}}
		for step, err := range map[string]error{
			"addFromRun": p.addFromRun(ctx, p.groups[0]), "addAfterFirstRun": p.addAfterFirstRun(ctx, p.groups[0]),
			"runFirst":    p.runFirst(ctx, &group{suite: e.Suites[0]}),
			"repeatOnNew": p.repeatOnNew(ctx, unrun), "tryInversions": p.tryInversions(ctx), "Hunks": p.RevertHunks(ctx),
			"checkOldTests": p.checkOldTests(ctx),
			"start":         fresh().start(ctx), "Tests": fresh().ProveTests(ctx),
		} {
			if !errors.Is(err, context.Canceled) {
				t.Errorf("%s: got %v", step, err)
			}
		}
	})
}

func TestNoStageBeginsAfterAnInterruption(t *testing.T) {
	withEngine(t, oldShell, fix+fixTest, func(e *engine.Engine) {
		b, _ := e.Branch(t.Context(), "")
		for _, last := range []string{"running the tests on the new code", "running the tests on the old code"} {
			for _, work := range []func(*Proof, context.Context) error{(*Proof).prove, (*Proof).ProveTests} {
				ctx, stop := context.WithCancel(t.Context())
				observer := &enginetest.Observer{OnStage: func(what string) {
					if what == last {
						stop()
					}
				}}
				e.Observer = observer
				if err := work(New(e, b, Options{Runs: 1}), ctx); !errors.Is(err, context.Canceled) ||
					observer.Stages[len(observer.Stages)-1] != last {
					t.Errorf("got %v after %q", err, observer.Stages)
				}
				stop()
			}
		}
	})
}

// withEngine does some work in an engine for a change.
func withEngine(t *testing.T, main, change string, work func(*engine.Engine)) {
	t.Helper()
	if r, err := engine.RunVerb(t.Context(), "test", in(slowRepo(t, main, change)), &enginetest.Observer{},
		func(e *engine.Engine) error { work(e); return nil }); err != nil || len(r.Problems) > 0 {
		t.Fatal(told(r, err))
	}
}

func TestAFaultOfTheMachineEndsTheWork(t *testing.T) {
	old := oldShell + "it fixed '[ $a = 2 ]'\nit dropped '[ $a = 1 ]'\n" + enginetest.Shell + enginetest.Fragile
	withEngine(t, old, "-- lib.sh --\na=2\n:\nb=2\n"+oldTests+"it fixed '[ $a = 2 ]'\n: new", func(e *engine.Engine) {
		enginetest.EachFault(t, func() error {
			return (&Proof{Options: Options{Frozen: "main"}, engine: e}).checkFrozen(t.Context())
		})
		b, _ := e.Branch(t.Context(), "")
		first, _ := e.Run(t.Context(), e.Current, e.Suites[0], engine.Scenario{})
		e.SetBaseline(e.Suites[0], first)
		enginetest.EachFault(t, func() error { return New(e, b, Options{Runs: 1}).compareWithOldTree(t.Context()) })
		r := &Proof{Options: Options{Runs: 2, Pattern: regexp.MustCompile("fixed")}, engine: e, branch: b}
		if err := r.start(t.Context()); err != nil {
			t.Fatal(err)
		}
		enginetest.EachFault(t, func() error { return r.assignStatuses(t.Context()) })
		enginetest.EachFault(t, func() error { _, err := r.checkHunks(t.Context()); return err })
	})
}

func TestAnOldSideThatHangsIsStopped(t *testing.T) {
	o := Options{Options: in(slowRepo(t, oldShell, fix+oldTests+"it new '[ $a = 2 ] || { on old; sleep 60; }'"))}
	o.Timeout = 50 * time.Millisecond
	r, err := Run(t.Context(), o, &enginetest.Observer{})
	lines(t, outline(r, err), "fail: old=wrong-reason new=wrong-reason wrong-reason! (lib.sh:1)")
	enginetest.Same(t, enginetest.Runs("old") <= 3, true)
}

// slowRepo is [enginetest.Repo] for a test that makes many runs, and so is not for -short.
func slowRepo(t *testing.T, main, change string) (root string) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs tests in a repository")
	}
	return enginetest.Repo(t, main, change)
}

func TestACommandThatIsBrokenOnTheBaseTooGetsNoVerdict(t *testing.T) {
	for _, broken := range []string{"exit 3\n", "red=3\n"} {
		r, err := proveIn(t, slowRepo(t, oldShell+broken, fix+fixTest+broken), Options{Runs: 1})
		lines(t, fmt.Sprint(r.Verdict, r.Findings, r.Tests, r.Hunks, len(r.Problems), err), "unverified[] [] [] 1 <nil>")
	}
	const red = "it red false\n"
	lines(t, outline(proveIn(t, slowRepo(t, oldShell+red, fix+fixTest+red), Options{Runs: 1})),
		"pass: new=proven lib.sh:1[new] (red)")
}

func TestATestThatPassesAtARetryIsGreen(t *testing.T) {
	const main = `-- plumbline.toml --
[[suite]]
runner = "junit"
run = 'cp report.xml "$PLUMBLINE_JUNIT"; ! grep -q "<failure" report.xml'
-- report.xml --
<testsuite><testcase name="a"><failure/></testcase></testsuite>
`
	const retried = "-- report.xml --\n<testsuite><testcase name=\"a\"><flakyFailure/></testcase></testsuite>"
	o := Options{Runs: 1, NoHunks: true, Pattern: regexp.MustCompile("a")}
	lines(t, outline(proveIn(t, slowRepo(t, main, retried), o)), "pass: a=proven flaky (which tests pin each hunk)")
}
