package js

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// hookModules are what the runners' hooks share.
//
//go:embed events.cjs selection.cjs
var hookModules embed.FS

// A Setup says how one runner is started.
type Setup struct {
	// Hooks has the module that reports a run and chooses its tests, and any that only it needs. Hook is its name.
	Hooks fs.FS
	Hook  string
	// Usual is the command for a package whose test script has none.
	Usual Command
	// Hooked returns a script's command with the hook in it, and Plain returns it for a [lang.PlainDriver].
	Hooked func(c Command, hook string, l runner.Launch) Command
	Plain  func(c Command, l runner.Launch) Command
	// Measured is Plain with the project's coverage left on.
	Measured func(c Command, l runner.Launch) Command
	// Warm is set if the hook can keep the runner for many runs.
	Warm bool
	// TypeChecker is the package with which the runner refuses a file for its types, or "".
	TypeChecker string
}

// A Tool is a runner as it is installed for one suite. It is an [interpreted.Driver].
//
// The runner is started with the whole command of the package's test script, so it decides by itself
// which files are tests. Its hook leaves out the tests that are not asked for.
type Tool struct {
	interpreted.EventDriver
	// Gaps are the ways in which its runs differ from those of the test script. They are reported once it runs.
	Gaps []report.NotChecked

	setup   Setup
	env     *lang.Env
	suite   *lang.Suite
	command Command
	// earlier and later are the suites of the script's other commands. Only the first tool has later ones.
	earlier, later []*lang.Suite

	modules     string // the node_modules that it is in, as the user's path
	program     string // the script that starts it, likewise; "" if that is node itself
	missing     error
	checksTypes bool
}

var (
	_ interpreted.Driver = (*Tool)(nil)
	_ lang.PlainDriver   = (*Tool)(nil)
)

// Open returns the tool for the first command that a suite's test script has for a runner.
// Each later one makes a suite of its own.
func Open(env *lang.Env, s *lang.Suite, r Runner, setup Setup, commands []Command) *Tool {
	p := ReadPackage(env.Layout, s.Dir)
	isConfigured := func(c config.Suite) bool { return c.Dir == s.Dir && c.Runner == s.Runner }
	s.Assumed = len(commands) == 0 && !r.DeclaredBy(p) && !slices.ContainsFunc(env.Config.Suites, isConfigured)
	if len(commands) == 0 {
		t := newTool(env, s, setup, setup.Usual)
		if s.Guessed = p.Scripts["test"] != ""; s.Guessed {
			t.Gaps = append(t.Gaps, report.UnknownScript.About("the test script of "+s.Name))
		}
		return t
	}
	t := newTool(env, s, setup, commands[0])
	s.Assumed = t.missing != nil && exampleFolder.MatchString(s.Dir)
	for i, c := range commands[1:] {
		later := &lang.Suite{Name: fmt.Sprintf("%s (command %d)", s.Name, i+2), Runner: s.Runner, Dir: s.Dir}
		later.Fixture = s.Fixture
		newTool(env, later, setup, c).earlier = append([]*lang.Suite{s}, t.later...)
		t.later = append(t.later, later)
	}
	return t
}

// exampleFolder matches that of a package which need not be installed for the project's tests.
var exampleFolder = regexp.MustCompile(`(^|/)(examples?|demos?|playgrounds?|samples?|docs|website)($|/)`)

func newTool(env *lang.Env, s *lang.Suite, setup Setup, c Command) *Tool {
	t := &Tool{setup: setup, env: env, suite: s, command: c}
	s.Driver = t
	dir := env.Repo.Path(s.Dir)
	t.checksTypes = setup.TypeChecker != "" && modulesWith(dir, setup.TypeChecker) != ""
	if _, err := exec.LookPath("node"); err != nil {
		t.missing = report.Usagef("the tests in %s need node, which is not on PATH", dir)
	} else if c.Program == "node" {
		t.modules = modulesWith(dir, "")
	} else if t.modules = modulesWith(dir, filepath.Join(c.Program, "package.json")); t.modules != "" {
		home := filepath.Join(t.modules, c.Program)
		t.program = filepath.Join(home, cmp.Or(c.Entry, binOf(home)))
	} else {
		t.missing = report.Usagef("the tests in %s need %s, which is not in node_modules; "+
			"run npm install, or your package manager's equal", dir, c.Program)
	}
	if t.modules != "" {
		env.CopyExtras.Extra = append(env.CopyExtras.Extra, t.modules)
	}
	return t
}

// modulesWith returns the nearest node_modules that has a path in it, or "".
func modulesWith(dir, name string) string {
	for above, last := dir, ""; above != last; above, last = filepath.Dir(above), above {
		if modules := filepath.Join(above, "node_modules"); exists(filepath.Join(modules, name)) {
			return modules
		}
	}
	return ""
}

// binOf returns the script that an installed package offers under its own name.
func binOf(dir string) string {
	text, _ := os.ReadFile(filepath.Join(dir, "package.json")) // node will say what is wrong
	var one struct{ Bin string }
	var several struct{ Bin map[string]string }
	if json.Unmarshal(text, &several) == nil {
		return several.Bin[filepath.Base(dir)]
	}
	_ = json.Unmarshal(text, &one)
	return one.Bin
}

// LaterSuites implements [lang.SeriesDriver].
func (t *Tool) LaterSuites() []*lang.Suite { return t.later }

func (t *Tool) ChecksTypes(file string) bool { return t.checksTypes && IsTypeScript(file) }

func (t *Tool) Modes() []interpreted.Mode {
	if t.setup.Warm {
		return []interpreted.Mode{interpreted.Warm}
	}
	return nil
}

// Finder needs node, but not the runner.
func (t *Tool) Finder(dir string) (proc.Spec, error) {
	if _, err := exec.LookPath("node"); err != nil {
		return proc.Spec{}, t.missing
	}
	args := []string{"--no-warnings", filepath.Join(dir, "find.cjs"), t.program}
	return proc.Spec{Path: "node", Args: args, Env: workspace.Environ()}, nil
}

func (t *Tool) Prepare(_ context.Context, j lang.Job) (proc.Spec, []runner.Failure, error) {
	spec, err := t.hookedSpec(j.Worker.Copy, j.Launch, request{}, t.command)
	return spec, nil, err
}

func (t *Tool) MutantSpec(l interpreted.Launch) (proc.Spec, error) {
	// This comes after the script's own settings, which may replace the variable.
	options := `NODE_OPTIONS="$NODE_OPTIONS "` + report.ShellWord("--require "+quotedProbe(l.Programs))
	r := request{Programs: l.Programs, Warm: l.Mode == interpreted.Warm}
	return t.hookedSpec(l.Copy, l.Launch, r, t.command.withSettings([]string{options}))
}

func (t *Tool) PlainSpec(c *workspace.Copy, l runner.Launch) (proc.Spec, error) {
	if t.missing != nil {
		return proc.Spec{}, t.missing
	}
	return t.spec(c, l, t.setup.Plain(t.command, l))
}

// Strict implements [lang.StrictDriver].
func (t *Tool) Strict() lang.Driver {
	return lang.BareDriver(func(j lang.Job) (proc.Spec, error) {
		if t.missing != nil || !t.suite.Whole(j.Files) {
			return t.PlainSpec(j.Worker.Copy, j.Launch)
		}
		command := t.setup.Measured(t.command, j.Launch)
		command.metered = true
		return t.spec(j.Worker.Copy, j.Launch, command)
	})
}

// A request is what a hook is told. Files are from the root.
type request struct {
	Root    string            `json:"root"`
	Origin  string            `json:"origin"` // the user's own root
	Events  string            `json:"events"`
	Cache   string            `json:"cache"`
	Script  string            `json:"script"`
	Only    []string          `json:"only"`
	Aliases runner.Aliases    `json:"aliases"`
	Labels  map[string]string `json:"labels"` // by file

	Files     []string `json:"files"`     // those whose tests are to run; all, if empty
	TestFiles []string `json:"testFiles"` // the suite's
	Seed      int64    `json:"seed"`
	List      bool     `json:"list"` // name the test files, and run none

	// Programs is the folder of the [interpreted.Instructions], in a run of a mutant or a recording.
	Programs string `json:"programs"`
	Warm     bool   `json:"warm"`
}

// hookedSpec completes a request, writes it with the hooks, and returns the process for a run.
func (t *Tool) hookedSpec(c *workspace.Copy, l runner.Launch, r request, command Command) (proc.Spec, error) {
	if t.missing != nil {
		return proc.Spec{}, t.missing
	}
	for _, gap := range t.Gaps {
		if !l.List {
			t.env.NotChecked(gap)
		}
	}
	r.Labels = t.labels()
	r.Root, r.Origin, r.Events, r.Cache = l.Root, l.Origin, l.Events, l.Cache
	r.Files, r.TestFiles, r.Only, r.Aliases, r.Seed, r.List = l.Files, t.suite.Files, l.Only, l.Aliases, l.Seed, l.List
	if t.program != "" {
		r.Script = c.Path(t.program)
	}
	// Vitest loads a reporter from outside its root only if it looks like a package.
	dir := filepath.Join(l.Scratch, "node_modules", "plumbline")
	err := errors.Join(
		os.RemoveAll(dir),
		os.CopyFS(dir, hookModules),
		os.CopyFS(dir, t.setup.Hooks),
		interpreted.WriteJSON(filepath.Join(dir, "request.json"), r),
	)
	if err != nil {
		return proc.Spec{}, err
	}
	return t.spec(c, l, t.setup.Hooked(command, filepath.Join(dir, t.setup.Hook), l))
}

// labels returns what ends the names of the tests in each file that an earlier command runs too.
func (t *Tool) labels() map[string]string {
	labels := map[string]string{}
	for _, s := range t.earlier {
		for _, file := range s.Files {
			labels[file] = fmt.Sprintf(" [command %d]", len(t.earlier)+1)
		}
	}
	return labels
}
