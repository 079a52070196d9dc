package gate

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

// historyFrom stores a receipt for each letter, oldest first, a minute apart from 11:30. The nth has the note "note n".
// A capital is a damaged receipt; o is a pass two hours older, and n one an hour later; k is a run that was killed.
func historyFrom(t *testing.T, letters string) history {
	t.Helper()
	outcomes := map[string]receipt.Outcome{"p": receipt.Passed, "o": receipt.Passed, "n": receipt.Passed,
		"a": receipt.Attested,
		"f": receipt.Failed, "e": receipt.Empty, "s": receipt.Skipped, "v": receipt.Void, "k": receipt.Void}
	store, key := must(receipt.Open(t.TempDir())), strings.Repeat("a", 64)
	for i, letter := range strings.Split(letters, "") {
		r := receipt.Receipt{Check: "c", Key: key, Outcome: outcomes[strings.ToLower(letter)], Note: fmt.Sprint("note ", i)}
		r.Started = noon.Add(time.Duration(i-30)*time.Minute +
			map[string]time.Duration{"o": -2 * time.Hour, "n": time.Hour}[letter])
		if r.By = "Ann"; letter == "k" {
			r.ExitCode = new(-1)
		}
		if err := store.Put(r); err != nil {
			t.Fatal(err)
		}
		if letter < "a" {
			damage(t, store, "c")
		}
	}
	return historyOf(store, "c", key)
}

func TestAStatusComesWithItsReasonAndEvidence(t *testing.T) {
	for fact, c := range map[string]struct {
		history      string
		runs         int
		want, minute string
	}{
		"the latest pass":          {"pp", 1, "passed: 2026-03-01 11:31 UTC, 0.0 s", "31"},
		"a row of passes":          {"pp", 2, "passed: 2026-03-01 11:31 UTC, 0.0 s, 2 passes in a row", "31"},
		"a row past a skip":        {"psp", 2, "passed: 2026-03-01 11:32 UTC, 0.0 s, 2 passes in a row", "32"},
		"too short a row":          {"pp", 3, "stale: it has 2 of the 3 passes in a row that it takes", "31"},
		"the start of a row":       {"p", 2, "stale: it has 1 of the 2 passes in a row that it takes", "30"},
		"the latest red":           {"ff", 1, "failed: note 1", "31"},
		"an empty run":             {"e", 1, "empty: note 0", "30"},
		"a skip":                   {"ss", 1, "skipped: note 1 (Ann, at 2026-03-01 11:31 UTC)", "31"},
		"a void run":               {"sv", 1, "stale: note 1", "31"},
		"a killed run":             {"k", 1, "failed: note 0", "30"},
		"a skip before a pass":     {"sp", 2, "stale: it has 1 of the 2 passes in a row that it takes", "31"},
		"the oldest pass of a row": {"op", 2, "stale: it passed at 2026-03-01 09:30 UTC, and max_age is 1h", "31"},
		"a pass from the future": {"pn", 2,
			"stale: its receipt is dated 2026-03-01 12:31 UTC, ahead of this clock, so its age is not known", "31"},
		"and one from before it was": {"np", 2,
			"stale: its receipt is dated 2026-03-01 12:30 UTC, ahead of this clock, so its age is not known", "31"},
		"a damaged pass": {"P", 1, "stale: its receipt is damaged", ""},
		"a red among passes": {"pfpp", 1, "flaky: it has both passed and failed on these same files (note 1, " +
			"at 2026-03-01 11:31 UTC); 2 of the 10 passes in a row that clear it", "31"},
	} {
		t.Run(fact, func(t *testing.T) {
			s, minute := historyFrom(t, c.history).status(checkOf("x", fmt.Sprint("runs = ", c.runs), `max_age = "1h"`), noon),
				""
			if s.Evidence != nil {
				minute = s.Started.Format("04")
			}
			same(t, s.Name+" "+s.Status+": "+s.Reason, "c "+c.want)
			same(t, minute, c.minute)
		})
	}
}

func TestAnAttestationSaysWhoSawWhat(t *testing.T) {
	s := historyFrom(t, "aa").status(parsed(manual("c")).Checks[0], noon)
	same(t, s.Status+" "+s.Reason, "attested by Ann at 2026-03-01 11:31 UTC: note 1")
	same(t, s.satisfied(), true)
}

func TestOnlyAPassOrAnAttestationSatisfiesACheck(t *testing.T) {
	for _, status := range []string{passed, attested, deferred, failed, flaky, empty, skipped, stale, neverRan, ""} {
		same(t, checkStatus{Check: report.Check{Status: status}}.satisfied(), status == "passed" || status == "attested")
	}
}

func TestADamagedRedIsDatedByItsName(t *testing.T) {
	h := historyFrom(t, "F")
	s := h.status(checkOf("x"), noon)
	same(t, s.Status+": "+s.Reason, "failed: its receipt is damaged")
	same(t, s.Started.UnixNano(), h.entries[0].Order)
}

func TestARedIsClearedButNotForgotten(t *testing.T) {
	h := historyFrom(t, "fpppppppppp")
	same(t, h.status(checkOf("x"), noon).clearedFailure, "c failed on these same files (note 0, at 2026-03-01 11:30 "+
		"UTC), and has since passed at least 10 times in a row.")
	same(t, h.status(checkOf("x", "runs = 13"), noon).passesNeeded, 3)
}

func TestAHistoryHasTheReceiptsOfOneKey(t *testing.T) {
	same(t, len(historyOf(historyFrom(t, "p").store, "c", strings.Repeat("b", 64)).entries), 0)
}

func TestAPassHoldsForMaxAgeFromItsEnd(t *testing.T) {
	pass := []receipt.Receipt{{Evidence: report.Evidence{Started: noon.Add(-time.Minute), Seconds: 60}}}
	for fact, c := range map[string]struct {
		lasts, age time.Duration
		want       bool
	}{
		"to the last instant":           {time.Hour, time.Hour, true},
		"and no longer":                 {time.Hour, time.Hour + 1, false},
		"for ever with none":            {0, 1000 * time.Hour, true},
		"by a clock five minutes ahead": {time.Hour, -5 * time.Minute, true},
		"and no further":                {time.Hour, -5*time.Minute - 1, false},
	} {
		if fresh(config.Check{Lasts: c.lasts}, pass, noon.Add(c.age)) != c.want {
			t.Errorf("%s: want %v", fact, c.want)
		}
	}
}

func TestAPassTellsItsTests(t *testing.T) {
	for counted, want := range map[report.Counted]string{
		{Passed: 1}: "1 test", {Passed: 3, Skipped: 1}: "3 tests, 1 skipped",
	} {
		same(t, describePass([]receipt.Receipt{{Evidence: report.Evidence{Started: noon, Seconds: 1.26, Counted: &counted}}}),
			"2026-03-01 12:00 UTC, 1.3 s, "+want)
	}
}

func TestARunOnNoOneVersionIsFailedOnlyIfItWasRed(t *testing.T) {
	for fact, c := range map[string]struct {
		outcome receipt.Outcome
		code    *int
		want    string
	}{
		"cut off":                  {receipt.Void, nil, stale},
		"green":                    {receipt.Void, new(0), stale},
		"red":                      {receipt.Void, new(1), failed},
		"red by its runner's word": {receipt.Failed, new(0), failed},
	} {
		if got := statusOfVoid(receipt.Receipt{
			Outcome: c.outcome, Evidence: report.Evidence{ExitCode: c.code},
		}); got != c.want {
			t.Errorf("%s: got %s", fact, got)
		}
	}
}

func TestAHistoryGivesAStatus(t *testing.T) {
	ten := strings.Repeat("p", 10)
	for _, c := range []struct {
		history string
		runs    int
		want    string
	}{
		{"", 1, ""}, {"p", 1, passed}, {"f", 1, failed}, {"ff", 1, failed}, {"e", 1, empty}, {"s", 1, skipped},
		{"v", 1, stale},
		{"pf", 1, flaky}, {"fp", 1, flaky}, {"pfp", 1, flaky}, {"f" + ten[1:], 1, flaky}, {"f" + ten, 1, passed},
		{"f" + ten + "f", 1, flaky},
		{"f" + ten, 11, flaky}, {"f" + ten + "p", 11, passed}, {"fpppppfppppp", 1, flaky}, {"f" + ten + "ep", 1, passed},
		{"fvvvvvsssssp", 1, flaky},
		{"ep", 1, passed}, {"pe", 1, empty}, {"fe", 1, empty}, {"ef", 1, failed}, {"fs", 1, failed}, {"ps", 1, passed},
		{"sp", 1, passed}, {"pv", 1, passed},
		{"pp", 3, stale}, {"ppp", 3, passed}, {"ppep", 3, stale}, {"pps", 3, skipped},
		{"o", 1, stale}, {"n", 1, stale}, {"op", 1, passed}, {"op", 2, stale}, {"os", 1, skipped},
		{"f" + ten + "o", 1, stale},
		{"P", 1, stale}, {"pP", 1, stale}, {"Pp", 1, passed}, {"F", 1, failed}, {"Fp", 1, flaky}, {"fpppppPpppp", 1, flaky},
		{"pE", 1, empty},
	} {
		if got := historyFrom(t, c.history).status(config.Check{Name: "c", Runs: &c.runs, Lasts: time.Hour},
			noon); got.Status != c.want {
			t.Errorf("%q with runs = %d: got %q (%s); want %q", c.history, c.runs, got.Status, got.Reason, c.want)
		}
	}
}
