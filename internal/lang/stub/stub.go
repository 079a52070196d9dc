// Package stub lets new tests run on old code that lacks some of the names
// they use. A stub has the shape of the new thing and does nothing.
package stub

import (
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A Bridge is a variant of the new code, with the stubs that have been added to it.
type Bridge struct {
	// Added holds the new declarations that stand in the variant, as stubs or as they are.
	Added []*source.Decl
	// Lost names the old functions that no longer compiled, and are now stubs too.
	Lost []string

	variant  layout.Variant
	from     *layout.Layout // the variant, with no stub
	now, old *layout.Layout
	pairs    []*pair
	unused   map[[2]string]bool // the imports that the compiler has refused, by file and path
	rendered layout.Variant
}

// New starts from a variant of now. Old is where its old lines come from.
func New(v layout.Variant, now, old *layout.Layout) *Bridge {
	b := &Bridge{variant: v, from: now.With(v), now: now, old: old, unused: map[[2]string]bool{}}
	b.pairUp()
	return b
}

func (b *Bridge) files(language source.Language) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.variant)), func(file string) bool { return source.LanguageOf(file) != language })
}

// Go returns the variant with the stubs that [Bridge.Mend] has been asked for, and with its imports put right.
func (b *Bridge) Go() layout.Variant {
	b.rendered = maps.Clone(b.variant)
	for _, file := range b.files(source.Go) {
		if text := b.renderGo(file); text != nil {
			b.rendered[file] = text
		}
	}
	return b.rendered
}

// Scripts returns the variant with a stub for everything new in Python and JavaScript, which no compiler asks for.
func (b *Bridge) Scripts() layout.Variant {
	v := maps.Clone(b.variant)
	for language, render := range map[source.Language]func(was, is *source.File) []byte{source.Python: b.renderPython, source.Script: b.renderScript} {
		for _, file := range b.files(language) {
			was, is := b.from.Source(file), b.now.Source(file)
			if was == nil {
				was = source.Parse(file, nil)
			}
			if is != nil {
				v[file] = render(was, is)
			}
		}
	}
	return v
}

// donor returns the old version of a new declaration that has only come from another file, or nil.
func (b *Bridge) donor(d *source.Decl) *source.Decl {
	for _, file := range b.files(d.File.Language) {
		if was := b.from.Source(file).Lookup(d.Key()); was != nil && file != d.File.Path && b.now.Source(file).Lookup(d.Key()) == nil {
			return was
		}
	}
	return nil
}

// edits collects changes to one file.
type edits struct {
	*source.File
	list []mutant.Edit
	tail string
}

// replace puts text in the place of some tokens.
func (e *edits) replace(from, to int, text string) {
	e.list = append(e.list, mutant.Edit{Start: e.Tokens[from].Start, End: e.Tokens[to-1].End, Text: text})
}

// after puts text behind a token.
func (e *edits) after(i int, text string) {
	e.list = append(e.list, mutant.Edit{Start: e.Tokens[i].End, End: e.Tokens[i].End, Text: text})
}

func (e *edits) apply() []byte {
	return append(append([]byte{}, mutant.Apply(e.Text, e.list)...), e.tail...)
}

func holds(tokens []source.Token, text string) bool {
	return slices.ContainsFunc(tokens, func(t source.Token) bool { return t.Text == text })
}

func declares(d *source.Decl, name string) bool {
	return slices.ContainsFunc(d.Children, func(child *source.Decl) bool { return slices.Contains(child.Binds, name) })
}
