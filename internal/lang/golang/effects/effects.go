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
	"iter"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// These match a package's name and one of its members.
var (
	writesWorld = regexp.MustCompile(`^((os|ioutil)\.(Setenv|Unsetenv|Clearenv|Chdir|Chmod|Symlink|` + writesFile + `)` +
		`|(log|slog|debug)\.Set.*|rand\.Seed|(flag|sql|expvar|signal)\..*|http\.Handle(Func)?|\w+\.Register\w*)$`)
	readsWorld = regexp.MustCompile(`^(os|ioutil)\.(Getenv|LookupEnv|Environ|ExpandEnv|Getwd|` +
		`Open|ReadFile|ReadDir|Stat|Lstat)$`)
	unsteady = regexp.MustCompile(`^(maps\.(Keys|Values|All)|` +
		`(rand|net|http|httptest|exec|sql|quick|rapid|signal|syscall|unix)\..*|` +
		`time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)|context\.With(Timeout|Deadline).*|` +
		`(os|ioutil)\.(Getpid|` + writesFile + `)|runtime\.(NumGoroutine|ReadMemStats|GC))$`)
)

const writesFile = `Create|OpenFile|WriteFile|Mkdir|MkdirAll|Remove|RemoveAll|Rename`

// Facts are the guesses about one program.
type Facts struct {
	decls    map[ast.Node]*decl
	mutable  map[string]bool // the names of package-level variables that something changes
	stateful map[string]bool // the names of stateful functions and methods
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
	f := &Facts{
		decls:    map[ast.Node]*decl{},
		mutable:  map[string]bool{},
		stateful: map[string]bool{},
		unsteady: map[string]bool{},
		tests:    map[*ast.FuncDecl]target.Hints{},
		tables:   map[*ast.FuncDecl]bool{},
	}
	functions := map[types.Object]*decl{}
	for _, pkg := range program.Packages {
		for _, file := range slices.Concat(pkg.Files, pkg.Generated) {
			for node, name := range declarations(file) {
				f.decls[node] = f.read(file, node, name)
				functions[pkg.Info.Defs[name]] = f.decls[node]
			}
		}
	}
	aliased := aliasedVariables(program)
	for _, s := range program.Suites {
		f.readChanges(s, aliased)
	}
	f.markWriters(functions, program.Standard)
	f.markUsersOfVariables()
	for _, d := range f.decls {
		f.stateful[d.name] = f.stateful[d.name] || d.Stateful
		f.unsteady[d.name] = f.unsteady[d.name] || spread && d.Nondeterministic
	}
	if spread {
		f.addCallers(f.stateful)
		f.addCallers(f.unsteady)
	}
	for _, s := range program.Suites {
		f.readTests(s)
	}
	return f
}

// markWriters marks each declaration that calls one which changes shared state, at any depth.
func (f *Facts) markWriters(functions map[types.Object]*decl, standard map[string]bool) {
	named := map[string][]*decl{}
	for _, d := range f.decls {
		named[d.name] = append(named[d.name], d)
	}
	writes := func(callee *types.Func) bool {
		if d := functions[callee]; d != nil {
			return d.writes
		}
		if callee.Signature().Recv() != nil { // it may be an interface's, and any method of that name
			return slices.ContainsFunc(named[callee.Name()], func(d *decl) bool { return d.writes })
		}
		return !standard[callee.Pkg().Path()] // its source has not been read
	}
	for changed := true; changed; {
		changed = false
		for _, d := range f.decls {
			if !d.writes && slices.ContainsFunc(d.callees, writes) {
				d.writes, changed = true, true
			}
		}
	}
}

// markUsersOfVariables marks as stateful what uses a variable that changes, and as unsteady what uses one
// with an unsteady initialiser, such as rand.New(...).
func (f *Facts) markUsersOfVariables() {
	unsteady := map[string]bool{}
	for node, d := range f.decls {
		if _, variable := node.(*ast.ValueSpec); variable && d.Nondeterministic {
			unsteady[d.name] = true
		}
	}
	for _, d := range f.decls {
		d.Stateful = d.Stateful || d.writes
		for _, name := range d.variables {
			d.Stateful = d.Stateful || f.mutable[name]
			d.Nondeterministic = d.Nondeterministic || unsteady[name]
		}
	}
}

// addCallers adds to the names of some functions those of their callers, at any depth.
func (f *Facts) addCallers(names map[string]bool) {
	isNamed := func(callee *types.Func) bool { return names[callee.Name()] }
	for changed := true; changed; {
		changed = false
		for _, d := range f.decls {
			if !names[d.name] && slices.ContainsFunc(d.callees, isNamed) {
				names[d.name], changed = true, true
			}
		}
	}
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
func declarations(f *load.File) iter.Seq2[ast.Node, *ast.Ident] {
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
		d.writes = d.writes || world.writes
		d.Stateful = d.Stateful || world.Stateful
		d.Nondeterministic = d.Nondeterministic || world.Nondeterministic
		if loop, ok := n.(*ast.RangeStmt); ok && file.IsMap(loop.X) {
			d.Nondeterministic = true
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
			inInit := name.Name == "init" && declared != nil && declared.Recv == nil && fn == declared.Type
			startup := fn == nil || inInit
			if !startup && mayChange(file, mention, object, maxCalls) {
				f.mutable[object.Name()], d.writes = true, true
			}
		}
	}
	return d
}

// worldEffects returns what one node does outside the program. It goes by names, so that it works without types too.
func worldEffects(n ast.Node) (d decl) {
	switch n := n.(type) {
	case *ast.GoStmt, *ast.SelectStmt:
		d.Nondeterministic = true
	case *ast.SelectorExpr:
		if pkg, ok := n.X.(*ast.Ident); ok && n.Sel.IsExported() {
			member := pkg.Name + "." + n.Sel.Name
			d.writes = writesWorld.MatchString(member)
			d.Stateful = readsWorld.MatchString(member)
			d.Nondeterministic = unsteady.MatchString(member)
		}
	}
	return d
}
