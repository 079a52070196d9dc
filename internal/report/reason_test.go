package report

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
)

func TestEverySentenceLeadsBackToItsCode(t *testing.T) {
	kebab, data := regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`), strings.NewReplacer("%s", "x\ny", "%d", "12")
	for _, r := range catalogue {
		if !kebab.MatchString(string(r.Code)) {
			t.Errorf("%q is not in kebab case", r.Code)
		}
		if got := codeOf(data.Replace(r.Text)); got != r.Code && r.Text != "%s" {
			t.Errorf("%q gives %s, want %s", r.Text, got, r.Code)
		}
	}
}

func TestAReportWithoutCodesGetsThemWhenItIsRead(t *testing.T) {
	r, err := Read("r", strings.NewReader(`{"schema":1,"command":"check","verdict":"pass",
		"not_checked":[
			{"what":"a.go:1","reason":"accepted: it gave no count; with -v it does"},
			{"what":"b","reason":"words of another release"},
			{"what":"c","reason":"generated","code":"later"}],
		"stages":[{"name":"mutate","reason":"the budget ran out"},{"name":"prove","reason":""}]}`))
	if err != nil {
		t.Fatal(err)
	}
	same(t, r.NotChecked[0].Reason, Accepted.With("it gave no count; with -v it does"))
	same(t, r.NotChecked[1].Code, UnknownCode)
	same(t, r.NotChecked[2].Code, "later")
	same(t, r.Stages[0].Reason, OverBudget)
	same(t, r.Stages[1].Reason, Reason{})
}

func TestACommandIsWrittenOnceAndReadBackUnchanged(t *testing.T) {
	r := New("check")
	r.Findings = []Finding{{Command: Command{Args: []string{"plumbline", "show", "a b"}, Dir: "my dir"}}}
	r.Conclude()
	text, err := json.Marshal(r)
	if err != nil {
		t.Fatal(err)
	}
	read, err := Read("r", strings.NewReader(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	read.Conclude()
	same(t, read.Findings[0].Repro, "(cd 'my dir' && plumbline show 'a b')")

	r.Findings[0].Repro = "blanked"
	r.Conclude()
	same(t, r.Findings[0].Repro, "blanked")
}
