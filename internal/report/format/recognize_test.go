package format

import (
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestEveryFormatIsKnownForAReport(t *testing.T) {
	for _, name := range Names() {
		text := string(Sign(sample(), name, []byte(render(t, name, sample()))))
		for _, content := range []string{text, strings.ReplaceAll(text, "\n", "\r\n")} {
			if !IsReport([]byte(content)) {
				t.Errorf("%s is not known:\n%.300s", name, content)
			}
		}
		if IsReport([]byte(text + "\nMy notes\n")) {
			t.Errorf("notes below %s are taken for a part of it", name)
		}
		if IsReport([]byte("My notes\n\n" + render(t, name, sample()))) {
			t.Errorf("notes above %s are taken for a part of it", name)
		}
		if IsReport([]byte("My notes\n\n" + text + "\nThat was last week.\n")) {
			t.Errorf("notes that quote %s are taken for a report", name)
		}
	}
}

func TestASignatureMakesAnyTextKnown(t *testing.T) {
	r := report.New("gate install")
	r.Verdict, r.Conclusion = report.Pass, "Wrote a hook."
	if text := []byte(render(t, "text", r)); IsReport(text) || !IsReport(Sign(r, "text", text)) {
		t.Errorf("for %q: without it %v", Sign(r, "text", text), IsReport(text))
	}
}
