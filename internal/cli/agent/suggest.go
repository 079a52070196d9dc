package agent

import (
	"fmt"
	"unicode/utf8"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// maxPatch is the room for a patch, besides maxText. A part of one is of no use, so a longer one is left out.
const maxPatch = 16_000

// suggested is the part of a result that only suggest has.
type suggested struct {
	Suggestions []suggestion `json:"suggestions,omitempty" jsonschema:"the first ten; check each expected value"`
	Patch       string       `json:"patch,omitempty" jsonschema:"all the tests, for git apply; whole, or else left out"`
	Wrote       []string     `json:"wrote,omitempty" jsonschema:"the files to which the tests have been added"`
	Next        string       `json:"next,omitempty" jsonschema:"what to do now, and how to get a patch that is left out"`
}

type suggestion struct {
	File     string `json:"file" jsonschema:"of the mutant"`
	Line     int    `json:"line"`
	Call     string `json:"call"`
	Got      string `json:"got" jsonschema:"the expected value, which is what the code does today"`
	Mutated  string `json:"mutated"`
	TestFile string `json:"test_file"`
}

func suggestedIn(r *report.Report) (out suggested) {
	for _, s := range r.Suggestions[:min(len(r.Suggestions), maxItems)] {
		out.Suggestions = append(out.Suggestions, suggestion{s.File, s.Line, s.Call, s.Got, s.Mutated, s.TestFile})
	}
	if out.Wrote = r.Wrote; r.Patch == "" {
		return out
	}
	const written = "The tests are in the files that were written; read them there."
	const unwritten = "Nothing was written. To get the tests, call suggest again with write set to true."
	switch leftOut := whyLeftOut(r.Patch); {
	case leftOut != "" && len(r.Wrote) > 0:
		out.Next = leftOut + " " + written
	case leftOut != "":
		out.Next = leftOut + " " + unwritten + " For a shorter patch, give fewer ids or packages."
	case len(r.Wrote) > 0:
		out.Patch, out.Next = r.Patch, "The patch is whole, and has been applied. Read its expected values, and call check."
	default:
		out.Patch, out.Next = r.Patch,
			"The patch is whole. Nothing was written; give it to git apply, or call suggest again with write set to true."
	}
	return out
}

func whyLeftOut(patch string) string {
	if len(patch) > maxPatch {
		return fmt.Sprintf("The patch is left out, since its %d bytes do not fit a result.", len(patch))
	} else if !utf8.ValidString(patch) {
		return "The patch is left out, since a test file is not UTF-8 and a result must be."
	}
	return ""
}

// suggestText is the text of a report of suggest. The patch comes last, where nothing cuts it.
func suggestText(r *report.Report) string {
	s, short := suggestedIn(r), *r
	short.Patch, short.Suggestions = "", r.Suggestions[:len(s.Suggestions)]
	text := textOf(&short)
	if len(s.Suggestions) < len(r.Suggestions) {
		text += fmt.Sprintf("Those are the first %d of %d suggestions.\n", len(s.Suggestions), len(r.Suggestions))
	}
	if s.Next != "" {
		text += s.Next + "\n"
	}
	return text + s.Patch
}
