package agent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/format"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
	"github.com/plumbline-dev/plumbline/internal/verb/gate"
)

const gateAdvice = `Put that right: "plumbline gate run" runs what is owed, and "plumbline gate status" tells more. ` +
	`If a check cannot pass or cannot run here, say so in your answer: name it, and give the reason. Do not call ` +
	`the work done.`

// owed says what keeps the gate shut, in the first of the folders that has a gate.
// The agent may have left the project's.
func owed(ctx context.Context, dirs []string) string {
	for _, dir := range dirs {
		r, err := gate.Status(ctx, gate.Options{Dir: dir}, "")
		switch {
		case err != nil && gate.Configured(dir):
			return "Plumbline cannot tell whether the required checks have passed: " + secret.Load(dir).Blank(err.Error())
		case err != nil || gate.Unconfigured(r) && r.Verdict != report.Fail:
			continue
		case r.Verdict == report.Pass:
			return ""
		}
		secret.Fields(secret.Load(dir), r)
		lines := []string{"Plumbline: required checks are owed on these files."}
		s := format.Select(r, format.MaxFailures)
		for _, f := range s.Failures {
			lines = append(lines, "- "+f.Kind+": "+report.Gist(f.Message))
		}
		if len(s.Rest) > 0 {
			lines = append(lines, fmt.Sprintf("- and %d more, which plumbline gate status lists", len(s.Rest)))
		}
		return strings.Join(slices.Concat(lines, r.Problems, suggestAdvice(check.Recall(ctx, dir), r.Tree)), "\n")
	}
	return ""
}

// suggestAdvice names suggest if the last check did, and no file has changed since.
func suggestAdvice(latest check.Latest, tree string) []string {
	for _, r := range latest {
		if command := format.SuggestCommand(r); command != "" && r.Tree == tree {
			return []string{"The last plumbline check failed on these files. " + format.SuggestAdvice + " " + command}
		}
	}
	return nil
}
