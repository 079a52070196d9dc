package source

import (
	"regexp"
	"strings"
)

var (
	promise = regexp.MustCompile(`(?i)\b(never|always|at most|exactly|must not)\b`)
	// A sentence ends at a stop before a space, a paragraph or an item of a list.
	sentenceEnd  = regexp.MustCompile(`[.!?]["')]?\s+|\n\n|\n\s*[-*] `)
	abbreviation = regexp.MustCompile(`\b(e\.g|i\.e|vs|cf)$`)
	commentMarks = regexp.MustCompile(`(?m)^[ \t]*(//+|#+|/\*+|\*+/?)[ \t]?|\*+/$`)
)

// Promises returns the sentences that promise something, of a comment without its marks.
func Promises(comment string) (sentences []string) {
	if !promise.MatchString(strings.Join(strings.Fields(comment), " ")) {
		return nil
	}
	start := 0
	for _, end := range append(sentenceEnd.FindAllStringIndex(comment, -1), []int{len(comment), len(comment)}) {
		if end[0] < len(comment) && abbreviation.MatchString(comment[:end[0]]) {
			continue
		}
		sentence := strings.Trim(strings.Join(strings.Fields(comment[start:end[1]]), " "), " -*")
		if start = end[1]; promise.MatchString(sentence) {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

// A Remark is a docstring, or comments on lines that follow each other, without their marks.
type Remark struct {
	Text        string
	First, Last int
}

// Remarks returns the file's comments and docstrings.
func (f *File) Remarks() (remarks []Remark) {
	for _, c := range f.Comments {
		written := strings.ReplaceAll(string(f.Text[c.Start:c.End]), "\r", "")
		text := strings.Trim(commentMarks.ReplaceAllString(written, ""), `"'`)
		if n := len(remarks) - 1; n >= 0 && remarks[n].Last+1 == c.Line {
			remarks[n].Text, remarks[n].Last = remarks[n].Text+"\n"+text, c.EndLine
		} else {
			remarks = append(remarks, Remark{text, c.Line, c.EndLine})
		}
	}
	return remarks
}
