package branch

import (
	"bytes"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Complete adds the hunks that must be taken back with some others: those that close their brackets and,
// where no compiler would tell, those without which a name would be used and not declared.
func (b *Branch) Complete(set []*Hunk) []*Hunk {
	return b.grow(set, func(h *Hunk) func(*Hunk) bool {
		var brought []name
		if !h.Aside { // else they are imports, which stay
			brought = h.brings()
		}
		return func(other *Hunk) bool { return usedIn(brought, other.now, other.added) || other.Restores(h) }
	})
}

// Least is the nearest that a hunk can come to being taken back alone: with the hunks that close its
// brackets, and with those that only bring back imports and declarations for its old lines.
func (b *Branch) Least(h *Hunk) []*Hunk {
	return b.grow([]*Hunk{h}, func(h *Hunk) func(*Hunk) bool {
		return func(other *Hunk) bool { return other.Aside && other.Restores(h) }
	})
}

// Restores reports whether taking the hunk back declares a name that the old lines of another use.
func (h *Hunk) Restores(user *Hunk) bool {
	return source.LanguageOf(h.File) == source.LanguageOf(user.File) && usedIn(h.drops(), user.old, user.removed)
}

// grow adds to a set, until no more come, the hunks that close its brackets and, but for Go, those that a member needs.
func (b *Branch) grow(set []*Hunk, needs func(member *Hunk) func(other *Hunk) bool) []*Hunk {
	set = slices.Clone(set)
	for i := 0; i < len(set); i++ {
		partners := b.brackets(set[i])
		set = b.join(set, func(other *Hunk) bool { return slices.Contains(partners, other) })
		if language := source.LanguageOf(set[i].File); language != source.Go {
			needed := needs(set[i])
			set = b.join(set, func(other *Hunk) bool {
				return other.Used && !other.Inert && source.LanguageOf(other.File) == language && needed(other)
			})
		}
	}
	return set
}

func (b *Branch) join(set []*Hunk, wanted func(*Hunk) bool) []*Hunk {
	for _, h := range b.Hunks {
		if !slices.Contains(set, h) && wanted(h) {
			set = append(set, h)
		}
	}
	return set
}

// brackets returns the hunks that close the brackets which one leaves open, or that open those which it closes.
func (b *Branch) brackets(h *Hunk) (partners []*Hunk) {
	if h.depth() == 0 {
		return nil
	}
	type opening struct {
		*Hunk
		left int // brackets without a partner yet; negative where the change removes them
	}
	var open []opening
	for _, next := range b.Hunks {
		if next.File != h.File {
			continue
		}
		left := next.depth()
		for len(open) > 0 && left*open[len(open)-1].left < 0 {
			last := open[len(open)-1]
			if last.Hunk == h {
				partners = append(partners, next)
			} else if next == h {
				partners = append(partners, last.Hunk)
			}
			if sum := left + last.left; sum*last.left > 0 {
				open[len(open)-1].left, left = sum, 0
			} else {
				open, left = open[:len(open)-1], sum
			}
		}
		if left != 0 {
			open = append(open, opening{next, left})
		}
	}
	return partners
}

// depth returns how many more brackets are open after the hunk than without it.
func (h *Hunk) depth() int { return depth(h.now, h.added) - depth(h.old, h.removed) }

func depth(f *source.File, s source.Span) (n int) {
	for i := s.From; i < s.To; i++ {
		switch f.At(i) {
		case "(", "[", "{":
			n++
		case ")", "]", "}":
			n--
		}
	}
	return n
}

// Explain adds the hunks that would mend the errors of a build without some others.
func (b *Branch) Explain(set []*Hunk, faults []runner.Failure) []*Hunk {
	taken := slices.Clone(set)
	set = slices.Clone(set)
	for _, fault := range faults {
		if len(fault.Stack) == 0 {
			continue
		}
		place, words := fault.Stack[0], source.Words(fault.Message)
		missed := func(n name) bool {
			if !slices.Contains(words, n.text) {
				return false
			} else if n.reach == local { // only old lines of the same function can miss it
				return slices.ContainsFunc(taken, func(h *Hunk) bool {
					return h.File == place.File && usedIn([]name{n}, h.old, h.removed)
				})
			}
			return n.reach != imported || n.in.File == b.before(place.File)
		}
		set = b.join(set, func(h *Hunk) bool {
			at := h.NewFrom
			for _, above := range taken {
				if above.File == h.File && above.NewFrom < h.NewFrom {
					at += bytes.Count(above.before, []byte("\n")) - (above.NewTo - above.NewFrom)
				}
			}
			there := h.File == place.File && at <= place.Line && place.Line < at+h.NewTo-h.NewFrom
			return !h.Inert && (there || slices.ContainsFunc(h.drops(), missed))
		})
	}
	return b.Complete(set)
}

// Widen adds the other hunks of the same declarations, or else of the same files, or else all.
// That is a guess: most of them may have nothing to do with the set.
func (b *Branch) Widen(set []*Hunk) []*Hunk {
	top := func(h *Hunk) *source.Decl {
		if h.now == nil {
			return nil
		}
		return h.now.Around(h.Line)
	}
	for _, near := range []func(x, y *Hunk) bool{
		func(x, y *Hunk) bool { return top(x) == top(y) },
		func(x, y *Hunk) bool { return x.File == y.File },
		func(x, y *Hunk) bool { return true },
	} {
		wider := b.join(slices.Clone(set), func(h *Hunk) bool {
			return !h.Inert && h.Used && slices.ContainsFunc(set, func(member *Hunk) bool { return near(member, h) })
		})
		if len(wider) > len(set) {
			return b.Complete(wider)
		}
	}
	return set
}
