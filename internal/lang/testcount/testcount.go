// Package testcount tells how many tests a command ran, from what known runners print.
// It needs no say in how they are started, so it works behind make, npm or a script.
package testcount

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// maxLine is how much of a line is looked at.
const maxLine = 4 << 10

// A Counter reads a command's output as it comes. The zero value is ready for use.
type Counter struct {
	line    []byte
	runners tallies
	golang  goState
	// pending holds what a runner has said ahead of its summary.
	pending tallies
	// ticks counts unittest's marks for a pass, and ticksAt is the line that had them as dots.
	lines, ticks, ticksAt int
}

// A tally is what one runner has done, over all the times that the command started it.
type tally struct {
	report.Counted
	broken      bool // it reported a failure that is no test's
	uncounted   bool // it ran tests, and did not say how many
	noTestsCode int  // the exit code with which it says that it found no test
}

func (t *tally) add(word string, n int) {
	switch word {
	case "passed", "pass", "passing", "xfailed", "xpassed", "expected fail", "measured":
		t.Passed += n
	case "failed", "fail", "failing", "cancelled", "error", "errors", "failures":
		t.Failed += n
	case "skipped", "todo", "pending", "ignored":
		t.Skipped += n
	}
}

func addCounts(sum *report.Counted, more report.Counted) {
	sum.Passed += more.Passed
	sum.Failed += more.Failed
	sum.Skipped += more.Skipped
}

var (
	colour = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)
	// taskPrefix matches what Turborepo, pnpm, Docker Compose and concurrently put before each line of a task.
	taskPrefix = regexp.MustCompile(`^(?:[\w@/.-]+[: ]test(?::[\w-]+)?: |[\w.-]+[-_]\d+ +\| |\[\d+\] )`)
	counted    = regexp.MustCompile(`(\d+) (expected fail|[a-z]+)`)
)

// addAll takes a list such as "2 passed, 1 skipped".
func (t *tally) addAll(list string) {
	for _, part := range counted.FindAllStringSubmatch(list, -1) {
		t.add(part[2], number(part[1]))
	}
}

func number(digits string) int {
	n, _ := strconv.ParseInt(digits, 10, 32) // the largest, if it is larger
	return int(n)
}

// tallies holds one for each runner, by its name.
type tallies map[string]*tally

// of returns a runner's tally, and adds it if it is new.
func (all *tallies) of(runner string) *tally {
	if *all == nil {
		*all = tallies{}
	}
	if (*all)[runner] == nil {
		(*all)[runner] = &tally{}
	}
	return (*all)[runner]
}

func (c *Counter) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		c.line = append(c.line, part[:min(len(part), maxLine-len(c.line))]...)
		if part[len(part)-1] == '\n' {
			c.flush()
		}
	}
	return len(p), nil
}

func (c *Counter) flush() {
	line := bytes.TrimRight(c.line, "\r\n")
	line = line[bytes.LastIndexByte(line, '\r')+1:]
	if bytes.IndexByte(line, 0x1b) >= 0 {
		line = colour.ReplaceAll(line, nil)
	}
	c.lines++
	c.readGo(string(line))
	c.readSummary(string(line[len(taskPrefix.Find(line)):]))
	c.line = c.line[:0]
}

// A Result is what the known runners said.
type Result struct {
	Counted   *report.Counted // nil if none gave a count
	Failing   []string        // those that reported a failure
	Empty     []string        // those that ran no test, or skipped them all
	Uncounted []string        // those that ran tests and gave no count
	// Refused is set if the exit code is how an empty runner says that it is so.
	Refused bool
}

// Result sums up, once the command has ended with an exit code.
func (c *Counter) Result(exitCode int) (r Result) {
	c.flush()
	c.finishGo()
	if marks := c.pending[pytest]; marks != nil && c.runners[pytest] == nil {
		*c.runners.of(pytest) = *marks
	}
	for _, name := range slices.Sorted(maps.Keys(c.runners)) {
		t := c.runners[name]
		switch {
		case t.Failed > 0 || t.broken:
			r.Failing = append(r.Failing, name)
		case t.uncounted:
			r.Uncounted = append(r.Uncounted, name)
		case t.Passed == 0:
			r.Empty = append(r.Empty, name)
			r.Refused = r.Refused || exitCode != 0 && exitCode == t.noTestsCode
		}
		if !t.uncounted {
			if r.Counted == nil {
				r.Counted = &report.Counted{}
			}
			addCounts(r.Counted, t.Counted)
		}
	}
	return r
}
