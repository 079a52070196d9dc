package format

import (
	"fmt"
	"io"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// GitHub takes comments of up to 65,536 characters. The sizes here are in bytes,
// which are never fewer, and leave room for a few lines of the user's own.
const (
	maxComment     = 63_000
	problemsRoom   = 8_000
	notCheckedRoom = 10_000
	worstRoom      = 20_000
	silencedRoom   = 4_000
	killersRoom    = 4_000
	checksRoom     = 12_000

	suggestionsRoom = 10_000
	leastNotesRoom  = 4_000 // beside a patch

	maxWorst        = 10 // findings shown in full
	maxProblemLines = 20
)

var verdictMarks = map[report.Verdict]string{report.Pass: "✅", report.Fail: "❌", report.Unverified: "⚠️"}

func writeMarkdown(w io.Writer, r *report.Report, _ Options) error {
	verdict := verdictOf(r)
	head := fmt.Sprintf("## %s %s: %s\n\n", verdictMarks[verdict], prose(clip(title(r), 60)), verdict)
	if summary := summaryOf(r); summary != "" {
		head += summaryProse(r, summary) + "\n\n"
	}
	s := Select(r, 0)
	if len(s.Silenced) > 0 {
		head += "**Silenced by this change:**\n\n" + section(s.Silenced, findingItem, silencedRoom, "note") + "\n"
	}
	head += section(problemsOf(r), problemBlock, problemsRoom, "problem")

	for _, rows := range [][]string{filesTable(r, asItIs), stageRows(r), reviewRows(r)} {
		if len(rows) > 0 {
			head += section([][]string{rows}, func(rows []string) string { return fenced("text", rows) }, killersRoom, "table")
		}
	}
	head += checksTable(r)

	failures, notes := s.Failures, s.Notes
	block := func(f report.Finding) string { return findingBlock(f, idLine(r, f)) }
	worst, shown := fit(failures[:min(len(failures), maxWorst)], block, worstRoom)
	if head += worst; len(s.Rest) > 0 {
		head += prose(s.restLine(asItIs), "--format html=report.html") + "\n\n"
	}

	if command := SuggestCommand(r); command != "" {
		head += SuggestAdvice + " " + code(command) + "\n\n"
	}
	head += suggestionList(r)

	var tail string
	if rows := killersTable(r); len(rows) > 0 {
		tail = fold("Tests with most kills",
			section([][]string{rows}, func(rows []string) string { return fenced("text", rows) }, killersRoom, "table"))
	}
	if rows := resultRows(r, asItIs); len(rows) > 0 {
		tail += fold("Results",
			section([][]string{rows}, func(rows []string) string { return fenced("text", rows) }, worstRoom, "table"))
	}
	unchecked := Unchecked(r)
	tail += fold(fmt.Sprintf("Not checked: %d", len(unchecked)),
		section(unchecked, notCheckedItem, notCheckedRoom, "item"))

	head += patchBlock(r, maxComment-len(head)-len(tail)-leastNotesRoom)

	// The other failures and the notes share what is left, and the failures get most of it.
	room, rest := maxComment-len(head)-len(tail), failures[shown:]
	allNotes, _ := fit(notes, findingItem, room/4)
	folded := fold(report.Count(len(rest), "more finding"), section(rest, findingItem, room-len(allNotes), "finding"))
	folded += fold(report.Count(len(notes), "note"), section(notes, findingItem, room-len(folded), "note"))

	_, err := io.WriteString(w, strings.TrimRight(head+folded+tail, "\n")+"\n")
	return err
}

// checksTable lists every required check, with the tree that they are about.
func checksTable(r *report.Report) string {
	if len(r.Checks) == 0 {
		return ""
	}
	row := func(c report.Check) string {
		mark := verdictMarks[report.Pass]
		if c.Owed() {
			mark = verdictMarks[report.Fail]
		} else if c.Status == "deferred" {
			mark = verdictMarks[report.Unverified]
		}
		cells := []string{code(clip(c.Name, 100)), mark + " " + prose(clip(c.Status, 20)), prose(clip(c.Reason, 400))}
		for i, cell := range cells {
			cells[i] = cellQuote.Replace(cell)
		}
		return "| " + strings.Join(cells, " | ") + " |\n"
	}
	return "| Check | Status | Receipt |\n|---|---|---|\n" + section(r.Checks, row, checksRoom, "check") + "\nTree: " +
		code(clip(r.Tree, 64)) + "\n\n"
}

// A bar ends a cell even inside code, and parsers disagree on one that follows a backslash.
var cellQuote = strings.NewReplacer(`\|`, `\\x7c`, "|", `\|`)

// summaryProse quotes a summary that holds the report's own text.
func summaryProse(r *report.Report, summary string) string {
	if r.Conclusion != "" || len(r.Stages)+len(r.Wrote) > 0 {
		return prose(summary)
	}
	return clip(summary, maxProse)
}

// fit renders items until the next would pass room bytes, and says how many it took.
func fit[T any](items []T, render func(T) string, room int) (string, int) {
	var out strings.Builder
	for i, item := range items {
		s := render(item)
		if out.Len()+len(s) > room {
			return out.String(), i
		}
		out.WriteString(s)
	}
	return out.String(), len(items)
}

// section is [fit], and a line on what was cut.
func section[T any](items []T, render func(T) string, room int, noun string) string {
	out, n := fit(items, render, room)
	if n < len(items) {
		out += fmt.Sprintf("\n*Cut to fit a comment: %s, which `--json` lists.*\n\n",
			report.Count(len(items)-n, "more "+noun))
	}
	return out
}

// fold hides a body, if there is one. The summary is HTML, so it must not quote the report.
func fold(summary, body string) string {
	if body == "" {
		return ""
	}
	return "<details><summary>" + summary + "</summary>\n\n" + strings.Trim(body, "\n") + "\n\n</details>\n\n"
}

func problemBlock(problem string) string {
	lines := splitLines(problem)
	if len(lines) > maxProblemLines {
		lines = append(lines[:maxProblemLines-1], fmt.Sprintf("... %d more lines", len(lines)-maxProblemLines+1))
	}
	return fenced("text", lines)
}

func findingTitle(f report.Finding) string {
	if f.File == "" {
		return prose(kindOf(f))
	}
	return code(place(f.File, f.Line)) + ": " + prose(kindOf(f))
}

func findingBlock(f report.Finding, id string) string {
	out := "#### " + findingTitle(f) + "\n\n" + fenced("diff", diffLines(f.Diff, maxDiffLines))
	if f.Claim != "" {
		out += "> " + prose(promise(f.Claim)) + "\n\n"
	}
	for _, line := range splitLines(clip(messageOf(f), 2*maxProse)) {
		if strings.HasPrefix(line, "git bisect ") { // a command is pasted whole
			out += code(line) + "\n\n"
		} else if line = prose(line, quotesOf(f)...); line != "" {
			out += line + "\n\n"
		}
	}
	if last := strings.TrimSpace(code(f.Repro) + " " + others(f) + " " + code(id)); last != "" {
		out += last + "\n\n"
	}
	return out
}

// quotesOf returns the parts of a finding's message that are source text.
func quotesOf(f report.Finding) []string {
	if w := f.Witness; w != nil {
		return append([]string{w.Call, w.Got, w.Mutated}, f.Quotes...)
	}
	return f.Quotes
}

func findingItem(f report.Finding) string {
	parts := []string{findingTitle(f)}
	if d := f.Diff; d != nil && len(d.Before)+len(d.After) > 0 {
		parts = append(parts, code(brief(strings.Join(d.Before, " ")))+" → "+code(brief(strings.Join(d.After, " "))))
	}
	if message := messageOf(f); message != "" {
		parts = append(parts, prose(message, quotesOf(f)...))
	}
	return "- " + strings.Join(parts, ": ") + "\n"
}

func notCheckedItem(n report.NotChecked) string {
	return "- " + prose(n.What) + ": " + prose(strings.TrimPrefix(n.Stage+": "+n.Text, ": ")) + "\n"
}
