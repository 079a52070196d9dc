package analyzers

import (
	"cmp"
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// findAssertingFakes finds the doubles that make a test's checks for it:
//
//	class FakeScreen:
//	    def load(self, serial): assert serial > self.serial
func findAssertingFakes(pass *lang.Pass) error {
	p := pass.Facts.(*program)
	for fn := range nodesIn(p.tests, flow.Function) {
		check := flow.Find(fn.OwnCode(), func(s *flow.Node) bool {
			return s.Parent.Is(flow.Block) && p.asserts(s) && !p.isConstantCheck(s) && !narrowsType.MatchString(s.Source())
		})
		standsFor := cmp.Or(p.implementations()[fn], p.methodOfNamedFake(fn))
		if check == nil || isCallback(fn) || standsFor == "" || p.isPartOfItsTests(fn) && !isNamedFake(fn.Owner()) {
			continue
		}
		name := cmp.Or(fn.Qualified(), "This function")
		pass.Report(diagnosticAt(check, name+" for "+standsFor, lang.AssertingFakeMessage(name, standsFor), fn))
	}
	return nil
}

// narrowsType matches an assertion that is there for a type checker.
var narrowsType = regexp.MustCompile(`^assert (isinstance\(|[\w.]+ is not None$|self\.\w+$)`)

// methodOfNamedFake names what a method stands for, if its class is named as the fake of one that has that method.
func (p *program) methodOfNamedFake(fn *flow.Node) string {
	if fn.Owner() == nil || fn.Name == "__init__" || fn.Name == "constructor" {
		return ""
	}
	for _, real := range functionsOf(p.Members(p.namesakes(fn.Owner()), fn.Label()), inProduct) {
		return real.Qualified()
	}
	return ""
}

// namesakes returns instances of the product's classes that a class is named as a fake of.
func (p *program) namesakes(class *flow.Node) (instances []flow.Value) {
	parts := fakeName.FindStringSubmatch(class.Label())
	if parts == nil {
		return nil
	}
	for real := range nodesIn(p.code, flow.Class) {
		if real.Name == parts[1]+parts[2] {
			instances = append(instances, flow.Value{Kind: flow.AnInstance, Node: real, Declared: true})
		}
	}
	return instances
}

// isPartOfItsTests reports whether a double is written inside a test, a group or a class of tests, all of which have
// checks of their own. Those read as one piece, and no other test can die in their double.
func (p *program) isPartOfItsTests(fn *flow.Node) bool {
	leansOnIt := func(test *flow.Node) bool { return p.isTest(test) && !p.hasCheck(test) }
	for around := range fn.Ancestors(flow.Function, flow.Class) {
		if flow.Any(around.All(flow.Function), p.isTest) {
			return !flow.Any(around.All(flow.Function), leansOnIt)
		}
	}
	return false
}

func isNamedFake(class *flow.Node) bool {
	return class.Is(flow.Class) && fakeName.MatchString(class.Label())
}
