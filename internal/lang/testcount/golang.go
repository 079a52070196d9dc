package testcount

import (
	"encoding/json"
	"regexp"
	"strings"
)

const goTest = "go test"

// goState is what go test has printed, and what its binaries have counted; see [Counter.AddGoCounts].
type goState struct {
	seen     bool
	broken   bool
	printed  tally // from -v or -json
	marked   bool  // the package that is being printed has a line for a test
	packages int   // those that say "ok" and may have run a test
	silent   int   // those of them with no line for any test

	binaries int
	bypassed bool  // some go test was given no hooks
	hooked   tally // from the hooks
}

var (
	goPackage = regexp.MustCompile(`^(ok  |FAIL|\?   )\t\S+[\t ](.*)$|^\t\S+\t\tcoverage: `)
	goResult  = regexp.MustCompile(`^--- (PASS|FAIL|SKIP): \S+ \(|^(Benchmark)\S*\s+\d+\s+[\d.]+ `)
)

func (c *Counter) readGo(line string) {
	g := &c.golang
	if strings.HasPrefix(line, `{"Time":`) {
		var event struct{ Output string }
		_ = json.Unmarshal([]byte(line), &event) // another program's line has no Output
		line = strings.TrimSuffix(event.Output, "\n")
	}
	if parts := goResult.FindStringSubmatch(line); parts != nil {
		g.printed.add(map[string]string{"PASS": "passed", "FAIL": "failed", "SKIP": "skipped", "": "passed"}[parts[1]], 1)
		g.marked = true
	} else if parts := goPackage.FindStringSubmatch(line); parts != nil {
		g.seen = true
		g.broken = g.broken || parts[1] == "FAIL"
		if parts[1] == "ok  " && !strings.Contains(parts[2], "[no tests to run]") {
			g.packages++
			if !g.marked {
				g.silent++
			}
		}
		g.marked = false
	}
}

// AddGoCounts takes the lines that test binaries write when go test runs through the shim: a word and a number.
func (c *Counter) AddGoCounts(text string) {
	for line := range strings.Lines(text) {
		switch word, n, _ := strings.Cut(strings.TrimSpace(line), " "); word {
		case "binaries":
			c.golang.binaries++
		case "around":
			c.golang.bypassed = true
		default:
			c.golang.hooked.add(word, number(n))
		}
	}
}

func (c *Counter) finishGo() {
	g := &c.golang
	if !g.seen && g.binaries == 0 {
		return
	}
	t := c.runners.of(goTest)
	*t = g.hooked
	// Some packages bypassed the shim.
	if g.binaries == 0 || g.binaries < g.packages || g.bypassed {
		*t = g.printed
		t.uncounted = g.silent > 0 || g.hooked.Passed > g.printed.Passed || !g.seen
	}
	t.broken = g.broken
}
