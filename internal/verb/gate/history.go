package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// The statuses of a check.
const (
	passed   = "passed"
	attested = "attested"
	deferred = "deferred"
	failed   = "failed"
	flaky    = "flaky"
	empty    = "empty"
	skipped  = "skipped"
	stale    = "stale"
	neverRan = "never-ran"
)

const (
	// passesToClear is how many passes in a row outweigh a red on the same bytes.
	passesToClear = 10
	// clockSlack is how far ahead another machine's clock may be.
	clockSlack = 5 * time.Minute
)

// A checkStatus is a check's status, with what the findings need besides.
type checkStatus struct {
	report.Check
	clearedFailure string // describes a failure on these bytes that no longer counts
	passesNeeded   int    // the passes that it still takes to clear a red
}

func (s checkStatus) satisfied() bool { return s.Status == passed || s.Status == attested }

// red reports whether its receipts show that something is wrong, and are not just missing.
func (s checkStatus) red() bool { return s.Status == failed || s.Status == flaky || s.Status == empty }

// A history is a check's receipts for one key, newest first.
type history struct {
	store   *receipt.Store
	entries []receipt.Entry
}

func historyOf(store *receipt.Store, name, key string) history {
	h := history{store: store}
	for _, e := range slices.Backward(store.Of(name)) {
		if e.Is(key) {
			h.entries = append(h.entries, e)
		}
	}
	return h
}

// history returns that of the files that the gate looks at. A partial checkout that has none takes that of the whole.
func (g *gate) history(c config.Check) history {
	h := historyOf(g.store, c.Name, g.current.key(c))
	if len(h.entries) == 0 && len(g.current.Absent) > 0 {
		return historyOf(g.store, c.Name, g.current.wholeKey(c))
	}
	return h
}

// newest returns the place of the latest entry with one of the outcomes, or the place after the last.
func (h history) newest(outcomes ...receipt.Outcome) int {
	wanted := func(e receipt.Entry) bool { return slices.Contains(outcomes, e.Outcome) }
	if at := slices.IndexFunc(h.entries, wanted); at >= 0 {
		return at
	}
	return len(h.entries)
}

// passes reads the passes before a place, up to so many. It stops at one that is damaged.
func (h history) passes(before, most int) (found []receipt.Receipt, damaged bool) {
	for _, e := range h.entries[:before] {
		if len(found) == most {
			break
		} else if e.Outcome != receipt.Passed && e.Outcome != receipt.Attested {
			continue
		}
		r, ok := h.store.Read(e)
		if !ok {
			return found, true
		}
		found = append(found, r)
	}
	return found, false
}

// read returns the receipt at a place. A damaged one keeps the outcome of its name, so this is not for passes.
func (h history) read(at int) receipt.Receipt {
	r, ok := h.store.Read(h.entries[at])
	if !ok {
		r.Note, r.Started = "its receipt is damaged", time.Unix(0, h.entries[at].Order)
	}
	return r
}

// status works a check's status out from its receipts for these bytes. The status is empty if there are none.
func (h history) status(c config.Check, now time.Time) checkStatus {
	s := checkStatus{Check: report.Check{Name: c.Name}}
	is := func(status string, r receipt.Receipt, format string, args ...any) checkStatus {
		s.Status, s.Evidence, s.Reason = status, &r.Evidence, fmt.Sprintf(format, args...)
		return s
	}
	none := len(h.entries)
	green, red := h.newest(receipt.Passed, receipt.Attested), h.newest(receipt.Failed)
	ranNothing := h.newest(receipt.Empty)
	if red < none && green < none {
		need, r := max(passesToClear, *c.Runs), h.read(red)
		since, _ := h.passes(red, need)
		if s.passesNeeded = need - len(since); s.passesNeeded > 0 {
			return is(flaky, r, "it has both passed and failed on these same files (%s, at %s); "+
				"%d of the %d passes in a row that clear it", r.Note, formatTime(r.Started), len(since), need)
		}
		s.clearedFailure = fmt.Sprintf("%s failed on these same files (%s, at %s), "+
			"and has since passed at least %d times in a row.", c.Name, r.Note, formatTime(r.Started), need)
	}
	if last := min(red, ranNothing); last < green {
		r := h.read(last)
		return is(map[int]string{red: failed, ranNothing: empty}[last], r, "%s", r.Note)
	}
	streak, damaged := h.passes(min(red, ranNothing), *c.Runs)
	whole := len(streak) == *c.Runs
	if whole && fresh(c, streak, now) {
		if c.Manual != "" {
			return is(attested, streak[0], "by %s at %s: %s", streak[0].By, formatTime(streak[0].Started), streak[0].Note)
		}
		return is(passed, streak[0], "%s", describePass(streak))
	}
	if at := h.newest(receipt.Skipped, receipt.Void); at < green {
		r := h.read(at)
		if h.entries[at].Outcome == receipt.Skipped {
			return is(skipped, r, "%s (%s, at %s)", r.Note, r.By, formatTime(r.Started))
		}
		return is(statusOfVoid(r), r, "%s", r.Note)
	}
	ahead := slices.IndexFunc(streak, func(r receipt.Receipt) bool { return r.Ended().Sub(now) > clockSlack })
	switch {
	case damaged:
		s.Status, s.Reason = stale, "its receipt is damaged"
	case whole && ahead >= 0:
		return is(stale, streak[0], "its receipt is dated %s, ahead of this clock, so its age is not known",
			formatTime(streak[ahead].Ended()))
	case whole:
		return is(stale, streak[0], "it passed at %s, and max_age is %s", formatTime(streak[len(streak)-1].Ended()), c.MaxAge)
	case len(streak) > 0:
		return is(stale, streak[0], "it has %d of the %d passes in a row that it takes", len(streak), *c.Runs)
	}
	return s
}

// statusOfVoid is that of a run which shows nothing about any one version of the files.
func statusOfVoid(r receipt.Receipt) string {
	if r.Outcome == receipt.Failed || r.ExitCode != nil && *r.ExitCode != 0 {
		return failed
	}
	return stale
}

func fresh(c config.Check, passes []receipt.Receipt, now time.Time) bool {
	return c.Lasts == 0 || !slices.ContainsFunc(passes, func(r receipt.Receipt) bool {
		age := now.Sub(r.Ended())
		return age > c.Lasts || age < -clockSlack
	})
}

func describePass(streak []receipt.Receipt) string {
	r := streak[0]
	parts := []string{formatTime(r.Started), fmt.Sprintf("%.1f s", r.Seconds)}
	if n := r.Counted; n != nil {
		parts = append(parts, report.Count(n.Passed, "test"))
		if n.Skipped > 0 {
			parts = append(parts, fmt.Sprintf("%d skipped", n.Skipped))
		}
	}
	if len(streak) > 1 {
		parts = append(parts, fmt.Sprintf("%d passes in a row", len(streak)))
	}
	return strings.Join(parts, ", ")
}

// statusOf returns a check's status on the files that the gate looks at, leaving deferrals aside.
func (g *gate) statusOf(ctx context.Context, c config.Check) checkStatus {
	s := g.history(c).status(c, time.Now())
	if s.Status != "" {
		return s
	}
	for _, e := range slices.Backward(g.store.Of(c.Name)) {
		if e.Outcome != receipt.Skipped {
			s.Status, s.Reason = stale, g.whyStale(ctx, c, e)
			return s
		}
	}
	s.Status, s.Reason = neverRan, "there is no receipt for it"
	if c.Manual != "" {
		s.Reason = "nobody has attested it"
	}
	return s
}

// whyStale says what has changed since a check's last receipt.
func (g *gate) whyStale(ctx context.Context, c config.Check, last receipt.Entry) string {
	r, ok := g.store.Read(last)
	if !ok {
		return "its last receipt is damaged"
	} else if r.Outcome == receipt.Void {
		return "in its last run, " + r.Note
	}
	since := fmt.Sprintf(" since its last receipt (%s, at %s)", r.Outcome, formatTime(r.Started))
	if fmt.Sprintf("%#v", r.Definition) != fmt.Sprintf("%#v", definitionOf(c)) {
		return "its definition has changed" + since
	} else if c.Binds == config.BindsCommit && r.Commit != g.current.commit {
		return "the commit has changed" + since
	}
	changed, _ := g.changedSince(ctx, r.Tree) // git has that tree only if it was committed
	changed = slices.DeleteFunc(changed, func(file string) bool { return c.Inputs != nil && !c.Inputs.Match(file) })
	if len(changed) > 0 {
		return report.List(changed) + " changed" + since
	} else if !g.current.onDisk {
		return "its receipts are for other files than this commit's; uncommitted and untracked files count too"
	}
	return "the files have changed" + since
}
