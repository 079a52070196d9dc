package writtenlines

import (
	"slices"
	"strings"
)

// leastMoved is how many lines with words in them make a block that can be
// recognised elsewhere. Fewer, such as an error check, are written anew all the time.
const leastMoved = 3

// match returns how many lines at the start of each list hold the same code, or zeros.
// They are more than one where a statement is wrapped in another way.
func match(before, after []line) (old, now int) {
	if before[0].Tokens == "" || after[0].Tokens == "" {
		return 0, 0
	} else if before[0].text == after[0].text {
		return 1, 1
	}
	x, y := before[0].Tokens, after[0].Tokens
	for old, now = 1, 1; x != y; {
		switch {
		case strings.HasPrefix(y, x) && old < len(before) && before[old].changed:
			x, y, old = before[old].Tokens, y[len(x):], old+1
		case strings.HasPrefix(x, y) && now < len(after) && after[now].changed:
			x, y, now = x[len(y):], after[now].Tokens, now+1
		default:
			return 0, 0
		}
	}
	return old, now
}

// A pair is some lines from each side that hold the same code.
type pair struct{ before, after []line }

func (p pair) settle() {
	for _, lines := range [][]line{p.before, p.after} {
		for i := range lines {
			lines[i].changed = false
		}
	}
}

// pairReplaced pairs each added line of a hunk that takes the place of an equal one.
func pairReplaced(removed, added []line) {
	for i := 0; i < len(added); i++ {
		// A match further on is more likely a similar line in code that was rewritten.
		for at, passed := 0, 0; at < len(removed) && passed <= leastMoved; at++ {
			if old, now := match(removed[at:], added[i:]); old > 0 {
				pair{removed[at:][:old], added[i:][:now]}.settle()
				removed[at].twin, added[i].twin = &added[i], &removed[at]
				removed, i = removed[at+old:], i+now-1
				break
			} else if removed[at].Tokens != "" && !added[i].words {
				break
			} else if removed[at].words {
				passed++
			}
		}
	}
}

// pairMoved pairs the added lines that were removed elsewhere, as part of a
// block that is long enough or starts a declaration. A copy is no move.
func pairMoved(files []file) {
	firstToken := func(l line) string { return l.Tokens[:strings.IndexByte(l.Tokens, 0)+1] }
	removed := map[string][][]line{} // the rest of a file, from each removed line on
	for _, f := range files {
		for i, l := range f.before {
			if l.changed && l.words {
				removed[firstToken(l)] = append(removed[firstToken(l)], f.before[i:])
			}
		}
	}
	for _, f := range files {
		for i := range f.after {
			if !f.after[i].changed {
				continue
			}
			var longest []pair
			for _, old := range removed[firstToken(f.after[i])] {
				if block := movedBlock(old, f.after[i:]); len(block) > len(longest) {
					longest = block
				}
			}
			for _, p := range longest {
				p.settle()
			}
		}
	}
}

// movedBlock returns the changed lines among the equal ones at the start of both, or none if they are too few.
func movedBlock(before, after []line) (block []pair) {
	if !before[0].changed {
		return nil
	}
	declares, shift, words := before[0].Declares && after[0].Declares, after[0].Depth-before[0].Depth, 0
	for len(before) > 0 && len(after) > 0 {
		old, now := match(before, after)
		if before[0].Tokens == "" {
			old = 1
		} else if after[0].Tokens == "" {
			now = 1
		} else if old == 0 || after[0].Depth > 0 && after[0].Depth-before[0].Depth != shift {
			break
		} else if before[0].changed && after[0].changed {
			if block = append(block, pair{before[:old], after[:now]}); after[0].words {
				words++
			}
		}
		before, after = before[old:], after[now:]
	}
	if words < leastMoved && !declares {
		return nil
	}
	return block
}

// markRegrouped marks the lines that are indented in another way, where that puts them in or out of a block which was
// there already. The whole body of a block that comes or goes is only wrapped or unwrapped.
func (f file) markRegrouped() {
	link := func(lines []line) {
		var open []*line
		for i := range lines {
			l := &lines[i]
			if l.Depth == 0 {
				continue
			}
			for len(open) > 0 && open[len(open)-1].Depth >= l.Depth {
				open = open[:len(open)-1]
			}
			if len(open) > 0 {
				l.header = open[len(open)-1]
			}
			if open = append(open, l); l.header != nil && l.twin != nil {
				l.header.shifts = append(l.header.shifts, l.twin.Depth-l.Depth)
			}
		}
	}
	link(f.before)
	link(f.after)
	for i := range f.after {
		l := &f.after[i]
		if old := l.twin; old != nil && old.Depth != l.Depth {
			kept, was := l.keptHeader(), old.keptHeader()
			sameBlock := kept == nil && was == nil || kept != nil && was != nil && kept.twin == was
			l.changed = l.changed || !sameBlock || l.leavesSiblings() || old.leavesSiblings()
		}
	}
}

// keptHeader returns the nearest line that opens a block round this one, and that both sides have; or nil.
func (l *line) keptHeader() *line {
	h := l.header
	for h != nil && h.twin == nil {
		h = h.header
	}
	return h
}

// leavesSiblings reports whether a line's header is on one side only, and the lines under it do not shift together.
func (l *line) leavesSiblings() bool {
	h := l.header
	return h != nil && h.twin == nil && slices.Min(h.shifts) != slices.Max(h.shifts)
}
