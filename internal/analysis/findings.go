package analysis

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A candidate is a finding with its id, which may yet be left out of the report.
type candidate struct {
	report.Finding
	key   string
	spans []lang.Span // all that it is about
}

// candidates returns one for each diagnostic, in the order of a report.
func (r *run) candidates() (all []candidate) {
	for _, d := range r.scope.Diagnostics {
		own := lang.Span{File: d.File, First: d.Line, Last: d.Line}
		all = append(all, candidate{d.Finding(), d.Key, append(d.Related, own)})
	}
	kinds := r.command.Kinds()
	slices.SortStableFunc(all, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(a.Level, b.Level), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
	})
	seen := map[string]int{} // findings with one key are told apart by their order
	for i, c := range all {
		key := fmt.Sprintf("%q %q %q", c.Kind, c.File, c.key)
		seen[key]++
		all[i].ID = fmt.Sprintf("%s-%.4x", c.Kind, sha256.Sum256(fmt.Append(nil, key, seen[key])))
	}
	return all
}

// report writes the findings that were asked for, or accepts them. Finished says that all analyzers ran to their end.
func (r *run) report(entries []accepted.Entry, finished bool) error {
	rep, o := r.engine.Report, r.options
	all, found := r.candidates(), map[string]bool{}
	var toAccept []accepted.Entry
	var kinds []string
	unchanged := 0
	for _, c := range all {
		found[c.ID] = true
		reason, err := r.acceptance(c, entries)
		switch {
		case err != nil:
			return err
		case len(o.IDs) > 0 && !slices.Contains(o.IDs, c.ID):
		case o.Accept != "":
			toAccept = append(toAccept, accepted.Entry{
				File: c.File, ID: c.ID, Operator: c.Kind, Change: report.Gist(c.key), Reason: o.Accept,
			})
		case !slices.ContainsFunc(c.spans, r.scope.Touched):
			unchanged++
		case reason != "":
			entry := report.Accepted.With(reason).AboutLine(c.File, c.Line)
			entry.What += " (" + c.Kind + ")"
			rep.NotChecked = append(rep.NotChecked, entry)
		default:
			if o.Strict {
				c.Level = report.LevelFail
			}
			c.Command = r.repro("--id", c.ID)
			rep.Findings = append(rep.Findings, c.Finding)
			kinds = append(kinds, c.Kind)
		}
	}
	if unchanged > 0 {
		r.engine.NoteUnchecked(report.Count(unchanged, "finding"), report.Unchanged.With(o.Since))
	}
	if len(rep.Problems) > 0 && len(kinds) == 0 {
		return nil
	}
	missing := slices.DeleteFunc(slices.Clone(o.IDs), func(id string) bool { return found[id] })
	if o.Accept != "" {
		return r.accept(toAccept, missing)
	}
	for _, id := range missing {
		r.engine.NoteUnchecked(id, report.NoSuchFinding)
	}
	narrowed := len(o.Patterns) > 0 || o.Skip != "" || len(o.IDs) > 0 || o.Since != ""
	if finished && len(rep.Problems) == 0 && !narrowed {
		r.reportStale(entries, found)
	}
	rep.Conclusion = report.Tally("finding", kinds)
	return nil
}

// repro returns this command, with some more arguments.
func (r *run) repro(args ...string) report.Command {
	return r.engine.Command(slices.Concat([]string{string(r.command)}, r.options.Patterns, args)...)
}

// acceptance returns the reason for which the accepted file, or else an ignore comment, lets a finding stay; or "".
func (r *run) acceptance(c candidate, entries []accepted.Entry) (reason string, err error) {
	reason, err = ignoreReason(c.Finding, r.engine.Layout)
	if at := slices.IndexFunc(entries, func(e accepted.Entry) bool { return e.ID == c.ID }); at >= 0 {
		reason = entries[at].Reason
	}
	return reason, err
}

func ignoreReason(f report.Finding, tree *layout.Layout) (string, error) {
	comments, err := lang.IgnoresAt(tree, f.File, f.Line)
	for _, c := range comments {
		if kind := accepted.Scope(c.Reason); c.First <= f.Line && f.Line <= c.Last && (kind == "" || kind == f.Kind) {
			return c.Reason, err
		}
	}
	return "", err
}

// reportStale adds a note for each acceptance of this command's that no finding needs any more.
func (r *run) reportStale(entries []accepted.Entry, found map[string]bool) {
	for _, e := range entries {
		if r.command.Owns(e.ID) && !found[e.ID] {
			r.engine.Report.Add(report.Finding{
				Kind: "stale-accept", Level: report.LevelNote, File: accepted.Path, Line: e.Line, Command: r.repro(),
				Message: fmt.Sprintf("The finding %s in %s is gone. Remove this line.", e.ID, e.File),
			}, e.ID)
		}
	}
}

// accept writes entries to the accepted file, unless the user has named ids that no finding has.
func (r *run) accept(entries []accepted.Entry, missing []string) error {
	if len(missing) > 0 {
		return report.Usagef("there is no finding %s now; plumbline %s --json lists the ids", missing[0], r.command)
	}
	repo, rep := r.engine.Repo, r.engine.Report
	store, err := repo.StoreDir()
	if err != nil {
		return err
	}
	wrote, err := accepted.Update(repo.Root, filepath.Join(store, "accepted.lock"), entries, nil)
	if err != nil {
		return err
	}
	rep.Command = "accept"
	rep.NotChecked = []report.NotChecked{}
	rep.Conclusion = fmt.Sprintf("Accepted %s. Wrote %s, to be committed.",
		report.Count(len(entries), "finding"), strings.Join(wrote, " and "))
	return nil
}
