package js

import (
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
)

var (
	// oneProcess matches the flag of node:test that its hook does not follow.
	oneProcess = regexp.MustCompile(`test-isolation[= ]none`)
	// ownReporter matches the settings by which the project's own code reads the results, and so can fail a run.
	ownReporter = regexp.MustCompile(`(?i:reporters?|testResultsProcessor)["']?[ :=]+(\[[^\]]*?)?["']?(\.\.?/|<rootDir>)|` +
		`process\.exitCode|getLastError`)
	sharing = regexp.MustCompile(`isolate["']?\s*[:=]\s*[^t\s]|--no-isolate|single(Fork|Thread)|` +
		`global(Setup|Teardown)|test-global-setup`)
)

// Signs implements [interpreted.SettingsReader].
func (dialect) Signs(settings []byte, _ [][]byte) interpreted.Signs {
	return interpreted.Signs{
		SharesState: sharing.Match(settings),
		FailsUnseen: oneProcess.Match(settings) || ownReporter.Match(settings),
	}
}
