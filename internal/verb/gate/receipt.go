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

// newReceipt returns a receipt for the files as they are, with no outcome.
func (g *gate) newReceipt(c config.Check) receipt.Receipt {
	return receipt.Receipt{
		Check: c.Name, Definition: definitionOf(c), Key: g.current.key(c), Tree: g.current.Tree, Commit: g.current.commit,
		Evidence: report.Evidence{Started: time.Now().UTC().Truncate(time.Millisecond)},
	}
}

// runAndRecord runs a check once, and stores the receipt.
func (x *executor) runAndRecord(ctx context.Context, c config.Check) (receipt.Receipt, error) {
	r := x.newReceipt(c)
	draft, err := x.store.Begin(r)
	if err != nil {
		return r, fmt.Errorf("%s was not run, because its receipt could not be stored: %w", c.Name, err)
	}
	run := x.inPlace
	if c.Clean {
		run = x.inCleanCopy
	}
	e, m, err := run(ctx, c)
	r.Seconds = math.Ceil(time.Since(r.Started).Seconds()*1000) / 1000
	if e.Pid == 0 {
		r.Outcome, r.Note = receipt.Void, "it was cut off"
	} else {
		r.Outcome, r.Note = e.outcome()
		r.ExitCode, r.Counted = &e.ExitCode, e.tests.Counted
		if err != nil && r.Outcome == receipt.Passed {
			r.Outcome, r.Note = receipt.Void, "its files could not be read afterwards"
		}
		m.invalidate(&r)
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

// fileChanges are what happened to a check's files while it ran.
type fileChanges struct {
	added, changed []string
	commit         bool
}

// invalidate makes a run void if its files changed meanwhile. A failure still counts if files were only added.
func (m fileChanges) invalidate(r *receipt.Receipt) {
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

// changesDuringRun compares the files as they are with those that were read before a run.
func (g *gate) changesDuringRun(before *version, c config.Check) (m fileChanges) {
	if before.key(c) == g.current.key(c) {
		return m
	}
	then := before.binding(c.Inputs).files
	for _, file := range workspace.Differences(then, g.current.binding(c.Inputs).files) {
		if contains(then, file) {
			m.changed = append(m.changed, file)
		} else {
			m.added = append(m.added, file)
		}
	}
	m.commit = c.Binds == config.BindsCommit && before.commit != g.current.commit
	if !m.commit && len(m.added)+len(m.changed) == 0 {
		m.changed = []string{"what is checked out"}
	}
	return m
}

func (x *executor) inPlace(ctx context.Context, c config.Check) (e execution, m fileChanges, err error) {
	before := x.current
	isOutput := func(file string) bool { return slices.Contains(x.Outputs, x.repo.Path(file)) }
	watched := slices.DeleteFunc(workspace.Paths(before.binding(c.Inputs).files), isOutput)
	swapped := x.repo.Swapped(watched, func() { e, err = x.execute(ctx, c, runSetup{out: x.observer}) })
	if err == nil {
		err = x.readFiles(ctx)
	}
	if m = x.changesDuringRun(before, c); len(m.changed) == 0 {
		m.changed = swapped
	}
	return e, m, err
}

// inCleanCopy runs a check in a copy. Its result is for the files that were copied, even if the user's change later.
func (x *executor) inCleanCopy(ctx context.Context, c config.Check) (e execution, m fileChanges, err error) {
	before := x.current
	_, place, err := x.copyFor(ctx, c)
	if err != nil {
		return e, m, err
	}
	defer place.Close()
	if err := x.readFiles(ctx); err != nil {
		return e, m, err
	}
	m = x.changesDuringRun(before, c)
	files := workspace.Paths(before.binding(c.Inputs).files)
	sums := func() (all []string) {
		for _, file := range files {
			digest, _, _ := workspace.Sum(place.Path(x.repo.Path(file))) // empty if it is gone
			all = append(all, digest)
		}
		return all
	}
	copied := sums()
	if e, err = x.execute(ctx, c, runSetup{copy: place, out: x.observer}); err != nil {
		return e, m, err
	}
	for i, digest := range sums() {
		if digest != copied[i] && copied[i] != "" {
			m.changed = append(m.changed, files[i])
		}
	}
	return e, m, x.readFiles(ctx)
}
