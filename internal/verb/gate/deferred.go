package gate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// deferrals are the records of the config, and those that are committed.
type deferrals struct{ written, committed []config.Deferred }

func (g *gate) deferrals(ctx context.Context) (deferrals, error) {
	d := deferrals{written: g.config.Deferred}
	switch {
	case !g.current.onDisk:
		d.committed = d.written
	case len(d.written) > 0 && g.current.commit != "":
		head, err := g.repo.ConfigAt(ctx, g.current.commit)
		if _, broken := errors.AsType[*report.UsageError](err); broken {
			return d, nil
		}
		d.committed = head.Deferred
		return d, err
	}
	return d, nil
}

// apply defers a check that is owed, or says why a record does not.
func (d deferrals) apply(s *checkStatus) {
	var refusal string
	for _, record := range d.written {
		switch {
		case record.Check != s.Name:
		case record.Expired(time.Now()):
			refusal = fmt.Sprintf("; its deferral ended on %s", record.Until)
		case !slices.ContainsFunc(d.committed, record.Same):
			refusal = "; its deferral counts once it is committed"
		default:
			reason := fmt.Sprintf("until %s: %s; evidence: %s", record.Until, record.Reason, record.Evidence)
			if s.red() {
				reason += fmt.Sprintf("; by its receipts it is %s", s.Status)
			}
			s.Status, s.Reason = deferred, reason
			return
		}
	}
	s.Reason += refusal
}

// pathLike matches evidence that names a file, perhaps with a line or an anchor.
var pathLike = regexp.MustCompile(`^([^\s:#]+\.[A-Za-z]\w*)(?:[:#][^\s/]*)?$`)

// reportDeferrals reports the records whose paths have changed since the base, and those that are out of date.
func (g *gate) reportDeferrals(ctx context.Context, b base) (err error) {
	var changed []string
	hasPaths := func(d config.Deferred) bool { return len(d.Paths) > 0 }
	if b.commit != "" && slices.ContainsFunc(g.config.Deferred, hasPaths) {
		if changed, err = g.changedSince(ctx, b.commit); err != nil {
			return err
		}
	}
	for _, d := range g.config.Deferred {
		note := func(kind, format string, args ...any) {
			g.addFinding(kind, report.LevelNote, d.Line, d.Name+format, fmt.Sprintf(format, args...), g.statusCommand())
		}
		touched := slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return !d.Paths.Match(file) })
		if len(touched) > 0 {
			note(deferred, "You have changed %s, where %q is known and unproven: %s. Evidence: %s",
				report.List(touched), d.Name, d.Reason, d.Evidence)
		} else if len(d.Paths) == 0 && d.Check == "" {
			g.notChecked(d.Name, report.OnRecord.With(d.Reason, d.Evidence))
		}
		if d.Expired(time.Now()) {
			note("stale-deferral", "The record %q ended on %s. Prove it and remove the record, or give it a new date.",
				d.Name, d.Until)
		}
		if file := pathLike.FindStringSubmatch(d.Evidence); file != nil && g.current.onDisk {
			if _, err := os.Stat(g.repo.Path(file[1])); err != nil {
				note("stale-deferral", "The evidence for the record %q is %s, and there is no such file.", d.Name, file[1])
			}
		}
	}
	return nil
}
