package audit

import (
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/reach"
)

// learn takes in the names of a package that a rule can use.
func (g *goRules) learn(pkg *types.Package) {
	names := append(g.known[pkg.Path()], "init")
	for _, name := range pkg.Scope().Names() {
		names = append(names, name)
		whole := reach.Name{Package: pkg.Path(), Local: name}
		if keys := keysFor(pkg.Scope().Lookup(name)); len(keys) > len(g.keys[whole]) { // a script may have the same name
			g.keys[whole] = keys
		}
		if named, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && !named.IsAlias() {
			for method := range reach.MethodsOf(named.Type()).Methods() {
				// One that is promoted is known by the type that declares it.
				if local := reach.NameOf(method.Obj()).Local; strings.HasPrefix(local, name+".") {
					names, g.keys[whole] = append(names, local), everyKey
				}
			}
		}
	}
	slices.Sort(names)
	g.known[pkg.Path()] = slices.Compact(names)
}

// resolve returns what a name in a rule stands for.
func (g *goRules) resolve(r config.Rule, key, written string) (reach.Name, error) {
	readings, packages := reach.Readings(written), slices.Sorted(maps.Keys(g.known))
	advice := "give its package's whole path, as in example.com/app/db.Connect"
	for _, name := range readings {
		locals, known := g.known[name.Package]
		if name.Local == "" && slices.ContainsFunc(packages, func(path string) bool { return name.Covers(reach.Name{Package: path}) }) || slices.Contains(locals, name.Local) {
			if key != "callee" && key != "never_reaches" && !slices.ContainsFunc(packages, func(path string) bool {
				return g.own[path] && reach.Name{Package: name.Package}.Covers(reach.Name{Package: path})
			}) {
				return name, disarmed(r, key, "%s is not code of this repository", written)
			} else if keys, ok := g.keys[name]; ok && !slices.Contains(keys, key) {
				return name, disarmed(r, key, "%s cannot be called and declares no methods, so it would match nothing", written)
			}
			return name, nil
		}
		if near := config.Suggest(name.Local, locals); known && strings.HasPrefix(near, "did you") {
			advice = near
		} else if known {
			advice = "package " + name.Package + " has no such function, type or method"
		} else if near := config.Suggest(name.Package, packages); strings.HasPrefix(near, "did you") && name.Local != "" {
			advice = near
		}
	}
	return reach.Name{}, disarmed(r, key, "nothing is called %s; %s", written, advice)
}

var everyKey = []string{"callee", "only_from", "from", "never_reaches"}

// keysFor returns the keys of a rule under which an object can match something, leaving aside the methods that it declares.
func keysFor(o types.Object) []string {
	switch o.(type) {
	case *types.Func:
		return everyKey
	case *types.Var:
		if _, isFunc := o.Type().Underlying().(*types.Signature); isFunc || types.IsInterface(o.Type()) || o.Type() == types.Typ[types.Invalid] {
			return everyKey
		}
		return []string{"callee", "only_from", "never_reaches"}
	case *types.TypeName:
		if reach.MethodsOf(o.Type()).Len() > 0 {
			return []string{"only_from", "from"}
		}
	}
	return []string{"only_from"}
}
