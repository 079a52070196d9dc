package gate

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Status runs nothing, and tells where each required check stands: at a revision, or with none for the files on disk.
func Status(ctx context.Context, o Options, revision string) (*report.Report, error) {
	return do(ctx, "gate status", o, func(g *gate) error {
		if err := g.look(ctx, revision); err != nil {
			return err
		}
		return g.account(ctx, accounting{whole: true})
	})
}

// An accounting says what a report answers for. The rest is told in notes.
type accounting struct {
	whole bool           // the whole gate
	asked []config.Check // or these checks
	// byName is set if the checks were named. A deferral does not answer for those.
	byName bool
	// mayBeEmpty is set if it is no problem that no check is required.
	mayBeEmpty bool
	// cutShort is set if not all could be run. A check that is owed has then not failed.
	cutShort bool
	// spoiled holds the runs of this command that earned no pass.
	spoiled map[string]receipt.Receipt
}

// account fills the report in.
func (g *gate) account(ctx context.Context, a accounting) error {
	for _, c := range g.config.Checks {
		g.now.promise(c.Inputs)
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
		s := g.stand(ctx, c)
		if r, ok := a.spoiled[c.Name]; ok && !g.history(c).tells(r) {
			s.Status, s.Reason, s.Evidence = statusOfVoid(r), r.Note, &r.Evidence
		}
		if !s.earned() && !(asked && a.byName) {
			deferrals.apply(&s)
		}
		if s.Evidence != nil {
			if s.Log = g.store.LogPath(s.Log); s.Log != "" {
				s.Log = g.shown(s.Log)
			}
		}
		level := report.LevelNote
		if a.whole || asked && (!a.cutShort || s.Status == failed || s.Status == flaky || s.Status == empty) {
			level = report.LevelFail
		}
		if s.Owed() {
			owed = append(owed, c.Name)
		}
		if err := g.tell(ctx, c, &s, level); err != nil {
			return err
		}
		g.report.Checks, statuses = append(g.report.Checks, s.Check), append(statuses, s.Status)
	}
	if len(g.now.Absent) > 0 && len(statuses) > 0 {
		g.notChecked(report.List(g.now.Absent), report.InputsAbsent)
	}
	g.compare(base, deferrals, a.whole)
	if err := g.showDeferred(ctx, base); err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(g.store.Damaged)) {
		message := fmt.Sprintf("The receipt %s counts for no pass: %v.", g.shown(path), g.store.Damaged[path])
		g.report.Add(report.Finding{Kind: "damaged-receipt", Level: report.LevelNote, Message: message, Command: g.again()}, path)
	}
	if len(statuses) == 0 {
		if !a.mayBeEmpty {
			g.report.NoChecks = true
			g.problem(noChecks)
		}
		return nil
	}
	slices.SortStableFunc(g.report.Findings, func(a, b report.Finding) int { return rank(a) - rank(b) })
	if g.report.Conclusion = report.Tally("check", statuses); !g.now.onDisk {
		g.report.Conclusion = "Commit " + short(g.now.commit) + ", " + g.report.Conclusion
	}
	if len(owed) > 0 {
		g.report.Conclusion += "; still owed: " + report.List(owed)
	}
	return nil
}

// tells reports whether the status that a history gives takes a run into account.
func (h history) tells(r receipt.Receipt) bool {
	return r.Outcome != receipt.Void && len(h.entries) > 0 && h.entries[0].Is(r.Key)
}

func rank(f report.Finding) int {
	if f.Level != report.LevelFail {
		return 10
	}
	return -slices.Index([]string{empty, weakened, flaky, failed}, f.Kind)
}

// again returns the command that gives this status again.
func (g *gate) again() report.Command {
	args := []string{"status"}
	if !g.now.onDisk {
		args = append(args, short(g.now.commit))
	}
	if g.Base != "" {
		args = append(args, "--base", g.Base)
	}
	for _, dir := range g.From {
		args = append(args, "--from", dir)
	}
	return command(args...)
}

// tell adds the findings on one check.
func (g *gate) tell(ctx context.Context, c config.Check, s *standing, level report.Level) error {
	if b := g.now.binding(c.Inputs); b.whole {
		g.find(deadGlob, report.LevelNote, c.Line, c.Name, fmt.Sprintf("The inputs of %s match no file, so its receipts are bound to all files.", c.Name), g.again())
	} else if len(b.dead) > 0 {
		g.find(deadGlob, report.LevelNote, c.Line, c.Name, fmt.Sprintf("Among the inputs of %s, no file matches %s.", c.Name, report.List(b.dead)), g.again())
	}
	if s.outweighed != "" && s.Status == passed {
		g.find("once-red", report.LevelNote, c.Line, c.Name, s.outweighed, command("run", "--again", c.Name))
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
		message, repro = message+"\nA person must: "+c.Manual, command("attest", c.Name, "--note", "what you saw")
	case s.Status == flaky:
		message, repro = message+"\nFind the cause: one more pass does not clear it.", command("run", c.Name, "--runs", fmt.Sprint(s.lacking))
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
	g.find(s.Status, level, c.Line, c.Name, message, repro)
	return nil
}

const deadGlob = "dead-glob"
