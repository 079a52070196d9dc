package format

import (
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestEveryFormatIsKnownForAReport(t *testing.T) {
	for _, name := range Names() {
		text := render(t, name, sample())
		for _, content := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if !IsReport([]byte(content)) {
				t.Errorf("%s is not known:\n%.300s", name, content)
			}
		}
		if IsReport([]byte("My notes\n\n" + text + "\nThat was last week.\n")) {
			t.Errorf("notes that quote %s are taken for a report", name)
		}
	}
}

func TestASignatureMakesAnyTextKnown(t *testing.T) {
	r := report.New("gate install")
	r.Verdict, r.Conclusion = report.Pass, "Wrote a hook."
	if text := render(t, "text", r); IsReport([]byte(text)) || !IsReport([]byte(text+Signature(r))) {
		t.Errorf("for %q: without it %v", text+Signature(r), IsReport([]byte(text)))
	}
}
