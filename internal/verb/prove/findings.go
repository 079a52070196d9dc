package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// tables parts subjects by the declaration that makes them.
func tables(subjects []*subject) (list [][]*subject) {
	for _, s := range subjects {
		if at := slices.IndexFunc(list, func(rows []*subject) bool { return sameTable(rows[0], s) }); at >= 0 {
			list[at] = append(list[at], s)
		} else {
			list = append(list, []*subject{s})
		}
	}
	return list
}

func sameTable(a, b *subject) bool {
	stem := func(s *subject) string { name, _, _ := strings.Cut(s.name, "["); return name }
	return a.group == b.group && (a.decl == b.decl && a.decl != nil && a.decl.Role == source.Test || stem(a) == stem(b))
}

func (r *run) with(status string) []*subject {
	return those(r.subjects(), func(s *subject) bool { return s.status == status })
}

// report adds a finding about some subjects. Without a place it stands at the first of them.
func (r *run) report(kind string, level report.Level, at runner.Frame, subjects []*subject, format string, args ...any) {
	first := subjects[0]
	if at.File == "" && first.decl != nil {
		at = runner.Frame{File: first.decl.File.Path, Line: first.decl.Line()}
	}
	var shorts []string
	for _, rows := range tables(subjects) {
		if shorts = append(shorts, rows[0].short()); len(rows) > 1 {
			shorts[len(shorts)-1] += " (and " + report.Count(len(rows)-1, "more row") + ")"
		}
	}
	repro := r.again("--run", first.suite.Pattern(names(subjects)...))
	if len(repro.String()) > 300 || first.decl != nil && first.decl.Parent == nil && first.now.Faulted || first.together {
		repro = r.again()
	}
	r.t.Report.Add(report.Finding{Kind: kind, Level: level, File: at.File, Line: at.Line, Tests: names(subjects), Command: repro,
		Message: strings.TrimSpace(fmt.Sprintf(format, append([]any{report.List(shorts)}, args...)...))}, "")
}

// byPlace parts red subjects by where and how they failed.
func byPlace(subjects []*subject) (list [][]*subject) {
	for _, s := range subjects {
		if at := slices.IndexFunc(list, func(same []*subject) bool {
			return same[0].cause.at.String() == s.cause.at.String() && same[0].cause.reason == s.cause.reason
		}); at >= 0 {
			list[at] = append(list[at], s)
		} else {
			list = append(list, []*subject{s})
		}
	}
	return list
}

func (r *run) findings() {
	r.dropDenied()
	for _, same := range byPlace(r.with(notGreen)) {
		s := same[0]
		r.report(notGreen, report.LevelFail, s.cause.at, same, "Not passing on the new code: %s.%s\n%s", s.order, report.Gist(s.cause.Message)+lang.Advice(s.cause.Message))
	}
	for _, rows := range tables(r.with(flaky)) {
		s := rows[0]
		rates := fmt.Sprintf("%d of %d runs on the new code", s.now.Reds, s.now.Runs)
		if !r.Red {
			rates += fmt.Sprintf(", and %d of %d on the old", s.old.Reds, s.old.Runs)
		}
		r.report(flaky, report.LevelFail, s.cause.at, rows, "%s failed %s, so neither result shows anything.\n%s", rates, report.Gist(s.cause.Message))
	}
	for _, same := range byPlace(r.with(wrongReason)) {
		r.reportWrong(same)
	}
	if r.Refactor {
		for _, rows := range tables(r.with(red)) {
			r.report("behaviour-changed", report.LevelFail, rows[0].cause.at, rows, "%s fails on the old code, so this is more than a refactoring.\n%s", report.Gist(rows[0].cause.Message))
		}
	}
	r.reportNeverRed()
	for _, same := range byPlace(those(r.subjects(), func(s *subject) bool { return s.cause.reason == crashed && (s.status == proven || s.status == red) })) {
		if len(tables(same)) > 1 && !r.Red && len(r.stubsOf(same[0], same[0].side.bridge)) == 0 {
			r.report("one-proof", report.LevelNote, same[0].cause.at, same, "%s crash at this one place of the old code, so they are one proof, not several.")
		}
	}
	for _, rows := range tables(r.with(proven)) {
		if s := rows[0]; s.guard != "" && s.side.bridge == nil {
			r.report("stale-guard", report.LevelNote, runner.Frame{}, rows, "%s is marked as a guard, but fails on the old code. Remove the comment.")
		}
	}
}

func (r *run) reportWrong(same []*subject) {
	s, where, level := same[0], " on the old code", report.LevelFail
	if r.Red {
		where = ""
	}
	if !slices.ContainsFunc(same, func(s *subject) bool { return s.touch.Level != branch.TouchedUp && s.guard == "" }) && !r.Refactor && !r.Red {
		level = report.LevelNote
	}
	said := report.Gist(s.cause.Message)
	switch {
	case !r.Refactor && !slices.ContainsFunc(same, func(s *subject) bool { return !r.tripped(s) }):
		r.report(wrongReason, report.LevelNote, s.cause.at, same, "Not proven, since their set-up needs more than a stub of %[2]s gives: %[1]s.", report.List(r.stubNames(s)))
	case s.cause.own() && s.onLostCode():
		r.report(wrongReason, level, runner.Frame{}, same, "%s could only run with %s of the old code replaced by a stub, so its red shows nothing.", report.List(s.side.bridge.Lost))
	case s.cause.own():
		r.report(wrongReason, level, runner.Frame{}, same, "%s uses names that the old code lacks, so it cannot show that the two behave alike.")
	case len(tables(same)) > 1 && s.cause.reason != unloaded && !s.old.Faulted && !s.now.Faulted:
		r.report("shared-failure", level, s.cause.at, same, "%s all die here%s, before their own checks: each %s. Let the scaffolding carry on, and have each test check for itself.\n%s", where, reasonWords[s.cause.reason], said)
	default:
		r.report(wrongReason, level, s.cause.at, same, "%s is red%s, but not for its own reason: it %s.\n%s", where, reasonWords[s.cause.reason], said)
	}
}

func (r *run) reportNeverRed() {
	reds := those(r.subjects(), func(s *subject) bool { return s.status != neverRed && s.status != guard })
	var touchedUp, noCode []*subject
	for _, rows := range tables(r.with(neverRed)) {
		s, killed := rows[0], those(rows, func(s *subject) bool { return s.mutant != "" })
		shares := func(other *subject) bool {
			return slices.ContainsFunc(s.touch.Via, func(via string) bool { return slices.Contains(other.touch.Via, via) })
		}
		switch {
		case slices.ContainsFunc(reds, func(other *subject) bool { return sameTable(s, other) }):
		case !r.Red && !r.branch.HasCode():
			noCode = append(noCode, rows...)
		case !r.unexcused(s) && !r.Refactor || slices.ContainsFunc(reds, shares):
			touchedUp = append(touchedUp, rows...)
		case r.Red:
			r.report(neverRed, report.LevelFail, runner.Frame{}, rows, "%s passes already, so it asks nothing of the code that is to come.")
		case s.old.Runs == 0:
			r.report(neverRed, report.LevelFail, runner.Frame{}, rows, "%s does not run on the old code, so it was never seen to fail. %s", report.Gist(s.old.Reason))
		case len(killed) > 0:
			r.report(neverRed, report.LevelNote, runner.Frame{}, rows, "%s expects just what a stub gives, but it can fail: it does if %s.", killed[0].mutant)
		case r.declarationsOnly(s):
			r.report(neverRed, report.LevelNote, runner.Frame{}, rows, "%s cannot run without %s, which a stub has to keep as it is.", report.List(r.stubNames(s)))
		case len(r.stubNames(s)) > 0:
			r.report(neverRed, report.LevelFail, runner.Frame{}, rows, "%s passes against a stub of %s that does nothing, and no mutant fails a check of it. Check what the new code does.", report.List(r.stubNames(s)))
		default:
			r.report(neverRed, report.LevelFail, runner.Frame{}, rows, "%s passes on the old code too.%s Give it a case that the old code gets wrong; or, if it is meant to hold on both, put the comment \"plumbline:guard reason\" above it.", s.order)
		}
	}
	if len(touchedUp) > 0 {
		r.report(neverRed, report.LevelNote, runner.Frame{}, touchedUp, "Only moved or touched up, and passing as before: %s.")
	}
	if len(noCode) > 0 {
		r.report(neverRed, report.LevelNote, runner.Frame{}, noCode, "The change has no production code, so nothing shows that these can fail: %s. plumbline mutate or probe can.")
	}
}

func (r *run) stubNames(s *subject) (list []string) {
	if s.side != nil {
		for _, d := range r.stubsOf(s, s.side.bridge) {
			name := d.Name
			if at := slices.IndexFunc(d.Binds, func(name string) bool { return r.mentions(s)[name] }); !d.Func && at >= 0 {
				name = d.Binds[at]
			}
			if !slices.Contains(list, name) {
				list = append(list, name)
			}
		}
	}
	return list
}

// conclude lists the tests, and puts the worst findings first.
func (r *run) conclude() {
	rep := r.t.Report
	var statuses, parts []string
	for _, s := range those(r.subjects(), func(s *subject) bool { return s.status != "" }) {
		test := report.Test{Name: s.name, Status: s.status, Package: s.suite.Name, Stubs: r.stubNames(s)}
		if s.decl != nil {
			test.File, test.Line = s.decl.File.Path, s.decl.Line()
		}
		if s.cause.reason != 0 {
			test.FailedAt, test.Message = s.cause.at.String(), cmp.Or(s.cause.Message, "it failed with no message")
		}
		rep.Tests, statuses = append(rep.Tests, test), append(statuses, s.status)
	}
	if rep.Conclusion != "" {
		parts = append(parts, rep.Conclusion)
	}
	if len(statuses) > 0 {
		parts = append(parts, report.Tally("test", statuses))
	}
	if len(rep.Hunks) > 0 {
		parts = append(parts, hunkTally(rep.Hunks))
	}
	rep.Conclusion = strings.Join(parts, "; ")
	slices.SortStableFunc(rep.Findings, func(a, b report.Finding) int { return strings.Compare(string(a.Level), string(b.Level)) })
}
