package gate

import (
	"context"
	"fmt"
	"io"
	"slices"
	"syscall"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/testcount"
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
	wrap     lang.Wrapper
}

func (g *gate) executor(ctx context.Context, observer Observer) (*executor, error) {
	wrap, err := lang.WrapShell(ctx, g.repo, g.current.Files)
	return &executor{gate: g, observer: observer, wrap: wrap}, err
}

// A runSetup is where a command runs: in the user's tree, or in a copy.
type runSetup struct {
	copy    *workspace.Copy
	limits  proc.Limits
	out     io.Writer
	sandbox *sandbox.Policy // for a drill
}

// An execution is what one run of a command showed.
type execution struct {
	proc.Result
	tests testcount.Result
}

func (x *executor) execute(ctx context.Context, c config.Check, at runSetup) (e execution, err error) {
	spec := shellFor(c.Run)
	spec.Dir, spec.Limits, spec.Sandbox = x.repo.Root, at.limits, at.sandbox
	if at.copy != nil {
		spec.Dir = at.copy.Path(x.repo.Root)
	}
	run := lang.ShellRun{Env: proc.SetEnv(workspace.Environ(), "PWD="+spec.Dir), Copy: at.copy}
	if at.copy != nil {
		run.Env = lang.OwnBuildFolders(at.copy, run.Env)
	}
	if at.sandbox != nil {
		run.Env = proc.SetEnv(run.Env, "TMPDIR="+at.copy.Temp)
	}
	var counter testcount.Counter
	out := at.out
	if *c.CountTests {
		run.Counter = &counter
		out = io.MultiWriter(&counter, out)
	}
	err = x.wrap(run, func(env []string) (err error) {
		spec.Env = env
		e.Result, err = x.repo.Keeper.Stream(ctx, spec, out)
		return err
	})
	e.tests = counter.Result(e.ExitCode)
	return e, err
}

// outcome returns the outcome of a run, given that its files did not change meanwhile.
func (e execution) outcome() (outcome receipt.Outcome, note string) {
	const ifMeant = "; if that is meant, set count_tests = false"
	whyEmpty := "ran no test"
	if n := e.tests.Counted; n != nil && n.Passed == 0 && n.Skipped > 0 {
		whyEmpty = "skipped every test"
	}
	switch {
	case slices.Contains([]syscall.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP}, e.Signal):
		return receipt.Void, fmt.Sprintf("it was killed by signal %d", e.Signal)
	case e.Signal != 0:
		return receipt.Failed, fmt.Sprintf("it died of signal %d (%[1]v)", e.Signal)
	case e.tests.Refused && len(e.tests.Failing) == 0:
	case e.ExitCode != 0 && e.tests.Counted != nil && e.tests.Counted.Failed > 0:
		failures := report.Count(e.tests.Counted.Failed, "failed test")
		return receipt.Failed, fmt.Sprintf("exit code %d, with %s", e.ExitCode, failures)
	case e.ExitCode != 0:
		return receipt.Failed, fmt.Sprintf("exit code %d", e.ExitCode)
	case len(e.tests.Failing) > 0:
		return receipt.Failed, "its exit code is 0, but " + report.List(e.tests.Failing) + " reported a failure" + ifMeant
	case len(e.tests.Empty) == 0:
		return receipt.Passed, ""
	}
	return receipt.Empty, report.List(e.tests.Empty) + " " + whyEmpty
}

// copyFor makes a copy for a check: with no ignored file if it is clean, and else with all.
func (x *executor) copyFor(ctx context.Context, c config.Check) (*workspace.Snapshot, *workspace.Copy, error) {
	cache, err := workspace.CacheDir()
	if err != nil {
		return nil, nil, err
	}
	var snapshot *workspace.Snapshot
	if c.Clean {
		snapshot, err = workspace.ScanOnly(ctx, x.repo.Repo, workspace.Paths(x.current.Files))
	} else {
		snapshot, err = workspace.Scan(ctx, x.repo.Repo, nil, []string{cache})
		if err == nil {
			err = snapshot.DeferIgnored(ctx, x.repo.Repo)
		}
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
