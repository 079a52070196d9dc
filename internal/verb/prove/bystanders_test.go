package prove

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestANeverRedTestFailsAChangeOnlyIfItNamesChangedCodeWithNoProof(t *testing.T) {
	const tests = `
def test_proof(): assert Box().size() == 2
def test_aimed(): assert Box().size()
def test_other(): assert Box().weight() and other()
`
	lib := func(size string) string {
		return "\n-- lib.py --\ndef other(): return 1\nclass Box:\n    def weight(self): return 1\n" +
			"    def size(self): return " + size + "\n-- test_a.py --"
	}
	for _, c := range []struct {
		test, pinnedBy string
		fix, unrun     bool
		want           report.Level
	}{
		{test: "test_aimed", want: report.LevelFail},
		{test: "test_other", want: report.LevelNote},
		{test: "test_other", fix: true, want: report.LevelFail},
		{test: "test_aimed", pinnedBy: "test_proof", want: report.LevelNote},
		{test: "test_aimed", pinnedBy: "test_other", want: report.LevelFail},
		{test: "test_aimed", pinnedBy: "test_proof", unrun: true, want: report.LevelFail},
		{test: "test_aimed", pinnedBy: "test_proof", fix: true, want: report.LevelFail},
	} {
		x, r := newFixture("pytest", lib("1")+"\n", lib("2")+tests), report.New("check")
		x.as(proven, "test_proof")
		test := x.as(neverRed, c.test)
		if c.unrun {
			test.onOld.Runs = 0
		}
		r.Hunks = []report.Hunk{{File: "lib.py", Line: 4, PinnedBy: []string{"test_a.py::" + c.pinnedBy}}}
		r.Findings = []report.Finding{{Kind: neverRed, Level: report.LevelFail, Tests: []string{test.name}}}
		if x.SetLevels(r, c.fix); r.Findings[0].Level != c.want {
			t.Errorf("%+v: got %s", c, r.Findings[0].Level)
		}
	}
}
