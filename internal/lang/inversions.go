package lang

import (
	"fmt"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// An Inversion makes new code do what its stub does not: return a value, take the other branch, hold another constant.
// A test that expects "false", "no error" or "nothing sent" passes against a stub, and must fail for one of these.
//
// The mutation operators cannot serve here. They replace a result by its zero value, which is just what a stub returns.
type Inversion struct {
	Variant layout.Variant
	What    string // a clause that follows "if"
}

var opposites = map[string]string{
	"true": "false", "false": "true", "True": "False", "False": "True",
	"==": "!=", "!=": "==", "===": "!==", "!==": "===",
}

// Inversions returns those of some stubbed declarations. Changed results come first, since most tests check those.
func Inversions(decls []*source.Decl) (all []Inversion) {
	add := func(f *source.File, text []byte, what string) {
		if text != nil {
			all = append(all, Inversion{layout.Variant{f.Path: text}, what})
		}
	}
	for _, d := range decls {
		for _, function := range append([]*source.Decl{d}, d.Children...) {
			if function.Func {
				add(d.File, Of(d.File.Path).ReturnNonZero(function), function.Name+" returns something else")
			}
		}
	}
	for _, d := range decls {
		f := d.File
		for i := max(d.From, d.Body); i < d.To; i++ {
			place := fmt.Sprintf("%s:%d", f.Path, f.Tokens[i].Line)
			if f.At(i) == "if" {
				add(f, Of(f.Path).NegateIf(d, i), "the condition at "+place+" is turned round")
			} else if text := invertToken(d, i); text != "" {
				add(f, stub.Edit(f).Replace(i, i+1, text).Bytes(), f.Source(i, i+1)+" at "+place+" is changed")
			}
		}
	}
	return all
}

// invertToken returns the opposite of a boolean or a comparison, or another value for a constant's literal; or "".
func invertToken(d *source.Decl, i int) string {
	f, t := d.File, d.File.Tokens[i]
	switch {
	case d.Body > 0:
	case t.Kind == source.Number && f.At(i+1) != "." && f.At(i-1) != ".":
		return "(" + t.Text + " + 1)"
	case t.Kind == source.String && t.Text[0] == '"':
		return f.Source(i, i+1) + ` + "x"`
	}
	return opposites[t.Text]
}
