package gotest

import (
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// maxPattern keeps the names of one test's subtests well within what an argument takes.
const maxPattern = 16 << 10

// A slash in a subtest's name starts a level of its own, as it does in a pattern.
var subtestLine = regexp.MustCompile(`--- (PASS|FAIL|SKIP): ([^\s/]+)/([^\s/]+)`)

// Subtests returns, by their test, the subtests of the first level that some
// output names: all under [Verbose], and otherwise those that failed. A test
// with more than a pattern can name has none.
func Subtests(output []byte) map[string][]target.Subtest {
	found, at, size := map[string][]target.Subtest{}, map[[2]string]int{}, map[string]int{}
	for _, match := range subtestLine.FindAllSubmatch(output, -1) {
		event, test, name := string(match[1]), string(match[2]), string(match[3])
		i, known := at[[2]string{test, name}]
		if !known {
			i = len(found[test])
			at[[2]string{test, name}] = i
			found[test] = append(found[test], target.Subtest{Name: name})
			size[test] += len(regexp.QuoteMeta(name) + "|")
		}
		s := &found[test][i]
		s.Failed = s.Failed || event == "FAIL"
	}
	for test := range found {
		if size[test] > maxPattern {
			delete(found, test)
		}
	}
	return found
}
