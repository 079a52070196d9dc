package analyzers

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

func isCalleeRule(r config.Rule) bool { return r.From == "" }
func isPathRule(r config.Rule) bool   { return r.From != "" }

// eachRule makes the function of an analyzer that applies some of the rules, one by one.
func eachRule(
	wanted func(config.Rule) bool, apply func(*lang.Pass, *program, config.Rule) error,
) func(*lang.Pass) error {
	return func(pass *lang.Pass) error {
		for _, r := range pass.OpenRules() {
			if p := pass.Facts.(*program); wanted(r) && len(p.Files) > 0 {
				pass.Tried(r, apply(pass, p, r))
			}
		}
		return nil
	}
}

// A target is what a name in a rule stands for.
type target struct {
	written  string
	nodes    []*flow.Node // modules, classes, objects and functions, each with all inside it
	folder   string       // a package or a folder, with all below it
	external string
}

// holds reports whether a node lies in the target.
func (t target) holds(n *flow.Node) bool {
	return t.folder != "" && layout.Within(t.folder, n.File.Path) ||
		slices.ContainsFunc(t.nodes, func(own *flow.Node) bool { return own.File == n.File && own.Holds(n) })
}

// covers reports whether a value is a function, a class or something external that the target stands for.
func (t target) covers(v flow.Value) bool {
	if v.Kind == flow.External {
		return t.external != "" && strings.HasPrefix(v.Name+".", t.external+".")
	}
	return (v.Kind == flow.AFunction || v.Kind == flow.AClass) && t.holds(v.Node)
}

// lastName returns the name that a call of it would use.
func (t target) lastName() string { return t.written[strings.LastIndexAny(t.written, "./")+1:] }

// lookUpDotted returns what a name such as app.db.Pool.open stands for in the repository's own code.
// If that is nothing, and the name starts with one of its modules, it also says what is missing.
func (p *program) lookUpDotted(written string) (values []flow.Value, missing string) {
	for end := len(written); end > 0; end = strings.LastIndexByte(written[:end], '.') {
		for _, spelling := range p.dialect.Spellings(written[:end]) {
			if module := p.Module("root", spelling); module.Kind == flow.AModule {
				return p.descend([]flow.Value{module}, written[:end], strings.Split(written[end:], ".")[1:])
			}
		}
	}
	return nil, ""
}

func (p *program) descend(values []flow.Value, reached string, names []string) (_ []flow.Value, missing string) {
	for _, name := range names {
		owners := values
		values = p.Members(owners, name)
		var known []string
		for _, owner := range nodesOf(owners) {
			if defined, _ := p.Defined(owner, name); len(defined) > 0 { // exported or not, and a getter as itself
				values = defined
			}
			for n := range owner.OwnCode(flow.Function, flow.Class) {
				known = append(known, n.Label())
			}
		}
		if len(values) == 0 && config.IsNear(name, known) {
			return nil, config.Suggest(name, known)
		} else if len(values) == 0 {
			return nil, reached + " has no function, class or method " + name
		}
		reached += "." + name
	}
	return values, ""
}

// resolve returns what a name under one of a rule's keys stands for. It is an error if that could match nothing.
func (p *program) resolve(r config.Rule, key, written string) (target, error) {
	t, name := target{written: written}, strings.TrimSuffix(written, "/...")
	values, missing := p.lookUpDotted(name)
	for _, v := range values {
		switch {
		case v.Kind == flow.External:
			t.external = v.Name
		case v.Kind == flow.Plain:
		case v.Node == nil:
			t.folder = v.Name
		case path.Base(v.Node.File.Path) == "__init__.py" && v.Kind == flow.AModule:
			t.folder = path.Dir(v.Node.File.Path)
		default:
			t.nodes = append(t.nodes, v.Node)
		}
	}
	isBelow := func(f *flow.File) bool { return strings.HasPrefix(f.Path, name+"/") }
	if !p.isPython() && slices.ContainsFunc(p.Files, isBelow) {
		t.folder = name
	}
	namesCaller := key == "only_from" || key == "from"
	switch {
	case len(t.nodes) > 0 || t.folder != "" || t.external != "" && !namesCaller:
		return t, nil
	case len(values) > 0 && t.external == "":
		return t, lang.NearMiss{Err: lang.RuleError(r, key, "%s cannot be called, so it would match nothing", written)}
	case missing != "":
		return t, lang.NearMiss{Err: lang.RuleError(r, key, "nothing is called %s; %s", written, missing)}
	case namesCaller:
		return t, p.unknownName(r, key, written)
	}
	t.external = strings.TrimPrefix(strings.TrimPrefix(name, "node:"), "builtins.")
	return t, p.checkExternal(r, key, t)
}

func (p *program) unknownName(r config.Rule, key, written string) error {
	example := "its file from the repository's root, as in src/db.connect"
	if p.isPython() {
		example = "the path by which it is imported, as in app.db.connect"
	}
	return lang.RuleError(r, key, "nothing is called %s; give %s", written, example)
}

// checkExternal returns an error unless some code uses a name, or the language has it, or the project depends on
// its package. Only in that last case may the name be mistyped, and the report says so.
func (p *program) checkExternal(r config.Rule, key string, t target) error {
	starts, found, err := p.scope.Layout.Syntax().InLibrary(p.Files[0].Path, t.external)
	module, _, _ := strings.Cut(t.external, ".")
	isImported := func(n *flow.Node) bool { return n.Name == module || strings.HasPrefix(n.Name, module+".") }
	isListed := func(file string) bool {
		isIt := func(word string) bool { return strings.EqualFold(word, module) }
		return layout.ListsInstalled(file) &&
			slices.ContainsFunc(strings.FieldsFunc(string(p.scope.Layout.Text(file)), isSeparator), isIt)
	}
	switch {
	case found || flow.Any(nodesIn(p.Files, flow.Name, flow.Member), func(n *flow.Node) bool {
		return slices.ContainsFunc(p.Values(n), t.covers)
	}):
		return nil
	case err != nil:
		return err
	case starts:
		return lang.NearMiss{Err: lang.RuleError(r, key, "nothing is called %s; %s has no such member", t.written, module)}
	case flow.Any(nodesIn(p.Files, flow.Import), isImported) || slices.ContainsFunc(p.scope.Layout.Files, isListed):
		p.scope.NotChecked(report.UnusedName.With(r.Name).About("whether " + t.written + " exists"))
		return nil
	}
	return p.unknownName(r, key, t.written)
}

func isSeparator(r rune) bool { return strings.ContainsRune(" \t\r\n\"'=<>~![],;:", r) }
