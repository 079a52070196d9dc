package codediff

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Versions is a changed file before and after. One of the two may be nil.
type Versions struct{ Old, New *source.File }

// Moves is what a change does to the names and the places of its declarations.
type Moves struct {
	names  Renames                            // other than a function's own
	locals map[*source.Decl]map[string]string // the new names of an old function's own
	homes  map[string][]string                // for a name that has moved, what other code may call its two modules
	plain  map[*source.File][]string
	// Twins has the old version of each new function that has one, wherever it was and whatever it was called.
	Twins map[*source.Decl]*source.Decl
}

// FindMoves reads a change. A function has moved only if it is gone from its old place: a copy is new.
func FindMoves(files []Versions, edits []Edit) *Moves {
	m := &Moves{
		names:  slices.DeleteFunc(FindRenames(edits), func(r rename) bool { return r.within != nil }),
		locals: map[*source.Decl]map[string]string{}, homes: map[string][]string{},
		plain: map[*source.File][]string{}, Twins: map[*source.Decl]*source.Decl{},
	}
	var gone, fresh []*source.Decl
	for _, v := range files {
		for _, d := range m.read(v.Old) {
			if twin := v.New.Lookup(d.Key()); twin != nil {
				m.pair(d, twin)
			} else {
				gone = append(gone, d)
			}
		}
		fresh = append(fresh, slices.DeleteFunc(m.read(v.New), func(d *source.Decl) bool {
			return v.Old.Lookup(d.Key()) != nil
		})...)
	}
	sameName := func(old, now *source.Decl) bool {
		isIt := func(r rename) bool { return r.old == old.Short() && r.new == now.Short() }
		return old.Short() == now.Short() || slices.ContainsFunc(m.names, isIt)
	}
	for _, fits := range []func(old, now *source.Decl) bool{
		func(old, now *source.Decl) bool { return sameName(old, now) && m.alike(old, now) }, sameName, m.alike,
	} {
		gone = slices.DeleteFunc(gone, func(old *source.Decl) bool {
			at := slices.IndexFunc(fresh, func(now *source.Decl) bool {
				return old.File.Language == now.File.Language && old.Func == now.Func && fits(old, now)
			})
			if at >= 0 {
				m.pair(old, fresh[at])
				fresh = slices.Delete(fresh, at, at+1)
			}
			return at >= 0
		})
	}
	return m
}

// read returns the named declarations of a file, which may be nil.
func (m *Moves) read(f *source.File) (decls []*source.Decl) {
	if f == nil {
		return nil
	}
	m.plain[f] = Plain(f)
	for d := range f.Root.All() {
		if d.Name != "" && d.Role != source.Import {
			decls = append(decls, d)
		}
	}
	return decls
}

func (m *Moves) pair(old, now *source.Decl) {
	if old.Func && now.Func {
		m.Twins[now], m.locals[old] = old, renamedLocals(old, now)
	}
	if old.Short() != now.Short() {
		r := rename{old: old.Short(), new: now.Short(), language: now.File.Language, member: isMember(old)}
		m.names = append(m.names, r)
	}
	if old.File.Path != now.File.Path && !isMember(old) {
		for _, file := range []string{old.File.Path, now.File.Path} {
			stem, _, _ := strings.Cut(path.Base(file), ".")
			m.homes[now.Short()] = append(m.homes[now.Short()], stem, path.Base(path.Dir(file)))
		}
	}
}

// alike reports whether two functions differ only in their names, and in those of their variables.
func (m *Moves) alike(old, now *source.Decl) bool {
	if !old.Func || old.To-old.From != now.To-now.From {
		return false
	}
	locals := renamedLocals(old, now)
	for n, t := range now.Tokens() {
		if was := m.renamed(old.File, old.From+n, locals); was != t.Text && (was != old.Short() || t.Text != now.Short()) {
			return false
		}
	}
	return true
}

// renamedLocals pairs, in order, the variables that only the old version of a function has with those of only the new.
func renamedLocals(old, now *source.Decl) map[string]string {
	gone, fresh, names := localsNotIn(old, now), localsNotIn(now, old), map[string]string{}
	for i := range min(len(gone), len(fresh)) {
		names[gone[i]] = fresh[i]
	}
	return names
}

func localsNotIn(d, other *source.Decl) (names []string) {
	known := map[string]bool{}
	for i := other.From; i < other.To; i++ {
		known[other.File.At(i)] = known[other.File.At(i)] || isVariable(other.File, i)
	}
	declared := append(d.Locals(), d.Parameters()...)
	for i := d.From; i < d.To; i++ {
		name := d.File.At(i)
		if !known[name] && isVariable(d.File, i) && (slices.Contains(declared, name) || isInnerParameter(d, i)) {
			known[name], names = true, append(names, name)
		}
	}
	return names
}

// opener returns the index of the innermost bracket that is open at a token, or -1.
func opener(f *source.File, i int) int {
	for at := i - 1; at >= 0; at-- {
		if f.Next(at) > i {
			return at
		} else if f.Tokens[at].Kind == source.Indent {
			break
		}
	}
	return -1
}

// isVariable reports whether a token is a word that can have another name with no effect: not a member, a key or the
// keyword of an argument.
func isVariable(f *source.File, i int) bool {
	prev, next := f.At(i-1), f.At(i+1)
	switch {
	case !f.IsWord(i) || prev == "." || prev == "?.":
		return false
	case prev != "(" && prev != "{" && prev != ",":
		return true
	case f.Language == source.Python:
		return next != "=" || opener(f, i) < 0 || i < f.Around(f.Tokens[i].Line).Body
	}
	isKey := next == ":" || f.Language == source.Script && (next == "," || next == "}" || next == "=")
	return !isKey || f.At(opener(f, i)) != "{"
}

// isInnerParameter reports whether a token declares a parameter of a function literal, or a Go receiver or result.
func isInnerParameter(d *source.Decl, i int) bool {
	f := d.File
	if prev := f.At(i - 1); prev != "(" && prev != "," || f.Language == source.Python {
		return prev == "lambda" || f.At(i+1) == "=>" && !f.Tokens[i].OfType && prev != ":"
	}
	open := opener(f, i)
	if f.Language == source.Go {
		return (f.At(open-1) == "func" || i < d.Body) && !slices.Contains([]string{",", ")", "."}, f.At(i+1))
	}
	return f.At(i+1) == "=>" || f.At(open) == "(" && (f.At(f.Next(open)) == "=>" || f.At(open-1) == "function")
}

// holes match the expressions in an f-string and in a template, unless they print their own text.
var (
	holes = map[source.Language]*regexp.Regexp{
		source.Python: regexp.MustCompile(`\{[^{}='"]*\}`), source.Script: regexp.MustCompile(`\$\{[^{}'"]*\}`),
	}
	fString    = regexp.MustCompile("^`r?fr? ")
	nameInHole = regexp.MustCompile(`[.:!]?[\pL_][\pL\pN_]*`)
)

// renamed returns the text that an old token would have after the renames.
func (m *Moves) renamed(f *source.File, i int, locals map[string]string) string {
	text := f.At(i)
	switch {
	case f.IsWord(i):
		if name := locals[text]; name != "" && isVariable(f, i) {
			return name
		} else if name := m.names.NewName(f, i); name != "" {
			return name
		}
	case f.Language == source.Python && fString.MatchString(text),
		f.Language == source.Script && strings.HasPrefix(text, "`"):
		return holes[f.Language].ReplaceAllStringFunc(text, func(hole string) string {
			return nameInHole.ReplaceAllStringFunc(hole, func(name string) string { return cmp.Or(locals[name], name) })
		})
	}
	return text
}

// Texts is [Plain] for a file of the change, such that code which is only renamed or moved reads the same on both
// sides: an old file gets the new names, and a name that has moved loses its module's.
func (m *Moves) Texts(f *source.File, isOld bool) []string {
	texts := slices.Clone(m.plain[f])
	var locals map[string]string
	for i, t := range f.Tokens {
		if isOld && (i == 0 || t.Line != f.Tokens[i-1].Line) {
			locals = m.locals[f.Around(t.Line)]
		}
		if isOld && texts[i] != "" {
			texts[i] = m.renamed(f, i, locals)
		}
		if f.At(i-1) == "." && f.At(i-3) != "." && slices.Contains(m.homes[texts[i]], f.At(i-2)) {
			texts[i-2], texts[i-1] = "", ""
		}
	}
	return texts
}
