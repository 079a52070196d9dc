package mutation

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

var errMachine = errors.New("the disk is full")

// A replay gives a finished scripted run's outcomes again, up to one step that fails.
type replay struct {
	*sample
	breaksAt int

	mu       sync.Mutex
	steps    int
	recorded map[string][]target.Outcome
}

func requestKey(r target.Request) string {
	return fmt.Sprint(r.Suite, r.Build, r.Mutant, r.Only, r.Except, r.Without, r.ListSubtests)
}

func (r *replay) step() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.steps++; r.steps == r.breaksAt {
		return errMachine
	}
	return nil
}

func (r *replay) Prepare(context.Context, *target.Worker, target.Request) error { return r.step() }

func (r *replay) Run(_ context.Context, _ *target.Worker, request target.Request) (target.Outcome, error) {
	if err := r.step(); err != nil {
		return target.Outcome{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	left := r.recorded[requestKey(request)]
	switch {
	case len(left) == 0 && request.Build == target.Recording: // with two workers, a bystander may be known as one too late
		return target.Outcome{Result: passedRun}, nil
	case len(left) == 0: // as for a mutant that did not compile
		return target.Outcome{}, &target.BuildError{}
	}
	r.recorded[requestKey(request)] = left[1:]
	return left[0], nil
}

// breakEachStep holds that the checker gives up at a step that fails, and passes the error on.
func (s *scriptedRun) breakEachStep(l *pool.Pool) {
	s.Helper()
	for n := 1; ; n++ {
		r := &replay{sample: s.sample, breaksAt: n, recorded: map[string][]target.Outcome{}}
		for i, now := range s.turns {
			r.recorded[requestKey(now.Request)] = append(r.recorded[requestKey(now.Request)], s.outcomes[i])
		}
		_, err := Judge(s.Context(), l, r, s.Options, &recordingObserver{})
		if r.steps < n {
			return
		} else if !errors.Is(err, errMachine) || s.workers == 1 && r.steps > n {
			s.Errorf("with a fault at step %d of %s: %d steps, and the error %v", n, condense(s.phrase), r.steps, err)
			return
		}
	}
}
