package report

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %+v\nwant %+v", got, want)
	}
}

func TestAFailureOutweighsADoubtAndADoubtAPass(t *testing.T) {
	note, fail := Finding{Level: LevelNote}, Finding{Level: LevelFail}
	for _, c := range []struct {
		Report
		want Verdict
	}{
		{Report{}, Pass},
		{Report{Findings: []Finding{note}, NotChecked: []NotChecked{{}}}, Pass},
		{Report{Incomplete: true}, Unverified},
		{Report{Problems: []string{""}}, Unverified},
		{Report{Findings: []Finding{note, fail}, Incomplete: true, Problems: []string{""}}, Fail},
	} {
		if c.Conclude(); c.Verdict != c.want {
			t.Errorf("%+v", c)
		}
	}
}

func TestOnlyAUsageErrorGetsNoReport(t *testing.T) {
	stopped, stop := context.WithCancel(t.Context())
	stop()
	ended := func(ctx context.Context, err error) string {
		r, err := New("c").End(ctx, err)
		if r == nil {
			return err.Error()
		}
		return fmt.Sprintln(r.Verdict, r.Incomplete, r.Problems, err)
	}
	same(t, ended(t.Context(), nil), "pass false [] <nil>\n")
	same(t, ended(t.Context(), errors.New("broken")), "unverified false [broken] <nil>\n")
	same(t, ended(stopped, stopped.Err()), "unverified true [] <nil>\n")
	same(t, ended(stopped, nil), "unverified true [] <nil>\n")
	same(t, ended(stopped, fmt.Errorf("within: %w", Usagef("no %s", "flag"))), "no flag")
}

func TestANewReportHasEmptyListsAndNotNull(t *testing.T) {
	text, _ := json.Marshal(New("c"))
	same(t, string(text),
		`{"schema":1,"command":"c","tree":"","verdict":"","incomplete":false,"problems":[],"findings":[],"not_checked":[]}`)
}

// Users commit these ids, in their acceptances.
func TestAFindingsIDOutlivesItsLineAndItsWords(t *testing.T) {
	r := New("c")
	r.Add(Finding{Kind: "k", File: "f", Line: 1}, "d")
	r.Add(Finding{Kind: "k", File: "f", Line: 2, Message: "other"}, "d")
	r.Add(Finding{Kind: "k", File: "f", Tests: []string{"T"}}, "d")
	same(t, r.Findings[0].ID+" "+r.Findings[1].ID+" "+r.Findings[2].ID, "k-d8403984 k-d8403984 k-2e1547b4")
	same(t, r.Findings[0].Tests != nil, true)
}

func TestACheckIsOwedUnlessItIsPassedAttestedOrDeferred(t *testing.T) {
	for status, want := range map[string]bool{
		"passed": false, "attested": false, "deferred": false, "skipped": true, "": true,
	} {
		same(t, Check{Status: status}.Owed(), want)
	}
}

func TestACommandIsQuotedForAShell(t *testing.T) {
	same(t, Plumbline("show", "--a=b/c.go", "", "it's $HOME").String(), `plumbline show --a=b/c.go '' 'it'\''s $HOME'`)
}

func TestSentencesStayShort(t *testing.T) {
	names := strings.Fields("a b c d e")
	for n, want := range []string{"", "a", "a and b", "a, b and c", "a, b, c and d", "a, b, c and 2 more"} {
		same(t, List(names[:n]), want)
	}
	same(t, strings.Join(names, ""), "abcde")
	long := strings.Repeat("x", 299)
	same(t, Gist(" one\n\ttwo "), "one two")
	same(t, Gist(long+"x"), long+"x")
	same(t, Gist(long+"xx"), long+"x...")
	same(t, Gist(long+"é"), long+"...")
	same(t, Tally("test", nil), "0 tests")
	same(t, Tally("test", []string{"red"}), "1 test: 1 red")
	same(t, Tally("test", []string{"red", "guard", "red"}), "3 tests: 2 red, 1 guard")
}
