package prove

import (
	"context"
	"fmt"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// searchHunks looks for a witness to each of some hunks that no test needs.
func (p *Proof) searchHunks(ctx context.Context, hunks []*hunkResult) error {
	if p.Effort == 0 || p.MayRefactor && !p.has(proven) { // they are notes in any case
		return nil
	}
	for _, l := range lang.All() {
		own := filter(hunks, func(h *hunkResult) bool { return lang.Of(h.File) == l })
		searcher, can := l.(lang.VariantSearcher)
		if !can || len(own) == 0 {
			continue
		}
		p.engine.Observer.Stage("looking for inputs that show " + report.Count(len(own), "hunk"))
		var variants []layout.Variant
		for _, h := range own {
			variants = append(variants, p.branch.Revert(h.reverted))
		}
		found, err := searcher.SearchVariants(ctx, p.engine.Env(), variants, p.Effort)
		if err != nil {
			return err
		}
		for i, h := range own {
			// That a new name is missing from the old code is true of every rename, and shows nothing.
			if w := found[i].Witness; w == nil || !h.RenamesIn(w.Call) {
				h.evidence = found[i]
			}
		}
	}
	return nil
}

// setUnpinnedLevel gives the finding on an unpinned hunk its level and its message. It fails only where the old code
// and the new are known to behave differently: by a witness or, with no search, by the kind of edit.
func (p *Proof) setUnpinnedLevel(h *hunkResult, f *report.Finding) {
	const unneeded = "No test fails when this is taken back"
	f.Level = report.LevelNote
	switch w := h.evidence.Witness; {
	case h.partial:
		f.Message = "No test of the change, and no quick one, fails when this is taken back. " +
			"A slow one may; --exact asks those too."
	case h.OnlyVersion():
		f.Message = unneeded + ". It only changes a version."
	case w != nil:
		f.Level, f.Witness = report.LevelFail, w
		f.Message = w.Sentence("with this taken back") + ". No test notices. Add that case, or drop the hunk."
		f.Quote(w.Call, w.Got, w.Mutated)
		f.Suggestable = w.Mutated != mutant.Endless && lang.TakesDrafts(p.engine.Suites, h.File)
	case h.evidence.Tried > 0:
		f.Message = fmt.Sprintf("%s, and none of %s shows a difference.", unneeded,
			report.Count(h.evidence.Tried, "generated input"))
	case p.branch.AltersBehaviour(h.Hunk):
		f.Level, f.Message = report.LevelFail, unneeded+". Add a test that needs it, or drop it."
	default:
		f.Message = unneeded + ". That suits a clean-up; if it is meant to do something new, add a test of that."
	}
	if source.LanguageOf(h.File) == source.Data || p.Pattern != nil {
		f.Level = report.LevelNote
	}
}
