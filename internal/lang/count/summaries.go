package count

import (
	"regexp"
	"strings"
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
	return func(c *Counter, parts []string) { c.of(runner).addAll(parts[1]) }
}

func noneFound(runner string) func(*Counter, []string) {
	return func(c *Counter, parts []string) { c.of(runner).refusal = number(parts[1]) }
}

var (
	pytestWord    = regexp.MustCompile(`passed|failed|skipped|deselected|no tests ran|tests? collected`)
	unittestCount = regexp.MustCompile(`(?:^|, )([a-z ]+)=(\d+)`)
)

var summaries = []summary{
	// == 1 failed, 2 passed in 0.05s ==
	{" in ", regexp.MustCompile(`^(=+ )?(no tests ran|(?:no|[\d/]+) tests? collected.*|\d+ [a-z ]+(?:, \d+ [a-z ]+)*) in \d+\.\d\ds(?: \([\d:]+\))?(?: =+)?$`), func(c *Counter, parts []string) {
		if parts[1] != "" || pytestWord.MatchString(parts[2]) {
			c.of(pytest).addAll(parts[2])
			c.of(pytest).refusal = 5
		}
	}},
	// ..s.    [100%], which is all that -qq prints
	{"%]", regexp.MustCompile(`^([.sxXFE]+) +\[ *\d+%\]$`), func(c *Counter, parts []string) {
		t := c.ahead(pytest)
		skipped, failed := strings.Count(parts[1], "s"), strings.Count(parts[1], "F")+strings.Count(parts[1], "E")
		t.Passed, t.Failed, t.Skipped = t.Passed+len(parts[1])-skipped-failed, t.Failed+failed, t.Skipped+skipped
	}},
	{"ImportError", regexp.MustCompile(`^ImportError while loading conftest '`), func(c *Counter, _ []string) { c.of(pytest).broken = true }},
	// s.s, or with -v: test_a (m.T.test_a) ... ok
	{".", regexp.MustCompile(`^([.sxuEF]*\.[.sxuEF]*)$|\) \.\.\. ok$`), func(c *Counter, parts []string) {
		if parts[1] == "" {
			c.ticks++
		} else {
			c.ticks, c.ticksAt = strings.Count(parts[1], "."), c.lines
		}
	}},
	// Ran 3 tests in 0.001s
	{"Ran ", regexp.MustCompile(`^Ran (\d+) tests? in \d+\.\d+s$`), func(c *Counter, parts []string) {
		if c.ahead(unittest).Passed = number(parts[1]); c.ticksAt > 0 && c.ticksAt != c.lines-2 { // some other dots
			c.ticks = 0
		}
	}},
	// FAILED (failures=1, skipped=1)
	{"", regexp.MustCompile(`^(OK|FAILED|NO TESTS RAN)(?: \(([a-z =,\d]+)\))?$`), func(c *Counter, parts []string) {
		ran := c.pending[unittest]
		if delete(c.pending, unittest); ran == nil {
			return
		}
		for _, count := range unittestCount.FindAllStringSubmatch(parts[2], -1) {
			ran.add(count[1], number(count[2]))
		}
		t := c.of(unittest)
		// A skipped class or subtest is among the skips, but not among those that ran.
		passed := max(min(c.ticks, ran.Passed), ran.Passed-ran.Failed-ran.Skipped)
		t.Passed, t.Failed, t.Skipped, c.ticks, c.ticksAt = t.Passed+passed, t.Failed+ran.Failed, t.Skipped+ran.Skipped, 0, 0
		t.broken, t.refusal = t.broken || parts[1] == "FAILED", 5
	}},
	// Tests:       1 skipped, 2 passed, 3 total
	{"Tests:", regexp.MustCompile(`^Tests: +((?:\d+ [a-z]+, )*)\d+ total$`), listOf("jest")},
	{"Test Suites:", regexp.MustCompile(`^Test Suites: \d+ failed, `), func(c *Counter, _ []string) { c.of("jest").broken = true }},
	{"No tests found", regexp.MustCompile(`^No tests found, exiting with code (\d)$`), noneFound("jest")},
	{"No tests found", regexp.MustCompile(`^No tests found related to files changed since ()`), noneFound("jest")},
	//       Tests  2 passed | 1 skipped (3)
	{" Tests  ", regexp.MustCompile(`^ {6}Tests  (no tests|\d+ [a-z ]+(?: \| \d+ [a-z ]+)* \(\d+\))$`), listOf("vitest")},
	{"s  ", regexp.MustCompile(`^ Test Files  \d+ failed|^ {5}Errors  \d+ errors?$`), func(c *Counter, _ []string) { c.of("vitest").broken = true }},
	{"No test files found", regexp.MustCompile(`^No test files found, exiting with code (\d)$`), noneFound("vitest")},
	// # pass 2, which counts only after "# suites 0": other writers of TAP have the same line
	{" suites ", regexp.MustCompile(`^[#ℹ] suites \d+$`), func(c *Counter, _ []string) { c.of("node --test") }},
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

func (c *Counter) ahead(runner string) *tally {
	if c.pending == nil {
		c.pending = map[string]*tally{}
	}
	if c.pending[runner] == nil {
		c.pending[runner] = &tally{}
	}
	return c.pending[runner]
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
