package source

import (
	"path"
	"slices"

	"github.com/evanw/esbuild/pkg/api"
)

// Same reports whether two versions of a file differ at most in comments,
// formatting, and the type annotations of Python and TypeScript.
func Same(a, b *File) bool {
	// Tokens miss what line breaks and the text of JSX mean, so they are the second choice.
	if a.Language == Script {
		x, ok := a.erased()
		if y, alsoOK := b.erased(); ok && alsoOK {
			return x == y
		}
	}
	return slices.EqualFunc(a.running(), b.running(), func(x, y Token) bool {
		return x.Text == y.Text && (a.Language != Go || x.afterStop == y.afterStop || closes(x.Text))
	})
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
		// The commas and colon of a lambda would pass for those of parameters.
		for _, part := range f.Split(d.Params+1, f.Find(d.Params+1, end-1, "lambda")) {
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
	var loader api.Loader
	switch path.Ext(f.Path) {
	case ".ts", ".mts", ".cts":
		loader = api.LoaderTS
	case ".tsx":
		loader = api.LoaderTSX
	case ".vue", ".svelte":
		return "", false
	default:
		loader = api.LoaderJSX
	}
	result := api.Transform(string(f.Text), api.TransformOptions{Loader: loader, MinifyWhitespace: true, LegalComments: api.LegalCommentsNone, LogLevel: api.LogLevelSilent})
	return string(result.Code), len(result.Errors) == 0
}
