package interpreted

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/equivalence"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/lang/regexmutants"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A candidate is a mutant as an operator gives it. Offsets are in bytes.
type candidate struct {
	Operator   string
	Start, End int
	Text       string
	Shown      *string // what a reader sees in the place of Text, if that differs
	Original   string  // the code that it replaces, if the file is not in UTF-8
	Named      string  // what a reader sees in the place of the original
	Context    [2]int  // the code that identifies it
	Probe      Probe
	// Pattern is "raw" or "quoted" if Text is a regular expression, unchanged. It stands for each mistake in that.
	Pattern string

	Function     string
	FunctionLine int    `json:"function_line"`
	Doc          string // the function's docstring
	Input        string // one that would tell it from the original
	Guards       int    // the last line of a block that only throws, if it takes that block's condition away

	Within []string // the calls that it is an argument of
	Only   []string // the calls that are all that it affects
	Feeds  string   // the name of the variable, field or parameter that it gives a value to
	Ends   []string // where the value goes from there: a call is its name with "()", and see [noise.Returned]
	Seems  string   // a key of [guesses]
	Fills  string   // the collection that its statement only adds to
	Branch *branch  // whose condition it is in, or else the innermost around it

	Translation string            // its function's, among those of the file
	Becomes     *equivalence.Node // the edit to that

	Harmless  bool // it moves a statement that can do no harm before its guard
	Stateful  bool // its function seems to keep something between calls
	Remembers bool // what it does depends on the calls before
	Unsure    bool // its probe sees only a part of what it changes
	Untraced  bool // a compiler may copy its value into other files, so no probe tells who uses it
}

type branch struct {
	noise.Branch
	Part           noise.Part
	Line, BodyLine int  // of its head, and of its first statement
	PassesUp       bool // it only hands on an error of the system's
}

// A mutation is a mutant, with the probe that tells whether it would matter.
type mutation struct {
	mutant.Mutant
	target.Hints
	probe                       Probe
	remembers, unsure, untraced bool // as in candidate
}

// mutations gives the candidates their ids and their context, in source order.
func (f *File) mutations(operators []string, rules noise.Matcher) (all []mutation) {
	ids, provers := mutant.IDs{}, map[string]*equivalence.Prover{}
	for name, fn := range f.Translations {
		provers[name] = equivalence.For(fn)
	}
	for _, c := range f.distinctCandidates(operators) {
		m := mutation{probe: c.Probe, remembers: c.Remembers, unsure: c.Unsure, untraced: c.Untraced}
		m.Mutant = mutant.Mutant{
			ID:          ids.Next(f.Path, c.Function, c.Operator, f.identity(c)),
			File:        f.Path,
			Line:        f.lineOf(c),
			Function:    c.Function,
			Operator:    c.Operator,
			Original:    cmp.Or(c.Original, string(f.Text[c.Start:c.End])),
			Replacement: *cmp.Or(c.Shown, &c.Text),
			Offset:      c.Start,
			Edits:       []mutant.Edit{f.edit(c)},
			Context:     f.context(c, rules, provers[c.Translation]),
		}
		if c.Named != "" {
			m.Original, m.Offset = c.Named, 0
		}
		m.Hints = hintsOf(f.Around(m.Line))
		m.Stateful = m.Stateful || c.Stateful
		all = append(all, m)
	}
	slices.SortStableFunc(all, func(a, b mutation) int { return a.Line - b.Line })
	return all
}

// distinctCandidates returns, by offset, those that change the file. Of two that give the same program, the one whose
// operator comes first in the list stays.
func (f *File) distinctCandidates(operators []string) []candidate {
	var candidates []candidate
	for _, c := range f.Mutants {
		if c.Pattern == "" {
			candidates = append(candidates, c)
			continue
		}
		for _, c.Text = range regexmutants.Mutations(c.Text, c.Pattern == "raw") {
			c.Shown = nil
			candidates = append(candidates, c)
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return slices.Index(operators, a.Operator) - slices.Index(operators, b.Operator)
	})
	seen := map[mutant.Edit]bool{}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		edit := trimmed(f.Text, f.edit(c))
		needless := seen[edit] || edit.Start == edit.End && edit.Text == ""
		seen[edit] = true
		return needless
	})
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.Start - b.Start })
	return candidates
}

func (f *File) edit(c candidate) mutant.Edit {
	return mutant.Edit{File: f.Path, Start: c.Start, End: c.End, Text: spaced(f.Text, c.Start, c.End, c.Text)}
}

func (c candidate) inContext() bool { return c.Context[0] <= c.Start && c.End <= c.Context[1] }

// identity describes a change by the code that it is in, so that neither layout nor other lines matter.
func (f *File) identity(c candidate) string {
	key := func(text []byte) string { return source.Key(source.Scan(f.Path, text)) }
	start, end := c.Context[0], c.Context[1]
	if !c.inContext() {
		return key(f.Text[start:end])
	}
	edited := slices.Concat(f.Text[start:c.Start], []byte(f.edit(c).Text), f.Text[c.End:end])
	return key(f.Text[start:end]) + " -> " + key(edited)
}

// lineOf returns a candidate's line. In a long expression, it is that of what changes.
func (f *File) lineOf(c candidate) int {
	at := c.Start
	if changed := trimmed(f.Text, f.edit(c)).Start; c.inContext() && changed < c.End {
		at = c.End - len(bytes.TrimLeft(f.Text[changed:c.End], " \t\r\n"))
	}
	return 1 + bytes.Count(f.Text[:at], []byte("\n"))
}

// trimmed returns an edit without what it leaves as it is at either end.
func trimmed(text []byte, e mutant.Edit) mutant.Edit {
	for e.Start < e.End && e.Text != "" && text[e.Start] == e.Text[0] {
		e.Start, e.Text = e.Start+1, e.Text[1:]
	}
	for e.Start < e.End && e.Text != "" && text[e.End-1] == e.Text[len(e.Text)-1] {
		e.End, e.Text = e.End-1, e.Text[:len(e.Text)-1]
	}
	return e
}

// spaced keeps what replaces a part of a text from joining the words beside it.
func spaced(text []byte, start, end int, with string) string {
	if with != "" && start > textfile.Start(text) && inWord(text[start-1]) && inWord(with[0]) {
		with = " " + with
	}
	if with != "" && end < len(text) && inWord(text[end]) && inWord(with[len(with)-1]) {
		with += " "
	}
	return with
}

func inWord(b byte) bool {
	return b >= 0x80 || b == '_' || b == '$' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}
