package writtenlines_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
)

// marked is a syntax in which all that follows a line "off" is inactive.
type marked struct{ text string }

func (m marked) Code(c workspace.Change) (before, after map[int]writtenlines.Code) {
	read := func(text string) map[int]writtenlines.Code {
		all := map[int]writtenlines.Code{}
		for i, line := range strings.Split(text, "\n") {
			code := writtenlines.Code{}
			for word := range strings.FieldsSeq(line) {
				code.Tokens += word + "\x00"
			}
			if c.New == "indented" {
				code.Depth = 1 + len(line) - len(strings.TrimLeft(line, " "))
			}
			all[i] = code
		}
		return all
	}
	return read(string(c.Before)), read(m.text)
}

func (marked) Inactive(_ string, text []byte) map[int]bool {
	inactive := map[int]bool{}
	for i, line := range strings.Split(string(text), "\n") {
		inactive[i] = inactive[i-1] || line == "off"
	}
	return inactive
}

func TestWrittenLinesFollowTheHunksAndTheSyntax(t *testing.T) {
	edit := func(file, before string, hunks ...workspace.Hunk) workspace.Change {
		return workspace.Change{Old: file, New: file, Before: []byte(before), Hunks: hunks}
	}
	first := workspace.Hunk{OldFrom: 1, OldTo: 2, NewFrom: 1, NewTo: 2}
	second := workspace.Hunk{OldFrom: 2, OldTo: 3, NewFrom: 2, NewTo: 3}
	firstGone := workspace.Hunk{OldFrom: 1, OldTo: 2, NewFrom: 1, NewTo: 1}
	for fact, c := range map[string]struct {
		change     workspace.Change
		text, want string
	}{
		"an edit":                 {edit("f", "a\nb\n", first), "c\nb\n", "map[f:map[1:true]]"},
		"indentation":             {edit("f", "a\nb\n", first), " a\nb\n", "map[]"},
		"indentation that counts": {edit("indented", "a\nb\n", second), "a\n b\n", "map[indented:map[2:true]]"},
		"lines become active":     {edit("f", "off\na\nb\n", firstGone), "a\nb\n", "map[f:map[1:true 2:true]]"},
		"an edit since the diff":  {edit("f", "a\nb\n", first), "c\nb\nd\n", "map[f:map[1:true 3:true]]"},
		"a file cut since":        {edit("f", "a\nb\n", first), "", "map[]"},
		"no hunks":                {edit("f", "a\n"), "a\n", "map[]"},
		"a new file":              {workspace.Change{New: "f"}, "a\n\nb", "map[f:map[1:true 3:true]]"},
		"a new link":              {workspace.Change{New: "f", Special: true, Link: true}, "a\n", "map[]"},
		"a link becomes a file":   {workspace.Change{Old: "f", New: "f", Special: true}, "a\n", "map[f:map[1:true]]"},
	} {
		read := func(string) []byte { return []byte(c.text) }
		if got := fmt.Sprint(writtenlines.Written([]workspace.Change{c.change}, read, marked{c.text})); got != c.want {
			t.Errorf("%s: got %s, want %s", fact, got, c.want)
		}
	}
}
