package analyzers

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// A double is what the tests put in the place of a function, or of the object or the module that has it.
type double struct {
	at   *flow.Node // where it is written
	name string     // for a message
	fn   *flow.Node // the code that it runs, if that is written by hand
	// isAsync is set if it may give a promise or a coroutine.
	isAsync bool
}

// A patch is a place where a test replaces one member of a module, a class or an object.
type patch struct {
	double
	owners []flow.Value
	member string
}

var (
	// givesCode matches the methods and the keywords by which a mock is given a function to run.
	givesCode = regexp.MustCompile(`^(fn|mockImplementation(Once)?|callsFake|side_effect|new)$`)
	// configures matches the methods by which a mock of JavaScript is told what to do.
	configures = regexp.MustCompile(`^(mock(Implementation|ReturnValue|Re\w+edValue)(Once)?|callsFake|returns|resolves)$`)
	asyncSign  = regexp.MustCompile(`async|Async|Promise|Future|Resolved|Rejected|resolves|rejects|spec\b`)
	// fakeName takes the name of a double's class apart, to give that of the real one.
	fakeName = regexp.MustCompile(`^_?(?:Fake|Mock|Stub|Dummy|Spy|InMemory)(?:ed)?([A-Z]\w*)$|^_?(\w+)(?:Fake|Mock|Stub|Spy)$`)
)

// doubleOf describes the expression by which a test gives a double. That may be nil for a mock that a library makes.
func (p *program) doubleOf(at, given *flow.Node, name string) double {
	d := double{at: at, name: name, isAsync: given == nil || asyncSign.MatchString(given.Source())}
	candidates := []*flow.Node{given}
	for _, mock := range append(flow.NodesOf(p.Values(given), flow.AMock), given) {
		for call := range mock.InHead(flow.Call, flow.Property) {
			if call.Is(flow.Property) && givesCode.MatchString(call.Name) {
				candidates = append(candidates, call.Value)
			} else if givesCode.MatchString(call.Called()) {
				candidates = append(candidates, call.Positional(0))
			}
		}
		d.isAsync = d.isAsync || asyncSign.MatchString(mock.Source())
	}
	for _, candidate := range candidates {
		if functions := functionsOf(p.Values(candidate), inTests); len(functions) == 1 {
			d.fn, d.isAsync = functions[0], d.isAsync || asyncSign.MatchString(functions[0].Source())
		}
	}
	return d
}

// patches returns all that the tests make.
func (p *program) patches() []patch {
	if p.patched != nil {
		return *p.patched
	}
	var all []patch
	for n := range nodesIn(p.tests, flow.Call, flow.Assign, flow.Export) {
		switch {
		case n.Is(flow.Export):
			all = append(all, p.manualMock(n)...)
		case n.Is(flow.Call):
			all = append(all, p.patchesBy(n)...)
		case n.Target.Is(flow.Member) && len(functionsOf(p.Values(n.Target), inProduct)) > 0 && p.isMadeByTests(n.Value):
			all = append(all, p.patchOf(n, p.Values(n.Target.Value), n.Target.Name, n.Value))
		}
	}
	p.patched = &all
	return all
}

func (p *program) isMadeByTests(n *flow.Node) bool {
	return len(functionsOf(p.Values(n), inTests))+len(standIns(p.Values(n))) > 0
}

func (p *program) patchOf(at *flow.Node, owners []flow.Value, member string, given *flow.Node) patch {
	return patch{p.doubleOf(at, given, "the double of "+member), owners, member}
}

// patchesBy returns those that a call of a mocking library makes.
func (p *program) patchesBy(call *flow.Node) []patch {
	name, first, second := call.Called(), call.Positional(0), call.Positional(1)
	given := func(i int) *flow.Node {
		if value := cmp.Or(call.Positional(i), call.Keyword("new")); value != nil || !p.isPython() {
			return cmp.Or(value, chainOf(call))
		} else if call.Keyword("side_effect") != nil {
			return call
		}
		return nil
	}
	var found patch
	switch {
	case (name == "patch" || name == "setattr") && first.Is(flow.Text) && p.isPython():
		owner, member := path.Split(strings.ReplaceAll(first.Name, ".", "/"))
		owners, _ := p.lookUpDotted(strings.ReplaceAll(strings.TrimSuffix(owner, "/"), "/", "."))
		found = p.patchOf(call, owners, member, given(1))
		found.isAsync = found.isAsync || given(1) == call // patch makes a mock that is async where the real one is
	case second.Is(flow.Text) && slices.Contains([]string{"object", "setattr", "spyOn", "stub", "method"}, name):
		if given(2) == call && !p.isPython() && name != "stub" {
			return nil // it calls the real one
		}
		found = p.patchOf(call, p.Values(first), second.Name, given(2))
		found.isAsync = found.isAsync || given(2) == call
	case slices.Contains([]string{"mock", "doMock", "unstable_mockModule"}, name) && second.Is(flow.Function):
		return p.moduleMock(call, second)
	case configures.MatchString(name):
		real := rootMember(call.Value.Value)
		found = p.patchOf(call, nil, lastWord(real), call)
		for _, fn := range functionsOf(p.Values(real), inProduct) {
			found.owners, found.member = []flow.Value{{Kind: flow.AFunction, Node: fn}}, ""
		}
	}
	return slices.DeleteFunc([]patch{found}, func(one patch) bool { return len(one.owners) == 0 })
}

// rootMember returns f in vi.mocked(f), and any other expression as it is.
func rootMember(n *flow.Node) *flow.Node {
	if n.Called() == "mocked" {
		return n.Positional(0)
	}
	return n
}

// chainOf returns the whole chain of calls that starts with one.
func chainOf(call *flow.Node) *flow.Node {
	for call.Parent.Is(flow.Member) && call.Parent.Parent.Is(flow.Call) && call.Parent.Parent.Value == call.Parent {
		call = call.Parent.Parent
	}
	return call
}

// moduleMock returns a patch for each name that a factory gives to the mock of a module.
func (p *program) moduleMock(call, factory *flow.Node) (patches []patch) {
	if !call.Items[0].Is(flow.Text, flow.Import) {
		return nil
	}
	module := []flow.Value{p.Module(call.File.Path, call.Items[0].Name)}
	for _, object := range flow.NodesOf(p.Results(factory), flow.AnObject) {
		for _, item := range object.Items {
			if item.Is(flow.Property) && item.Name != "" && object.File.IsTest {
				patches = append(patches, p.patchOf(item, module, item.Name, item.Value))
			}
		}
	}
	return patches
}

// manualMock returns the patch that an export makes, if its file stands in for the one beside its __mocks__ folder.
func (p *program) manualMock(export *flow.Node) []patch {
	folder, name := path.Split(export.File.Path)
	if path.Base(folder) != "__mocks__" || export.Name == "" {
		return nil
	}
	module := p.Module(export.File.Path, "../"+name)
	return []patch{p.patchOf(export, []flow.Value{module}, export.Name, export.Value)}
}

// replaced returns what a patch takes the place of.
func (p *program) replaced(one patch) []flow.Value {
	if one.member == "" {
		return one.owners
	}
	return p.Members(one.owners, one.member)
}

// standIns returns those of some values that the tests made, by hand or with a library.
func standIns(values []flow.Value) []flow.Value {
	return slices.DeleteFunc(slices.Clone(values), func(v flow.Value) bool {
		made := v.Kind == flow.AnInstance || v.Kind == flow.AnObject || v.Kind == flow.AMock
		return !made || !v.Node.File.IsTest || v.Declared
	})
}

// memberDouble describes one method of an object that the tests made. It is false if the object has no such method.
func (p *program) memberDouble(object flow.Value, member string) (_ double, has bool) {
	label := cmp.Or(object.Node.Label(), "the double")
	values := p.Members([]flow.Value{object}, member)
	if functions := functionsOf(values, inTests); len(functions) > 0 {
		return p.doubleOf(functions[0], functions[0], label+"."+member), true
	} else if mocks := flow.NodesOf(values, flow.AMock); len(mocks) > 0 {
		return p.doubleOf(mocks[0], chainOf(mocks[0]), label+"."+member), true
	}
	d := p.doubleOf(object.Node, object.Node, label+"."+member)
	d.fn = nil
	return d, object.Kind == flow.AMock
}

// implementations returns the functions that the tests give to the product in place of its own or a library's,
// each with the name of what it stands for.
func (p *program) implementations() map[*flow.Node]string {
	if p.implemented != nil {
		return p.implemented
	}
	p.implemented = map[*flow.Node]string{}
	add := func(name string, functions ...*flow.Node) {
		for _, fn := range functions {
			if fn != nil && p.implemented[fn] == "" {
				p.implemented[fn] = cmp.Or(name, "a function")
			}
		}
	}
	for _, one := range p.patches() {
		add(strings.TrimPrefix(one.name, "the double of "), one.fn)
	}
	for call := range nodesIn(p.code, flow.Call) {
		if callee := call.Value; callee.Is(flow.Member) && !isSelf(callee.Value) {
			for _, object := range standIns(p.Values(callee.Value)) {
				d, _ := p.memberDouble(object, callee.Name)
				add(callee.Name, d.fn)
			}
		}
	}
	for n := range nodesIn(p.tests, flow.Assign, flow.Property, flow.Call) {
		if n.Is(flow.Assign) && n.Target.Is(flow.Member) && n.Target.Name == "side_effect" {
			add(lastWord(n.Target.Value), functionsOf(p.Values(n.Value), inTests)...)
		} else if n.Is(flow.Property) && n.Name == "side_effect" {
			add("a mock", functionsOf(p.Values(n.Value), inTests)...)
		} else if configures.MatchString(n.Called()) {
			add("a mock", functionsOf(p.Values(n.Positional(0)), inTests)...)
		}
	}
	return p.implemented
}

func isSelf(n *flow.Node) bool {
	return n.Is(flow.Name) && slices.Contains([]string{"self", "this", "cls"}, n.Name)
}
