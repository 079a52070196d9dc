package probe

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Catch says whether the tests notice an edit. They miss it if Invalid, Unknown and By are all empty.
type Catch struct {
	Edit    layout.Variant // nil if it cannot be made
	Line    int
	Invalid string   // why it shows nothing
	Unknown string   // why the tests cannot tell
	By      []string // the short names of tests that it turns red
}

// Catches tries some probes, which name no tests.
func Catches(ctx context.Context, e *engine.Engine, probes []config.Probe) ([]Catch, error) {
	runs, err := runProbes(ctx, e, probes)
	if err != nil {
		return nil, err
	}
	var catches []Catch
	for _, p := range runs {
		catches = append(catches, p.catch(e))
	}
	return catches, nil
}

func (p *probeRun) catch(e *engine.Engine) Catch {
	c, passing := Catch{Edit: p.edit, Line: p.place.Line}, 0
	for _, o := range p.outcomes() {
		switch name := o.suite.Short(o.name); {
		case o.isSubtest:
		case o.turnedRed():
			c.By = append(c.By, name)
		case o.before.Red():
			c.Unknown = name + " fails without it too"
		case o.after.Reds > 0:
			c.Unknown = name + " is flaky"
		case o.before.Green() && e.Exercises(o.suite, p.File):
			passing++
		}
	}
	unbuilt := false
	for _, s := range p.suites {
		if faults := p.base.runs[s][0].Faults; len(faults) > 0 {
			c.Unknown, unbuilt = "the tests of "+s.Name+" do not run: "+report.Gist(faults[0].Message), true
		}
	}
	// A compiled language's imports show that no test reaches a file. Elsewhere there may be tests that are not known.
	hasTests := func(s *lang.Suite) bool { return len(s.Files) > 0 }
	knownUnreached := lang.IsCompiled(p.File) && slices.ContainsFunc(e.Testable(), (*lang.Suite).Compiled) &&
		!slices.ContainsFunc(p.suites, hasTests)
	switch {
	case p.invalid != "" && !unbuilt:
		return Catch{Line: c.Line, Invalid: p.invalid}
	case len(c.By) > 0 && !unbuilt:
		c.Unknown = ""
	case p.unseen:
		c.Unknown = failsUnseen
	case c.Unknown != "":
		c.By = nil
	case p.denial() != "":
		c.Unknown = "a test has no result: " + p.denial()
	case !e.InBuild(e.Layout, p.File):
		c.Unknown = p.File + " is not built here"
	case passing == 0 && !knownUnreached:
		c.Unknown = "no test ran on " + p.File
	}
	return c
}
