package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/repo/receipt"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL": os.DevNull, "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME": "Ann", "GIT_AUTHOR_EMAIL": "ann@example.com", "GIT_COMMITTER_NAME": "Ann",
		"GIT_COMMITTER_EMAIL": "ann@example.com",
	} {
		os.Setenv(name, value)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	enginetest.Same(t, got, want)
}

var sameLines = enginetest.Lines

// usage returns the message of a usage error.
func usage(_ *report.Report, err error) string {
	if wrong, ok := errors.AsType[*report.UsageError](err); ok {
		return wrong.Message
	}
	return fmt.Sprintf("no usage error, but %v", err)
}

// check writes a [[check]] of three lines, and one more for each key.
func check(name, run string, keys ...string) string {
	return table("check", append([]string{fmt.Sprintf("name = %q", name), fmt.Sprintf("run = %q", run)}, keys...))
}

func manual(name string, keys ...string) string {
	return table("check", append([]string{fmt.Sprintf("name = %q", name), `manual = "look at it"`}, keys...))
}

// deferral writes a [[deferred]] record of four lines, and one more for each key.
func deferral(name string, keys ...string) string {
	return table("deferred",
		append([]string{fmt.Sprintf("name = %q", name), `reason = "no board"`, `evidence = "ask Ann"`}, keys...))
}

func table(name string, keys []string) string {
	return "[[" + name + "]]\n" + strings.Join(keys, "\n") + "\n"
}

func parsed(text string) config.Config { return must(config.Parse(config.Name, []byte(text))) }

// checkOf returns a check called c.
func checkOf(run string, keys ...string) config.Check {
	return parsed(check("c", run, keys...)).Checks[0]
}

// statuses writes a report's verdict, and each check's status.
func statuses(r *report.Report) string {
	text := string(r.Verdict) + ":"
	for _, c := range r.Checks {
		text += " " + c.Name + "=" + c.Status
	}
	return text
}

// kinds writes the kinds of a report's findings. Those that fail end with a !.
func kinds(r *report.Report) string {
	var all []string
	for _, f := range r.Findings {
		all = append(all, f.Kind+map[report.Level]string{report.LevelFail: "!", report.LevelNote: ""}[f.Level])
	}
	return strings.Join(all, " ")
}

// describe writes a report's findings, with their commands, then its problems and what it has not checked.
func describe(r *report.Report) string {
	var lines []string
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s: %s", f.File, f.Line, f.Level, f.Kind, f.Message),
			"$ "+f.Command.String())
	}
	for _, problem := range r.Problems {
		lines = append(lines, "problem: "+problem)
	}
	for _, n := range r.NotChecked {
		lines = append(lines, "not checked: "+n.What+": "+n.Text)
	}
	return strings.Join(lines, "\n")
}

// A recorder keeps what an observer is told.
type recorder struct {
	stages, warnings []string
	output           bytes.Buffer
	onOutput         func() // called while the check is running, if it is set
}

func (l *recorder) Stage(what string) { l.stages = append(l.stages, what) }
func (l *recorder) Warn(text string)  { l.warnings = append(l.warnings, text) }

func (l *recorder) Write(p []byte) (int, error) {
	if l.onOutput != nil {
		l.onOutput()
	}
	return l.output.Write(p)
}

// A project is a git repository on the branch main. Git ignores its folder out.
type project struct {
	t        *testing.T
	root     string
	observer *recorder
}

// commit is the script that commits all files.
const commit = "git add -A; git commit -qm work --allow-empty\n"

// newProject makes one with a config and the file a.txt, and runs a script there.
func newProject(t *testing.T, config, script string) project {
	t.Helper()
	if testing.Short() {
		t.Skip("it takes many runs of git")
	}
	return newProjectEvenIfShort(t, config, script)
}

func newProjectEvenIfShort(t *testing.T, config, script string) project {
	t.Helper()
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("it needs a POSIX shell")
	}
	p := project{t, must(filepath.EvalSymlinks(t.TempDir())), &recorder{}}
	p.configure(config)
	p.write("a.txt", "a\n")
	p.write(".gitignore", "/out\n")
	p.write("out/empty", "")
	p.sh("git init -q -b main --template=; printf '[maintenance]\\nauto = false\\n' >> .git/config\n" + script)
	return p
}

func (p project) path(file string) string { return filepath.Join(p.root, file) }

func (p project) read(file string) string { return string(must(os.ReadFile(p.path(file)))) }

func (p project) write(file, text string) {
	p.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(p.path(file)), 0o777),
		os.WriteFile(p.path(file), []byte(text), 0o666)); err != nil {
		p.t.Fatal(err)
	}
}

func (p project) configure(text string) { p.write(config.Name, text) }

func (p project) sh(script string) string {
	p.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = p.root, workspace.Environ()
	out, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (p project) id(revision string) string { return p.sh("git rev-parse " + revision) }

func (p project) options() Options { return Options{Dir: p.root} }

func (p project) status() *report.Report { return must(Status(p.t.Context(), p.options(), "")) }

func (p project) run(o RunOptions) *report.Report {
	o.Dir = p.root
	return must(Run(p.t.Context(), o, p.observer))
}

// open returns a gate that has read nothing yet.
func (p project) open() *gate {
	g := &gate{Options: p.options(), report: report.New("test"), repo: must(workspace.Open(p.t.Context(), p.root))}
	p.t.Cleanup(g.repo.Close)
	g.scratch = must(g.repo.Scratch())
	return g
}

// look returns a gate that has read a revision, or with none the files on disk.
func (p project) look(revision string) *gate {
	p.t.Helper()
	g := p.open()
	if err := g.load(p.t.Context(), revision); err != nil {
		p.t.Fatal(err)
	}
	return g
}

// ran stores receipts of a check for the files that a gate has read, as if it had run.
func (p project) ran(g *gate, name string, outcomes ...receipt.Outcome) {
	p.t.Helper()
	for _, outcome := range outcomes {
		r := g.newReceipt(must(g.config.Check(name)))
		r.Outcome, r.Note = outcome, "its note"
		if err := g.store.Put(r); err != nil {
			p.t.Fatal(err)
		}
	}
}

// damage cuts short the latest receipt of a check.
func damage(t *testing.T, store *receipt.Store, name string) {
	t.Helper()
	last := store.Of(name)[len(store.Of(name))-1]
	if err := os.Truncate(filepath.Join(last.Dir, last.Name), 20); err != nil {
		t.Fatal(err)
	}
}

// A countdown is a context that is cancelled once it has been asked so many times.
// Each process asks as it starts and as it ends.
type countdown struct {
	context.Context
	left atomic.Int32
}

func (f *countdown) Err() error {
	if f.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

// stopsWhenInterrupted interrupts some work before each of its processes in turn.
func stopsWhenInterrupted(t *testing.T, work func(context.Context) error) {
	t.Helper()
	for n := int32(0); ; n += 2 {
		ctx := &countdown{Context: t.Context()}
		ctx.left.Store(n)
		err := work(ctx)
		if ctx.left.Load() >= 0 {
			if n == 0 || err != nil {
				t.Errorf("after %d processes, and with no interrupt: %v", n/2, err)
			}
			return
		} else if !errors.Is(err, context.Canceled) {
			t.Errorf("interrupted after %d processes: %v", n/2, err)
		}
	}
}
