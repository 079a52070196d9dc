// Package panel is the verb that has programs review a change, and runs their evidence. It calls no model itself.
//
//   - brief.go writes what a reviewer is told, seat.go runs one in a copy of its own, and answer.go reads what it wrote.
//   - evidence.go gives each claim its standing, with probe for the probes and test.go for the tests.
package panel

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
	Names    []string // of the reviewers to run; all, if empty
	Goal     string
	Patience time.Duration // for each reviewer; 0 for its own, or the default
	AtOnce   int
	Export   string
}

// A run is one command's work.
type run struct {
	Options
	t       *engine.Engine
	ledger  *review.Ledger
	secrets *secret.Set
}

func do(ctx context.Context, command string, o Options, observer report.Observer, work func(*run) error) (*report.Report, error) {
	return engine.Do(ctx, command, o.Options.Options, observer, func(t *engine.Engine) (err error) {
		r := &run{Options: o, t: t, secrets: secret.Load(t.Repo.Root)}
		if r.ledger, err = review.Open(ctx, review.Options{Dir: o.Dir, Outputs: o.Outputs, Base: o.Base, From: o.From}, t.Report); err != nil {
			return err
		}
		return work(r)
	})
}

// Run holds a round. Its only error is a [*report.UsageError].
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	return do(ctx, "review run", o, observer, func(r *run) error {
		seats, err := r.seats()
		if err != nil {
			return err
		}
		b, err := r.gather(ctx)
		if err != nil {
			return err
		}
		earlier := r.ledger.Outstanding()
		if len(earlier) > 0 {
			observer.Stage("running the last round's evidence")
			earlier = r.judgeAgain(ctx, earlier)
		}
		if err := r.convene(ctx, seats, b); err != nil {
			return err
		}
		// A review is dear, so one that is there is kept even if its evidence cannot be run.
		seats = slices.DeleteFunc(seats, func(s *seat) bool { return s.outcome == "" })
		var claims []*receipt.Finding
		for _, s := range seats {
			for i := range s.findings {
				claims = append(claims, &s.findings[i])
			}
		}
		r.judge(ctx, claims)
		err = r.record(seats, earlier)
		r.tell(r.ledger.Current())
		r.ledger.Count(review.Programs)
		if r.ledger.TellRound(); o.Export != "" {
			err = errors.Join(err, r.ledger.Export(o.Export))
		}
		return err
	})
}

// Replay runs stored evidence again, and asks no reviewer: that of some findings, or else all that has held. The tally learns
// what has become of an earlier round's.
func Replay(ctx context.Context, o Options, ids []string, observer report.Observer) (*report.Report, error) {
	return do(ctx, "review replay", o, observer, func(r *run) error {
		var findings []receipt.Finding
		for _, id := range ids {
			named, err := r.ledger.Named(id)
			if err != nil {
				return err
			}
			findings = append(findings, named...)
		}
		if len(ids) == 0 {
			findings = r.ledger.Holding()
		}
		if len(findings) == 0 {
			return errors.New("no evidence of this branch is open, so there is nothing to run")
		}
		findings = r.judgeAgain(ctx, findings)
		var standings []string
		for _, f := range findings {
			if standings = append(standings, string(f.Standing)); f.Standing == receipt.Obsolete && len(r.t.Report.Problems) == 0 {
				r.t.Report.Problems = append(r.t.Report.Problems, "Some evidence no longer fits the code. plumbline review run asks for new.")
			}
		}
		r.tell(findings)
		r.t.Report.Conclusion = report.Tally("finding", standings)
		return r.ledger.PutAgain(findings, false)
	})
}

func (r *run) seats() (seats []*seat, err error) {
	c := r.t.Config
	for _, name := range r.Names {
		if reviewer, listed := c.Reviewer(name); !listed {
			return nil, report.Usagef("no reviewer is called %q; %s", name, config.Suggest(name, c.ReviewerNames()))
		} else if reviewer.Run == "" {
			return nil, report.Usagef("the reviewer %s has no run line; plumbline review add records a person's review", reviewer.Name)
		}
	}
	for _, reviewer := range c.Reviewers {
		if reviewer.Run != "" && (len(r.Names) == 0 || slices.ContainsFunc(r.Names, func(name string) bool { return strings.EqualFold(name, reviewer.Name) })) {
			reviewer.Limit = cmp.Or(r.Patience, reviewer.Limit, DefaultPatience)
			seats = append(seats, &seat{Reviewer: reviewer})
		}
	}
	if len(seats) == 0 {
		return nil, errors.New("there is no reviewer to run: add a [[reviewer]] with a name and a run line to " + config.Name)
	}
	return seats, nil
}

func (r *run) record(seats []*seat, earlier []receipt.Finding) (err error) {
	err = r.ledger.PutAgain(earlier, true)
	for _, s := range seats {
		err = errors.Join(err, r.ledger.Put(s.outcome, s.trouble, s.seen, receipt.Review{Reviewer: s.Name, Program: true, Findings: s.findings}))
		if s.outcome == receipt.Void {
			r.t.Report.Problems = append(r.t.Report.Problems, strings.TrimSpace(fmt.Sprintf("The reviewer %s gave no review: %s.\n%s", s.Name, s.trouble, s.output)))
		}
	}
	return err
}

func (r *run) tell(findings []receipt.Finding) {
	r.ledger.TellFindings(findings)
	if slices.ContainsFunc(findings, func(f receipt.Finding) bool { return f.Standing == receipt.Untried }) {
		r.t.Report.Problems = append(r.t.Report.Problems, "Some evidence could not be run to a verdict; the notes say why.")
	}
}

// among reports whether a test is one of some others. A name that comes from a receipt has its secrets blanked.
func (r *run) among(tests []string, name string) bool {
	return slices.ContainsFunc(tests, func(test string) bool { return r.secrets.Name(test) == r.secrets.Name(name) })
}
