// Package enginetest makes small repositories for the tests of the verbs, and writes reports so that they can be
// compared.
//
// Files are given as a txtar archive. In a change, a file whose text is "gone" is removed.
package enginetest

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// marks starts a config under which changed code may count its runs.
const marks = `
-- plumbline.toml --
sandbox.write = ["$MARKS"]
`

// Shell is a project with the quickest of suites.
// Its tests are the lines `it NAME COMMAND` of a_test.sh, and exit code 77 skips one.
// The command `on NAME N...` fails in the Nth of its runs.
const Shell = marks + `[[suite]]
name = "sh"
runner = "junit"
run = '''
on() {
  name=$1 n=1; shift
  until (set -C; : > "$MARKS/$name.$n") 2>/dev/null; do n=$((n+1)); done
  case " $* " in *" $n "*) return 1; esac
}
it() {
  (eval "$2")
  case $? in 0) r=;; 77) r='<skipped message="off"/>';; *) r="<failure message=\"$1 is wrong\"/>" red=1;; esac
  cases="$cases<testcase name=\"$1\" file=\"a_test.sh\">$r</testcase>"
}
. ./a_test.sh
echo "<testsuite>$cases</testsuite>" > "$PLUMBLINE_JUNIT"
exit ${red:-0}
'''
`

// Go is a module m. Its tests can call on, which fails them in the Nth of their runs.
const Go = marks + `-- go.mod --
module m

go 1.22
-- on_test.go --
package m

import ("fmt"; "os"; "slices"; "testing")

func on(t *testing.T, runs ...int) {
	n := 1
	for ; os.IsExist(os.Mkdir(fmt.Sprint(os.Getenv("MARKS"), "/", t.Name(), ".", n), 0o700)); n++ {}
	if slices.Contains(runs, n) {
		t.Error("bad luck")
	}
}
`

// Files reads an archive.
func Files(archive string) layout.Variant {
	files := layout.Variant{}
	for _, f := range txtar.Parse([]byte(archive)).Files {
		if files[f.Name] = append([]byte{}, f.Data...); string(bytes.TrimSpace(f.Data)) == "gone" {
			files[f.Name] = nil
		}
	}
	return files
}

// Repo returns the root of a git repository with some files committed on main, and a change that is not committed.
func Repo(t *testing.T, main, change string) (root string) {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PLUMBLINE_CACHE", t.TempDir())
	t.Setenv("MARKS", t.TempDir())
	t.Setenv(sandbox.Variable, SandboxSetting())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	Write(t, root, main)
	Sh(t, root, "git init -q -b main --template= && "+Commit+" && git checkout -qb change")
	Write(t, root, change)
	return root
}

// SandboxSetting returns the value of [sandbox.Variable] for a project that does no harm, so that all of it runs on
// any system.
func SandboxSetting() string {
	if mode, _ := proc.Confinement(); mode != sandbox.Enforced {
		return "external"
	}
	return ""
}

// Commit is the shell line that commits all files.
const Commit = "git add -A && git -c user.name=t -c user.email=t@example.com -c maintenance.auto=false commit -qm " +
	"work --allow-empty"

// Write makes a change below a folder.
func Write(t *testing.T, root, change string) {
	t.Helper()
	for name, text := range Files(change) {
		path := filepath.Join(root, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, text, 0o600))
		if text == nil {
			err = os.Remove(path)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

// Sh runs a shell line in a folder, and returns what it prints.
func Sh(t *testing.T, dir, line string) string {
	t.Helper()
	keeper, err := proc.NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	defer keeper.Close()
	out, err := keeper.Output(t.Context(),
		proc.Spec{Path: "sh", Args: []string{"-c", line}, Dir: dir, Env: workspace.Environ()})
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return strings.TrimSpace(string(out))
}

// Runs returns how often the test of a name has called the helper "on" of [Shell] or [Go].
func Runs(name string) int {
	marks, _ := filepath.Glob(filepath.Join(os.Getenv("MARKS"), name+".*")) // the pattern is sound
	return len(marks)
}

// Layout holds some files in memory.
func Layout(archive string) *layout.Layout {
	return layout.New(os.DevNull, nil, config.Config{}).With(Files(archive))
}

// Branch holds a change in memory. Each file's part of it is one hunk.
func Branch(main, change string) *branch.Branch {
	old := Layout(main)
	now := old.With(Files(change))
	var changes []workspace.Change
	for _, f := range txtar.Parse([]byte(change)).Files {
		c := workspace.Change{Before: old.Text(f.Name)}
		if old.Has(f.Name) {
			c.Old = f.Name
		}
		if now.Has(f.Name) {
			c.New = f.Name
		}
		before, after := slices.Collect(bytes.Lines(c.Before)), slices.Collect(bytes.Lines(now.Text(f.Name)))
		h := workspace.Hunk{OldFrom: 1, OldTo: len(before) + 1, NewFrom: 1, NewTo: len(after) + 1}
		for h.OldFrom < h.OldTo && h.NewFrom < h.NewTo && bytes.Equal(before[h.OldFrom-1], after[h.NewFrom-1]) {
			h.OldFrom, h.NewFrom = h.OldFrom+1, h.NewFrom+1
		}
		for h.OldFrom < h.OldTo && h.NewFrom < h.NewTo && bytes.Equal(before[h.OldTo-2], after[h.NewTo-2]) {
			h.OldTo, h.NewTo = h.OldTo-1, h.NewTo-1
		}
		c.Hunks = []workspace.Hunk{h}
		changes = append(changes, c)
	}
	return branch.New(now, changes)
}
