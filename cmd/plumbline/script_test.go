package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"plumbline": main}) }

// endToEnd keeps a test out of the short tier.
func endToEnd(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it runs the whole program")
	}
}

// TestScripts runs each file in testdata. Besides testscript's own, they have these commands:
//
//	exits CODES ARGS...     run plumbline; its exit code is one of CODES, such as 0|1
//	has [N] LIST TERM...    some item, or exactly N, of that list in the JSON report meets every term
//	oracle [FLAGS...]       plain go test agrees with the report on some mutants of each status
//	oracle -- COMMAND...    the same with another runner
//	needs PROGRAM           skip without it, or fail in CI; "sandbox" is that of the system
//	runner NAME             put pytest or django on PATH, or give the project a node_modules with vitest and jest;
//	                        "older" is one with earlier versions, TypeScript and ts-jest;
//	                        "components" has vitest, Vue and Svelte;
//	                        "mocha" has mocha, tsx and ts-node; "node" gives none
//	commit [LAYER]          commit the tree on main; or copy the folder @/LAYER over it, and commit on a branch
//	apply LAYER             copy it, and commit nothing
//	postgres                start a PostgreSQL server on loopback, and set the PG variables
//	server                  start a small server on loopback, at $PORT, that logs to $OUT/requests
//	idof [findings] NAME TERM...  set a variable to the id of the first mutant, or finding, that meets every term
//	await FILE              wait until it is not empty
//	gone FILE               wait until the processes whose ids it holds are gone
//
// $OUT is an empty folder outside the project.
func TestScripts(t *testing.T) {
	endToEnd(t)
	out, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	caches := strings.Split(string(out), "\n")
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[skipper{}] = env.T()
			outside, err := os.MkdirTemp("", "script")
			env.Defer(func() { os.RemoveAll(outside) })
			env.Vars = append(env.Vars,
				"GOCACHE="+caches[0], "GOMODCACHE="+caches[1], "GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false",
				"GOGC=400", "PLUMBLINE_SEARCH_EFFORT=0", // the scripts about the search turn it on
				"PLUMBLINE_SANDBOX="+enginetest.SandboxSetting(),
				"OUT="+outside, "PLUMBLINE_CACHE="+filepath.Join(outside, "cache"), "GIT_CONFIG_GLOBAL="+os.DevNull,
				"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=test",
				"GIT_COMMITTER_EMAIL=test@example.com")
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "has": has, "oracle": oracle, "await": await, "gone": gone,
			"needs": needs, "postgres": postgres, "server": server, "idof": idOf, "runner": useRunner, "commit": commit,
			"apply": apply, "pinwitnesses": pinWitnesses,
		},
	})
}

type skipper struct{}

func needs(ts *testscript.TestScript, _ bool, args []string) {
	_, err := exec.LookPath(args[0])
	if args[0] == "sandbox" {
		_, err = proc.Confinement()
	}
	lacking(ts, args[0], err)
}

// lacking ends the script if a tool could not be had.
func lacking(ts *testscript.TestScript, tool string, err error) {
	if err != nil && os.Getenv("CI") != "" {
		ts.Fatalf("%s is not installed: %v", tool, err)
	} else if err != nil {
		os.Stderr.WriteString("NOT TESTED: " + ts.Name() + " needs " + tool + ": " + err.Error() + "\n")
		ts.Value(skipper{}).(testscript.T).Skip()
	}
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec("plumbline", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if code < 0 || !slices.Contains(strings.Split(args[0], "|"), strconv.Itoa(code)) {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func eventually(ts *testscript.TestScript, what string, holds func() bool) {
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("still waiting for %s", what)
		}
	}
}

func await(ts *testscript.TestScript, _ bool, args []string) {
	eventually(ts, args[0], func() bool {
		text, _ := os.ReadFile(ts.MkAbs(args[0]))
		return len(text) > 0
	})
}

func gone(ts *testscript.TestScript, _ bool, args []string) {
	pids := strings.Fields(ts.ReadFile(args[0]))
	if len(pids) == 0 {
		ts.Fatalf("%s names no process", args[0])
	}
	for _, pid := range pids {
		eventually(ts, "the end of process "+pid, func() bool {
			_, err := os.Stat("/proc/" + pid)
			return err != nil
		})
	}
}
