package format

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const calc = `package m

// Calc picks one. It never returns less than b. <img src=x onerror=alert(1)> </script>
func Calc(a, b int) int {
	if a > b {
		return a
	}
	return b
}

func Twice(n int) int {
	return n * 2
}

func Greet(n int) bool { return len("é😀") < n }
`

// sample is a matrix run with something of everything.
func sample() *report.Report {
	r := report.New("mutate")
	r.Tree, r.Sources = "4b825dc6", map[string]string{"calc.go": calc}
	r.Mutation = &report.Mutation{Counts: map[mutant.Status]int{}, Score: new(50.0), Cached: 2, Accepted: 1, Seconds: 0.8}
	add := func(function, operator, original, replacement string, v mutant.Verdict) {
		offset := strings.Index(calc, original)
		r.Mutation.Counts[v.Status]++
		r.Mutants = append(r.Mutants, report.Mutant{Verdict: v, Mutant: mutant.Mutant{
			ID: fmt.Sprint("m", len(r.Mutants)+1), File: "calc.go", Line: 1 + strings.Count(calc[:offset], "\n"),
			Function: function, Operator: operator, Original: original, Replacement: replacement, Offset: offset,
		}})
	}
	add("Calc", "boundary", "a > b", "a >= b", mutant.Verdict{
		Status: mutant.Survived, Why: mutant.NoDistinguishingInput, Tests: []string{"m.TestCalc", "m.TestIdle"},
	})
	add("Calc", "condition", "a > b", "true",
		mutant.Verdict{Status: mutant.Survived, Why: mutant.NoAssertion, Tests: []string{"m.TestCalc"}})
	add("Calc", "return", "return a", "return 0",
		mutant.Verdict{Status: mutant.Killed, KilledBy: []string{"m.TestCalc"}, Sole: true})
	add("Twice", "arithmetic", "n * 2", "n / 2", mutant.Verdict{Status: mutant.Uncovered})
	add("Calc", "return", "return b", "return 0",
		mutant.Verdict{Status: mutant.Timeout, Why: mutant.OutOfCPU, KilledBy: []string{"m.TestBig"}})
	add("Greet", "boundary", "< n", "<= n", mutant.Verdict{Status: mutant.Survived})
	add("Greet", "negate", "< n", ">= n", mutant.Verdict{Status: mutant.Killed, KilledBy: []string{"m.TestCalc"}})
	r.Mutants[5].Accepted = "zero is never passed"
	r.Tests = []report.Test{
		{Name: "m.TestBig", Status: "passed", Package: "m", File: "calc_test.go", Line: 12, Kills: 1},
		{Name: "m.TestCalc", Status: "passed", Package: "m", File: "calc_test.go", Line: 5, Kills: 2, SoleKills: 1},
		{Name: "m.TestIdle", Status: "passed", Package: "m", File: "calc_test.go", Line: 20},
		{Name: "m.TestLater", Status: "skipped", Package: "m"},
	}
	r.Findings = []report.Finding{{
		ID: "m1", Kind: "survived", Level: report.LevelFail, File: "calc.go", Line: 5, Diff: r.DiffOf(r.Mutants[0].Mutant),
		Message: "TestCalc reaches this, but never with a == b. Add that case.", Claim: "It never returns less than b.",
		Repro: "plumbline show m1", Mutants: []string{"m1", "m2"}, Tests: r.Mutants[0].Tests,
	}, {
		ID: "m4", Kind: "uncovered", Level: report.LevelFail, File: "calc.go", Line: 12, Diff: r.DiffOf(r.Mutants[3].Mutant),
		Message: "No test runs this code. Add one that does.", Mutants: []string{"m4"},
	}, {
		ID: "idle", Kind: "kills-nothing", Level: report.LevelNote, File: "calc_test.go", Line: 20,
		Message: "TestIdle kills no mutant.",
	}}
	r.NotChecked = []report.NotChecked{
		{What: "calc_windows.go", File: "calc_windows.go", Reason: report.Reason{Text: "not built on linux"}},
	}
	r.Conclude()
	return r
}

// attacks try to be something other than text.
var attacks = []string{
	"\x1b[2J\x00\x07\x7f\u009b31m\u0085\u202eevil\u2066\u061c\u2028\U000e0041\xff\ufffe",
	"::error::x\n::add-mask::x\r::stop-commands::x\n \t::warning::x %0A::debug::x",
	"a ##[error]x ###[group]y ##vso[task.complete] #\u200b#[error]z",
	"</script><script>window.owned=1</script><!--<img src=x onerror=window.owned=1>]]></details>{{script}}",
	"@octocat #12 GH-12 a@b.example www.b.example https://b.example [a](//b.example) ![a](b) :smile: $x$ &commat;a *b* \\",
	"```\n<b>x</b>\n~~~\n`` @octocat ` <i>" + strings.Repeat("`", 100) + " @octocat",
	"__proto__",
	"a|@octocat \\|@octocat \\\\|<b> |",
	"git bisect `<b> @octocat",
	"",
}

// hostile has s in every string, and n in every number.
func hostile(s string, n int) *report.Report {
	list := []string{s, s}
	f := report.Finding{
		ID: s, Kind: s, Level: report.LevelFail, File: s, Line: n, Message: s, Tests: list, Claim: s, Repro: s,
		Diff: &report.Diff{Before: list[:1], After: list[:1]}, Mutants: list,
	}
	note := f
	note.Level = report.Level(s)
	m := report.Mutant{
		Mutant: mutant.Mutant{
			ID: s, File: s, Line: n, Function: s, Operator: s, Original: s, Replacement: s, Offset: n,
			Edits: []mutant.Edit{{File: s, Start: n, End: n - 1, Text: s}}, Context: mutant.Context{Claim: s},
		},
		Verdict: mutant.Verdict{
			Status: mutant.Status(s), Why: mutant.Why(s), KilledBy: list, Tests: list, Detail: s, Sole: true,
		},
		Accepted: s,
	}
	listed := m
	listed.Why = mutant.Listed
	r := &report.Report{
		Command: s, Tree: s, Verdict: report.Verdict(s), Problems: list, Mutants: []report.Mutant{m, m, listed},
		NotChecked: []report.NotChecked{{What: s, Reason: report.Reason{Text: s}, File: s}},
		Mutation: &report.Mutation{
			Counts: map[mutant.Status]int{mutant.Killed: n, mutant.Status(s): n}, Score: new(float64(n)), Seconds: float64(n),
		},
		Request: &report.Request{MinScore: new(float64(n))},
		Shard:   &report.Shard{Index: n, Count: n},
		Tests:   []report.Test{{Name: s, Status: s, Package: s, File: s, Line: n, Kills: n, SoleKills: n}},
		Sources: map[string]string{s: s},
		Checks:  []report.Check{{Name: s, Status: s, Reason: s}, {Name: s, Status: "passed", Reason: s}},
	}
	for range maxWorst + 1 {
		r.Findings = append(r.Findings, note, f)
	}
	return r
}

// hostileSuggestions is that for suggest. Its files are written, since text would otherwise hold the patch as it is.
func hostileSuggestions(s string) *report.Report {
	r := hostile(s, 3)
	r.Command, r.Patch, r.Wrote, r.Request.Selection = "suggest", s, []string{s}, []string{"--since", s, s}
	r.Suggestions = []report.Suggestion{
		{File: s, Line: -1, Call: s, Got: s, Mutated: s, Mutants: []string{s, s}, TestFile: s, Patch: "+" + s},
	}
	return r
}

// awkward returns reports that every format must cope with.
func awkward() map[string]*report.Report {
	reports := map[string]*report.Report{"sample": sample(), "zero": {}, "bare": bare()}
	for i, s := range attacks {
		for _, n := range []int{math.MinInt, 0, 3, math.MaxInt} {
			reports[fmt.Sprintf("attack %d with %d", i, n)] = hostile(s, n)
		}
		show := hostile(s, 3)
		show.Command, show.Mutants = "show", show.Mutants[:1]
		reports[fmt.Sprintf("attack %d shown", i)] = show
		reports[fmt.Sprintf("attack %d suggested", i)] = hostileSuggestions(s)
		reports[fmt.Sprintf("attack %d in a command", i)] = suggestable("mutate", []string{s}, "--since", s, s)
	}
	return reports
}

// bare is from a command that knows no mutants.
func bare() *report.Report {
	r := report.New("gate")
	r.Findings = []report.Finding{
		{ID: "types", Kind: "never-ran", Level: report.LevelFail, Message: "The check never ran."},
	}
	r.NotChecked = []report.NotChecked{{What: "lint", Reason: report.Reason{Text: "deferred"}}}
	r.Conclude()
	return r
}

// large has 20,000 mutants in ten files, a quarter of them findings, and 500 tests.
func large() *report.Report {
	const line = "\tif a > b {\n"
	r := report.New("mutate")
	r.Sources, r.Mutation = map[string]string{}, &report.Mutation{Counts: map[mutant.Status]int{}}
	for i := range 500 {
		r.Tests = append(r.Tests, report.Test{Name: fmt.Sprint("m.Test", i), Status: "passed"})
	}
	source := "package m\n" + strings.Repeat(line, 2000)
	for i := range 20_000 {
		m := report.Mutant{Mutant: mutant.Mutant{
			ID: fmt.Sprintf("%012x", i), File: fmt.Sprintf("f%d.go", i/2000), Line: 2 + i%2000, Function: "F",
			Operator: "boundary",
			Original: ">", Replacement: ">=", Offset: strings.IndexByte(source, '>') + i%2000*len(line),
		}}
		r.Sources[m.File] = source
		if m.Status = mutant.Killed; i%4 == 0 {
			m.Status = mutant.Survived
			r.Findings = append(r.Findings, report.Finding{
				ID: m.ID, Kind: "survived", Level: report.LevelFail, File: m.File, Line: m.Line, Diff: r.DiffOf(m.Mutant),
				Message: "Add that case.",
			})
		} else {
			for _, test := range []*report.Test{&r.Tests[0], &r.Tests[1+i%499]} {
				test.Kills++
				m.KilledBy = append(m.KilledBy, test.Name)
			}
		}
		r.Mutation.Counts[m.Status]++
		r.Mutants = append(r.Mutants, m)
	}
	r.Conclude()
	return r
}

func render(t testing.TB, name string, r *report.Report) string {
	t.Helper()
	write, err := Named(name)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	if err := write(&out, r, Options{Dir: "elsewhere", Version: "1.2.3"}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, clip(got, 3000))
		}
	}
}
