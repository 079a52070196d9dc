package format

import (
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// SuggestAdvice leads up to the command of [SuggestCommand].
const SuggestAdvice = "Plumbline may be able to write the missing tests:"

// SuggestCommand returns the command that suggests tests for the findings of check, mutate or show.
// It is empty if there can be no suggestion.
func SuggestCommand(r *report.Report) string {
	shown := r.Command == "show"
	// With --min-score the survivors are notes, and are still why the run fails.
	failed := (r.Command == "check" || r.Command == "mutate") && slices.ContainsFunc(r.Findings, fails)
	hasMutant := slices.ContainsFunc(r.Mutants, func(m report.Mutant) bool { return m.Suggestable })
	hasHunk := slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Suggestable && (shown || fails(f)) })
	if (shown || failed) && (hasMutant || hasHunk) {
		return suggestFor(r)
	}
	return ""
}

// suggestFor returns the command that takes all the mutants of a report, and judges them in the same way.
func suggestFor(r *report.Report) string {
	var q report.Request
	if r.Request != nil {
		q = *r.Request
	}
	var scope []string
	base := r.Base[:min(len(r.Base), 12)]
	switch ids, since, packages := selected(q.Selection); {
	case r.Command == "show" && len(r.Mutants) == 1:
		scope = []string{r.Mutants[0].ID}
	case r.Command == "show" && len(r.Findings) == 1:
		scope = []string{"--base", base, r.Findings[0].ID}
	case r.Command == "check":
		scope = []string{"--base", base}
	case ids != "":
		scope = strings.Split(ids, ",")
	case since != "":
		scope = append([]string{"--base", since}, packages...)
	case len(packages) > 0:
		scope = packages
	default:
		scope = []string{"."} // with no argument, suggest would take the branch's lines
	}
	return report.Plumbline(slices.Concat([]string{"suggest"}, q.Flags, scope)...).String()
}

// selected reads the words of a request's selection.
func selected(words []string) (ids, since string, packages []string) {
	values := map[string]string{}
	for len(words) > 0 && strings.HasPrefix(words[0], "--") {
		flag := words[0]
		if words = words[1:]; flag != "--run-accepted" && len(words) > 0 {
			values[flag], words = words[0], words[1:]
		}
	}
	return values["--mutant"], values["--since"], words
}
