package branch

import (
	"bytes"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/runner"
	"github.com/plumbline-dev/plumbline/internal/source"
)

// Complete adds the hunks that must be taken back with some others: those that
// close their brackets and, where no compiler would tell, those that share a new or a lost name.
func (b *Branch) Complete(set []*Hunk) []*Hunk {
	set = slices.Clone(set)
	for i := 0; i < len(set); i++ {
		h := set[i]
		if source.LanguageOf(h.File) != source.Go {
			fresh, used := h.declares(h.now, h.added, h.old), words(h.old, h.removed)
			set = b.join(set, func(other *Hunk) bool {
				return other.Used && !other.Inert && source.LanguageOf(other.File) == source.LanguageOf(h.File) &&
					(fresh.meets(words(other.now, other.added), h, other) || other.declares(other.old, other.removed, other.now).meets(used, other, h))
			})
		}
		balance := 0
		for _, member := range set {
			if member.File == h.File {
				balance += depth(member.now, member.added) - depth(member.old, member.removed)
			}
		}
		if next := slices.IndexFunc(b.Hunks, func(other *Hunk) bool {
			return other.File == h.File && !slices.Contains(set, other) && (balance > 0) == (other.NewFrom > h.NewFrom) &&
				balance*(depth(other.now, other.added)-depth(other.old, other.removed)) < 0
		}); next >= 0 && i == len(set)-1 {
			set = append(set, b.Hunks[next])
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

func words(f *source.File, s source.Span) (names []string) {
	for i := s.From; i < s.To; i++ {
		names = append(names, f.Mentions(i)...)
	}
	return names
}

// declared holds names, and for each whether other files can see it.
type declared map[string]bool

func (d declared) meets(names []string, owner, user *Hunk) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		shared, ok := d[name]
		return ok && (shared || owner.File == user.File)
	})
}

// declares returns the names that a side of a hunk brings in, and that the same code lacks on the other side.
func (h *Hunk) declares(f *source.File, s source.Span, other *source.File) declared {
	names := declared{}
	for i := s.From; i < s.To; i++ {
		if !f.IsWord(i) {
			continue
		}
		name, d := f.At(i), f.Around(f.Tokens[i].Line)
		parameter := i < d.Body && slices.Contains(d.Parameters(), name)
		member := f.Language == source.Go && (!d.Func || i < d.Body)
		if !f.Binds(i) && !slices.Contains(d.Binds, name) && !parameter && !member {
			continue
		}
		local := d.Func && name != d.Short() && f.At(i-1) != "."
		var scope *source.Decl
		if other != nil {
			if scope = other.Root; local && other.Lookup(d.Key()) != nil {
				scope = other.Lookup(d.Key())
			}
		}
		if scope == nil || !slices.ContainsFunc(scope.Tokens(), func(t source.Token) bool { return t.Text == name }) {
			names[name] = names[name] || (!local || parameter) && d.Role != source.Import
		}
	}
	return names
}

// Explain adds the hunks that would mend the errors of a build without some others.
func (b *Branch) Explain(set []*Hunk, faults []runner.Failure) []*Hunk {
	taken := slices.Clone(set)
	for _, fault := range faults {
		named := source.Words(fault.Message)
		set = b.join(set, func(h *Hunk) bool {
			if h.Inert || len(fault.Stack) == 0 {
				return false
			}
			line, at := fault.Stack[0].Line, h.NewFrom
			for _, above := range taken {
				if above.File == h.File && above.NewFrom < h.NewFrom {
					at += bytes.Count(above.before, []byte("\n")) - (above.NewTo - above.NewFrom)
				}
			}
			return h.File == fault.Stack[0].File && at <= line && line < at+h.NewTo-h.NewFrom ||
				h.declares(h.old, h.removed, h.now).meets(named, h, &Hunk{File: fault.Stack[0].File})
		})
	}
	return b.Complete(set)
}

// Widen adds the other hunks of the same declarations, or else of the same files, or else all.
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
