package mutation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func usageOf(wall, cpu int) proc.Usage { return proc.Usage{Wall: duration(wall), CPU: duration(cpu)} }

func TestWhatARunUsuallyCostsIsMeasuredOrPiecedTogether(t *testing.T) {
	x := newScene()
	x.s.start = usageOf(4, 2)
	x.a.cost, x.a.recordedCost, x.a.aloneUsage = 10*ms, 40*ms, usageOf(44, 22)
	x.b.cost, x.b.recordedCost, x.b.aloneUsage = 7*ms, ms, usageOf(5, 3)
	x.c.aloneUsage = usageOf(1, 1)
	x.measure(x.s.all(whole, target.Switched), usageOf(90, 50))
	x.measure(x.s.all(whole, target.Switched), usageOf(80, 60))
	x.measure(x.s.all(whole, target.Switched), usageOf(1, 1))
	x.measure(only(target.Plain, x.a), usageOf(11, 6))
	for _, c := range []struct {
		sel  selection
		want proc.Usage
	}{
		{x.s.all(whole, target.Switched), usageOf(90, 60)},
		{x.s.all(quick, target.Plain), usageOf(90, 60)},
		{only(target.Plain, x.a), usageOf(11, 6)},
		{only(target.Plain, x.c), usageOf(4, 2)},
		{only(target.Switched, x.a), usageOf(14, 7)},
		{only(target.Plain, x.a, x.b), usageOf(21, 8)},
		{only(target.Plain, x.a).in(&part{usage: usageOf(3, 2)}, &part{usage: usageOf(5, 1)}), usageOf(8, 3)},
	} {
		if got := x.usual(c.sel); got.Wall != c.want.Wall || got.CPU.Round(time.Microsecond) != c.want.CPU {
			t.Errorf("%s: got %+v, want %+v", spell(c.sel), got, c.want)
		}
	}
}

func TestLimitsAreAnAllowanceAndThreeTimesTheBaseline(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) string {
		var all []string
		sel := x.s.all(whole, target.Switched)
		for _, l := range []proc.Limits{x.shortLimits(sel), x.fullLimits(sel), x.controlLimits(sel)} {
			all = append(all, fmt.Sprint(l.CPU, l.Idle, l.Memory>>20))
		}
		return strings.Join(all, ", ")
	}, prepared(func(x *checkerFixture) { x.measure(x.s.all(whole, target.Switched), usageOf(200, 100)) }, []fact[string]{
		{"by default", unchanged, "330ms 700ms 1024, 2.3s 2.6s 1024, 1m2.3s 12.6s 1024"},
		{"as asked", func(x *checkerFixture) { x.Timeout, x.Memory = 10*ms, 64<<20 },
			"310ms 610ms 64, 310ms 610ms 64, 1m0.31s 10.61s 64"},
		{"for a hungry suite", func(x *checkerFixture) {
			x.measure(only(target.Switched, x.a), proc.Usage{Memory: 500 << 20})
			x.measure(only(target.Switched, x.b), proc.Usage{Memory: 1})
		}, "330ms 700ms 1500, 2.3s 2.6s 1500, 1m2.3s 12.6s 1500"},
	}))
}

func TestTheBaselineAndItsRecordingHaveRoomButAnEnd(t *testing.T) {
	x := newScene()
	if got := x.baselineLimits(); got !=
		(proc.Limits{CPU: 100 * time.Minute, Idle: 10 * time.Minute, Memory: proc.TotalMemory() / 2}) {
		t.Errorf("baseline: %+v", got)
	}
	x.Memory = 64 << 20
	x.measure(x.s.all(whole, target.Switched), usageOf(200, 100))
	want := proc.Limits{CPU: 16 * time.Second, Idle: 3600 * ms, Memory: x.Memory}
	if !proc.HasKeeperProcess { // time is then the clock's
		want.CPU += 10 * time.Second
	}
	if got := x.recordingLimits(x.s); got != want {
		t.Errorf("recording: got %+v, want %+v", got, want)
	}
}

func TestRepeatsFitTheirBudgetWithinBounds(t *testing.T) {
	for cost, want := range map[time.Duration]int{0: 10, 199 * ms: 5, time.Hour: 2} {
		if got := repeats(time.Second, cost, 2, 10); got != want {
			t.Errorf("at %s each: got %d, want %d", cost, got, want)
		}
	}
}

func TestARunIsRefusedWithoutTimeForItsControlToo(t *testing.T) {
	within := func(left time.Duration) func(*checkerFixture) {
		return func(x *checkerFixture) { x.Deadline = time.Now().Add(left) }
	}
	holdFacts(t, func(x *checkerFixture) error {
		x.a.cost = time.Hour
		return x.checkBudget(only(target.Switched, x.a))
	}, []fact[error]{{"no budget", unchanged, nil}, {"time for both", within(150 * time.Minute), nil},
		{"time for one", within(90 * time.Minute), ErrBudget}})
}

func TestEarlyWorkEndsAtTheDeadlineAndSaysWhy(t *testing.T) {
	for deadline, want := range map[time.Time]error{{}: nil, time.Unix(1, 0): ErrBudget} {
		ctx, cancel := Options{Deadline: deadline}.Within(t.Context())
		if got := context.Cause(ctx); !errors.Is(got, want) {
			t.Errorf("%s: got %v", deadline, got)
		}
		cancel()
	}
}

func TestALongRunIsAnnouncedWithAnEstimate(t *testing.T) {
	const shorter = " for 2 mutants; --since, --budget or --shard makes that shorter"
	holdFacts(t, func(x *checkerFixture) string {
		x.warnOfDuration([]*mutantState{x.m, x.m})
		return strings.TrimPrefix(strings.Join(x.warned, "|"), "an estimate: about ")
	}, prepared(func(x *checkerFixture) {
		x.differsIn(x.a)
		x.measure(x.s.all(quick, target.Switched), proc.Usage{Wall: 100 * time.Second})
	}, []fact[string]{
		{"one in five runs it all, the others half, on two workers", unchanged, "1m0s" + shorter},
		{"on one", func(x *checkerFixture) { x.s.alone.Store(true) }, "2m0s" + shorter},
		{"with repeats", func(x *checkerFixture) { x.s.repeatKills.Store(true) }, "1m40s" + shorter},
		{"in a matrix", func(x *checkerFixture) { x.Matrix = true }, "1m40s" + shorter},
		{"with a slow test", func(x *checkerFixture) {
			x.a.slow, x.a.cost, x.s.start.Wall = true, 200*time.Second, 50*time.Second
		}, "2m50s" + shorter},
		{"with a reset before each run", func(x *checkerFixture) {
			x.s.fixture, x.Fixtures = 0, pool.NewFixtures(x.pool, make([]config.Suite, 1))
			x.Fixtures.ResetTimes[0].Store(int64(50 * time.Second))
		}, "1m30s" + shorter},
		{"a quick test is not counted twice", func(x *checkerFixture) { x.a.cost = 90 * time.Second }, "1m0s" + shorter},
		{"a short one", func(x *checkerFixture) { x.m.diffs = nil }, ""},
		{"with a budget", func(x *checkerFixture) { x.Deadline = time.Unix(1, 0) },
			"1m0s for 2 mutants, and 0s of the budget is left"},
	}))
}

func TestAnEstimateCountsABuildForEachMutantThatNeedsOne(t *testing.T) {
	const enough = 20 // on two workers
	for _, c := range []struct {
		mutants   int
		rebuild   bool
		announced bool
	}{{enough, true, true}, {enough - 1, true, false}, {enough, false, false}} {
		x := newScene()
		x.Rebuild = c.rebuild
		if x.warnOfDuration(slices.Repeat([]*mutantState{x.m}, c.mutants)); len(x.warned) > 0 != c.announced {
			t.Errorf("%+v: heard %q", c, x.warned)
		}
	}
}

func TestEveryKindOfRunKeepsToTheBudget(t *testing.T) {
	s := newScriptedRun(t)
	x := s.stage()
	x.Deadline = time.Unix(1, 0)
	mc, sel := x.newCheck(x.m), only(target.Switched, x.a)
	_, batch := mc.attempt(t.Context(), sel, proc.Limits{})
	_, _, row := mc.runToEnd(t.Context(), sel)
	_, parts := x.splitTest(t.Context(), x.a)
	if batch != ErrBudget || row != ErrBudget || parts != ErrBudget || len(s.turns) > 0 {
		t.Errorf("got %v, %v and %v, after %s", batch, row, parts, s.phrase)
	}
}

func TestCheapMutantsAreKeptForTheEndUnlessThereIsABudget(t *testing.T) {
	holdFacts(t, func(x *checkerFixture) string {
		pending := []*mutantState{x.mutants[1], x.mutants[2], x.mutants[0]}
		x.order(pending)
		return pending[0].ID + " " + pending[1].ID + " " + pending[2].ID
	}, prepared(func(x *checkerFixture) {
		x.differsIn(x.a)
		x.mutants[1].diffIn(x.s)
		x.mutants[2].diffIn(x.s).tests = []testDiff{{test: x.c}}
		x.s.start.Wall, x.c.cost = time.Second, time.Second
	}, []fact[string]{
		{"none is dear", unchanged, "m0 m1 m2"},
		{"a rebuild lasts as long as one cheap mutant", func(x *checkerFixture) { x.mutants[2].Switched = false },
			"m0 m2 m1"},
		{"so does a slow test", func(x *checkerFixture) { x.c.slow = true }, "m0 m2 m1"},
		{"a hang, as long as two", func(x *checkerFixture) { x.mutants[2].Loops = true }, "m2 m0 m1"},
		{"with one worker, nobody waits", func(x *checkerFixture) {
			x.mutants[2].Loops, x.pool.Workers = true, x.pool.Workers[:1]
		}, "m0 m1 m2"},
		{"a mutant with no lead is not counted on", func(x *checkerFixture) {
			x.mutants[2].Loops, x.mutants[1].diffs = true, nil
		}, "m1 m2 m0"},
		{"a budget goes by rank", func(x *checkerFixture) {
			x.Deadline, x.Rank = time.Unix(1, 0), []int{2, 2, 1}
		}, "m2 m0 m1"},
	}))
}
