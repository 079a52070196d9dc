package branch

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/codediff"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A Hunk is a run of changed lines of production code. A new file is one.
type Hunk struct {
	workspace.Hunk
	File string
	Line int // its first line of code that is more than realigned
	// Inert is set if it only changes comments, formatting, types, embedded tests or names that nothing can notice,
	// or moves whole declarations to where they mean the same.
	Inert bool
	// Supporting is set if it only changes imports or removes whole declarations. It goes with the hunks that need it.
	Supporting bool
	// Used is unset for a file that is no code, and that no code names.
	Used bool

	edit    codediff.Edit
	oldText []byte // its old lines, after the change's renames

	undoes      codediff.Renames // the renames that may show in it, which go back with it wherever they are made
	onlyRenames bool             // it would be inert if no rename could show
	losesName   bool             // a name that is used out of sight is gone, or stands for something else
	otherHalf   *Hunk            // of a move within a declaration
}

func (h *Hunk) matters() bool { return h.Used && !h.Inert }

// RenamesIn reports whether a call spells a name that the hunk has only changed, and so cannot be made without it.
func (h *Hunk) RenamesIn(call string) bool { return h.onlyRenames && h.undoes.NamedIn(call) }

func lines(text []byte) [][]byte { return slices.Collect(bytes.Lines(text)) }

// offset returns where a line starts in a text, or its end.
func offset(text []byte, line int) int {
	all := lines(text)
	return len(bytes.Join(all[:min(line-1, len(all))], nil))
}

func (b *Branch) findHunks() {
	b.misplaced = map[*source.Decl]bool{}
	for _, c := range b.Changes {
		if b.isProduction(c) {
			b.Hunks = append(b.Hunks, b.hunksOf(c)...)
		}
	}
	for _, h := range b.Hunks {
		b.edits = append(b.edits, h.edit)
	}
	b.renames = codediff.FindRenames(b.edits)
	for _, h := range b.Hunks {
		h.oldText = h.oldTextAfter(b.renames)
		b.classify(h)
		b.markVisibleRename(h)
	}
	b.pairMoves()
}

func (h *Hunk) oldTextAfter(renames codediff.Renames) []byte {
	old := h.edit.Old
	if old.File == nil {
		return nil
	}
	return renames.Apply(old, offset(old.File.Text, h.OldFrom), offset(old.File.Text, h.OldTo))
}

// markVisibleRename makes a hunk one to try if a rename may show in it.
func (b *Branch) markVisibleRename(h *Hunk) {
	surely, maybe := b.trees().Shown(h.edit, b.renames)
	h.undoes, b.shown = surely, append(b.shown, surely...)
	h.losesName = h.losesName || len(surely) > 0
	// Beside another edit, a rename stays if it can. Else a test that only uses the new name would pin that edit.
	if h.onlyRenames = h.Inert && b.renames.Touch(h.edit.Old); h.onlyRenames {
		h.undoes = append(h.undoes, maybe...)
		h.Inert = len(h.undoes) == 0
	}
}

func (b *Branch) hunksOf(c workspace.Change) (hunks []*Hunk) {
	old, now, text := b.Old.Source(c.Old), b.New.Source(c.New), b.New.Text(c.New)
	ranges := c.Hunks
	if len(ranges) == 0 && !bytes.Equal(c.Before, text) && (old == nil || now == nil || now.Language == source.Data) {
		ranges = []workspace.Hunk{{OldFrom: 1, OldTo: 1 + len(lines(c.Before)), NewFrom: 1, NewTo: 1 + len(lines(text))}}
	}
	isScript := bytes.HasPrefix(text, []byte("#!")) && c.New[0] != '.'
	used := source.LanguageOf(Path(c)) != source.Data || isScript || len(b.New.Readers(Path(c))) > 0
	for _, r := range ranges {
		edit := codediff.Edit{Old: codediff.OnLines(old, r.OldFrom, r.OldTo), New: codediff.OnLines(now, r.NewFrom, r.NewTo)}
		hunks = append(hunks, &Hunk{Hunk: r, File: Path(c), Line: r.NewFrom, Used: used, edit: edit})
	}
	return hunks
}

// classify sets a hunk's Line, Inert and Supporting.
func (b *Branch) classify(h *Hunk) {
	old, now := h.edit.Old, h.edit.New
	noProduct := func(moved func(*source.Decl) bool) func(*source.Decl) bool {
		return func(d *source.Decl) bool { return d.IsTestBlock() || moved(d) }
	}
	added, removed := now.Code(noProduct(b.movedTest(true))), old.Code(noProduct(b.movedTest(false)))
	if len(added) > 0 {
		h.Line = max(now.File.Tokens[added[0]].Line, h.NewFrom)
		_, after := h.changedLines()
		isCode := func(l numbered) bool {
			return l.number >= h.Line && !codediff.OnLines(now.File, l.number, l.number+1).Empty()
		}
		if at := slices.IndexFunc(after, isCode); at >= 0 {
			h.Line = after[at].number
		}
	} else if now.File != nil {
		h.Line = max(1, min(h.Line, len(lines(now.File.Text))))
	}

	sameToken := func(i, j int) bool {
		return old.File.At(i) == now.File.At(j) || b.renames.NewName(old.File, i) == now.File.At(j)
	}
	reverted := sync.OnceValue(func() *source.File { return b.New.Parse(h.File, b.Revert([]*Hunk{h})[h.File]) })
	hasBoth := old.File != nil && now.File != nil
	changesDirective := hasBoth && !source.SameDirectives(old.File, now.File) &&
		!source.SameDirectives(reverted(), now.File)
	// The tokens that are compared show neither of these.
	actsBesideCode := changesDirective || b.redirects(h)
	sameCode := old.Empty() && now.Empty() || !h.edit.OnlyImports() && slices.EqualFunc(removed, added, sameToken)
	isTestText := b.HasEmbedded(h.File) && source.LanguageOf(h.File) == source.Data
	h.Inert = sameCode && !actsBesideCode || isTestText
	if !h.Inert && hasBoth {
		h.Inert = source.Same(now.File, reverted()) && !b.New.IsComponentType(now.File.Around(h.Line))
	}

	isWhole := func(d *source.Decl) bool { return old.From <= d.From && d.To <= old.To }
	isRemovedWhole := func(d *source.Decl) bool {
		return isWhole(d) && d.Role != source.Hook && d.Parent.Parent == nil && now.File.Lookup(d.Key()) == nil
	}
	if hasBoth && !h.Inert {
		for d := range old.File.Root.All() {
			h.losesName = h.losesName || isWhole(d) && (b.misplaced[d] || b.trees().Unhooks(d, now.File, b.edits))
		}
	}
	onlyRemoves := len(added) == 0 && len(old.Code(isRemovedWhole)) == 0
	h.Supporting = now.File == nil || onlyRemoves && !actsBesideCode && !h.losesName
}

// redirects reports whether a hunk's imports bind a name to something else, and do not just follow a move.
func (b *Branch) redirects(h *Hunk) bool {
	return slices.ContainsFunc(h.edit.Redirects(), func(r codediff.Redirect) bool {
		if r.Old.Role != source.Import {
			return !b.movedTest(false)(r.Old) && !b.mayFollowFile(h, r)
		}
		if r.From.Member == r.To.Member {
			return !b.mayFollowFile(h, r)
		}
		// A member may be a module of a package.
		return !slices.ContainsFunc(b.Changes, func(c workspace.Change) bool {
			return c.Old != "" && c.New != "" && layout.Stem(c.Old) == r.From.Member && layout.Stem(c.New) == r.To.Member
		})
	})
}

// mayFollowFile reports whether the importer has moved, or one of the two modules is named like a file
// of the product that comes or goes.
func (b *Branch) mayFollowFile(h *Hunk, r codediff.Redirect) bool {
	words := source.Words(r.From.Module + " " + r.To.Module + " " + r.To.Member)
	isNamed := func(file string) bool {
		parts := source.Words(strings.TrimSuffix(file, path.Ext(file)))
		return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(words, part) })
	}
	return slices.ContainsFunc(b.Changes, func(c workspace.Change) bool {
		return c.Old != c.New && b.RoleOf(c) == layout.Production && (c.New == h.File || isNamed(c.Old) || isNamed(c.New))
	})
}

// movedTest returns a test for whether a declaration of the new code, or else of the old, has only moved:
// a changed file on the other side has it, token for token, and its names stand for the same there.
func (b *Branch) movedTest(isNew bool) func(*source.Decl) bool {
	movedIn := func(c workspace.Change, d *source.Decl) bool {
		other, file, back := b.New, c.New, b.before
		if isNew {
			other, file, back = b.Old, c.Old, b.after
		}
		if !b.isProduction(c) || source.LanguageOf(file) != d.File.Language {
			return false
		}
		twin := other.Source(file).Lookup(d.Key())
		if twin == nil || source.Key(twin.Tokens()) != source.Key(d.Tokens()) {
			return false
		}
		// In its own file, the order of a class's fields or of assignments can matter.
		anyOrder := d.Func || d.Role == source.Group || lang.ConventionsOf(file).FolderIsPackage
		if back(file).Lookup(d.Key()) != nil {
			return back(file) == d.File && anyOrder
		}
		was, is := d, twin
		if isNew {
			was, is = twin, d
		}
		rebound := b.trees().Rebound(was, is)
		isRebound := func(t token) bool { return slices.Contains(rebound, t.at) }
		b.misplaced[was] = slices.ContainsFunc(effective(codediff.Range{File: is.File, Span: is.Span}), isRebound)
		return len(rebound) == 0
	}
	answers := map[*source.Decl]bool{}
	return func(d *source.Decl) bool {
		if _, known := answers[d]; !known && d.Name != "" && d.Role != source.Hook {
			answers[d] = slices.ContainsFunc(b.Changes, func(c workspace.Change) bool { return movedIn(c, d) })
		}
		return answers[d]
	}
}

// Revert returns the new code without some of its hunks.
func (b *Branch) Revert(hunks []*Hunk) layout.Variant {
	var undone codediff.Renames
	for _, h := range hunks {
		undone = append(undone, h.undoes...)
	}
	follows := func(h *Hunk) bool { return len(undone) > 0 && h.onlyRenames && undone.Touch(h.edit.Old) }
	return b.revert(b.add(slices.Clone(hunks), follows), undone)
}

// revert puts back the old lines of some hunks, with all renames made in them but some.
func (b *Branch) revert(hunks []*Hunk, undone codediff.Renames) layout.Variant {
	v, kept := layout.Variant{}, b.renames.Without(undone)
	lastFirst := func(x, y *Hunk) int { return y.NewFrom - x.NewFrom }
	for _, h := range slices.SortedFunc(slices.Values(hunks), lastFirst) {
		text, begun := v[h.File]
		if !begun {
			text = b.New.Text(h.File)
		}
		v[h.File] = nil
		if h.edit.Old.File != nil {
			reverted := slices.Concat(text[:offset(text, h.NewFrom)], h.oldTextAfter(kept), text[offset(text, h.NewTo):])
			v[h.File] = append([]byte{}, reverted...) // an empty file is not nil
		}
	}
	return v
}

// MayBeRenamed reports whether the errors of a build may be about something that the change has renamed or moved.
func (b *Branch) MayBeRenamed(faults []runner.Failure) bool {
	moved := func(c workspace.Change) bool { return c.Old != c.New && c.Old != "" && c.New != "" }
	renamed := func(f runner.Failure) bool { return b.renames.NamedIn(f.Message) }
	return slices.ContainsFunc(b.Changes, moved) || slices.ContainsFunc(faults, renamed)
}
