package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const weakened = "weakened"

// A base is what a branch is compared with. Its commit is empty if there is none.
type base struct {
	commit string
	config config.Config
	// branched is false for uncommitted work on the default branch.
	branched bool
}

func (g *gate) findBase(ctx context.Context) (b base, err error) {
	const what = "whether a check was removed or weakened"
	switch {
	case g.Base != "":
		b.branched = true
		if b.commit, err = g.repo.MergeBaseOf(ctx, g.repo.Keeper, "--base", g.Base, g.current.commit); err != nil {
			return b, err
		}
	case g.current.commit == "":
		return b, nil
	default:
		fork, err := g.repo.Fork(ctx, g.repo.Keeper, g.current.commit)
		if usage, ok := errors.AsType[*report.UsageError](err); ok {
			reason, _, _ := strings.Cut(usage.Message, ". ")
			g.notChecked(what, report.NoBase.With(reason))
			fork, err = workspace.Fork{Commit: g.current.commit, OnIt: true}, nil
		}
		if err != nil {
			return b, err
		}
		b.commit = fork.Commit
		b.branched = !fork.OnIt || fork.Commit != g.current.commit
	}
	g.report.Base = b.commit
	b.config, err = g.repo.ConfigAt(ctx, b.commit)
	if usage, ok := errors.AsType[*report.UsageError](err); ok {
		g.notChecked(what, report.NoBase.With(usage.Message))
		return base{commit: b.commit}, nil
	}
	return b, err
}

// reportChangedChecks reports the checks of the base that the config has dropped or changed.
// Without mayFail, all are notes.
func (g *gate) reportChangedChecks(b base, d deferrals, mayFail bool) {
	for _, old := range b.config.Checks {
		c, err := g.config.Check(old.Name)
		if err != nil {
			at := slices.IndexFunc(g.config.Checks, func(c config.Check) bool {
				_, err := b.config.Check(c.Name)
				return err != nil && c.Run == old.Run && c.Manual == old.Manual
			})
			if at < 0 {
				g.reportWeakened(b, d, mayFail, old.Name, 0, "it is gone")
				continue
			}
			c = g.config.Checks[at] // renamed
		}
		if ways := g.weakenings(old, c); len(ways) > 0 {
			g.reportWeakened(b, d, mayFail, old.Name, c.Line, strings.Join(ways, "; "))
		}
		if changes := redefinitions(old, c); len(changes) > 0 {
			message := fmt.Sprintf("Since commit %s, the check %s has changed: %s. See that it is no weaker.",
				workspace.ShortID(b.commit), old.Name, strings.Join(changes, "; "))
			g.addFinding("redefined", report.LevelNote, c.Line, old.Name, message, diffCommand(b))
		}
	}
}

func diffCommand(b base) report.Command {
	return report.Command{Args: []string{"git", "diff", workspace.ShortID(b.commit), "--", ":/" + config.Name}}
}

func (g *gate) reportWeakened(b base, d deferrals, mayFail bool, name string, line int, how string) {
	level := report.LevelNote
	message := fmt.Sprintf("The check %s is weaker than at commit %s: %s.", name, workspace.ShortID(b.commit), how)
	// A record that the base has already would be a licence for all that follows.
	at := slices.IndexFunc(d.written, func(record config.Deferred) bool {
		isNew := slices.ContainsFunc(d.committed, record.Same) && !slices.ContainsFunc(b.config.Deferred, record.Same)
		return record.Name == name && !record.Expired(time.Now()) && isNew
	})
	if at >= 0 {
		message += " On the record: " + d.written[at].Reason
	} else if b.branched {
		message += fmt.Sprintf("\nPut it back; or commit a [[deferred]] record with name = %q, a reason and evidence.", name)
		if mayFail {
			level = report.LevelFail
		}
	}
	g.addFinding(weakened, level, line, name, message, diffCommand(b))
}

// weakenings lists the ways in which a check surely asks for less.
func (g *gate) weakenings(old, c config.Check) (ways []string) {
	add := func(holds bool, format string, args ...any) {
		if holds {
			ways = append(ways, fmt.Sprintf(format, args...))
		}
	}
	var unbound, uncovered []string
	if !slices.Equal(old.Inputs, c.Inputs) || !slices.Equal(old.Covers, c.Covers) {
		bound, binds := selector(old.Inputs), selector(c.Inputs)
		covered, covers := old.Covers.Matcher(), c.Covers.Matcher()
		for _, f := range g.current.Files {
			if bound(f) && !binds(f) {
				unbound = append(unbound, f.Path)
			}
			if covered(f.Path) && !covers(f.Path) {
				uncovered = append(uncovered, f.Path)
			}
		}
		for _, f := range g.current.binding(old.Inputs).files {
			if f.Mode == ignoredMode && !contains(g.current.binding(c.Inputs).files, f.Path) {
				unbound = append(unbound, f.Path)
			}
		}
	}
	add(old.Run != "" && c.Manual != "", "it is manual now")
	alwaysPasses := c.Run != old.Run && c.Run != "" && cannotFail(c.Run) && !cannotFail(old.Run)
	add(alwaysPasses, "its command, %s, cannot fail", report.Gist(c.Run))
	add(*c.Runs < *old.Runs, "runs is %d, and was %d", *c.Runs, *old.Runs)
	add(old.Clean && !c.Clean, "it is no longer clean")
	add(*old.CountTests && !*c.CountTests, "its tests are no longer counted")
	add(old.Lasts > 0 && c.Lasts == 0, "it has lost its max_age")
	add(old.Lasts > 0 && c.Lasts > old.Lasts, "max_age is %s, and was %s", c.MaxAge, old.MaxAge)
	add(old.Binds == config.BindsCommit && c.Binds != old.Binds, "it is no longer bound to the commit")
	add(len(unbound) > 0, "its inputs leave out %s", report.List(unbound))
	add(len(uncovered) > 0, "it no longer covers %s", report.List(uncovered))
	add(old.Canary != nil && c.Canary == nil, "it has lost its canary")
	return ways
}

// redefinitions lists the changes that only a reader can judge.
func redefinitions(old, c config.Check) (changes []string) {
	add := func(key, was, is string) {
		if was != is && was != "" {
			changes = append(changes, fmt.Sprintf("%s is %q, and was %q", key, report.Gist(is), report.Gist(was)))
		}
	}
	add("name", old.Name, c.Name)
	if c.Run != "" {
		add("run", old.Run, c.Run)
	}
	add("manual", old.Manual, c.Manual)
	return changes
}
