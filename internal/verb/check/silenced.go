package check

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/shortcut/silenced"
)

func (r *run) nothingSilenced() report.Reason {
	r.marks = silenced.Find(r.branch)
	return unless(len(r.marks) > 0, report.NothingSilenced)
}

func (r *run) silenced(ctx context.Context, o *outcome) (err error) {
	uncovered := report.New(mutateStage)
	if r.red().Code == "" {
		r.engine.Observer.Stage("looking at what the change silences")
		uncovered, err = silenced.Uncover(ctx, r.engine, r.Mutation, r.marks)
	}
	if len(uncovered.Problems) > 0 {
		r.engine.NoteUnchecked("what the change silences", report.NotUncovered.With(report.Gist(uncovered.Problems[0])))
	}
	var found []report.Finding
	for _, other := range r.outcomes {
		found = append(found, other.report.Findings...)
	}
	silenced.Report(o.report, r.marks, uncovered, found, r.command("check"))
	return err
}

// Silenced reports what the change in a folder's repository adds to quiet Plumbline. It runs no test.
// The report is nil if there is no change.
func Silenced(ctx context.Context, dir string, observer report.Observer) (*report.Report, error) {
	o := engine.Options{Dir: dir, Jobs: 1, OnlyCompiled: true}
	unchanged := false
	rep, err := engine.RunVerb(ctx, silencedStage, o, observer, func(e *engine.Engine) error {
		b, err := e.Branch(ctx, "")
		if err == nil {
			unchanged = len(b.Changes) == 0
			silenced.Report(e.Report, silenced.Find(b), nil, nil, report.Plumbline("check"))
		}
		return err
	})
	if unchanged {
		return nil, err
	}
	return rep, err
}
