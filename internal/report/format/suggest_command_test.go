package format

import (
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// suggestable is the sample, as the report of some command, with a mutant that may get a test.
func suggestable(command string, flags []string, selection ...string) *report.Report {
	r := sample()
	r.Command, r.Base, r.Request = command, "0123456789abcdef", &report.Request{Flags: flags, Selection: selection}
	if r.Mutants[0].Suggestable = true; command == "show" {
		r.Mutants, r.Findings[0].Level = r.Mutants[:1], report.LevelNote
		r.Findings = r.Findings[:1]
	}
	return r
}

func TestSuggestCommandCoversTheFindings(t *testing.T) {
	flags := []string{"--tags=db", "--run=Test A"}
	for want, r := range map[string]*report.Report{
		".":                             suggestable("mutate", nil),
		"--tags=db '--run=Test A' .":    suggestable("mutate", flags, "--operators", "negate", "--run-accepted"),
		"./a/... 'my dir'":              suggestable("mutate", nil, "--run-accepted", "./a/...", "my dir"),
		"--base main":                   suggestable("mutate", nil, "--since", "main"),
		"--base main src":               suggestable("mutate", nil, "--operators", "negate", "--since", "main", "src"),
		"3f9a 77b0":                     suggestable("mutate", nil, "--mutant", "3f9a,77b0", "./a"),
		"--tags=db --base 0123456789ab": suggestable("check", flags[:1], "--since", "main"),
		"--tags=db '--run=Test A' m1":   suggestable("show", flags, "--mutant", "m", "./a"),
	} {
		if got := SuggestCommand(r); got != "plumbline suggest "+want {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}

func TestSuggestIsNamedOnceAndOnlyWhereItMayHelp(t *testing.T) {
	passing := suggestable("mutate", nil)
	passing.Findings = passing.Findings[2:] // as when the score is above --min-score
	for _, c := range []struct {
		r    *report.Report
		want int
	}{
		{suggestable("mutate", nil), 1}, {suggestable("check", nil), 1}, {suggestable("show", nil), 1},
		{sample(), 0}, {passing, 0}, {suggestable("accept", nil), 0},
	} {
		for _, name := range []string{"text", "markdown", "html"} {
			if c.r.Command == "mutate" {
				c.r.Mutants[1].Suggestable = c.r.Mutants[0].Suggestable
			}
			if got := strings.Count(render(t, name, c.r), "plumbline suggest"); got != c.want {
				t.Errorf("%s of %s names it %d times, want %d", name, c.r.Command, got, c.want)
			}
		}
	}
}

func TestSuggestIsNamedForAHunkWithAWitness(t *testing.T) {
	r := report.New("check")
	r.Base, r.Findings = "abc123", []report.Finding{{ID: "unpinned-hunk-3f9a", Level: report.LevelFail, Suggestable: true}}
	contains(t, render(t, "text", r), "  plumbline suggest --base abc123\n")

	r.Findings = append(bare().Findings, r.Findings...)
	if r.Findings[1].Level = report.LevelNote; SuggestCommand(r) != "" {
		t.Error("it is named for a note, which it would not take")
	}
	r.Command, r.Findings = "show", r.Findings[1:]
	contains(t, render(t, "text", r), "plumbline suggest --base abc123 unpinned-hunk-3f9a\n")
}
