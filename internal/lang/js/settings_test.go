package js

import "testing"

func TestOnlyTheProjectsOwnReporterMayFailARunUnseen(t *testing.T) {
	for settings, want := range map[string]bool{
		`"testResultsProcessor": "./results.js"`:                   true,
		`reporters: ["default", "<rootDir>/strict.js"]`:            true,
		`mocha --reporter ./strict.js`:                             true,
		`reporters: [{ onTestRunEnd() { process.exitCode = 1 } }]`: true,
		`"testResultsProcessor": "jest-junit"`:                     false,
		`reporters: ["default"], setupFiles: ["./setup.js"]`:       false,
		`mocha --reporter spec ./test`:                             false,
	} {
		if got := (dialect{}).Signs([]byte(settings), nil).FailsUnseen; got != want {
			t.Errorf("%s: got %v", settings, got)
		}
	}
}
