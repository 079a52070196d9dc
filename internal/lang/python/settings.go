package python

import (
	"bytes"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
)

var exitsGreen = regexp.MustCompile(`pytest\.exit\([^)]*(returncode\s*=\s*|,\s*)(0|[\w.]*ExitCode\.OK)\b`)

// Signs implements [interpreted.SettingsReader].
func (d dialect) Signs(settings []byte, testFiles [][]byte) interpreted.Signs {
	// Pytest fails a run in which every file skips itself.
	alwaysRuns := func(text []byte) bool { return !bytes.Contains(text, []byte("allow_module_level")) }
	maySkipAll := len(testFiles) > 0 && !slices.ContainsFunc(testFiles, alwaysRuns)
	return interpreted.Signs{
		FailsUnseen:  maySkipAll || lang.State[stepped](d.env).Load(),
		PassesUnseen: slices.ContainsFunc(testFiles, exitsGreen.Match) || exitsGreen.Match(settings),
	}
}
