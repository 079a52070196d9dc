package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	// toolzHome is where Debian's python3-toolz puts version 0.12.0, with its tests.
	toolzHome = "/usr/lib/python3/dist-packages/toolz"
	// plainPytest has the deadline and the cap on memory that a mutant needs.
	plainPytest = "ulimit -d 3000000; PYTHONDONTWRITEBYTECODE=1 timeout -k 1 5 /usr/bin/python3 -m pytest -x -q -p " +
		"no:cacheprovider"
	plainSample = 60

	zodSetUp = `npm pack --silent zod@4.1.12 && tar xzf zod-4.1.12.tgz && mv package/src/v3 src && rm -r package *.tgz src/benchmarks &&
echo '{"private": true, "type": "module"}' > package.json && echo node_modules > .gitignore && git init -q &&
echo 'export default { resolve: { alias: { "zod/v3": new URL("./src/index.ts", import.meta.url).pathname } } };' > vitest.config.mjs &&
npm install --silent --no-audit --no-fund -D vitest@4.1.12 `
	stryker = "@stryker-mutator/core@9.6.1 @stryker-mutator/vitest-runner@9.6.1"
)

// mutate times a whole run, and returns the mutants that were reached.
func (b workbench) mutate(dir string, paths ...string) (reached []report.Mutant, l lap, err error) {
	r, err := b.scored(dir, paths...)
	if err != nil {
		return nil, l, err
	} else if l.seconds = r.took.Seconds(); r.Mutation.Score == nil {
		return nil, l, fmt.Errorf("plumbline gave no score: %q", r.Problems)
	}
	reached = slices.DeleteFunc(r.Mutants, func(m report.Mutant) bool { return m.Status == mutant.Uncovered })
	l.reached = len(reached)
	return reached, l, nil
}

func printLaps(names []string, laps ...lap) {
	fmt.Println("| Way | Reached mutants | Seconds | Per second | Plumbline's ratio |\n|---|---|---|---|---|")
	for i, l := range laps {
		fmt.Printf("| %s | %d | %.0f | %.2f | %.1f |\n", names[i], l.reached, l.seconds, l.rate(), laps[0].rate()/l.rate())
	}
}

func (b workbench) layOutToolz() (string, error) {
	dir := filepath.Join(b.dir, "toolz")
	if err := os.CopyFS(filepath.Join(dir, "toolz"), os.DirFS(toolzHome)); err != nil {
		return "", fmt.Errorf("install Debian's python3-toolz: %w", err)
	}
	_, err := output(b.command(dir, "sh", "-c", "find . -name __pycache__ | xargs rm -rf && git init -q"))
	return dir, err
}

// python races toolz against an edit and a plain run for each of a sample of the same mutants.
func (b workbench) python() error {
	dir, err := b.layOutToolz()
	if err != nil {
		return err
	}
	reached, ours, err := b.mutate(dir)
	if err != nil {
		return err
	}
	var sample []report.Mutant
	for i := range plainSample {
		sample = append(sample, reached[i*len(reached)/plainSample])
	}
	laps := []lap{ours}
	for _, workers := range []int{1, 2} {
		var all errgroup.Group
		all.SetLimit(workers)
		started := time.Now()
		for _, m := range sample {
			all.Go(func() error { return b.runPlain(dir, m) })
		}
		if err := all.Wait(); err != nil {
			return err
		}
		laps = append(laps, lap{reached: len(sample), seconds: time.Since(started).Seconds()})
	}
	printLaps([]string{"Plumbline", "`pytest -x` for each", "The same, two at a time"}, laps...)
	return nil
}

// runPlain also holds the run against the verdict, so that the two are known to do the same work.
func (b workbench) runPlain(dir string, m report.Mutant) error {
	tree := filepath.Join(b.dir, m.ID)
	defer os.RemoveAll(tree)
	if err := os.CopyFS(filepath.Join(tree, "toolz"), os.DirFS(filepath.Join(dir, "toolz"))); err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(tree, m.File))
	if err == nil {
		err = os.WriteFile(filepath.Join(tree, m.File), mutant.Apply(text, m.Edits), 0o600)
	}
	if failed := b.command(tree, "sh", "-c", plainPytest).Run() != nil; err == nil && failed != m.Status.Detected() {
		return fmt.Errorf("pytest disagrees that %s is %s", m.ID, m.Status)
	}
	return err
}

// layOutZod installs some packages beside vitest.
func (b workbench) layOutZod(packages string) (string, error) {
	dir := filepath.Join(b.dir, "zod")
	if err := os.Mkdir(dir, 0o700); err != nil {
		return "", err
	}
	_, err := output(b.command(dir, "sh", "-c", zodSetUp+packages))
	return dir, err
}

// typescript races a part of zod against StrykerJS.
func (b workbench) typescript() error {
	dir, err := b.layOutZod(stryker)
	if err != nil {
		return err
	}
	_, ours, err := b.mutate(dir, "src/helpers", "src/ZodError.ts")
	if err != nil {
		return err
	}
	started := time.Now()
	if _, err := output(b.command(dir, "npx", "stryker", "run", "--testRunner=vitest", "--concurrency=2",
		"--reporters=json", "--mutate=src/helpers/*.ts,src/ZodError.ts")); err != nil {
		return err
	}
	theirs := lap{seconds: time.Since(started).Seconds()}
	var told struct {
		Files map[string]struct{ Mutants []struct{ Status string } }
	}
	text, err := os.ReadFile(filepath.Join(dir, "reports", "mutation", "mutation.json"))
	if err == nil {
		err = json.Unmarshal(text, &told)
	}
	for _, file := range told.Files {
		for _, m := range file.Mutants {
			if m.Status == "Killed" || m.Status == "Survived" || m.Status == "Timeout" {
				theirs.reached++
			}
		}
	}
	printLaps([]string{"Plumbline", "StrykerJS 9.6.1"}, ours, theirs)
	return err
}
