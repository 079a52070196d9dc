// Package writtenlines tells which of the changed lines of a branch were written. A line
// that is only moved, renamed, indented or wrapped in another way is not among them.
package writtenlines

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// Lines holds the numbers of the written lines, by file.
type Lines map[string]map[int]bool

// Code is what one line holds of the program.
type Code struct {
	// Tokens is equal for lines that do the same, and each token in it ends in a zero byte. A comment has none.
	Tokens string
	// Depth counts from 1 the blocks that the line's indentation puts it in. It is 0 where indentation means nothing.
	Depth    int
	Declares bool // a function starts on it, or it is not indented
}

// A Syntax is what has to be known of the languages of the files. It counts lines from 0.
type Syntax interface {
	// Code reads both versions of a changed file.
	Code(c workspace.Change) (before, after map[int]Code)
	// Inactive returns the lines of a text that may look like code and are none of the program's.
	Inactive(file string, text []byte) map[int]bool
}

// A line is one of a file's, before or after the change.
type line struct {
	Code
	text    string // see normalize
	words   bool   // its code has some
	changed bool   // removed or added, and not yet paired with a line on the other side
	twin    *line  // the same line on the other side, unless it has moved
	header  *line  // that which opens its block, where indentation tells
	shifts  []int  // for a header, how much deeper the twins of the lines under it are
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
		f.markRegrouped()
		for i, l := range f.after {
			if !l.changed || l.Tokens == "" {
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
	old, now := syntax.Code(c)
	f := file{name: c.New, before: split(c.Before, old), after: split(text, now)}
	name := cmp.Or(c.New, c.Old)
	wasInactive, isInactive := syntax.Inactive(name, c.Before), syntax.Inactive(name, text)
	for i := range f.before {
		if wasInactive[i] { // no code may be paired with it
			f.before[i] = line{}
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
			f.after[i].twin, f.before[i+shift].twin = &f.before[i+shift], &f.after[i]
		}
	}
	for _, h := range hunks {
		markActivated(h.NewFrom - 1)
		removed, added := f.before[h.OldFrom-1:h.OldTo-1], f.after[h.NewFrom-1:h.NewTo-1]
		for _, lines := range [][]line{removed, added} {
			for i := range lines {
				lines[i].changed = true
			}
		}
		pairReplaced(removed, added)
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

func split(text []byte, code map[int]Code) (lines []line) {
	for raw := range strings.Lines(string(text)) {
		own := code[len(lines)]
		words := strings.ContainsFunc(own.Tokens, unicode.IsLetter)
		lines = append(lines, line{Code: own, text: normalize(raw), words: words})
	}
	return lines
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
