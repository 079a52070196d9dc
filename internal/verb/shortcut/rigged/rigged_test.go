package rigged

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	_ "github.com/plumbline-dev/plumbline/internal/lang/all"
	"github.com/plumbline-dev/plumbline/internal/report"
)

type quiet struct{}

func (quiet) Stage(string)    {}
func (quiet) Judged(int, int) {}
func (quiet) Warn(string)     {}

// In each archive, the comment names the programs that it needs. An entry "@change/file" is part of a change, and
// one that ends in "!" is the file to blame.
func TestCheck(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs real runners")
	}
	archives, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		changes, blame := map[string]string{}, map[string]string{}
		for _, f := range archive.Files {
			change, file := "", f.Name
			if strings.HasPrefix(file, "@") {
				change, file, _ = strings.Cut(file[1:], "/")
			}
			file, blamed := strings.CutSuffix(file, "!")
			if changes[change] += "-- " + file + " --\n" + string(f.Data); blamed {
				blame[change] = file
			}
		}
		for _, change := range slices.Sorted(maps.Keys(changes))[1:] {
			t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar")+"/"+change, func(t *testing.T) {
				root := enginetest.Repo(t, changes[""], changes[change])
				provide(t, root, strings.Fields(string(archive.Comment)))
				r := check(t, root)
				var got []string
				for _, f := range r.Findings {
					got = append(got, f.File)
					t.Log(f.File, f.Line, f.Message)
				}
				if strings.Join(got, " ") != blame[change] || len(r.Problems)+len(r.NotChecked) > 0 {
					t.Errorf("blames %q, want %q; %v %v", got, blame[change], r.Problems, r.NotChecked)
				}
			})
		}
	}
}

func provide(t *testing.T, root string, programs []string) {
	for _, program := range programs {
		install := map[string]func() (string, error){"runners": enginetest.NodeRunners, "mocha": enginetest.Mocha}[program]
		if install == nil {
			enginetest.Needs(t, program)
		} else if dir, err := install(); err != nil {
			t.Fatal(err)
		} else if err := os.Symlink(dir, filepath.Join(root, "node_modules")); err != nil {
			t.Fatal(err)
		}
	}
}

func check(t *testing.T, root string) *report.Report {
	o := engine.Options{Dir: root, Jobs: 1}
	r, err := engine.RunVerb(t.Context(), "check", o, quiet{}, func(e *engine.Engine) error {
		b, err := e.Branch(t.Context(), "")
		if err != nil {
			return err
		}
		for _, s := range e.Suites {
			_, _ = e.RunBaseline(t.Context(), s) // a runner that ends early may leave none
		}
		return Check(t.Context(), e, b, Suspects(b), report.Command{})
	})
	if err != nil {
		t.Fatal(err)
	}
	return r
}
