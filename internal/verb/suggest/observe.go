package suggest

// This file runs tests with probes in them, to learn the values that they compute.

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// steadyValues returns the [lang.Observe] of an engine. Its runs lie in different seconds of the clock.
func steadyValues(e *engine.Engine) lang.Observe {
	return func(ctx context.Context, probes layout.Variant) (map[string]string, error) {
		first, err := observe(ctx, e, probes, nil)
		if err != nil || len(first) == 0 {
			return nil, err
		}
		time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second)))
		second, err := observe(ctx, e, probes, nil)
		maps.DeleteFunc(first, func(key, value string) bool { return second[key] != value })
		return first, err
	}
}

// observe runs the files that have probes once, with some other files changed too.
func observe(ctx context.Context, e *engine.Engine, probes, changed layout.Variant) (map[string]string, error) {
	files := maps.Clone(probes)
	maps.Copy(files, changed)
	code, err := e.Code(files)
	if err != nil {
		return nil, err
	}
	defer code.Close()
	suites := bySuite(ctx, e, probes)
	lines := make([]string, len(suites))
	err = e.Parallel(ctx, len(suites), func(ctx context.Context, i int) error {
		s := suites[i].Suite
		chosen := selectFiles(s, code.Layout, suites[i].files)
		result, err := e.Once(ctx, code, s, engine.Scenario{Selection: chosen, Limits: e.Limits(proc.Usage{})})
		lines[i] = string(result.Observed) + "\n"
		return err
	})
	return readValues(strings.Join(lines, "")), err
}

// readValues returns the value of each key that has only one.
func readValues(lines string) map[string]string {
	values, several := map[string]string{}, map[string]bool{}
	for line := range strings.Lines(lines) {
		if key, value, ok := strings.Cut(strings.TrimRight(line, "\r\n"), "\t"); ok {
			old, seen := values[key]
			values[key], several[key] = value, several[key] || seen && old != value
		}
	}
	maps.DeleteFunc(values, func(key, _ string) bool { return several[key] })
	return values
}

// observeMutants finds the results with their mutants, for the drafts that came of probes.
// It returns the drafts that have one which differs from the real code's.
func (r *run) observeMutants(ctx context.Context, e *engine.Engine, all []*candidate) ([]*candidate, error) {
	mutants := byID(r.before.Mutants)
	err := e.Parallel(ctx, len(all), func(ctx context.Context, i int) error {
		c := all[i]
		if c.Mutated != "" {
			return nil
		}
		m := mutants[c.catches[0]]
		values, err := observe(ctx, e, c.Probes, layout.Variant{m.File: mutant.Apply(e.Layout.Text(m.File), m.Edits)})
		c.Mutated = values[c.Key]
		return err
	})
	return slices.DeleteFunc(slices.Clone(all), func(c *candidate) bool {
		unknown := c.Mutated == "" || c.Mutated == c.Got
		if unknown {
			r.reject(c, report.DraftUnfit.With("does not fail at its own assertion"))
		}
		return unknown
	}), err
}
