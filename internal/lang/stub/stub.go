// Package stub lets new tests run on old code that lacks some of the names they use.
// A stub has the shape of the new thing and does nothing. Each language has its own [Writer].
package stub

import (
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Set is a variant of the new code, with the stubs that have been added to it.
type Set struct {
	// Added holds the new declarations that are in the variant, as stubs or as they are.
	Added []*source.Decl
	// Replaced names the old functions that no longer compiled, and are now stubs too.
	Replaced []string

	Base     *layout.Layout // the variant, with no stub
	New, Old *layout.Layout

	variant, rendered layout.Variant
	writers           map[source.Language]Writer
}

// A Writer writes one language's stubs for a set.
type Writer interface {
	// Write returns a file of the variant with its stubs, or nil to leave it as it is.
	Write(file string) []byte
	// Repair changes the stubs to meet the errors of a build. It returns false if it has nothing left to try.
	Repair(built *layout.Layout, faults []runner.Failure) bool
}

// NewSet starts from a variant of now. Old is where the variant's old lines come from.
func NewSet(v layout.Variant, now, old *layout.Layout) *Set {
	return &Set{Base: now.With(v), New: now, Old: old, variant: v, writers: map[source.Language]Writer{}}
}

// AddWriter gives the files of a language stubs.
func (s *Set) AddWriter(language source.Language, w Writer) { s.writers[language] = w }

// Files returns the files of a language that the variant changes.
func (s *Set) Files(language source.Language) []string {
	isOther := func(file string) bool { return source.LanguageOf(file) != language }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.variant)), isOther)
}

// Render returns the variant with its stubs.
func (s *Set) Render() layout.Variant {
	s.rendered = maps.Clone(s.variant)
	for _, language := range slices.Sorted(maps.Keys(s.writers)) {
		for _, file := range s.Files(language) {
			if text := s.writers[language].Write(file); text != nil {
				s.rendered[file] = text
			}
		}
	}
	return s.rendered
}

// Repair changes the stubs to meet the errors of a build of the last Render.
// It returns false if it has nothing left to try.
func (s *Set) Repair(faults []runner.Failure) (changed bool) {
	built := s.New.With(s.rendered)
	for _, w := range s.writers {
		if w.Repair(built, faults) {
			changed = true
		}
	}
	return changed
}

// Wrote reports whether a line of the last Render is one that the stubs bring in.
func (s *Set) Wrote(at runner.Frame) bool {
	rendered := strings.Split(string(s.rendered[at.File]), "\n")
	if s.rendered[at.File] == nil || at.Line < 1 || at.Line > len(rendered) {
		return false
	}
	return !slices.Contains(strings.Split(string(s.Base.Text(at.File)), "\n"), rendered[at.Line-1])
}

// MovedFrom returns the old version of a new declaration that has only come from another file, or nil.
func (s *Set) MovedFrom(d *source.Decl) *source.Decl {
	for _, file := range s.Files(d.File.Language) {
		old := s.Base.Source(file).Lookup(d.Key())
		if old != nil && file != d.File.Path && s.New.Source(file).Lookup(d.Key()) == nil {
			return old
		}
	}
	return nil
}

// Eager is the writer of a language with no compiler to say what is missing. It stubs all that is new at once.
type Eager struct {
	Set *Set
	// AddStubs adds to the old version of a file the stubs of what the new version declares.
	AddStubs func(s *Set, old *Editor, now *source.File)
}

// Write implements [Writer].
func (w Eager) Write(file string) []byte {
	old, now := w.Set.Base.Source(file), w.Set.New.Source(file)
	if now == nil {
		return nil
	}
	if old == nil {
		old = w.Set.New.Parse(file, nil)
	}
	e := Edit(old)
	w.AddStubs(w.Set, e, now)
	return e.Bytes()
}

// Repair implements [Writer].
func (Eager) Repair(*layout.Layout, []runner.Failure) bool { return false }

// HasToken reports whether one of some tokens has a text.
func HasToken(tokens []source.Token, text string) bool {
	return slices.ContainsFunc(tokens, func(t source.Token) bool { return t.Text == text })
}

// Declares reports whether a file's root or a class has a member of a name.
func Declares(d *source.Decl, name string) bool {
	return slices.ContainsFunc(d.Children, func(child *source.Decl) bool { return slices.Contains(child.Binds, name) })
}
