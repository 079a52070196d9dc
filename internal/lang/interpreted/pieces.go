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
	mostTopics = 3 // that a name lists
)

// Pieces is a [lang.Plan] that has the text of a draft ready, in both forms.
type Pieces struct{ Final, Apart []Piece }

func (Pieces) IsPlan() {}

// A Piece is some text that a draft adds. Those with the same Line and Key make one block of whole lines, such as a
// test or an import. Blocks at one line come in the order of their keys.
type Piece struct {
	Line int // the number of old lines that stand before it
	Key  string
	// Open and Close stand around the block. If its pieces differ in Open, it opens with SharedOpen.
	Open, SharedOpen, Close string
	// TopicOpen is taken for SharedOpen if each piece has a Topic, and there are few. They replace its "{{topics}}".
	TopicOpen, Topic string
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
	for rest := slices.SortedStableFunc(slices.Values(pieces), byPlace); len(rest) > 0; {
		size := 1
		for size < len(rest) && byPlace(rest[0], rest[size]) == 0 {
			size++
		}
		text := blockOf(rest[:size])
		if last.Gap != "" && last.Line == rest[0].Line {
			text = rest[0].Gap + text
		}
		edits = append(edits, mutant.Edit{Start: starts[rest[0].Line], Text: text})
		last, rest = rest[0], rest[size:]
	}
	return lang.AddLines(saved, edits)
}

func blockOf(pieces []Piece) string {
	block := pieces[0]
	var texts []string
	for _, p := range pieces {
		if p.Open != pieces[0].Open {
			block.Open = cmp.Or(openForTopics(pieces), block.SharedOpen, block.Open)
		}
		if !slices.Contains(texts, p.Text) {
			texts = append(texts, p.Text)
		}
	}
	if block.Glue != "" {
		slices.Sort(texts)
	}
	return block.Open + strings.Join(texts, block.Glue) + block.Close
}

// openForTopics returns the opening that lists those of some pieces, or "".
func openForTopics(pieces []Piece) string {
	var topics []string
	for _, p := range pieces {
		if !slices.Contains(topics, p.Topic) {
			topics = append(topics, p.Topic)
		}
	}
	if len(topics) > mostTopics || slices.Contains(topics, "") {
		return ""
	}
	list := topics[len(topics)-1]
	if len(topics) > 1 {
		list = strings.Join(topics[:len(topics)-1], ", ") + " and " + list
	}
	return strings.Replace(pieces[0].TopicOpen, topicsMark, list, 1)
}
