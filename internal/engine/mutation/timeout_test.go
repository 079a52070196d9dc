package mutation

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A busySample has its first runs with a mutant fail at the runner's own limit on time.
type busySample struct {
	*sample
	runs *atomic.Int32
}

func (s busySample) Run(ctx context.Context, w *target.Worker, r target.Request) (target.Outcome, error) {
	o, err := s.sample.Run(ctx, w, r)
	if test := o.Test("A"); test != nil && r.Mutant != target.None && s.runs.Add(1) <= 2 {
		o.Passed, test.Status, test.Failures = false, runner.Failed, []runner.Failure{{Kind: runner.Hang}}
	}
	return o, err
}

func TestARunnersOwnTimeoutAmongOtherWorkersIsNoKill(t *testing.T) {
	s := newScriptedRun(t)
	s.workers = 2
	s.a.meets(passes, 0)
	workers := s.open()
	defer workers.Close()
	s.Options.Fixtures = pool.NewFixtures(workers, nil)
	results, err := Judge(t.Context(), workers, busySample{s.sample, &atomic.Int32{}}, s.Options, &recordingObserver{})
	if err != nil || results.Verdicts[0].Status != mutant.Survived {
		t.Errorf("got %+v, %v", results.Verdicts, err)
	}
}
