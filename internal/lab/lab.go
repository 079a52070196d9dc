// Package lab owns one run's copies and workers, and turns test runs into verdicts.
//
// A verdict is what the plain test runner would say with the mutant's edits
// made. The lab gets there in few runs, and believes little:
//
//   - baseline.go runs each suite with no mutant, and record.go notes what each test reaches.
//   - judge.go takes a mutant from guesses (guess.go) to whole suites, parts of slow tests
//     (parts.go) and rebuilds (rebuild.go). order.go says which mutant is next.
//   - trust.go decides whether a failure was the mutant's doing.
//   - control.go re-runs killers with no mutant, and sets aside tests that fail then.
//   - matrix.go goes on from one killer to all of them.
//   - fixture.go gives each worker its own services, and witness.go notes what the tests use.
//   - confine.go sets aside the tests that need more than the sandbox allows, and the mutants that try for more.
//   - cache.go keeps verdicts under the keys of fingerprint.go, and budget.go keeps time.
package lab

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/sandbox"
	"github.com/plumbline-dev/plumbline/internal/target"
	"github.com/plumbline-dev/plumbline/internal/workspace"
)

// A Lab is a set of workers, each with a copy of one snapshot.
type Lab struct {
	Repo     workspace.Repo
	Snapshot *workspace.Snapshot
	Workers  []*target.Worker
	Sandbox  *sandbox.Sandbox // nil if runs are not confined here

	slots *semaphore.Weighted
	mu    sync.Mutex
	free  []*target.Worker
}

// Contents says what a copy holds besides the repository.
type Contents struct {
	Extra    []string          // files and folders outside it
	Skip     []string          // folders inside it that no test needs a copy of
	Rewrites map[string][]byte // files that differ
	Outputs  []string          // the files that reports go to
	Sandbox  config.Sandbox    // what changed code may reach from there
}

// Open makes a copy of the repository for each of so many workers.
func Open(ctx context.Context, repo workspace.Repo, contents Contents, jobs int) (*Lab, error) {
	cache, err := workspace.CacheDir()
	if err != nil {
		return nil, err
	}
	l := &Lab{Repo: repo, slots: semaphore.NewWeighted(int64(jobs))}
	if l.Snapshot, err = workspace.Scan(ctx, repo, contents.Extra, append(contents.Skip, cache)); err != nil {
		return nil, err
	}
	l.Snapshot.Disregard(contents.Outputs)
	for path, content := range contents.Rewrites {
		l.Snapshot.Replace(path, content)
	}
	copies, err := l.Snapshot.Claim(ctx, cache, jobs)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	for i, c := range copies {
		w := &target.Worker{Index: i, Copy: c}
		l.Workers = append(l.Workers, w)
		group.Go(func() (err error) {
			w.Keeper, err = proc.NewKeeper()
			return errors.Join(err, c.Restore(ctx, nil))
		})
	}
	l.Sandbox, err = OpenSandbox(repo, copies[0], contents.Sandbox)
	if err := cmp.Or(group.Wait(), err); err != nil {
		l.Close()
		return nil, err
	}
	l.free = slices.Clone(l.Workers)
	slices.Reverse(l.free)
	return l, nil
}

// Close ends every process that the lab started, and gives up its copies.
func (l *Lab) Close() {
	var closing sync.WaitGroup
	for _, w := range l.Workers {
		closing.Go(func() {
			if w.Keeper != nil {
				w.Keeper.Close()
			}
			if w.Index == 0 { // its slot holds the journal
				l.Sandbox.Close()
			}
			w.Copy.Close()
		})
	}
	closing.Wait()
}

// Tree identifies the content of the repository. It needs a keeper of its own,
// so that it can run beside other work.
func (l *Lab) Tree(ctx context.Context, k *proc.Keeper) (string, error) {
	return l.Repo.Tree(ctx, k, l.Snapshot, filepath.Join(l.Workers[0].Copy.Scratch, "tree"))
}

// Restore makes every copy the working tree again, whatever it last held. None may be in use.
func (l *Lab) Restore(ctx context.Context) error {
	return Each(ctx, l, l.Workers, func(ctx context.Context, w *target.Worker) error { return w.Copy.Restore(ctx, nil) })
}

// With lends a worker to a function.
func (l *Lab) With(ctx context.Context, use func(*target.Worker) error) error {
	return l.with(ctx, 1, false, func(lent []*target.Worker) error { return use(lent[0]) })
}

// with lends n workers to a function. If alone is set, no others work meanwhile.
func (l *Lab) with(ctx context.Context, n int, alone bool, use func([]*target.Worker) error) error {
	weight := int64(n)
	if alone {
		weight = int64(len(l.Workers))
	}
	if err := l.slots.Acquire(ctx, weight); err != nil {
		return err
	}
	defer l.slots.Release(weight)
	l.mu.Lock()
	lent := slices.Clone(l.free[len(l.free)-n:])
	l.free = l.free[:len(l.free)-n]
	l.mu.Unlock()
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.free = append(l.free, lent...)
	}()
	return use(lent)
}

// Each calls do for the items in order, as many at a time as there are workers, until one fails.
func Each[T any](ctx context.Context, l *Lab, items []T, do func(context.Context, T) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(len(l.Workers))
	for _, item := range items {
		if running.Err() != nil {
			break
		}
		group.Go(func() error { return do(running, item) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
