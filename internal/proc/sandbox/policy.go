// Package sandbox says what changed code may do. Package proc enforces it.
//
// Changed code may change its copy and its scratch space. Elsewhere it may create files only where the unchanged tests
// do, and change only files that tests created. It may signal only its own processes, and connect only to servers that
// tests started or that the config allows. A run that tries anything else is ended before the call takes effect, so
// until then it behaves just as it would with no sandbox.
//
// The unchanged tests are denied nothing. Their runs are watched, to learn where they write.
package sandbox

import (
	"fmt"
	"os"
	"time"
)

// A Policy is what one run may do.
type Policy struct {
	// Changed is set if the code is not the user's own. Only then is anything denied.
	Changed bool
	// Write holds the real paths of the files and folders that it may change as it likes.
	Write []string
	// Connect holds the servers that it may reach: HOST:PORT with * for either, a socket's path or its folder's,
	// or @NAME.
	Connect []string
	// Provisioned is set if the config gives the worker services of its own. Changed code may then use
	// whatever the unchanged tests use.
	Provisioned bool
	// Repo is the user's own tree, and Home their folder. Neither counts as temporary, even if it lies in one of Temp.
	Repo, Home string
	Temp       []string
	// Started is when the command began, by the clock of the file system.
	Started time.Time
	// Journal is the file through which the runs of one command share what they have learnt.
	Journal string
}

// A Mode says what stands between changed code and the machine.
type Mode int

const (
	// Enforced means that runs are held to their policy.
	Enforced Mode = iota
	// Unavailable means that they cannot be, so code that could do harm must not be changed.
	Unavailable
	// External means that the user has confined Plumbline itself, so all code runs with no policy.
	External
)

// Variable is the setting of the environment by which the user picks a [Mode].
const Variable = "PLUMBLINE_SANDBOX"

const (
	externalValue    = "external"
	unavailableValue = "unavailable"
)

// RequestedMode returns the mode that the user has picked, which is [Enforced] by default.
func RequestedMode() (Mode, error) {
	switch value := os.Getenv(Variable); value {
	case "":
		return Enforced, nil
	case unavailableValue:
		return Unavailable, nil
	case externalValue:
		return External, nil
	default:
		return Unavailable, fmt.Errorf("%s is %q; leave it unset, or set it to %s or %s",
			Variable, value, externalValue, unavailableValue)
	}
}
