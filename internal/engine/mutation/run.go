package mutation

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/runlog"
)

// with lends a worker for runs of one suite.
func (c *checker) with(ctx context.Context, s *suite, use func(*target.Worker) error) error {
	return c.pool.Borrow(ctx, 1, s.alone.Load(), func(w []*target.Worker) error { return use(w[0]) })
}

// run is the one way to a test process, with a mutant or without. A mutant that its sandbox stops is a [*denial].
func (c *checker) run(ctx context.Context, w *target.Worker, r target.Request) (target.Outcome, error) {
	o, err := c.start(ctx, w, r)
	if err == nil && o.End == proc.Denied && r.Mutant != target.None {
		return c.retryDenied(ctx, w, r, o)
	}
	return o, err
}

func (c *checker) start(ctx context.Context, w *target.Worker, r target.Request) (target.Outcome, error) {
	s := c.suites[r.Suite]
	env, err := c.Fixtures.Enter(ctx, w, s.fixture)
	if err != nil {
		return target.Outcome{}, err
	}
	r.Env, r.Watch = env, c.watchFor(s, r)
	r.Sandbox = c.pool.Policy(w, r.Changed(), c.Fixtures.PerWorker(s.fixture))
	if r.Mutant != target.None {
		ctx = runlog.OfMutant(ctx, c.mutants[r.Mutant].ID)
	}
	o, err := c.target.Run(ctx, w, r)
	if err == nil {
		c.noteUsage(s, w, r, o.Seen)
	}
	if r.Mutant != target.None {
		c.warnOfService(s) // a mutant may be the first to connect
		s.sinceVerified.Add(int64(o.Usage.Wall))
		if o.End != proc.Exited && o.End != proc.Denied {
			c.hanging.Add(int64(o.Usage.Wall))
		}
	} else if err == nil && !o.Passed {
		o.Output = []byte(c.target.Excerpt(w, o.Output))
	}
	return o, err
}

// runOnce borrows a worker for one run.
func (c *checker) runOnce(ctx context.Context, r target.Request) (o target.Outcome, err error) {
	err = c.with(ctx, c.suites[r.Suite], func(w *target.Worker) error {
		o, err = c.run(ctx, w, r)
		return err
	})
	return o, err
}
