package probe

import (
	"context"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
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
func Catches(ctx context.Context, t *engine.Engine, probes []config.Probe) ([]Catch, error) {
	attempts, err := try(ctx, t, probes)
	if err != nil {
		return nil, err
	}
	var catches []Catch
	for _, a := range attempts {
		catches = append(catches, a.catch(t))
	}
	return catches, nil
}

func (a *attempt) catch(t *engine.Engine) Catch {
	c, passing := Catch{Edit: a.edit, Line: a.place.Line}, 0
	for _, f := range a.fates() {
		switch name := f.suite.Short(f.name); {
		case f.row:
		case f.before.Green() && f.after.Red():
			c.By = append(c.By, name)
		case f.before.Red():
			c.Unknown = name + " fails without it too"
		case f.after.Reds > 0:
			c.Unknown = name + " is flaky"
		case f.before.Green() && t.Exercises(f.suite, a.File):
			passing++
		}
	}
	unbuilt := false
	for _, s := range a.suites {
		if faults := a.ground.runs[s].results[0].Faults; len(faults) > 0 {
			c.Unknown, unbuilt = "the tests of "+s.Name+" do not run: "+report.Gist(faults[0].Message), true
		}
	}
	// Go's imports show that no test reaches a package. Elsewhere there may be tests that are not known.
	unreached := source.LanguageOf(a.File) == source.Go && slices.ContainsFunc(t.Testable(), func(s *lang.Suite) bool { return s.Compiled() })
	switch {
	case a.invalid != "" && !unbuilt:
		return Catch{Line: c.Line, Invalid: a.invalid}
	case len(c.By) > 0 && !unbuilt:
		c.Unknown = ""
	case c.Unknown != "":
		c.By = nil
	case a.denial() != "":
		c.Unknown = "a test has no result: " + a.denial()
	case !t.Built(t.Layout, a.File):
		c.Unknown = a.File + " is not built here"
	case passing == 0 && (!unreached || slices.ContainsFunc(a.suites, func(s *lang.Suite) bool { return len(s.Files) > 0 })):
		c.Unknown = "no test ran on " + a.File
	}
	return c
}
