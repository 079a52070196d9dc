package analyzers

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// A checker is a test or a helper, with the checks inside it.
type checker struct {
	*recording
	fn     *flow.Node
	checks []*flow.Node
}

// planDeadAssertions finds the checks of passing tests that were never evaluated:
//
//	for price in dear([2, 3]): assert price == 3
//
// It puts a probe on each block and statement on the path to a check. The first that was not reached gives the cause.
// The checks that are written so that they cannot fail are in hollow.go.
func planDeadAssertions(pass *lang.Pass) error {
	r := pass.Facts.(*recording)
	for _, f := range r.tests {
		if !r.isChosen(f.Root) {
			continue
		}
		hollow := r.reportHollow(pass, f)
		byFunction := map[*flow.Node]*checker{}
		for _, check := range r.checksIn(f.Root) {
			fn := r.checkerOf(check)
			if fn == nil || !r.isTouched(fn) || isOff(fn) || hollow[check] {
				continue
			} else if byFunction[fn] == nil {
				c := &checker{recording: r, fn: fn}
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

// checkerOf returns the test that has a check, or else its outermost helper. It is nil for a check in a double.
func (r *recording) checkerOf(check *flow.Node) (helper *flow.Node) {
	for at := range check.Above(flow.Function) {
		if r.isTest(at) {
			return at
		} else if at.Owner() != nil && (at.Around(flow.Function) != nil || !r.isPython()) {
			return nil
		} else if at.Label() != "" {
			helper = at
		}
	}
	return helper
}

// pathTo returns the statements from the function's body down to a check.
func (c *checker) pathTo(check *flow.Node) (path []*flow.Node) {
	for s := check; c.fn.Body.Holds(s); s = s.Parent.Parent.Statement() {
		path = slices.Insert(path, 0, s)
	}
	return path
}

func (c *checker) addProbes() {
	for _, check := range c.checks {
		path := c.pathTo(check)
		// One that the test starts with is evaluated whenever the test runs.
		if len(c.checks) == 1 && check == c.fn.Body.Items[0] {
			return
		}
		for _, s := range path {
			c.probeEntry(s.Parent)
			c.probeBefore(s)
		}
	}
}

// missed reports whether a statement has a probe, and was not reached.
func (r *recording) missed(statement *flow.Node) bool {
	return r.at[statement] != nil && !r.at[statement].reached()
}

func (c *checker) report(pass *lang.Pass) {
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

// causeOf says why a statement was not reached, though the one around it was; or "" if that is as it should be.
func (c *checker) causeOf(missed *flow.Node) string {
	block := missed.Parent
	owner, line := block.Parent, block.Parent.Line()
	switch {
	case !c.missed(block.Items[0]):
		return c.causeAbove(missed)
	case c.onlyFails(block) || block == owner.Else && !owner.Is(flow.If):
	case owner.Is(flow.Loop) && (owner.Target != nil || len(owner.Items) > 0) && !c.isRaising(owner) && !c.checksAbsence(owner):
		return fmt.Sprintf("the loop on line %d never had a round. Check that there is something to loop over", line)
	case !c.isTest(c.fn): // a helper has ways for tests that are yet to be written
	case owner.Is(flow.Function) && !c.isMeantToBeIdle(owner):
		return fmt.Sprintf("nothing called the function on line %d while the test ran", line)
	case owner.Is(flow.Handler) && !c.hasCheck(owner.Parent.Body) && !c.onlyFails(owner.Parent.Body):
		return fmt.Sprintf("nothing was raised for the handler on line %d, and the test passes without that. "+
			"Make it fail if there is no error", line)
	case owner.Is(flow.If) && !c.isChoiceOfChecks(owner) && !dependsOnPlatform(owner.Test):
		held := map[bool]string{true: "never", false: "always"}[block == owner.Body]
		return fmt.Sprintf("`%s` on line %d %s held. Add such a case, or drop the branch", firstLine(owner.Test), line, held)
	}
	return ""
}

// causeAbove is for a statement that was not reached in a block that was.
func (c *checker) causeAbove(missed *flow.Node) string {
	block := missed.Parent
	if owner := block.Parent; owner.Is(flow.With) && slices.ContainsFunc(owner.Items, expectsError) ||
		owner.Is(flow.Function) && expectsError(owner.Parent) {
		return fmt.Sprintf("it comes after the error that line %d expects. Move it below that block", owner.Line())
	}
	before := block.Items[:slices.Index(block.Items, missed)]
	for _, s := range slices.Backward(before) {
		isPlatform := func(n *flow.Node) bool { return dependsOnPlatform(n.Test) }
		if !flow.Any(s.Own(flow.Return, flow.Jump), func(n *flow.Node) bool { return leaves(n, s) }) {
			continue
		} else if !c.isTest(c.fn) || s.Is(flow.Try) || c.hasCheck(s) || flow.Any(s.Own(flow.If), isPlatform) ||
			flow.Any(s.Own(flow.Call), skips) {
			return ""
		}
		return fmt.Sprintf("each time, the statement on line %d or one above it left first", s.Line())
	}
	return ""
}

// leaves reports whether a return or a jump goes out of a statement that it lies in.
func leaves(jump, statement *flow.Node) bool {
	if jump.Is(flow.Return) {
		return !statement.Is(flow.Function)
	}
	return !statement.Holds(jump.Around(flow.Loop, flow.Switch))
}

func expectsError(n *flow.Node) bool {
	if n.Is(flow.Assign) {
		n = n.Value
	}
	return n.Is(flow.Call) && (hasWord(n, "raises", "assertRaises", "assertRaisesRegex", "throws", "rejects") ||
		n.Called() == "expect" && hasWord(n.Statement().Value, "toThrow", "toThrowError", "throw"))
}

// isRaising reports whether a loop is there to run into an error.
func (c *checker) isRaising(loop *flow.Node) bool {
	return flow.Any(loop.Above(flow.With), func(with *flow.Node) bool { return slices.ContainsFunc(with.Items, expectsError) })
}

var denial = regexp.MustCompile(`\bnot\b|!=|\bassertNot|\bassertFalse|\.not[A-Z]|\(false\)|toBeFalsy`)

// checksAbsence reports whether a loop only looks for something that must not be there, beside other checks.
func (c *checker) checksAbsence(loop *flow.Node) bool {
	checks := c.checksIn(loop.Body)
	asksMore := func(check *flow.Node) bool { return !denial.MatchString(check.Source()) }
	return !slices.ContainsFunc(checks, asksMore) && slices.ContainsFunc(c.checks, c.wasEvaluated)
}

func (c *checker) wasEvaluated(check *flow.Node) bool { return c.at[check].reached() }

// isMeantToBeIdle reports whether a function is one for errors, or one that the test shows not to be called.
func (c *checker) isMeantToBeIdle(fn *flow.Node) bool {
	if fn.Var != nil && slices.ContainsFunc(fn.Var.Reads, func(read *flow.Node) bool { return c.missed(read.Statement()) }) {
		return true // its call is dead, and has the real cause
	}
	return c.implementations()[fn] != "" && slices.ContainsFunc(c.checks, c.wasEvaluated)
}

// isChoiceOfChecks reports whether an "if" picks between ways to check, of which the test has taken another.
func (c *checker) isChoiceOfChecks(choice *flow.Node) bool {
	for choice.Parent.Parent.Is(flow.If) && choice.Parent.Parent.Else == choice.Parent && len(choice.Parent.Items) == 1 {
		choice = choice.Parent.Parent
	}
	isRow := func(n *flow.Node) bool { return n.Var != nil && n.Var.Param != nil && !n.Var.Param.Has(flow.Self) }
	inLoop := c.fn.Holds(choice.Around(flow.Loop)) || flow.Any(choice.Test.All(flow.Name), isRow)
	return slices.ContainsFunc(c.checks, func(check *flow.Node) bool {
		return c.wasEvaluated(check) && (inLoop || choice.Holds(check))
	})
}

var platformWord = regexp.MustCompile(`(?i)version|platform|environ|windows|darwin|linux|pypy|cpython|support|avail|` +
	`^(hasattr|typeof|os|sys|process|py\d*|is_?win\w*)$`)

// dependsOnPlatform reports whether a condition goes by the system or by a setting, so that another run may go the
// other way. So does any that asks nothing of the test's own variables or calls.
func dependsOnPlatform(condition *flow.Node) bool {
	isOwn := func(n *flow.Node) bool {
		return n.Var.IsLocal() && !n.Var.Param.Has(flow.Self) || n.Is(flow.Call) && len(n.Items) > 0
	}
	return !flow.Any(condition.All(), isOwn) || flow.Any(condition.All(flow.Name, flow.Member, flow.Operate), func(n *flow.Node) bool {
		return platformWord.MatchString(n.Name)
	})
}
