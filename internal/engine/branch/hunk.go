package branch

import (
	"bytes"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Hunk is a run of changed lines of production code. A new file is one.
type Hunk struct {
	workspace.Hunk
	File string
	Line int // its first line of code
	// Inert is set if it only changes comments, formatting, types or names, or moves whole declarations.
	Inert bool
	// Aside is set if it only changes imports or removes whole declarations. It goes with the hunks that need it.
	Aside bool
	// Used is unset for a file that is no code, and that no code names.
	Used bool

	old, now       *source.File // one may be nil
	removed, added source.Span
	before         []byte // its old lines, after the change's renames
}

func lines(text []byte) [][]byte { return slices.Collect(bytes.Lines(text)) }

func (b *Branch) findHunks() {
	for _, c := range b.Changes {
		if c.Special || b.RoleOf(c) != layout.Production {
			continue
		}
		old, now := b.Old.Source(c.Old), b.New.Source(c.New)
		ranges := c.Hunks
		if len(ranges) == 0 && !bytes.Equal(c.Before, b.New.Text(c.New)) && (old == nil || now == nil || now.Language == source.Data) {
			ranges = []workspace.Hunk{{OldFrom: 1, OldTo: 1 + len(lines(c.Before)), NewFrom: 1, NewTo: 1 + len(lines(b.New.Text(c.New)))}}
		}
		used := source.LanguageOf(Path(c)) != source.Data || bytes.HasPrefix(b.New.Text(c.New), []byte("#!")) && c.New[0] != '.' || len(b.New.Readers(Path(c))) > 0
		for _, r := range ranges {
			h := &Hunk{Hunk: r, File: Path(c), Line: r.NewFrom, Used: used, old: old, now: now}
			if old != nil && r.OldFrom < r.OldTo {
				h.removed = old.On(r.OldFrom, r.OldTo)
			}
			if now != nil && r.NewFrom < r.NewTo {
				h.added = now.On(r.NewFrom, r.NewTo)
			}
			b.Hunks = append(b.Hunks, h)
		}
	}
	b.findRenames()
	for _, h := range b.Hunks {
		h.before = b.renamed(h)
		b.weigh(h)
	}
}

// substance returns the indexes of a range's tokens that are neither imports nor in a declaration that is to be left out.
func substance(f *source.File, s source.Span, leave func(*source.Decl) bool) (kept []int) {
	for i := s.From; i < s.To; i++ {
		d := f.Around(f.Tokens[i].Line)
		for d.Parent != nil && d.Parent.Parent != nil && !leave(d) {
			d = d.Parent
		}
		switch {
		case d.Parent != nil && d.From <= i && i < d.To && (d.Role == source.Import && f.At(d.From) != "export" || leave(d)):
			i = d.To - 1
		case d.Parent != nil || f.Language != source.Go || f.Tokens[i].Kind == source.String: // else a package clause, or a block's brackets
			kept = append(kept, i)
		}
	}
	return kept
}

// weigh finds out how much a hunk does.
func (b *Branch) weigh(h *Hunk) {
	never := func(*source.Decl) bool { return false }
	added, removed := substance(h.now, h.added, b.moved(b.Old, true)), substance(h.old, h.removed, b.moved(b.New, false))
	if len(added) > 0 {
		h.Line = max(h.now.Tokens[added[0]].Line, h.NewFrom)
	} else if h.now != nil {
		h.Line = max(1, min(h.Line, len(lines(h.now.Text))))
	}
	imports := len(substance(h.now, h.added, never))+len(substance(h.old, h.removed, never)) == 0
	h.Inert = !imports && slices.EqualFunc(removed, added, func(i, j int) bool { return h.old.At(i) == h.now.At(j) || b.renaming(h, i) == h.now.At(j) })
	if !h.Inert && h.old != nil && h.now != nil {
		h.Inert = source.Same(h.now, source.Parse(h.File, b.TakeBack([]*Hunk{h})[h.File]))
	}
	gone := func(d *source.Decl) bool {
		return d.Role != source.Hook && h.removed.From <= d.From && d.To <= h.removed.To && d.Parent.Parent == nil && h.now.Lookup(d.Key()) == nil
	}
	h.Aside = h.now == nil || len(added) == 0 && len(substance(h.old, h.removed, gone)) == 0
	if imports && h.old != nil && h.now != nil && h.now.Language != source.Go && b.redirects(h) {
		h.Aside = false
	}
	h.Inert = h.Inert || h.added.From == h.added.To && h.removed.From == h.removed.To
}

// redirects reports whether a hunk of imports takes a name from another module than before.
func (b *Branch) redirects(h *Hunk) bool {
	for _, d := range h.now.Root.Children {
		for _, was := range h.old.Root.Children {
			if d.Role == source.Import && was.Role == source.Import && h.added.From < d.To && d.From < h.added.To && len(d.Modules) > 0 && len(was.Modules) > 0 &&
				d.Modules[0] != was.Modules[0] && len(d.Binds) == 1 && slices.Equal(d.Binds, was.Binds) && !slices.ContainsFunc(b.Changes, func(c workspace.Change) bool { return c.Old != c.New }) {
				return true
			}
		}
	}
	return false
}

// moved returns a test for whether a declaration stands, token for token, in a changed file on the other side.
func (b *Branch) moved(other *layout.Layout, old bool) func(*source.Decl) bool {
	answers := map[*source.Decl]bool{}
	return func(d *source.Decl) bool {
		if answer, known := answers[d]; known || d.Name == "" || d.Role == source.Hook {
			return answer
		}
		answers[d] = slices.ContainsFunc(b.Changes, func(c workspace.Change) bool {
			file, back := c.New, b.before
			if old {
				file, back = c.Old, b.after
			}
			if c.Special || b.RoleOf(c) != layout.Production || source.LanguageOf(file) != d.File.Language || other.Source(file) == nil {
				return false
			}
			twin := other.Source(file).Lookup(d.Key())
			// In its own file, the order of a class's fields or of assignments can matter.
			return twin != nil && source.Key(twin.Tokens()) == source.Key(d.Tokens()) &&
				(back(file).Lookup(d.Key()) == nil || back(file) == d.File && (d.Func || d.Role == source.Group || d.File.Language == source.Go))
		})
		return answers[d]
	}
}

// TakeBack returns the new code without some of its hunks.
func (b *Branch) TakeBack(hunks []*Hunk) layout.Variant {
	v := layout.Variant{}
	hunks = slices.SortedFunc(slices.Values(hunks), func(x, y *Hunk) int { return y.NewFrom - x.NewFrom })
	for _, h := range hunks {
		text, begun := v[h.File]
		if !begun {
			text = b.New.Text(h.File)
		}
		all := lines(text)
		from, to := min(h.NewFrom-1, len(all)), min(h.NewTo-1, len(all))
		if v[h.File] = append([]byte{}, bytes.Join(slices.Replace(all, from, to, h.before), nil)...); h.old == nil {
			v[h.File] = nil
		}
	}
	return v
}

// Lines returns its old and its new lines.
func (h *Hunk) Lines() (before, after []string) {
	text := func(f *source.File, from, to int) []string {
		list := []string{}
		for n := from; f != nil && n < to && n <= len(lines(f.Text)) && len(list) < 40; n++ {
			list = append(list, string(bytes.TrimRight(lines(f.Text)[n-1], "\r\n")))
		}
		return list
	}
	return text(h.old, h.OldFrom, h.OldTo), text(h.now, min(h.Line, h.NewTo), h.NewTo)
}
