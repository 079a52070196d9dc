package lang

import (
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
)

// WrittenLines returns the lines of code that some changes have written; see package change.
// The tests of a compiled package are left out, so that code which is moved out of one is new.
func WrittenLines(tree *layout.Layout, changes []workspace.Change) writtenlines.Lines {
	isCode := func(file string) bool { return Of(file) != nil && !(IsCompiled(file) && tree.IsTest(file)) }
	var code []workspace.Change
	for _, c := range changes {
		switch was, is := isCode(c.Old), isCode(c.New); {
		case was && is:
			code = append(code, c)
		case was:
			code = append(code, workspace.Change{Old: c.Old, Before: c.Before})
		case is:
			code = append(code, workspace.Change{New: c.New, Link: c.Link, Nested: c.Nested})
		}
	}
	return writtenlines.Written(code, tree.Text, lineSyntax{})
}

// lineSyntax is the [writtenlines.Syntax] of all languages.
type lineSyntax struct{}

func (lineSyntax) Indents(file string) bool   { return source.LanguageOf(file) == source.Python }
func (lineSyntax) IsComment(line string) bool { return strings.HasPrefix(line, "//") }

var neverBuilt = regexp.MustCompile(`(?m)^//go:build ignore\s*$`)

// Inactive returns the lines in a block comment or a long string, and all those of a file that is never built.
func (lineSyntax) Inactive(file string, text []byte) map[int]bool {
	ignored, inactive := neverBuilt.Match(text), map[int]bool{}
	for i, line := range strings.Split(string(text), "\n") {
		line = strings.TrimSpace(line)
		// These read the same either way, and are part of a block that moves.
		neutral := line == "" || strings.HasPrefix(line, "//") || strings.HasPrefix(line, "#")
		inactive[i] = ignored || !neutral
	}
	if ignored {
		return inactive
	}
	for _, t := range source.Scan(file, text) {
		delete(inactive, t.Line-1)
	}
	return inactive
}
