package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// names reports whether what a user wrote names a test: in full or by its last parts, with or without its parameters.
func names(s *lang.Suite, written, test string) bool {
	if s.Compiled() { // as package testing names a subtest
		written = strings.ReplaceAll(written, " ", "_")
	}
	bare, _, _ := strings.Cut(test, "[")
	for _, name := range []string{test, bare, strings.ReplaceAll(s.Short(test), " > ", " ")} {
		for _, separator := range []string{".", "/", "::", " > "} {
			if strings.HasSuffix(separator+name, separator+written) {
				return true
			}
		}
	}
	return false
}

// A fate is how one test, or one subtest, fares without a probe and with it.
type fate struct {
	suite         *lang.Suite
	name          string
	row           bool
	before, after engine.Tally
}

func tally(s *lang.Suite, runs []runner.Result, name, row string) (t engine.Tally) {
	for _, result := range runs {
		test := result.Test(name)
		if row == "" || test == nil || test.Denied != "" {
			t.Add(s, result, name)
		} else if status, known := test.Rows[row]; known && status != runner.Skipped {
			if t.Runs++; status == runner.Failed {
				t.Reds++
			}
		}
	}
	return t
}

func (a *attempt) fates() (fates []fate) {
	for _, s := range a.suites {
		seen := map[string]bool{}
		for _, result := range slices.Concat(a.runs[s].results, a.ground.runs[s].results) {
			for _, test := range result.Tests {
				rows := []string{""}
				for row := range test.Rows {
					rows = append(rows, row)
				}
				for _, row := range slices.Sorted(slices.Values(rows)) {
					if name := strings.TrimSuffix(test.Name+"/"+row, "/"); !seen[name] {
						seen[name] = true
						fates = append(fates, fate{s, name, row != "", tally(s, a.ground.runs[s].results, test.Name, row), tally(s, a.runs[s].results, test.Name, row)})
					}
				}
			}
		}
	}
	return fates
}

// checkBuilt finds the probe invalid if the code does not build with it. Python
// and JavaScript show that only when they come to a name that is not there.
func (a *attempt) checkBuilt() {
	for _, s := range a.suites {
		before := a.ground.runs[s].results[0]
		for _, f := range a.runs[s].results[0].Faults {
			known := slices.ContainsFunc(before.Faults, func(old runner.Failure) bool { return old.File == f.File && old.Message == f.Message })
			if (f.Phase == runner.Build || f.Phase == runner.Import) && (!known || s.Compiled() && len(a.suites) == 1) {
				a.invalid = strings.Replace(fmt.Sprintf("the code does not build with it: %s: %s", engine.Place(a.code.Layout, f), report.Gist(f.Message)), ": : ", ": ", 1)
				return
			}
		}
		for _, test := range a.runs[s].results[0].Tests {
			for _, f := range test.Failures {
				if at := engine.Place(a.code.Layout, f); f.Kind == runner.Missing && a.wrote(at) && unknownName(f.Message) {
					a.invalid = fmt.Sprintf("it uses a name that is not there: %s: %s", at, report.Gist(f.Message))
				}
			}
		}
	}
}

func unknownName(message string) bool {
	return strings.Contains(message, "is not defined") || strings.Contains(message, "No module named") || strings.Contains(message, "has no attribute") || strings.Contains(message, "is not a function")
}

// wrote reports whether a line is one that the probe brings in.
func (a *attempt) wrote(at runner.Frame) bool {
	f := a.code.Layout.Source(at.File)
	if a.edit[at.File] == nil || f == nil {
		return false
	}
	span, old := f.On(at.Line, at.Line+1), a.ground.code.Layout.Source(at.File)
	return old == nil || !strings.Contains(source.Key(old.Tokens), source.Key(f.Tokens[span.From:span.To]))
}

func turnedGreen(attempts []*attempt) (tests []string) {
	for _, a := range attempts {
		for _, f := range a.fates() {
			if a.invalid == "" && f.after.Green() && !f.before.Green() {
				tests = append(tests, f.name)
			}
		}
	}
	return tests
}

// denial says why the sandbox has left some test with no result, with the probe or on its ground, or is "".
func (a *attempt) denial() string {
	for _, s := range a.suites {
		for _, result := range slices.Concat(a.runs[s].results, a.ground.runs[s].results) {
			if denial := result.Denial(); denial != "" {
				return denial
			}
		}
	}
	return ""
}

// judge returns what the probe has failed to do, and the tests that this concerns. It sets a.denied if the sandbox keeps it from telling.
func (a *attempt) judge(fates []fate, all []*attempt) (unmet, tests []string) {
	able := turnedGreen(slices.DeleteFunc(slices.Clone(all), func(other *attempt) bool { return other == a || other.ground != a.ground }))
	turned := func(f fate) bool {
		return f.after.Red() && (f.before.Green() || !f.before.Mixed() && slices.Contains(able, f.name))
	}
	if len(a.Red)+len(a.Green) == 0 && !slices.ContainsFunc(fates, func(f fate) bool { return f.before.Green() && f.after.Red() }) {
		if a.denied = a.denial(); a.denied != "" {
			return nil, nil
		}
		return []string{"no passing test turns red"}, nil
	}
	for _, written := range slices.Concat(a.Red, a.Green) {
		meant := slices.DeleteFunc(slices.Clone(fates), func(f fate) bool {
			return !names(f.suite, written, f.name) || f.row && !strings.Contains(written, "/")
		})
		wantRed := slices.Contains(a.Red, written)
		if len(meant) == 0 && a.denial() != "" {
			a.denied = a.denial()
			continue
		} else if len(meant) == 0 {
			unmet = append(unmet, "no test called "+written+" ran")
			continue
		} else if wantRed && slices.ContainsFunc(meant, turned) || !wantRed && !slices.ContainsFunc(meant, func(f fate) bool { return !f.after.Green() }) {
			continue
		}
		if at := slices.IndexFunc(meant, func(f fate) bool { return f.after.Denied+f.before.Denied != "" }); at >= 0 {
			a.denied = cmp.Or(meant[at].after.Denied, meant[at].before.Denied)
			continue
		}
		f := meant[max(0, slices.IndexFunc(meant, func(f fate) bool { return !f.after.Green() }))]
		switch tests = append(tests, f.name); {
		case f.after.Mixed() || f.before.Mixed():
			unmet = append(unmet, written+" is flaky")
		case f.after.Runs == 0:
			unmet = append(unmet, written+" is skipped")
		case !wantRed && len(f.after.Failures) > 0:
			unmet = append(unmet, fmt.Sprintf("%s is red (%s)", written, report.Gist(f.after.Failures[0].Message)))
		case !wantRed:
			unmet = append(unmet, written+" is red")
		case f.after.Green():
			unmet = append(unmet, written+" passes")
		default:
			unmet = append(unmet, written+" is red without it too, and no other probe turns it green")
		}
	}
	return unmet, tests
}

// report adds the probe to the report, and returns its status.
func (a *attempt) report(t *engine.Engine, all []*attempt) string {
	p := report.Probe{Name: a.Name, Status: "met", Red: []string{}}
	f := report.Finding{Level: report.LevelFail, File: a.place.File, Line: a.place.Line, Claim: a.Claim, Command: t.Command(a.args()...)}
	if a.invalid != "" {
		p.Status, p.Reason = "invalid", a.invalid
		f.Kind, f.Message = "probe-invalid", fmt.Sprintf("The probe %q shows nothing: %s.", a.Name, a.invalid)
	} else {
		fates := a.fates()
		for _, fate := range fates {
			if fate.after.Red() && !fate.row {
				p.Red = append(p.Red, fate.name)
			}
		}
		var unmet []string
		if unmet, f.Tests = a.judge(fates, all); len(unmet) > 0 {
			p.Status, p.Reason = "unmet", strings.Join(unmet, "; ")
			f.Kind, f.Message = "probe-unmet", fmt.Sprintf("With the probe %q, %s.", a.Name, p.Reason)
		} else if a.denied != "" {
			p.Status, p.Reason = "invalid", "a test has no result: "+a.denied
			t.Report.Problems = append(t.Report.Problems, fmt.Sprintf("The probe %q could not be judged, since %s.", a.Name, p.Reason))
		}
	}
	if f.Kind != "" {
		if a.Replace != nil {
			f.Diff = &report.Diff{Before: strings.Split(a.Find, "\n"), After: strings.Split(*a.Replace, "\n")}
		}
		t.Report.Add(f, a.Name)
	}
	t.Report.Probes = append(t.Report.Probes, p)
	return p.Status
}

// args returns those of the command that runs the probe again, from the root.
func (a *attempt) args() []string {
	switch a.Source {
	case config.Name:
		return []string{"probe", "--name", a.Name}
	case "":
	default:
		return []string{"probe", a.Source, "--name", a.Name}
	}
	args := []string{"probe", "--patch", a.Patch}
	if a.Patch == "" {
		args = []string{"probe", "--file", a.File, "--find", a.Find, "--replace", *a.Replace}
	}
	for _, name := range a.Red {
		args = append(args, "--red", name)
	}
	for _, name := range a.Green {
		args = append(args, "--green", name)
	}
	if a.At != "" {
		args = append(args, "--at", a.At)
	}
	return args
}
