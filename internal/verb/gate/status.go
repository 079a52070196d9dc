package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Status runs nothing, and reports the status of each required check: at a revision, or with none on disk.
func Status(ctx context.Context, o Options, revision string) (*report.Report, error) {
	return do(ctx, "gate status", o, func(g *gate) error {
		if err := g.load(ctx, revision); err != nil {
			return err
		}
		return g.fillReport(ctx, scope{whole: true})
	})
}

// A scope says what a report's verdict is about. Findings on the rest are only notes.
type scope struct {
	whole bool           // the whole gate
	asked []config.Check // or these checks
	// byName is set if the checks were named. No deferral applies to those.
	byName bool
	// mayBeEmpty is set if it is no problem that no check is required.
	mayBeEmpty bool
	// cutShort is set if not all could be run. A check that is owed has then not failed.
	cutShort bool
	// failedRuns holds the runs of this command that did not pass.
	failedRuns map[string]receipt.Receipt
}

// fillReport fills the report in.
func (g *gate) fillReport(ctx context.Context, a scope) error {
	for _, c := range g.config.Checks {
		g.current.startBinding(c.Inputs)
	}
	base, err := g.findBase(ctx)
	if err != nil {
		return err
	}
	deferrals, err := g.deferrals(ctx)
	if err != nil {
		return err
	}
	var statuses, owed []string
	for _, c := range g.config.Checks {
		asked := slices.ContainsFunc(a.asked, func(other config.Check) bool { return other.Name == c.Name })
		s := g.statusOf(ctx, c)
		if r, ok := a.failedRuns[c.Name]; ok && !g.history(c).includes(r) {
			s.Status, s.Reason, s.Evidence = statusOfVoid(r), r.Note, &r.Evidence
		}
		if !s.satisfied() && !(asked && a.byName) {
			deferrals.apply(&s)
		}
		if s.Evidence != nil {
			if s.Log = g.store.LogPath(s.Log); s.Log != "" {
				s.Log = g.displayPath(s.Log)
			}
		}
		level := report.LevelNote
		if a.whole || asked && (!a.cutShort || s.red()) {
			level = report.LevelFail
		}
		if s.Owed() {
			owed = append(owed, c.Name)
		}
		if err := g.reportCheck(ctx, c, &s, level); err != nil {
			return err
		}
		g.report.Checks = append(g.report.Checks, s.Check)
		statuses = append(statuses, s.Status)
	}
	if len(g.current.Absent) > 0 && len(statuses) > 0 {
		g.notChecked(report.List(g.current.Absent), report.InputsAbsent)
	}
	g.reportChangedChecks(base, deferrals, a.whole)
	if err := g.reportDeferrals(ctx, base); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(g.store.Damaged)) {
		message := fmt.Sprintf("The receipt %s counts for no pass: %v.", g.displayPath(path), g.store.Damaged[path])
		f := report.Finding{Kind: "damaged-receipt", Level: report.LevelNote, Message: message, Command: g.statusCommand()}
		g.report.Add(f, path)
	}
	if len(statuses) == 0 {
		if !a.mayBeEmpty {
			g.report.NoChecks = true
			g.problem(noChecks)
		}
		return nil
	}
	slices.SortStableFunc(g.report.Findings, func(a, b report.Finding) int { return rank(a) - rank(b) })
	g.report.Conclusion = report.Tally("check", statuses)
	if !g.current.onDisk {
		g.report.Conclusion = "Commit " + workspace.ShortID(g.current.commit) + ", " + g.report.Conclusion
	}
	if len(owed) > 0 {
		g.report.Conclusion += "; still owed: " + report.List(owed)
	}
	return nil
}

// includes reports whether the status that a history gives takes a run into account.
func (h history) includes(r receipt.Receipt) bool {
	return r.Outcome != receipt.Void && len(h.entries) > 0 && h.entries[0].Is(r.Key)
}

func rank(f report.Finding) int {
	if f.Level != report.LevelFail {
		return 10
	}
	return -slices.Index([]string{empty, weakened, flaky, failed}, f.Kind)
}

// statusCommand returns the command that gives this status again.
func (g *gate) statusCommand() report.Command {
	args := []string{"status"}
	if !g.current.onDisk {
		args = append(args, workspace.ShortID(g.current.commit))
	}
	if g.Base != "" {
		args = append(args, "--base", g.Base)
	}
	for _, dir := range g.From {
		args = append(args, "--from", dir)
	}
	return command(args...)
}

// reportCheck adds the findings on one check.
func (g *gate) reportCheck(ctx context.Context, c config.Check, s *checkStatus, level report.Level) error {
	if b := g.current.binding(c.Inputs); b.allFiles || len(b.unmatched) > 0 {
		message := fmt.Sprintf("Among the inputs of %s, no file matches %s.", c.Name, report.List(b.unmatched))
		if b.allFiles {
			message = fmt.Sprintf("The inputs of %s match no file, so its receipts are bound to all files.", c.Name)
		}
		g.addFinding(deadGlob, report.LevelNote, c.Line, c.Name, message, g.statusCommand())
	}
	if s.clearedFailure != "" && s.Status == passed {
		g.addFinding("once-red", report.LevelNote, c.Line, c.Name, s.clearedFailure, command("run", "--again", c.Name))
	}
	if s.Status == deferred {
		g.notChecked(c.Name, report.Deferred.With(s.Reason))
	}
	if !s.Owed() {
		return nil
	}
	message, repro := c.Name+": "+s.Reason+".", command("run", c.Name)
	switch {
	case c.Manual != "":
		message += "\nA person must: " + c.Manual
		repro = command("attest", c.Name, "--note", "what you saw")
	case s.Status == flaky:
		message += "\nFind the cause: one more pass does not clear it."
		repro = command("run", c.Name, "--runs", fmt.Sprint(s.passesNeeded))
	case s.Status == empty:
		message += "\nLook at its filter, and at what makes its tests skip."
	case s.Status == failed:
		more, err := g.bisect(ctx, c, &s.Check)
		if err != nil {
			return err
		}
		message += more
	}
	if s.Evidence != nil && s.Log != "" && s.Status != stale {
		message += "\nIts output is in " + s.Log
	}
	g.addFinding(s.Status, level, c.Line, c.Name, message, repro)
	return nil
}

const deadGlob = "dead-glob"
