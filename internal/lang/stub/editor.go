package stub

import (
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// An Editor collects changes to one file, by the indexes of its tokens.
type Editor struct {
	*source.File
	edits []mutant.Edit
	tail  string
}

// Edit starts with no change.
func Edit(f *source.File) *Editor { return &Editor{File: f} }

// Replace puts text in the place of some tokens.
func (e *Editor) Replace(from, to int, text string) *Editor {
	e.edits = append(e.edits, mutant.Edit{Start: e.Tokens[from].Start, End: e.Tokens[to-1].End, Text: text})
	return e
}

// InsertAfter puts text behind a token.
func (e *Editor) InsertAfter(i int, text string) *Editor {
	e.edits = append(e.edits, mutant.Edit{Start: e.Tokens[i].End, End: e.Tokens[i].End, Text: text})
	return e
}

// Append puts text at the end of the file, so that old lines keep their numbers.
func (e *Editor) Append(text string) *Editor {
	e.tail += text
	return e
}

// Bytes returns the changed file. It is never nil.
func (e *Editor) Bytes() []byte {
	return append(append([]byte{}, mutant.Apply(e.Text, e.edits)...), e.tail...)
}

// Negate returns a declaration's file with an operator before a range of its tokens, or nil if that is no part of it.
func Negate(d *source.Decl, from, to int, not string) []byte {
	if from >= to || to >= d.To {
		return nil
	}
	return Edit(d.File).Replace(from, to, not+"("+d.File.Source(from, to)+")").Bytes()
}
