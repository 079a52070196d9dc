package agent

import (
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
)

func TestAnAgentGetsThePatchWholeOrIsToldWhyNot(t *testing.T) {
	const heading = "diff --git a/a_test.py b/a_test.py\n"
	for _, c := range []struct {
		name, patch string
		wrote       []string
		whole       bool
		next        string
	}{
		{"short", heading + "+row\r\n", nil, true, "Nothing was written"},
		{"longer than the other text", heading + strings.Repeat("+row\n", 3000), nil, true, "git apply"},
		{"written", heading + "+row\n", []string{"a_test.py"}, true, "has been applied"},
		{"too long", heading + strings.Repeat("+row\n", 4000), nil, false, "with write set"},
		{"too long, and written", heading + strings.Repeat("+row\n", 4000), []string{"a_test.py"}, false, "read them there"},
		{"Latin-1", heading + " caf\xe9\n+row\n", nil, false, "not UTF-8"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := report.New("suggest")
			r.Patch, r.Wrote = c.patch, c.wrote
			r.Suggestions = slices.Repeat([]report.Suggestion{{File: "a.py", Line: 2, Call: "f(1)", Got: "3", Mutated: "4"}}, 12)
			r.Findings = slices.Repeat([]report.Finding{{Level: report.LevelNote, Message: strings.Repeat("why ", 3000)}}, 12)
			r.Conclude()

			text, structured := suggestText(r), resultOf(r)
			if c.whole && (structured.Patch != c.patch || !strings.HasSuffix(text, "\n"+c.patch)) {
				t.Error("the patch is not whole")
			}
			if !c.whole && (structured.Patch != "" || strings.Contains(text, "+row") ||
				!strings.Contains(structured.Next, "left out")) {
				t.Errorf("a part of the patch is there, or nothing says that it is left out: %q", structured.Next)
			}
			for _, want := range []string{structured.Next, c.next, "f(1) returns 3", "first 10 of 12 suggestions"} {
				if !strings.Contains(text, want) {
					t.Errorf("the text lacks %q", want)
				}
			}
			if len(text) > maxText+maxPatch+500 || len(structured.Suggestions) != maxItems {
				t.Errorf("%d bytes, and %d suggestions", len(text), len(structured.Suggestions))
			}
		})
	}
}

func TestAnAgentHearsOfSuggestAfterAFailedCheck(t *testing.T) {
	const want = "plumbline suggest --base abc123"
	r := &report.Report{
		Command: "check", Tree: "t1", Base: "abc123", Findings: []report.Finding{{Level: report.LevelFail}},
		Mutants: []report.Mutant{{Suggestable: true}},
	}
	if got := resultOf(r).Suggest; got != want || !strings.Contains(textOf(r), want) {
		t.Errorf("the result has %q, and the text:\n%s", got, textOf(r))
	}
	latest := check.Latest{{Command: "prove", Tree: "t1"}, r}
	if lines := suggestAdvice(latest, "t1"); len(lines) != 1 || !strings.HasSuffix(lines[0], want) {
		t.Errorf("the stop hook says %q", lines)
	}
	if lines := suggestAdvice(latest, "t2"); lines != nil {
		t.Errorf("for other files, it says %q", lines)
	}
}
