package main

import (
	"fmt"
	"time"
)

// slow mutates all of goldmark, between runs of its tests.
func (b workbench) slow(runs int) error {
	dir, err := b.layOut(goldmark)
	if err != nil {
		return err
	}
	var plain []float64
	test := func() error {
		for range runs {
			started := time.Now()
			if _, err := output(b.command(dir, "go", "test", "-count=1", "./...")); err != nil {
				return err
			}
			plain = append(plain, time.Since(started).Seconds())
		}
		return nil
	}
	if err := test(); err != nil {
		return err
	}
	r, err := b.scored(dir)
	if err != nil {
		return err
	}
	if err := test(); err != nil {
		return err
	}
	fmt.Println("| Mutants | Timeouts | Seconds | In hangs | Peak MB | `go test -count=1 ./...` | Ratio " +
		"|\n|---|---|---|---|---|---|---|")
	fmt.Printf("| %d | %d | %.0f | %.0f | %d | %.1f | %.0f |\n", len(r.Mutants), r.Mutation.Counts["timeout"],
		r.took.Seconds(), r.Mutation.HangSeconds, r.peak/1e6,
		median(plain), r.took.Seconds()/median(plain))
	return nil
}
