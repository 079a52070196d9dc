package format

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

var (
	commandData     = strings.NewReplacer("%", "%25", "\n", "%0A")
	commandProperty = strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// writeGitHub writes workflow commands. GitHub shows only a step's first few
// annotations of each level, so problems come first, and what was not checked has a level to itself.
func writeGitHub(w io.Writer, r *report.Report, _ Options) error {
	out := bufio.NewWriter(w)
	annotate := func(level, file string, line int, kind, message string) {
		fmt.Fprintf(out, "::%s ", level)
		if file != "" {
			fmt.Fprintf(out, "file=%s,", commandProperty.Replace(inertLines(file)))
			if line > 0 {
				fmt.Fprintf(out, "line=%d,", line)
			}
		}
		fmt.Fprintf(out, "title=%s::%s\n", commandProperty.Replace(inert(title(r)+": "+kind)),
			commandData.Replace(inertLines(message)))
	}
	// The log shows only the message, so that repeats the place.
	s := Select(r, 0)
	for _, f := range s.Silenced {
		annotate("notice", f.File, f.Line, kindOf(f), heading(f)+"\n"+details(f))
	}
	for _, problem := range problemsOf(r) {
		annotate("error", "", 0, "problem", problem)
	}
	for _, f := range s.Failures {
		annotate("error", f.File, f.Line, kindOf(f), strings.TrimSuffix(heading(f)+"\n"+details(f)+"\n"+idLine(r, f), "\n"))
	}
	if line := s.restLine(asItIs); line != "" {
		annotate("error", "", 0, "more failures", line)
	}
	for _, f := range append(suggestionsAsNotes(r), s.Notes...) {
		annotate("notice", f.File, f.Line, kindOf(f), heading(f)+"\n"+details(f))
	}
	for _, line := range NotCheckedLines(Unchecked(r)) {
		annotate("warning", "", 0, "not checked", line)
	}
	fmt.Fprintln(out, inert(Headline(r)))
	return out.Flush()
}
