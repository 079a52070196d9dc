package panel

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

// A hearing is what the runs have shown of one claim.
type hearing struct {
	*receipt.Finding
	catch probe.Catch
	test  showing
}

func (h *hearing) missed() bool {
	return h.Probe != nil && h.catch.Invalid+h.catch.Unknown == "" && len(h.catch.By) == 0
}

// judge gives each finding its standing. What keeps it from running the evidence, a cancel too, leaves that untried.
func (r *run) judge(ctx context.Context, findings []*receipt.Finding) []*hearing {
	var hearings []*hearing
	for _, f := range findings {
		hearings = append(hearings, &hearing{Finding: f})
	}
	r.tryProbes(ctx, slices.DeleteFunc(slices.Clone(hearings), func(h *hearing) bool { return h.Probe == nil }))
	missed := slices.DeleteFunc(slices.Clone(hearings), func(h *hearing) bool { return !h.missed() })
	tested := slices.DeleteFunc(slices.Clone(hearings), func(h *hearing) bool { return h.Test == nil })
	if len(tested) > 0 {
		r.t.Observer.Stage("running " + report.Count(len(tested), "test file") + " of the reviewers")
	}
	for _, h := range tested {
		h.test = r.prepareTest(ctx, h)
	}
	borrowed := make([]*hearing, len(hearings))
	_ = pool.Each(ctx, r.t.Pool, tested, func(ctx context.Context, h *hearing) error { // a cancel leaves them as they are prepared
		borrowed[slices.Index(hearings, h)] = r.tryTest(ctx, h, missed)
		return nil
	})
	for i, h := range hearings {
		if from := borrowed[i]; from != nil {
			h.Probe, h.catch = from.Probe, from.catch
		}
		h.conclude()
	}
	return hearings
}

// judgeAgain runs stored evidence. What has held before is now unfixed, fixed or obsolete.
func (r *run) judgeAgain(ctx context.Context, findings []receipt.Finding) []receipt.Finding {
	before, again := slices.Clone(findings), make([]*receipt.Finding, len(findings))
	for i := range findings {
		again[i] = &findings[i]
	}
	for i, h := range r.judge(ctx, again) {
		old := before[i]
		switch gone := old.Missed && h.catch.Invalid != "" || len(old.Failing) > 0 && slices.ContainsFunc(old.Failing, func(name string) bool { return !r.among(h.test.green, name) }); {
		case old.Standing != receipt.Confirmed && old.Standing != receipt.Unfixed, h.Standing == receipt.Untried:
		case h.Standing == receipt.Confirmed:
			h.Standing = receipt.Unfixed
		case gone:
			h.Standing = receipt.Obsolete
		default:
			h.Standing = receipt.Fixed
		}
	}
	return findings
}

func (r *run) tryProbes(ctx context.Context, hearings []*hearing) {
	var probes []config.Probe
	index := map[*hearing]int{}
	for _, h := range hearings {
		if h.catch.Invalid = r.unfit(h.Probe); h.catch.Invalid != "" {
			continue
		}
		p := config.Probe{File: h.Probe.File, Find: h.Probe.Find, Replace: h.Probe.Replace}
		index[h] = slices.IndexFunc(probes, func(other config.Probe) bool {
			return other.File == p.File && other.Find == p.Find && *other.Replace == *p.Replace
		})
		if index[h] < 0 {
			index[h], probes = len(probes), append(probes, p)
		}
	}
	if len(probes) == 0 {
		return
	}
	catches, err := probe.Catches(ctx, r.t, probes)
	for h, at := range index {
		if err != nil {
			h.catch.Unknown = report.Gist(err.Error())
		} else {
			h.catch = catches[at]
		}
		// Nothing shows a slip in a file that no test imports.
		if file := h.Probe.File; h.missed() && !r.t.Layout.Source(file).Broken && source.Parse(file, h.catch.Edit[file]).Broken {
			h.catch.Invalid = "the file does not parse with it"
		}
	}
}

// unfit returns why a probe is no evidence, whatever the tests make of it, or "".
func (r *run) unfit(p *receipt.Probe) string {
	l := r.t.Layout
	switch {
	case p.File == "" || p.Find == "" || p.Replace == nil:
		return "it needs file, find and replace"
	case !l.Has(p.File):
		return "the repository has no file " + p.File
	case l.RoleOf(p.File) != layout.Production:
		return p.File + " is not code of the product"
	case source.LanguageOf(p.File) == source.Data && len(l.Readers(p.File)) == 0 && !strings.HasPrefix(string(l.Text(p.File)), "#!"):
		return p.File + " is not code, and no code names it"
	}
	return ""
}

func (h *hearing) conclude() {
	h.Missed, h.Failing, h.Catching = h.missed(), h.test.failing, h.test.catching
	var details []string
	if p, c := h.Probe, h.catch; p != nil {
		if text := c.Edit[p.File]; text != nil {
			h.Edit = fmt.Sprintf("%.8x", sha256.Sum256([]byte(p.File+"\x00"+source.Key(source.Parse(p.File, text).Tokens))))
		}
		if c.Line > 0 && (h.File == "" || h.File == p.File && h.Line == 0) {
			h.File, h.Line = p.File, c.Line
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
	if h.Test != nil {
		details = append(details, h.test.detail)
	}
	switch h.Detail = strings.Join(details, " "); {
	case h.Probe == nil && h.Test == nil:
		h.Standing, h.Detail = receipt.Unconfirmed, "There is no evidence to run."
	case h.Missed || len(h.Failing) > 0:
		h.Standing = receipt.Confirmed
	case h.catch.Unknown != "" || h.test.unknown:
		h.Standing = receipt.Untried
	default:
		h.Standing = receipt.Refuted
	}
}
