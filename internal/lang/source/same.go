package source

import (
	"bytes"
	"slices"
)

// Same reports whether two versions of a file differ at most in comments, formatting, and the type annotations
// of Python and TypeScript, where those do nothing when it runs. A text that does not parse is the same only as itself.
func Same(a, b *File) bool {
	switch {
	case bytes.Equal(a.Text, b.Text):
		return true
	case a.Broken, !slices.Equal(a.forTools(), b.forTools()):
		return false
	case a.Language == Python || a.Language == Script:
		// One interpreter reads both, since the digests of two can differ.
		x, errA := a.parser.project.Digest(a.Path, a.Text)
		y, errB := a.parser.project.Digest(a.Path, b.Text)
		return errA == nil && errB == nil && x == y
	}
	return !b.Broken && slices.EqualFunc(a.Tokens, b.Tokens, func(x, y Token) bool {
		return x.Text == y.Text && (a.Language != Go || x.afterStop == y.afterStop || closes(x.Text))
	})
}
