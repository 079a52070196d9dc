package reviewrun

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/verb/check"
	"github.com/plumbline-dev/plumbline/internal/verb/review"
)

//go:embed brief.md
var briefText string

var briefTemplate = template.Must(template.New("brief").Parse(briefText))

const (
	maxDiff  = 400 << 10
	maxItems = 100 // in one list
)

// A brief is what a reviewer is told. It has nothing that another has said of this tree, and no verdict.
type brief struct {
	Goal, Lens, Base, Diff                       string
	Promises, NotChecked, Known, Probes, Classes []string
}

func (b brief) text(lens string) string {
	b.Lens = strings.TrimSpace(lens)
	for _, list := range []*[]string{&b.Promises, &b.NotChecked, &b.Known, &b.Probes, &b.Classes} {
		if n := len(*list) - maxItems; n > 0 {
			*list = append(slices.Clone((*list)[:maxItems]), fmt.Sprintf("and %d more", n))
		}
	}
	var text strings.Builder
	_ = briefTemplate.Execute(&text, b) // it has only strings
	return text.String()
}

func (r *run) writeBrief(ctx context.Context) (*brief, error) {
	change, err := r.engine.Branch(ctx, r.Base)
	if err != nil {
		return nil, err
	}
	b := &brief{Goal: strings.TrimSpace(r.Goal), Base: r.engine.Report.Base, Promises: promises(change)}
	compared, err := r.engine.Compare(ctx, b.Base)
	if err != nil {
		return nil, err
	}
	diff, err := compared.Patch(ctx, r.engine.Keeper, ":(exclude)*.receipt.json")
	if err != nil {
		return nil, err
	}
	if b.Diff = string(diff); len(diff) > maxDiff {
		b.Diff = string(diff[:bytes.LastIndexByte(diff[:maxDiff], '\n')+1])
		b.Diff += "\nThe rest is too long to show. These are all the files that differ:\n"
		for _, c := range change.Changes {
			b.Diff += branch.Path(c) + "\n"
		}
	}
	for _, f := range r.history.Earlier() {
		if p := f.Probe; p != nil && p.Replace != nil {
			b.Probes = addOnce(b.Probes, fmt.Sprintf("%s: `%s` replaced by `%s`", p.File, p.Find, *p.Replace))
		}
		class := report.Gist(f.Class)
		sameClass := func(other string) bool { return review.ClassOf(other) == review.ClassOf(class) }
		if class != "" && !slices.ContainsFunc(b.Classes, sameClass) {
			b.Classes = append(b.Classes, class)
		}
	}
	if len(change.Changes) == 0 {
		r.engine.NoteUnchecked("a change", report.NoDiff.With(b.Base[:12]))
		return b, nil
	}
	return b, r.addGaps(ctx, b)
}

func addOnce(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// addGaps runs check, in an engine of its own: one that meets its budget can run nothing more.
func (r *run) addGaps(ctx context.Context, b *brief) error {
	o := r.Options.Options
	o.CodeOnly = true
	checked, err := check.Run(ctx, o, r.engine.Observer)
	if err != nil {
		return err
	}
	for _, problem := range checked.Problems {
		b.NotChecked = append(b.NotChecked, report.Gist(problem))
	}
	for _, n := range checked.NotChecked {
		if n.What != "gate" && n.What != "review" {
			b.NotChecked = append(b.NotChecked, report.Gist(n.What+": "+n.Text))
		}
	}
	for _, f := range checked.Findings {
		item := strings.TrimPrefix(fmt.Sprintf("%s:%d: %s: %s", f.File, f.Line, f.Kind, report.Gist(f.Message)), ":0: ")
		if f.Diff != nil {
			before, after := strings.Join(f.Diff.Before, " "), strings.Join(f.Diff.After, " ")
			item += fmt.Sprintf(" (`%s`, `%s`)", report.Gist(before), report.Gist(after))
		}
		b.Known = append(b.Known, item)
	}
	return ctx.Err()
}

// promises returns those of the comments that the change writes, or that are on or in a declaration that it alters.
func promises(change *branch.Branch) (list []string) {
	for _, c := range change.Changes {
		f := change.New.Source(c.New)
		if f == nil || c.Special {
			continue
		}
		for _, remark := range f.Remarks() {
			first, last := remark.First, remark.Last
			for _, d := range []*source.Decl{f.Around(remark.Last + 1), f.Around(remark.First)} {
				if d != f.Root && d.Role != source.Group {
					from, to := d.Lines()
					first, last = min(first, from), max(last, to)
				}
			}
			if c.Touches(first, last) {
				for _, sentence := range source.Promises(remark.Text) {
					list = append(list, fmt.Sprintf("%s:%d: %s", c.New, remark.First, sentence))
				}
			}
		}
	}
	return list
}
