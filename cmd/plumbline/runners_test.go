package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
)

func useRunner(ts *testscript.TestScript, _ bool, args []string) {
	bring := func(tool func() (string, error)) string {
		dir, err := tool()
		lacking(ts, args[0], err)
		return dir
	}
	// Only the one program goes on PATH, and not all that lies beside it.
	bin := filepath.Join(ts.Getenv("OUT"), "bin")
	expose := func(dir, program string) {
		ts.Check(errors.Join(os.MkdirAll(bin, 0o700), os.RemoveAll(filepath.Join(bin, program))))
		ts.Check(os.Symlink(filepath.Join(dir, program), filepath.Join(bin, program)))
		ts.Setenv("PATH", bin+string(filepath.ListSeparator)+ts.Getenv("PATH"))
	}
	if args[0] == "pytest" {
		expose(bring(enginetest.Pytest), "pytest")
		return
	}
	if args[0] == "django" { // its Python finds its packages by its own path, so it cannot be linked to
		ts.Setenv("PATH", bring(enginetest.Django)+string(filepath.ListSeparator)+ts.Getenv("PATH"))
		return
	}
	expose(bring(enginetest.Node), "node")
	runners := enginetest.NodeRunners
	switch args[0] {
	case "node":
		return
	case "older":
		runners = enginetest.OlderRunners
	case "mixed":
		runners = enginetest.MixedRunners
	case "components":
		runners = enginetest.Components
	case "mocha":
		runners = enginetest.Mocha
	}
	ts.Check(os.Symlink(bring(runners), ts.MkAbs("node_modules")))
}

// layers returns the folder of a script's layers, which it moves out of the project.
func layers(ts *testscript.TestScript) string {
	dir := filepath.Join(ts.Getenv("OUT"), "layers")
	if _, err := os.Stat(ts.MkAbs("@")); err == nil {
		ts.Check(os.CopyFS(dir, os.DirFS(ts.MkAbs("@"))))
		ts.Check(os.RemoveAll(ts.MkAbs("@")))
	}
	return dir
}

func apply(ts *testscript.TestScript, _ bool, args []string) {
	layer := os.DirFS(filepath.Join(layers(ts), args[0]))
	ts.Check(fs.WalkDir(layer, ".", func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return errors.Join(err, os.MkdirAll(ts.MkAbs(path), 0o755))
		}
		text, err := fs.ReadFile(layer, path)
		return errors.Join(err, os.WriteFile(ts.MkAbs(path), text, 0o644))
	}))
}

func commit(ts *testscript.TestScript, _ bool, args []string) {
	line := "git checkout -q -B change"
	if layers(ts); len(args) == 0 {
		line = `git init -q -b main && printf 'node_modules\n.venv\n.tmp\n' > .git/info/exclude`
	} else {
		apply(ts, false, args)
	}
	ts.Check(ts.Exec("sh", "-c",
		line+" && git add -A && git commit -q --allow-empty -m 'commit "+strings.Join(args, " ")+"'"))
}
