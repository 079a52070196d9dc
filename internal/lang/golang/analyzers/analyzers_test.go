package analyzers_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/analysis"
	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/lang/analysistest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/analyzers"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed/typedtest"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// sample returns the archive in testdata that every analyzer must have.
func sample(t *testing.T, a *lang.Analyzer) string {
	archive, err := os.ReadFile(filepath.Join("testdata", a.Name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	return string(archive)
}

func TestEachAnalyzerFindsWhatItsSampleWants(t *testing.T) {
	for _, a := range analyzers.Table {
		t.Run(a.Name, func(t *testing.T) {
			archive := sample(t, a)
			s := newScope(t, archive)
			if err := analyzers.AnalyzeInMemory(t, s, archive, []*lang.Analyzer{a}); err != nil {
				t.Fatal(err)
			}
			var findings []report.Finding
			for _, d := range s.Diagnostics {
				findings = append(findings, d.Finding())
			}
			analysistest.Check(t, archive, findings)
		})
	}
}

// This holds the samples' comments about their runs to what really happens.
func TestARealRecordingFindsTheSame(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and runs tests")
	}
	for _, a := range analyzers.Table {
		if a.Needs != lang.RecordedRun {
			continue
		}
		t.Run(a.Name, func(t *testing.T) {
			archive := sample(t, a)
			root := enginetest.Repo(t, archive+"-- go.mod --\nmodule m\ngo 1.22\n", "")
			o := analysis.Options{Options: engine.Options{Dir: root}}
			r, err := analysis.Blindspots.Run(t.Context(), o, &enginetest.Observer{})
			if err != nil || r.Verdict != report.Pass {
				t.Fatal(enginetest.Render(r, err))
			}
			analysistest.Check(t, archive, r.Findings)
		})
	}
}

func TestARuleThatCanMatchNothingIsAnError(t *testing.T) {
	const code = "-- a.go --\npackage m\nimport \"errors\"\nconst C = 1\nfunc F() error { return errors.New(\"\") }\n"
	for rule, valid := range map[string]bool{
		`callee = "m.F"`: true,
		`callee = "m.G"`: false,
		`callee = "m.C"`: false,
		`callee = "errors.New"` + "\n" + `only_from = ["m/..."]`:  true,
		`callee = "m.F"` + "\n" + `only_from = ["errors.New"]`:    false,
		`from = "m.F"` + "\n" + `never_reaches = "errors.Unwrap"`: true,
		`from = "errors.New"` + "\n" + `never_reaches = "m.F"`:    false,
	} {
		archive := code + "-- plumbline.toml --\n[[rule]]\nname = \"r\"\n" + rule
		s := newScope(t, archive)
		err := cmp.Or(analyzers.AnalyzeInMemory(t, s, archive, analyzers.Table[:2]), s.UnappliedRule())
		if _, usage := errors.AsType[*report.UsageError](err); usage == valid || valid && err != nil {
			t.Errorf("%s: %v", rule, err)
		}
	}
}

func TestASuiteIsLeftOutIfTheChangeDoesNotConcernIt(t *testing.T) {
	const archive = "-- a.go --\npackage m\n-- a_test.go --\npackage m\nimport \"testing\"\nfunc TestA(t *testing.T) {}"
	for file, want := range map[string]bool{"a.go": true, "a_test.go": false} {
		s := newScope(t, archive)
		s.Changes = map[string]workspace.Change{file: {New: file}}
		if err := analyzers.AnalyzeInMemory(t, s, archive, analyzers.Table[5:]); err != nil {
			t.Fatal(err)
		}
		enginetest.Same(t, s.LeftOutSuites, want)
	}
}

func TestTestsThatPassAndLeaveNoRecordingAreAnError(t *testing.T) {
	const archive = "-- a_test.go --\npackage m\nimport \"testing\"\nfunc TestA(t *testing.T) { t.Error() }"
	for status, wantsError := range map[runner.Status]bool{runner.Passed: true, runner.Skipped: false} {
		s := newScope(t, archive)
		s.Record = func(context.Context, layout.Variant, []*lang.Suite) ([]runner.Test, error) {
			return []runner.Test{{Name: "m.TestA", Status: status}}, nil
		}
		err := analyzers.AnalyzeInMemory(t, s, archive, analyzers.Table[5:])
		enginetest.Same(t, errors.Is(err, os.ErrNotExist), wantsError)
	}
}

// A host has one scratch file, and only logs what is not checked.
type host struct {
	lang.Host
	t   *testing.T
	log string
}

func (h host) Scratch(string) string          { return h.log }
func (h host) NotChecked(n report.NotChecked) { h.t.Logf("not checked: %s: %s", n.What, n.Code) }

func newScope(t *testing.T, archive string) *lang.Scope {
	c, err := config.Parse(config.Name, enginetest.Files(archive)[config.Name])
	if err != nil {
		t.Fatal(err)
	}
	h := host{t: t, log: filepath.Join(t.TempDir(), "log")}
	return &lang.Scope{
		Env: &lang.Env{
			Repo: workspace.Repo{Root: typedtest.Module.Dir}, Config: c, Host: h,
			Suites: []*lang.Suite{{Name: "m", Runner: "go", Dir: "."}},
		},
		Record: func(_ context.Context, probed layout.Variant, _ []*lang.Suite) ([]runner.Test, error) {
			tests, log := pretendToRun(probed)
			return tests, os.WriteFile(h.log, []byte(log), 0o600)
		},
	}
}

var (
	hook  = regexp.MustCompile(`_plumbline\.Test\(\w+, \d+, "(\w+)"`)
	probe = regexp.MustCompile(`_plumbline\.Hit(?:By)?\((\d+)`)
	logs  = regexp.MustCompile(`_plumbline\.Log(Branches|Results)\((\d+).*// (?:takes|gives) (.*?)(?: want .*)?$`)

	eventFormats = map[string]string{"Branches": "m\t%s\t%s\t\tm.TestAll\n", "Results": "g\t%s\t0\t%s\tm.TestAll\n"}
)

// pretendToRun writes the log of a run in which every test passes, from the comments on the probed lines:
//
//	// never          the block that opens on this line is not entered; or, with none, the line is not reached
//	// takes 1, 6     a function's calls take these sets of branches
//	// gives nil      a double's calls end in these ways; see record.Call
//
// Every other probe is reached. Helpers and doubles are called by TestAll.
func pretendToRun(probed layout.Variant) (tests []runner.Test, log string) {
	for _, file := range slices.Sorted(maps.Keys(probed)) {
		for line := range strings.SplitSeq(string(probed[file]), "\n") {
			if test := hook.FindStringSubmatch(line); test != nil {
				tests = append(tests, runner.Test{Name: "m." + test[1], Status: runner.Passed})
			}
			hits := probe.FindAllStringSubmatch(line, -1)
			if strings.Contains(line, "// never") {
				hits = hits[:max(0, len(hits)-1)]
			}
			for _, hit := range hits {
				log += fmt.Sprintf("h\t%s\t0\tTestAll\t\n", hit[1])
			}
			if call := logs.FindStringSubmatch(line); call != nil {
				for value := range strings.SplitSeq(call[3], ", ") {
					log += fmt.Sprintf(eventFormats[call[1]], call[2], value)
				}
			}
		}
	}
	return tests, log
}
