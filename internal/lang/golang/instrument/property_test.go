package instrument_test

import (
	"flag"
	"fmt"
	"go/ast"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/instrument"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first program to generate")
	seeds     = flag.Uint64("seeds", 2, "how many programs to generate")
)

// driver prints what the functions named on the command line do, a line each.
const driver = `package main

import (
	"fmt"
	"os"
)

func main() {
	for _, name := range os.Args[1:] {
		fmt.Println(observe(functions[name]))
	}
}

var functions = map[string]func(int, int, []int, *box) (int, error){
`

// A build is a compiled program.
type build struct {
	t               *testing.T
	binary, control string
	plan            *instrument.Plan
}

func compile(t *testing.T, goLine string, files map[string][]byte, plan *instrument.Plan) build {
	if testing.Short() {
		t.Skip("it builds programs")
	}
	dir := t.TempDir()
	b := build{t, filepath.Join(dir, "program.exe"), filepath.Join(dir, "control"), plan}
	files[filepath.Join(loadtest.Module.Dir, "go.mod")] = []byte("module " + loadtest.Module.Path + "\n\ngo " +
		goLine + "\n")
	if plan != nil {
		maps.Copy(files, plan.Files)
		maps.Copy(files, plan.Runtime(b.control))
	}
	for path, content := range files {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	cmd := exec.Command("go", "build", "-o", b.binary)
	cmd.Dir = filepath.Join(dir, loadtest.Module.Dir)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return b
}

func (b build) run(r target.Request, functions ...string) ([]string, target.Trace) {
	if b.plan != nil {
		if err := os.WriteFile(b.control, b.plan.Header(r), 0o644); err != nil {
			b.t.Fatal(err)
		}
	}
	cmd := exec.Command(b.binary, functions...)
	out, err := cmd.Output()
	if err != nil {
		b.t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(out)), "\n")
	if b.plan == nil {
		return lines, target.Trace{}
	}
	events, _ := os.ReadFile(b.control)
	outcome, err := b.plan.Read(events[instrument.HeaderSize:], r, cmd.Process.Pid, nil)
	if err != nil {
		b.t.Fatal(err)
	}
	return lines, outcome.Whole
}

func program(functions []string, source string) map[string][]byte {
	main := driver
	for _, name := range functions {
		main += fmt.Sprintf("%q: %[1]s,\n", name)
	}
	in := func(name string) string { return filepath.Join(loadtest.Module.Dir, name) }
	return map[string][]byte{in("a.go"): []byte(source), in("b.go"): []byte(prelude), in("main.go"): []byte(main + "}\n")}
}

func mutate(t *testing.T, f *load.File) ([]operators.Mutation, *instrument.Plan) {
	mutations, _ := operators.Find(f, operators.Select(), []load.Module{loadtest.Module})
	return mutations, instrument.New(mutations, nil, instrument.Options{Home: loadtest.Module})
}

func TestSwitchedProgramsBehaveAsTheirSource(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			// The two ends of the language: no generics and one loop variable, or all that is new.
			checkProgram(t, generate(seed, 4), []string{"1.12", "1.26"}[seed%2])
		})
	}
}

func checkProgram(t *testing.T, source, goLine string) {
	f := loadtest.File(t, source, prelude)
	mutations, plan := mutate(t, f)
	var originals, edited []string
	for _, decl := range f.Syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			originals = append(originals, fn.Name.Name)
		}
	}
	// One plain build holds every edited function, under a new name and on its old lines.
	var plain strings.Builder
	imports := map[mutant.Edit]bool{}
	for i, m := range mutations {
		edits := slices.DeleteFunc(slices.Clone(m.Edits), func(e mutant.Edit) bool {
			if e.Start < f.Offset(m.Decl.Pos()) {
				imports[e] = true
			}
			return imports[e]
		})
		text := string(mutant.Apply(f.Source[:f.Offset(m.Decl.End())], edits)[f.Offset(m.Decl.Pos()):])
		edited = append(edited, fmt.Sprint("m", i))
		text = strings.ReplaceAll(strings.Replace(text, m.Function, edited[i], 1), "mutant_called", "called_"+edited[i])
		fmt.Fprintf(&plain, "\n//line a.go:%d\n%s\n", f.Line(m.Decl.Pos()), text)
	}
	head := string(mutant.Apply(f.Source, slices.Collect(maps.Keys(imports))))
	all := slices.Concat(originals, edited)
	want, _ := compile(t, goLine, program(all, head+plain.String()), nil).run(target.Request{}, all...)
	switched := compile(t, goLine, program(originals, source), plan)

	var trace target.Trace
	for _, build := range []target.Build{target.Switched, target.Recording} {
		var got []string
		got, trace = switched.run(target.Request{Mutant: target.None, Build: build}, originals...)
		for i := range got {
			if got[i] != want[i] {
				t.Fatalf("build %d with no mutant on:\n got %s\nwant %s\n%s", build, got[i], want[i], f.Text(f.Syntax.Decls[i]))
			}
		}
	}
	var ran, changed, spared int
	for i, m := range mutations {
		about := fmt.Sprintf("line %d, %s, %q for %q in\n%s", m.Line, m.Operator, m.Replacement, m.Original, f.Text(m.Decl))
		original, wanted := want[slices.Index(originals, m.Function)], want[len(originals)+i]
		if !slices.Contains(trace.Differed, int32(i)) {
			spared++
			if wanted != original {
				t.Errorf("the recording saw no difference, and there is one: %s", about)
			}
		}
		if slices.Contains(trace.Changed, int32(i)) && !(plan.Switches[i].Sure && slices.Contains(trace.Differed, int32(i))) {
			t.Errorf("it changed without being sure to differ: %s", about)
		}
		if !plan.Switches[i].Switched {
			continue
		}
		ran++
		if wanted != original {
			changed++
		}
		if got, _ := switched.run(target.Request{Mutant: i}, m.Function); got[0] != wanted {
			t.Errorf("switched on, it gives\n%s\nand edited\n%s\n%s", got[0], wanted, about)
		}
	}
	if ran < len(mutations)*9/10 || changed < ran/5 || spared == 0 {
		t.Errorf("too weak a check: of %d mutants, %d have a switch, %d change the result, and %d need no run",
			len(mutations), ran, changed, spared)
	}
}

func TestAwkwardCodeCompilesWithItsSwitches(t *testing.T) {
	source, err := os.ReadFile("../operators/testdata/awkward.go.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, ending := range []string{"\n", "\r\n"} {
		mutations, plan := mutate(t, loadtest.File(t, strings.ReplaceAll(string(source), "\n", ending)))
		compile(t, "1.26", map[string][]byte{}, plan)
		var unswitched []string
		for i, m := range mutations {
			if !plan.Switches[i].Switched {
				unswitched = append(unswitched, m.Function+": "+m.Replacement)
			}
		}
		// In the one, int means something else. In the other, a call changes n before it is read.
		if want := []string{"shadows: a - 1", "shadows: 2", "order: n-1"}; !slices.Equal(unswitched, want) {
			t.Errorf("without a switch: %q, want %q", unswitched, want)
		}
	}
}
