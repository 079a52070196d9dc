package operators_test

import (
	"go/format"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

func find(t *testing.T, source string, names ...string) ([]operators.Mutation, []report.NotChecked) {
	t.Helper()
	return operators.Find(loadtest.File(t, source), operators.Select(names...), []load.Module{loadtest.Module})
}

func examples(t *testing.T) []txtar.File {
	archive, err := txtar.ParseFile("testdata/operators.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func awkward(t *testing.T) string {
	source, err := os.ReadFile("testdata/awkward.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	return string(source)
}

func TestEachOperatorMakesWhatItsExampleWants(t *testing.T) {
	wanted := regexp.MustCompile(`«(.*?)»`)
	var covered []string
	for _, example := range examples(t) {
		covered = append(covered, example.Name)
		found, _ := find(t, string(example.Data), example.Name)
		for i, line := range strings.Split(string(example.Data), "\n") {
			var got, want []string
			for _, match := range wanted.FindAllStringSubmatch(line, -1) {
				want = append(want, match[1])
			}
			for _, m := range found {
				if m.Line == i+1 {
					got = append(got, m.Replacement)
				}
			}
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Errorf("%s: %s\n\tgot %q", example.Name, strings.TrimSpace(line), got)
			}
		}
	}
	if slices.Sort(covered); !slices.Equal(covered, slices.Sorted(slices.Values(operators.Names()))) {
		t.Errorf("there are examples for %q, and the operators are %q", covered, operators.Names())
	}
}

func TestEveryMutantCompilesAndIsUnique(t *testing.T) {
	sources := []string{awkward(t), strings.ReplaceAll(awkward(t), "\n", "\r\n")}
	for _, example := range examples(t) {
		sources = append(sources, string(example.Data))
	}
	for _, source := range sources {
		found, _ := find(t, source, operators.Names()...)
		if len(found) == 0 {
			t.Errorf("no mutants in:\n%s", source)
		}
		programs, ids := map[string]bool{source: true}, map[string]bool{}
		for _, m := range found {
			edited := string(mutant.Apply([]byte(source), m.Edits))
			if _, err := loadtest.Check(edited); err != nil {
				t.Errorf("line %d, %s, %q for %q: %v", m.Line, m.Operator, m.Edits[0].Text, m.Original, err)
			}
			if programs[edited] || ids[m.ID] {
				t.Errorf("line %d, %s, %q for %q is a duplicate", m.Line, m.Operator, m.Replacement, m.Original)
			}
			if strings.Count(edited, "\n") != strings.Count(source, "\n") {
				t.Errorf("line %d, %s, %q for %q moves the lines below", m.Line, m.Operator, m.Replacement, m.Original)
			}
			programs[edited], ids[m.ID] = true, true
		}
	}
}

func TestOperatorsThatAgreeMakeOneMutant(t *testing.T) {
	for source, want := range map[string][]string{
		"func f() bool { return true }":          {"constant"},
		"func f(n int) int { return n }":         {"return"},
		"func f(err error) error { return err }": {"swallow-error"},
		"func f(g func()) { g() }":               {"remove-statement"},
	} {
		found, _ := find(t, "package m\n"+source)
		var got []string
		for _, m := range found {
			got = append(got, m.Operator)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func ids(t *testing.T, source string) []string {
	found, _ := find(t, source)
	var all []string
	for _, m := range found {
		all = append(all, m.ID)
	}
	return all
}

func TestIDsSurviveReformatting(t *testing.T) {
	formatted, err := format.Source([]byte(awkward(t)))
	if err != nil || string(formatted) == awkward(t) {
		t.Fatalf("gofmt changed nothing: %v", err)
	}
	before, after := ids(t, awkward(t)), ids(t, string(formatted))
	if slices.Sort(before); !slices.Equal(before, slices.Sorted(slices.Values(after))) {
		t.Error("gofmt changed the ids")
	}
}

func TestIDsSurviveEditsElsewhere(t *testing.T) {
	before := ids(t, "package m\nfunc f(n int) int { if n > 1 { n = g(n, 1) }; return n + 1 }\nfunc g(a, b int) int "+
		"{ return a }")
	after := ids(t, `package m

func g(a, b int) int { return a }

func added(n int) int { return n + 1 }

// f has a comment now.
func f(n int) int {
	n -= 1
	if n > 1 { // and so has this
		println(n + 1)
		n = g(
			n,
			1,
		)
	}
	return n + 1
}`)
	for _, id := range before {
		if !slices.Contains(after, id) {
			t.Errorf("%s is gone", id)
		}
	}
}

func TestALargeTableIsOneEntryAndItsFunctionsAreStillCode(t *testing.T) {
	found, tables := find(t, "package m\n\nvar t = []any{"+strings.Repeat("1, ", 101)+"func(a int) bool { return a < a }}",
		"constant", "boundary")
	if len(found) != 1 || found[0].Replacement != "a <= a" {
		t.Errorf("got %d mutants, want the one in the function", len(found))
	}
	if len(tables) != 1 || tables[0].What != "a.go:3" {
		t.Errorf("not checked: %v", tables)
	}
}
