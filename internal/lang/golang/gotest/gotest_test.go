package gotest

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// These are run, by the real test runner, in a second process.

func sample(t *testing.T) {
	if os.Getenv("SAMPLE") == "" {
		t.Skip("a sample for other tests")
	}
}

func subtests(t *testing.T) {
	sample(t)
	t.Run("x", func(*testing.T) {})
	t.Run("y", func(*testing.T) {})
}

func TestSampleA(t *testing.T)  { subtests(t) } //plumbline:ignore no-assertion: other tests run it as a sample
func TestSampleAB(t *testing.T) { subtests(t) } //plumbline:ignore no-assertion: other tests run it as a sample
func TestSampleC(t *testing.T)  { subtests(t) } //plumbline:ignore no-assertion: other tests run it as a sample

func TestRedSample(t *testing.T) {
	sample(t)
	t.Run("skips", func(t *testing.T) { t.Skip() })
	t.Run("fails", func(t *testing.T) {
		t.Error("a child said:\n--- FAIL: TestElsewhere (0.00s)")
	})
	os.Stdout.WriteString("no newline")
}

func runSamples(args ...string) proc.Result {
	cmd := exec.Command(os.Args[0], args...)
	cmd.Env = append(os.Environ(), "SAMPLE=1")
	out, _ := cmd.CombinedOutput()
	return proc.Result{Stdout: out, ExitCode: cmd.ProcessState.ExitCode()}
}

func TestANarrowedFilterKeepsWhatTheUserSaidOfSubtests(t *testing.T) {
	a, ac := []string{"TestSampleA"}, []string{"TestSampleA", "TestSampleC"}
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{}.Only(a), "A/x A/y"},
		{Filter{Run: "Sample/x"}.Only(ac), "A/x C/x"},
		{Filter{Run: "SampleA/x|Sample[C/|]/(y|z)"}.Only(ac), "A/x C/y"},
		{Filter{Run: "SampleC"}.Only(a), ""},
		{Filter{Run: "SampleA/x|SampleC/y"}.Only(ac), "A/x C/y"},
		{Filter{Run: "Sample(A|C)/x|SampleC/y"}.Only(a), "A/x"},
		{Filter{Run: `SampleA/\||Sample(C)/y`}.Only(ac), "C/y"},
		{Filter{Run: "*|SampleC"}.Only(ac), "C/x C/y"},
		{Filter{Run: "^TestSample"}.Except(ac), "AB/x AB/y"},
		{Filter{Run: "^TestSample", Skip: "Sample/y"}.Except(a), "AB/x C/x"},
	} {
		var ran []string
		for _, match := range regexp.MustCompile(`PASS: TestSample(\w+/\w)`).
			FindAllSubmatch(runSamples(append(c.filter.Args(), "-test.v")...).Stdout, -1) {
			ran = append(ran, string(match[1]))
		}
		if got := strings.Join(ran, " "); got != c.want {
			t.Errorf("%+v ran %q, want %q", c.filter, got, c.want)
		}
	}
}

func TestABadPatternIsRefused(t *testing.T) {
	if err := (Filter{Skip: "ok/("}).Check(); err == nil || !strings.Contains(err.Error(), "--skip") {
		t.Errorf("got %v", err)
	}
	for _, pattern := range []string{"a|*", "a/*"} {
		if err := (Filter{Run: pattern}).Check(); err == nil || !strings.Contains(err.Error(), "--run") {
			t.Errorf("%s: got %v", pattern, err)
		}
	}
	if err := (Filter{Run: "a|b/[/]"}).Check(); err != nil {
		t.Error(err)
	}
}

func TestReadNamesOnlyRealFailures(t *testing.T) {
	isTest := func(name string) bool { return name == "TestRedSample" }
	for _, args := range [][]string{nil, {Verbose}} {
		r := Read(runSamples(append(args, "-test.run=^TestRedSample$")...), nil, isTest)
		if r.Passed || r.EndedEarly || !slices.Equal(r.Culprits(), []string{"TestRedSample"}) {
			t.Errorf("%q: got %+v", args, r)
		}
		if args == nil && !strings.HasPrefix(r.FailureKey, "gotest_test.go:") ||
			args != nil && !slices.Equal(r.Skips, []string{"TestRedSample/skips"}) {
			t.Errorf("%q: place %q, skips %q", args, r.FailureKey, r.Skips)
		}
	}
}

func TestTheTestThatWasRunningIsBlamedForAnExit(t *testing.T) {
	r := Read(proc.Result{ExitCode: 1}, []runner.Test{{Name: "TestA", Status: runner.Passed}, {Name: "TestB"}}, nil)
	if !r.EndedEarly || !slices.Equal(r.Culprits(), []string{"TestB"}) {
		t.Errorf("got %+v", r)
	}
}

func TestAFilterSaysNoMoreThanItHasTo(t *testing.T) {
	for want, f := range map[string]Filter{
		"":                     Filter{}.Except(nil).ExceptSubtests(target.Subtests{Test: "TestA"}),
		"-test.run=^TestA$":    Filter{}.Only([]string{"TestA"}),
		"-test.run=^$":         Filter{Run: "B"}.Only([]string{"TestA"}),
		"-test.skip=^(A|B)$|C": Filter{Skip: "C"}.Except([]string{"A", "B"}),
	} {
		if got := strings.Join(f.Args(), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPatternPicksTestsAndTheirRows(t *testing.T) {
	pattern := Pattern([]string{"TestSampleA", "TestSampleC"}, map[string][]string{"TestSampleC": {"y", "."}})
	var ran []string
	for _, match := range regexp.MustCompile(`PASS: TestSample(\w+/\w)`).FindAllSubmatch(runSamples("-test.run="+pattern,
		"-test.v").Stdout, -1) {
		ran = append(ran, string(match[1]))
	}
	if got := strings.Join(ran, " "); got != "A/x A/y C/y" {
		t.Errorf("%s ran %q", pattern, got)
	}
	if got := Pattern([]string{"TestA"}, map[string][]string{"TestA": {"x"}}); got != "^TestA$/^x$" {
		t.Errorf("got %s", got)
	}
}

func TestAFailureThatOnlyTheOutputNamesIsKeptWithWhatWasSeen(t *testing.T) {
	p := proc.Result{ExitCode: 1, Stdout: []byte("--- FAIL: TestA (0.00s)\n"), Seen: proc.Seen{Opened: []string{"a"}}}
	r := Read(p, nil, func(string) bool { return true })
	if len(r.Tests) != 1 || r.Tests[0].Status != runner.Failed || len(r.Seen.Opened) != 1 {
		t.Errorf("got %+v", r)
	}
}
