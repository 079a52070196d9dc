package analyzers

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// A checkingFunc is a test or a helper, with the checks inside it.
type checkingFunc struct {
	*recording
	fn     *flow.Node
	checks []*flow.Node
}

// planDeadAssertions finds the checks of passing tests that were never evaluated:
//
//	for price in dear([2, 3]): assert price == 3
//
// It puts a probe on each block and statement on the path to a check. The first that was not reached gives the cause.
// The checks that are written so that they cannot fail are in deadassertion_written.go.
func planDeadAssertions(pass *lang.Pass) error {
	r := pass.Facts.(*recording)
	for _, f := range r.tests {
		if !r.isChosen(f.Root) {
			continue
		}
		hollow := r.reportHollow(pass, f)
		byFunction := map[*flow.Node]*checkingFunc{}
		for _, check := range r.checksIn(f.Root) {
			fn := r.checkingFuncOf(check)
			if fn == nil || !r.isTouched(fn) || isOff(fn) || hollow[check] {
				continue
			} else if byFunction[fn] == nil {
				c := &checkingFunc{recording: r, fn: fn}
				byFunction[fn] = c
				r.afterRun(func() { c.report(pass) })
			}
			byFunction[fn].checks = append(byFunction[fn].checks, check)
		}
		for _, c := range byFunction {
			c.addProbes()
		}
	}
	return nil
}

// checkingFuncOf returns the test that has a check, or else its outermost helper. It is nil for a check in a double.
func (r *recording) checkingFuncOf(check *flow.Node) (helper *flow.Node) {
	for at := range check.Ancestors(flow.Function) {
		if r.isTest(at) {
			return at
		} else if at.Owner() != nil && !isCallback(at) && (at.Enclosing(flow.Function) != nil || !r.isPython()) {
			return nil
		} else if at.Label() != "" {
			helper = at
		}
	}
	return helper
}

var callbackName = regexp.MustCompile(`^on[A-Z_]|[cC]allback$`)

// isCallback reports whether a method of an object is named as one that waits for an event, other than an error.
func isCallback(fn *flow.Node) bool {
	return fn.Owner().Is(flow.Object) && callbackName.MatchString(fn.Label()) && !strings.Contains(fn.Label(), "rror")
}

// pathTo returns the statements from the function's body down to a check.
func (c *checkingFunc) pathTo(check *flow.Node) (path []*flow.Node) {
	for s := check; c.fn.Body.Holds(s); s = s.Parent.Parent.Statement() {
		path = slices.Insert(path, 0, s)
	}
	return path
}

func (c *checkingFunc) addProbes() {
	if !slices.ContainsFunc(c.checks, c.mayBePassedBy) {
		return
	}
	for _, check := range c.checks {
		for _, s := range c.pathTo(check) {
			c.probeEntry(s.Parent)
			c.probeBefore(s)
		}
	}
}

// mayBePassedBy reports whether a test can pass without getting to a check.
func (c *checkingFunc) mayBePassedBy(check *flow.Node) bool {
	isPlain := func(at *flow.Node) bool { return at.Is(flow.Block) || at.Is(flow.With) && !expectsErrorInside(at) }
	leavesFirst := func(n *flow.Node) bool { return n.End <= check.Start }
	return flow.Find(check.Ancestors(), func(at *flow.Node) bool { return !isPlain(at) }) != c.fn ||
		flow.Any(c.fn.OwnCode(flow.Return), leavesFirst)
}

// missed reports whether a statement has a probe, and was not reached.
func (r *recording) missed(statement *flow.Node) bool {
	return r.at[statement] != nil && !r.at[statement].reached()
}

func (c *checkingFunc) report(pass *lang.Pass) {
	if !c.at[c.fn.Body.Items[0]].reached() || c.failed[c.fn.File.Path] {
		return
	}
	var blocks []*flow.Node // those that were not entered, or not run to their end
	dead, causes := map[*flow.Node][]*flow.Node{}, map[*flow.Node]string{}
	for _, check := range c.checks {
		path := c.pathTo(check)
		at := slices.IndexFunc(path, c.missed)
		if at < 0 {
			continue
		}
		block := path[at].Parent
		if dead[block] == nil {
			blocks, causes[block] = append(blocks, block), c.causeOf(path[at])
		}
		dead[block] = append(dead[block], check)
	}
	for _, block := range blocks {
		if causes[block] == "" {
			continue
		}
		message := fmt.Sprintf("%s was never evaluated in %s: %s.", theseChecks(dead[block]), c.titleOf(c.fn), causes[block])
		pass.Report(c.deadCheck(dead[block][0], c.fn, message))
	}
}

// theseChecks is the subject of a message at the first of some checks.
func theseChecks(checks []*flow.Node) string { return lang.ThisCheck(len(checks) - 1) }

// deadCheck returns the diagnostic for one in a test or a helper.
func (p *program) deadCheck(check, fn *flow.Node, message string) lang.Diagnostic {
	d := diagnosticAt(check, p.titleOf(fn)+": "+firstLine(check), message, fn)
	d.Tests = p.namesOf(fn)
	return d
}
