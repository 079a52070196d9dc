package prove

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// The statuses of a test. Those from neverRed on are kinds of finding too.
const (
	proven      = "proven"
	red         = "red"
	guard       = "guard"
	neverRed    = "never-red"
	wrongReason = "wrong-reason"
	notGreen    = "not-green"
	flaky       = "flaky"
)

// unpinned is the kind of finding for a hunk that no test needs.
const unpinned = "unpinned-hunk"

// judge runs the subjects on the old code, and gives each its status.
func (r *run) judge(ctx context.Context) error {
	if err := r.tryOld(ctx); err != nil {
		return err
	}
	r.dropUnrun()
	for _, s := range r.subjects() {
		if s.now.Reds == 0 {
			s.denied = s.old.Denied
		}
	}
	r.dropDenied()
	return pool.Each(ctx, r.t.Pool, r.groups, func(ctx context.Context, g *group) error {
		for _, s := range g.subjects {
			if err := r.judgeOne(ctx, s); err != nil {
				return err
			}
		}
		// Where a file has no outline, only a red shows that the change has touched one of its old tests.
		g.subjects = those(g.subjects, func(s *subject) bool {
			return s.status != "" && (s.status != neverRed || s.touch.Level != branch.TouchedUp || s.decl != nil && s.decl.Parent != nil)
		})
		return nil
	})
}

// dropUnrun takes out the subjects that the runner skipped or never took up. They get no verdict.
func (r *run) dropUnrun() {
	for _, g := range r.groups {
		g.subjects = those(g.subjects, func(s *subject) bool {
			switch skipped := s.now.Runs == 0 && s.now.Skipped; {
			case skipped && s.touch.Level == branch.Added:
				r.t.Report.Problems = append(r.t.Report.Problems, fmt.Sprintf("%s is new, but was skipped, so it proves nothing here. %s", s.short(), report.Gist(s.now.Reason)))
				fallthrough
			case skipped:
				r.t.Note(s.name, report.Skipped)
			case s.now.Runs == 0 && !strings.HasPrefix(s.short(), "Example"):
				r.t.Note(s.name, report.NotCollected)
			}
			return s.now.Runs > 0
		})
	}
}

// dropDenied takes out the subjects that the sandbox has kept from a verdict. The change has none without those that are its own.
func (r *run) dropDenied() {
	owed := map[string][]string{}
	for _, g := range r.groups {
		g.subjects = those(g.subjects, func(s *subject) bool {
			if s.denied != "" && s.mutant == "" && (r.Refactor || r.unexcused(s) && !s.bystander) {
				r.denied, owed[s.denied] = true, append(owed[s.denied], s.short())
			}
			return s.denied == "" || s.mutant != ""
		})
	}
	for _, reason := range slices.Sorted(maps.Keys(owed)) {
		r.t.Report.Problems = append(r.t.Report.Problems, fmt.Sprintf("No proof for %s: %s.", report.List(owed[reason]), reason))
	}
}

func (r *run) judgeOne(ctx context.Context, s *subject) error {
	switch {
	case s.bystander && (!s.now.Red() || !s.old.Green() || s.order != ""):
		r.t.Note(s.name, report.OtherTestRed)
	case s.now.Mixed():
		s.status, s.cause = flaky, r.causeOf(s, s.now, r.t.Current)
	case s.now.Red():
		s.status, s.cause = notGreen, r.causeOf(s, s.now, r.t.Current)
	case s.old.Mixed():
		s.status, s.cause = flaky, r.causeOf(s, s.old, s.side.code)
	case s.old.Reds == 0 && (s.guard != "" || r.Refactor && s.old.Runs > 0):
		s.status = guard
	case s.old.Reds == 0:
		s.status = neverRed
	default:
		s.cause = r.causeOf(s, s.old, s.side.code)
		if injected, err := r.injected(ctx, s); err != nil {
			return err
		} else if injected {
			s.cause.reason = crashed
		}
		stubbed := len(r.stubsOf(s, s.side.bridge)) > 0
		switch {
		case stubbed && s.cause.Kind == runner.Crash && (!r.hasCheck(s) || s.cause.reason == checked && !leadsToCheck(s.decl, s.cause.at)):
			s.status, s.cause = neverRed, cause{} // it only trips over what a stub returns
		case !s.cause.own(), stubbed && r.Refactor, s.onLostCode():
			s.status = wrongReason
		case r.Refactor:
			s.status = red
		default:
			s.status = proven
		}
	}
	return nil
}

// onLostCode reports whether an old test, only fitted to new shapes, ran without some of the old code.
func (s *subject) onLostCode() bool {
	return s.touch.Level < branch.Altered && s.side != nil && s.side.bridge != nil && len(s.side.bridge.Lost) > 0
}

// unexcused reports whether a test ought to be red on the old code, and is not a row of a table that has such a one.
func (r *run) unexcused(s *subject) bool {
	return (s.touch.Level >= branch.Altered || s.touch.Level == branch.Untouched && !r.Refactor) && (r.Red || r.branch.HasCode())
}
