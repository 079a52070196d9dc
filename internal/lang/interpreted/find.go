package interpreted

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/equivalence"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/noise"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A File is one that has been searched.
type File struct {
	*source.File
	found
}

// found is what the operators say of one file. Offsets are in bytes.
type found struct {
	Unread  string // why there is nothing
	Mutants []candidate
	Tables  []struct{ Line, Values int }
	Printed []int // the lines where Python prints an expression's own text, so that it cannot be changed
	// Unwritable has the lines with an edit that the file's encoding cannot hold.
	Unwritable []int
	// Left is the code with logic in it that gets no mutants.
	Left []struct {
		Line int
		What string
	}
	// Translations has the functions, for proofs of equivalence.
	Translations map[string]equivalence.Function
	Prelude      Probe // where Python's first statement can go
	Scripts      []int // where each stretch of JavaScript ends; a component can have two
}

// Find looks for the mutants of a language. It implements [lang.Mutator].
func Find(ctx context.Context, env *lang.Env, l lang.Language, d Dialect, q lang.Query) ([]lang.Mutants, error) {
	t := &Target{dialect: d, env: env, query: q, files: map[string]*File{}}
	t.suites = slices.DeleteFunc(slices.Clone(env.Suites), func(s *lang.Suite) bool { return s.Language() != l })
	files := t.mutableFiles(l)
	if len(files) == 0 {
		return nil, nil
	}
	what := report.Count(len(files), "file") + " in " + l.Name()
	if len(t.suites) == 0 {
		env.NotChecked(report.NoSuite.About(what))
		return nil, nil
	}
	var badRun, badSkip error
	t.run, badRun = compileFlag("--run", q.Run)
	t.skip, badSkip = compileFlag("--skip", q.Skip)
	if err := cmp.Or(badRun, badSkip); err != nil {
		return nil, err
	}
	env.Observer.Stage("reading " + what)
	bySuite := map[*lang.Suite][]string{}
	for _, name := range files {
		nearest := nearestSuite(t.suites, name)
		bySuite[nearest] = append(bySuite[nearest], name)
	}
	for _, s := range t.suites {
		if err := t.search(ctx, s, bySuite[s]); err != nil {
			return nil, err
		}
	}
	var unread error
	rules := noise.Rules(usualNoise, env.Config.Mutate.Notes)
	for _, name := range files {
		f := t.files[name]
		if f.Unread == "" {
			if err := t.addFile(f, rules); err != nil {
				return nil, err
			}
			continue
		}
		delete(t.files, name)
		env.NotChecked(report.Unparsed.With(f.Unread).AboutFile(name))
		// A tree may hold a script for another version of the language. One that was just written is meant to run.
		if unread == nil && q.Files != nil {
			unread = errors.New(name + " has no mutants: " + f.Unread)
		}
	}
	t.noteLeftAlone(files)
	components := slices.DeleteFunc(files, func(name string) bool { return !isComponent(name) })
	if len(components) > 0 {
		env.NotChecked(report.Markup.About("the markup of " + report.Count(len(components), "component")))
	}
	if len(q.Operators) > 0 {
		t.Keep(func(m mutant.Mutant) bool { return slices.Contains(q.Operators, m.Operator) }, false)
	}
	return []lang.Mutants{t}, unread
}

// noteLeftAlone lists each kind of code that gets no mutants once, by its first place.
func (t *Target) noteLeftAlone(files []string) {
	places := map[string][]report.NotChecked{}
	for _, name := range files {
		if f := t.files[name]; f != nil {
			for _, left := range f.Left {
				places[left.What] = append(places[left.What], report.LeftAlone.With(left.What).AboutLine(name, left.Line))
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(places)) {
		first := places[what][0]
		if others := len(places[what]) - 1; others > 0 {
			first.What += ", and " + report.Count(others, "other place")
		}
		t.env.NotChecked(first)
	}
}

// isComponent reports whether a file is Vue's or Svelte's, with scripts among markup.
func isComponent(file string) bool { return path.Ext(file) == ".vue" || path.Ext(file) == ".svelte" }

// mutableFiles returns the files to search, and lists those that get no mutants as not checked.
func (t *Target) mutableFiles(l lang.Language) (files []string) {
	for _, file := range lang.ProductionFiles(t.env, l, t.query.Paths...) {
		if t.query.Files != nil && !t.query.Files[file] {
			continue
		}
		if reason := whyNotMutated(file, t.env.Layout.Text(file)); reason.Code == "" {
			files = append(files, file)
		} else if len(t.suites) > 0 {
			t.env.NotChecked(reason.AboutFile(file))
		}
	}
	return files
}

// tooling matches the files that are there for a tool to read, or are its output.
var tooling = regexp.MustCompile(strings.Join([]string{
	`\.d\.[cm]?ts$`,
	`\.(config|conf|setup|stories|min|bench)\.[^/]+$`,
	`(^|/)(\.[^/]|docs?/|migrations/|dist/)`,
	`(^|/)(noxfile|manage)\.py$`,
	`_pb2(_grpc)?\.py$`,
}, "|"))

// whyNotMutated returns why a source file of the product gets no mutants, or no reason.
func whyNotMutated(name string, text []byte) report.Reason {
	switch {
	case tooling.MatchString(name):
		return report.Tooling
	case textfile.IsGenerated(text):
		return report.Generated
	}
	return report.Reason{}
}

// nearestSuite returns the innermost suite around a file, or else the first.
func nearestSuite(suites []*lang.Suite, file string) *lang.Suite {
	nearest := suites[0]
	for _, s := range suites {
		if layout.Within(s.Dir, file) && (len(s.Dir) > len(nearest.Dir) || !layout.Within(nearest.Dir, file)) {
			nearest = s
		}
	}
	return nearest
}

// addFile takes the mutants and the ignore comments of a file that has been searched.
func (t *Target) addFile(f *File, rules noise.Matcher) error {
	for _, table := range f.Tables {
		t.env.NotChecked(report.Table.With(table.Values).AboutLine(f.Path, table.Line))
	}
	for _, line := range f.Printed {
		t.env.NotChecked(report.PrintedCode.AboutLine(f.Path, line))
	}
	for _, line := range f.Unwritable {
		t.env.NotChecked(report.Unwritable.AboutLine(f.Path, line))
	}
	ignores, err := f.File.Ignores()
	t.ignores = append(t.ignores, ignores...)
	t.mutations = append(t.mutations, f.mutations(lang.OperatorNames(), rules)...)
	return err
}

// search runs the operators on some files, in the copy.
func (t *Target) search(ctx context.Context, s *lang.Suite, files []string) error {
	paths := []string{}
	for _, name := range files {
		paths = append(paths, t.inCopy(t.env.Workers()[0], name))
	}
	answers, toolchain, err := t.runFinder(ctx, t.env.Workers()[0], s, paths)
	if err != nil {
		return err
	}
	t.toolchain = append(t.toolchain, toolchain...)
	for i, answer := range answers {
		text, err := os.ReadFile(paths[i]) // the very bytes that were parsed
		if err != nil {
			return err
		}
		t.files[files[i]] = &File{t.env.Layout.Parse(files[i], text), answer}
	}
	return nil
}

// toolchains holds what the operators have said of each suite's.
type toolchains struct{ bySuite sync.Map }

// Toolchain implements [lang.ToolchainReader].
func Toolchain(ctx context.Context, env *lang.Env, d Dialect, w *target.Worker, s *lang.Suite) ([]string, error) {
	if known, ok := lang.State[toolchains](env).bySuite.Load(s); ok {
		return known.([]string), nil
	}
	_, toolchain, err := (&Target{dialect: d, env: env}).runFinder(ctx, w, s, []string{})
	return toolchain, err
}

// runFinder runs the operators with a suite's toolchain, and identifies that.
func (t *Target) runFinder(
	ctx context.Context, w *target.Worker, s *lang.Suite, paths []string,
) (_ []found, toolchain []string, _ error) {
	dir := t.env.Scratch("find")
	spec, err := driverOf(s).Finder(dir)
	if err != nil {
		return nil, nil, err
	}
	exchange := filepath.Join(dir, "exchange.json") // holds the request, and then the answer
	request := map[string][]string{"files": paths, "operators": append([]string{}, t.query.Operators...)}
	if err := errors.Join(t.unpack("find", dir), t.dialect.UnpackParser(dir), WriteJSON(exchange, request)); err != nil {
		return nil, nil, err
	}
	spec.Dir = t.inCopy(w, s.Dir) // a manager of versions goes by the folder
	spec.Env = proc.SetEnv(spec.Env, "PLUMBLINE_FIND="+exchange)
	result, err := w.Keeper.Run(ctx, spec)
	if err != nil {
		return nil, nil, err
	}
	text, err := os.ReadFile(exchange)
	if err != nil {
		return nil, nil, err
	}
	var answer struct {
		Files       []found
		Environment []string
	}
	if json.Unmarshal(text, &answer) != nil || len(answer.Environment) == 0 {
		const message = "%s could not look for mutants; it takes Python 3.8 or Node 18, or later:\n%s"
		return nil, nil, fmt.Errorf(message, spec.Path, runner.Tail(result.Stderr))
	}
	lang.State[toolchains](t.env).bySuite.Store(s, answer.Environment)
	return answer.Files, answer.Environment, nil
}

// unpack writes one folder of the dialect's programs.
func (t *Target) unpack(folder, dir string) error {
	inner, err := fs.Sub(t.dialect.Programs(), folder)
	if err != nil {
		return err
	}
	return os.CopyFS(dir, inner)
}
