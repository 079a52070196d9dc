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
)

var (
	// A test may print without ending the line, so none of these is anchored.
	failLine = regexp.MustCompile(`--- FAIL: ([^\s/]+)\S* \(`)
	skipLine = regexp.MustCompile(marker + `\s*--- SKIP: (\S+) \(`)
	logLine  = regexp.MustCompile(`[\w.-]+\.go:\d+: `)
	// crashLine stops short of the values that most crash messages go on to name.
	crashLine = regexp.MustCompile(`(?m)^(panic|fatal error): [A-Za-z :]{0,40}`)
)

// Read turns a finished process into a result. The tests are those known, by
// other means, to have started; the output settles which of them failed. If
// there are no such means, isTest picks the real names from the output.
func Read(p proc.Result, tests []runner.Test, isTest func(string) bool) runner.Result {
	r := runner.Result{Passed: p.OK(), End: p.End, Usage: p.Usage, Seen: p.Seen, Tests: tests, Output: p.Stdout}
	if bytes.Contains(p.Stdout, []byte(marker)) {
		for _, match := range skipLine.FindAllSubmatch(p.Stdout, -1) {
			r.Skips = append(r.Skips, string(match[1]))
		}
		r.Output = bytes.ReplaceAll(p.Stdout, []byte(marker), nil)
	}
	if r.Passed {
		return r
	}
	r.Cut = p.End != proc.Exited || p.ExitCode != 1 || slices.ContainsFunc(tests, func(t runner.Test) bool { return t.Status == runner.Unfinished })
	for line := range bytes.Lines(r.Output) {
		if !bytes.Contains(line, []byte("--- FAIL: ")) {
			continue
		}
		match := failLine.FindSubmatch(line)
		if match == nil {
			continue
		}
		name := string(match[1])
		if i := slices.IndexFunc(r.Tests, func(t runner.Test) bool { return t.Name == name }); i >= 0 {
			r.Tests[i].Status = runner.Failed
		} else if isTest != nil && isTest(name) {
			r.Tests = append(r.Tests, runner.Test{Name: name, Status: runner.Failed})
		}
	}
	r.Place = place(r.Output)
	return r
}

// place finds the first message after the first failure's heading, or the crash.
func place(output []byte) string {
	if at := bytes.Index(output, []byte("--- FAIL: ")); at >= 0 {
		output = output[at:]
	}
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
	if at := bytes.Index(output, []byte("--- FAIL: ")); at >= 0 {
		output = output[at:]
	}
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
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
