package script

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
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
	Prelude Probe // where Python's first statement can go
}

// A candidate is a mutant as an operator gives it.
type candidate struct {
	Operator     string
	Start, End   int
	Text         string
	Shown        *string // what a reader sees in its place, if that differs
	Named        string  // what a reader sees in the place of the original
	Context      [2]int  // the code that identifies it
	Probe        Probe
	Function     string
	FunctionLine int `json:"function_line"`
	Doc          string
	Input        string
	Guards       int
	// Within names the calls that it is an argument of, and Only the calls that are all that it bears on.
	Within, Only                []string
	Stateful, Remembers, Unsure bool
}

var (
	// tooling matches what is there for a tool to read, or is its output.
	tooling = regexp.MustCompile(`\.d\.[cm]?ts$|\.(config|conf|setup|stories|min|bench)\.[^/]+$|(^|/)(\.[^/]+|docs?/.*|migrations/.*|noxfile\.py|dist/.*|.*_pb2(_grpc)?\.py)$|(^|/)\.[^/]+/`)
)

// whyNotMutated returns why a source file of the product gets no mutants, or no reason.
func whyNotMutated(l *layout.Layout, name string) report.Reason {
	switch text := l.Text(name); {
	case path.Ext(name) == ".vue" || path.Ext(name) == ".svelte":
		return report.Component
	case tooling.MatchString(name):
		return report.Tooling
	case textfile.IsGenerated(text):
		return report.Generated
	}
	return report.Reason{}
}

// Find looks for the mutants of a language. It implements [lang.Mutator].
func Find(ctx context.Context, env *lang.Env, l lang.Language, d Dialect, q lang.Query) ([]lang.Mutants, error) {
	t := &Target{dialect: d, env: env, query: q, files: map[string]*File{}, hosted: map[int]bool{}}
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
	env.Observer.Stage("reading " + what)
	bySuite := map[*lang.Suite][]string{}
	for _, name := range files {
		nearest := t.nearestSuite(name)
		bySuite[nearest] = append(bySuite[nearest], name)
	}
	for _, s := range t.suites {
		if err := t.search(ctx, s, bySuite[s]); err != nil {
			return nil, err
		}
	}
	var unread error
	explainer := newExplainer(env.Config.Mutate.Notes)
	for _, name := range files {
		f := t.files[name]
		if f.Unread == "" {
			if err := t.addFile(f, explainer); err != nil {
				return nil, err
			}
			continue
		}
		delete(t.files, name)
		env.NotChecked(report.Unparsed.With(f.Unread).AboutFile(name))
		// A tree may hold a script for another version of the language. One that has just been written is meant to run.
		if unread == nil && q.Files != nil {
			unread = errors.New(name + " has no mutants: " + f.Unread)
		}
	}
	t.Keep(func(m mutant.Mutant) bool { return len(q.Operators) == 0 || slices.Contains(q.Operators, m.Operator) }, false)
	return []lang.Mutants{t}, unread
}

// mutableFiles returns the files to search, and lists those that get no mutants as not checked.
func (t *Target) mutableFiles(l lang.Language) (files []string) {
	for _, file := range lang.ProductionFiles(t.env, l, t.query.Paths...) {
		if t.query.Files != nil && !t.query.Files[file] {
			continue
		}
		if reason := whyNotMutated(t.env.Layout, file); reason.Code == "" {
			files = append(files, file)
		} else if len(t.suites) > 0 {
			t.env.NotChecked(reason.AboutFile(file))
		}
	}
	return files
}

// nearestSuite returns the innermost suite around a file, or else the first.
func (t *Target) nearestSuite(file string) *lang.Suite {
	nearest := t.suites[0]
	for _, s := range t.suites {
		if layout.Within(s.Dir, file) && (len(s.Dir) > len(nearest.Dir) || !layout.Within(nearest.Dir, file)) {
			nearest = s
		}
	}
	return nearest
}

// addFile takes the mutants and the ignore comments of a file that has been searched.
func (t *Target) addFile(f *File, e explainer) error {
	for _, table := range f.Tables {
		t.env.NotChecked(report.Table.With(table.Values).AboutLine(f.Path, table.Line))
	}
	ignores, err := ignoresOf(f.File)
	t.ignores = append(t.ignores, ignores...)
	t.mutations = append(t.mutations, f.mutations(lang.OperatorNames(), e)...)
	return err
}

// search runs the operators on some files, in the copy.
func (t *Target) search(ctx context.Context, s *lang.Suite, files []string) error {
	paths := []string{}
	for _, name := range files {
		paths = append(paths, t.env.Workers()[0].Copy.Path(t.env.Repo.Path(name)))
	}
	answers, err := t.ask(ctx, s, paths)
	for i, answer := range answers {
		text, err := os.ReadFile(paths[i]) // the very bytes that were parsed
		if err != nil {
			return err
		}
		t.files[files[i]] = &File{t.env.Layout.Parse(files[i], text), answer}
	}
	return err
}

// ask runs the operators with a suite's toolchain, which also says what it is.
func (t *Target) ask(ctx context.Context, s *lang.Suite, paths []string) ([]found, error) {
	w, dir := t.env.Workers()[0], t.env.Scratch("find")
	spec, err := driverOf(s).Finder(dir)
	if err != nil {
		return nil, err
	}
	request := struct {
		Files []string `json:"files"`
	}{paths}
	exchange := filepath.Join(dir, "exchange.json")
	if err := errors.Join(t.unpack("find", dir), t.dialect.UnpackParser(dir), WriteJSON(exchange, request)); err != nil {
		return nil, err
	}
	// A manager of versions goes by the folder.
	spec.Dir, spec.Env = w.Copy.Path(t.env.Repo.Path(s.Dir)), proc.SetEnv(spec.Env, "PLUMBLINE_FIND="+exchange)
	result, err := w.Keeper.Run(ctx, spec)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Files       []found
		Environment []string
	}
	if text, _ := os.ReadFile(exchange); json.Unmarshal(text, &answer) != nil || len(answer.Environment) == 0 {
		return nil, fmt.Errorf("%s could not look for mutants; it takes Python 3.8 or Node 18, or later:\n%s", spec.Path, runner.Tail(result.Stderr))
	}
	t.environment = append(t.environment, answer.Environment...)
	return answer.Files, nil
}

// mutations gives the candidates their ids and their context, in source order.
func (f *File) mutations(order []string, e explainer) (all []Mutation) {
	candidates := slices.Clone(f.Mutants)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return slices.Index(order, a.Operator) - slices.Index(order, b.Operator) })
	programs := map[mutant.Edit]bool{}
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool {
		edit := narrowed(f.Text, c.edit(f))
		same := programs[edit] || edit.Start == edit.End && edit.Text == ""
		programs[edit] = true
		return same
	})
	slices.SortStableFunc(candidates, func(a, b candidate) int { return a.Start - b.Start })
	ids, lines := mutant.IDs{}, newLines(f.Text)
	for _, c := range candidates {
		edit := c.edit(f)
		m := Mutation{probe: c.Probe, remembers: c.Remembers, unsure: c.Unsure, Mutant: mutant.Mutant{
			ID: ids.Next(f.Path, c.Function, c.Operator, c.identity(f)), File: f.Path, Line: lines.of(c.Start), Function: c.Function, Operator: c.Operator,
			Original: string(f.Text[c.Start:c.End]), Replacement: *cmp.Or(c.Shown, &c.Text), Offset: c.Start, Edits: []mutant.Edit{edit},
		}}
		// In a long expression, the line is that of what changes.
		if narrow := narrowed(f.Text, edit); c.Start >= c.Context[0] && c.End <= c.Context[1] && narrow.Start < c.End {
			m.Line = lines.of(narrow.Start + len(f.Text[narrow.Start:c.End]) - len(bytes.TrimLeft(f.Text[narrow.Start:c.End], " \t\r\n")))
		}
		if c.Named != "" {
			m.Original, m.Offset = c.Named, 0
		}
		m.Context, m.Hints = e.context(f, c), hintsOf(f.Around(m.Line))
		m.Stateful = m.Stateful || c.Stateful
		all = append(all, m)
	}
	slices.SortStableFunc(all, func(a, b Mutation) int { return a.Line - b.Line })
	return all
}

func (c candidate) edit(f *File) mutant.Edit {
	return mutant.Edit{File: f.Path, Start: c.Start, End: c.End, Text: spaced(f.Text, c.Start, c.End, c.Text)}
}

// identity describes a change by the code that it is in, so that neither layout nor other lines matter.
func (c candidate) identity(f *File) string {
	key := func(text []byte) string { return source.Key(source.Scan(f.Path, text)) }
	start, end := c.Context[0], c.Context[1]
	if c.Start < start || c.End > end {
		return key(f.Text[start:end])
	}
	return key(f.Text[start:end]) + " -> " + key(slices.Concat(f.Text[start:c.Start], []byte(c.edit(f).Text), f.Text[c.End:end]))
}

// narrowed returns an edit without what it leaves as it is at either end.
func narrowed(text []byte, e mutant.Edit) mutant.Edit {
	for e.Start < e.End && e.Text != "" && text[e.Start] == e.Text[0] {
		e.Start, e.Text = e.Start+1, e.Text[1:]
	}
	for e.Start < e.End && e.Text != "" && text[e.End-1] == e.Text[len(e.Text)-1] {
		e.End, e.Text = e.End-1, e.Text[:len(e.Text)-1]
	}
	return e
}

// spaced keeps what replaces a part of a text from joining the words beside it.
func spaced(text []byte, start, end int, with string) string {
	word := func(b byte) bool {
		return b >= 0x80 || strings.IndexByte("_$", b) >= 0 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
	}
	if with != "" && start > textfile.Start(text) && word(text[start-1]) && word(with[0]) {
		with = " " + with
	}
	if with != "" && end < len(text) && word(text[end]) && word(with[len(with)-1]) {
		with += " "
	}
	return with
}

// lines holds the offset of each line's end.
type lines []int

func newLines(text []byte) (ends lines) {
	for i, b := range text {
		if b == '\n' {
			ends = append(ends, i)
		}
	}
	return ends
}

func (l lines) of(offset int) int {
	before, _ := slices.BinarySearch(l, offset)
	return before + 1
}
