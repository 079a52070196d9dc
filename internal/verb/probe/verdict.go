package probe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const (
	doesNotBuild = "the code does not build with it"
	failsUnseen  = "the project's own command fails with it, but no test does as Plumbline runs them"
)

// An outcome is what became of one test, or of one subtest, without a probe and with it.
type outcome struct {
	suite         *lang.Suite
	name          string
	isSubtest     bool
	before, after engine.Tally
}

func (o outcome) turnedRed() bool { return o.before.Green() && o.after.Red() }

// subtest returns the outcome of one of its subtests. If a fault has kept the test from running, that is its red too.
func (o outcome) subtest(name string) outcome {
	narrow := func(t engine.Tally) engine.Tally {
		if len(t.Results) == 0 {
			return t
		}
		return t.Subtest(name)
	}
	return outcome{o.suite, o.name + "/" + name, true, narrow(o.before), narrow(o.after)}
}

// outcomes has one for each test and subtest that any run has seen.
func (p *probeRun) outcomes() (all []outcome) {
	for _, s := range p.suites {
		seen := map[string]bool{}
		for _, result := range slices.Concat(p.runs[s], p.base.runs[s]) {
			for _, test := range result.Tests {
				if seen[test.Name] {
					continue
				}
				seen[test.Name] = true
				before, after := engine.Outcomes(s, p.base.runs[s], test.Name), engine.Outcomes(s, p.runs[s], test.Name)
				o := outcome{s, test.Name, false, before, after}
				all = append(all, o)
				for _, subtest := range engine.SubtestsOf(before, after) {
					all = append(all, o.subtest(subtest))
				}
			}
		}
	}
	return all
}

// checkBuilt finds the probe invalid if the code does not build with it.
// Code that is not compiled shows that only when it comes to a name that is not there.
func (p *probeRun) checkBuilt() {
	for _, s := range p.suites {
		before, after := p.base.runs[s][0], p.runs[s][0]
		for _, f := range after.Faults {
			same := func(old runner.Failure) bool { return old.File == f.File && old.Message == f.Message }
			stopsAllTests := s.Compiled() && len(p.suites) == 1
			if (f.Phase == runner.Build || f.Phase == runner.Import) &&
				(stopsAllTests || !slices.ContainsFunc(before.Faults, same)) {
				p.invalid = doesNotBuild + ": " + p.describe(f)
				return
			}
		}
		for _, test := range after.Tests {
			for _, f := range test.Failures {
				if lang.IsUnknownName(f) && p.addsLine(engine.Place(p.code.Layout, f)) {
					p.invalid = "it uses a name that is not there: " + p.describe(f)
				}
			}
		}
	}
}

// describe writes a failure after its place, if it has one.
func (p *probeRun) describe(f runner.Failure) string {
	return strings.TrimPrefix(engine.Place(p.code.Layout, f).String()+": "+report.Gist(f.Message), ": ")
}

// addsLine reports whether a line is one that the probe brings in.
func (p *probeRun) addsLine(at runner.Frame) bool {
	f := p.code.Layout.Source(at.File)
	if p.edit[at.File] == nil || f == nil {
		return false
	}
	span, old := f.On(at.Line, at.Line+1), p.base.code.Layout.Source(at.File)
	return old == nil || !strings.Contains(source.Key(old.Tokens), source.Key(f.Tokens[span.From:span.To]))
}

func turnedGreen(probes []*probeRun) (tests []string) {
	for _, p := range probes {
		for _, o := range p.outcomes() {
			if p.invalid == "" && o.after.Green() && !o.before.Green() {
				tests = append(tests, o.name)
			}
		}
	}
	return tests
}

// denial says why the sandbox has left some test with no result, with the probe or without it, or is "".
func (p *probeRun) denial() string {
	for _, s := range p.suites {
		for _, result := range slices.Concat(p.runs[s], p.base.runs[s]) {
			if denial := result.Denial(); denial != "" {
				return denial
			}
		}
	}
	return ""
}

// evaluate returns what the probe has failed to do, and the tests that this concerns.
// It sets p.denied if the sandbox keeps it from telling.
func (p *probeRun) evaluate(outcomes []outcome, all []*probeRun) (unmet, tests []string) {
	named := slices.Concat(p.Red, p.Green)
	if p.unseen {
		return nil, nil
	} else if len(named) == 0 && !slices.ContainsFunc(outcomes, outcome.turnedRed) {
		if p.denied = p.denial(); p.denied != "" {
			return nil, nil
		}
		return []string{"no passing test turns red"}, nil
	}
	// A test that is red anyway counts if another probe of the same code shows that it can pass.
	unrelated := func(other *probeRun) bool { return other == p || other.base != p.base }
	canPass := turnedGreen(slices.DeleteFunc(slices.Clone(all), unrelated))
	countsAsRed := func(o outcome) bool {
		return o.turnedRed() || o.after.Red() && !o.before.Mixed() && slices.Contains(canPass, o.name)
	}
	for _, written := range named {
		meant := slices.DeleteFunc(slices.Clone(outcomes), func(o outcome) bool {
			return !o.suite.IsCalled(o.name, written) || o.isSubtest && !strings.Contains(written, "/")
		})
		wantRed := slices.Contains(p.Red, written)
		notGreen := slices.IndexFunc(meant, func(o outcome) bool { return !o.after.Green() })
		denied := slices.IndexFunc(meant, func(o outcome) bool { return o.after.Denied+o.before.Denied != "" })
		switch {
		case len(meant) == 0 && p.denial() != "":
			p.denied = p.denial()
		case len(meant) == 0:
			unmet = append(unmet, "no test called "+written+" ran")
		case wantRed && slices.ContainsFunc(meant, countsAsRed), !wantRed && notGreen < 0:
		case denied >= 0:
			p.denied = cmp.Or(meant[denied].after.Denied, meant[denied].before.Denied)
		default:
			o := meant[max(0, notGreen)]
			unmet = append(unmet, written+" "+o.whyUnmet(wantRed))
			tests = append(tests, o.name)
		}
	}
	return unmet, tests
}

// whyUnmet returns the words that follow the test's name.
func (o outcome) whyUnmet(wantRed bool) string {
	switch {
	case o.after.Mixed() || o.before.Mixed():
		return "is flaky"
	case o.after.Runs == 0 && !o.after.Skipped:
		return "does not run"
	case o.after.Runs == 0:
		return "is skipped"
	case !wantRed && len(o.after.Failures) > 0:
		return "is red (" + report.Gist(o.after.Failures[0].Message) + ")"
	case !wantRed:
		return "is red"
	case o.after.Green():
		return "passes"
	}
	return "is red without it too, and no other probe turns it green"
}

// unjudged says why no test here could show what the probe does, if that is so. The reason is about a file.
func (p *probeRun) unjudged(e *engine.Engine, outcomes []outcome) (file string, why report.Reason) {
	files := slices.Sorted(maps.Keys(p.edit))
	isBuilt := func(file string) bool {
		return e.InBuild(p.code.Layout, file) || p.base.code.Layout.Has(file) && e.InBuild(p.base.code.Layout, file)
	}
	// In a compiled language, the imports show that no test reaches the file.
	isUnknown := func(file string) bool { return source.LanguageOf(file) != source.Data && !lang.IsCompiled(file) }
	switch {
	case len(files) == 0:
	case !slices.ContainsFunc(files, isBuilt):
		return files[0], report.NotBuiltHere
	case len(p.suites) == 0 && len(p.Red)+len(p.Green) == 0 && slices.ContainsFunc(files, isUnknown):
		return files[0], report.NoSuite
	}
	for _, written := range slices.Concat(p.Red, p.Green) {
		if slices.ContainsFunc(outcomes, func(o outcome) bool { return o.suite.IsCalled(o.name, written) }) {
			continue
		}
		for _, s := range p.suites {
			for name, d := range s.Declared(e.Layout) {
				if namesTest(s, name, written) && !e.InBuild(e.Layout, d.File.Path) {
					return d.File.Path, report.NotBuiltHere
				}
			}
		}
	}
	return "", report.Reason{}
}

// report adds the probe to the report, and returns its status.
func (p *probeRun) report(e *engine.Engine, all []*probeRun) string {
	row := report.Probe{Name: p.Name, Status: "met", Red: []string{}}
	var unmet, tests []string
	var noVerdict string
	if p.invalid == "" {
		outcomes := p.outcomes()
		for _, o := range outcomes {
			if o.after.Red() && !o.isSubtest {
				row.Red = append(row.Red, o.name)
			}
		}
		unmet, tests = p.evaluate(outcomes, all)
		// A test may read a file that is not built, so a red still counts.
		file, why := p.unjudged(e, outcomes)
		if file != "" && !(len(unmet) == 0 && slices.ContainsFunc(outcomes, outcome.turnedRed)) {
			e.NoteUncheckedFile(file, why)
			unmet, noVerdict = nil, file+": "+why.Text
		} else if p.denied != "" {
			noVerdict = "a test has no result: " + p.denied
		} else if p.unseen && len(p.Red)+len(p.Green) > 0 {
			noVerdict = failsUnseen
		}
	}
	switch {
	case p.invalid != "":
		row.Status, row.Reason = "invalid", p.invalid
		p.addFinding(e, "probe-invalid", nil, fmt.Sprintf("The probe %q shows nothing: %s.", p.Name, row.Reason))
	case len(unmet) > 0:
		row.Status, row.Reason = "unmet", strings.Join(unmet, "; ")
		p.addFinding(e, "probe-unmet", tests, fmt.Sprintf("With the probe %q, %s.", p.Name, row.Reason))
	case noVerdict != "":
		row.Status, row.Reason = "invalid", noVerdict
		problem := fmt.Sprintf("The probe %q could not be judged: %s.", p.Name, row.Reason)
		e.Report.Problems = append(e.Report.Problems, problem)
	}
	e.Report.Probes = append(e.Report.Probes, row)
	return row.Status
}

func (p *probeRun) addFinding(e *engine.Engine, kind string, tests []string, message string) {
	f := report.Finding{
		Kind: kind, Level: report.LevelFail, File: p.place.File, Line: p.place.Line, Tests: tests,
		Message: message, Claim: p.Claim, Command: e.Command(p.args()...),
	}
	if p.Replace != nil {
		f.Diff = &report.Diff{Before: strings.Split(p.Find, "\n"), After: strings.Split(*p.Replace, "\n")}
	}
	e.Report.Add(f, p.Name)
}

// args returns those of the command that runs the probe again, from the root.
func (p *probeRun) args() []string {
	switch p.Source {
	case config.Name:
		return []string{"probe", "--name", p.Name}
	case "":
	default:
		return []string{"probe", p.Source, "--name", p.Name}
	}
	args := []string{"probe", "--patch", p.Patch}
	if p.Patch == "" {
		args = []string{"probe", "--file", p.File, "--find", p.Find, "--replace", *p.Replace}
	}
	for _, name := range p.Red {
		args = append(args, "--red", name)
	}
	for _, name := range p.Green {
		args = append(args, "--green", name)
	}
	if p.At != "" {
		args = append(args, "--at", p.At)
	}
	return args
}
