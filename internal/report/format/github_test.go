package format

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestAnnotationsEscapeDataAndProperties(t *testing.T) {
	r := bare()
	r.Problems = []string{"red:\r\n100%0A"}
	r.Findings = append([]report.Finding{
		{Kind: "a,b", Level: report.LevelNote, File: "x,line=9::y%.go", Line: 4, Message: "Look.",
			Diff: &report.Diff{Before: []string{"a % b"}}},
	}, r.Findings...)
	want := `::error title=plumbline gate%3A problem::red:%0A100%250A
::error title=plumbline gate%3A never-ran::never-ran%0AThe check never ran.
::notice file=x%2Cline=9%3A%3Ay%25.go,line=4,title=plumbline gate%3A a%2Cb::x,line=9::y%25.go:4: a,b (note)%0ALook.%0A-  a %25 b
::warning title=plumbline gate%3A not checked::Not checked: lint (deferred)
plumbline gate: fail
`
	if got := render(t, "github", r); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
