package analyzers

import (
	"cmp"
	"context"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/reach"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A ruleIndex has what the rules on Go need to know of all projects. With no such rules it stays empty.
type ruleIndex struct {
	scope       *lang.Scope
	rules       []config.Rule
	graph       reach.Graph
	code, tests []*load.File
	names       map[string][]string     // by package: its functions, methods, types and variables
	validKeys   map[reach.Name][]string // for what is at the top of a package: the keys of a rule that can name it
	own         map[string]bool         // the user's packages
}

func newRuleIndex(s *lang.Scope) *ruleIndex {
	return &ruleIndex{
		scope: s,
		rules: s.OpenRules(),
		names: map[string][]string{}, validKeys: map[reach.Name][]string{}, own: map[string]bool{},
	}
}

// packages returns all that the rules may be naming.
func (x *ruleIndex) packages() (paths []string) {
	for _, r := range x.rules {
		for _, name := range reach.Readings(r.Callee + r.NeverReaches) {
			// What cannot be a package would only send the go command looking for it.
			last := name.Package[strings.LastIndexAny(name.Package, "./")+1:]
			if last != "" && !token.IsExported(last) {
				paths = append(paths, name.Package)
			}
		}
	}
	return paths
}

// addCalls adds a program that has no tests yet to the graph, if some rule needs that.
func (x *ruleIndex) addCalls(w *load.Whole) {
	// A method can be called through an interface, and a function only where it is named.
	needsGraph := func(r config.Rule) bool { return r.From != "" || len(reach.Readings(r.Callee)) > 2 }
	if slices.ContainsFunc(x.rules, needsGraph) {
		x.graph.Add(w)
	}
}

// addRest loads the files that the build leaves out, and adds the program's names.
func (x *ruleIndex) addRest(ctx context.Context, w *load.Whole, scripts map[string]string) error {
	if len(x.rules) == 0 {
		return nil
	}
	if err := w.AddUnbuilt(ctx, scripts); err != nil {
		return err
	}
	x.addFiles(w)
	for _, path := range x.packages() {
		if pkg := w.Import(path); pkg != nil {
			x.addNames(pkg)
		}
	}
	return nil
}

func (x *ruleIndex) addFiles(w *load.Whole) {
	var built []*load.File
	for _, pkg := range w.Packages {
		built = append(built, pkg.Files...)
	}
	if x.graph.Edges != nil {
		x.graph.AddMentions(w.Unbuilt, built)
	}
	x.tests = append(x.tests, w.Tests...)
	for _, f := range slices.Concat(built, w.Unbuilt) {
		x.code = append(x.code, f)
		x.own[f.Package.ImportPath] = true
		x.addNames(f.Package.Types)
		for m := range reach.Mentions(f) {
			if m.Object == nil {
				x.names[m.Package] = append(x.names[m.Package], m.Local)
			} else if m.Object.Pkg() != nil && x.names[m.Package] == nil {
				x.addNames(m.Object.Pkg())
			}
		}
	}
}

// addNames takes in the names of a package that a rule can use.
func (x *ruleIndex) addNames(pkg *types.Package) {
	names := append(x.names[pkg.Path()], "init")
	for _, name := range pkg.Scope().Names() {
		names = append(names, name)
		object, full := pkg.Scope().Lookup(name), reach.Name{Package: pkg.Path(), Local: name}
		if keys := keysFor(object); len(keys) > len(x.validKeys[full]) { // a script may have the same name
			x.validKeys[full] = keys
		}
		if named, ok := object.(*types.TypeName); !ok || named.IsAlias() {
			continue
		}
		for method := range typed.MethodsOf(object.Type()).Methods() {
			// One that is promoted is known by the type that declares it.
			if local := reach.NameOf(method.Obj()).Local; strings.HasPrefix(local, name+".") {
				names = append(names, local)
				x.validKeys[full] = everyKey
			}
		}
	}
	slices.Sort(names)
	x.names[pkg.Path()] = slices.Compact(names)
}

var everyKey = []string{"callee", "only_from", "from", "never_reaches"}

// keysFor returns the keys of a rule under which an object can match, leaving aside the methods that it declares.
func keysFor(o types.Object) []string {
	switch t := o.Type(); o.(type) {
	case *types.Func:
		return everyKey
	case *types.Var:
		if typed.Is[*types.Signature](t) || types.IsInterface(t) || t == types.Typ[types.Invalid] {
			return everyKey
		}
		return []string{"callee", "only_from", "never_reaches"}
	case *types.TypeName:
		if typed.MethodsOf(t).Len() > 0 {
			return []string{"only_from", "from"}
		}
	}
	return []string{"only_from"}
}

// resolve returns what a name under one of a rule's keys stands for. It is an error if that could match nothing.
func (x *ruleIndex) resolve(r config.Rule, key, written string) (reach.Name, error) {
	packages := slices.Sorted(maps.Keys(x.names))
	advice := "give its package's whole path, as in example.com/app/db.Connect"
	for _, name := range reach.Readings(written) {
		locals, known := x.names[name.Package]
		if name.Local == "" && coversAny(name.Package, packages) || slices.Contains(locals, name.Local) {
			return name, x.checkKey(r, key, written, name)
		}
		switch {
		case known && config.IsNear(name.Local, locals):
			advice = config.Suggest(name.Local, locals)
		case known:
			advice = "package " + name.Package + " has no such function, type or method"
		case name.Local != "" && config.IsNear(name.Package, packages):
			advice = config.Suggest(name.Package, packages)
		}
	}
	return reach.Name{}, lang.RuleError(r, key, "nothing is called %s; %s", written, advice)
}

// checkKey returns an error if a name that exists makes no sense under a key.
func (x *ruleIndex) checkKey(r config.Rule, key, written string, name reach.Name) error {
	namesCaller := key == "only_from" || key == "from"
	if namesCaller && !coversAny(name.Package, slices.Collect(maps.Keys(x.own))) {
		return lang.RuleError(r, key, "%s is not code of this repository", written)
	} else if keys, ok := x.validKeys[name]; ok && !slices.Contains(keys, key) {
		return lang.RuleError(r, key, "%s cannot be called and declares no methods, so it would match nothing", written)
	}
	return nil
}

// coversAny reports whether an import path, or a tree "path/...", stands for any of some packages.
func coversAny(pattern string, packages []string) bool {
	return slices.ContainsFunc(packages, func(path string) bool {
		return reach.Name{Package: pattern}.Covers(reach.Name{Package: path})
	})
}

// contextOf returns what else a change can touch to give a line's use of a package a new meaning:
// the head of its function, the import of the package, and the file's move to another folder.
func (x *ruleIndex) contextOf(file string, line int, pkg string) (spans []lang.Span) {
	at := slices.IndexFunc(x.code, func(f *load.File) bool { return f.Rel == file })
	if at < 0 || x.scope.Changes == nil {
		return nil
	}
	f := x.code[at]
	if old := x.scope.OldPath(file); old != "" && path.Dir(old) != path.Dir(file) {
		spans = append(spans, lang.FileMove(file))
	}
	for _, spec := range f.Syntax.Imports {
		if typed.ImportPath(spec) == pkg {
			spans = append(spans, spanOf(f, spec))
		}
	}
	for fn := range typed.Nodes[*ast.FuncDecl](f.Syntax) {
		if f.Line(fn.Pos()) <= line && line <= f.Line(fn.End()) {
			spans = append(spans, spanOf(f, fn.Name))
		}
	}
	return spans
}

// relative returns one of the user's absolute paths as reports name it.
func relative(s *lang.Scope, file string) string {
	rel, _ := filepath.Rel(s.Repo.Root, file) // both are absolute
	return filepath.ToSlash(rel)
}

var inHiddenFolder = regexp.MustCompile(`(^|/)[._].*/[^._/][^/]*\.go$`)

// scriptsOf finds the Go files in folders that "./..." passes over, such as _scripts. It gives each,
// with its import path, to the index of the innermost project around it, or else to the first.
func scriptsOf(s *lang.Scope, projects []*load.Project) map[int]map[string]string {
	scripts := map[int]map[string]string{}
	for _, file := range s.Layout.Files {
		if !inHiddenFolder.MatchString(file) || strings.HasSuffix(file, "_test.go") || lang.IsTestData(file) {
			continue
		}
		holdsFile := func(m load.Module) bool {
			return strings.HasPrefix(s.Repo.Path(file), m.Dir+string(filepath.Separator))
		}
		owner := 0
		for i, p := range projects {
			if slices.ContainsFunc(p.Modules, holdsFile) {
				owner = i
			}
		}
		if scripts[owner] == nil {
			scripts[owner] = map[string]string{}
		}
		importPath, _ := s.Layout.ImportPath(path.Dir(file))
		scripts[owner][file] = cmp.Or(importPath, path.Dir(file))
	}
	return scripts
}

// eachRule makes the function of an analyzer that applies some of the rules, one by one.
func eachRule(
	wanted func(config.Rule) bool, apply func(*lang.Pass, *ruleIndex, config.Rule) error,
) func(*lang.Pass) error {
	return func(pass *lang.Pass) error {
		x := pass.Facts.(*ruleIndex)
		for _, r := range x.rules {
			if wanted(r) {
				pass.Claim(r, apply(pass, x, r)) // a name such as "os" is Go's package, if there is one
			}
		}
		return nil
	}
}
