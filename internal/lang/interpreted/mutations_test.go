package interpreted

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func sameList[T comparable](t *testing.T, what string, got []T, want ...T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// replacing returns the candidate that replaces the first match in a text, and has that as its context.
func replacing(text, operator, original, replacement string) candidate {
	start := strings.Index(text, original)
	end := start + len(original)
	return candidate{Operator: operator, Start: start, End: end, Text: replacement, Context: [2]int{start, end}}
}

func mutationsOf(text string, candidates ...candidate) []mutation {
	f := &File{source.Parse("a.js", []byte(text)), found{Mutants: candidates}}
	return f.mutations([]string{"negate", "condition"}, noise.Rules(usualNoise, []string{"trace"}))
}

func TestOneProgramGetsOneMutant(t *testing.T) {
	const text = "f(a < b && c)"
	all := mutationsOf(text,
		replacing(text, "condition", "a < b && c", "a >= b && c"),
		replacing(text, "negate", "a < b", "a >= b"),
		replacing(text, "negate", "c", "c"))
	if len(all) != 1 || all[0].Operator != "negate" {
		t.Errorf("got %+v, want only the earlier operator's", all)
	}
}

func TestAnIDGoesByTheCodeAndNotByItsLayout(t *testing.T) {
	id := func(text, original, replacement string) string {
		return mutationsOf(text, replacing(text, "negate", original, replacement))[0].ID
	}
	plain := id("f(a < b)", "a < b", "a >= b")
	same(t, "moved and reformatted", id("g()\n\nf( a<b )", "a<b", "a>=b"), plain)
	same(t, "another change has the id", id("f(a < b)", "a < b", "a <= b") == plain, false)
}

func TestTheLineIsThatOfWhatChanges(t *testing.T) {
	const text = "f(\n  a &&\n  b <\n  c)"
	m := mutationsOf(text, replacing(text, "negate", "a &&\n  b <\n  c", "a &&\n  b >=\n  c"))[0]
	same(t, "line", m.Line, 3)
}

func TestAnEditJoinsNoWords(t *testing.T) {
	for _, c := range []struct{ text, original, replacement, want string }{
		{"return-a", "-a", "undefined", " undefined"},
		{"(a)in b", "(a)", "c", "c "},
		{"\ufeff!a", "!a", "a", "a"},
	} {
		m := mutationsOf(c.text, replacing(c.text, "negate", c.original, c.replacement))[0]
		same(t, c.text, m.Edits[0].Text, c.want)
	}
}

func TestNoiseGoesByTheCallsThatAMutantAffects(t *testing.T) {
	for _, c := range []struct {
		only, within []string
		want         string
	}{
		{only: []string{"console.log", "sleep"}, want: noise.Logging},
		{only: []string{"console.log", "save"}},
		{within: []string{"format", "raise"}, want: noise.Wording},
		{within: []string{"trace"}, want: noise.Configured},
	} {
		one := replacing("a", "negate", "a", "b")
		one.Only, one.Within = c.only, c.within
		same(t, strings.Join(slices.Concat(c.only, c.within), " "), mutationsOf("a", one)[0].Noise, c.want)
	}
}

func TestAnIgnoreCoversItsLineOrTheBlockBelow(t *testing.T) {
	const text = `a() // plumbline:ignore one
// plumbline:ignore block
if (a) {
  b()

} else {
  c()
}
d()
// plumbline:ignore nothing

e()
`
	ignores, err := source.Parse("a.js", []byte(text)).Ignores()
	same(t, "error", err, nil)
	var last []int
	for _, each := range ignores {
		last = append(last, each.Last)
	}
	sameList(t, "last lines", last, 1, 8, 10)
}

func TestFilesForToolsGetNoMutants(t *testing.T) {
	for name, want := range map[string]report.Reason{
		"a.d.ts": report.Tooling, "vite.config.js": report.Tooling, "web/.storybook/a.js": report.Tooling,
		"app/migrations/a.py": report.Tooling, "manage.py": report.Tooling, "a_pb2.py": report.Tooling,
		"config.js": {}, "mydocs/a.py": {}, "self_manage.py": {}, "App.vue": {},
	} {
		same(t, name, whyNotMutated(name, nil), want)
	}
	same(t, "generated", whyNotMutated("a.js", []byte("// @generated\n")), report.Generated)
}

func TestAFileIsReadByTheInnermostSuite(t *testing.T) {
	suites := []*lang.Suite{{Dir: "tools/long"}, {Dir: "web"}, {Dir: "web/admin"}}
	for file, want := range map[string]string{"web/a.js": "web", "web/admin/a.js": "web/admin", "a.js": "tools/long"} {
		same(t, file, nearestSuite(suites, file).Dir, want)
	}
}
