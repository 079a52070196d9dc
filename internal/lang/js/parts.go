package js

import (
	"cmp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	// blank stands for a test's title in a frame, and for the topics in a shared title.
	blank = "\x00"
	// mostTopics is how many a title lists.
	mostTopics = 3
)

// A plan has what a draft adds to its file, in each form.
type plan struct{ Final, Apart []part }

func (plan) IsPlan() {}

// A part is some text for a test file: a name in an import, a row, or the lines of a test.
type part struct {
	At   int // the start of a line, in bytes
	Rank int // orders those at one place
	// Frames are around the text, the outermost first. Parts at one place share the frames that are equal.
	Frames []frame
	Text   string
	Title  title
}

// A frame is an import, a group or a test. Joint stands between the things in it, and Key tells it from its like.
type frame struct{ Open, Joint, Close, Key string }

// A title names the test that a part is in.
type title struct {
	Alone   string // if it has no other part
	Shared  string // otherwise; it has a blank for the topics of all
	Topic   string // may be ""
	Several string // if the topics are not known, or too many
}

// Write implements [lang.TestWriter].
func (*Language) Write(env *lang.Env, drafts []lang.Draft, form lang.Form) (layout.Variant, error) {
	byFile := map[string][]part{}
	for _, d := range drafts {
		parts := d.Plan.(plan).Final
		if form == lang.Apart {
			parts = titled(d.Plan.(plan).Apart, d.Name())
		}
		byFile[d.File] = append(byFile[d.File], parts...)
	}
	return withParts(env.Layout, byFile), nil
}

// titled returns some parts in which the test has a title, and so is shared with no other.
func titled(parts []part, name string) []part {
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].Frames = slices.Clone(parts[i].Frames)
		for n, f := range parts[i].Frames {
			parts[i].Frames[n].Open = strings.Replace(f.Open, blank, name, 1)
		}
	}
	return parts
}

// withParts returns some files of a tree, each with its parts.
func withParts(tree *layout.Layout, byFile map[string][]part) layout.Variant {
	files := layout.Variant{}
	for file, parts := range byFile {
		slices.SortStableFunc(parts, func(a, b part) int { return cmp.Or(a.At-b.At, a.Rank-b.Rank) })
		var insertions []mutant.Edit
		for _, here := range groupBy(parts, func(p part) int { return p.At }) {
			insertions = append(insertions, mutant.Edit{Start: here[0].At, Text: strings.Join(textsOf(here, 0), "")})
		}
		files[file] = lang.AddLines(tree.Text(file), insertions)
	}
	return files
}

// textsOf returns the distinct things that some parts make, inside so many frames.
func textsOf(parts []part, depth int) (texts []string) {
	outermost := func(p part) frame {
		if depth < len(p.Frames) {
			return p.Frames[depth]
		}
		return frame{Key: p.Text}
	}
	for _, same := range groupBy(parts, outermost) {
		if depth >= len(same[0].Frames) {
			texts = append(texts, same[0].Text)
			continue
		}
		f := same[0].Frames[depth]
		open := strings.Replace(f.Open, blank, titleOf(same), 1)
		texts = append(texts, open+strings.Join(textsOf(same, depth+1), f.Joint)+f.Close)
	}
	return texts
}

// titleOf returns that of the test which holds some parts.
func titleOf(parts []part) string {
	var topics []string
	for _, same := range groupBy(parts, func(p part) string { return p.Title.Topic }) {
		topics = append(topics, same[0].Title.Topic)
	}
	t, last := parts[0].Title, len(topics)-1
	switch {
	case !slices.ContainsFunc(parts, func(p part) bool { return p.Text != parts[0].Text }):
		return t.Alone
	case len(topics) > mostTopics || slices.Contains(topics, ""):
		return t.Several
	case last == 0:
		return strings.Replace(t.Shared, blank, topics[0], 1)
	}
	return strings.Replace(t.Shared, blank, strings.Join(topics[:last], ", ")+" and "+topics[last], 1)
}

// groupBy returns the parts of each key, in the order in which the keys first come.
func groupBy[K comparable](parts []part, key func(part) K) (groups [][]part) {
	place := map[K]int{}
	for _, p := range parts {
		if _, known := place[key(p)]; !known {
			place[key(p)], groups = len(groups), append(groups, nil)
		}
		groups[place[key(p)]] = append(groups[place[key(p)]], p)
	}
	return groups
}
