package source

import (
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Same reports whether two versions of a file differ at most in comments,
// formatting, and the type annotations of Python and TypeScript.
func Same(a, b *File) bool {
	if Key(a.running()) == Key(b.running()) {
		return true
	}
	if a.Language != Script {
		return false
	}
	x, ok := a.erased()
	y, alsoOK := b.erased()
	return ok && alsoOK && x == y
}

// running returns the tokens without the annotations of Python's functions.
// Those of a decorated function stay, since a decorator may act on them.
func (f *File) running() []Token {
	if f.Language != Python {
		return f.Tokens
	}
	var tokens []Token
	at := 0
	skip := func(from, to int) { tokens, at = append(tokens, f.Tokens[at:from]...), to }
	for d := range f.Root.All() {
		if d.Params == 0 || f.At(d.From+1) == "@" && !among(f.At(d.From+2), "staticmethod classmethod property") {
			continue
		}
		end := f.Next(d.Params)
		for _, part := range f.Split(d.Params+1, end-1) {
			value := f.Find(part.From, part.To, "=")
			skip(f.Find(part.From, value, ":"), value)
		}
		if end <= d.Body {
			skip(end, d.Body)
		}
	}
	return slices.Concat(tokens, f.Tokens[at:])
}

// erased returns JavaScript or TypeScript as it would run, in one format.
func (f *File) erased() (string, bool) {
	loader := api.LoaderTSX
	if strings.HasSuffix(path.Ext(f.Path), "ts") {
		loader = api.LoaderTS
	}
	result := api.Transform(string(f.Text), api.TransformOptions{Loader: loader, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone, LogLevel: api.LogLevelSilent})
	return string(result.Code), len(result.Errors) == 0
}
