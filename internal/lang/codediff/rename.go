package codediff

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A rename gives something that the project declares a name that was free, and leaves the old name unused.
type rename struct {
	old, new string
	language source.Language
	within   *source.Decl // the old function, if the name is one of its own
	member   bool         // it is reached through a dot
}

// Renames are those that a change makes.
type Renames []rename

// FindRenames compares the old and the new lines of a change's edits. Those of one file must be next to each other.
func FindRenames(edits []Edit) (renames Renames) {
	for n, e := range edits {
		old, now := e.Old.File, e.New.File
		if old == nil || now == nil {
			continue
		}
		if n == 0 || edits[n-1].New.File != now {
			renames = append(renames, renamedDecls(old, now)...)
		}
		for i, j := e.Old.From, e.New.From; i < e.Old.To && j < e.New.To; i, j = i+1, j+1 {
			if old.At(i) == now.At(j) {
				continue
			} else if !old.IsWord(i) || !now.IsWord(j) {
				break
			}
			if r, ok := renameAt(old, now, i, j); ok && !slices.Contains(renames, r) {
				renames = append(renames, r)
			}
		}
	}
	return renames
}

// minValueTokens is the size from which two values that are alike are taken for one with a new name.
const minValueTokens = 8

// renamedDecls finds the declarations that have only a new name, in edits of any shape.
func renamedDecls(old, now *source.File) (renames Renames) {
	for before := range old.Root.All() {
		hasName := before.Name != "" && before.Role != source.Import && before.Role != source.Hook
		if !hasName || now.Lookup(before.Key()) != nil || !before.Func && len(before.Tokens()) < minValueTokens {
			continue
		}
		for after := range now.Root.All() {
			if after.Name != "" && old.Lookup(after.Key()) == nil && differOnlyInName(before, after) {
				r := rename{old: before.Short(), new: after.Short(), language: now.Language, member: isMember(before)}
				renames = append(renames, r)
				break
			}
		}
	}
	return renames
}

func differOnlyInName(a, b *source.Decl) bool {
	same := func(x, y source.Token) bool { return x.Text == y.Text || x.Text == a.Short() && y.Text == b.Short() }
	return a.Parent.Key() == b.Parent.Key() && a.Short() != b.Short() && slices.EqualFunc(a.Tokens(), b.Tokens(), same)
}

func isMember(d *source.Decl) bool { return d.Name != d.Short() || d.Parent.Parent != nil }

// renameAt returns the rename that turns an old word into a new one, if that is one.
func renameAt(old, now *source.File, i, j int) (rename, bool) {
	before, after := old.Around(old.Tokens[i].Line), now.Around(now.Tokens[j].Line)
	r := rename{old: old.At(i), new: now.At(j), language: now.Language}
	isGo, startsLine := r.language == source.Go, i > 0 && old.Tokens[i-1].Line < old.Tokens[i].Line
	isField := isGo && !before.Func && startsLine && old.Find(before.From, i, "struct") < i
	isReceiver := isGo && before.Func && i < before.Body && old.At(i-1) == "("
	switch {
	case before.Short() == r.old && after.Short() == r.new:
		r.member = isMember(before)
		return r, now.Lookup(before.Key()) == nil && old.Lookup(after.Key()) == nil
	case isField || old.Binds(i) && old.At(i-1) == ".":
		r.member = true
		return r, !mentions(now.Root, r.old, true) && !mentions(old.Root, r.new, true)
	case isReceiver, before.Func && after.Func && slices.Contains(append(before.Locals(), before.Parameters()...), r.old):
		r.within = before
		clashes := mentions(after, r.old, false) || mentions(before, r.new, false)
		isOwn := isReceiver || slices.Contains(append(after.Locals(), after.Parameters()...), r.new) // and no keyword
		return r, isOwn && !clashes && !declares(old, r.old) && !declares(now, r.new)
	}
	return r, false
}

// mentions reports whether a declaration has a name after a dot, or else one that is not after a dot.
func mentions(d *source.Decl, name string, dotted bool) bool {
	for at := d.From; at < d.To; at++ {
		if d.File.At(at) == name && (d.File.At(at-1) == ".") == dotted {
			return true
		}
	}
	return false
}

func declares(f *source.File, name string) bool {
	for d := range f.Root.All() {
		if d.Name == name || slices.Contains(d.Binds, name) {
			return true
		}
	}
	return false
}

// NewName returns the new name for a token of an old file, or "".
func (renames Renames) NewName(old *source.File, i int) string {
	for _, r := range renames {
		if r.isAt(old, i) {
			return r.new
		}
	}
	return ""
}

// Without returns those that are not among some others.
func (renames Renames) Without(others Renames) Renames {
	return slices.DeleteFunc(slices.Clone(renames), func(r rename) bool { return slices.Contains(others, r) })
}

// Touch reports whether one of them changes a token in a range of an old file.
func (renames Renames) Touch(r Range) bool {
	for i := r.From; i < r.To; i++ {
		if renames.NewName(r.File, i) != "" {
			return true
		}
	}
	return false
}

func (r rename) isAt(old *source.File, i int) bool {
	if r.old != old.At(i) || r.language != old.Language {
		return false
	}
	dotted := old.At(i-1) == "."
	if r.within != nil {
		return !dotted && r.within.File == old && r.within.From <= i && i < r.within.To
	}
	d := old.Around(old.Tokens[i].Line)
	return !r.member || dotted || old.At(i+1) == ":" || !d.Func || i < d.Body && d.Short() == r.old
}

// Apply returns the bytes of an old file from start to end, with the renames made in a range that lies within them.
func (renames Renames) Apply(r Range, start, end int) (text []byte) {
	f := r.File
	for i := r.From; i < r.To; i++ {
		if name := renames.NewName(f, i); name != "" {
			text = append(append(text, f.Text[start:f.Tokens[i].Start]...), name...)
			start = f.Tokens[i].End
		}
	}
	return append(text, f.Text[start:end]...)
}

// NamedIn reports whether a message has one of the new names.
func (renames Renames) NamedIn(message string) bool {
	words := source.Words(message)
	return slices.ContainsFunc(renames, func(r rename) bool { return slices.Contains(words, r.new) })
}
