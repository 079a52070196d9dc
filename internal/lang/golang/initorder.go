package golang

import (
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
)

var runsAtStart = regexp.MustCompile(`(?m)^(func init\(|var _ += .*\()`)

// mayReorder reports whether two of the user's packages in a suite run code for its effect as they start.
// Go initialises a package as soon as its imports are ready, so one that gains an import may fall behind another.
// Known keeps the answer for each package.
func mayReorder(s *load.Suite, known map[*load.Unit]bool) bool {
	n := 0
	for _, u := range s.Units {
		if _, done := known[u]; !done {
			known[u] = !u.Fixed && slices.ContainsFunc(u.Files, hasStartingCode)
		}
		if known[u] {
			n++
		}
	}
	return n > 1
}

func hasStartingCode(path string) bool {
	if !strings.HasSuffix(path, ".go") {
		return false
	}
	text, err := os.ReadFile(path)
	return err != nil || runsAtStart.Match(text)
}
