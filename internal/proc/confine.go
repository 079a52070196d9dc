package proc

import (
	"errors"
	"runtime"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// ReportsForbidden reports whether the result of unchanged code lists what its sandbox would have denied changed code.
const ReportsForbidden = runtime.GOOS == "linux"

var cannotConfine = sync.OnceValue(checkConfinement)

// Confinement returns what stands between changed code and this machine. For [sandbox.Unavailable], the error says
// why. A spec may have a sandbox only if the mode is [sandbox.Enforced].
func Confinement() (sandbox.Mode, error) {
	switch mode, err := sandbox.RequestedMode(); {
	case err != nil || mode == sandbox.External:
		return mode, err
	case mode == sandbox.Unavailable:
		return mode, errors.New(sandbox.Variable + " says so")
	}
	if err := cannotConfine(); err != nil {
		return sandbox.Unavailable, err
	}
	return sandbox.Enforced, nil
}
