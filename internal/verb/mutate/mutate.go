// Package mutate is the verb that breaks the code and sees which tests notice,
// with the verbs that work on its results: show, accept and merging reports.
package mutate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/mutation"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/dangerous"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// VerdictOptions holds the options that bear on a verdict.
type VerdictOptions struct {
	Tags    string
	Race    bool
	Filter  Filter
	Timeout time.Duration
	Memory  int64
	Exact   bool
	// Effort multiplies the budget of the search for witnesses. With 0 there is none.
	Effort int
	// Flags repeats them for the commands that findings print.
	Flags []string
}

// A Filter holds the patterns of --run and --skip.
type Filter struct{ Run, Skip string }

// Options are what the user asked for.
type Options struct {
	VerdictOptions
	Dir     string
	Outputs []string // the files that the report goes to
	Jobs    int
	NoCache bool

	Packages   []string // or files and folders; the whole project, if empty
	Below      bool     // with no packages, only what is in and below Dir
	Operators  []string // all, if empty
	Mutants    []string // ids, or their starts; all, if empty
	Since      string
	AllowEmpty bool // a change with nothing to mutate passes
	Shard      report.Shard

	List     bool // run nothing
	Matrix   bool
	Rough    bool // see [mutation.Options]
	Budget   time.Duration
	MinScore *float64 // fail on the score, not on each survivor
	// RunAccepted runs the accepted and ignored mutants like any others.
	RunAccepted bool

	focus   *Focus
	rebuild bool
	asked   asked
}

// Run mutates. Its only error is a [*report.UsageError]: whatever else goes
// wrong, or a cancelled context, gives a report that says so.
func Run(ctx context.Context, o Options, observer report.Observer) (*report.Report, error) {
	if o.RunAccepted || len(o.Mutants) > 0 {
		o.asked = allAccepted
	}
	r := newRun(o, observer, "mutate")
	if err := r.within(ctx, func() error { return r.mutate(ctx) }); err != nil {
		return nil, err
	}
	r.saveLastRun()
	return r.report, nil
}

// RunIn is Run for the change in an open engine, on its copies.
func RunIn(ctx context.Context, t *engine.Engine, o Options) (*report.Report, error) {
	o.NoCache = o.NoCache || t.Files != nil // a stored verdict goes by the files on disk
	r := newRun(o, t.Observer, "mutate")
	if err := r.mutateIn(ctx, t); err != nil {
		return nil, err
	}
	r.saveLastRun()
	return r.report, nil
}

func (r *run) mutateIn(ctx context.Context, t *engine.Engine) error {
	mutate := func() error { return r.mutate(ctx) }
	return r.end(ctx, t.ReportingTo(ctx, r.report, func() error { return r.enter(t, mutate) }))
}

// A run is one command's work.
type run struct {
	Options
	engine   *engine.Engine
	accepted []accepted.Entry
	changed  []workspace.Change // since the merge base, if only those count
	lapsed   map[string]bool    // the mutants that have an acceptance which does not hold on this branch
	store    string
	parts    []lang.Mutants
	started  time.Time
	observer report.Observer
	report   *report.Report
	mutants  []report.Mutant // those chosen
	riskMap  *dangerous.Map  // made when it is first needed
	results  mutation.Results
	unjudged mutant.Why // of a mutant that the checker did not get to
}

func newRun(o Options, observer report.Observer, command string) *run {
	r := &run{Options: o, started: time.Now(), observer: observer, report: report.New(command), unjudged: mutant.NotRun}
	r.report.Root, r.report.Request = o.Dir, r.request()
	if o.Shard.Count > 0 {
		r.report.Shard = &o.Shard
	}
	return r
}

// within does some work in an open project, and makes the report of whatever came of it.
func (r *run) within(ctx context.Context, work func() error) error {
	o := engine.Options{Dir: r.Dir, Outputs: r.Outputs, Jobs: r.Jobs, Here: true, Memory: r.Memory, Skip: r.Filter.Skip}
	if r.List {
		o.Jobs = 1
	}
	return r.end(ctx,
		engine.WithEngine(ctx, r.report, o, r.observer, func(t *engine.Engine) error { return r.enter(t, work) }))
}

func (r *run) enter(t *engine.Engine, work func() error) (err error) {
	r.engine = t
	if r.accepted, err = accepted.ReadWith(t.Repo.ReadFile); err != nil {
		return err
	}
	if r.store, err = t.Repo.StoreDir(); err != nil {
		return err
	}
	return work()
}

// end makes the report of work that has returned an error, or nil. It passes on only a [*report.UsageError].
func (r *run) end(ctx context.Context, err error) error {
	if _, ok := errors.AsType[*report.UsageError](err); ok {
		return err
	}
	switch {
	case err == nil:
	case ctx.Err() != nil:
		r.report.Incomplete = true
	case errors.Is(err, mutation.ErrBudget):
		r.unjudged = mutant.OverBudget
	default:
		r.problem(err)
	}
	r.finish()
	return nil
}

func (r *run) problem(err error) {
	if broken, ok := errors.AsType[*target.BuildError](err); ok {
		err = fmt.Errorf("the code or its tests do not compile; fix that first:\n%w", broken)
	}
	r.report.Problems = append(r.report.Problems, err.Error())
}

func (r *run) mutate(ctx context.Context) error {
	if err := r.choose(ctx); err != nil || len(r.mutants) == 0 {
		return err
	}
	if r.List {
		r.unjudged = mutant.Listed
		return nil
	}
	if !proc.CapsMemory {
		r.note(report.NoMemoryCap.About("memory"))
	}
	// What keeps one part from its verdicts leaves the others theirs.
	first := 0
	for _, p := range r.parts {
		own := r.mutants[first:][:len(p.List())]
		first += len(own)
		err := r.judge(ctx, p, own)
		_, usage := errors.AsType[*report.UsageError](err)
		if usage && len(own) == len(r.mutants) || ctx.Err() != nil || errors.Is(err, mutation.ErrBudget) {
			return cmp.Or(err, ctx.Err())
		} else if err != nil {
			r.problem(err)
		}
	}
	return nil
}

// judge gives a part's mutants their verdicts.
func (r *run) judge(ctx context.Context, p lang.Mutants, own []report.Mutant) error {
	if len(own) == 0 {
		return nil
	}
	defer p.Close()
	options := mutation.Options{
		Timeout: r.Timeout, Memory: r.Memory, Exact: r.Exact, Matrix: r.Matrix, Rebuild: r.rebuild,
		Rough: r.Rough, Fixtures: r.engine.Fixtures,
		Sparse: r.Since != "" || len(r.Mutants) > 0, Withheld: r.withheld(own),
	}
	if r.Budget > 0 {
		options.Deadline, options.Rank = r.started.Add(r.Budget), ranks(own)
	} else if r.focus != nil && r.focus.Sample != nil {
		options.Sample, options.Rank = r.focus.Sample, ranks(own)
	}
	if !r.NoCache {
		options.Cache = filepath.Join(r.store, "verdicts")
	}
	r.observer.Stage("building " + report.Count(len(own), "mutant"))
	early, cancel := options.Within(ctx)
	defer cancel()
	if err := p.Build(early); err != nil {
		return cmp.Or(context.Cause(early), err)
	}
	results, err := mutation.Judge(ctx, r.engine.Pool, p, options, r.observer)
	for i, verdict := range results.Verdicts {
		own[i].Verdict = verdict
	}
	r.note(results.NotChecked...)
	all := &r.results
	all.Verdicts, all.Problems, all.Findings = append(all.Verdicts, results.Verdicts...),
		append(all.Problems, results.Problems...), append(all.Findings, results.Findings...)
	all.Tests, all.Rebuilt, all.Hanging = append(all.Tests, results.Tests...), all.Rebuilt+results.Rebuilt,
		all.Hanging+results.Hanging
	if err != nil {
		return err
	}
	return r.search(ctx, p, own, options)
}

func (r *run) note(entries ...report.NotChecked) {
	r.report.NotChecked = append(r.report.NotChecked, entries...)
}

func (r *run) request() *report.Request {
	q := &report.Request{
		Flags: append([]string{}, r.Flags...), Selection: []string{}, MinScore: r.MinScore, Matrix: r.Matrix,
		Narrowed: len(r.Operators)+len(r.Mutants) > 0 || r.Since != "",
	}
	for _, flag := range [][2]string{
		{"--operators", strings.Join(r.Operators, ",")}, {"--mutant", strings.Join(r.Mutants, ",")}, {"--since", r.Since},
	} {
		if flag[1] != "" {
			q.Selection = append(q.Selection, flag[:]...)
		}
	}
	if r.RunAccepted {
		q.Selection = append(q.Selection, "--run-accepted")
	}
	q.Selection = append(q.Selection, r.Packages...)
	return q
}

// finish puts the verdicts in the report.
func (r *run) finish() {
	rep := r.report
	rep.Problems = append(rep.Problems, r.results.Problems...)
	rep.Findings = append(rep.Findings, r.results.Findings...)
	rep.Mutants, rep.Tests = append([]report.Mutant{}, r.mutants...), r.results.Tests
	for i := range rep.Mutants {
		m := &rep.Mutants[i]
		if m.Status == "" || m.Why == mutant.NotRun {
			m.Status, m.Why = mutant.Skipped, r.unjudged
		}
		if m.Status.Missed() && m.Equivalent != "" && m.Witness == nil {
			m.Why = mutant.Equivalent
		}
		m.Suggestable = r.suggestable(*m)
		if m.KilledBy == nil {
			m.KilledBy = []string{}
		}
	}
	rep.Mutation = &report.Mutation{
		Rebuilt:     r.results.Rebuilt,
		Seconds:     time.Since(r.started).Round(time.Millisecond).Seconds(),
		HangSeconds: r.results.Hanging.Round(time.Millisecond).Seconds(),
	}
	conclude(rep)
	r.explainLapsed()
}
