package pool

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// commandTime is how long a setup, reset or teardown may take.
const commandTime = 10 * time.Minute

// Fixtures run the commands of the configured suites.
type Fixtures struct {
	pool       *Pool
	Suites     []config.Suite
	services   [][]services   // by worker, then by suite
	ResetTimes []atomic.Int64 // by suite: nanoseconds that the last reset took
}

// A services is one suite's services for one worker. Only whoever holds the worker uses it.
type services struct {
	keeper *proc.Keeper // a server that a command starts lives as long as this
	env    []string
	ready  bool   // setup has succeeded
	owed   string // the file that says so on disk
	used   bool   // tests have run since the last reset
}

// NewFixtures sets nothing up yet. A suite is known by its index, and -1 is none.
func NewFixtures(l *Pool, suites []config.Suite) *Fixtures {
	f := &Fixtures{pool: l, Suites: suites, ResetTimes: make([]atomic.Int64, len(suites))}
	for range l.Workers {
		f.services = append(f.services, make([]services, len(suites)))
	}
	return f
}

// Index returns that of the suite of a name, or -1.
func (f *Fixtures) Index(name string) int {
	return slices.IndexFunc(f.Suites, func(s config.Suite) bool { return s.Name == name })
}

// Shared reports whether a suite resets something that all workers use. Its tests must run alone.
func (f *Fixtures) Shared(suite int) bool {
	return suite >= 0 && f.Suites[suite].Reset != "" && !f.Suites[suite].PerWorker()
}

// PerWorker reports whether a suite gives each worker services of its own.
func (f *Fixtures) PerWorker(suite int) bool { return suite >= 0 && f.Suites[suite].PerWorker() }

func (f *Fixtures) servicesOf(w *target.Worker, suite int) *services {
	if f.Shared(suite) {
		return &f.services[0][suite]
	}
	return &f.services[w.Index][suite]
}

func (f *Fixtures) ResetCost(suite int) time.Duration {
	if suite < 0 {
		return 0
	}
	return time.Duration(f.ResetTimes[suite].Load())
}

// Enter readies a worker for one run, and returns the run's settings.
func (f *Fixtures) Enter(ctx context.Context, w *target.Worker, suite int) ([]string, error) {
	if err := f.Prepare(ctx, w, suite); err != nil || suite < 0 {
		return nil, err
	}
	r := f.servicesOf(w, suite)
	r.used = true
	return r.env, nil
}

// Prepare runs setup the first time, and reset after that. A green run is
// followed by a reset too: a mutant can leave rows behind and still pass.
func (f *Fixtures) Prepare(ctx context.Context, w *target.Worker, suite int) (err error) {
	if suite < 0 {
		return nil
	}
	s, r := f.Suites[suite], f.servicesOf(w, suite)
	if r.used {
		started := time.Now()
		err, r.used = f.command(ctx, w, s, r, "reset", s.Reset), false
		f.ResetTimes[suite].Store(int64(time.Since(started)))
	}
	if r.ready {
		return err
	}
	own := []string{"PLUMBLINE_WORKER=" + strconv.Itoa(w.Copy.Slot)}
	if r.env, err = s.Environ(append(os.Environ(), own...)); err != nil {
		return fmt.Errorf("%s, suite %q: %w", config.Name, s.Name, err)
	}
	r.env = append(own, r.env...)
	r.owed = filepath.Join(w.Copy.Dir,
		fmt.Sprintf("teardown-%.6x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{s.Name}))))
	if _, err := os.Stat(r.owed); err == nil { // a killed run left it
		_ = f.command(ctx, w, s, r, "teardown", s.Teardown) // if it had to work, setup will say so
	}
	if err := f.command(ctx, w, s, r, "setup", s.Setup); err != nil {
		return err
	}
	if r.ready = true; s.Teardown == "" {
		return nil
	}
	return os.WriteFile(r.owed, nil, 0o600)
}

// command runs a shell line in the suite's folder of the worker's copy.
func (f *Fixtures) command(
	ctx context.Context, w *target.Worker, s config.Suite, r *services, name, line string,
) (err error) {
	if line == "" {
		return nil
	}
	if r.keeper == nil {
		if r.keeper, err = proc.NewKeeper(); err != nil {
			return err
		}
	}
	// The last test may have damaged the files that the line needs.
	if err := w.Copy.Resync(ctx); err != nil {
		return err
	}
	log := filepath.Join(w.Copy.Scratch, name+".log")
	_ = os.Remove(log) // a server may still be writing to the last one
	spec := proc.Shell(line, log)
	spec.Dir, spec.Stay = w.Copy.Path(filepath.Join(f.pool.Repo.Root, s.Dir)), true
	spec.Env = proc.SetEnv(workspace.Environ(), append(slices.Clone(r.env), "PWD="+spec.Dir)...)
	ctx, cancel := context.WithTimeout(ctx, commandTime)
	defer cancel()
	result, err := r.keeper.Run(ctx, spec)
	if err != nil {
		r.keeper.Close()
		r.keeper = nil
		return fmt.Errorf("the %s of suite %q did not finish: %w", name, s.Name, err)
	} else if result.OK() {
		return nil
	}
	output, _ := os.ReadFile(log)
	lines := strings.Split(strings.TrimSpace(string(result.Stderr)+w.Copy.OriginalPaths(string(output))), "\n")
	return fmt.Errorf("the %s of suite %q in %s failed with exit code %d, for PLUMBLINE_WORKER=%d:\n  %s",
		name, s.Name, config.Name, result.ExitCode, w.Copy.Slot, strings.Join(lines[max(0, len(lines)-12):], "\n  "))
}

// Close tears down whatever was set up, also after an interruption, and returns what went wrong.
func (f *Fixtures) Close(ctx context.Context, observer report.Observer) (problems []string) {
	failures := make([]error, len(f.services))
	var closing sync.WaitGroup
	var announce sync.Once
	for _, w := range f.pool.Workers {
		closing.Go(func() {
			for i, s := range slices.Backward(f.Suites) {
				r := &f.services[w.Index][i]
				if r.ready && s.Teardown != "" {
					announce.Do(func() { observer.Stage("tearing down") })
					err := f.command(context.WithoutCancel(ctx), w, s, r, "teardown", s.Teardown)
					if err == nil {
						err = os.Remove(r.owed)
					}
					failures[w.Index] = errors.Join(failures[w.Index], err)
				}
				if r.keeper != nil {
					r.keeper.Close()
				}
			}
		})
	}
	if closing.Wait(); cmp.Or(failures...) != nil {
		problems = append(problems, errors.Join(failures...).Error())
	}
	return problems
}
