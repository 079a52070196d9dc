package change

import (
	"regexp"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

var neverBuilt = regexp.MustCompile(`(?m)^//go:build ignore\s*$`)

// dormant returns, counted from 0, the lines of one version of a file that
// are no code of the product: those in a comment or a long string, and all
// those of a file that is never built. A line that wakes up is
// new, though a diff shows no change to it.
func dormant(name string, lines []gitdiff.Line, inVersion func(gitdiff.Line) bool) map[int]bool {
	var text []byte
	asleep := map[int]bool{}
	for _, l := range lines {
		if inVersion(l) {
			text, asleep[len(asleep)] = append(text, l.Line...), true
		}
	}
	if neverBuilt.Match(text) {
		return asleep
	}
	for _, t := range source.Parse(name, text).Tokens {
		delete(asleep, t.Line-1)
	}
	for i, line := range strings.Split(string(text), "\n") {
		if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#") {
			delete(asleep, i) // these read the same either way, and are part of a block that moves
		}
	}
	return asleep
}
