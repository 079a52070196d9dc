package reviewrun

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/pool"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/probe"
)

// An evidence is a finding, with the results of running its probe and its test.
type evidence struct {
	*receipt.Finding
	catch probe.Catch
	test  testFile
}

func (e *evidence) missed() bool {
	return e.Probe != nil && e.catch.Invalid+e.catch.Unknown == "" && len(e.catch.By) == 0
}

// runEvidence runs the evidence of some findings, and sets their status.
// An error or an interruption makes that inconclusive.
func (r *run) runEvidence(ctx context.Context, findings []*receipt.Finding) []*evidence {
	var all []*evidence
	for _, f := range findings {
		all = append(all, &evidence{Finding: f})
	}
	r.tryProbes(ctx, slices.DeleteFunc(slices.Clone(all), func(e *evidence) bool { return e.Probe == nil }))
	missed := slices.DeleteFunc(slices.Clone(all), func(e *evidence) bool { return !e.missed() })
	tested := slices.DeleteFunc(slices.Clone(all), func(e *evidence) bool { return e.Test == nil })
	if len(tested) > 0 {
		r.engine.Observer.Stage("running " + report.Count(len(tested), "test file") + " of the reviewers")
	}
	for _, e := range tested {
		e.test = r.prepareTest(ctx, e)
	}
	borrowed := make([]*evidence, len(all))
	// The only error is an interruption, after which the rest stay as prepareTest has left them.
	_ = pool.Each(ctx, r.engine.Pool, tested, func(ctx context.Context, e *evidence) error {
		borrowed[slices.Index(all, e)] = r.tryTest(ctx, e, missed)
		return nil
	})
	for i, e := range all {
		if from := borrowed[i]; from != nil {
			e.Probe, e.catch = from.Probe, from.catch
		}
		e.conclude()
	}
	return all
}

// replay runs stored evidence. What has held before is now unfixed, fixed or obsolete.
func (r *run) replay(ctx context.Context, findings []receipt.Finding) []receipt.Finding {
	before, again := slices.Clone(findings), make([]*receipt.Finding, len(findings))
	for i := range findings {
		again[i] = &findings[i]
	}
	for i, e := range r.runEvidence(ctx, again) {
		old := before[i]
		notGreen := func(name string) bool { return !r.containsTest(e.test.green, name) }
		gone := old.Missed && e.catch.Invalid != "" || slices.ContainsFunc(old.Failing, notGreen)
		switch {
		case old.Status != receipt.Confirmed && old.Status != receipt.Unfixed, e.Status == receipt.Inconclusive:
		case e.Status == receipt.Confirmed:
			e.Status = receipt.Unfixed
		case gone:
			e.Status = receipt.Obsolete
		default:
			e.Status = receipt.Fixed
		}
	}
	return findings
}

func (r *run) tryProbes(ctx context.Context, all []*evidence) {
	var probes []config.Probe
	index := map[*evidence]int{}
	for _, e := range all {
		if e.catch.Invalid = r.whyInvalid(e.Probe); e.catch.Invalid != "" {
			continue
		}
		p := config.Probe{File: e.Probe.File, Find: e.Probe.Find, Replace: e.Probe.Replace}
		index[e] = slices.IndexFunc(probes, func(other config.Probe) bool {
			return other.File == p.File && other.Find == p.Find && *other.Replace == *p.Replace
		})
		if index[e] < 0 {
			index[e] = len(probes)
			probes = append(probes, p)
		}
	}
	if len(probes) == 0 {
		return
	}
	catches, err := probe.Catches(ctx, r.engine, probes)
	for e, at := range index {
		if err != nil {
			e.catch.Unknown = report.Gist(err.Error())
		} else {
			e.catch = catches[at]
		}
		// A syntax error goes unnoticed in a file that no test imports.
		tree, file := r.engine.Layout, e.Probe.File
		if e.missed() && !tree.Source(file).Broken && tree.Parse(file, e.catch.Edit[file]).Broken {
			e.catch.Invalid = "the file does not parse with it"
		}
	}
}

// whyInvalid returns why a probe is no evidence, whatever the tests make of it, or "".
func (r *run) whyInvalid(p *receipt.Probe) string {
	l := r.engine.Layout
	switch {
	case p.File == "" || p.Find == "" || p.Replace == nil:
		return "it needs file, find and replace"
	case !l.Has(p.File):
		return "the repository has no file " + p.File
	case l.RoleOf(p.File) != layout.Production:
		return p.File + " is not code of the product"
	case source.LanguageOf(p.File) == source.Data && len(l.Readers(p.File)) == 0 &&
		!strings.HasPrefix(string(l.Text(p.File)), "#!"):
		return p.File + " is not code, and no code names it"
	}
	return ""
}

func (e *evidence) conclude() {
	e.Missed = e.missed()
	e.Failing, e.Catching = e.test.failing, e.test.catching
	var details []string
	if p, c := e.Probe, e.catch; p != nil {
		if text := c.Edit[p.File]; text != nil {
			e.Edit = fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.File+"\x00"+source.Key(source.Scan(p.File, text)))))
		}
		if c.Line > 0 && (e.File == "" || e.File == p.File && e.Line == 0) {
			e.File, e.Line = p.File, c.Line
		}
		edit := fmt.Sprintf("`%s` in place of `%s`", report.Gist(*cmp.Or(p.Replace, new(""))), report.Gist(p.Find))
		switch {
		case c.Invalid != "":
			details = append(details, "The probe shows nothing: "+c.Invalid+".")
		case c.Unknown != "":
			details = append(details, "The probe could not be judged: "+c.Unknown+".")
		case len(c.By) > 0:
			details = append(details, fmt.Sprintf("The suite catches %s: %s.", edit, report.List(c.By)))
		default:
			details = append(details, "The suite passes with "+edit+".")
		}
	}
	if e.Test != nil {
		details = append(details, e.test.detail)
	}
	e.Detail = strings.Join(details, " ")
	switch {
	case e.Probe == nil && e.Test == nil:
		e.Status, e.Detail = receipt.Unconfirmed, "There is no evidence to run."
	case e.Missed || len(e.Failing) > 0:
		e.Status = receipt.Confirmed
	case e.catch.Unknown != "" || e.test.unknown:
		e.Status = receipt.Inconclusive
	default:
		e.Status = receipt.Refuted
	}
}
