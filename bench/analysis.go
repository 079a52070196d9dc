package main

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
