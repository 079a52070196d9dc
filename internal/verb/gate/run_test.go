package gate

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
)

// says writes a check that passes, and prints its name.
func says(name string, keys ...string) string { return check(name, "printf '"+name+" '", keys...) }

func TestARunTellsOfEachCheckAndGoesOnAfterARed(t *testing.T) {
	p := newProject(t,
		check("red", "echo one\nexit 3", "runs = 2")+says("twice", "runs = 2")+says("once")+manual("manual"), "")
	r := p.run(RunOptions{})
	same(t, r.Command+" "+statuses(r), "gate run fail: red=failed twice=passed once=passed manual=never-ran")
	same(t, kinds(r)+" "+strings.Join(r.Problems, ""), "failed! never-ran! ")
	sameLines(t, strings.Join(p.observer.warnings, "\n"),
		"red (1 of 2): running echo one ; exit 3", "red (1 of 2): no pass: exit code 3",
		"twice (1 of 2): running *", "twice (1 of 2): passed in * s", "twice (2 of 2): running *",
		"twice (2 of 2): passed in * s",
		"once: running printf 'once '", "once: passed in * s")
}

func TestARunTakesWhatIsOwedUnlessToldOtherwise(t *testing.T) {
	for fact, c := range map[string]struct {
		o         RunOptions
		ran, want string
	}{
		"what is owed": {RunOptions{}, "owed ", "pass: done=passed owed=passed later=deferred"},
		"a deferred one, by name": {RunOptions{Names: []string{"later"}}, "later ",
			"pass: done=passed owed=never-ran later=passed"},
		"one that has passed, too": {RunOptions{Names: []string{"done"}, Again: true}, "done ",
			"pass: done=passed owed=never-ran later=deferred"},
		"or so many times": {RunOptions{Names: []string{"done"}, Runs: 2}, "done done ",
			"pass: done=passed owed=never-ran later=deferred"},
	} {
		t.Run(fact, func(t *testing.T) {
			p := newProject(t, says("done")+says("owed")+says("later")+deferring("later"), commit)
			p.ran(p.look("HEAD"), "done", receipt.Passed)
			same(t, statuses(p.run(c.o)), c.want)
			same(t, p.observer.output.String(), c.ran)
		})
	}
}

func TestARedThatLittersIsStillARed(t *testing.T) {
	p := newProject(t, check("c", "echo 1 failed in 0.01s; : > litter"), "")
	r := p.run(RunOptions{})
	same(t, statuses(r), "fail: c=failed")
	sameLines(t, r.Checks[0].Reason, "its exit code is 0, but pytest reported a failure; *; and litter"+litter)
}

func TestARunCountsWhatOthersHaveWrittenMeanwhileAndExportsItsOwn(t *testing.T) {
	p := newProject(t, says("here")+says("there"), "")
	other := p.look("")
	p.observer.onOutput = func() { p.ran(other, "there", receipt.Passed) }
	r := p.run(RunOptions{Names: []string{"here"}, Export: p.path("out/receipts")})
	same(t, statuses(r), "pass: here=passed there=passed")
	exported := must(receipt.Open(t.TempDir(), p.path("out/receipts")))
	same(t, [2]int{len(exported.Of("here")), len(exported.Of("there"))}, [2]int{1, 0})
}

func TestAnExportThatFailsLeavesARunUnverified(t *testing.T) {
	p := newProject(t, says("c"), "")
	r := p.run(RunOptions{Export: p.path("a.txt")})
	same(t, statuses(r), "unverified: c=passed")
	sameLines(t, describe(r), "problem: the receipts could not be exported: *")
}

func TestAnInterruptedRunStillTellsWhatIsOwed(t *testing.T) {
	p := newProject(t, check("done", "true")+check("waits", "echo running; exec sleep 600")+says("next"), "")
	ctx, cancel := context.WithCancel(t.Context())
	p.observer.onOutput = cancel
	r := must(Run(ctx, RunOptions{Options: p.options()}, p.observer))
	same(t, statuses(r), "unverified: done=passed waits=stale next=never-ran")
	same(t, r.Incomplete && len(r.Problems) == 0, true)
}

func TestAnInterruptedRunTellsOfTheFilesAsItLeftThem(t *testing.T) {
	p := newProject(t, check("done", "true")+check("waits", ": > litter; echo running; exec sleep 600"), "")
	ctx, cancel := context.WithCancel(t.Context())
	p.observer.onOutput = cancel
	same(t, statuses(must(Run(ctx, RunOptions{Options: p.options()}, p.observer))), "unverified: done=stale waits=stale")
}

func TestARunWithNoRoomForReceiptsCannotTell(t *testing.T) {
	p := newProject(t, says("a")+says("b"), "mkdir .git/plumbline; : > .git/plumbline/drafts")
	r := p.run(RunOptions{})
	same(t, statuses(r), "unverified: a=never-ran b=never-ran")
	sameLines(t, strings.Join(r.Problems, "\n"), "a was not run, because its receipt could not be stored: *")
	sameLines(t, describe(must(Bisect(t.Context(), RunOptions{Options: p.options()}, p.observer))),
		"problem: a was not run, *")
}

func TestARedWhoseReceiptIsLostStillFailsTheRun(t *testing.T) {
	r := newProject(t, check("c", "rmdir .git/plumbline/receipts; exit 3"), "").run(RunOptions{})
	same(t, statuses(r), "fail: c=failed")
	sameLines(t, strings.Join(r.Problems, "\n"), "the receipt of c could not be stored: *")
}

func TestARunThatCannotReadTheReceiptsAgainCannotTell(t *testing.T) {
	p := newProject(t, says("c"), "mkdir out/jobs")
	p.observer.onOutput = func() { same(t, os.Remove(p.path("out/jobs")), nil) }
	r := p.run(RunOptions{Options: Options{From: []string{p.path("out/jobs")}}})
	sameLines(t, statuses(r)+" "+describe(r), "unverified: problem: cannot read the receipts: *")
}

func TestAnUnknownNameRunsNothing(t *testing.T) {
	p := newProject(t, says("c"), "")
	o := RunOptions{Options: p.options(), Names: []string{"c", "d"}}
	sameLines(t, usage(Run(t.Context(), o, p.observer)), `plumbline.toml: no check is called "d"; *`)
	sameLines(t, usage(Bisect(t.Context(), o, p.observer)), `plumbline.toml: no check is called "d"; *`)
	same(t, p.observer.output.String(), "")
}

func TestOnlyAFreshRunCountsForBisect(t *testing.T) {
	p := newProject(t,
		says("green")+check("red", "exit 3")+check("hollow", "echo no tests ran in 0.01s")+manual("manual"), "")
	g := p.look("")
	p.ran(g, "green", receipt.Failed)
	p.ran(g, "red", receipt.Passed)
	sameLines(t, describe(must(Bisect(t.Context(), RunOptions{Options: p.options()}, p.observer))),
		"plumbline.toml:4 fail failed: red: exit code 3.", "$ plumbline gate run red --bisect",
		"problem: hollow shows nothing about this commit: pytest ran no test.",
		"problem: manual shows nothing about this commit: it is manual.")
}
