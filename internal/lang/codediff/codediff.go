// Package codediff reads the syntax of one changed run of lines: which names it declares and uses, what it only
// renames, and whether it is more than imports.
package codediff

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Range is some tokens of one version of a file. File is nil if that version does not exist.
type Range struct {
	File *source.File
	source.Span
}

// OnLines returns the range from a line up to another. The file may be nil.
func OnLines(f *source.File, from, to int) Range {
	if f == nil || from >= to {
		return Range{File: f}
	}
	return Range{f, f.On(from, to)}
}

// An Edit puts one range in the place of another.
type Edit struct{ Old, New Range }

// Empty reports whether the range has no token.
func (r Range) Empty() bool { return r.From == r.To }

// Tokens returns those of the range.
func (r Range) Tokens() []source.Token {
	if r.File == nil {
		return nil
	}
	return slices.Clone(r.File.Tokens[r.From:r.To])
}

// Code returns the indexes of the range's tokens that are neither imports nor in a declaration to leave out.
func (r Range) Code(leaveOut func(*source.Decl) bool) (kept []int) {
	f := r.File
	for i := r.From; i < r.To; i++ {
		d := f.Around(f.Tokens[i].Line)
		for d.Parent != nil && d.Parent.Parent != nil && !leaveOut(d) {
			d = d.Parent
		}
		inDecl := d.Parent != nil && d.From <= i && i < d.To
		switch {
		case inDecl && (d.Role == source.Import && f.At(d.From) != "export" || leaveOut(d)):
			i = d.To - 1
		case d.Parent == nil && f.Language == source.Go && f.Tokens[i].Kind != source.String:
			// a package clause, or the brackets of a block of declarations
		default:
			kept = append(kept, i)
		}
	}
	return kept
}

// openBrackets returns how many more brackets the range opens than it closes.
func (r Range) openBrackets() (n int) {
	for i := r.From; i < r.To; i++ {
		switch r.File.At(i) {
		case "(", "[", "{":
			n++
		case ")", "]", "}":
			n--
		}
	}
	return n
}

// OpenBrackets returns how many more brackets are open after the edit than without it.
func (e Edit) OpenBrackets() int { return e.New.openBrackets() - e.Old.openBrackets() }

// OnlyImports reports whether the edit changes nothing else.
func (e Edit) OnlyImports() bool {
	none := func(*source.Decl) bool { return false }
	return len(e.New.Code(none))+len(e.Old.Code(none)) == 0
}

// A Redirect is an import that binds a name of the old file to something else.
type Redirect struct {
	Old      *source.Decl // what bound the name before: an import, or a declaration of the file's own
	From, To source.Origin
}

// Redirects returns those that the edit makes.
func (e Edit) Redirects() (redirects []Redirect) {
	if e.Old.File == nil || e.New.File == nil {
		return nil
	}
	for _, d := range e.New.File.Root.Children {
		if d.To <= e.New.From || e.New.To <= d.From {
			continue
		}
		// In an import of many lines, the module stands on the first or the last.
		holdsModule := e.New.From <= d.From || d.To <= e.New.To
		for _, to := range d.Origins() {
			edited := holdsModule || hasToken(d.File.Tokens[e.New.From:e.New.To], to.Name)
			if r, ok := redirectIn(e.Old.File, to); ok && edited {
				redirects = append(redirects, r)
			}
		}
	}
	return redirects
}

// redirectIn reports whether an old file binds an imported name, and only to other things.
func redirectIn(old *source.File, to source.Origin) (r Redirect, ok bool) {
	for _, d := range old.Root.Children {
		if d.Role != source.Import && slices.Contains(d.Binds, to.Name) && old.Language != source.Go {
			r = Redirect{Old: d, To: to}
		}
		for _, from := range d.Origins() {
			if from == to {
				return r, false
			} else if from.Name == to.Name {
				r = Redirect{d, from, to}
			}
		}
	}
	return r, r.Old != nil
}
