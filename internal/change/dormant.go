package change

import (
	"go/scanner"
	"go/token"
	"regexp"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

var neverBuilt = regexp.MustCompile(`(?m)^//go:build ignore\s*$`)

// dormant returns, counted from 0, the lines of one version of a Go file that
// are no code of the product: those in a comment or a long string, and all
// those of a file that is never built. A line that wakes up is
// new, though a diff shows no change to it.
func dormant(lines []gitdiff.Line, inVersion func(gitdiff.Line) bool) map[int]bool {
	var source []byte
	asleep := map[int]bool{}
	for _, l := range lines {
		if inVersion(l) {
			source, asleep[len(asleep)] = append(source, l.Line...), true
		}
	}
	if neverBuilt.Match(source) {
		return asleep
	}
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, source, nil, 0)
	for pos, tok, _ := s.Scan(); tok != token.EOF; pos, tok, _ = s.Scan() {
		if tok != token.SEMICOLON {
			delete(asleep, file.PositionFor(pos, false).Line-1)
		}
	}
	for i, line := range strings.Split(string(source), "\n") {
		if text := strings.TrimSpace(line); text == "" || strings.HasPrefix(text, "//") {
			delete(asleep, i) // these read the same either way, and are part of a block that moves
		}
	}
	return asleep
}
