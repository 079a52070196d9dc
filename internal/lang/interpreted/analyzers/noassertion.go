package analyzers

import (
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
)

// findTestsWithNoAssertion finds the tests that work something out, and check nothing:
//
//	def test_total(): total([2, 3]) == 6
//
// These languages report errors by raising them, so a test that only shows that a call goes through is a fair one.
func findTestsWithNoAssertion(pass *lang.Pass) error {
	p := pass.Facts.(*program)
	for test := range nodesIn(p.tests, flow.Function) {
		if !p.isTest(test) || isOff(test) || p.mayFail(test) || p.hasOtherPurpose(test) {
			continue
		}
		if advice := p.whatIsUnchecked(test); advice != "" {
			head, title := p.headOf(test), p.titleOf(test)
			d := diagnosticAt(head, title, title+" cannot fail, except by a crash or a hang. "+advice)
			d.Tests = p.namesOf(test)
			pass.Report(d)
		}
	}
	return nil
}

// mayCheck matches the names of functions that may be there to fail a test.
var mayCheck = regexp.MustCompile(`(?i)^_*(assert|expect|check|verify|validate|ensure|must|should|require|compare|` +
	`match|test|run_?test|plan$|done$|wait|benchmark|bench$|(get|find)(All)?By)|snapshot|raises|throws|lint|` +
	`^(catch_warnings|simplefilter|filterwarnings)$`)

// mayFail reports whether a function of the tests, or anything that it uses there, may be able to fail a test.
func (p *program) mayFail(fn *flow.Node) bool {
	may, known := p.failing[fn]
	if known || fn == nil {
		return may
	}
	p.failing[fn] = false // for one that calls itself
	p.failing[fn] = flow.Any(fn.All(), func(n *flow.Node) bool {
		switch {
		case p.isAssertion(n):
			return n.Statement().Parent != fn.Body || !p.isConstantCheck(n.Statement())
		case n.Is(flow.Param):
			return p.mayFail(p.Fixture(n))
		case n.Is(flow.Name, flow.Member):
			return slices.ContainsFunc(p.Values(n), func(v flow.Value) bool {
				return v.Node.Is(flow.Function, flow.Class) && v.Node.File.IsTest && !v.Declared && p.mayFail(v.Node)
			})
		case n.Is(flow.Call):
			return mayCheck.MatchString(n.Called()) || p.isUnknownHelper(n) || p.mayBeMatcher(n)
		}
		return n.Is(flow.Raise)
	})
	return p.failing[fn]
}

// isUnknownHelper reports whether a call is of a test's own method or parameter, whose code is not to be seen.
func (p *program) isUnknownHelper(call *flow.Node) bool {
	callee, root := call.Value, rootOf(call)
	isGiven := root.Var != nil && root.Var.Param != nil && root.Name != "monkeypatch"
	return (isGiven || root.Name == "this") && (callee == root || callee.Value == root) && len(p.Callees(call)) == 0
}

// mayBeMatcher reports whether a call has the form that(x).is(y), with a function of another package.
func (p *program) mayBeMatcher(call *flow.Node) bool {
	subject := call.Value.Operand()
	isOutside := func(v flow.Value) bool { return v.Kind == flow.External }
	return subject.Is(flow.Call) && !p.isAssertion(subject) && rootOf(subject).Var != nil &&
		slices.ContainsFunc(p.Values(subject.Value), isOutside)
}

// saysSo matches the name, the title or a comment of a test whose point is that nothing goes wrong.
var saysSo = regexp.MustCompile(`(?i)(n[o']t|nt|no|never|without)[ _-]*(\w+[ _])?(raise|rais|throw|crash|fail|error|` +
	`exception|blow|break|hang|die|warn|leak|explod|complain|reject|choke|barf)|smoke|placeholder|(stub|empty|dummy)[ _]test|` +
	`crash|segfault|deadlock|hang|` +
	`race|recursion|overflow|leak|compile|\btyp(e|ing)s?\b|_typ(e|ing)|@ts-|type: *ignore|regression|issue|bug|` +
	`coverage|sanity|success|succeed|accept|allow|tolerat|ignore|graceful|safe|\bvalid|_valid|perf|speed`)

// plainDecorators do not check anything for the test.
var plainDecorators = []string{
	"parametrize", "patch", "asyncio", "anyio", "django_db", "skipif", "skipIf", "skipUnless",
}

// hasOtherPurpose reports whether a test says that it is about crashes or types, waits for a signal from the code,
// always skips, or may be checked by something around it.
func (p *program) hasOtherPurpose(test *flow.Node) bool {
	isOdd := func(d *flow.Node) bool { return !hasWord(d, plainDecorators...) }
	waits := func(n *flow.Node) bool { return skips(n) || n.Has(flow.New) && n.Called() == "Promise" }
	takesCallback := !p.isPython() && len(test.Items) > 0 && test.Items[0].Name == "done"
	if takesCallback || slices.ContainsFunc(test.Decorators, isOdd) || flow.Any(test.All(flow.Call), waits) {
		return true
	}
	return p.hasCheckingTeardown(test) || declaresType.MatchString(test.Source()) || saysSo.MatchString(p.wordsAbout(test))
}

var (
	remark       = regexp.MustCompile(`(?s)""".*?"""|(#|//)[^\n]*|/\*.*?\*/`)
	declaresType = regexp.MustCompile(`(?m)^\s*type \w+ =|\bsatisfies\b|@ts-expect-error|expectTypeOf|assertType`)
)

// wordsAbout returns a test's title, its docstring and its comments.
func (p *program) wordsAbout(test *flow.Node) string {
	words := p.titleOf(test)
	for _, found := range remark.FindAllString(test.Source(), -1) {
		words += "\n" + found
	}
	return words
}

func (p *program) hasCheckingTeardown(test *flow.Node) bool {
	var hooks []*flow.Node
	if class := test.Owner(); class != nil {
		for _, name := range []string{"tearDown", "teardown_method", "asyncTearDown"} {
			hooks = append(hooks, functionsOf(p.Members(p.Values(class), name), inTests)...)
		}
	}
	for call := range test.File.Nodes(flow.Call) {
		if call.Called() == "afterEach" && call.Statement().Parent.Holds(test) {
			hooks = append(hooks, call)
		}
	}
	return slices.ContainsFunc(hooks, func(hook *flow.Node) bool { return len(p.checksIn(hook)) > 0 })
}

// whatIsUnchecked says what a test works out for nothing, or returns "" if there is no sign that it means to check.
func (p *program) whatIsUnchecked(test *flow.Node) string {
	statements := test.Body.Statements()
	if n := flow.Find(test.OwnCode(flow.Do), isBareComparison); n != nil {
		return "The comparison `" + firstLine(n.Value) + "` is dropped. Assert it."
	} else if at := slices.IndexFunc(statements, p.isConstantCheck); at >= 0 {
		if len(statements) == 1 && remark.MatchString(test.Source()) { // it says why there is nothing to do
			return ""
		}
		return "`" + firstLine(statements[at]) + "` always holds. Check what the test computes."
	} else if len(statements) == 0 {
		return ""
	}
	var last *flow.Node // the last call, apart from those that print
	for call := range test.Body.OwnCode(flow.Call) {
		if !isPrinting(call) && !flow.Any(call.Ancestors(flow.Call), isPrinting) || len(p.Callees(call)) > 0 {
			if last == nil || call.End > last.End {
				last = call
			}
		}
	}
	if last == nil || !p.dropsResult(last) {
		return ""
	}
	return "Check what `" + firstLine(last.Value) + "` returns."
}

func isBareComparison(statement *flow.Node) bool {
	value := statement.Value
	if value.Has(flow.Tuple) && len(value.Items) == 2 && value.Items[1].Is(flow.Text) { // with its message
		value = value.Items[0]
	}
	return statement.Is(flow.Do) && value.Is(flow.Compare)
}

// acceptsInput matches the names of functions that a test may call only to see that they take an input.
var acceptsInput = regexp.MustCompile(`(?i)parse|load|decode|valid|compile|read|open|run|exec|create|from|build|main|init`)

func isSmokeTest(call *flow.Node) bool {
	return acceptsInput.MatchString(call.Called()) || !flow.Any(call.All(flow.Call), func(n *flow.Node) bool {
		return len(n.Items) > 0
	})
}

// dropsResult reports whether a call gives a value that the test only keeps, prints or drops.
func (p *program) dropsResult(call *flow.Node) bool {
	use, callees := awaited(call).Parent, functionsOf(p.Callees(call), inProduct)
	gives := slices.ContainsFunc(callees, returnsValue)
	if use.Is(flow.Assign) && use.Target.Is(flow.Name) && use.Target.Var != nil && use.Target.Name[0] != '_' {
		isUsed := func(read *flow.Node) bool { return !flow.Any(read.Ancestors(flow.Call), isPrinting) }
		isMethod := call.Value.Is(flow.Member) && len(p.Values(call.Value)) == 0
		return (gives || isMethod) && use.Type == nil && !slices.ContainsFunc(use.Target.Var.Reads, isUsed)
	}
	return gives && (isPrinting(use) || use.Is(flow.Do) && !isSmokeTest(call) && !slices.ContainsFunc(callees, hasEffect))
}

// hasEffect reports whether a function is worth calling for more than its result.
func hasEffect(fn *flow.Node) bool {
	return flow.Any(fn.OwnCode(flow.Do), func(s *flow.Node) bool {
		changed := s.Value.Target
		if changed == nil {
			changed = s.Value
		}
		root := rootOf(changed)
		return changed != root && (!root.Var.IsLocal() || root.Var.Param != nil)
	})
}

func returnsValue(fn *flow.Node) bool {
	return flow.Any(fn.OwnCode(flow.Return), func(r *flow.Node) bool {
		return r.Value != nil && !isConstant(r.Value, "null") && r.Value.Name != "self" && r.Value.Name != "this"
	})
}
