// Package pool owns the workers of one command: a copy of the repository for each, their services and their sandbox.
package pool

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Pool is a set of workers, each with a copy of one snapshot.
type Pool struct {
	Repo     workspace.Repo
	Snapshot *workspace.Snapshot
	Workers  []*target.Worker
	Sandbox  *sandbox.Sandbox // nil if runs are not confined here

	slots *semaphore.Weighted
	mu    sync.Mutex
	free  []*target.Worker
}

// Open makes a copy of the repository for each of so many workers.
func Open(ctx context.Context, repo workspace.Repo, contents lang.CopyExtras, jobs int) (*Pool, error) {
	cache, err := workspace.CacheDir()
	if err != nil {
		return nil, err
	}
	p := &Pool{Repo: repo, slots: semaphore.NewWeighted(int64(jobs))}
	if p.Snapshot, err = workspace.Scan(ctx, repo, contents.Extra, append(contents.Skip, cache)); err != nil {
		return nil, err
	}
	if err := p.Snapshot.DeferIgnored(ctx, repo); err != nil {
		return nil, err
	}
	p.Snapshot.IgnoreOutputs(contents.Outputs)
	for path, content := range contents.Rewrites {
		p.Snapshot.Replace(path, content)
	}
	copies, err := p.Snapshot.Claim(ctx, cache, jobs)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	for i, c := range copies {
		w := &target.Worker{Index: i, Copy: c}
		p.Workers = append(p.Workers, w)
		group.Go(func() (err error) {
			w.Keeper, err = proc.NewKeeper()
			return errors.Join(err, c.Restore(ctx, nil))
		})
	}
	p.Sandbox, err = OpenSandbox(repo, copies[0], contents.Sandbox)
	if err := cmp.Or(group.Wait(), err); err != nil {
		p.Close()
		return nil, err
	}
	p.free = slices.Clone(p.Workers)
	slices.Reverse(p.free)
	return p, nil
}

// Close ends every process that the pool started, and gives up its copies.
func (p *Pool) Close() {
	var closing sync.WaitGroup
	for _, w := range p.Workers {
		closing.Go(func() {
			if w.Keeper != nil {
				w.Keeper.Close()
			}
			if w.Index == 0 { // its slot holds the journal
				p.Sandbox.Close()
			}
			w.Copy.Close()
		})
	}
	closing.Wait()
}

// TreeID identifies the content of the repository. It needs a keeper of its own,
// so that it can run beside other work.
func (p *Pool) TreeID(ctx context.Context, k *proc.Keeper) (string, error) {
	return p.Repo.Tree(ctx, k, p.Snapshot, filepath.Join(p.Workers[0].Copy.Scratch, "tree"))
}

// Restore makes every copy the working tree again, whatever it last held. None may be in use.
func (p *Pool) Restore(ctx context.Context) error {
	return Each(ctx, p, p.Workers, func(ctx context.Context, w *target.Worker) error { return w.Copy.Restore(ctx, nil) })
}

// With lends a worker to a function.
func (p *Pool) With(ctx context.Context, use func(*target.Worker) error) error {
	return p.Borrow(ctx, 1, false, func(lent []*target.Worker) error { return use(lent[0]) })
}

// Borrow lends n workers to a function. If alone is set, no others work meanwhile.
func (p *Pool) Borrow(ctx context.Context, n int, alone bool, use func([]*target.Worker) error) error {
	weight := int64(n)
	if alone {
		weight = int64(len(p.Workers))
	}
	if err := p.slots.Acquire(ctx, weight); err != nil {
		return err
	}
	defer p.slots.Release(weight)
	p.mu.Lock()
	lent := slices.Clone(p.free[len(p.free)-n:])
	p.free = p.free[:len(p.free)-n]
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.free = append(p.free, lent...)
	}()
	return use(lent)
}

// Each calls do for the items in order, as many at a time as there are workers, until one fails.
func Each[T any](ctx context.Context, p *Pool, items []T, do func(context.Context, T) error) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(len(p.Workers))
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
