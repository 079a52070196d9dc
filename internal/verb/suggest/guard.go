package suggest

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

const guardReason = "the old code does this too, and the new code must keep to it"

// proveAgain runs prove with the new tests, for the hunks that they have come to pin and the guards that they need.
func (r *run) proveAgain(ctx context.Context) error {
	if r.proof == nil || len(r.chosen) == 0 {
		return nil
	}
	open := r.openHunks()
	proof, err := r.runProve(ctx, r.files, len(open) == 0, "A new test may lack its guard comment")
	if err != nil || ctx.Err() != nil {
		return err
	}
	for _, h := range open { // as when a new test is the first to import a new file
		h.pinned = slices.ContainsFunc(proof.Hunks, func(now report.Hunk) bool {
			return now.File == h.File && now.Line == h.Line && len(now.PinnedBy) > 0
		})
	}
	r.markGuards(proof)
	return nil
}

// markGuards puts a guard comment above each new test that passes on the old code of a change.
// It catches a mutant of that change, and without the comment would fail check as never red.
func (r *run) markGuards(proof *report.Report) {
	if !prove.HasProof(proof) { // then check asks no test to have been red
		return
	}
	owed := prove.NeverRed(r.proof) // the user's own, which no comment of ours may hide
	comments := map[string][]mutant.Edit{}
	for _, f := range prove.NeverRed(proof) {
		isOwed := func(old report.Finding) bool {
			return slices.ContainsFunc(old.Tests, func(test string) bool { return slices.Contains(f.Tests, test) })
		}
		text := r.files[f.File]
		if text == nil || slices.ContainsFunc(owed, isOwed) {
			continue
		}
		if d := source.NewParser(r.report.Root).Parse(f.File, text).Around(f.Line); d.Role == source.Test {
			comments[f.File] = append(comments[f.File], lang.GuardComment(d, guardReason))
		}
	}
	for file, edits := range comments {
		r.files[file] = lang.AddLines(r.files[file], edits)
	}
}
