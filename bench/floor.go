package main

import (
	"fmt"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// floor compares a whole run on semver with what no run could do without: one
// build of the tests, and one start of them for each mutant that has to run.
func (b workbench) floor(runs int) error {
	dir, err := b.layOut(semver)
	if err != nil {
		return err
	}
	var whole, builds, starts []float64
	var needed int
	for range runs {
		r, err := b.scored(dir)
		if err != nil {
			return err
		}
		needed = 0
		for _, m := range r.Mutants {
			if m.Status != mutant.Uncovered && m.Why != mutant.NoDistinguishingInput {
				needed++
			}
		}
		build, start, err := b.least(dir, needed)
		if err != nil {
			return err
		}
		whole, builds, starts = append(whole, r.took.Seconds()), append(builds, build.Seconds()),
			append(starts, start.Seconds())
	}
	fmt.Println("| Mutants that have to run | Build | Starts | `mutate` | Ratio |\n|---|---|---|---|---|")
	fmt.Printf("| %d | %.2f | %.2f | %.2f | %.1f |\n", needed, median(builds), median(starts), median(whole),
		median(whole)/(median(builds)+median(starts)))
	return nil
}

// least times a plain build of a package's tests, and so many starts with no test, two at a time.
func (b workbench) least(dir string, starts int) (build, start time.Duration, err error) {
	if err := editAll(dir); err != nil {
		return 0, 0, err
	}
	binary, began := filepath.Join(b.dir, "floor.test"), time.Now()
	if _, err := output(b.command(dir, "go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-o", binary)); err != nil {
		return 0, 0, err
	}
	build, began = time.Since(began), time.Now()
	var group errgroup.Group
	group.SetLimit(2)
	for range starts {
		group.Go(b.command(dir, binary, "-test.run=^$").Run)
	}
	err = group.Wait()
	return build, time.Since(began), err
}
