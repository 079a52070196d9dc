// Package analysistest holds findings to expectations that are written beside the code, in a comment of any language:
//
//	if Acquire() != nil { // want inert-result! `Host`
//
// That asks for one finding of that kind on that line. With "!" it must fail, and otherwise be a note.
// Its message must match the pattern, if there is one. A finding that nothing asks for fails the test too.
package analysistest

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/report"
)

var expectation = regexp.MustCompile("\\bwant ([a-z-]+)(!?)(?: `([^`]*)`)?")

// Check compares findings with the expectations in a txtar archive.
func Check(t *testing.T, archive string, findings []report.Finding) {
	t.Helper()
	surplus := slices.Clone(findings)
	for _, file := range txtar.Parse([]byte(archive)).Files {
		for i, line := range strings.Split(string(file.Data), "\n") {
			for _, want := range expectation.FindAllStringSubmatch(line, -1) {
				kind, fails, pattern := want[1], want[2] == "!", regexp.MustCompile(want[3])
				at := slices.IndexFunc(surplus, func(f report.Finding) bool {
					return f.File == file.Name && f.Line == i+1 && f.Kind == kind &&
						(f.Level == report.LevelFail) == fails && pattern.MatchString(f.Message)
				})
				if at < 0 {
					t.Errorf("%s:%d: no finding for: %s", file.Name, i+1, want[0])
				} else {
					surplus = slices.Delete(surplus, at, at+1)
				}
			}
		}
	}
	for _, f := range surplus {
		t.Errorf("%s:%d: unwanted %s (%s): %s", f.File, f.Line, f.Kind, f.Level, f.Message)
	}
}
