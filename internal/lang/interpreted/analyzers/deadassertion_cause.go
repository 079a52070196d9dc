package analyzers

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// causeOf says why a statement was not reached, though the one around it was; or "" if that is as it should be.
func (c *checkingFunc) causeOf(missed *flow.Node) string {
	block := missed.Parent
	owner, line := block.Parent, block.Parent.Line()
	switch {
	case !c.missed(block.Items[0]):
		return c.causeAbove(missed)
	case c.onlyFails(block) || block == owner.Else && !owner.Is(flow.If):
	case owner.Is(flow.Loop) && !c.mayHaveNoRound(owner):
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
func (c *checkingFunc) causeAbove(missed *flow.Node) string {
	block := missed.Parent
	if owner := block.Parent; expectsErrorInside(owner) {
		const format = "it comes after the error that line %d expects. Move it below that block, or delete it"
		return fmt.Sprintf(format, owner.Line())
	}
	before := block.Items[:slices.Index(block.Items, missed)]
	for _, s := range slices.Backward(before) {
		isPlatform := func(n *flow.Node) bool { return dependsOnPlatform(n.Test) }
		if !flow.Any(s.OwnCode(flow.Return, flow.Jump), func(n *flow.Node) bool { return leaves(n, s) }) {
			continue
		} else if !c.isTest(c.fn) || s.Is(flow.Try) || c.hasCheck(s) || flow.Any(s.OwnCode(flow.If), isPlatform) ||
			flow.Any(s.OwnCode(flow.Call), skips) {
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
	return !statement.Holds(jump.Enclosing(flow.Loop, flow.Switch))
}

func expectsError(n *flow.Node) bool {
	if n.Is(flow.Assign) {
		n = n.Value
	}
	return n.Is(flow.Call) && (hasWord(n, "raises", "assertRaises", "assertRaisesRegex", "throws", "rejects") ||
		n.Called() == "expect" && hasWord(n.Statement().Value, "toThrow", "toThrowError", "throw"))
}

// expectsErrorInside reports whether a with statement or a function is there to run into an error.
func expectsErrorInside(n *flow.Node) bool {
	return n.Is(flow.With) && slices.ContainsFunc(n.Items, expectsError) || n.Is(flow.Function) && expectsError(n.Parent)
}

var denial = regexp.MustCompile(`\bnot\b|!=|\bassertNot|\bassertFalse|\.not[A-Z]|\(false\)|toBeFalsy`)

// mayHaveNoRound reports whether a loop waits for something, is there to run into an error,
// or only looks for something that must not be there, beside other checks.
func (c *checkingFunc) mayHaveNoRound(loop *flow.Node) bool {
	asksMore := func(check *flow.Node) bool { return !denial.MatchString(check.Source()) }
	return loop.Target == nil && loop.Items == nil || flow.Any(loop.Ancestors(), expectsErrorInside) ||
		!slices.ContainsFunc(c.checksIn(loop.Body), asksMore) && slices.ContainsFunc(c.checks, c.wasEvaluated)
}

func (c *checkingFunc) wasEvaluated(check *flow.Node) bool { return c.at[check].reached() }

// isMeantToBeIdle reports whether a function is one for errors, or one that the test shows not to be called.
func (c *checkingFunc) isMeantToBeIdle(fn *flow.Node) bool {
	isDead := func(read *flow.Node) bool { return c.missed(read.Statement()) }
	if fn.Var != nil && slices.ContainsFunc(fn.Var.Reads, isDead) {
		return true // its call is dead, and has the real cause
	}
	isAboutTypes := declaresType.MatchString(c.fn.Source()) // such a test has code that is only there to be compiled
	return (isAboutTypes || c.implementations()[fn] != "" && !isCallback(fn)) &&
		slices.ContainsFunc(c.checks, c.wasEvaluated)
}

// isChoiceOfChecks reports whether an "if" picks between ways to check, of which the test has taken another.
func (c *checkingFunc) isChoiceOfChecks(choice *flow.Node) bool {
	for choice.Parent.Parent.Is(flow.If) && choice.Parent.Parent.Else == choice.Parent && len(choice.Parent.Items) == 1 {
		choice = choice.Parent.Parent
	}
	isRow := func(n *flow.Node) bool { return n.Var != nil && n.Var.Param != nil && !n.Var.Param.Has(flow.Self) }
	inLoop := c.fn.Holds(choice.Enclosing(flow.Loop)) || flow.Any(choice.Test.All(flow.Name), isRow)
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
	isAbout := func(code *flow.Node) bool {
		return flow.Any(code.All(flow.Name, flow.Member, flow.Operate), func(n *flow.Node) bool {
			return platformWord.MatchString(n.Name)
		})
	}
	holdsSuch := func(n *flow.Node) bool { return n.Var.IsLocal() && slices.ContainsFunc(sourcesOf(n), isAbout) }
	return !flow.Any(condition.All(), isOwn) || isAbout(condition) || flow.Any(condition.All(flow.Name), holdsSuch)
}
