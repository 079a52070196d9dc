package check

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Latest holds what show and accept need of the last reports of check and of prove in a working tree, the newer first.
type Latest []*report.Report

func latestStore(ctx context.Context, dir string) (stored store.Cache[Latest], key string, _ error) {
	w, err := workspace.Open(ctx, dir)
	if err != nil {
		return stored, "", err
	}
	defer w.Close()
	stored.Dir, err = w.StoreDir()
	stored.Dir = filepath.Join(stored.Dir, "findings")
	return stored, fmt.Sprintf("%.6x", sha256.Sum256([]byte(w.Root))), err
}

// Remember stores the findings of check or of prove, whose secrets must be blanked by now.
// If it cannot, show and accept run check again.
func Remember(ctx context.Context, r *report.Report) {
	if r.Command != "check" && r.Command != "prove" || r.Base == "" {
		return
	}
	stored, key, err := latestStore(ctx, r.Root)
	if err != nil {
		return
	}
	missed := slices.DeleteFunc(slices.Clone(r.Mutants), func(m report.Mutant) bool { return !m.Status.Missed() })
	older, _ := stored.Get(key)
	older = slices.DeleteFunc(older, func(old *report.Report) bool { return old == nil || old.Command == r.Command })
	own := &report.Report{
		Command: r.Command, Tree: r.Tree, Base: r.Base, Request: r.Request, Findings: r.Findings, Mutants: missed,
		Verdict: r.Verdict, Problems: r.Problems, NotChecked: r.NotChecked,
	}
	_ = stored.Put(key, append(Latest{own}, older...))
	stored.Trim()
}

// Recall returns what was stored for the working tree that a folder is in, if anything.
func Recall(ctx context.Context, dir string) (latest Latest) {
	if stored, key, err := latestStore(ctx, dir); err == nil {
		latest, _ = stored.Get(key)
	}
	return slices.DeleteFunc(latest, func(r *report.Report) bool { return r == nil })
}

// shortestID is how many digits of an id have to be typed.
const shortestID = 4

// Find returns the one finding whose id starts so, and the report that has it. That is nil if there is none.
func (latest Latest) Find(id string) (report.Finding, *report.Report) {
	for _, r := range latest {
		named := slices.DeleteFunc(slices.Clone(r.Findings), func(f report.Finding) bool {
			digits := id[strings.LastIndexByte(id, '-')+1:]
			return f.ID != id && (len(digits) < shortestID || !strings.HasPrefix(f.ID, id))
		})
		if len(named) == 1 {
			return named[0], r
		}
	}
	return report.Finding{}, nil
}

var wholeID = regexp.MustCompile(`^[a-z-]+-[0-9a-f]{8,}$`)

// A finder looks findings up. For an id that is not among the latest, as one from CI, it runs check, once.
type finder struct {
	Options
	observer report.Observer
	latest   Latest
	ran      *report.Report
}

func (x *finder) find(ctx context.Context, id string) (f report.Finding, in *report.Report, err error) {
	if f, in = x.latest.Find(id); in == nil && x.ran == nil && wholeID.MatchString(id) {
		if x.ran, err = Run(ctx, x.Options, x.observer); err != nil {
			return f, nil, err
		}
		x.latest = append(Latest{x.ran}, x.latest...)
		f, in = x.latest.Find(id)
	}
	switch {
	case in != nil:
		return f, in, nil
	case x.ran != nil && len(x.ran.Problems) > 0:
		return f, nil, report.Usagef("%s was not found, and check could not tell: %s", id, x.ran.Problems[0])
	}
	return f, nil, report.Usagef("no finding of this change has the id %q; plumbline check --json lists the ids", id)
}

// Show reports on one finding that is no mutant's, as it was last found. It fails nothing.
func Show(ctx context.Context, o Options, id string, observer report.Observer) (*report.Report, error) {
	x := &finder{Options: o, observer: observer, latest: Recall(ctx, o.Dir)}
	f, in, err := x.find(ctx, id)
	if err != nil {
		return nil, err
	}
	return engine.RunVerb(ctx, "show", o.Options, observer, func(e *engine.Engine) error {
		f.Level = report.LevelNote
		e.Report.Findings, e.Report.Base = append(e.Report.Findings, f), in.Base
		if in.Tree != e.Report.Tree {
			e.NoteUnchecked("whether this still holds", report.FoundEarlier.With(in.Command))
		}
		return nil
	})
}
