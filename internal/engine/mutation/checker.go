package mutation

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Options adjust how mutants are judged.
type Options struct {
	// Timeout is what a run may use besides three times its baseline.
	Timeout time.Duration
	// Memory caps a run, in bytes. Zero picks a cap from the baseline.
	Memory int64
	// Exact takes no shortcut: every verdict comes from whole suites in their
	// own order, and every kill is repeated.
	Exact bool
	// Sparse says that only some lines have mutants, so the hints of the code around them are missing.
	Sparse bool
	// Matrix finds every test that kills a mutant, not just one.
	Matrix bool
	// Rough takes each failure in a matrix at its word, and soon gives up on a mutant that hangs.
	// It is for a caller that has the kills which it needs judged again.
	Rough bool
	// Rebuild judges each mutant on a build of its own.
	Rebuild bool
	// Deadline, if set, is when to stop. Mutants are then taken by Rank, the lowest first.
	Deadline time.Time
	Rank     []int          // by mutant
	Fixtures *pool.Fixtures // they are left open
	// Withheld holds, by mutant, the mutants that must not run, each with the verdict that it gets if only a run could
	// tell. The checker adds the tests in which its value is known to be another.
	Withheld map[int]mutant.Verdict
	// Sample, if set, judges only some of the mutants that certain tests could kill. It needs Rank.
	Sample *Sample
	// Cache is the folder of stored verdicts. There is no cache if it is empty.
	Cache string
}

// Results are what a mutation run found out.
type Results struct {
	Verdicts   []mutant.Verdict // by mutant
	NotChecked []report.NotChecked
	Problems   []string
	Findings   []report.Finding
	Tests      []report.Test // for a matrix, without their counts
	Rebuilt    int
	Hanging    time.Duration // spent in runs that had to be stopped
}

// A checker is the judging of one target's mutants.
type checker struct {
	Options
	pool     *pool.Pool
	target   target.Target
	observer report.Observer
	suites   []*suite
	commands []*command
	mutants  []*mutantState
	hanging  atomic.Int64
	cache    cache

	recheckLock  sync.Mutex // held while a red control is looked into
	passTogether sync.Map   // by their names, whether some tests pass without the rest of their suite

	mu       sync.Mutex
	clock    int64 // orders kills and controls
	measured map[selectionKey]proc.Usage
	greens   map[selectionKey]int // controls
	rates    killRates
	notes    []report.NotChecked
}

// A mutantState is a mutant, with what the baseline saw of it.
type mutantState struct {
	target.Candidate
	index     int
	turn      int // its place in a sample, from 1
	reached   bool
	reachedBy []*test
	changed   bool
	changedIn []*test
	diffs     []suiteDiff

	verdict      mutant.Verdict
	kill         *kill
	rebuilt      bool
	cachedSingle bool    // see kill.single
	others       []*test // in a matrix, those that kill it besides the killer
	incomplete   bool    // some test's answer is not known, or is in doubt
}

// A suiteDiff is a suite in which a mutant differs, and the tests in which it does.
type suiteDiff struct {
	suite *suite
	tests []testDiff
}

type testDiff struct {
	*test
	whenAlone, inSuite bool // where the difference was seen
}

// judgeOnce is one round of [Judge].
func judgeOnce(
	ctx context.Context, workers *pool.Pool, t target.Target, options Options, observer report.Observer,
) (Results, error) {
	c := &checker{Options: options, pool: workers, target: t, observer: observer, measured: map[selectionKey]proc.Usage{},
		greens: map[selectionKey]int{}, rates: killRates{}}
	for i, s := range t.Suites() {
		c.suites = append(c.suites, newSuite(i, s, c.Fixtures.Index(s.Fixture)))
	}
	for i, s := range t.Candidates() {
		c.mutants = append(c.mutants, &mutantState{Candidate: s, index: i, verdict: notRun})
	}
	for _, s := range c.suites {
		s.alone.Store(c.Fixtures.Shared(s.fixture))
	}
	c.findCommands()
	observer.Stage("running the tests with no mutant")
	early, cancel := options.Within(ctx)
	problems, err := c.baseline(early)
	if cancel(); err == nil && len(problems) == 0 {
		err = c.judgeAll(ctx)
	} else if err == nil {
		if err = c.checkRed(ctx); err != nil {
			problems = nil
		}
	} else if err != nil && ctx.Err() == nil && errors.Is(context.Cause(early), ErrBudget) {
		err = ErrBudget
	}
	if c.voidUnconfirmed(err) {
		c.save(context.WithoutCancel(ctx))
	}
	results := c.results()
	results.Problems = append(problems, results.Problems...)
	return results, err
}

var notRun = mutant.Verdict{Status: mutant.Skipped, Why: mutant.NotRun}

// judgeAll goes round until every kill rests on a test that is still trusted.
func (c *checker) judgeAll(ctx context.Context) error {
	defer c.voidKills()
	var pending []*mutantState
	for _, m := range c.mutants {
		if m.verdict.Cached {
			continue
		}
		mc := c.newCheck(m)
		switch verdict, withheld := c.Withheld[m.index]; {
		case !mc.needsRun() && (withheld || !mc.needsBuildCheck()):
			m.verdict = mc.missed()
		case withheld:
			m.verdict, m.verdict.Tests = verdict, fullNames(m.changedIn)
		default:
			pending = append(pending, m)
		}
	}
	if c.Sample != nil {
		pending = c.sample(pending)
	}
	c.warnOfDuration(pending)
	for len(pending) > 0 {
		c.order(pending)
		var done atomic.Int64
		c.observer.Judged(0, len(pending))
		err := pool.Each(ctx, c.pool, pending, func(ctx context.Context, m *mutantState) error {
			if c.isSettled(m) {
				return nil
			} else if err := c.judge(ctx, m); err != nil {
				return err
			}
			if err := c.confirmFirst(ctx, m); err != nil {
				return err
			}
			c.observer.Judged(int(done.Add(1)), len(pending))
			defer c.saveIfDue(ctx)
			if m.kill == nil {
				return nil
			}
			return c.verifyKillersIfDue(ctx, m.kill.killer.suite)
		})
		if err == nil {
			err = pool.Each(ctx, c.pool, c.suites, c.verifyKillers)
		}
		if err != nil {
			return err
		}
		pending = c.voidKills()
	}
	c.dropSettled()
	return pool.Each(ctx, c.pool, c.commands, c.confirmRest)
}

// voidKills takes back the kills that no longer hold, and returns their mutants.
func (c *checker) voidKills() []*mutantState {
	void := filter(c.mutants, func(m *mutantState) bool { return m.kill != nil && !m.kill.holds() })
	for _, m := range void {
		m.verdict, m.kill, m.others = notRun, nil, nil
	}
	return void
}

// errChanged means that a test was set aside, or a suite is now run another
// way, so the judging of a mutant has to start again.
var errChanged = errors.New("the tests kept changing their behaviour")

func (c *checker) judge(ctx context.Context, m *mutantState) error {
	const starts = 20
	var err error
	for range starts {
		var verdict mutant.Verdict
		mc := c.newCheck(m)
		if verdict, err = mc.builtVerdict(ctx); err == nil {
			mc.setVerdict(verdict)
			return nil
		}
		if !errors.Is(err, errChanged) {
			break
		}
	}
	_, unbuilt := errors.AsType[*target.BuildError](err)
	if unbuilt && m.MayNotBuild {
		c.newCheck(m).setVerdict(mutant.Verdict{Status: mutant.Skipped, Why: mutant.Refused, Detail: err.Error()})
		return nil
	}
	if unbuilt || errors.Is(err, errChanged) {
		c.newCheck(m).setVerdict(mutant.Verdict{Status: mutant.Error, Detail: err.Error()})
		return nil
	}
	if isDenial(err) {
		c.newCheck(m).setVerdict(mutant.Verdict{Status: mutant.Skipped, Why: mutant.Confined, Detail: err.Error()})
		return nil
	}
	if errors.Is(err, ErrBudget) {
		c.newCheck(m).setVerdict(mutant.Verdict{Status: mutant.Skipped, Why: mutant.OverBudget})
		return nil
	}
	return err
}
