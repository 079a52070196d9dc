package lang

import (
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A PlainDriver is a [Driver] that can also start its runner as the project does, with no hook in it.
// Runs with the hook are checked against such runs.
type PlainDriver interface {
	// PlainSpec returns the process for the project's own command in a copy. Only its exit code counts.
	//
	// It has the project's flags, config, variables and folder, and imports the copy's code. It does not watch for
	// changes, and no threshold on coverage can fail it. It runs the tests of l.Files if there are any and the runner
	// can be told so, and otherwise all. The rest of the selection is empty.
	PlainSpec(c *workspace.Copy, l runner.Launch) (proc.Spec, error)
}
