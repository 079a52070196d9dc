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
	before := b.Old.Source(e.Change.Old)
	if text := b.oldEmbedded()[e.Change.New]; text != nil { // the rest of that file is no test code
		before = b.New.Parse(e.Change.New, text)
	}
	return side(e.Old, before), side(e.New, b.New.Source(e.Change.New))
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
		diff.Before = append(diff.Before, before[d.Start:d.End]...)
		diff.After = append(diff.After, after[d.ReplStart:d.ReplEnd]...)
	}
	diff.Before = diff.Before[:min(len(diff.Before), maxEditLines)]
	diff.After = diff.After[:min(len(diff.After), maxEditLines)]
	return Path(e.Change), line, diff
}

// maxEditLines bounds each side of an edit to tests in a finding.
const maxEditLines = 12

// A Swap is a value that takes the place of another, as they are written.
type Swap struct{ Was, Now string }

// maxSwapTokens is the most that a value can have. More is a rewrite.
const maxSwapTokens = 5

// Swaps returns those that an edit makes. Names are left out if there are literals, since a name may only be renamed.
func (b *Branch) Swaps(e *TestEdit) []Swap {
	old, now := b.sides(e)
	var literals, names []Swap
	for _, d := range diffTokens(old.Tokens(), now.Tokens()) {
		if was, is := d.End-d.Start, d.ReplEnd-d.ReplStart; min(was, is) == 0 || max(was, is) > maxSwapTokens {
			continue
		}
		swap := Swap{
			report.Gist(old.File.Source(old.From+d.Start, old.From+d.End)),
			report.Gist(now.File.Source(now.From+d.ReplStart, now.From+d.ReplEnd)),
		}
		switch {
		case e.Old != nil && strings.Trim(swap.Was, "\"'`") == e.Old.Name, slices.Contains(literals, swap):
		case slices.ContainsFunc(old.Tokens()[d.Start:d.End], isLiteral):
			literals = append(literals, swap)
		case swap.Was != "" && swap.Now != "" && !slices.Contains(names, swap):
			names = append(names, swap)
		}
	}
	if len(literals) > 0 {
		return literals
	}
	return names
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

// OnlyAdds reports whether an edit takes nothing from a declaration, and adds only whole lines to it or arguments to
// its calls of the product. Its checks are then as they were.
func (b *Branch) OnlyAdds(e *TestEdit) bool {
	if e.Old == nil || e.New == nil {
		return e.New != nil && e.New.Role == source.Hook
	}
	oldRows, before := b.parts(e.Old, true)
	rows, after := b.parts(e.New, false)
	tokens, calls := e.New.File.Tokens, casesIn(b.New, e.New)
	startsLine := func(i int) bool {
		return i == 0 || after[i].Kind == source.Indent || after[i-1].EndLine < after[i].Line
	}
	spansLines := func(d lcs.Diff) bool { // the diff may have slid it along equal tokens
		for i := d.ReplStart; i < d.ReplEnd; i++ {
			if startsLine(i) {
				return true
			}
		}
		return false
	}
	for _, d := range diffTokens(before, after) {
		inCall := func(c testCase) bool {
			return tokens[c.From].Start < after[d.ReplStart].Start && after[d.ReplStart].Start < tokens[c.To-1].End
		}
		if d.End > d.Start || !slices.ContainsFunc(calls, inCall) && !spansLines(d) {
			return false
		}
	}
	return !slices.ContainsFunc(oldRows, func(row string) bool { return !slices.Contains(rows, row) })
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
