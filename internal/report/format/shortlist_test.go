package format

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// crowded is a check with ten failures. The message of each is its place in the short list.
func crowded() *report.Report {
	r := report.New("check")
	for i, one := range strings.Fields("f:4 f:6 f:7 f:8 f:9 g:5 witness:3 claim:2 never-red:1 not-green:0") {
		what, place, _ := strings.Cut(one, ":")
		id := fmt.Sprint("m", i)
		f := report.Finding{
			ID: id, Kind: "survived", Level: report.LevelFail, File: "a.go", Message: "place" + place, Mutants: []string{id},
		}
		m := report.Mutant{Mutant: mutant.Mutant{ID: id, Function: what}}
		switch what {
		case "witness":
			m.Witness = &mutant.Witness{Call: "F()"}
		case "claim":
			f.Claim = "It never fails."
		case "never-red", "not-green":
			f.Kind = what
		}
		r.Findings, r.Mutants = append(r.Findings, f), append(r.Mutants, m)
	}
	return r
}

func TestPeopleGetTheBestSevenFailuresOfAChangeAndProgramsGetAll(t *testing.T) {
	for name, want := range map[string]int{"text": 7, "markdown": 7, "github": 7, "json": 10, "sarif": 10, "html": 10} {
		out := render(t, name, crowded())
		got := regexp.MustCompile(`place\d`).FindAllString(out, -1)
		if len(got) != want || want == 7 && strings.Join(got, "") != "place0place1place2place3place4place5place6" {
			t.Errorf("%s: %v", name, got)
		} else if want == 7 {
			contains(t, out, "3 more failures")
		}
	}
}

func TestAPassListsOnlyWhatBearsOnTheChange(t *testing.T) {
	r := report.New("check")
	r.Stages = []report.Stage{{Name: "baseline", Status: report.StageRan, Summary: "2 tests: 2 passed"}}
	r.NotChecked = []report.NotChecked{
		report.NotConfigured.About("gate"), report.NoChangedMutant.About("idle"), report.Unreached.About("elsewhere"),
		report.Generated.AboutFile("made.go"),
	}
	r.Conclude()
	for _, name := range []string{"text", "markdown", "github"} {
		out := render(t, name, r)
		contains(t, out, "made.go", "2 passed")
		if found := regexp.MustCompile("gate|idle|elsewhere").FindString(out); found != "" {
			t.Errorf("%s lists %s", name, found)
		}
	}
	contains(t, render(t, "json", r), "gate")
}

func TestEvidenceShowsInEveryFormat(t *testing.T) {
	r, w := sample(), &mutant.Witness{Call: `Calc(1, "a  b")`, Got: "100 + 1", Mutated: "102"}
	r.Mutants[0].Witness, r.Findings[0].Witness = w, w
	r.Mutants[1].Why, r.Mutants[1].Equivalent = mutant.Equivalent, "both arms agree"
	r.Findings[0].Quote("a == b")
	for _, name := range Names() {
		contains(t, render(t, name, r), "Calc(1, ", "102")
	}
	contains(t, render(t, "text", r), "2 survived, 1 uncovered, 1 equivalent")
	contains(t, render(t, "html", r), `"status":"equivalent"`, "both arms agree")
	contains(t, render(t, "markdown", r), "`a == b`. Add", "`Calc(1, \"a  b\")` returns `100 + 1`;")
	if got := strings.Count(render(t, "stryker", r), `"Ignored"`); got != 2 {
		t.Errorf("%d mutants are ignored", got)
	}
	for _, s := range attacks {
		r.Findings[0].Message, r.Findings[0].Quotes = s+": "+s+" "+s+s, append(strings.Fields(s), s)
		checkMarkdown(t, render(t, "markdown", r))
	}
	r.Command, r.Mutants, r.Findings = "show", r.Mutants[:1], nil
	contains(t, render(t, "text", r), w.Call)
}

func TestAWholeProjectOpensWithItsFiles(t *testing.T) {
	r := sample()
	r.Mutants[2].File = "a.go"
	want := filesHeading + "\n       2      0       2       3  calc.go\n       0      0       1       0  a.go\n\n"
	if got := render(t, "text", r); !strings.HasPrefix(got, want) || !IsReport([]byte(got)) {
		t.Errorf("got:\n%s", got)
	}
	r.Request = &report.Request{Selection: []string{"--since", "main"}}
	if got := render(t, "text", r); strings.Contains(got, filesHeading) {
		t.Errorf("a change has the table:\n%s", got)
	}
}
