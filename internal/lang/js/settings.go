package js

import (
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
)

var (
	// oneProcess matches the flag of node:test that its hook does not follow.
	oneProcess = regexp.MustCompile(`test-isolation[= ]none`)
	sharing    = regexp.MustCompile(`isolate["']?\s*[:=]\s*[^t\s]|--no-isolate|single(Fork|Thread)|` +
		`global(Setup|Teardown)|test-global-setup`)
)

// Signs implements [interpreted.SettingsReader].
func (dialect) Signs(settings []byte) interpreted.Signs {
	return interpreted.Signs{
		SharesState:  sharing.Match(settings),
		SharesUnseen: oneProcess.Match(settings),
	}
}
