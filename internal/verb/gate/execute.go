package gate

import (
	"context"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/count"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An executor runs the commands of checks.
type executor struct {
	*gate
	observer Observer
	shim     *count.Shim // nil without Go
}

func (g *gate) executor(ctx context.Context, observer Observer) (*executor, error) {
	x := &executor{gate: g, observer: observer}
	module := ""
	for _, f := range g.now.Files {
		if path.Base(f.Path) == "go.mod" && (module == "" || len(f.Path) < len(module)) {
			module = f.Path
		}
	}
	if module == "" {
		return x, nil
	}
	var err error
	x.shim, err = count.NewShim(ctx, g.keeper, workspace.Environ(), filepath.Dir(g.repo.Path(module)), filepath.Join(g.scratch, "go"))
	return x, err
}

// A site is where a command runs: in the user's tree, or in a copy.
type site struct {
	copy    *workspace.Copy
	limits  proc.Limits
	out     io.Writer
	sandbox *sandbox.Policy // for a drill
}

// An execution is what one run of a command showed.
type execution struct {
	proc.Result
	tests count.Result
}

func (x *executor) execute(ctx context.Context, c config.Check, at site) (e execution, err error) {
	spec := shellFor(c.Run)
	spec.Dir, spec.Env, spec.Limits, spec.Sandbox = x.repo.Root, workspace.Environ(), at.limits, at.sandbox
	if at.sandbox != nil {
		spec.Env = proc.SetEnv(spec.Env, "TMPDIR="+at.copy.Temp)
	}
	if at.copy != nil {
		spec.Dir = at.copy.Path(x.repo.Root)
		if slices.ContainsFunc(x.now.Files, func(f workspace.File) bool { return path.Ext(f.Path) == ".py" }) {
			if spec.Env, err = python.Redirect(spec.Env, filepath.Join(at.copy.Scratch, "python"), x.repo.Root, spec.Dir); err != nil {
				return e, err
			}
		}
	}
	var counter count.Counter
	shim, out := x.shim, io.MultiWriter(&counter, at.out)
	if !*c.CountTests {
		shim, out = nil, at.out
	}
	err = shim.Around(&counter, proc.SetEnv(spec.Env, "PWD="+spec.Dir), func(env []string) (err error) {
		spec.Env = env
		e.Result, err = x.keeper.Stream(ctx, spec, out)
		return err
	})
	e.tests = counter.Result(e.ExitCode)
	return e, err
}

// judge tells what a run shows, if its files held still.
func (e execution) judge() (outcome receipt.Outcome, note string) {
	const ifMeant = "; if that is meant, set count_tests = false"
	hollow := "ran no test"
	if n := e.tests.Counted; n != nil && n.Passed == 0 && n.Skipped > 0 {
		hollow = "skipped every test"
	}
	switch {
	case slices.Contains([]syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}, e.Signal):
		return receipt.Void, fmt.Sprintf("it was killed by signal %d", e.Signal)
	case e.Signal != 0:
		return receipt.Failed, fmt.Sprintf("it died of signal %d (%[1]v)", e.Signal)
	case e.tests.Refused && len(e.tests.Failing) == 0:
	case e.ExitCode != 0 && e.tests.Counted != nil && e.tests.Counted.Failed > 0:
		return receipt.Failed, fmt.Sprintf("exit code %d, with %s", e.ExitCode, report.Count(e.tests.Counted.Failed, "failed test"))
	case e.ExitCode != 0:
		return receipt.Failed, fmt.Sprintf("exit code %d", e.ExitCode)
	case len(e.tests.Failing) > 0:
		return receipt.Failed, "its exit code is 0, but " + report.List(e.tests.Failing) + " reported a failure" + ifMeant
	case len(e.tests.Empty) == 0:
		return receipt.Passed, ""
	}
	return receipt.Empty, report.List(e.tests.Empty) + " " + hollow
}

// copyFor makes a copy for a check: with no ignored file if it is clean, and else with all.
func (x *executor) copyFor(ctx context.Context, c config.Check) (*workspace.Snapshot, *workspace.Copy, error) {
	cache, err := workspace.CacheDir()
	if err != nil {
		return nil, nil, err
	}
	var snapshot *workspace.Snapshot
	if c.Clean {
		snapshot, err = workspace.ScanOnly(ctx, x.repo, workspace.Paths(x.now.Files))
	} else {
		snapshot, err = workspace.Scan(ctx, x.repo, nil, []string{cache})
	}
	if err != nil {
		return nil, nil, err
	}
	copies, err := snapshot.Claim(ctx, cache, 1)
	if err != nil {
		return nil, nil, err
	}
	if err := copies[0].Restore(ctx, nil); err != nil {
		copies[0].Close()
		return nil, nil, err
	}
	return snapshot, copies[0], nil
}
