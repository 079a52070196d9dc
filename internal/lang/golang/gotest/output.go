package gotest

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

const (
	// Verbose is the flag that makes a test binary name its skipped subtests.
	Verbose = "-test.v=test2json"
	// Framing is in every line that gives a test's result.
	Framing = "--- "
	// marker starts the lines that package testing itself writes under Verbose.
	marker = "\x16"
	// failed starts the heading of a failed test.
	failed = "--- FAIL: "
)

var (
	// A test may print without ending the line, so none of these is anchored.
	failLine = regexp.MustCompile(failed + `([^\s/]+)\S* \(`)
	skipLine = regexp.MustCompile(marker + `\s*--- SKIP: (\S+) \(`)
	logLine  = regexp.MustCompile(`[\w.-]+\.go:\d+: `)
	// ranLine is how the go command sums up a test binary that has run and failed.
	ranLine = regexp.MustCompile(`(?m)^FAIL\t\S+\t\d`)
	// crashLine stops short of the values that most crash messages go on to name.
	crashLine = regexp.MustCompile(`(?m)^(panic|fatal error): [A-Za-z :]{0,40}`)
)

// Read turns a finished process into a result. The tests are those known, by
// other means, to have started; the output settles which of them failed. If
// there are no such means, isTest picks the real names from the output.
func Read(p proc.Result, tests []runner.Test, isTest func(string) bool) runner.Result {
	r := runner.NewResult(p)
	r.Passed, r.Tests = p.OK(), tests
	if bytes.Contains(p.Stdout, []byte(marker)) {
		for _, match := range skipLine.FindAllSubmatch(p.Stdout, -1) {
			r.Skips = append(r.Skips, string(match[1]))
		}
		r.Output = bytes.ReplaceAll(p.Stdout, []byte(marker), nil)
	}
	if r.Passed {
		return r
	}
	r.EndedEarly = p.End != proc.Exited || p.ExitCode != 1 || len(r.Unfinished()) > 0
	for line := range bytes.Lines(r.Output) {
		if !bytes.Contains(line, []byte(failed)) { // much faster than the regexp
			continue
		}
		match := failLine.FindSubmatch(line)
		if match == nil {
			continue
		}
		name := string(match[1])
		if test := r.Test(name); test != nil {
			test.Status = runner.Failed
		} else if isTest != nil && isTest(name) {
			r.Tests = append(r.Tests, runner.Test{Name: name, Status: runner.Failed})
		}
	}
	r.FailureKey = place(r.Output)
	return r
}

// fromFirstFailure drops what comes before the heading of the first failed test, if there is one.
func fromFirstFailure(output []byte) []byte {
	return output[max(0, bytes.Index(output, []byte(failed))):]
}

// outputOfFailure returns what stands below the heading of a failed test, up to that of the next.
func outputOfFailure(output []byte, test string) string {
	_, rest, _ := strings.Cut(string(output), failed+test+" (")
	_, rest, _ = strings.Cut(rest, "\n")
	rest, _, _ = strings.Cut(rest, "\n"+failed)
	return strings.TrimSuffix(rest, "\nFAIL\n")
}

// place finds the first message after the first failure's heading, or the crash.
func place(output []byte) string {
	output = fromFirstFailure(output)
	output = output[:min(len(output), 2048)]
	for line := range bytes.Lines(output) {
		if crash := crashLine.Find(line); crash != nil {
			return string(crash)
		}
		if message := logLine.Find(line); message != nil {
			return string(message)
		}
	}
	return ""
}

// CommandFaults reads what a red go test that ran in dir printed. The first line of each message says what has failed.
func CommandFaults(output, dir string) (faults []runner.Failure) {
	const lines = 12
	excerpt := Excerpt([]byte(output), lines)
	if at := strings.Index(output, "WARNING: DATA RACE"); at >= 0 {
		race, _, _ := strings.Cut(output[at:], "\nGoroutine ")
		excerpt = Excerpt([]byte(race), lines)
	}
	for _, match := range failLine.FindAllStringSubmatch(output, -1) {
		if f := (runner.Failure{Message: match[1] + " fails:\n" + excerpt}); !slices.ContainsFunc(faults,
			func(other runner.Failure) bool { return other.Message == f.Message }) {
			faults = append(faults, f)
		}
	}
	// A test's own output may look like the compiler's.
	if !ranLine.MatchString(output) && buildError.MatchString(output) {
		faults = BuildFaults(output, dir)
		for i := range faults {
			faults[i].Phase = runner.Setup // the code itself compiles
		}
	} else if len(faults) == 0 {
		faults = []runner.Failure{{Message: "It said:\n" + excerpt}}
	}
	return faults
}

// Opened returns the files that a -test.testlogfile log shows as opened by a process that started in dir.
func Opened(log []byte, dir string) []string {
	var paths []string
	for line := range strings.Lines(string(log)) {
		action, path, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " ")
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		switch action {
		case "chdir":
			dir = path
		case "open":
			paths = append(paths, filepath.Clean(path))
		}
	}
	return paths
}

// Excerpt returns the part of a red run's output that says what went wrong.
func Excerpt(output []byte, maxLines int) string {
	lines := strings.Split(strings.TrimSpace(string(fromFirstFailure(output))), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "FAIL" || line == "" })
	if len(lines) > maxLines {
		lines = append(lines[:maxLines], "...")
	}
	for i, line := range lines {
		if len(line) > 300 {
			lines[i] = strings.ToValidUTF8(line[:300], "") + "..."
		}
	}
	return strings.Join(lines, "\n")
}
