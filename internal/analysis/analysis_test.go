package analysis

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/analysistest"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// newRun returns an audit of the files in an archive. Its engine has no suites, and starts nothing.
func newRun(t *testing.T, archive string, o Options) *run {
	t.Helper()
	root := t.TempDir()
	enginetest.Write(t, root, archive)
	c, err := config.Load(root)
	if err != nil {
		t.Fatal(err)
	}
	tree := layout.New(root, slices.Sorted(maps.Keys(enginetest.Files(archive))), c)
	e := &engine.Engine{Report: report.New("audit"), Repo: workspace.Repo{Root: root}, Config: c, Layout: tree}
	e.Observer = &enginetest.Observer{}
	return &run{command: Audit, options: o, engine: e, scope: &lang.Scope{Env: e.Env()}}
}

func audit(t *testing.T, archive string, o Options) *report.Report {
	t.Helper()
	r := newRun(t, archive, o)
	if err := r.do(t.Context()); err != nil {
		t.Fatal(err)
	}
	return r.engine.Report
}

func isUsage(err error) bool {
	_, usage := errors.AsType[*report.UsageError](err)
	return usage
}

const noEval = "-- plumbline.toml --\n[[rule]]\nname = \"r\"\npattern = 'eval\\('\nfiles = [\"**/*\"]\n"

var tableRow = regexp.MustCompile("(?m)^\\| `(.+?)` \\| (.+?) \\| (.+?) \\|")

func TestTheReferenceHasEachAnalyzerOfEachCommand(t *testing.T) {
	page, err := os.ReadFile("../../docs/kinds.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []Command{Audit, Blindspots} {
		_, section, _ := strings.Cut(string(page), "\n## "+string(c)+"\n")
		section, _, _ = strings.Cut(section, "\n## ")
		var kinds []string
		for _, row := range tableRow.FindAllStringSubmatch(section, -1) {
			kind, level, meaning := row[1], row[2], row[3]
			kinds = append(kinds, kind)
			for _, a := range Analyzers() {
				agrees := (level == string(a.Level) || level == "either") && strings.HasPrefix(meaning, a.Doc)
				if a.Name == kind && !agrees {
					t.Errorf("the row of %s should say: %s | %s", kind, a.Level, a.Doc)
				}
			}
		}
		if !slices.Equal(kinds, c.Kinds()) {
			t.Errorf("the page has %v, and %s has %v", kinds, c, c.Kinds())
		}
	}
}

func TestHiddenBytes(t *testing.T) {
	archive := "-- a.toml --\nplain\f\t\n" +
		"\x00 # want hidden-bytes! `NUL`\n" +
		"\x1b\u2066 # want hidden-bytes! `U\\+001B.*U\\+2066`\n" +
		"-- a.md --\n\u2066\n\u202e want hidden-bytes!\n" +
		"-- script --\n#!/bin/sh\n\x07 # want hidden-bytes!\n" +
		"-- many.yml --\n" + strings.Repeat("\x01 # want hidden-bytes!\n", maxLinesPerFile) + "\x01\n" +
		"-- .yarn/releases/yarn.cjs --\n\x1b\n" +
		"-- notes --\n\x07\n-- a.png --\n\x00\n-- testdata/a.toml --\n\x00\n" +
		"-- tests/odd.json --\n\x00\n-- tests/override.json --\n\u202e want hidden-bytes!\n" +
		"-- clip.xml --\n" + strings.Repeat("\x00", 20) + "\n-- wide.ini --\n\xff\xfea\x00\n"
	r := audit(t, archive, Options{})
	analysistest.Check(t, archive, r.Findings)
	enginetest.Codes(t, r, "clip.xml: unreadable", "many.yml: limit", "wide.ini: unreadable", "tests/odd.json: exempt",
		".yarn: exempt")
}

func TestTextRules(t *testing.T) {
	const archive = noEval + `only_in = ["safe.txt"]
-- safe.txt --
eval(x)
-- a.txt --
eval
eval(x) eval(y) want bypass!
-- node_modules/lib/a.txt --
eval(x)
`
	r := audit(t, archive, Options{})
	analysistest.Check(t, archive, r.Findings)
	enginetest.Codes(t, r, "node_modules: exempt")
}

func TestATextRuleThatCanMatchNothingIsAnError(t *testing.T) {
	for _, onlyIn := range []string{"missing.txt", "a.txt"} {
		r := newRun(t, fmt.Sprintf("%sonly_in = [%q]\n-- a.txt --\n", noEval, onlyIn), Options{})
		if err := r.do(t.Context()); !isUsage(err) {
			t.Errorf("%s: got %v", onlyIn, err)
		}
	}
}

func TestAnIgnoreCommentReachesAsFarAsItsLanguageSays(t *testing.T) {
	const archive = noEval + `-- a.go --
package m

//plumbline:ignore it is safe
func f() {
	eval()
}
-- a.py --
# plumbline:ignore it is safe
eval()
eval() # want bypass!
eval() # plumbline:ignore bypass: it is safe
eval() # plumbline:ignore hidden-bytes: another kind, so want bypass!
`
	r := audit(t, archive, Options{})
	analysistest.Check(t, archive, r.Findings)
	enginetest.Codes(t, r,
		"a.go: not-built", "a.go:5 (bypass): accepted", "a.py:2 (bypass): accepted", "a.py:4 (bypass): accepted")
}

func ids(r *report.Report) string {
	var all []string
	for _, f := range r.Findings {
		all = append(all, f.ID)
	}
	return strings.Join(all, " ")
}

// Users have committed such ids, so they must never change.
const twice, firstID, secondID = noEval + "-- a.txt --\neval()\neval()\n", "bypass-47ca79fe", "bypass-792a246f"

func TestAnIDOutlivesAChangeOfLinesAndSelectsItsFinding(t *testing.T) {
	enginetest.Same(t, ids(audit(t, twice, Options{})), firstID+" "+secondID)
	enginetest.Same(t, ids(audit(t, noEval+"-- a.txt --\n\n\neval()", Options{})), firstID)

	r := audit(t, twice, Options{IDs: []string{secondID, "bypass-0"}})
	enginetest.Same(t, ids(r), secondID)
	enginetest.Same(t, r.Findings[0].Command.String(), "plumbline audit --id "+secondID)
	enginetest.Codes(t, r, "bypass-0: nothing-to-check")
}

func TestAnAcceptanceThatMeetsNoFindingIsStaleOnlyInAWholeRun(t *testing.T) {
	archive := twice + "-- " + accepted.Path + " --\n"
	for _, id := range []string{firstID, "bypass-0", "fake-drift-0", "3f9a1c"} {
		archive += fmt.Sprintf(`{"id":%q,"file":"a.txt","reason":"r"}`+"\n", id)
	}
	r := audit(t, archive, Options{})
	enginetest.Lines(t, ids(r), secondID+" stale-accept*")
	enginetest.Same(t, r.Findings[1].Line, 2)
	enginetest.Same(t, len(r.Findings), 2)
	enginetest.Codes(t, r, "a.txt:1 (bypass): accepted")
	enginetest.Same(t, ids(audit(t, archive, Options{IDs: []string{secondID}})), secondID)
}

func TestAcceptWritesOnlyFindingsThatExist(t *testing.T) {
	t.Setenv("PLUMBLINE_CACHE", t.TempDir())
	for id, written := range map[string]int{secondID: 1, "bypass-0": 0} {
		r := newRun(t, twice, Options{IDs: []string{id}, Accept: "it is safe"})
		err := r.do(t.Context())
		entries, unreadable := accepted.Read(r.engine.Repo.Root)
		if len(entries) != written || isUsage(err) != (written == 0) || unreadable != nil {
			t.Errorf("%s: got %v, %v, %v", id, entries, err, unreadable)
		}
	}
}

func TestAChangeBringsUpFindingsOnItsLinesOrRelatedOnes(t *testing.T) {
	const before, after = "-- a.txt --\none\ntwo\n", "-- a.txt --\none\n2\n-- new.txt --\nnew\n"
	r, b := newRun(t, after, Options{Since: "main", Strict: true}), enginetest.Branch(before, after)
	r.setChanges(append(b.Changes, workspace.Change{Old: "old.txt", New: "moved.txt"}))
	pass := &lang.Pass{Scope: r.scope, Analyzer: &lang.Analyzer{Name: "some-kind", Level: report.LevelNote}}
	pass.Report(lang.Diagnostic{File: "a.txt", Line: 1})
	pass.Report(lang.Diagnostic{File: "a.txt", Line: 2})
	pass.Report(lang.Diagnostic{File: "b.txt", Line: 1, Related: []lang.Span{{File: "new.txt", First: 7, Last: 7}}})
	pass.Report(lang.Diagnostic{File: "c.txt", Line: 1, Related: []lang.Span{lang.FileMove("moved.txt")}})
	pass.Report(lang.Diagnostic{File: "moved.txt", Line: 1, Related: []lang.Span{lang.FileMove("a.txt")}})
	if err := r.report(nil, true); err != nil {
		t.Fatal(err)
	}
	const wanted = "-- a.txt --\n\nwant some-kind!\n-- b.txt --\nwant some-kind!\n-- c.txt --\nwant some-kind!"
	analysistest.Check(t, wanted, r.engine.Report.Findings)
	enginetest.Codes(t, r.engine.Report, "2 findings: outside-change")
}

func TestCheckAsksALanguageOnlyIfTheChangeConcernsIt(t *testing.T) {
	for file, want := range map[string]bool{"a.go": true, "sub/go.mod": true, config.Name: true, "a.py": false} {
		r := newRun(t, noEval, Options{})
		r.changes = []workspace.Change{{Old: file}}
		if r.changeConcerns(lang.Of("a.go")) != want {
			t.Errorf("%s: got %v", file, !want)
		}
	}
}

func TestTheBaselineSaysWhoseFaultAFailedRecordingIs(t *testing.T) {
	green := runner.Result{Tests: []runner.Test{{Name: "m.TestA", Status: runner.Passed}}}
	red := runner.Result{Tests: []runner.Test{{Name: "m.TestA", Status: runner.Failed, Failures: []runner.Failure{{}}}}}
	broken := runner.Result{Faults: []runner.Failure{{}}}
	for _, c := range []struct {
		name               string
		recorded, baseline runner.Result
		fails              bool
		notChecked         []string
	}{
		{"green", green, red, false, nil},
		{"red only with probes", red, green, false, []string{"m.TestA: not-recorded"}},
		{"red anyway", red, red, true, nil},
		{"broken anyway", red, broken, true, nil},
		{"broken by probes", broken, green, true, nil},
	} {
		r, suite := newRun(t, "", Options{}), &lang.Suite{Name: "m", Runner: "go"}
		r.engine.SetBaseline(suite, c.baseline)
		if err := r.checkRecorded(t.Context(), suite, c.recorded); (err != nil) != c.fails {
			t.Errorf("%s: got %v", c.name, err)
		}
		enginetest.Codes(t, r.engine.Report, c.notChecked...)
	}
}

func TestARecordingOfNoTestPassesOnlyIfTheChangeNeededNone(t *testing.T) {
	r := newRun(t, "", Options{})
	if r.requireRecordedTests() == nil {
		t.Error("it passes")
	}
	r.scope.LeftOutSuites = true
	enginetest.Same(t, r.requireRecordedTests(), nil)
	enginetest.Codes(t, r.engine.Report, "the change: nothing-to-check")
}
