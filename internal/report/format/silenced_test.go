package format

import (
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestWhatAChangeSilencesComesBeforeItsFailures(t *testing.T) {
	r := report.New("check")
	r.Add(report.Finding{Kind: "not-green", Level: report.LevelFail, Message: "a red test"}, "")
	r.Add(report.Finding{Kind: "silenced", Level: report.LevelNote, Message: "an ignore comment"}, "")
	r.Conclude()
	for _, name := range []string{"text", "markdown", "github", "html"} {
		var out strings.Builder
		write, _ := Named(name)
		if err := write(&out, r, Options{}); err != nil {
			t.Fatal(err)
		}
		before, after, _ := strings.Cut(out.String(), "a red test")
		if !strings.Contains(before, "an ignore comment") || strings.Contains(after, "an ignore comment") {
			t.Errorf("%s does not have the note once, and first:\n%.2000s", name, out.String())
		}
	}
}
