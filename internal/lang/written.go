package lang

import (
	"maps"
	"regexp"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/codediff"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
)

// WrittenLines returns the lines of code that some changes have written; see package writtenlines.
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
	s := readChanges(tree, code)
	written := writtenlines.Written(code, tree.Text, s)
	before := layout.Variant{}
	workspace.Undo(before, changes)
	trees := codediff.Trees{Old: tree.With(before), New: tree}
	for now, old := range s.moves.Twins {
		// A diff may line a reformatted function up badly.
		if s.whole(now) == s.whole(old) && !neverBuilt.Match(old.File.Text) {
			for line, last := now.Lines(); line <= last; line++ {
				if now.File.On(line, line+1).From >= now.From && now.File.On(line, line+1).To <= now.To {
					delete(written[now.File.Path], line)
				}
			}
		}
		for _, i := range trees.Rebound(old, now) {
			if written[now.File.Path] == nil {
				written[now.File.Path] = map[int]bool{}
			}
			written[now.File.Path][now.File.Tokens[i].Line] = true
		}
	}
	maps.DeleteFunc(written, func(_ string, lines map[int]bool) bool { return len(lines) == 0 })
	return written
}

// lineSyntax is the [writtenlines.Syntax] of all languages.
type lineSyntax struct {
	versions map[[2]string]codediff.Versions // by the two paths
	texts    map[*source.File][]string       // of each token
	moves    *codediff.Moves
}

func readChanges(tree *layout.Layout, changes []workspace.Change) lineSyntax {
	s := lineSyntax{versions: map[[2]string]codediff.Versions{}, texts: map[*source.File][]string{}}
	var files []codediff.Versions
	var edits []codediff.Edit
	for _, c := range changes {
		var v codediff.Versions
		if c.Before != nil {
			v.Old = tree.Parse(c.Old, c.Before)
		}
		if c.New != "" && !c.Link && !c.Nested {
			v.New = tree.Source(c.New)
		}
		s.versions[[2]string{c.Old, c.New}], files = v, append(files, v)
		for _, h := range c.Hunks {
			edits = append(edits, codediff.Edit{
				Old: codediff.OnLines(v.Old, h.OldFrom, h.OldTo), New: codediff.OnLines(v.New, h.NewFrom, h.NewTo),
			})
		}
	}
	s.moves = codediff.FindMoves(files, edits)
	for _, v := range files {
		for _, f := range []*source.File{v.Old, v.New} {
			if f != nil {
				s.texts[f] = s.moves.Texts(f, f == v.Old)
			}
		}
	}
	return s
}

// whole is equal for two functions that do the same.
func (s lineSyntax) whole(d *source.Decl) string {
	var key strings.Builder
	for i, t := range d.Tokens() {
		if text := s.texts[d.File][d.From+i]; text != "" {
			key.WriteString(text + "\x00")
		} else if t.Kind == source.Indent {
			key.WriteString(t.Text + "\x00")
		}
	}
	return key.String()
}

func (s lineSyntax) Code(c workspace.Change) (before, after map[int]writtenlines.Code) {
	v := s.versions[[2]string{c.Old, c.New}]
	return s.codeOf(v.Old), s.codeOf(v.New)
}

func (s lineSyntax) codeOf(f *source.File) map[int]writtenlines.Code {
	if f == nil {
		return nil
	}
	lines := map[int]writtenlines.Code{}
	edit := func(line int, change func(*writtenlines.Code)) {
		code := lines[line-1]
		change(&code)
		lines[line-1] = code
	}
	for i, t := range f.Tokens {
		if depth, err := strconv.Atoi(strings.TrimSpace(t.Text)); t.Kind == source.Indent && err == nil {
			edit(t.Line, func(c *writtenlines.Code) { c.Depth = depth + 1 })
		}
		if t.Start == 0 || f.Text[t.Start-1] == '\n' {
			edit(t.Line, func(c *writtenlines.Code) { c.Declares = true })
		}
		// Each line of a long string has its own part of that.
		parts := strings.SplitAfterN(s.texts[f][i], "\n", t.EndLine-t.Line+1)
		for n := 0; n <= t.EndLine-t.Line && parts[0] != ""; n++ {
			edit(t.Line+n, func(c *writtenlines.Code) { c.Tokens += parts[min(n, len(parts)-1)] + "\x00" })
		}
	}
	for d := range f.Root.All() {
		if first, _ := d.Lines(); d.Func {
			edit(first, func(c *writtenlines.Code) { c.Declares = true })
		}
	}
	return lines
}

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
