package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheActionGivesAVerdictInEachForm(t *testing.T) {
	endToEnd(t)
	t.Parallel()
	dir, env := limitProject(t)
	temp := t.TempDir()
	cmd := exec.Command("bash", fromRoot(t, "action/run.sh"))
	cmd.Dir, cmd.Env = dir, append(env, "GITHUB_ACTION_PATH="+fromRoot(t, "."), "RUNNER_TEMP="+temp,
		"GITHUB_OUTPUT="+filepath.Join(temp, "output"), "GITHUB_STEP_SUMMARY="+filepath.Join(temp, "summary"),
		"INPUT_BASE=", "PULL_BASE=main", "PUSH_BASE=HEAD", "INPUT_FIX=true", "INPUT_BUDGET=10m",
		"INPUT_ARGS=--skip\n TestNone")
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), "::error file=limit.go,line=3") {
		t.Fatalf("%v:\n%s", cmd.ProcessState, out)
	}
	verdict, report, _ := strings.Cut(strings.TrimSpace(textOf(t, filepath.Join(temp, "output"))), "\nreport=")
	if verdict != "verdict=fail" || !strings.Contains(textOf(t, report), "match TestNone") {
		t.Errorf("%s, with this report:\n%s", verdict, textOf(t, report))
	}
	if summary := textOf(t, filepath.Join(temp, "summary")); !strings.Contains(summary, "plumbline check: fail") ||
		!strings.Contains(summary, "1 proven") {
		t.Errorf("the summary is:\n%s", summary)
	}
}
