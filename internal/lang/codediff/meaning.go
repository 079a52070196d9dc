package codediff

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Trees is a project before and after a change.
type Trees struct{ Old, New *layout.Layout }

// maxSteps bounds a chain of imports or of base classes, which may be a circle.
const maxSteps = 8

// A binding is what a name stands for at the top of a file. It is zero for a name that is built in.
type binding struct {
	decl    *source.Decl
	origin  source.Origin // for a whole module, or for something from outside the project
	unknown bool
}

// sharingNames returns a file, and those whose names it sees with no import.
func sharingNames(tree *layout.Layout, f *source.File) []*source.File {
	files := []*source.File{f}
	if f.Language != source.Go {
		return files
	}
	for _, name := range tree.In(path.Dir(f.Path)) {
		if name != f.Path && source.LanguageOf(name) == source.Go && !tree.IsTest(name) && tree.Source(name) != nil {
			files = append(files, tree.Source(name))
		}
	}
	return files
}

func resolve(tree *layout.Layout, f *source.File, name string, steps int) (b binding) {
	for _, file := range sharingNames(tree, f) {
		for _, d := range slices.Backward(file.Root.Children) {
			if d.Role != source.Import && d.Name == d.Short() && slices.Contains(d.Binds, name) {
				return binding{decl: d}
			} else if d.Role != source.Import || file != f {
				continue
			}
			for _, origin := range d.Origins() {
				if origin.Name == name {
					return follow(tree, f, origin, steps)
				}
			}
			for _, module := range d.Modules {
				if f.Language == source.Go && path.Base(module) == name {
					return binding{origin: source.Origin{Module: module}}
				}
			}
			b.unknown = b.unknown || f.At(d.To-1) == "*"
		}
	}
	return b
}

// follow looks for what a file imports in the project's other files.
func follow(tree *layout.Layout, f *source.File, origin source.Origin, steps int) binding {
	words := source.Words(origin.Module)
	for _, name := range tree.Imported(f.Path) {
		stem := layout.Stem(name)
		if stem == "index" || stem == "__init__" {
			stem = path.Base(path.Dir(name))
		}
		parts := source.Words(stem)
		isIt := len(words) == 0 || len(parts) > 0 && slices.Contains(words[max(0, len(words)-2):], parts[len(parts)-1])
		if other := tree.Source(name); isIt && other != nil && origin.Member != "" && steps < maxSteps {
			if b := resolve(tree, other, origin.Member, steps+1); b != (binding{}) {
				return b
			}
			return binding{unknown: true}
		}
	}
	return binding{origin: origin}
}

// Rebound returns the tokens of a moved declaration that stand for something else than they did in its old file.
func (t Trees) Rebound(old, now *source.Decl) []int {
	return t.rebound(old, now, map[*source.Decl]bool{})
}

func (t Trees) rebound(old, now *source.Decl, seen map[*source.Decl]bool) (tokens []int) {
	if old.File.Path == now.File.Path || seen[now] {
		return nil
	}
	seen[now] = true // one that differs is found at its first use
	before := outerNames(old)
	for name, uses := range outerNames(now) {
		if before[name] != nil && !t.same(resolve(t.Old, old.File, name, 0), resolve(t.New, now.File, name, 0), seen) {
			tokens = append(tokens, uses...)
		}
	}
	return tokens
}

// outerNames returns the names that a declaration uses and does not declare, each with its tokens.
func outerNames(d *source.Decl) map[string][]int {
	f, names := d.File, map[string][]int{}
	own := slices.Concat(f.Bound(d.Span), d.Parameters(), d.Binds)
	for inner := range d.All() {
		own = append(append(own, inner.Parameters()...), inner.Name)
	}
	for i := d.From; i < d.To; i++ {
		isLabel := f.At(i-1) == "." || f.At(i-1) == "?." || isKey(f, i) && (f.At(i+1) == ":" || f.At(i+1) == "=")
		if isLabel || f.Tokens[i].OfType || !f.IsWord(i) && !strings.Contains(f.At(i), "{") {
			continue
		}
		for _, name := range f.Mentions(i) {
			if !slices.Contains(own, name) {
				names[name] = append(names[name], i)
			}
		}
	}
	return names
}

// same reports whether two bindings are one thing. If that thing is edited, the edit is a hunk of its own.
func (t Trees) same(was, is binding, seen map[*source.Decl]bool) bool {
	switch {
	case was.unknown || is.unknown:
		return true
	case was.decl == nil && is.decl == nil: // a module may be named from another folder
		x, y := source.Words(was.origin.Module), source.Words(is.origin.Module)
		n := min(len(x), len(y))
		return was.origin.Member == is.origin.Member && (was == binding{}) == (is == binding{}) &&
			slices.Equal(x[len(x)-n:], y[len(y)-n:])
	case was.decl == nil || is.decl == nil:
		return false
	case was.decl.File.Path == is.decl.File.Path && was.decl.Key() == is.decl.Key(),
		t.New.Source(was.decl.File.Path).Lookup(was.decl.Key()) == nil &&
			t.Old.Source(is.decl.File.Path).Lookup(is.decl.Key()) == nil: // it has moved too
		return true
	}
	return plainKey(was.decl) == plainKey(is.decl) && len(t.rebound(was.decl, is.decl, seen)) == 0
}

// plainKey is equal for declarations that differ at most in their types, in their depth, and in being exported.
func plainKey(d *source.Decl) string {
	return source.Key(slices.DeleteFunc(slices.Clone(d.Tokens()), func(t source.Token) bool {
		return t.OfType || t.Kind == source.Indent || t.Text == "export" || t.Text == ";"
	}))
}

// classOf returns today's version of the class or the type that has a member, or nil.
func (t Trees) classOf(member *source.Decl, now *source.File) *source.Decl {
	if now == nil || !isMember(member) {
		return nil
	} else if now.Language == source.Go {
		return resolve(t.New, now, member.Binds[0], 0).decl
	}
	return now.Lookup(member.Parent.Key())
}

// inherited returns the member that a class has from its bases in the project, or a type from those that it embeds.
func inherited(tree *layout.Layout, class *source.Decl, name string, steps int) *source.Decl {
	f := class.File
	for i := class.From; i < class.Own().To && steps < maxSteps; i++ {
		if !f.IsWord(i) || f.At(i) == class.Name || f.Language == source.Go && !isEmbedded(f, i) {
			continue
		}
		base := resolve(tree, f, f.At(i), 0).decl
		if base == nil || base.Func {
			continue
		}
		members := slices.Clone(base.Children)
		for _, file := range sharingNames(tree, base.File) {
			members = append(members, file.Root.Children...)
		}
		for _, m := range members {
			if m.Parent == base && m.Name == name || m.Name == base.Name+"."+name {
				return m
			}
		}
		if m := inherited(tree, base, name, steps+1); m != nil {
			return m
		}
	}
	return nil
}

// isEmbedded reports whether a word of a Go struct is a field with no name.
func isEmbedded(f *source.File, i int) bool {
	endsField := f.At(i+1) == "}" || i+1 < len(f.Tokens) && f.Tokens[i].Line < f.Tokens[i+1].Line
	if f.At(i-1) == "*" {
		i--
	}
	return endsField && (f.At(i-1) == "{" || i > 0 && f.Tokens[i-1].Line < f.Tokens[i].Line)
}
