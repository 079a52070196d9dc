package branch

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// maxShownLines bounds each side of a hunk in a finding.
const maxShownLines = 40

// A numbered line is one of a file's.
type numbered struct {
	number int
	text   string
}

// changedLines returns a hunk's old and new lines, less those that are only realigned. If that is all, it keeps them.
func (h *Hunk) changedLines() (before, after []numbered) {
	read := func(f *source.File, from, to int) (list []numbered, keys []string) {
		if f == nil {
			return nil, nil
		}
		all := lines(f.Text)
		for n := from; n < to && n <= len(all); n++ {
			line := strings.TrimRight(string(all[n-1]), "\r\n")
			own := f.On(n, n+1)
			key := strings.Join(strings.Fields(line), " ")
			for _, t := range f.Tokens[own.From:own.To] {
				if t.Kind == source.String { // its spaces count
					key += t.Text
				}
			}
			list, keys = append(list, numbered{n, line}), append(keys, key)
		}
		return list, keys
	}
	old, oldKeys := read(h.edit.Old.File, h.OldFrom, h.OldTo)
	now, newKeys := read(h.edit.New.File, h.NewFrom, h.NewTo)
	next := 0 // the first old line after the last pair
	for i, key := range newKeys {
		at := slices.Index(oldKeys[next:], key)
		// A bracket or a blank line is a pair only beside another, or at the start.
		isApart := at > 0 || len(after) > 0 && after[len(after)-1] == now[i-1]
		if at < 0 || isApart && !strings.ContainsFunc(key, unicode.IsLetter) {
			after = append(after, now[i])
		} else {
			before, next = append(before, old[next:next+at]...), next+at+1
		}
	}
	if before = append(before, old[next:]...); len(before)+len(after) == 0 {
		return old, now
	}
	return before, after
}

// Lines returns its old and its new lines, to show.
func (h *Hunk) Lines() (before, after []string) {
	show := func(all []numbered, from int) []string {
		list := []string{}
		for _, l := range all {
			if l.number >= from && len(list) < maxShownLines {
				list = append(list, l.text)
			}
		}
		return list
	}
	old, now := h.changedLines()
	return show(old, 0), show(now, h.Line)
}

// Key tells a hunk from the others of its file by its code and its function, and not by its lines or their layout.
func (b *Branch) Key(h *Hunk) string {
	describe := func(h *Hunk) string {
		function := ""
		if f := h.edit.New.File; f != nil {
			function = f.Around(h.Line).Name
		}
		return fmt.Sprintf("%q %q %q", function, source.Key(h.edit.Old.Tokens()), source.Key(h.edit.New.Tokens()))
	}
	key, earlier := describe(h), 0
	for _, other := range b.Hunks {
		if other.File == h.File && other.NewFrom < h.NewFrom && describe(other) == key {
			earlier++
		}
	}
	return fmt.Sprint(key, earlier)
}
