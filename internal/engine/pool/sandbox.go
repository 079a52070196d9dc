package pool

import (
	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/dangerous"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// OpenSandbox opens the sandbox for one command, with its journal beside a copy.
// It is nil if runs are not confined here.
func OpenSandbox(repo workspace.Repo, c *workspace.Copy, allowed config.Sandbox) (*sandbox.Sandbox, error) {
	if _, err := sandbox.RequestedMode(); err != nil {
		return nil, report.Usagef("%v", err)
	} else if mode, _ := proc.Confinement(); mode != sandbox.Enforced {
		return nil, nil
	}
	return sandbox.Open(sandbox.Settings{Repo: repo.Root, Slot: c.Dir, Write: allowed.Write, Connect: allowed.Connect})
}

// Policy returns the sandbox policy for one run on a worker, or nil if runs are not confined here.
// See [sandbox.Policy] for its flags.
func (l *Pool) Policy(w *target.Worker, changed, provisioned bool) *sandbox.Policy {
	return l.Sandbox.Policy(changed, provisioned, w.Copy.Folders()...)
}

// TooRisky says why a variant of the working tree must not run, if there is no sandbox here and it could do harm.
// Otherwise it is "".
func TooRisky(tree *layout.Layout, v layout.Variant) string {
	if mode, _ := proc.Confinement(); mode != sandbox.Unavailable {
		return ""
	} else if r, found := dangerous.OfVariant(tree, v); found {
		return "this system has no sandbox, and " + r.String()
	}
	return ""
}
