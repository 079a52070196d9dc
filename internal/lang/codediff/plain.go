package codediff

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Plain returns the text of each token of a file, or "" for those that come and go with no effect on what runs:
// types, indentation, and the brackets that a formatter puts round a whole value or an arrow's one parameter.
func Plain(f *source.File) []string {
	texts := make([]string, len(f.Tokens))
	for i, t := range f.Tokens {
		if !t.OfType && t.Kind != source.Indent {
			texts[i] = t.Text
		}
	}
	for i, t := range f.Tokens {
		if end := f.Next(i) - 1; t.Text == "(" && end > i+1 && !f.Broken && isSpare(f, i, end) {
			texts[i], texts[end] = "", ""
		}
	}
	return texts
}

func isSpare(f *source.File, open, end int) bool {
	leads, next := []string{"=", ":=", "+=", "return", "=>"}, end+1
	for next < len(f.Tokens) && f.Tokens[next].OfType && f.Tokens[next].Kind != source.Indent {
		next++
	}
	switch {
	case f.At(next) == "=>":
		return f.IsWord(open+1) && f.Find(open+1, end, ",", "=") == end
	case f.Language == source.Python && slices.Contains([]string{"if", "elif", "while"}, f.At(open-1)):
		return f.At(next) == ":"
	case !slices.Contains(leads, f.At(open-1)):
		return false
	case next == len(f.Tokens) || f.Tokens[next].Kind == source.Indent:
		return true
	case f.Language == source.Python:
		return false
	}
	startsStatement := f.IsWord(next) && f.Tokens[next].Line > f.Tokens[end].Line
	return (startsStatement || f.At(next) == "}" || f.At(next) == ";") && f.Find(open+1, end, ",") == end
}
