package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/runlog"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
)

// perform is the one way to a verb, from a shell and from the MCP server. It keeps the run's log, and blanks the
// secrets in all that the verb says and returns. Stream, if set, gets the log as it grows.
func (a *app) perform(do verb, s setting, stream func(string)) (*report.Report, error) {
	ctx, secrets := a.command.Context(), secret.Load(s.dir)
	name := strings.TrimPrefix(a.command.CommandPath(), "plumbline ")
	log := runlog.New(name, s.dir, secrets, stream)
	a.command.SetContext(a.asAsked(log.Attach(ctx)))
	shown := blanking{s.display, secrets, secrets.Stream(s.display), log}
	s.display = shown

	// A second Ctrl-C ends the process before the verb returns.
	stop := context.AfterFunc(ctx, func() { _, _ = log.Save(ctx, s.dir, runlog.Interrupted) })
	r, err := do(s)
	stop()
	shown.flush()
	if err != nil {
		return nil, err
	}
	if slices.Contains(changeCode, name) {
		noteUnconfined(r)
	}
	if a.staged {
		repeatStaged(r)
	}
	secret.Fields(secrets, r)
	check.Remember(ctx, r)

	root := cmp.Or(r.Root, s.dir)
	if r.Command == "show" && len(r.Mutants) == 1 && r.Mutants[0].Cached && !log.RanMutants() {
		r.Log = log.Latest(ctx, root, "mutate", "check", "accept", "review run")
	}
	if r.Log == "" && log.WorthSaving(r.Verdict == report.Unverified) {
		if r.Log, err = log.Save(ctx, root, string(r.Verdict)); err != nil && r.Verdict == report.Unverified {
			shown.Warn("the run's log could not be written: " + err.Error())
		}
	}
	return r, nil
}

// changeCode names the commands that can run changed code.
var changeCode = []string{
	"check", "mutate", "suggest", "show", "accept", "prove", "probe", "gate drill", "review run", "review replay",
}

// noteUnconfined says so in a report if there is no sandbox.
func noteUnconfined(r *report.Report) {
	var reason report.Reason
	switch mode, why := proc.Confinement(); mode {
	case sandbox.Enforced:
		return
	case sandbox.Unavailable:
		reason = report.NoSandbox.With(why)
	case sandbox.External:
		reason = report.OwnSandbox.With(sandbox.Variable)
	}
	r.NotChecked = append(r.NotChecked, reason.About("what changed code does outside its copy"))
}

// A blanking display shows no secret, and tells the log what it has shown.
type blanking struct {
	display
	secrets *secret.Set
	output  *secret.Stream
	log     *runlog.Log
}

func (b blanking) Write(p []byte) (int, error) { return b.output.Write(p) }

func (b blanking) Stage(what string) {
	b.flush()
	b.log.Note(what)
	b.display.Stage(b.secrets.Blank(what))
}

func (b blanking) Warn(text string) {
	b.flush()
	b.log.Note(text)
	b.display.Warn(b.secrets.Blank(text))
}

// flush ends another program's output. There is nobody to tell if that fails.
func (b blanking) flush() { _ = b.output.Flush() }
