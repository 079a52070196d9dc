package stub

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Mutant is the new code with one thing wrong.
type Mutant struct {
	Variant layout.Variant
	What    string
}

var opposites = map[string]string{"true": "false", "false": "true", "True": "False", "False": "True", "==": "!=", "!=": "==", "===": "!==", "!==": "==="}

// Mutants returns mutants of new declarations, for a test that expects just what
// their stubs return. Those in which a function returns something that is not zero come first.
func Mutants(decls []*source.Decl) []Mutant {
	var first, later []Mutant
	for _, d := range decls {
		f := d.File
		add := func(list *[]Mutant, what string, edit func(*edits)) {
			e := &edits{File: f}
			edit(e)
			*list = append(*list, Mutant{layout.Variant{f.Path: e.apply()}, what})
		}
		for _, fn := range append([]*source.Decl{d}, d.Children...) {
			if edit := returnEarly(fn); edit != nil {
				add(&first, fn.Name+" returns something else", edit)
			}
		}
		for i := max(d.From, d.Body); i < d.To; i++ {
			t := f.Tokens[i]
			what := fmt.Sprintf("%s at %s:%d is changed", f.Source(i, i+1), f.Path, t.Line)
			switch {
			case opposites[t.Text] != "":
				add(&later, what, func(e *edits) { e.replace(i, i+1, opposites[t.Text]) })
			case t.Text == "if":
				if edit := negate(f, i, d.To); edit != nil {
					add(&later, fmt.Sprintf("the condition at %s:%d is turned round", f.Path, t.Line), edit)
				}
			case d.Body == 0 && t.Kind == source.Number && f.At(i+1) != "." && f.At(i-1) != ".":
				add(&later, what, func(e *edits) { e.replace(i, i+1, "("+t.Text+" + 1)") })
			case d.Body == 0 && t.Kind == source.String && t.Text[0] == '"':
				add(&later, what, func(e *edits) { e.after(i, ` + "x"`) })
			}
		}
	}
	return slices.Concat(first, later)
}

func negate(f *source.File, at, end int) func(*edits) {
	from, to, not := at+1, f.Find(at, end, "{"), "!("
	switch {
	case f.Language == source.Script && f.At(from) == "(":
		from, to = from+1, f.Next(from)-1
	case f.Language == source.Python && f.Tokens[at-1].Kind == source.Indent:
		to, not = f.Find(at, end, ":"), "not ("
	case f.Language != source.Go || f.Find(at, to, ":=", "=") < to:
		return nil
	}
	if from >= to || to >= end {
		return nil
	}
	return func(e *edits) { e.replace(from, to, not+f.Source(from, to)+")") }
}

var goNumber = regexp.MustCompile(`^(u?int\d*|float\d+|byte|rune|time\.Duration)$`)

// returnEarly returns the edit that makes a function return a value that is not zero, or nil.
func returnEarly(d *source.Decl) func(*edits) {
	f := d.File
	switch {
	case !d.Func || strings.HasPrefix(d.Name, "__") || d.Name == "constructor":
		return nil
	case d.Body == 0:
		if arrow := f.Find(d.From, d.To, "=>"); arrow+1 < d.To {
			return func(e *edits) { e.replace(arrow+1, d.To, "true") }
		}
		return nil
	case !d.Returns():
		return nil
	case f.Language == source.Python:
		return func(e *edits) { e.replace(d.Body, d.To, ": return True") }
	case f.Language == source.Script:
		return func(e *edits) { e.after(d.Body, " return true;") }
	}
	var values []string
	for _, result := range signatureOf(d).results {
		switch kind := result.kind; {
		case kind == "bool":
			values = append(values, "true")
		case kind == "string" || kind == "any":
			values = append(values, `"x"`)
		case kind == "error":
			values = append(values, "mutantError_{}")
		case goNumber.MatchString(kind):
			values = append(values, "1")
		case strings.HasPrefix(kind, "[]"):
			values = append(values, "make("+kind+", 1)")
		case strings.HasPrefix(kind, "*"):
			values = append(values, "new("+kind[1:]+")")
		default:
			values = append(values, "*new("+kind+")")
		}
	}
	return func(e *edits) {
		e.after(d.Body, " return "+strings.Join(values, ", ")+";")
		e.tail = "\ntype mutantError_ struct{}\n\nfunc (mutantError_) Error() string { return \"a mutant's error\" }\n"
	}
}
