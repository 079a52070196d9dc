package workspace

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Change is one file's difference from a commit. All that Plumbline knows of changed lines comes from these.
type Change struct {
	Old, New string // its paths; one is empty if it is added or removed
	Before   []byte // as a checkout would write it; nil unless it was a regular file
	Hunks    []Hunk // none if it is added, removed, binary or special
	Binary   bool   // its content has changed, and is not text
	Special  bool   // it is a link or a nested repository on some side
	Link     bool   // it is now a symbolic link
	Nested   bool   // it is now a repository of its own, such as a submodule
	// Work has the uncommitted changes in that, at any depth, with paths from the outer root.
	Work []Change
	// Committed has the changes from its old commit, if it had one, to its new one, in the same way.
	Committed []Change
	OldLink   string // its target, if it was a symbolic link
	// Stuck is set if it is special, and its old side cannot be had or cannot be put in a copy.
	Stuck bool
}

// A Hunk is a run of changed lines, as the first line and the line after the last on each side. Lines count from 1.
type Hunk struct{ OldFrom, OldTo, NewFrom, NewTo int }

// Whole reports whether the file has changed as a whole, so that it has no hunks.
func (c Change) Whole() bool { return c.Old == "" || c.New == "" || c.Binary || c.Special }

// Moved reports whether the file has another path than it had.
func (c Change) Moved() bool { return c.Old != "" && c.New != "" && c.Old != c.New }

// Touches reports whether some of the new version's lines, from first to last, have changed.
// A removal touches the line that follows it.
func (c Change) Touches(first, last int) bool {
	return c.Whole() || slices.ContainsFunc(c.Hunks, func(h Hunk) bool {
		return h.NewFrom <= last && first <= max(h.NewFrom, h.NewTo-1)
	})
}

// changes reads the old texts of some files, unless those are known by path, and their hunks.
func (x *index) changes(pairs []pair, prefix string, known map[string][]byte) []Change {
	var changes []Change
	var texts, others []int // the places of the edited files
	for i, p := range pairs {
		c := p.change(prefix)
		if p.old.Regular() {
			if c.Before = known[p.old.Path]; c.Before == nil {
				c.Before = x.checkout(p.old)
			}
		}
		changes = append(changes, c)
		switch {
		case c.Whole() || p.old.ID == p.new.ID:
		case len(c.Before) > 0 && utf8.Valid(c.Before): // or one NUL in a string would make a source file binary
			texts = append(texts, i)
		default:
			others = append(others, i)
		}
	}
	x.addHunks(changes, pairs, texts, "--text")
	x.addHunks(changes, pairs, others)
	return changes
}

func (p pair) change(prefix string) Change {
	c := Change{Nested: p.new.Nested(), Link: p.new.Mode == linkMode}
	if p.old.Path != "" {
		c.Old = prefix + p.old.Path
	}
	if p.new.Path != "" {
		c.New = prefix + p.new.Path
	}
	c.Special = c.Nested || c.Link || c.Old != "" && !p.old.Regular()
	return c
}

// diffHeader matches the line that starts a numbered file's diff, or a hunk.
var diffHeader = regexp.MustCompile(`(?m)^diff --git a/(\d+) |^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// addHunks diffs the files at some places all at once. It puts them in two trees of their own, named by their places,
// so that git reads no other file, and no attribute of a real path has a say.
func (x *index) addHunks(changes []Change, pairs []pair, places []int, flags ...string) {
	if len(places) == 0 {
		return
	}
	var before, after []byte
	for _, i := range places {
		before = fmt.Appendf(before, "%s blob %s\t%d\n", plainMode, pairs[i].old.ID, i)
		after = fmt.Appendf(after, "%s blob %s\t%d\n", plainMode, pairs[i].new.ID, i)
	}
	trees := strings.Fields(x.id(bytes.Join([][]byte{before, after}, []byte("\n")), "mktree", "--batch"))
	args := strings.Fields(`diff-tree --patch --no-renames --no-ext-diff --no-textconv --no-color
		--histogram --indent-heuristic --unified=0 --inter-hunk-context=0 --src-prefix=a/`)
	var c *Change
	for _, header := range diffHeader.FindAllStringSubmatch(string(x.run(nil, slices.Concat(args, flags, trees)...)), -1) {
		if place, err := strconv.Atoi(header[1]); err == nil {
			c = &changes[place]
			continue
		}
		var h Hunk
		h.OldFrom, h.OldTo = lineRange(header[2], header[3])
		h.NewFrom, h.NewTo = lineRange(header[4], header[5])
		c.Hunks = append(c.Hunks, h)
	}
	for _, i := range places {
		changes[i].Binary = len(changes[i].Hunks) == 0
	}
}

// lineRange reads one side of a hunk's header.
func lineRange(start, count string) (from, to int) {
	from, _ = strconv.Atoi(start) // it is all digits
	n, err := strconv.Atoi(count)
	if err != nil { // git leaves out a count of one
		n = 1
	} else if n == 0 { // git names the line before
		from++
	}
	return from, from + n
}
