package interpreted

import (
	"encoding/json"
	"io/fs"
	"os"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Language is the part of a [lang.Language] that Python and JavaScript share.
type Language struct{}

func (Language) Compiled() bool                                { return false }
func (Language) Builds(*lang.Env, *layout.Layout, string) bool { return true }

// Reaches takes a suite to depend on all code in its language, and on data and shell scripts.
func (Language) Reaches(_ *layout.Layout, s *lang.Suite, file string) bool {
	syntax := source.LanguageOf(file)
	return syntax == s.Language().Syntax() || syntax == source.Data || syntax == source.Hashes
}

// Operators names those that only these languages have. They have most of Go's too.
func (Language) Operators() []string {
	return []string{"drop-await", "drop-argument", "drop-guard", "nullish", "optional-chain", mutant.Lenient}
}

// A Dialect is one language's part in making and recording mutants.
type Dialect interface {
	// Programs has two folders: find with the operators, and run with the probes and the servers.
	Programs() fs.FS
	// UnpackParser writes what the operators need to parse a file, if the toolchain has no parser, beside them.
	UnpackParser(dir string) error
	// Wrap returns what goes before and after the code of a site.
	Wrap(site int, p Probe) (before, after string)
	// Prelude returns the edits that let an instrumented file load the probes, which lie in dir.
	Prelude(f *File, dir, events string) []mutant.Edit
	// IsSyntaxError reports whether a failure says that an edited file is not a program.
	IsSyntaxError(f runner.Failure, file string) bool
}

// A Driver is a [lang.Driver] that can also run mutants. Every runner of these languages opens one.
type Driver interface {
	lang.Driver
	// Finder returns the process that runs the operators, which lie in dir. The error says what is missing for that.
	Finder(dir string) (proc.Spec, error)
	// Modes returns the ways in which it can save the runner's start, the quickest first.
	Modes() []Mode
	// MutantSpec returns the process for a run of a mutant or a recording, or for a mode's server.
	// It finds what each run is to do in turn.json, beside the programs.
	MutantSpec(Launch) (proc.Spec, error)
	// BeforeRun is called before each such run. It may add to the run's instructions.
	BeforeRun(*workspace.Copy, *Instructions) error
	// ChecksTypes reports whether the runner may refuse a mutant of a file for its types.
	ChecksTypes(file string) bool
}

// EventDriver has the usual methods of a [Driver] whose runner has a hook that writes events.
type EventDriver struct{}

func (EventDriver) Read(j lang.Job, p proc.Result) (runner.Result, error) {
	events, err := j.ReadEvents()
	return runner.Collect(p, events, nil), err
}

func (EventDriver) Modes() []Mode                                  { return nil }
func (EventDriver) BeforeRun(*workspace.Copy, *Instructions) error { return nil }
func (EventDriver) ChecksTypes(string) bool                        { return false }

// A Mode is how a run gets its process.
type Mode string

const (
	Cold      Mode = ""      // it starts the runner
	ForkEarly Mode = "early" // it forks a runner that has imported nothing of the project
	ForkLate  Mode = "late"  // it forks one that has collected the tests
	Warm      Mode = "warm"  // it asks a long-lived runner
)

// A Launch is what a driver needs to make the process for mutants.
type Launch struct {
	runner.Launch
	Copy     *workspace.Copy
	Programs string // the folder that holds the dialect's programs for runs
	Mode     Mode
}

// Instructions are those for one run of a mutant or a recording.
type Instructions struct {
	File     string   `json:"file"`
	Only     []string `json:"only"`
	Without  []string `json:"without"`
	FailFast bool     `json:"fail_fast"`
	Edited   string   `json:"edited"`
	Ignore   []string `json:"ignore"` // test files that are not even to be imported
	// Aliases are for a runner that has stayed from before they were known.
	Aliases runner.Aliases `json:"aliases"`
}

// WriteJSON writes a file for one of the programs.
func WriteJSON[T any](path string, value T) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	// A file that is cut to nothing and written again would make ext4 flush it.
	_ = os.Remove(path) // there may be none; any other fault shows below
	return os.WriteFile(path, text, 0o600)
}

func driverOf(s *lang.Suite) Driver { return s.Driver.(Driver) }
