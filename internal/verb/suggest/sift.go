package suggest

// This file finds the drafts that keep a set of them from passing.

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// An attempt is what came of writing some drafts of one suite, and running them.
type attempt struct {
	files  layout.Variant
	blamed map[int]report.Reason // by the number of a draft
	fault  report.Reason         // something wrong that no one draft is known to cause; or zero
	// suspects has the numbers of those that may have caused it.
	suspects map[int]bool
}

func (a *attempt) failed() bool { return len(a.blamed) > 0 || a.fault != report.Reason{} }

// blameFaults blames the draft whose test each fault lies in.
func (a *attempt) blameFaults(tree *layout.Layout, faults []runner.Failure) {
	for _, f := range faults {
		reason, number := report.DraftFails.With(report.Gist(f.Message)), 0
		if at := engine.Place(tree, f); a.files[at.File] != nil {
			for d := tree.Source(at.File).Around(at.Line); d != nil && number == 0; d = d.Parent {
				number = lang.DraftIn(d.Name)
			}
		}
		if number > 0 {
			a.blamed[number] = reason
		} else {
			a.fault = reason
		}
	}
}

// suspect notes a fault, and the drafts whose subjects are named in the tests that have failed.
func (a *attempt) suspect(tree *layout.Layout, drafts []*candidate, failures []runner.Failure) {
	a.fault, a.suspects = report.DraftFails.With(gistOf(failures)), map[int]bool{}
	for _, f := range failures {
		for _, at := range f.Stack {
			for _, c := range drafts {
				name := c.Subject[strings.LastIndex(c.Subject, ".")+1:] // of a method, without its type
				if c.File == at.File && strings.Contains(tree.Source(c.File).Around(at.Line).Text(), name) {
					a.suspects[c.Number] = true
				}
			}
		}
	}
}

// blameFailed blames the drafts that have failed in a run, and have not been blamed before.
func (a *attempt) blameFailed(result runner.Result, reason report.Reason) {
	for _, test := range result.Tests {
		if n := lang.DraftIn(test.Name); n > 0 && test.Status == runner.Failed {
			a.blamed[n] = cmp.Or(a.blamed[n], reason)
		}
	}
}

// A trier makes an attempt.
type trier func(context.Context, *engine.Engine, *lang.Suite, []*candidate) (attempt, error)

// siftBySuite returns the drafts that pass together with the others of their suite, in their order.
func (r *run) siftBySuite(ctx context.Context, e *engine.Engine, all []*candidate, try trier) (batch, error) {
	files, placed := layout.Variant{}, map[*candidate]bool{}
	for _, c := range all {
		files[c.File] = append([]byte{}, r.saved[c.File]...)
	}
	passing, kept := batch{files: layout.Variant{}}, map[*candidate]bool{}
	for _, s := range bySuite(ctx, e, files) {
		drafts := slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool { return s.files[c.File] == nil })
		for _, c := range drafts {
			placed[c] = true
		}
		own, err := sift(drafts, r.reject, func(some []*candidate) (attempt, error) { return try(ctx, e, s.Suite, some) })
		if err != nil {
			return batch{}, err
		}
		maps.Copy(passing.files, own.files)
		for _, c := range own.candidates {
			kept[c] = true
		}
	}
	for _, c := range all {
		if kept[c] {
			passing.candidates = append(passing.candidates, c)
		} else if !placed[c] {
			r.reject(c, report.NoTestWriter)
		}
	}
	return passing, nil
}

// sift returns drafts whose attempt has passed, and rejects the rest.
// Where none is blamed, it tries the suspects after the others, or else tries them by halves.
func sift(
	drafts []*candidate, reject func(*candidate, report.Reason), try func([]*candidate) (attempt, error),
) (passed batch, _ error) {
	for queue := [][]*candidate{drafts}; len(queue) > 0; {
		next := queue[0]
		if queue = queue[1:]; len(next) == 0 {
			continue
		}
		together := slices.DeleteFunc(slices.Clone(drafts), func(c *candidate) bool { // their order decides their files
			return !slices.Contains(passed.candidates, c) && !slices.Contains(next, c)
		})
		a, err := try(together)
		if err != nil {
			return batch{}, err
		} else if !a.failed() {
			passed = batch{candidates: together, files: a.files}
			continue
		}
		rest := slices.DeleteFunc(slices.Clone(next), func(c *candidate) bool {
			reason, blamed := a.blamed[c.Number]
			if blamed {
				reject(c, reason)
			}
			return blamed
		})
		cleared := slices.DeleteFunc(slices.Clone(next), func(c *candidate) bool { return a.suspects[c.Number] })
		suspects := slices.DeleteFunc(slices.Clone(next), func(c *candidate) bool { return !a.suspects[c.Number] })
		switch half := len(next) / 2; {
		case len(rest) < len(next):
			queue = slices.Insert(queue, 0, rest)
		case len(cleared) > 0 && len(suspects) > 0:
			queue = slices.Insert(queue, 0, cleared, suspects)
		case half > 0:
			queue = slices.Insert(queue, 0, next[:half], next[half:])
		case len(a.blamed) > 0:
			reject(next[0], report.DraftUnfit.With("makes another new test fail"))
		default:
			reject(next[0], a.fault)
		}
	}
	return passed, nil
}

// render writes some drafts of one language, and does the checks that need no run of a test.
func (r *run) render(ctx context.Context, e *engine.Engine, drafts []*candidate, form lang.Form) (attempt, error) {
	written, err := writeSets(ctx, e, form, drafts)
	if err != nil {
		return attempt{}, err
	}
	a := attempt{files: written[0], blamed: map[int]report.Reason{}}
	tree := e.Layout.With(a.files)
	for file, text := range a.files {
		added, onlyAdds := additions(e.Layout.Text(file), text)
		why := ""
		if !onlyAdds {
			why = "would change a line that is there"
		} else if tree.RoleOf(file) == layout.Production {
			why = "would not be in a test file"
		} else if form == lang.Final { // the other has copies of the user's tests
			why = r.unfitText(e, textOf(added))
		}
		if why != "" {
			a.fault = report.DraftUnfit.With(why)
			return a, nil
		}
	}
	faults, err := writerOf(drafts[0].File).Check(ctx, e.Env(), a.files)
	a.blameFaults(tree, faults)
	return a, err
}

// writeSets returns the files for each of some sets of one language's drafts.
func writeSets(ctx context.Context, e *engine.Engine, form lang.Form, sets ...[]*candidate) ([]layout.Variant, error) {
	writer := writerOf(sets[0][0].File)
	var written, formatted []layout.Variant
	for _, set := range sets {
		var drafts []lang.Draft
		for _, c := range set {
			drafts = append(drafts, c.Draft)
		}
		files, err := writer.Write(e.Env(), drafts, form)
		if err != nil {
			return nil, err
		}
		written, formatted = append(written, files), append(formatted, maps.Clone(files))
	}
	if form == lang.Apart {
		return written, nil
	}
	err := writer.Format(ctx, e.Env(), formatted)
	for i, files := range formatted {
		for file, text := range files {
			if _, onlyAdds := additions(e.Layout.Text(file), text); onlyAdds && len(text) > 0 {
				written[i][file] = text
			}
		}
	}
	return written, err
}
