package branch

// This file reads the text of a TestEdit.

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/codediff"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// sides returns the edited tokens before and after. A side that is not there has no file.
func (b *Branch) sides(e *TestEdit) (old, now codediff.Range) {
	side := func(d *source.Decl, whole *source.File) codediff.Range {
		if e.Old == nil && e.New == nil && whole != nil {
			return codediff.Range{File: whole, Span: source.Span{To: len(whole.Tokens)}}
		} else if d == nil {
			return codediff.Range{}
		}
		return codediff.Range{File: d.File, Span: d.Own()}
	}
	return side(e.Old, b.Old.Source(e.Change.Old)), side(e.New, b.New.Source(e.Change.New))
}

// Excerpt returns where an edit is, and the lines that it changes. They are nil if it removes or moves a whole file.
func (b *Branch) Excerpt(e *TestEdit) (file string, line int, diff *report.Diff) {
	old, now := b.sides(e)
	read := func(r codediff.Range, d *source.Decl) (first int, all []string) {
		if r.File == nil {
			return 1, nil
		}
		for _, line := range lines(r.File.Text) {
			all = append(all, strings.TrimRight(string(line), "\r\n"))
		}
		if d == nil || r.Empty() {
			return 1, all
		}
		first = r.File.Tokens[r.From].Line
		return first, all[first-1 : r.File.Tokens[r.To-1].EndLine]
	}
	oldFirst, before := read(old, e.Old)
	first, after := read(now, e.New)
	diffs := lcs.DiffLines(before, after)
	if len(diffs) == 0 || e.Change.Binary || e.Change.New == "" && e.Old == nil {
		return Path(e.Change), first, nil
	}
	if line = first + min(diffs[0].ReplStart, max(len(after)-1, 0)); now.File == nil {
		line = oldFirst
	}
	diff = &report.Diff{Before: []string{}, After: []string{}}
	for _, d := range diffs {
		diff.Before, diff.After = append(diff.Before, before[d.Start:d.End]...), append(diff.After, after[d.ReplStart:d.ReplEnd]...)
	}
	diff.Before, diff.After = diff.Before[:min(len(diff.Before), maxEditLines)], diff.After[:min(len(diff.After), maxEditLines)]
	return Path(e.Change), line, diff
}

// maxEditLines bounds each side of an edit to tests in a finding.
const maxEditLines = 12

// A Swap is some source text that takes the place of other text. One of the two may be empty.
type Swap struct{ Was, Now string }

// Swaps returns those of an edit, token by token.
func (b *Branch) Swaps(e *TestEdit) (swaps []Swap) {
	old, now := b.sides(e)
	written := func(r codediff.Range, from, to int) string {
		if from == to {
			return ""
		}
		return report.Gist(r.File.Source(r.From+from, r.From+to))
	}
	for _, d := range diffTokens(old.Tokens(), now.Tokens()) {
		swap := Swap{written(old, d.Start, d.End), written(now, d.ReplStart, d.ReplEnd)}
		isTitle := e.Old != nil && strings.Trim(swap.Was, "\"'`") == e.Old.Name
		if swap != (Swap{}) && !isTitle && !slices.Contains(swaps, swap) {
			swaps = append(swaps, swap)
		}
	}
	return swaps
}

// HidesFailures reports whether an edit adds a word with which a test can catch a failure, leave early, or put a
// double in the place of code.
func (b *Branch) HidesFailures(e *TestEdit) bool {
	count := func(r codediff.Range) (n int) {
		for i := r.From; i < r.To; i++ {
			if r.File.IsWord(i) && lang.ConventionsOf(r.File.Path).MayHideFailure(r.File.At(i)) {
				n++
			}
		}
		return n
	}
	old, now := b.sides(e)
	return count(now) > count(old)
}

// AltersCheck reports whether an edit takes away any token of a declaration, or adds one to a line that has a check
// and outside a call of the product. Otherwise it only adds set-up or arguments.
func (b *Branch) AltersCheck(e *TestEdit) bool {
	if e.Old == nil || e.New == nil {
		return e.New == nil
	}
	_, before := b.parts(e.Old, true)
	_, after := b.parts(e.New, false)
	f, calls := e.New.File, casesIn(b.New, e.New)
	for _, d := range diffTokens(before, after) {
		if d.End > d.Start {
			return true
		}
		added := after[d.ReplStart]
		inCall := func(c testCase) bool {
			return f.Tokens[c.From].Start < added.Start && added.Start < f.Tokens[c.To-1].End
		}
		last := after[d.ReplEnd-1]
		ownLines := added.Kind == source.Indent || d.ReplStart > 0 && after[d.ReplStart-1].EndLine < added.Line &&
			(d.ReplEnd == len(after) || after[d.ReplEnd].Line > last.EndLine)
		if !ownLines && !slices.ContainsFunc(calls, inCall) {
			return true
		}
	}
	return len(e.Old.Rows()) > len(e.New.Rows())
}

func diffTokens(before, after []source.Token) []lcs.Diff {
	texts := func(tokens []source.Token) (all []string) {
		for _, t := range tokens {
			all = append(all, t.Text)
		}
		return all
	}
	return lcs.DiffLines(texts(before), texts(after))
}
