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
		r.NotChecked = append(r.NotChecked, report.NotChecked{What: name, File: name, Reason: "generated"})
	}
	want := `a.go:4: survived
  -  if a > b {
  +  if a >= b {
  First.
  again a

b.go:9: uncovered (note)
  Second.
  again b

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
