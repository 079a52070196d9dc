package mutate

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/repo/writtenlines"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// shortestID is how much of an id has to be typed.
const shortestID = 4

// choose finds the mutants that were asked for, and leaves only those in the parts.
func (r *run) choose(ctx context.Context) (err error) {
	var written writtenlines.Lines
	if r.Since != "" {
		if written, err = r.written(ctx); err != nil {
			return err
		}
	}
	if err := r.gather(ctx, written); err != nil {
		return err
	}
	if err := r.findNamed(ctx); err != nil {
		return err
	}
	if r.focus != nil && r.focus.covers != nil {
		r.chooseCovered()
		return nil
	}
	r.findLapsed(written)
	reasons := r.acceptances()
	r.keep(func(m mutant.Mutant) bool {
		return (len(r.Mutants) == 0 || slices.Contains(r.Mutants, m.ID)) && (r.Since == "" || written[m.File][m.Line])
	})
	if r.focus != nil && r.focus.Only != nil {
		r.keep(func(m mutant.Mutant) bool { return r.focus.Only[m.ID] })
	}
	if err := r.exclude(); err != nil {
		return err
	}
	chosen := r.found()
	if r.narrowAcceptances(chosen); r.Shard.Count > 0 {
		r.keepShard(chosen)
	}
	if r.take(reasons); len(chosen) == 0 {
		return r.nothingToMutate()
	}
	return nil
}

// take makes the parts' mutants those of the run, each with any reason for which it is accepted.
func (r *run) take(reasons map[string]string) {
	r.report.Sources = map[string]string{}
	for _, p := range r.parts {
		sources := p.Sources()
		for _, m := range p.List() {
			r.mutants = append(r.mutants, report.Mutant{Mutant: m, Accepted: reasons[m.ID]})
			if r.report.Sources[m.File] == "" {
				r.report.Sources[m.File] = string(sources[m.File])
			}
		}
	}
}

// found returns the mutants of all parts.
func (r *run) found() (all []mutant.Mutant) {
	for _, p := range r.parts {
		all = append(all, p.List()...)
	}
	return all
}

func (r *run) keep(wanted func(mutant.Mutant) bool) {
	for _, p := range r.parts {
		p.Keep(wanted, r.report.Request.Narrowed || r.Shard.Count > 1 || r.focus != nil)
	}
}

const excluded = "exclude in " + config.Name + " keeps from being mutated"

// exclude drops the mutants that the config rules out, and lists their files.
func (r *run) exclude() error {
	c := r.engine.Config.Mutate
	for _, glob := range c.Exclude.Positive() {
		if !slices.ContainsFunc(r.engine.Layout.Files, config.Globs{glob}.Matcher()) {
			return report.Usagef("%s:%d: %q matches no file; correct it, or take it out of exclude", config.Name,
				c.ExcludeLine, glob)
		}
	}
	matches, files := c.Exclude.Matcher(), map[string]bool{}
	for _, m := range r.found() {
		if files[m.File] || !matches(m.File) {
			continue
		} else if len(r.Mutants) > 0 {
			return report.Usagef("mutant %s is in %s, which %s", m.ID, m.File, excluded)
		}
		files[m.File] = true
		r.note(report.Excluded.AboutFile(m.File))
	}
	for _, p := range r.parts {
		if len(files) > 0 {
			p.Keep(func(m mutant.Mutant) bool { return !files[m.File] }, true)
		}
	}
	return nil
}

func (r *run) nothingToMutate() error {
	noSuite := func(n report.NotChecked) bool { return n.Code == report.NoSuite.Code && n.File == "" }
	switch {
	case r.focus != nil:
		return nil
	case r.Since == "" && len(r.parts) == 0 && slices.ContainsFunc(r.report.NotChecked, noSuite):
		return errors.New("there is nothing to judge mutants with: " + report.NoSuite.Text)
	case r.Since == "":
		return errors.New(
			"there is nothing to mutate in these packages with these operators; see what was not checked, and " +
				"check the packages, --operators and --tags")
	case !r.AllowEmpty:
		return fmt.Errorf("no line with a mutant has changed in these packages since the merge base with %s; --allow-empty "+
			"makes that a pass", r.Since)
	}
	r.note(report.NoChangedMutant.About("the change"))
	return nil
}

// findNamed completes the ids that the user gave.
func (r *run) findNamed(ctx context.Context) error {
	r.Mutants = slices.Clone(r.Mutants)
	whole := map[string]bool{}
	for _, m := range r.found() {
		whole[m.ID] = true
	}
	for i, id := range r.Mutants {
		if whole[id] {
			continue
		}
		named := func() []mutant.Mutant {
			return slices.DeleteFunc(r.found(), func(m mutant.Mutant) bool {
				return len(id) < shortestID || !strings.HasPrefix(m.ID, id)
			})
		}
		for _, p := range r.parts {
			if len(named()) == 0 && len(r.Operators) == 0 && len(id) >= shortestID {
				if err := p.AddDuplicate(ctx, id); err != nil {
					return err
				}
			}
		}
		switch matches := named(); len(matches) {
		case 0:
			return report.Usagef("no mutant has the id %q in these packages; its line may have changed, and \"plumbline mutate "+
				"--list\" shows the ids", id)
		case 1:
			r.Mutants[i] = matches[0].ID
		default:
			return report.Usagef("several mutants have ids that start with %q; give more of it", id)
		}
	}
	return nil
}

// keepShard keeps this shard's mutants. They are dealt out in turn, in source
// order, so each shard gets a like share of every function, dear or cheap.
func (r *run) keepShard(all []mutant.Mutant) {
	plan, own := sha256.New(), map[string]bool{}
	fmt.Fprintf(plan, "%q %v\n", r.Flags, r.Matrix)
	if r.MinScore != nil {
		fmt.Fprintln(plan, *r.MinScore)
	}
	if r.RunAccepted {
		fmt.Fprintln(plan, "with the accepted")
	}
	for i, m := range all {
		fmt.Fprintln(plan, m.ID)
		own[m.ID] = i%r.Shard.Count == r.Shard.Index-1
	}
	r.report.Shard.Plan = fmt.Sprintf("%.8x", plan.Sum(nil))
	r.keep(func(m mutant.Mutant) bool { return own[m.ID] })
}
