package syntax

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func write(t *testing.T, file, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

// wrap writes a program that stands for an interpreter. The function that it returns counts its starts.
func wrap(t *testing.T, file, interpreter string) (starts func() int) {
	t.Helper()
	program, err := exec.LookPath(interpreter)
	if err != nil {
		t.Fatal(err)
	}
	write(t, file, fmt.Sprintf("#!/bin/sh\nprintf x >>\"$0.starts\"\nexec %q \"$@\"\n", program))
	return func() int {
		log, _ := os.ReadFile(file + ".starts") // there is none before the first
		return len(log)
	}
}

func TestTheNearestPythonThatWorksIsStartedOnce(t *testing.T) {
	t.Setenv("VIRTUAL_ENV", "")
	root := t.TempDir()
	for _, dir := range []string{".venv", "a/env", "b/env"} {
		write(t, filepath.Join(root, dir, "pyvenv.cfg"), "")
	}
	outer := wrap(t, filepath.Join(root, ".venv/bin/python"), "python3")
	inner := wrap(t, filepath.Join(root, "a/env/bin/python"), "python3")
	wrap(t, filepath.Join(root, "b/env/bin/python"), "false")
	p := &Project{Root: root}
	for _, step := range []struct {
		file         string
		outer, inner int
	}{{"a/x.py", 0, 1}, {"a/deep/y.py", 0, 1}, {"b/x.py", 1, 1}, {"x.py", 1, 1}} {
		if _, err := p.Outline(step.file, []byte("a = 1")); err != nil || outer() != step.outer || inner() != step.inner {
			t.Errorf("%s: %v, after %d and %d starts", step.file, err, outer(), inner())
		}
	}
}

func TestAParserRunsNothingOfTheUsers(t *testing.T) {
	root := t.TempDir()
	for _, module := range []string{"sitecustomize", "usercustomize", "ast"} {
		write(t, filepath.Join(root, module+".py"), "import os; os._exit(1)")
	}
	write(t, filepath.Join(root, "hook.cjs"), "process.exit(1)")
	write(t, filepath.Join(root, "env/pyvenv.cfg"), "")
	python := wrap(t, filepath.Join(root, "env/bin/python"), "python3")
	node := wrap(t, filepath.Join(root, "bin/node"), "node")
	t.Setenv("PATH", filepath.Join(root, "bin")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("PYTHONPATH", root)
	t.Setenv("NODE_OPTIONS", "--require "+filepath.Join(root, "hook.cjs"))
	p := &Project{Root: root}
	for _, file := range []string{"a.py", "a.js"} {
		if answer, err := p.Outline(file, []byte("exit(1)")); err != nil || len(answer.Decls) != 1 {
			t.Errorf("%s: %+v, %v", file, answer, err)
		}
	}
	if python() != 1 || node() != 1 {
		t.Errorf("Python was started %d times, and node %d", python(), node())
	}
}

func TestAParserThatHasDiedIsStartedAgain(t *testing.T) {
	p := &Project{}
	s, err := p.serverFor(folder{&python, "."})
	if err != nil {
		t.Fatal(err)
	}
	s.pipe.Close()
	text := []byte(fmt.Sprintf("a = %q", t.TempDir()))
	if answer, err := p.Outline("a.py", text); err != nil || len(answer.Decls) != 1 {
		t.Errorf("got %+v, %v", answer, err)
	}
}
