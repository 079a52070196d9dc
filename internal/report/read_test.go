package report

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAReportIsReadAsAnyShellWritesIt(t *testing.T) {
	text := `{"schema":1,"command":"c","verdict":"%s","later":0}`
	wide := "\xff\xfe" + strings.Join(strings.Split(fmt.Sprintf(text, Unverified), ""), "\x00") + "\x00"
	for verdict, in := range map[Verdict]string{
		Pass: fmt.Sprintf(text, Pass), Fail: "\ufeff" + fmt.Sprintf(text, Fail), Unverified: wide,
	} {
		r, err := Read("r", strings.NewReader(in))
		if err != nil || r.Verdict != verdict || r.Problems == nil || r.Findings == nil || r.NotChecked == nil {
			t.Errorf("%q gives %+v: %v", in, r, err)
		}
	}
}

func TestWhatIsNoReportIsRefusedWithItsReason(t *testing.T) {
	refused := func(in io.Reader, want string) {
		t.Helper()
		r, err := Read("r", in)
		if usage, ok := errors.AsType[*UsageError](err); r != nil || !ok || !strings.HasPrefix(usage.Message, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	refused(iotest.ErrReader(errors.New("broken")), "r: broken")
	for text, want := range map[string]string{
		" \n":                              "r is empty",
		"x":                                "r:1: not a JSON report",
		"{\n\n,\n}":                        "r:3: not a JSON report",
		`{"schema":2,"findings":{}}`:       "r has schema 2; it needs a newer plumbline",
		`{"schema":1,"findings":{}}`:       "r: not a report of Plumbline's",
		`{"command":"c","verdict":"pass"}`: "r is not a report",
		`{"schema":1,"verdict":"pass"}`:    "r is not a report",
		`{"schema":1,"command":"c","verdict":"fine"}`: "r is not a report",
	} {
		refused(strings.NewReader(text), want)
	}
}
