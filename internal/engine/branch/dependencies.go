package branch

import (
	"bytes"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/codediff"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// WithDependencies adds the hunks that must be reverted with some others: those that close their brackets or finish
// their move and, where no compiler would tell, those without which a name would be used and not declared.
func (b *Branch) WithDependencies(set ...*Hunk) []*Hunk {
	return b.grow(set, func(h *Hunk) func(*Hunk) bool {
		var added []codediff.Name
		if !h.Supporting { // else they are imports, which stay
			added = h.edit.New.NamesNotIn(h.edit.Old.File)
		}
		return func(other *Hunk) bool { return other.edit.New.Uses(added...) || other.Restores(h) }
	})
}

// MinimalSet is the nearest that a hunk can come to being reverted alone: with the hunks that close its
// brackets, and with those that only bring back imports and declarations for its old lines.
func (b *Branch) MinimalSet(h *Hunk) []*Hunk {
	return b.grow([]*Hunk{h}, func(h *Hunk) func(*Hunk) bool {
		return func(other *Hunk) bool { return other.Supporting && other.Restores(h) }
	})
}

// removedNames returns the names that come back when the hunk is reverted.
func (h *Hunk) removedNames() []codediff.Name { return h.edit.Old.NamesNotIn(h.edit.New.File) }

// Restores reports whether reverting the hunk declares a name that the old lines of another use.
func (h *Hunk) Restores(user *Hunk) bool {
	return sameLanguage(h, user) && user.edit.Old.Uses(h.removedNames()...)
}

func sameLanguage(a, b *Hunk) bool { return source.LanguageOf(a.File) == source.LanguageOf(b.File) }

// grow adds to a set, until no more come, the hunks that close its brackets and those that a member needs.
// In a compiled language, the latter are left to [Branch.AddForErrors].
func (b *Branch) grow(set []*Hunk, needs func(member *Hunk) func(other *Hunk) bool) []*Hunk {
	set = slices.Clone(set)
	for i := 0; i < len(set); i++ {
		member, partners := set[i], b.bracketPartners(set[i])
		set = b.add(set, func(other *Hunk) bool { return other == member.otherHalf || slices.Contains(partners, other) })
		if !lang.IsCompiled(member.File) {
			needed := needs(member)
			set = b.add(set, func(other *Hunk) bool {
				return other.matters() && !other.onlyRenames && sameLanguage(member, other) && needed(other)
			})
		}
	}
	return set
}

// add appends the wanted hunks that a set lacks.
func (b *Branch) add(set []*Hunk, wanted func(*Hunk) bool) []*Hunk {
	for _, h := range b.Hunks {
		if !slices.Contains(set, h) && wanted(h) {
			set = append(set, h)
		}
	}
	return set
}

// bracketPartners returns the hunks that close the brackets which one leaves open, or that open those which it closes.
func (b *Branch) bracketPartners(h *Hunk) (partners []*Hunk) {
	if h.edit.OpenBrackets() == 0 {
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
		left := next.edit.OpenBrackets()
		for len(open) > 0 && left*open[len(open)-1].left < 0 {
			last := &open[len(open)-1]
			if last.Hunk == h {
				partners = append(partners, next)
			} else if next == h {
				partners = append(partners, last.Hunk)
			}
			if sum := left + last.left; sum*last.left > 0 {
				last.left, left = sum, 0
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

// AddForErrors adds to some reverted hunks those that the errors of their build point to:
// an error lies in their lines, or is about a name that they remove.
func (b *Branch) AddForErrors(reverted []*Hunk, faults []runner.Failure) []*Hunk {
	set := slices.Clone(reverted)
	for _, fault := range faults {
		if len(fault.Stack) == 0 {
			continue
		}
		place, words := fault.Stack[0], source.Words(fault.Message)
		missed := func(n codediff.Name) bool {
			switch {
			case !slices.Contains(words, n.Text):
				return false
			case n.Scope == codediff.Local: // only old lines of the same function can miss it
				return slices.ContainsFunc(reverted, func(h *Hunk) bool { return h.File == place.File && h.edit.Old.Uses(n) })
			}
			return n.Scope != codediff.Imported || n.In.File == b.before(place.File)
		}
		set = b.add(set, func(h *Hunk) bool {
			return !h.Inert && (h.holds(place, reverted) || slices.ContainsFunc(h.removedNames(), missed))
		})
	}
	return b.WithDependencies(set...)
}

// holds reports whether a line is one of the hunk's, in the code without some other hunks.
func (h *Hunk) holds(place runner.Frame, reverted []*Hunk) bool {
	from := h.NewFrom
	for _, above := range reverted {
		if above.File == h.File && above.NewFrom < h.NewFrom {
			from += bytes.Count(above.oldText, []byte("\n")) - (above.NewTo - above.NewFrom)
		}
	}
	return h.File == place.File && from <= place.Line && place.Line < from+h.NewTo-h.NewFrom
}

// AddNeighbours adds the other hunks of the same declarations, or else of the same files, or else all.
// That is a guess: most of them may have nothing to do with the set.
func (b *Branch) AddNeighbours(set []*Hunk) []*Hunk {
	declaration := func(h *Hunk) *source.Decl {
		if h.edit.New.File == nil {
			return nil
		}
		return h.edit.New.File.Around(h.Line)
	}
	for _, near := range []func(x, y *Hunk) bool{
		func(x, y *Hunk) bool { return declaration(x) == declaration(y) },
		func(x, y *Hunk) bool { return x.File == y.File },
		func(x, y *Hunk) bool { return true },
	} {
		wider := b.add(slices.Clone(set), func(h *Hunk) bool {
			return h.matters() && slices.ContainsFunc(set, func(member *Hunk) bool { return near(member, h) })
		})
		if len(wider) > len(set) {
			return b.WithDependencies(wider...)
		}
	}
	return set
}
