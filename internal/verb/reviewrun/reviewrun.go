// Package reviewrun is the verb that has programs review a change, and runs their evidence. It calls no model itself.
//
//   - brief.go writes what a reviewer is told, and reviewer.go runs one in a copy of its own.
//   - answer.go reads what it wrote.
//   - evidence.go gives each finding its status, with probe for the probes and test.go for the tests.
package reviewrun

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
	"github.com/plumbline-dev/plumbline/internal/verb/review"
)

// Options are what the user asked for.
type Options struct {
	// Options are those of the check whose gaps the reviewers are told of, and of the runs of their evidence.
	check.Options
	Names     []string // of the reviewers to run; all, if empty
	Goal      string
	TimeLimit time.Duration // for each reviewer; 0 for its own, or the default
	AtOnce    int
	Export    string
}

// A run is one command's work.
type run struct {
	Options
	engine  *engine.Engine
	history *review.History
	secrets *secret.Set
}

func do(
	ctx context.Context, command string, o Options, observer report.Observer, work func(*run) error,
) (*report.Report, error) {
	return engine.RunVerb(ctx, command, o.Options.Options, observer, func(e *engine.Engine) error {
		options := review.Options{Dir: o.Dir, Outputs: o.Outputs, Base: o.Base, From: o.From}
		history, err := review.Open(ctx, e.Workspace, options, e.Report)
		if err != nil {
			return err
		}
		return work(&run{Options: o, engine: e, history: history, secrets: secret.Load(e.Repo.Root)})
	})
}

func (r *run) problem(text string) { r.engine.Report.Problems = append(r.engine.Report.Problems, text) }

// Run runs a round of reviews. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return do(ctx, "review run", o, observer, func(r *run) error {
		reviewers, err := r.chooseReviewers()
		if err != nil {
			return err
		}
		b, err := r.writeBrief(ctx)
		if err != nil {
			return err
		}
		earlier := r.history.Outstanding()
		if len(earlier) > 0 {
			observer.Stage("running the last round's evidence")
			earlier = r.replay(ctx, earlier)
		}
		if err := r.runReviewers(ctx, reviewers, b); err != nil {
			return err
		}
		// A review is costly, so one that is there is kept even if its evidence cannot be run.
		reviewers = slices.DeleteFunc(reviewers, func(s *reviewer) bool { return s.outcome == "" })
		var claims []*receipt.Finding
		for _, s := range reviewers {
			for i := range s.findings {
				claims = append(claims, &s.findings[i])
			}
		}
		r.runEvidence(ctx, claims)
		err = r.record(reviewers, earlier)
		r.reportFindings(r.history.Current())
		r.history.ReportTally(review.ScopePrograms)
		r.history.ReportRound()
		if o.Export != "" {
			err = errors.Join(err, r.history.Export(o.Export))
		}
		return err
	})
}

// Replay runs stored evidence again, and asks no reviewer: that of some findings, or else all that has held.
// The results for an earlier round's evidence are stored, for the tally.
func Replay(ctx context.Context, o Options, ids []string, observer report.Observer) (*report.Report, error) {
	return do(ctx, "review replay", o, observer, func(r *run) error {
		var findings []receipt.Finding
		for _, id := range ids {
			named, err := r.history.FindByID(id)
			if err != nil {
				return err
			}
			findings = append(findings, named...)
		}
		if len(ids) == 0 {
			findings = r.history.AllOutstanding()
		}
		if len(findings) == 0 {
			return errors.New("no evidence of this branch is open, so there is nothing to run")
		}
		findings = r.replay(ctx, findings)
		var statuses []string
		for _, f := range findings {
			statuses = append(statuses, string(f.Status))
			if f.Status == receipt.Obsolete && len(r.engine.Report.Problems) == 0 {
				r.problem("Some evidence no longer fits the code. plumbline review run asks for new.")
			}
		}
		r.reportFindings(findings)
		r.engine.Report.Conclusion = report.Tally("finding", statuses)
		return r.history.PutReplayed(findings, false)
	})
}

func (r *run) chooseReviewers() (chooseReviewers []*reviewer, err error) {
	c := r.engine.Config
	for _, name := range r.Names {
		if configured, listed := c.Reviewer(name); !listed {
			return nil, report.Usagef("no reviewer is called %q; %s", name, config.Suggest(name, c.ReviewerNames()))
		} else if configured.Run == "" {
			return nil, report.Usagef("the reviewer %s has no run line; plumbline review add records a person's review",
				configured.Name)
		}
	}
	for _, configured := range c.Reviewers {
		named := slices.ContainsFunc(r.Names, func(name string) bool { return strings.EqualFold(name, configured.Name) })
		if configured.Run != "" && (len(r.Names) == 0 || named) {
			configured.Limit = cmp.Or(r.TimeLimit, configured.Limit, defaultTimeLimit)
			chooseReviewers = append(chooseReviewers, &reviewer{Reviewer: configured})
		}
	}
	if len(chooseReviewers) == 0 {
		return nil, errors.New("there is no reviewer to run: add a [[reviewer]] with a name and a run line to " +
			config.Name)
	}
	return chooseReviewers, nil
}

func (r *run) record(reviewers []*reviewer, earlier []receipt.Finding) (err error) {
	err = r.history.PutReplayed(earlier, true)
	for _, s := range reviewers {
		stored := receipt.Review{Reviewer: s.Name, Program: true, Findings: s.findings}
		err = errors.Join(err, r.history.Put(s.outcome, s.problem, s.process, stored))
		if s.outcome == receipt.Void {
			r.problem(strings.TrimSpace(fmt.Sprintf("The reviewer %s gave no review: %s.\n%s", s.Name, s.problem, s.output)))
		}
	}
	return err
}

func (r *run) reportFindings(findings []receipt.Finding) {
	r.history.ReportFindings(findings)
	if slices.ContainsFunc(findings, func(f receipt.Finding) bool { return f.Status == receipt.Inconclusive }) {
		r.problem("Some evidence could not be run to a verdict; the notes say why.")
	}
}

// containsTest reports whether a test is one of some others. A name that comes from a receipt has its secrets blanked.
func (r *run) containsTest(tests []string, name string) bool {
	return slices.ContainsFunc(tests, func(test string) bool { return r.secrets.Name(test) == r.secrets.Name(name) })
}
