package analyzers

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// forTests matches the names of helpers that a mock may have for its tests.
var forTests = regexp.MustCompile(`(?i)^_|^(default|then)$|mock|reset`)

const standsForNothing = "%s has no %s, so this double stands for nothing. Code that uses it fails with the real one."

// comparePatch reports a patch of something that is not there, or one with a parameter that the real one lacks.
func (d *driftFinder) comparePatch(one patch) {
	owner := one.owners[0]
	if len(one.owners) > 1 || owner.Node == nil || owner.Node.File.IsTest || !d.isChosen(one.at, owner.Node) {
		return
	}
	if reals := functionsOf(d.replaced(one), inProduct); len(reals) == 1 && one.fn != nil {
		d.afterRun(func() { d.compareParameters(one.double, reals[0]) })
	} else if one.member != "" && !forTests.MatchString(one.member) && d.Lacks(owner, one.member) && !d.isBuiltIn(one) {
		message := fmt.Sprintf(standsForNothing, shortName(owner.Node), one.member)
		d.report(one.double, "has "+one.member, message, owner.Node)
	}
}

// isBuiltIn reports whether a patch may be of a global, which a module uses as if it were its own.
func (d *driftFinder) isBuiltIn(one patch) bool {
	_, found, err := d.scope.Layout.Syntax().InLibrary(one.at.File.Path, one.member)
	return found || err != nil
}

// compareParameters reports a hand-written double that names more parameters than the real function has.
func (d *driftFinder) compareParameters(one double, real *flow.Node) {
	isVariadic := func(n *flow.Node) bool { return n.Has(flow.Rest) || n.Has(flow.Keywords) }
	named := slices.DeleteFunc(slices.Clone(one.fn.Items), func(n *flow.Node) bool {
		return isVariadic(n) || n.Has(flow.Self) || n.Value.Is(flow.Name) // such a default keeps a variable of the test
	})
	if len(named) <= len(real.Items) || slices.ContainsFunc(real.Items, isVariadic) || takesUnnamed(real) {
		return
	}
	extra := named[len(real.Items)]
	message := fmt.Sprintf("%s takes no %s, and this double does. A call that gives it works only in the tests.",
		shortName(real), cmp.Or(extra.Name, firstLine(extra)))
	d.report(one, "takes other arguments for "+real.Label(), message, real)
}

// compareMocks reports the methods that the tests set up or check on a mock, and that the real one does not have.
func (d *driftFinder) compareMocks() {
	for n := range nodesIn(d.tests, flow.Member, flow.Property) {
		var object *flow.Node
		if mocks := flow.NodesOf(d.Values(n.Value), flow.AMock); n.Is(flow.Property) && len(mocks) > 0 {
			object = n.Parent
		} else if len(mocks) == 1 && n.Parent.Is(flow.Member) && usesMock.MatchString(n.Parent.Name) {
			object = mocks[0]
		}
		reals := d.standsFor[object]
		has := func(real flow.Value) bool { return !d.Lacks(real, n.Name) }
		if len(reals) == 0 || n.Name == "" || n.Name == "return_value" || forTests.MatchString(n.Name) ||
			slices.ContainsFunc(reals, has) || !d.isChosen(n, reals[0].Node) || d.isNamedInProduct(n.Name, object) {
			continue
		}
		one := double{at: n, name: cmp.Or(object.Label(), "the double") + "." + n.Name}
		d.report(one, "has "+n.Name, fmt.Sprintf(standsForNothing, shortName(reals[0].Node), n.Name), reals[0].Node)
	}
}

var usesMock = regexp.MustCompile(`^(assert_\w+|return_value|side_effect|called|call_count)$`)

// isNamedInProduct reports whether the product asks an object for a member, so that the call there is what counts.
func (d *driftFinder) isNamedInProduct(member string, object *flow.Node) bool {
	return flow.Any(nodesIn(d.code, flow.Member), func(n *flow.Node) bool {
		return n.Name == member && slices.Contains(nodesOf(d.Values(n.Value)), object)
	})
}
