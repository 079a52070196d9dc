package testcount

import (
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	pytest   = "pytest"
	unittest = "unittest"
)

// A summary is a line with which a runner sums up. The hint is some text of it, which spares most lines the pattern.
type summary struct {
	hint    string
	pattern *regexp.Regexp
	read    func(c *Counter, parts []string)
}

func listOf(runner string) func(*Counter, []string) {
	return func(c *Counter, parts []string) { c.runners.of(runner).addAll(parts[1]) }
}

func noneFound(runner string) func(*Counter, []string) {
	return func(c *Counter, parts []string) { c.runners.of(runner).noTestsCode = number(parts[1]) }
}

func brokenIn(runner string) func(*Counter, []string) {
	return func(c *Counter, _ []string) { c.runners.of(runner).broken = true }
}

var (
	pytestSummary = regexp.MustCompile(`^(=+ )?` +
		`(no tests ran|(?:no|[\d/]+) tests? collected.*|\d+ [a-z ]+(?:, \d+ [a-z ]+)*)` +
		` in \d+\.\d\ds(?: \([\d:]+\))?(?: =+)?$`)
	pytestWord    = regexp.MustCompile(`passed|failed|skipped|deselected|no tests ran|tests? collected`)
	unittestCount = regexp.MustCompile(`(?:^|, )([a-z ]+)=(\d+)`)
)

var summaries = []summary{
	// == 1 failed, 2 passed in 0.05s ==
	{" in ", pytestSummary, (*Counter).readPytestSummary},
	// ..s.    [100%], which is all that -qq prints
	{"%]", regexp.MustCompile(`^([.sxXFE]+) +\[ *\d+%\]$`), (*Counter).readPytestProgress},
	{"ImportError", regexp.MustCompile(`^ImportError while loading conftest '`), brokenIn(pytest)},
	// s.s, or with -v: test_a (m.T.test_a) ... ok
	{".", regexp.MustCompile(`^([.sxuEF]*\.[.sxuEF]*)$|\) \.\.\. ok$`), (*Counter).readUnittestProgress},
	// Ran 3 tests in 0.001s
	{"Ran ", regexp.MustCompile(`^Ran (\d+) tests? in \d+\.\d+s$`), (*Counter).readUnittestTotal},
	// FAILED (failures=1, skipped=1)
	{"", regexp.MustCompile(`^(OK|FAILED|NO TESTS RAN)(?: \(([a-z =,\d]+)\))?$`), (*Counter).readUnittestVerdict},
	// Tests:       1 skipped, 2 passed, 3 total
	{"Tests:", regexp.MustCompile(`^Tests: +((?:\d+ [a-z]+, )*)\d+ total$`), listOf("jest")},
	{"Test Suites:", regexp.MustCompile(`^Test Suites: \d+ failed, `), brokenIn("jest")},
	{"No tests found", regexp.MustCompile(`^No tests found, exiting with code (\d)$`), noneFound("jest")},
	{"No tests found", regexp.MustCompile(`^No tests found related to files changed since ()`), noneFound("jest")},
	//       Tests  2 passed | 1 skipped (3)
	{" Tests  ", regexp.MustCompile(`^ {6}Tests  (no tests|\d+ [a-z ]+(?: \| \d+ [a-z ]+)* \(\d+\))$`), listOf("vitest")},
	{"s  ", regexp.MustCompile(`^ Test Files  \d+ failed|^ {5}Errors  \d+ errors?$`), brokenIn("vitest")},
	{"No test files found", regexp.MustCompile(`^No test files found, exiting with code (\d)$`), noneFound("vitest")},
	// # pass 2, which counts only after "# suites 0": other writers of TAP have the same line
	{" suites ", regexp.MustCompile(`^[#ℹ] suites \d+$`), func(c *Counter, _ []string) { c.runners.of("node --test") }},
	{" ", regexp.MustCompile(`^[#ℹ] (pass|fail|cancelled|skipped|todo) (\d+)$`), func(c *Counter, parts []string) {
		if t := c.runners["node --test"]; t != nil {
			t.add(parts[1], number(parts[2]))
		}
	}},
	//   2 passing (4ms)
	{" passing (", regexp.MustCompile(`^  (\d+ passing) \(\d+(?:ms|s|m)\)$`), listOf("mocha")},
	{"ing", regexp.MustCompile(`^  (\d+ (?:pending|failing))$`), func(c *Counter, parts []string) {
		if t := c.runners["mocha"]; t != nil {
			t.addAll(parts[1])
		}
	}},
	// test result: ok. 1 passed; 0 failed; 0 ignored; 0 measured; 0 filtered out; finished in 0.00s
	{"test result: ", regexp.MustCompile(`^test result: (?:ok|FAILED)\. (\d+ passed; .*)`), listOf("cargo test")},
}

func (c *Counter) readSummary(line string) {
	for _, s := range summaries {
		if !strings.Contains(line, s.hint) {
			continue
		}
		if parts := s.pattern.FindStringSubmatch(line); parts != nil {
			s.read(c, parts)
			return
		}
	}
}

func (c *Counter) readPytestSummary(parts []string) {
	if parts[1] != "" || pytestWord.MatchString(parts[2]) {
		c.runners.of(pytest).addAll(parts[2])
		c.runners.of(pytest).noTestsCode = 5
	}
}

func (c *Counter) readPytestProgress(parts []string) {
	marks := parts[1]
	n := report.Counted{Failed: strings.Count(marks, "F") + strings.Count(marks, "E"), Skipped: strings.Count(marks, "s")}
	n.Passed = len(marks) - n.Failed - n.Skipped
	addCounts(&c.pending.of(pytest).Counted, n)
}

func (c *Counter) readUnittestProgress(parts []string) {
	if parts[1] == "" {
		c.ticks++
	} else {
		c.ticks, c.ticksAt = strings.Count(parts[1], "."), c.lines
	}
}

func (c *Counter) readUnittestTotal(parts []string) {
	c.pending.of(unittest).Passed = number(parts[1])
	if c.ticksAt > 0 && c.ticksAt != c.lines-2 { // some other dots
		c.ticks = 0
	}
}

func (c *Counter) readUnittestVerdict(parts []string) {
	ran := c.pending[unittest]
	if ran == nil {
		return
	}
	delete(c.pending, unittest)
	for _, count := range unittestCount.FindAllStringSubmatch(parts[2], -1) {
		ran.add(count[1], number(count[2]))
	}
	// A skipped class or subtest is among the skips, but not among those that ran.
	ran.Passed = max(min(c.ticks, ran.Passed), ran.Passed-ran.Failed-ran.Skipped)
	c.ticks, c.ticksAt = 0, 0
	t := c.runners.of(unittest)
	addCounts(&t.Counted, ran.Counted)
	t.broken = t.broken || parts[1] == "FAILED"
	t.noTestsCode = 5
}
