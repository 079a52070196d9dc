package main

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A duel is one of Plumbline's commands, and the plain command that it is measured by.
type duel struct {
	ours, theirs []string
	title        string // of theirs, if that is long
	edited       string // the folder that has to be compiled each time; all, if empty
	stage        string // if it is set, ours is timed from the start of this stage
}

const duelHeading = "| Command | Seconds | Beside | Seconds | Ratio |\n|---|---|---|---|---|"

// fight prints a table of duels.
func (b workbench) fight(dir string, runs int, duels ...duel) error {
	fmt.Println(duelHeading)
	for _, d := range duels {
		if err := b.time(dir, runs, d); err != nil {
			return err
		}
	}
	return nil
}

// time prints the median times of both sides, taken in turn.
// A first round fills the cache with what the module imports.
func (b workbench) time(dir string, runs int, d duel) error {
	var took [2][]float64
	for range 1 + runs {
		for i, args := range [][]string{append([]string{b.tool("plumbline")}, d.ours...), d.theirs} {
			if err := editAll(filepath.Join(dir, d.edited)); err != nil {
				return err
			}
			watch := &stopwatch{started: time.Now(), stage: d.stage}
			cmd := b.command(dir, args[0], args[1:]...)
			cmd.Stderr = watch
			said, err := cmd.Output()
			if err != nil && (i > 0 || cmd.ProcessState.ExitCode() != 1) { // a finding is an answer too
				return fmt.Errorf("%s: %w\n%s%s", cmd, err, said, watch.said)
			}
			took[i] = append(took[i], time.Since(watch.started).Seconds())
		}
	}
	ours, theirs := median(took[0][1:]), median(took[1][1:])
	what := "`" + strings.Join(d.ours, " ") + "`"
	if d.stage != "" {
		what += ", " + d.stage
	}
	fmt.Printf("| %s | %.1f | %s | %.1f | %.1f |\n", what, ours,
		cmp.Or(d.title, "`"+strings.Join(d.theirs, " ")+"`"), theirs, ours/theirs)
	return nil
}

// A stopwatch takes a command's standard error, and starts again when that first names a stage.
type stopwatch struct {
	started time.Time
	stage   string
	said    []byte
}

func (s *stopwatch) Write(text []byte) (int, error) {
	if s.said = append(s.said, text...); s.stage != "" && strings.Contains(string(text), s.stage) {
		s.started, s.stage = time.Now(), ""
	}
	return len(text), nil
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// editAll adds a comment to every Go file, so that no build of it is in the cache.
func editAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return os.WriteFile(path, fmt.Appendln(text, "\n//", time.Now().UnixNano()), 0o600)
	})
}
