package ignore

import (
	"errors"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestACommentGivesItsReason(t *testing.T) {
	for comment, want := range map[string]string{
		"//plumbline:ignore why": "why", "# plumbline:ignore: why not\r": "why not", "/* plumbline:ignore why */": "why",
		"// see //plumbline:ignore why": "", "// plumbline:ignored": "",
	} {
		got, err := Parse("a", 3, comment)
		if err != nil || (got == nil) != (want == "") || got != nil && got.Reason != want {
			t.Errorf("%q gives %+v, %v", comment, got, err)
		}
	}
	for _, comment := range []string{"//plumbline:ignore", "/* plumbline:ignore */"} {
		_, err := Parse("a", 3, comment)
		if _, usage := errors.AsType[*report.UsageError](err); !usage {
			t.Errorf("%q has no reason, and gives %v", comment, err)
		}
	}
}

func TestInPlainTextOnlyACommentByItselfCoversTheNextLine(t *testing.T) {
	text := []byte("-- plumbline:ignore above\r\na\nb ; plumbline:ignore beside\nc\n")
	for line, want := range map[int]string{1: "above", 2: "above", 3: "beside", 4: "", 9: "", 0: ""} {
		found, err := Covering("a.sql", text, line)
		got := ""
		for _, ignore := range found {
			got += ignore.Reason
		}
		if got != want || err != nil {
			t.Errorf("line %d is covered by %q, %v", line, got, err)
		}
	}
}
