// Package record instruments a Go program and its tests for one run, and reads what that run did. It only
// adds to the source, and adds no line:
//
//	if a > b { f() }    =>    if a > b { mask |= 4; f() }
package record

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/token"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/inject"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record/rt"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

//go:embed rt/rt.go
var runtimeSource []byte

// A Plan gathers what is to be recorded, and afterwards holds what was.
type Plan struct {
	edits     map[*load.File][]mutant.Edit
	tests     []string
	testIndex map[*ast.FuncDecl]int
	probes    []*Probe
	byPlace   map[token.Pos]*Probe
	functions []*Branching
	methods   []*Method
	helpers   map[*ast.FuncDecl]bool // those that ask for their test's name on entry
}

// New returns a plan that has each test in some files tell when it starts and ends.
func New(testFiles []*load.File) *Plan {
	p := &Plan{
		edits: map[*load.File][]mutant.Edit{}, testIndex: map[*ast.FuncDecl]int{},
		byPlace: map[token.Pos]*Probe{}, helpers: map[*ast.FuncDecl]bool{},
	}
	for _, f := range testFiles {
		for _, t := range load.TestsIn(f) {
			p.testIndex[t.Decl] = len(p.tests)
			p.edits[f] = append(p.edits[f], inject.TestHook(t, len(p.tests))...)
			p.tests = append(p.tests, typed.TestName(f, t.Name()))
		}
	}
	return p
}

func (p *Plan) insert(f *load.File, at token.Pos, format string, args ...any) {
	p.replace(f, at, at, fmt.Sprintf(format, args...))
}

func (p *Plan) replace(f *load.File, from, to token.Pos, text string) {
	p.edits[f] = append(p.edits[f], inject.Replace(f, from, to, text))
}

// A Probe tells whether a place was reached.
type Probe struct {
	Hit bool
	By  map[string]bool // in a helper: the short names of the tests; from Callers: each "file.go:line"
}

// placeOf returns where a probe goes: at the start of a block or a clause, or before a statement.
func placeOf(n ast.Node) token.Pos {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.Lbrace + 1
	case *ast.CaseClause:
		return n.Colon + 1
	case *ast.CommClause:
		return n.Colon + 1
	case *ast.LabeledStmt:
		if _, simple := n.Stmt.(*ast.ExprStmt); simple { // a goto must pass the probe; a loop must keep its label
			return n.Stmt.Pos()
		}
	}
	return n.Pos()
}

// Probe watches a block, a clause or a statement of a function.
// In a test, only what happens before the test ends counts.
func (p *Plan) Probe(fn *typed.Func, n ast.Node) *Probe {
	at := placeOf(n)
	if p.byPlace[at] != nil {
		return p.byPlace[at]
	}
	probe, id := &Probe{By: map[string]bool{}}, len(p.probes)
	p.probes, p.byPlace[at] = append(p.probes, probe), probe
	test, isTest := p.testIndex[fn.FuncDecl]
	switch handle := handleOf(fn); {
	case isTest:
		p.insert(fn.File, at, " %s.Hit(%d, %d);", inject.Name, id, test)
	case handle == "":
		p.insert(fn.File, at, " %s.Hit(%d, -1);", inject.Name, id)
	default:
		if !p.helpers[fn.FuncDecl] {
			p.helpers[fn.FuncDecl] = true
			p.insert(fn.File, fn.Body.Lbrace+1, " %s_test := %[1]s.Name(%s);", inject.Name, handle)
		}
		p.insert(fn.File, at, " %s.HitBy(%d, %[1]s_test);", inject.Name, id)
	}
	return probe
}

// Callers watches where a function is called from. Of very many calls in one test, it sees only the earliest.
func (p *Plan) Callers(fn *typed.Func) *Probe {
	p.insert(fn.File, fn.Body.Lbrace+1, " %s.Called(%d);", inject.Name, len(p.probes))
	p.probes = append(p.probes, &Probe{By: map[string]bool{}})
	return p.probes[len(p.probes)-1]
}

// handleOf returns the name of a function's parameter that is testing's own handle, or "".
func handleOf(fn *typed.Func) string {
	for v := range fn.Object.Signature().Params().Variables() {
		named := typed.NamedOf(v.Type())
		if typed.IsT(v.Type()) && named != nil && named.Obj().Pkg().Path() == "testing" && v.Name() != "_" {
			return v.Name()
		}
	}
	return ""
}

// A Branching holds the sets of branches that calls of one function have taken.
type Branching struct {
	Masks map[uint64]string // from a set, with a bit for each branch, to a test that took it
}

// MaxBranches is how many of one function can be watched.
const MaxBranches = 64

// Complete reports whether all the sets were recorded.
func (b *Branching) Complete() bool { return len(b.Masks) <= rt.MaxMasks }

// Branches watches the blocks and clauses of a function's body.
func (p *Plan) Branches(f *load.File, body *ast.BlockStmt, branches []ast.Node) *Branching {
	id := len(p.functions)
	p.functions = append(p.functions, &Branching{Masks: map[uint64]string{}})
	p.insert(f, body.Lbrace+1, " var %s_mask %[1]s.Mask; defer %[1]s.LogBranches(%d, &%[1]s_mask);", inject.Name, id)
	for bit, branch := range branches {
		p.insert(f, placeOf(branch), " %s_mask |= 1 << %d;", inject.Name, bit)
	}
	return p.functions[id]
}

// A Method holds what the calls of a double's method have given.
type Method struct{ Calls []Call }

// A Call is one way in which a method has ended.
type Call struct {
	// Results has for each: "true", "false", "nil", "value"; or "error", with ":N" for each sentinel.
	// A panic is the one result "panic".
	Results []string
	Test    string
}

// Results watches how a function ends. It gives names to the results that have none.
func (p *Plan) Results(fn *typed.Func) *Method {
	f, pointers := fn.File, ""
	if results := fn.Type.Results; results != nil {
		if !results.Opening.IsValid() {
			p.insert(f, results.Pos(), "(")
			p.insert(f, results.End(), ")")
		}
		for i, field := range results.List {
			if len(field.Names) == 0 {
				p.insert(f, field.Type.Pos(), "%s_%d ", inject.Name, i)
				pointers += fmt.Sprintf(", &%s_%d", inject.Name, i)
			}
			for j, name := range field.Names {
				given := name.Name
				if given == "_" {
					given = fmt.Sprintf("%s_%d_%d", inject.Name, i, j)
					p.replace(f, name.Pos(), name.End(), given)
				}
				pointers += ", &" + given
			}
		}
	}
	p.insert(f, fn.Body.Lbrace+1, " defer %s.LogResults(%d%s);", inject.Name, len(p.methods), pointers)
	p.methods = append(p.methods, &Method{})
	return p.methods[len(p.methods)-1]
}

// Sentinel gives a number to the error that an expression names. It must be valid at the top of the file.
func (p *Plan) Sentinel(f *load.File, id int, expression string) {
	p.insert(f, f.Syntax.FileEnd, "\nfunc init() { %s.Sentinel(%d, %s) }\n", inject.Name, id, expression)
}

// Exclude leaves a file as it is, whatever has been planned for it.
func (p *Plan) Exclude(f *load.File) { delete(p.edits, f) }

// Files returns the instrumented files and the runtime, by the user's paths. Home is the module that gets that.
func (p *Plan) Files(home load.Module, log string) map[string][]byte {
	names := append(p.tests, "")
	config := fmt.Sprintf("const probes, functions, tests, logPath = %d, %d, %d, %q\n\nvar testNames = %#v\n",
		len(p.probes)+1, len(p.functions)+1, len(names), log, names)
	files := inject.Runtime(home, runtimeSource, config)
	for f, edits := range p.edits {
		files[f.Path] = inject.Apply(f, edits, inject.Import(home, inject.Name))
	}
	return files
}

// Read takes in the events of a run.
func (p *Plan) Read(log []byte) {
	for line := range strings.Lines(string(log)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(fields) != 5 {
			continue
		}
		id, _ := strconv.Atoi(fields[1])
		mask, _ := strconv.ParseUint(fields[2], 10, 64)
		switch kind, text, test := fields[0], fields[3], fields[4]; {
		case id < 0:
		case kind == "h" && id < len(p.probes):
			if p.probes[id].Hit = true; text != "" {
				p.probes[id].By[text] = true
			}
		case kind == "m" && id < len(p.functions) && p.functions[id].Masks[mask] == "":
			p.functions[id].Masks[mask] = test
		case kind == "g" && id < len(p.methods):
			p.methods[id].Calls = append(p.methods[id].Calls, Call{strings.Fields(text), test})
		}
	}
}
