package interpreted

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// NameMark stands for [lang.Draft.Name] in the pieces of the form [lang.Apart].
const NameMark = "{{draft}}"

const (
	topicsMark = "{{topics}}"
	mostTopics = 3  // that a name lists
	topicsRoom = 60 // their bytes
)

// Pieces is a [lang.Plan] that has the text of a draft ready, in both forms.
type Pieces struct{ Final, Apart []Piece }

func (Pieces) IsPlan() {}

// A Piece is some text that a draft adds. Those with the same Line and Key make one block of whole lines, such as a
// test or an import. Blocks at one line come in the order of their keys.
type Piece struct {
	Line int // the number of old lines that stand before it
	Key  string
	// Open and Close stand around the block. SpareOpen is taken if an earlier block has opened as this one would.
	Open, SpareOpen, Close string
	// A block of several texts opens with SameOpen, if it has one. Their topics replace its "{{topics}}".
	SameOpen, Topic string
	// SetUp follows the opening. It is the same in all pieces of a block.
	SetUp string
	// Declares is the keyword and the name with which Text starts to declare a variable. A later text only assigns it.
	Declares string
	// Gap stands between the block and the one before it, if that has a Gap too.
	Gap string
	// Text is written once, however many pieces of the block have it.
	Text string
	// Glue goes between the texts, which are then sorted.
	Glue string
}

// WritePieces implements [lang.TestWriter.Write] for drafts whose plans are [Pieces].
func WritePieces(tree *layout.Layout, drafts []lang.Draft, form lang.Form) layout.Variant {
	byFile := map[string][]Piece{}
	for _, d := range drafts {
		plan := d.Plan.(Pieces)
		if form == lang.Final {
			byFile[d.File] = append(byFile[d.File], plan.Final...)
			continue
		}
		for _, p := range plan.Apart {
			p.Text = strings.Replace(p.Text, NameMark, d.Name(), 1)
			byFile[d.File] = append(byFile[d.File], p)
		}
	}
	files := layout.Variant{}
	for file, pieces := range byFile {
		files[file] = AddPieces(tree.Text(file), pieces)
	}
	return files
}

// AddPieces returns a file with some pieces in it.
func AddPieces(saved []byte, pieces []Piece) []byte {
	starts := []int{0}
	for line := range bytes.Lines(saved) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	byPlace := func(a, b Piece) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.Key, b.Key)) }
	var edits []mutant.Edit
	var last Piece
	opened := map[string]bool{}
	for rest := slices.SortedStableFunc(slices.Values(pieces), byPlace); len(rest) > 0; {
		size := 1
		for size < len(rest) && byPlace(rest[0], rest[size]) == 0 {
			size++
		}
		open := openingOf(rest[:size])
		if opened[open] {
			open = cmp.Or(rest[0].SpareOpen, open)
		}
		opened[open] = true
		text := open + rest[0].SetUp + bodyOf(rest[:size]) + rest[0].Close
		if last.Gap != "" && last.Line == rest[0].Line {
			text = rest[0].Gap + text
		}
		if len(edits) == 0 || last.Line != rest[0].Line {
			edits = append(edits, mutant.Edit{Start: starts[rest[0].Line]})
		}
		added := &edits[len(edits)-1].Text
		if strings.HasSuffix(*added, "\n\n") {
			text = strings.TrimPrefix(text, "\n")
		}
		*added += text
		last, rest = rest[0], rest[size:]
	}
	return lang.AddLines(saved, edits)
}

// bodyOf joins the distinct texts of a block.
func bodyOf(pieces []Piece) string {
	var texts []string
	declaredAt := map[string]int{}
	for i, p := range pieces {
		if slices.ContainsFunc(pieces[:i], func(earlier Piece) bool { return earlier.Text == p.Text }) {
			continue
		}
		if at, isKnown := declaredAt[p.Declares]; isKnown {
			_, name, _ := strings.Cut(p.Declares, " ")
			texts[at] = strings.Replace(texts[at], "const "+name, "let "+name, 1)
			p.Text = "\n" + strings.Replace(p.Text, p.Declares, name, 1)
		} else if p.Declares != "" {
			declaredAt[p.Declares] = len(texts)
		}
		texts = append(texts, p.Text)
	}
	if pieces[0].Glue != "" {
		slices.Sort(texts)
	}
	return strings.Join(texts, pieces[0].Glue)
}

func openingOf(pieces []Piece) string {
	first := pieces[0]
	if first.SameOpen == "" || !slices.ContainsFunc(pieces, func(p Piece) bool { return p.Text != first.Text }) {
		return first.Open
	}
	return strings.Replace(first.SameOpen, topicsMark, topicsOf(pieces), 1)
}

// topicsOf lists those of some pieces, as far as there is room.
func topicsOf(pieces []Piece) string {
	var topics []string
	hasMore := false
	for _, p := range pieces {
		if slices.Contains(topics, p.Topic) {
			continue
		}
		if p.Topic == "" || len(topics) == mostTopics || len(strings.Join(topics, ", ")+p.Topic) > topicsRoom {
			hasMore = true
			continue
		}
		topics = append(topics, p.Topic)
	}
	if len(topics) == 0 {
		return "several inputs"
	}
	if hasMore {
		topics = append(topics[:min(len(topics), mostTopics-1)], "other inputs")
	}
	last := len(topics) - 1
	if last == 0 {
		return topics[0]
	}
	return strings.Join(topics[:last], ", ") + " and " + topics[last]
}
