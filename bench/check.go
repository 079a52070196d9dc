package main

import (
	"fmt"
	"os"
	"path/filepath"
)

// commit makes a folder a repository, and starts a branch.
const commit = firstCommit + "before && git checkout -q -b change"

// check times the front door on the change between two releases of semver, with all of the module to compile each time.
func (b workbench) check(runs int) error {
	before, err := b.layOut(module{name: "before", release: "github.com/Masterminds/semver/v3@v3.3.0"})
	if err != nil {
		return err
	}
	dir, err := b.layOut(semver)
	if err != nil {
		return err
	}
	if _, err := output(b.command(before, "sh", "-c", commit)); err != nil {
		return err
	}
	if err := os.Rename(filepath.Join(before, ".git"), filepath.Join(dir, ".git")); err != nil {
		return fmt.Errorf("making the branch: %w", err)
	}
	return b.fight(dir, runs, duel{ours: []string{"check", "--no-cache"}, theirs: []string{"go", "test", "./..."}})
}
