package python

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
)

var exitsGreen = regexp.MustCompile(`pytest\.exit\([^)]*(returncode\s*=\s*|,\s*)(0|[\w.]*ExitCode\.OK)\b`)

// Signs implements [interpreted.SettingsReader].
func (dialect) Signs(settings []byte, testFiles [][]byte) interpreted.Signs {
	// Pytest fails a run in which every file skips itself.
	alwaysRuns := func(text []byte) bool { return !bytes.Contains(text, []byte("allow_module_level")) }
	return interpreted.Signs{
		FailsUnseen:  len(testFiles) > 0 && !slices.ContainsFunc(testFiles, alwaysRuns),
		PassesUnseen: slices.ContainsFunc(testFiles, exitsGreen.Match) || exitsGreen.Match(settings),
	}
}
