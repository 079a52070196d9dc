package format

import (
	"fmt"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// suggestionList gives each expected value, where a reader will check it.
func suggestionList(r *report.Report) string {
	if len(r.Suggestions) == 0 {
		return ""
	}
	item := func(s report.Suggestion) string {
		return "- " + code(place(s.File, s.Line)) + " " + prose(expectation(s), s.Call, s.Got, s.Mutated) + "\n"
	}
	return CheckTheValues + "\n\n" + section(r.Suggestions, item, suggestionsRoom, "suggestion") + "\n"
}

// patchBlock holds the whole patch in room bytes, or else none of it.
func patchBlock(r *report.Report, room int) string {
	if r.Patch == "" {
		return ""
	}
	original := code(suggestFor(r)) + " prints it."
	if len(r.Wrote) > 0 {
		original = "Its tests are in the files that were written."
	}
	shown := quotedLines(splitLines(r.Patch), noLimit)
	block := fence("diff", shown)
	if shown != r.Patch {
		block += "This copy of the patch is only for reading, since it differs in line ends or in characters that are " +
			"spelled out. " + original + "\n\n"
	}
	if len(block) > room {
		return fmt.Sprintf("The patch is left out, since its %d bytes do not fit a comment. %s\n\n", len(r.Patch), original)
	}
	return block
}
