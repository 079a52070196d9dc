// Package effects guesses, from the source, which code shares state between
// tests and which depends on more than its inputs.
//
// The guesses choose how much care a kill gets. One that involves shared state
// is repeated in the suite's own order; one that involves the clock, chance or
// the world outside is run twice. A wrong yes costs only time.
package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// These match a package's name and one of its members.
var (
	writesWorld = regexp.MustCompile(`^((os|ioutil)\.(Setenv|Unsetenv|Clearenv|Chdir|Chmod|Create|OpenFile|WriteFile|Mkdir|MkdirAll|Remove|RemoveAll|Rename|Symlink)` +
		`|(log|slog|debug)\.Set.*|rand\.Seed|(flag|sql|expvar|signal)\..*|http\.Handle(Func)?|\w+\.Register\w*)$`)
	readsWorld = regexp.MustCompile(`^(os|ioutil)\.(Getenv|LookupEnv|Environ|ExpandEnv|Getwd|Open|ReadFile|ReadDir|Stat|Lstat)$`)
	unsteady   = regexp.MustCompile(`^(maps\.(Keys|Values|All)|(rand|net|http|httptest|exec|sql|quick|rapid|signal|syscall|unix)\..*|time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)` +
		`|context\.With(Timeout|Deadline).*|(os|ioutil)\.(Create|OpenFile|WriteFile|Mkdir|MkdirAll|Remove|RemoveAll|Rename|Getpid)|runtime\.(NumGoroutine|ReadMemStats|GC))$`)
)

// Facts are the guesses about one program.
type Facts struct {
	decls    map[ast.Node]*decl
	mutable  map[string]bool // the names of package-level variables that something changes
	sharing  map[string]bool // the names of stateful functions and methods
	unsteady map[string]bool // those of unsteady ones, if hints are spread
	tests    map[*ast.FuncDecl]target.Hints
	tables   map[*ast.FuncDecl]bool
}

// A decl is a function, or a package-level variable's initialiser.
type decl struct {
	target.Hints
	name      string
	writes    bool // it, or something that it calls, changes shared state
	variables []string
	callees   []*types.Func
}

// Analyse looks at a program's chosen packages and at its tests.
//
// Where all code has mutants, a test takes on the hints of those that it is
// seen to reach. Where it does not, set spread: then a test takes on those of
// every function that it could reach.
func Analyse(program *load.Program, spread bool) *Facts {
	f := &Facts{decls: map[ast.Node]*decl{}, mutable: map[string]bool{}, sharing: map[string]bool{}, unsteady: map[string]bool{}, tests: map[*ast.FuncDecl]target.Hints{}, tables: map[*ast.FuncDecl]bool{}}
	functions, named := map[types.Object]*decl{}, map[string][]*decl{}
	for _, pkg := range program.Packages {
		for _, file := range slices.Concat(pkg.Files, pkg.Generated) {
			for node, name := range declarations(file) {
				d := f.read(file, node, name)
				f.decls[node], functions[pkg.Info.Defs[name]], named[d.name] = d, d, append(named[d.name], d)
			}
		}
	}
	open := openVariables(program)
	for _, s := range program.Suites {
		f.readChanges(s, open)
	}
	writes := func(callee *types.Func) bool {
		if d := functions[callee]; d != nil {
			return d.writes
		}
		if receiver := callee.Signature().Recv(); receiver != nil { // it may be an interface's, and any method of that name
			return slices.ContainsFunc(named[callee.Name()], func(d *decl) bool { return d.writes })
		}
		return !program.Standard[callee.Pkg().Path()] // its source has not been read
	}
	for changed := true; changed; {
		changed = false
		for _, d := range f.decls {
			if !d.writes && slices.ContainsFunc(d.callees, writes) {
				d.writes, changed = true, true
			}
		}
	}
	dice := map[string]bool{}
	for node, d := range f.decls {
		if _, variable := node.(*ast.ValueSpec); variable && d.Unsteady {
			dice[d.name] = true
		}
	}
	for _, d := range f.decls {
		d.Stateful = d.Stateful || d.writes || slices.ContainsFunc(d.variables, func(name string) bool { return f.mutable[name] })
		// var dice = rand.New(...) makes whoever throws them unsteady.
		for _, name := range d.variables {
			d.Unsteady = d.Unsteady || dice[name]
		}
		f.sharing[d.name] = f.sharing[d.name] || d.Stateful
		f.unsteady[d.name] = f.unsteady[d.name] || spread && d.Unsteady
	}
	for changed := spread; changed; {
		changed = false
		for _, names := range []map[string]bool{f.sharing, f.unsteady} {
			for _, d := range f.decls {
				if !names[d.name] && slices.ContainsFunc(d.callees, func(callee *types.Func) bool { return names[callee.Name()] }) {
					names[d.name], changed = true, true
				}
			}
		}
	}
	for _, s := range program.Suites {
		f.readTests(s)
	}
	return f
}

// Of returns the hints for a function declaration or a package-level variable.
func (f *Facts) Of(node ast.Node) target.Hints {
	if d := f.decls[node]; d != nil {
		return d.Hints
	}
	return target.Hints{} // a constant has no effects
}

// OfTest returns the hints for a test's own code.
func (f *Facts) OfTest(t load.Test) target.Hints { return f.tests[t.Decl] }

// IsTable reports whether a test's subtests share no variable of its own or of the test files.
func (f *Facts) IsTable(t load.Test) bool { return f.tables[t.Decl] }

// declarations yields a file's functions and variable specs, with their first names.
func declarations(f *load.File) func(func(ast.Node, *ast.Ident) bool) {
	return func(yield func(ast.Node, *ast.Ident) bool) {
		for _, d := range f.Syntax.Decls {
			if fn, ok := d.(*ast.FuncDecl); ok && !yield(fn, fn.Name) {
				return
			}
			if group, ok := d.(*ast.GenDecl); ok && group.Tok == token.VAR {
				for _, spec := range group.Specs {
					if !yield(spec, spec.(*ast.ValueSpec).Names[0]) {
						return
					}
				}
			}
		}
	}
}

func (f *Facts) read(file *load.File, node ast.Node, name *ast.Ident) *decl {
	d := &decl{name: name.Name}
	if spec, ok := node.(*ast.ValueSpec); ok {
		for _, name := range spec.Names {
			d.variables = append(d.variables, name.Name)
		}
	}
	for n := range ast.Preorder(node) {
		world := worldEffects(n)
		d.writes, d.Stateful, d.Unsteady = d.writes || world.writes, d.Stateful || world.Stateful, d.Unsteady || world.Unsteady
		if loop, ok := n.(*ast.RangeStmt); ok && file.Package.Info.TypeOf(loop.X) != nil {
			_, overMap := file.Package.Info.TypeOf(loop.X).Underlying().(*types.Map)
			d.Unsteady = d.Unsteady || overMap
		}
		mention, ok := n.(*ast.Ident)
		if !ok {
			continue
		}
		switch object := file.Package.Info.Uses[mention].(type) {
		case *types.Func:
			d.callees = append(d.callees, object.Origin())
		case *types.Var:
			if object.Kind() != types.PackageVar {
				continue
			}
			d.variables = append(d.variables, object.Name())
			// What happens before the first test is the same in any order.
			fn, _ := file.Func(mention)
			declared, _ := node.(*ast.FuncDecl)
			startup := fn == nil || name.Name == "init" && declared != nil && declared.Recv == nil && fn == declared.Type
			if !startup && mayChange(file, mention, object, maxCalls) {
				f.mutable[object.Name()], d.writes = true, true
			}
		}
	}
	return d
}

// worldEffects goes by names alone, so that it works without types too.
func worldEffects(n ast.Node) (d decl) {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		d.Unsteady = true
	case *ast.SelectorExpr:
		if pkg, ok := n.X.(*ast.Ident); ok && n.Sel.IsExported() {
			member := pkg.Name + "." + n.Sel.Name
			d.writes, d.Stateful, d.Unsteady = writesWorld.MatchString(member), readsWorld.MatchString(member), unsteady.MatchString(member)
		}
	}
	return d
}
