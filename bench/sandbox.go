package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// sandbox times mutate with its sandbox and without, in turns, and counts the mutants on which the two differ.
func (b workbench) sandbox(runs int) error {
	fmt.Println("| Project | Mutants | Seconds, confined | Seconds, not confined | Ratio | Verdicts that differ " +
		"|\n|---|---|---|---|---|---|")
	for _, m := range []module{semver, pflag} {
		dir, err := b.layOut(m)
		if err != nil {
			return err
		} else if err := b.weighSandbox(m.name, dir, runs); err != nil {
			return err
		}
	}
	dir, err := b.layOutToolz()
	if err != nil {
		return err
	}
	return b.weighSandbox("toolz", dir, runs)
}

func (b workbench) weighSandbox(name, dir string, runs int) error {
	defer os.Unsetenv(sandbox.Variable)
	var seconds [2][]float64
	var ratios []float64
	verdicts := map[string][]string{}
	for round := range runs {
		for _, side := range []int{round % 2, 1 - round%2} { // each side goes first in turn
			os.Setenv(sandbox.Variable, []string{"", "external"}[side])
			r, err := b.scored(dir)
			if err != nil {
				return err
			}
			seconds[side] = append(seconds[side], r.took.Seconds())
			for _, m := range r.Mutants {
				status := m.Status
				if status.Detected() { // which test comes first decides whether it fails or hangs
					status = mutant.Killed
				}
				verdicts[m.ID] = append(verdicts[m.ID], string(status))
			}
		}
		ratios = append(ratios, seconds[0][round]/seconds[1][round])
	}
	differ := 0
	for _, all := range verdicts {
		if len(slices.Compact(all)) > 1 {
			differ++
		}
	}
	fmt.Printf("| %s | %d | %.1f | %.1f | %.2f | %d |\n", name, len(verdicts), median(seconds[0]), median(seconds[1]),
		median(ratios), differ)
	return nil
}
