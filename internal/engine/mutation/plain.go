package mutation

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	// plainRepeats is how often the project's own command must contradict the hooked runs.
	plainRepeats = 3
	// withoutKill is how many missed mutants are confirmed where no test has ever been seen to kill one.
	withoutKill = 3
)

// A command is what the checker has learnt about one target.Command.
type command struct {
	*target.Command
	suites []*suite

	mu      sync.Mutex
	claimed map[target.Point]bool // some worker has taken it on
	agreed  map[target.Point]bool
	tried   map[*mutantState]bool
	useless bool // it does not finish
}

// A disagreement is the error that ends a round of judging whose verdicts cannot be trusted.
type disagreement struct {
	*command
	what string
}

func (d *disagreement) Error() string { return d.what }

// A plainFault means that a command and the hooked runs differ with no mutant, so that no verdict holds.
type plainFault struct{ error }

// Judge judges a target's mutants. If it fails or is cancelled, the results hold what was known by then.
//
// Where the project's own command contradicts a verdict, it starts again, and lets that command decide.
func Judge(
	ctx context.Context, workers *pool.Pool, t target.Target, options Options, observer report.Observer,
) (Results, error) {
	var slow []report.NotChecked
	for {
		results, err := judgeOnce(ctx, workers, t, options, observer)
		d, found := errors.AsType[*disagreement](err)
		if !found {
			results.NotChecked = append(results.NotChecked, slow...)
			return results, err
		}
		note := report.PlainDecides.With(d.what).About("the fast path of " + d.Name)
		observer.Warn(note.Text)
		slow = append(slow, note)
		d.TakeSlowPath()
	}
}

// findCommands groups the suites by their commands.
func (c *checker) findCommands() {
	for _, s := range c.suites {
		if s.Command == nil {
			continue
		}
		at := slices.IndexFunc(c.commands, func(cmd *command) bool { return cmd.Command == s.Command })
		if at < 0 {
			at, c.commands = len(c.commands), append(c.commands, newCommand(s.Command))
		}
		c.commands[at].suites = append(c.commands[at].suites, s)
		s.untraced.Store(s.Command.Decides)
	}
}

func newCommand(declared *target.Command) *command {
	cmd := &command{
		Command: declared,
		claimed: map[target.Point]bool{}, agreed: map[target.Point]bool{}, tried: map[*mutantState]bool{},
	}
	for _, on := range []target.Point{target.OnBaseline, target.OnKill, target.OnSurvivor} {
		cmd.agreed[on] = cmd.Agreed(on)
		cmd.claimed[on] = cmd.agreed[on]
	}
	return cmd
}

// comparable reports whether the command runs just the tests that have given the verdicts.
func (cmd *command) comparable() bool {
	cmd.mu.Lock()
	defer cmd.mu.Unlock()
	setAside := func(s *suite) bool {
		return slices.ContainsFunc(s.withHarness(), func(t *test) bool { return t.trust() != trusted })
	}
	return !cmd.Decides && !cmd.useless && !slices.ContainsFunc(cmd.suites, setAside)
}

// claim reports whether the caller is the first to ask for a point.
func (cmd *command) claim(on target.Point) bool {
	cmd.mu.Lock()
	defer cmd.mu.Unlock()
	first := !cmd.claimed[on]
	cmd.claimed[on] = true
	return first
}

func (cmd *command) hasAgreed(on target.Point) bool {
	cmd.mu.Lock()
	defer cmd.mu.Unlock()
	return cmd.agreed[on]
}

// agree notes some points. A red with a mutant shows nothing until the command is known to pass without one.
func (cmd *command) agree(points ...target.Point) {
	cmd.mu.Lock()
	defer cmd.mu.Unlock()
	for _, on := range points {
		cmd.agreed[on] = true
	}
	for on, agreed := range cmd.agreed {
		if agreed && cmd.agreed[target.OnBaseline] && !cmd.Agreed(on) {
			cmd.Agree(on)
		}
	}
}

// usualOf returns what the hooked runs of a command's suites cost together.
func (c *checker) usualOf(cmd *command) (sum proc.Usage) {
	for _, s := range cmd.suites {
		usual := c.usual(s.all(whole, target.Switched))
		sum.Wall, sum.CPU = sum.Wall+usual.Wall, sum.CPU+usual.CPU
	}
	return sum
}

// runCommand runs it once. If alone is set, no other worker runs meanwhile.
func (c *checker) runCommand(ctx context.Context, cmd *command, index int, alone bool) (o target.Outcome, err error) {
	usual := c.usualOf(cmd)
	if !c.Deadline.IsZero() && time.Until(c.Deadline) < usual.Wall {
		return o, ErrBudget
	}
	r := target.Request{Suite: cmd.suites[0].index, Build: target.Bare, Mutant: index}
	r.Limits = lang.PlainLimits(usual, c.Memory)
	alone = alone || slices.ContainsFunc(cmd.suites, func(s *suite) bool { return s.alone.Load() })
	err = c.pool.Borrow(ctx, 1, alone, func(w []*target.Worker) error {
		o, err = c.run(ctx, w[0], r)
		return err
	})
	return o, err
}

// checkGreen runs the command with no mutant, and fails if it is red every time. Steady says that it passed at once.
func (c *checker) checkGreen(ctx context.Context, cmd *command) (steady bool, err error) {
	var o target.Outcome
	for try := range plainRepeats {
		if o, err = c.runCommand(ctx, cmd, target.None, try > 0); err != nil {
			return false, err
		} else if o.Passed {
			cmd.agree(target.OnBaseline)
			return try == 0, nil
		} else if o.End != proc.Exited {
			cmd.mu.Lock()
			cmd.useless = true
			cmd.mu.Unlock()
			c.addNote("the project's own command for "+cmd.Name, "", report.PlainUnfinished)
			return false, nil
		}
	}
	return false, plainFault{lang.PlainFault(cmd.Name, string(o.Output))}
}

// checkRed looks into a red baseline. If the project's own command passes, the red is not the tests' fault.
func (c *checker) checkRed(ctx context.Context) error {
	for _, cmd := range c.commands {
		at := slices.IndexFunc(cmd.suites, func(s *suite) bool { return len(s.redExcerpts) > 0 })
		green := at >= 0
		for try := 0; green && try < plainRepeats; try++ {
			o, err := c.runCommand(ctx, cmd, target.None, true)
			if err != nil {
				return err
			}
			green = o.Passed
		}
		if green && (cmd.Decides || !cmd.Apart) {
			return plainFault{lang.HookFault(cmd.Name, cmd.suites[at].redExcerpts[0])}
		} else if green {
			return &disagreement{cmd, "its test files pass under the project's own command, and not one by one"}
		}
	}
	return nil
}

// confirmFirst has each command confirm a verdict that has just been reached, if it is the first of its kind.
func (c *checker) confirmFirst(ctx context.Context, m *mutantState) error {
	for _, cmd := range c.commands {
		ran := slices.ContainsFunc(m.diffs, func(l suiteDiff) bool { return l.suite.Command == cmd.Command })
		k, wanted := m.kill, false
		switch {
		case !cmd.comparable():
		case m.verdict.Status.Missed():
			wanted = has(cmd.Together, int32(m.index)) || ran && m.reached && cmd.claim(target.OnSurvivor)
		case k != nil && k.killer.suite.Command == cmd.Command && k.end == proc.Exited && !k.sometimes:
			wanted = cmd.claim(target.OnKill)
		}
		if wanted {
			if err := c.confirm(ctx, cmd, m); err != nil {
				return err
			}
		}
	}
	return nil
}

// confirmRest makes the checks that are left when all mutants are judged, chiefly of those that needed no run.
func (c *checker) confirmRest(ctx context.Context, cmd *command) error {
	if !cmd.comparable() {
		return nil
	}
	missed := filter(c.mutants, func(m *mutantState) bool {
		return m.verdict.Status.Missed() && !m.verdict.Cached && !cmd.tried[m]
	})
	// Where nothing is killed, the edits or the recording may be going astray.
	owed := 0
	if !cmd.hasAgreed(target.OnKill) {
		owed = withoutKill - len(cmd.tried)
	} else if cmd.claim(target.OnSurvivor) {
		owed = 1
	}
	for _, m := range missed {
		if !has(cmd.Together, int32(m.index)) {
			if !layout.Within(cmd.Dir, m.File) || owed <= 0 {
				continue
			}
			owed--
		}
		if err := c.confirm(ctx, cmd, m); err != nil {
			return err
		}
	}
	if cmd.hasAgreed(target.OnBaseline) || !cmd.comparable() {
		return nil
	}
	_, err := c.checkGreen(ctx, cmd)
	if errors.Is(err, ErrBudget) {
		c.addNote("the project's own command for "+cmd.Name, "", report.OverBudget)
		return nil
	}
	return err
}

// confirm runs a command with a mutant that is killed or missed. It returns a [*disagreement] if the answer is the
// other one every time, while the command passes with no mutant.
func (c *checker) confirm(ctx context.Context, cmd *command, m *mutantState) (err error) {
	defer func() {
		cmd.mu.Lock()
		defer cmd.mu.Unlock()
		if err == nil {
			cmd.tried[m] = true
		}
	}()
	missed := m.verdict.Status.Missed()
	for try := range plainRepeats {
		o, err := c.runCommand(ctx, cmd, m.index, try > 0)
		steady := true
		if err == nil && o.Passed != missed && try == 0 {
			steady, err = c.checkGreen(ctx, cmd)
		}
		switch {
		case errors.Is(err, ErrBudget) && (try > 0 || has(cmd.Together, int32(m.index))):
			c.newCheck(m).setVerdict(mutant.Verdict{Status: mutant.Skipped, Why: mutant.OverBudget})
			return nil
		case errors.Is(err, ErrBudget) || isDenial(err):
			return nil
		case err != nil || !steady:
			return err
		case o.Passed && missed:
			cmd.agree(target.OnSurvivor, target.OnBaseline)
			return nil
		case !o.Passed && !missed:
			cmd.agree(target.OnKill)
			return nil
		}
	}
	answer := map[bool]string{true: "fails", false: "passes"}[missed]
	return &disagreement{cmd, fmt.Sprintf("the project's own command %s with mutant %s (%s:%d), which was taken as %s",
		answer, m.ID, m.File, m.Line, m.verdict.Status)}
}

// voidUnconfirmed takes back, after a round that has ended in an error, what the commands may not bear out.
// It reports whether the verdicts that are left can be stored.
func (c *checker) voidUnconfirmed(err error) (sound bool) {
	_, disagrees := errors.AsType[*disagreement](err)
	_, faulty := errors.AsType[plainFault](err)
	for _, m := range c.mutants {
		unconfirmed := func(cmd *command) bool { return has(cmd.Together, int32(m.index)) && !cmd.tried[m] }
		if disagrees || faulty ||
			err != nil && m.verdict.Status.Missed() && !m.verdict.Cached && slices.ContainsFunc(c.commands, unconfirmed) {
			m.verdict, m.kill, m.others = notRun, nil, nil
		}
	}
	if disagrees || faulty {
		for _, g := range c.cache.groups {
			c.cache.store.Delete(g.key)
		}
	}
	return !disagrees && !faulty
}
