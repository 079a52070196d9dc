// Package change tells, from a diff, which lines a branch has written. A line
// that only moved, or whose spacing changed, is not among them.
package change

import (
	"bytes"
	"cmp"
	"strings"
	"unicode"

	"github.com/bluekeyes/go-gitdiff/gitdiff"
)

// Lines holds the numbers of the written lines, by file.
type Lines map[string]map[int]bool

// leastMoved is how many lines with words in them make a block that can be
// known again elsewhere. Fewer, such as an error check, are written anew all the time.
const leastMoved = 3

// A line is one of a file's, before or after the change.
type line struct {
	text    string // see squeezed
	words   bool
	top     bool // it is not indented
	changed bool // removed or added, and not yet paired with a line on the other side
}

type file struct {
	name          string
	before, after []line
}

// Parse reads a git diff in which each file is whole, as one hunk.
func Parse(diff []byte) (Lines, error) {
	parsed, _, err := gitdiff.Parse(bytes.NewReader(diff))
	if err != nil {
		return nil, err
	}
	var files []*file
	for _, p := range parsed {
		f, name := &file{name: p.NewName}, cmp.Or(p.NewName, p.OldName)
		for _, hunk := range p.TextFragments {
			f.read(hunk.Lines, dormant(name, hunk.Lines, gitdiff.Line.Old), dormant(name, hunk.Lines, gitdiff.Line.New))
		}
		files = append(files, f)
	}
	pairMoved(files)
	written := Lines{}
	for _, f := range files {
		for i, l := range f.after {
			if l.changed && l.text != "" {
				if written[f.name] == nil {
					written[f.name] = map[int]bool{}
				}
				written[f.name][i+1] = true
			}
		}
	}
	return written, nil
}

// read also pairs each added line with an equal one that it directly replaces.
func (f *file) read(lines []gitdiff.Line, wasDormant, isDormant map[int]bool) {
	unpaired := 0 // the first old line that the next added one could be
	for _, from := range lines {
		l := line{text: squeezed(from.Line), changed: from.Op != gitdiff.OpContext}
		l.words = strings.ContainsFunc(l.text, unicode.IsLetter) && !strings.HasPrefix(l.text, "//")
		l.top = l.words && from.Line[0] == l.text[0]
		if strings.HasSuffix(f.name, ".py") && l.text != "" { // there, it says which block a line is in
			l.text = from.Line[:len(from.Line)-len(strings.TrimLeft(from.Line, " \t"))] + l.text
		}
		if old := l; from.Old() {
			if wasDormant[len(f.before)] {
				old.text, old.words = "", false // so that no code is taken for it
				l.changed = l.changed || !isDormant[len(f.after)]
			}
			f.before = append(f.before, old)
		}
		if from.Op == gitdiff.OpContext {
			unpaired = len(f.before)
		}
		for i := unpaired; from.Op == gitdiff.OpAdd && l.words && l.changed && i < len(f.before); i++ {
			if f.before[i].text == l.text && sameOrder(f.before[unpaired:i]) {
				f.before[i].changed, l.changed, unpaired = false, false, i+1
			}
		}
		if from.New() {
			f.after = append(f.after, l)
		}
	}
}

// sameOrder reports whether so few old lines were passed over that a match is
// the same line, and not a like one in code that was rewritten.
func sameOrder(passed []line) bool {
	words := 0
	for _, l := range passed {
		if l.words {
			words++
		}
	}
	return words <= leastMoved
}

// pairMoved pairs the added lines that were removed elsewhere, as part of a
// block that is long enough or starts a declaration. A copy is no move.
func pairMoved(files []*file) {
	type place struct {
		lines []line
		index int
	}
	removed := map[string][]place{}
	for _, f := range files {
		for i, l := range f.before {
			if l.changed && l.words {
				removed[l.text] = append(removed[l.text], place{f.before, i})
			}
		}
	}
	for _, f := range files {
		for i := range f.after {
			if !f.after[i].changed {
				continue
			}
			var longest []line
			for _, from := range removed[f.after[i].text] {
				if old := from.lines[from.index:]; old[0].changed {
					if n := movedLength(old, f.after[i:]); n > len(longest) {
						longest = old[:n]
					}
				}
			}
			for n := range longest {
				if longest[n].changed && f.after[i+n].changed {
					longest[n].changed, f.after[i+n].changed = false, false
				}
			}
		}
	}
}

// movedLength returns the number of equal lines at the start of both, or 0 if they are too few to tell by.
func movedLength(before, after []line) int {
	n, words := 0, 0
	for ; n < min(len(before), len(after)) && before[n].text == after[n].text; n++ {
		if after[n].words && before[n].changed && after[n].changed {
			words++
		}
	}
	if words < leastMoved && !(before[0].top && after[0].top) {
		return 0
	}
	return n
}

// squeezed returns a line without the spacing that a formatter changes: around
// it, and in runs outside quotes.
func squeezed(text string) string {
	var out strings.Builder
	var quote, last rune
	for _, r := range strings.TrimSpace(text) {
		switch {
		case quote == 0 && unicode.IsSpace(r):
			if r = ' '; last == ' ' {
				continue
			}
		case quote == 0 && strings.ContainsRune("\"'`", r):
			quote = r
		case r == quote && last != '\\':
			quote = 0
		}
		out.WriteRune(r)
		last = r
	}
	return out.String()
}
