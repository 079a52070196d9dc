package gate

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// blank returns a receipt for the files as they are, with no outcome.
func (g *gate) blank(c config.Check) receipt.Receipt {
	return receipt.Receipt{Check: c.Name, Definition: definitionOf(c), Key: g.now.key(c), Tree: g.now.Tree, Commit: g.now.commit,
		Evidence: report.Evidence{Started: time.Now().UTC().Truncate(time.Millisecond)}}
}

// earn runs a check once, and stores the receipt.
func (x *executor) earn(ctx context.Context, c config.Check) (receipt.Receipt, error) {
	r := x.blank(c)
	draft, err := x.store.Begin(r)
	if err != nil {
		return r, fmt.Errorf("%s was not run, because its receipt could not be stored: %w", c.Name, err)
	}
	run := x.inPlace
	if c.Clean {
		run = x.inCleanCopy
	}
	e, m, err := run(ctx, c)
	if r.Seconds = math.Ceil(time.Since(r.Started).Seconds()*1000) / 1000; e.Pid == 0 {
		r.Outcome, r.Note = receipt.Void, "it was cut off"
	} else {
		r.Outcome, r.Note = e.judge()
		r.ExitCode, r.Counted = &e.ExitCode, e.tests.Counted
		if err != nil && r.Outcome == receipt.Passed {
			r.Outcome, r.Note = receipt.Void, "its files could not be read afterwards"
		}
		m.spoil(&r)
		var unkept error
		if r.Log, unkept = x.store.KeepLog(e.Stdout); unkept != nil {
			x.observer.Warn(fmt.Sprintf("%s: its output was not kept: %v", c.Name, unkept))
		}
		if len(e.tests.Uncounted) > 0 {
			x.notChecked("whether "+c.Name+" skipped its tests", report.NoTestCount.With(report.List(e.tests.Uncounted)))
		}
	}
	if unstored := draft.Finish(r); unstored != nil {
		err = errors.Join(err, fmt.Errorf("the receipt of %s could not be stored: %w", c.Name, unstored))
	}
	return r, err
}

// A movement is what happened to a check's files while it ran.
type movement struct {
	added, changed []string
	commit         bool
}

// spoil takes the pass from a run whose files did not hold still. A red stands if files were only added.
func (m movement) spoil(r *receipt.Receipt) {
	var note string
	switch {
	case len(m.changed) > 0:
		note = report.List(m.changed) + " changed while it ran"
	case m.commit:
		note = "HEAD moved while it ran"
	case len(m.added) > 0:
		note = report.List(m.added) + " appeared while it ran; what a check leaves behind belongs in .gitignore"
	default:
		return
	}
	if r.Outcome != receipt.Failed || len(m.changed) > 0 || m.commit {
		r.Outcome = receipt.Void
	}
	if r.Note != "" {
		note = r.Note + "; and " + note
	}
	r.Note = note
}

// since compares the files as they are with those of an earlier look.
func (g *gate) since(before *subject, c config.Check) (m movement) {
	if before.key(c) == g.now.key(c) {
		return m
	}
	then := before.binding(c.Inputs).files
	for _, file := range workspace.Differences(then, g.now.binding(c.Inputs).files) {
		if holds(then, file) {
			m.changed = append(m.changed, file)
		} else {
			m.added = append(m.added, file)
		}
	}
	if m.commit = c.Binds == config.BindsCommit && before.commit != g.now.commit; !m.commit && len(m.added)+len(m.changed) == 0 {
		m.changed = []string{"what is checked out"}
	}
	return m
}

func (x *executor) inPlace(ctx context.Context, c config.Check) (e execution, m movement, err error) {
	before := x.now
	watched := slices.DeleteFunc(workspace.Paths(before.binding(c.Inputs).files), func(file string) bool { return slices.Contains(x.Outputs, x.repo.Path(file)) })
	swapped := x.repo.Swapped(watched, func() { e, err = x.execute(ctx, c, site{out: x.observer}) })
	if err == nil {
		err = x.lookAgain(ctx)
	}
	if m = x.since(before, c); len(m.changed) == 0 {
		m.changed = swapped
	}
	return e, m, err
}

// inCleanCopy shows something about the files that were copied, whatever becomes of the user's after that.
func (x *executor) inCleanCopy(ctx context.Context, c config.Check) (e execution, m movement, err error) {
	before := x.now
	_, place, err := x.copyFor(ctx, c)
	if err != nil {
		return e, m, err
	}
	defer place.Close()
	if err := x.lookAgain(ctx); err != nil {
		return e, m, err
	}
	m = x.since(before, c)
	files := workspace.Paths(before.binding(c.Inputs).files)
	sums := func() (all []string) {
		for _, file := range files {
			digest, _, _ := workspace.Sum(place.Path(x.repo.Path(file))) // empty if it is gone
			all = append(all, digest)
		}
		return all
	}
	copied := sums()
	if e, err = x.execute(ctx, c, site{copy: place, out: x.observer}); err != nil {
		return e, m, err
	}
	for i, digest := range sums() {
		if digest != copied[i] && copied[i] != "" {
			m.changed = append(m.changed, files[i])
		}
	}
	return e, m, x.lookAgain(ctx)
}
