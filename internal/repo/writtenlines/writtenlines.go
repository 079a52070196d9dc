// Package writtenlines tells which of the changed lines of a branch were written. A line
// that only moved, or whose spacing changed, is not among them.
package writtenlines

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// Lines holds the numbers of the written lines, by file.
type Lines map[string]map[int]bool

// A Syntax is what has to be known of the languages of the files.
type Syntax interface {
	// Indents reports whether a line's indentation says which block it is in.
	Indents(file string) bool
	// IsComment is asked of a line that has no space around it.
	IsComment(line string) bool
	// Inactive returns the lines of a text, counted from 0, that may look like code and are none of the program's.
	Inactive(file string, text []byte) map[int]bool
}

// leastMoved is how many lines with words in them make a block that can be
// recognised elsewhere. Fewer, such as an error check, are written anew all the time.
const leastMoved = 3

// A line is one of a file's, before or after the change.
type line struct {
	text    string // see normalize
	words   bool   // it has some, and is no comment
	top     bool   // it is not indented
	changed bool   // removed or added, and not yet paired with a line on the other side
}

type file struct {
	name          string
	before, after []line
}

// Written finds the written lines of some changes. Read returns a file's new text.
func Written(changes []workspace.Change, read func(file string) []byte, syntax Syntax) Lines {
	var files []file
	for _, c := range changes {
		var text []byte
		if c.New != "" && !c.Link && !c.Nested {
			text = read(c.New)
		}
		if c.Whole() || len(c.Hunks) > 0 {
			files = append(files, compare(c, text, syntax))
		}
	}
	pairMoved(files)
	written := Lines{}
	for _, f := range files {
		for i, l := range f.after {
			if !l.changed || l.text == "" {
				continue
			} else if written[f.name] == nil {
				written[f.name] = map[int]bool{}
			}
			written[f.name][i+1] = true
		}
	}
	return written
}

// compare marks the changed lines of one file. A line that has become active is among them, though no diff shows it.
func compare(c workspace.Change, text []byte, syntax Syntax) file {
	indents := syntax.Indents(c.New)
	f := file{name: c.New, before: split(c.Before, indents, syntax), after: split(text, indents, syntax)}
	name := cmp.Or(c.New, c.Old)
	wasInactive, isInactive := syntax.Inactive(name, c.Before), syntax.Inactive(name, text)
	for i := range f.before {
		if wasInactive[i] { // no code may be paired with it
			f.before[i].text, f.before[i].words = "", false
		}
	}
	hunks := c.Hunks
	if c.Whole() || !f.fits(hunks) {
		hunks = []workspace.Hunk{{OldFrom: 1, OldTo: len(f.before) + 1, NewFrom: 1, NewTo: len(f.after) + 1}}
	}
	next, shift := 0, 0 // the first line after the last hunk, and how far down it used to be
	markActivated := func(end int) {
		for i := next; i < end; i++ {
			f.after[i].changed = wasInactive[i+shift] && !isInactive[i]
		}
	}
	for _, h := range hunks {
		markActivated(h.NewFrom - 1)
		markReplaced(f.before[h.OldFrom-1:h.OldTo-1], f.after[h.NewFrom-1:h.NewTo-1])
		next, shift = h.NewTo-1, h.OldTo-h.NewTo
	}
	markActivated(len(f.after))
	return f
}

// fits reports whether some hunks could be those of the file. They are not if it has been edited since git read it.
func (f file) fits(hunks []workspace.Hunk) bool {
	last := hunks[len(hunks)-1]
	rest := len(f.after) + 1 - last.NewTo
	return rest >= 0 && rest == len(f.before)+1-last.OldTo
}

func split(text []byte, indents bool, syntax Syntax) (lines []line) {
	for raw := range strings.Lines(string(text)) {
		l := line{text: normalize(raw)}
		l.words = strings.ContainsFunc(l.text, unicode.IsLetter) && !syntax.IsComment(l.text)
		l.top = l.words && raw[0] == l.text[0]
		if indents && l.text != "" {
			l.text = raw[:len(raw)-len(strings.TrimLeft(raw, " \t"))] + l.text
		}
		lines = append(lines, l)
	}
	return lines
}

// markReplaced marks the lines of a hunk as changed, except each added one that takes the place of an equal one.
func markReplaced(removed, added []line) {
	for i := range removed {
		removed[i].changed = true
	}
	for i := range added {
		at := findNear(removed, added[i])
		added[i].changed = at < 0
		if at >= 0 {
			removed[at].changed = false
			removed = removed[at+1:]
		}
	}
}

// findNear returns the place of a line among the first few, or -1. A match further on is more likely
// a similar line in code that was rewritten.
func findNear(lines []line, wanted line) int {
	passed := 0
	for i := 0; wanted.words && i < len(lines) && passed <= leastMoved; i++ {
		if lines[i].text == wanted.text {
			return i
		} else if lines[i].words {
			passed++
		}
	}
	return -1
}

// pairMoved pairs the added lines that were removed elsewhere, as part of a
// block that is long enough or starts a declaration. A copy is no move.
func pairMoved(files []file) {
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

// movedLength returns the number of equal lines at the start of both, or 0 if they are too few to be a move.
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

// normalize returns a line without the spacing that a formatter changes: around
// it, and in runs outside quotes.
func normalize(text string) string {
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
