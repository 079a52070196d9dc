package effects

import (
	"go/token"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

// The names of those whose subtests share nothing start with TestTable.
const tableTests = `package m

var (
	rows  = []row{{1}, {2}}
	cache = New()
	made  = load()
	wide, _ = []row{{1}}, 0
)

func use(r row) { cache.Put(r) }

func TestTableInline(t *testing.T) { for _, r := range []row{{1}} { t.Run("", func(t *testing.T) { f(r) }) } }
func TestTableLocal(t *testing.T) {
	t.Parallel()
	all := map[string]row{}
	for name, r := range all { r := r; t.Run(name, func(t *testing.T) { f(r) }) }
}
func TestTableOfThePackage(t *testing.T) { for _, r := range rows { t.Run("", func(t *testing.T) { f(r) }) } }
func TestTableOfFiles(t *testing.T) {
	files, err := filepath.Glob("*")
	if err != nil { t.Fatal(err) }
	for _, file := range files { t.Run(file, func(t *testing.T) { _, err := f(file); _ = err }) }
}
func TestTableOfNumbers(t *testing.T) {
	const n = 1
	var _ = 0
	_, err := f()
	other = 1
	for i := range 3 { t.Run("", func(t *testing.T) { _, _ = f(i, n, err, other) }) }
}
func TestTableAfterSetUp(tt *testing.T) {
	defer setUp(t.dir)()
	all := []row{{1}}
	tt.Log()
	for _, r := range all { tt.Run("", func(t *testing.T) { f(r) }) }
}

func TestCaptures(t *testing.T) {
	c := New()
	for _, r := range []row{{1}} { t.Run("", func(t *testing.T) { c.Put(r) }) }
}
func TestCapturesVar(t *testing.T) {
	var c Cache
	for _, r := range []row{{1}} { t.Run("", func(t *testing.T) { c.Put(r) }) }
}
func TestRowsShare(t *testing.T) {
	c := New()
	for _, r := range []row{{c}, {c}} { t.Run("", func(t *testing.T) { f(r) }) }
}
func TestRowsAreFilledIn(t *testing.T) {
	all := []row{{}, {}}
	link(all)
	for _, r := range all { t.Run("", func(t *testing.T) { f(r) }) }
}
func TestReadsOtherRows(t *testing.T) {
	all := []row{{}, {}}
	for i := range all { t.Run("", func(t *testing.T) { f(&all[i/2]) }) }
}
func TestHelperShares(t *testing.T) { for _, r := range []row{{1}} { t.Run("", func(t *testing.T) { use(r) }) } }
func TestRowsAreMade(t *testing.T) { for _, r := range load() { t.Run("", func(t *testing.T) { f(r) }) } }
func TestRowsWereMade(t *testing.T) { for _, r := range made { t.Run("", func(t *testing.T) { f(r) }) } }
func TestWorksInTheLoop(t *testing.T) {
	for _, r := range []row{{1}} { c := get(); t.Run("", func(t *testing.T) { c.Put(r) }) }
}
func TestHelperMayRun(t *testing.T) {
	steps(t)
	for _, r := range []row{{1}} { t.Run("", func(t *testing.T) { f(r) }) }
}
func TestRunsBefore(t *testing.T) {
	t.Run("", first)
	for _, r := range []row{{1}} { t.Run("", func(t *testing.T) { f(r) }) }
}
func TestChecksAfter(t *testing.T) { for _, r := range []row{{1}} { t.Run("", func(t *testing.T) { f(r) }) }; check() }
func TestEmpty(t *testing.T) {}
func TestUnnamed(*testing.T) { for _, r := range []row{{1}} { f(r) } }
func TestEmptyLoop(t *testing.T) { for _, r := range []row{{1}} {} }
func TestSharesItsRow(t *testing.T) { for _, r = range []row{{1}} { t.Run("", func(t *testing.T) { f(r) }) } }
func TestEndsOtherwise(t *testing.T) { for _, r := range []row{{1}} { go t.Run("", func(t *testing.T) { f(r) }) } }
func TestReceives(t *testing.T) { for _, r := range []row{{1}} { <-r } }
func TestRunsAnother(t *testing.T) { for _, r := range []row{{1}} { s.Run("", func(t *testing.T) { f(r) }) } }
func TestRunsOddly(t *testing.T) { for _, r := range []row{{1}} { t.Run(pair(r)) } }
func TestRunsByName(t *testing.T) { for _, r := range []row{{1}} { t.Run("", r.test) } }
func TestRenames(t *testing.T) {
	for _, r := range []row{{1}} { c := other; t.Run("", func(t *testing.T) { f(c, r) }) }
}
func TestCopiesAndMore(t *testing.T) {
	for _, r := range []row{{1}} { r, c := r, get(); t.Run("", func(t *testing.T) { f(c, r) }) }
}
func TestCallsInTheLoop(t *testing.T) {
	for _, r := range []row{{1}} { reset(); t.Run("", func(t *testing.T) { f(r) }) }
}
func TestRowsAreDeclared(t *testing.T) {
	var rows []row
	for _, r := range rows { t.Run("", func(t *testing.T) { f(r) }) }
}
func TestRowsComeSecond(t *testing.T) {
	_, all := []row{{1}}, load()
	for _, r := range all { t.Run("", func(t *testing.T) { f(r) }) }
}
func TestRowsAreReplaced(t *testing.T) {
	all := load()
	all, err := []row{{1}}, f()
	for _, r := range all { t.Run("", func(t *testing.T) { f(r) }) }
}
func TestRowsAreOneOfTwo(t *testing.T) { for _, r := range wide { t.Run("", func(t *testing.T) { f(r) }) } }
func TestReadsThePackagesRows(t *testing.T) { for i := range rows { t.Run("", func(t *testing.T) { f(&rows[i/2]) }) } }
`

func TestOnlyRowsThatShareNothingAreATable(t *testing.T) {
	file, err := load.Parse(token.NewFileSet(), "m_test.go", "m_test.go", []byte(tableTests))
	if err != nil {
		t.Fatal(err)
	}
	suite := &load.Suite{Files: []*load.File{file}, Tests: load.TestsIn(file)}
	if len(suite.Tests) != strings.Count(tableTests, "func Test") {
		t.Fatalf("%d tests were found", len(suite.Tests))
	}
	facts := Analyse(&load.Program{Suites: []*load.Suite{suite}}, false)
	for _, test := range suite.Tests {
		if got := facts.IsTable(test); got != strings.HasPrefix(test.Name(), "TestTable") {
			t.Errorf("%s: got %v", test.Name(), got)
		}
	}
}
