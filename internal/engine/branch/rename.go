package branch

import (
	"bytes"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A rename gives something that the project declares a name that was free, and leaves the old name unused.
type rename struct {
	old, new string
	language source.Language
	within   *source.Decl // the old function, if the name is one of its own
	member   bool         // it is reached through a dot
}

// findRenames compares the old and new lines of hunks that keep their shape.
func (b *Branch) findRenames() {
	for n, h := range b.Hunks {
		if h.old == nil || h.now == nil {
			continue
		} else if n == 0 || b.Hunks[n-1].File != h.File {
			b.findRenamedDecls(h.old, h.now)
		}
		for i, j := h.removed.From, h.added.From; i < h.removed.To && j < h.added.To; i, j = i+1, j+1 {
			if h.old.At(i) == h.now.At(j) {
				continue
			} else if !h.old.IsWord(i) || !h.now.IsWord(j) {
				break
			}
			if r, ok := renameAt(h, i, j); ok && !slices.Contains(b.renames, r) {
				b.renames = append(b.renames, r)
			}
		}
	}
}

// findRenamedDecls finds those that have only a new name, in hunks of any shape.
func (b *Branch) findRenamedDecls(old, now *source.File) {
	for was := range old.Root.All() {
		if was.Name == "" || was.Role == source.Import || was.Role == source.Hook || now.Lookup(was.Key()) != nil {
			continue
		}
		for is := range now.Root.All() {
			if is.Name == "" || old.Lookup(is.Key()) != nil || is.Parent.Key() != was.Parent.Key() || is.Short() == was.Short() || !was.Func && len(was.Tokens()) < 8 ||
				!slices.EqualFunc(was.Tokens(), is.Tokens(), func(x, y source.Token) bool { return x.Text == y.Text || x.Text == was.Short() && y.Text == is.Short() }) {
				continue
			}
			b.renames = append(b.renames, rename{old: was.Short(), new: is.Short(), language: now.Language, member: was.Name != was.Short() || was.Parent.Parent != nil})
			break
		}
	}
}

func renameAt(h *Hunk, i, j int) (rename, bool) {
	was, is := h.old.Around(h.old.Tokens[i].Line), h.now.Around(h.now.Tokens[j].Line)
	r := rename{old: h.old.At(i), new: h.now.At(j), language: h.now.Language}
	has := func(d *source.Decl, name string, member bool) bool {
		for at := d.From; at < d.To; at++ {
			if d.File.At(at) == name && (d.File.At(at-1) == ".") == member {
				return true
			}
		}
		return false
	}
	declares := func(f *source.File, name string) bool {
		return slices.ContainsFunc(slices.Collect(f.Root.All()), func(d *source.Decl) bool { return d.Name == name || slices.Contains(d.Binds, name) })
	}
	field := r.language == source.Go && !was.Func && i > 0 && h.old.Tokens[i-1].Line < h.old.Tokens[i].Line && h.old.Find(was.From, i, "struct") < i
	switch {
	case was.Short() == r.old && is.Short() == r.new:
		r.member = was.Name != r.old || was.Parent.Parent != nil
		return r, h.now.Lookup(was.Key()) == nil && h.old.Lookup(is.Key()) == nil
	case field || h.old.Binds(i) && h.old.At(i-1) == ".":
		r.member = true
		return r, !has(h.now.Root, r.old, true) && !has(h.old.Root, r.new, true)
	case was.Func && is.Func && slices.Contains(append(was.Locals(), was.Parameters()...), r.old), was.Func && r.language == source.Go && i < was.Body && h.old.At(i-1) == "(":
		r.within = was
		return r, !has(is, r.old, false) && !has(was, r.new, false) && !declares(h.old, r.old) && !declares(h.now, r.new)
	}
	return r, false
}

// renaming returns the new name of a hunk's old token, or "".
func (b *Branch) renaming(h *Hunk, i int) string {
	for _, r := range b.renames {
		if r.old != h.old.At(i) || r.language != h.old.Language {
			continue
		}
		dotted := h.old.At(i-1) == "."
		if r.within != nil {
			if !dotted && r.within.File == h.old && r.within.From <= i && i < r.within.To {
				return r.new
			}
			continue
		}
		d := h.old.Around(h.old.Tokens[i].Line)
		if !r.member || dotted || h.old.At(i+1) == ":" || !d.Func || i < d.Body && d.Short() == r.old {
			return r.new
		}
	}
	return ""
}

// renamed returns a hunk's old lines with the change's renames made.
func (b *Branch) renamed(h *Hunk) (text []byte) {
	if h.old == nil {
		return nil
	}
	all := lines(h.old.Text)
	at, end := len(bytes.Join(all[:min(h.OldFrom-1, len(all))], nil)), len(bytes.Join(all[:min(h.OldTo-1, len(all))], nil))
	for i := h.removed.From; i < h.removed.To; i++ {
		if name := b.renaming(h, i); name != "" {
			text, at = append(append(text, h.old.Text[at:h.old.Tokens[i].Start]...), name...), h.old.Tokens[i].End
		}
	}
	return append(text, h.old.Text[at:end]...)
}

// Renames reports whether the errors of a build may be about something that the change has renamed or moved.
func (b *Branch) Renames(faults []runner.Failure) bool {
	return slices.ContainsFunc(b.Changes, func(c workspace.Change) bool { return c.Old != c.New && c.Old != "" && c.New != "" }) ||
		slices.ContainsFunc(faults, func(f runner.Failure) bool {
			return slices.ContainsFunc(b.renames, func(r rename) bool { return slices.Contains(source.Words(f.Message), r.new) })
		})
}
