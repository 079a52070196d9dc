package main

import "fmt"

// analysis times blindspots and audit on goldmark, with all of the module to compile each time.
func (b workbench) analysis(runs int) error {
	dir, err := b.layOut(goldmark)
	if err != nil {
		return err
	}
	return b.fight(dir, runs,
		duel{ours: []string{"blindspots"}, theirs: []string{"go", "test", "-count=1", "./..."}},
		duel{ours: []string{"audit"}, theirs: []string{"go", "vet", "./..."}})
}

// recording times blindspots on toolz and zod: all of it, and its run of the tests alone.
func (b workbench) recording(runs int) error {
	toolz, err := b.layOutToolz()
	if err != nil {
		return err
	}
	zod, err := b.layOutZod("")
	if err != nil {
		return err
	}
	fmt.Println(duelHeading)
	for i, plain := range [][]string{{"pytest", "-q"}, {"npx", "vitest", "run"}} {
		for _, stage := range []string{"recording the tests", ""} {
			d := duel{ours: []string{"blindspots"}, theirs: plain, stage: stage}
			if err := b.time([]string{toolz, zod}[i], runs, d); err != nil {
				return err
			}
		}
	}
	return nil
}
