package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const gremlins = "github.com/go-gremlins/gremlins/cmd/gremlins@v0.6.0"

// likeGremlins are the operators that hold all of those which gremlins uses by default.
const likeGremlins = "boundary,negate,arithmetic,assign"

// A lap is one whole command.
type lap struct {
	reached          int
	seconds, hanging float64
}

func (l lap) rate() float64 { return float64(l.reached) / l.seconds }

// race prints a table of Plumbline's speed and gremlins'.
func (b workbench) race(modules []module, runs int) error {
	if err := b.install(gremlins); err != nil {
		return err
	}
	fmt.Println("| Module | gremlins: reached | Seconds | All operators: reached | Seconds (range) | In hangs | Mutants " +
		"a second, ratio | Its operators: reached | Seconds | Times quicker |")
	fmt.Println(strings.Repeat("|---", 10) + "|")
	for _, m := range modules {
		if err := b.raceOn(m, runs); err != nil {
			return fmt.Errorf("%s: %w", m.name, err)
		}
	}
	return nil
}

func (b workbench) raceOn(m module, runs int) error {
	dir, err := b.layOut(m)
	if err != nil {
		return err
	}
	all, err := b.laps(dir, runs)
	if err != nil {
		return err
	}
	few, err := b.laps(dir, runs, "--operators", likeGremlins)
	if err != nil {
		return err
	}
	theirs, err := b.gremlins(dir)
	if err != nil {
		return err
	}
	ours, alike := all[runs/2], few[runs/2]
	fmt.Printf("| %s | %d | %.0f | %d | %.1f (%.1f to %.1f) | %.1f | %.0f | %d | %.1f | %.0f |\n", m.name, theirs.reached,
		theirs.seconds,
		ours.reached, ours.seconds, all[0].seconds, all[runs-1].seconds, ours.hanging, ours.rate()/theirs.rate(),
		alike.reached, alike.seconds, theirs.seconds/alike.seconds)
	return nil
}

// laps returns some runs of Plumbline, the quickest first.
func (b workbench) laps(dir string, runs int, args ...string) ([]lap, error) {
	var laps []lap
	for range runs {
		r, err := b.scored(dir, args...)
		if err != nil {
			return nil, err
		}
		counts := r.Mutation.Counts
		laps = append(laps, lap{reached: counts["killed"] + counts["timeout"] + counts["survived"], seconds: r.took.Seconds(),
			hanging: r.Mutation.HangSeconds})
	}
	slices.SortFunc(laps, func(a, b lap) int { return cmp.Compare(a.seconds, b.seconds) })
	return laps, nil
}

var gremlinsTotals = regexp.MustCompile(`Killed: (\d+), Lived: (\d+),.*\nTimed out: (\d+),`)

func (b workbench) gremlins(dir string) (lap, error) {
	started := time.Now()
	out, err := output(b.command(dir, b.tool("gremlins"), "unleash", "--workers", "2", "--timeout-coefficient", "10", "."))
	if err != nil {
		return lap{}, err
	}
	l := lap{seconds: time.Since(started).Seconds()}
	totals := gremlinsTotals.FindSubmatch(out)
	if totals == nil {
		return lap{}, fmt.Errorf("gremlins printed no totals:\n%s", out)
	}
	for _, total := range totals[1:] {
		n, _ := strconv.Atoi(string(total)) // it is digits
		l.reached += n
	}
	return l, nil
}
