package prove

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestANeverRedTestFailsAChangeOnlyIfItNamesChangedCode(t *testing.T) {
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
		test string
		fix  bool
		want report.Level
	}{
		{"test_aimed", false, report.LevelFail}, {"test_other", false, report.LevelNote}, {"test_other", true, report.LevelFail},
	} {
		x, r := newFixture("pytest", lib("1")+"\n", lib("2")+tests), report.New("check")
		x.as(proven, "test_proof")
		r.Findings = []report.Finding{{Kind: neverRed, Level: report.LevelFail, Tests: []string{x.as(neverRed, c.test).name}}}
		if x.SetLevels(r, c.fix); r.Findings[0].Level != c.want {
			t.Errorf("%+v: got %s", c, r.Findings[0].Level)
		}
	}
}
