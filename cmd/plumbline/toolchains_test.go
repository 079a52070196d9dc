package main

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

// TestToolchains runs the scripts in testdata/toolchains with the oldest and the newest Go on PATH.
func TestToolchains(t *testing.T) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	enginetest.EachToolchain(t, func(t *testing.T, goroot string) {
		testscript.Run(t, testscript.Params{
			Dir:  filepath.Join("testdata", "toolchains"),
			Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "has": has, "commit": commit},
			Setup: func(env *testscript.Env) error {
				outside := t.TempDir()
				env.Setenv("PATH", filepath.Join(goroot, "bin")+string(filepath.ListSeparator)+env.Getenv("PATH"))
				env.Vars = append(env.Vars,
					"GOCACHE="+strings.TrimSpace(string(cache)), "GOTOOLCHAIN=local", "CGO_ENABLED=0",
					"OUT="+outside, "PLUMBLINE_CACHE="+filepath.Join(outside, "cache"),
					"PLUMBLINE_SANDBOX="+enginetest.SandboxSetting(),
					"GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
					"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com")
				return nil
			},
		})
	})
}
