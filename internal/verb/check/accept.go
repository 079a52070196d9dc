package check

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/mutate"
	"github.com/plumbline-dev/plumbline/internal/verb/prove"
)

// refusals say, for the kinds of finding that cannot be accepted, why not and what to do.
var refusals = []struct{ kinds, words string }{
	{"not-green", "a red test shows that the code or the test is wrong. Mend one of them"},
	{"flaky", "a result that comes and goes proves nothing. Find the cause with plumbline flake"},
	{"behaviour-changed", "--refactor claims that nothing changes. Restore the behaviour, or prove it without that flag"},
	{"tampered", "--frozen claims that the tests are as they were. Put the test back, or freeze a later revision"},
	{"no-proof", "it fails only under --fix, which claims that a test shows the change. Add one, or leave that flag out"},
	{"probe-unmet probe-invalid",
		"the project's own probe asks for this. Make the tests meet it, or change it in " + config.Name},
	{"failed empty skipped stale never-ran weakened", "the gate requires this check. Have it pass under plumbline " +
		"gate run, or put it on the record with a [[deferred]] entry in " + config.Name},
	{"review-failed too-few-reviews recurring-class",
		"only a review can settle it. Answer what was found, and use plumbline review run or review add"},
	{"silenced", "it says what the change itself hides. Take that out, or land it by itself first"},
	{"stale-accept", "it says that an acceptance can go. Remove that, or run plumbline accept --prune"},
}

// refusal returns the error for the id of a finding that cannot be accepted, or nil if its kind is not known for one.
func refusal(id string) error {
	kind := id[:max(0, strings.LastIndexByte(id, '-'))]
	for _, r := range refusals {
		if slices.Contains(strings.Fields(r.kinds), kind) {
			return report.Usagef("%s cannot be accepted: %s", id, r.words)
		}
	}
	return nil
}

// Settle returns the entries that accept some findings, with all that was merged into them.
// The id of a mutant is no error, whether or not a finding has it.
func Settle(
	ctx context.Context, o Options, ids []string, reason string, observer report.Observer,
) (entries []accepted.Entry, _ error) {
	x := &finder{Options: o, observer: observer, latest: Recall(ctx, o.Dir)}
	for _, id := range ids {
		f, in := x.latest.Find(id)
		if err := refusal(cmp.Or(f.ID, id)); err != nil {
			return nil, err
		} else if !accepted.IsMutant(id) {
			if f, in, err = x.find(ctx, id); err != nil {
				return nil, err
			} else if accepted.KindOf(f.ID) == "" {
				return nil, report.Usagef("%s cannot be accepted: it is only a note, and fails nothing", f.ID)
			}
		}
		if in != nil {
			entries = append(entries, entriesFor(f, in, reason)...)
		}
	}
	return entries, nil
}

func entriesFor(f report.Finding, in *report.Report, reason string) (entries []accepted.Entry) {
	change := f.Message
	if d := f.Diff; d != nil {
		change = strings.Join(slices.Concat(d.Before, []string{"=>"}, d.After), " ")
	}
	for _, id := range append([]string{f.ID}, f.Merged...) {
		e := accepted.Entry{
			File: cmp.Or(f.File, "."), ID: id, Operator: accepted.KindOf(id), Change: report.Gist(change), Reason: reason,
		}
		if accepted.IsOfChange(e.Operator) {
			e.Base = workspace.ShortID(in.Base)
		}
		if e.Operator != "" && e.Operator != accepted.EvidencePrefix {
			entries = append(entries, e)
		}
	}
	for _, m := range in.Mutants {
		if slices.Contains(f.Mutants, m.ID) {
			entries = append(entries, mutate.EntryFor(m, reason))
		}
	}
	return entries
}

// Needless returns the ids of the accepted findings of changes that have landed, and of those that the last check,
// if no file has changed since, did not find.
func Needless(ctx context.Context, o Options, observer report.Observer) (ids []string, _ error) {
	w, err := workspace.Open(ctx, o.Dir)
	if err != nil {
		return nil, err
	}
	entries, err := accepted.Read(w.Root)
	w.Close()
	if !slices.ContainsFunc(entries, func(e accepted.Entry) bool { return accepted.IsOfChange(accepted.KindOf(e.ID)) }) {
		return nil, err
	}
	err = engine.WithEngine(ctx, report.New("accept"), o.Options, observer, func(e *engine.Engine) error {
		b, err := e.Branch(ctx, o.Base)
		if err != nil {
			return err
		}
		live, spent, err := prove.Acceptances(b, e.Repo.ReadFile)
		for _, r := range Recall(ctx, o.Dir) {
			for _, f := range r.Findings {
				at := slices.IndexFunc(live, func(entry accepted.Entry) bool { return entry.Line == f.Line })
				if r.Tree == e.Report.Tree && f.Kind == "stale-accept" && f.File == accepted.Path && at >= 0 {
					spent = append(spent, live[at])
				}
			}
		}
		for _, entry := range spent {
			ids = append(ids, entry.ID)
		}
		return err
	})
	return ids, err
}
