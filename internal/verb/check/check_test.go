package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func options(root string, o Options) Options {
	o.Dir, o.Jobs, o.Timeout = root, 1, cmp.Or(o.Timeout, time.Minute)
	o.Mutation.Timeout = o.Timeout
	return o
}

func checkIn(t *testing.T, root string, o Options) (*report.Report, error) {
	return Run(t.Context(), options(root, o), &enginetest.Observer{})
}

const (
	oldTests = "-- a_test.sh --\n. ./lib.sh\nit some '[ $a -gt 0 ]'\n"
	fix      = "-- lib.sh --\na=2\n"
)

// shell checks a change to a project with some more tests.
func shell(t *testing.T, o Options, tests, change string) (*report.Report, error) {
	return checkIn(t, enginetest.Repo(t, enginetest.Shell+"-- lib.sh --\na=1\n"+oldTests+tests+"\n", change), o)
}

func TestAFixWithItsTestAndItsProbePasses(t *testing.T) {
	r, _ := shell(t, Options{Fix: true}, "it mended '[ $a = 2 ]'",
		fix+enginetest.Shell+"[[probe]]\nname = \"p\"\nfile = \"lib.sh\"\nfind = \"2\"\nreplace = \"3\"")
	lines(t, course(r), "pass []", "baseline: 2 tests: 2 passed", "prove: 1 test: 1 proven", "hunks: 1 hunk: 1 pinned",
		"mutate not-checked: no Go, Python, JavaScript or TypeScript has been written",
		"probe: 1 probe: 1 met", "blindspots not-checked: only for *, and no such project has changed", "audit: 0 findings")
	enginetest.Same(t, r.Command == "check" && r.Stages[0].Seconds > 0, true)
}

func TestAChangeThatNoTestTellsApartPassesUnlessItIsCalledAFix(t *testing.T) {
	r, _ := shell(t, Options{}, "", fix)
	lines(t, fmt.Sprintln(r.Verdict, kinds(r), r.Findings[0].Stage, r.Stages[1].Summary),
		"pass no-proof unpinned-hunk prove the change adds or alters no test", "")
	r, _ = shell(t, Options{Fix: true, Base: "main"}, "", fix)
	lines(t, fmt.Sprintln(r.Verdict, kinds(r), r.Findings[0].Command.String()),
		"fail unpinned-hunk! plumbline prove --base main", "")
	lines(t, newScene("").command("prove").String(), "plumbline prove")
}

func TestWithNoChangeOrNoTestThereIsNoVerdict(t *testing.T) {
	r, _ := shell(t, Options{}, "", "")
	lines(t, fmt.Sprintln(r.Verdict, r.Problems, r.Stages[0]), "unverified [there is no change to check: *] {baseline "+
		"not-checked {nothing-to-check there is no change}  0}", "")
	enginetest.Same(t, r.Findings != nil && r.Mutants != nil && r.Tests != nil && r.Hunks != nil && r.Probes != nil &&
		r.Checks != nil && r.Reviews != nil, true)
	r, _ = checkIn(t, enginetest.Repo(t, "", fix), Options{})
	lines(t, course(r), "unverified []", "baseline partial: it could not tell", "prove not-checked: the tests did not run",
		"hunks not-checked: the tests did not run", "*", "*", "audit: *", "no test ran on the changed code. *")
	root := enginetest.Repo(t, "", "-- a --\n1")
	enginetest.Sh(t, root, enginetest.Commit+" && git checkout -q main && echo 2 > a && "+enginetest.Commit+
		" && ! git -c user.name=t -c user.email=t@example.com merge -q change")
	lines(t, told(checkIn(t, root, Options{})), "usage: *")
	lines(t, told(shell(t, Options{Base: "none"}, "", fix)), "usage: --base *")
	lines(t, told(shell(t, Options{From: []string{"none"}}, "", "-- plumbline.toml --\n")), "usage: --from none: *")
}

func TestABudgetThatRunsOutIsNoPass(t *testing.T) {
	r, _ := shell(t, Options{Budget: 1}, "", fix+enginetest.Shell+"[[check]]\nname = \"c\"\nrun = \"true\"")
	lines(t, course(r), "fail [never-ran!]", "baseline not-checked: the budget ran out", "*", "*", "*", "*",
		"audit not-checked: the budget ran out", "gate: *", "The budget of 1ns ran out before all was checked.")
}

func TestAStageSaysHowFarItGot(t *testing.T) {
	root := enginetest.Repo(t, "", "")
	timed := func(ctx context.Context, o *outcome, _ func()) error {
		_, timed := ctx.Deadline()
		o.report.Conclusion = fmt.Sprint(timed)
		return nil
	}
	for _, c := range []struct {
		name string
		work func(ctx context.Context, o *outcome, stop func()) error
		want string
	}{
		{"any", func(_ context.Context, o *outcome, stop func()) error {
			o.report.Conclusion = "done"
			stop()
			return nil
		}, "ran  done [] <nil>"},
		{"any", func(context.Context, *outcome, func()) error { return errors.New("why") },
			"partial it could not tell  [why] <nil>"},
		{"any", func(context.Context, *outcome, func()) error { return report.Usagef("wrong") }, "* wrong"},
		{"any", func(_ context.Context, _ *outcome, stop func()) error { stop(); return report.Usagef("cut") },
			"partial interrupted  [] <nil>"},
		{"any", func(_ context.Context, o *outcome, stop func()) error {
			o.report.Incomplete, o.report.Problems = true, []string{"why"}
			stop()
			return nil
		}, "partial interrupted  [why] <nil>"},
		{"any", timed, "ran  true *"},
		{mutateStage, timed, "ran  false *"},
		{reviewStage, timed, "ran  false *"},
	} {
		lines(t,
			told(engine.RunVerb(t.Context(), "test", options(root, Options{}).Options, &enginetest.Observer{},
				func(tr *engine.Engine) error {
					ctx, stop := context.WithCancel(t.Context())
					defer stop()
					r := &run{engine: tr, deadline: time.Now().Add(time.Hour)}
					err := r.do(ctx, stage{name: c.name, idle: func(*run) report.Reason { return report.Reason{} },
						work: func(_ *run, ctx context.Context, o *outcome) error { return c.work(ctx, o, stop) }})
					o := r.outcome(c.name)
					lines(t, strings.TrimSpace(fmt.Sprintln(o.Status, o.Text, o.Summary, o.report.Problems, err)), c.want)
					return nil
				})), "pass")
	}
}
