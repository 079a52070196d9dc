package format

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func written(t *testing.T, r *report.Report, color bool) string {
	var out strings.Builder
	r.Root = filepath.FromSlash("/repo")
	if err := writeText(&out, r, Options{Dir: filepath.FromSlash("/repo/svc"), Color: color}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFailuresComeFirstAndPathsAreTheReaders(t *testing.T) {
	r := report.New("mutate")
	r.Findings = []report.Finding{
		{Kind: "uncovered", Level: report.LevelNote, File: "svc/b.go", Line: 9, Message: "Second.", Repro: "again b"},
		{Kind: "survived", Level: report.LevelFail, File: "svc/a.go", Line: 4, Message: "First.", Repro: "again a",
			Diff: &report.Diff{Before: []string{"\t\tif a > b {"}, After: []string{"\t\tif a >= b {"}}},
	}
	for i := range 10 {
		name := fmt.Sprintf("svc/%d.go", i)
		r.NotChecked = append(r.NotChecked,
			report.NotChecked{What: name, File: name, Reason: report.Reason{Text: "generated"}})
	}
	want := `a.go:4: survived
  -  if a > b {
  +  if a >= b {
  First.
  again a

b.go:9: uncovered (note): Second.

Not checked: 0.go, 1.go, 2.go, 3.go, 4.go, 5.go, 6.go, and 3 more, which --json lists (generated)
`
	if got := written(t, r, false); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if got := written(t, r, true); !strings.Contains(got, "\x1b[31m  -  if a > b {\x1b[0m\n") {
		t.Errorf("no colour in %q", got)
	}
}

func TestATestsOutputCannotSteerTheTerminal(t *testing.T) {
	r := report.New("mutate")
	r.Problems = []string{"red \x1b[2J\rgreen\u202e"}
	if got, want := written(t, r, false), `red \x1b[2J\rgreen\u202e`+"\n\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTextOfAMatrixRun(t *testing.T) {
	r := sample()
	r.Shard = &report.Shard{Index: 2, Count: 3}
	want := `calc.go:5: survived
  -  if a > b {
  +  if a >= b {
  The comment promises: "It never returns less than b."
  TestCalc reaches this, but never with a == b. Add that case.
  and 1 more mutant here
  plumbline show m1

calc.go:12: uncovered
  -  return n * 2
  +  return n / 2
  No test runs this code. Add one that does.

calc_test.go:20: kills-nothing (note): TestIdle kills no mutant.

Kills  Sole  Test
    2     1  m.TestCalc
    1     0  m.TestBig
             and 2 more tests, which --json lists

7 mutants in 0.8 s: 2 killed, 1 timeout, 3 survived, 1 uncovered; score 50%; 2 cached; 1 accepted, and left out of the score; shard 2/3
Not checked: calc_windows.go (not built on linux)
`
	if got := render(t, "text", r); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestNotesOfOneKindAreCountedAfterTen(t *testing.T) {
	r := report.New("audit")
	for i := range 13 {
		r.Findings = append(r.Findings,
			report.Finding{Kind: "odd", Level: report.LevelNote, File: "a.go", Line: i + 1, Message: "Two\nlines."})
	}
	r.Findings = append(r.Findings, report.Finding{Kind: "rare", Level: report.LevelNote, Message: "Nowhere."})
	want := "a.go:10: odd (note): Two lines.\nrare (note): Nowhere.\nand 3 more odd notes, which --json lists\n\n"
	if got := render(t, "text", r); !strings.HasSuffix(got, want) || strings.Count(got, "odd (note)") != 10 {
		t.Errorf("got:\n%s\nwant ten notes, ending in:\n%s", got, want)
	}
}

func TestShowPrintsOneMutantInFull(t *testing.T) {
	r := sample()
	r.Command, r.Mutants, r.Findings = "show", r.Mutants[:1], r.Findings[:1]
	want := `calc.go:5: survived
-  if a > b {
+  if a >= b {
  The comment promises: "It never returns less than b."
  TestCalc reaches this, but never with a == b. Add that case.

  Mutant:       m1
  Function:     Calc
  Operator:     boundary
  Why:          tests reach it, but it never computes another value
  Reached by:   m.TestCalc
                m.TestIdle
  Also here:    m2

Not checked: calc_windows.go (not built on linux)
`
	if got := render(t, "text", r); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestShowNeedsNoFindingAndNoSource(t *testing.T) {
	all := sample().Mutants
	long := all[0]
	long.Original = strings.Repeat("line()\n", 20)
	for want, m := range map[string]report.Mutant{
		"Killed by:    m.TestCalc, and no other test\n": all[2],
		"Killed by:    m.TestBig\n":                     all[4],
		"Accepted:     zero is never passed\n":          all[5],
		strings.Repeat("-  line()\n", 20):               long,
	} {
		r := report.New("show")
		r.Mutants = []report.Mutant{m}
		contains(t, render(t, "text", r), want)
	}
}
