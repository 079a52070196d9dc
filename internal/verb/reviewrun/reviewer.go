package reviewrun

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// defaultTimeLimit is how long a reviewer may take.
const defaultTimeLimit = 30 * time.Minute

// maxOutput bounds what is quoted of a reviewer's output. More is read, so that a secret is blanked before it is cut.
const maxOutput = 2000

// A reviewer is one that is a program, with what came of running it.
type reviewer struct {
	config.Reviewer
	outcome  receipt.Outcome // empty if the round was interrupted first
	problem  string          // what it did in place of a review
	output   string          // the end of what it printed
	process  report.Evidence
	findings []receipt.Finding
}

// runReviewers runs the reviewers. All copies are made first, so that an edit during the round reaches none of them.
func (r *run) runReviewers(ctx context.Context, reviewers []*reviewer, b *brief) error {
	cache, err := workspace.CacheDir()
	if err != nil {
		return err
	}
	copies, err := r.engine.Pool.Snapshot.Claim(ctx, cache, len(reviewers))
	for _, c := range copies {
		defer c.Close()
		defer c.Restore(context.WithoutCancel(ctx), nil) // the next reviewer finds no notes of this one's
		err = errors.Join(err, c.Restore(ctx, nil))
	}
	if err != nil {
		return err
	}
	if moved, err := r.history.FilesChanged(ctx); err != nil {
		return err
	} else if moved {
		return errors.New("the files changed while the round was being prepared, so no reviewer was asked; run it again")
	}
	for _, quotes := range []*[]string{&b.NotChecked, &b.Known} { // a reviewer may pass its brief on to anyone
		secret.Fields(r.secrets, quotes)
	}
	r.engine.Observer.Stage("waiting for " + report.Count(len(reviewers), "reviewer"))
	var all errgroup.Group
	all.SetLimit(r.AtOnce)
	for i, s := range reviewers {
		all.Go(func() error {
			if err := r.runReviewer(ctx, s, copies[i], b.text(s.Lens)); err != nil && ctx.Err() == nil {
				s.outcome, s.problem = receipt.Void, "it could not be run: "+err.Error()
			}
			return nil
		})
	}
	return all.Wait()
}

func (r *run) runReviewer(ctx context.Context, s *reviewer, c *workspace.Copy, brief string) error {
	keeper, err := proc.NewKeeper()
	if err != nil {
		return err
	}
	file, log := filepath.Join(c.Temp, "review.json"), filepath.Join(c.Scratch, "reviewer.log")
	spec := proc.Shell(s.Run, log)
	spec.Dir = c.Path(r.engine.Repo.Root)
	spec.Input = []byte(brief)
	spec.Limits.Memory = proc.TotalMemory() / 2
	spec.Env = r.engine.PointAtCopy(c, proc.SetEnv(workspace.Environ(), "PWD="+spec.Dir, "TMPDIR="+c.Temp,
		"PLUMBLINE_REVIEW="+file, "PLUMBLINE_REVIEWER="+s.Name, "PLUMBLINE_BASE="+r.engine.Report.Base))
	timed, cancel := context.WithTimeout(ctx, s.Limit)
	defer cancel()
	s.process.Started = time.Now()
	result, err := keeper.Run(timed, spec)
	keeper.Close()
	s.process.Seconds = time.Since(s.process.Started).Round(time.Millisecond).Seconds()
	said := r.secrets.Blank(string(endOf(log)) + string(result.Stderr))
	s.output = c.OriginalPaths(runner.Tail([]byte(said[max(0, len(said)-maxOutput):])))
	if ctx.Err() != nil || err != nil && timed.Err() == nil {
		return errors.Join(ctx.Err(), err)
	}
	verdict, claims, wrong := readAnswer(file)
	for _, claim := range claims {
		if variable := r.dropLeakingEvidence(&claim); variable != "" && verdict == receipt.Passed {
			wrong = fmt.Errorf("its evidence holds the value of $%s, so it was neither run nor stored", variable)
		}
		claim = normalize(claim, spec.Dir, r.engine.Repo.Root)
		s.findings = append(s.findings, receipt.Finding{Claim: claim, Reviewers: []string{s.Name}})
	}
	s.outcome = receipt.Void
	switch {
	case err != nil:
		s.problem = "it timed out after " + s.Limit.String()
	case result.End == proc.OutOfMemory:
		s.problem = "it was stopped for using half of the machine's memory"
	case result.ExitCode < 0:
		s.problem = "it was ended by a signal: " + result.Signal.String()
	case result.ExitCode > 0:
		s.problem = fmt.Sprint("it exited with code ", result.ExitCode)
	case wrong != nil:
		s.problem = wrong.Error()
	default:
		s.outcome = verdict
	}
	if err == nil {
		s.process.ExitCode = &result.ExitCode
	}
	return nil
}

// dropLeakingEvidence takes a claim's evidence away if it spells out a secret of the environment, and names the
// variable. Evidence is stored and exported as it is written: blanked, it would show something else.
func (r *run) dropLeakingEvidence(c *receipt.Claim) (variable string) {
	var written string
	if c.Test != nil {
		written = c.Test.Text
	}
	if c.Probe != nil && c.Probe.Replace != nil {
		written += *c.Probe.Replace
	}
	// What the project's own files have, such as a made-up token for its tests, is no secret from a receipt's readers.
	inProject := func(text string) bool {
		return slices.ContainsFunc(r.engine.Layout.Files, func(file string) bool {
			return bytes.Contains(r.engine.Layout.Text(file), []byte(text))
		})
	}
	if variable = r.secrets.Holds(written, inProject); variable == "" {
		return ""
	}
	c.Test, c.Probe = nil, nil
	c.Message += "\nIts evidence was dropped, since it holds the value of $" + variable + "."
	return variable
}

// endOf returns the last part of a file, if there is one.
func endOf(file string) []byte {
	f, err := os.Open(file)
	if err != nil {
		return nil
	}
	defer f.Close()
	end := make([]byte, 16*maxOutput)
	size, _ := f.Seek(0, io.SeekEnd)
	n, _ := f.ReadAt(end, max(0, size-int64(len(end))))
	return end[:n]
}
