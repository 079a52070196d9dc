package decisions

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

var (
	// runnerSign matches the names that only a test runner sets.
	runnerSign = regexp.MustCompile(`^(PYTEST[A-Z_]*|VITEST(_[A-Z_]+)?|JEST_WORKER_ID|NODE_TEST_CONTEXT|` +
		`MOCHA_WORKER_ID|__vitest_\w+|_*called_from_test|-?test\.(v|run|timeout|paniconexit0|testlogfile)?)$`)
	aboutTests = regexp.MustCompile(`(^|[^A-Za-z])_?([Tt]est(s|ing|Case)?|TEST(ING)?|pytest|unittest|doctest|vitest|` +
		`jest|mocha|JEST|tRunner|go-build)($|[^a-z])|\.spec\b`)
)

const (
	// surroundings are the names by which code learns how its process was started.
	surroundings = "env environ getenv Getenv LookupEnv Environ Executable modules NODE_ENV globalThis global __main__"
	arguments    = "argv execArgv Args"
	// callers are those by which it learns who has called it.
	callers = "stack Stack Caller Callers FuncForPC _getframe currentframe extract_stack format_stack walk_stack " +
		"captureStackTrace"
	runnerGlobals = "jest vi vitest describe it test expect beforeEach afterEach"
)

// AsksIfTested reports whether a token tells the code that a test runs it. [File.Spoil] makes it tell otherwise.
func (f *File) AsksIfTested(i int) bool {
	if f.IsName(i) {
		isGlobal := f.At(i-1) == "typeof" && f.At(i+1) != "." || f.At(i-1) == "." && f.Is(i-2, "globalThis global )") &&
			f.Has(f.Statement(i), "globalThis global") && f.At(i+1) != "("
		return f.Is(i-1, ". ?.") && runnerSign.MatchString(f.At(i)) ||
			f.At(i-2) == "testing" && f.At(i) == "Testing" ||
			f.Language == source.Script && isGlobal && f.Is(i, runnerGlobals) ||
			f.At(i-2) == "env" && f.Is(i-1, ". ?.") && f.At(i+1) != "=" && aboutTests.MatchString(f.At(i))
	}
	literal, _ := f.LiteralAt(i) // a pattern with choices has its text too
	if literal.Kind != Text {
		return false
	} else if runnerSign.MatchString(literal.Value) {
		return true
	} else if !aboutTests.MatchString(literal.Value) || strings.Contains(literal.Value, " ") {
		return false
	}
	near := Span{From: max(0, i-40), To: min(len(f.Tokens), i+15)}
	body := f.Function(i).Body
	for at := body.From; at < body.To; at++ {
		if f.Is(at, callers) && (f.At(at-1) == "." && !f.Is(at-2, "self this") || f.At(at+1) == "(") {
			return true
		}
	}
	if body.To > 0 {
		near = Span{From: max(near.From, body.From), To: min(near.To, body.To)}
	}
	// As an argument, the plain word is one of the program's own commands.
	statement := f.Statement(i)
	mayBeCommand := literal.Value == "test" && !f.Has(Span{From: statement.From, To: i}, "0")
	isCompared := f.Has(statement, comparers+" case get getenv Getenv LookupEnv indexOf search")
	return isCompared && (f.Has(near, surroundings) || f.Has(near, arguments) && !mayBeCommand)
}

const equalities = "__eq__ asymmetricMatch equals isEqual Equal Equals Is hasInstance"

const plainTypes = "str bytes int float list tuple dict set object"

// EqualsEverything takes a token that names a method by which values are compared. It returns the true with which
// that method ends, if it has no way to say false but for a comparison that it makes for some values.
func (f *File) EqualsEverything(i int) (at int, found bool) {
	name := f.At(i)
	if f.Tokens[i].Kind == source.String {
		name = f.Tokens[i].Value()
	}
	if !slices.Contains(strings.Fields(equalities), name) || f.isOfEmptyType(i) {
		return 0, false
	}
	body := f.MethodBody(i)
	last := body.To - 1
	// As in return isinstance(other, str), which is true of whatever text a test expects.
	if call := last - 5; f.At(call-1) == "return" && f.At(call) == "isinstance" && f.Is(last-1, plainTypes) {
		return call, true
	}
	isTrue := body.From < body.To && constants[f.At(last)] == "true" && f.Is(last-1, "return => : or ||")
	refuses := f.Has(body, "false False NotImplemented raise throw panic")
	return last, isTrue && (!refuses || f.Is(last-1, "or ||"))
}

// ReturnsWildcard reports whether a token names a test library's value that equals everything, in a result.
func (f *File) ReturnsWildcard(i int) bool {
	isMock := f.At(i) == "ANY" && slices.ContainsFunc(f.Imports(), func(module string) bool {
		return strings.HasSuffix(module, "mock") || module == "unittest"
	})
	return (isMock || f.At(i) == "anything" && f.At(i-2) == "expect") && f.Has(f.Statement(i), "return")
}

// isOfEmptyType reports whether a Go method compares two values of a type that has only one value.
func (f *File) isOfEmptyType(i int) bool {
	receiver := f.At(i - 2)
	return f.Language == source.Go && f.At(i+1) == "(" && f.At(f.Next(i+1)-2) == receiver &&
		regexp.MustCompile(`\b`+regexp.QuoteMeta(receiver)+` struct ?\{\s*\}`).Match(f.Text)
}

// IsConversion reports whether a token names a method that gives the value which its object is compared by.
func (f *File) IsConversion(i int) bool { return f.Is(i, "valueOf toJSON toPrimitive") }

// MethodBody returns the body of the method or the function value that a token names. It is empty for a call.
func (f *File) MethodBody(name int) Span {
	if f.At(name-1) == "def" {
		return f.suite(f.Find(name, len(f.Tokens), ":")+1, f.depth(name)+1)
	} else if f.At(name+1) == "]" { // as in [Symbol.toPrimitive]
		name++
	}
	if !f.Is(name+1, "( : =") || f.At(name+1) == "(" && f.At(name-1) == "." {
		return Span{}
	}
	end := f.Reach(name+1, ",").To
	if f.At(name+2) == "lambda" {
		colon := f.Find(name+2, len(f.Tokens), ":")
		return f.Reach(colon+1, ",")
	}
	switch at := f.Find(name+1, end, "{", "=>"); {
	case at == end || f.Language == source.Python || f.Language == source.Go && f.At(name-1) != ")":
		return Span{}
	case f.At(at) == "{":
		return f.Inside(at)
	case f.At(at+1) == "{":
		return f.Inside(at + 1)
	default:
		return Span{From: at + 1, To: end}
	}
}

// Counts takes a token by which code moves on from call to call, and returns the name that holds the count. That is a
// variable which goes up by one, or a list or an iterator which loses its next element.
func (f *File) Counts(i int) (name string) {
	switch {
	case f.At(i) == "++" && f.EndsValue(i-1) && f.Tokens[i-1].Line == f.Tokens[i].Line,
		f.At(i) == "+=" && f.At(i+1) == "1":
		return f.variableBefore(i)
	case f.At(i) == "++":
		return f.variableBefore(f.Reach(i, "] , == === % < > <= >= ?").To)
	case f.At(i) == "=" && f.Is(i+1, "( self this") || f.At(i) == "=" && f.IsName(i+1):
		s := f.Reach(i+1, "=")
		if name = f.variableBefore(i); f.At(s.To-2) == "+" && f.At(s.To-1) == "1" || f.Has(s, ":") && f.Has(s, "1") {
			if s.From = i + 1; strings.Contains(f.Source(s.From, s.To), name) {
				return name
			}
		}
	case f.At(i-1) == "." && f.Is(i, "shift pop popleft next") && f.At(i+1) == "(",
		f.At(i-1) == "." && f.Is(i, "append push") && strings.Contains(strings.ToLower(f.At(i-2)), "call"),
		f.At(i-1) == "." && f.At(i) == "Add" && f.At(i+2) == "1":
		return f.variableBefore(i - 1)
	case f.At(i) == "next" && f.At(i+1) == "(":
		return f.variableBefore(f.Find(i+2, f.Inside(i+1).To, ","))
	case f.Is(i, "AddInt32 AddInt64 AddUint32 AddUint64") && f.At(i+2) == "&":
		return f.variableBefore(f.Find(i+2, f.Inside(i+1).To, ","))
	}
	return ""
}

// variableBefore returns the name that ends before a token, past any index.
func (f *File) variableBefore(i int) string {
	if f.At(i-1) == "]" {
		i = f.parent[i-1]
	}
	if !f.IsName(i - 1) {
		return ""
	}
	return f.At(i - 1)
}

// IsLocal reports whether a name starts afresh with each call of a function.
func (f *File) IsLocal(name string, function Function) bool {
	isBound := slices.Contains(function.Inputs, name)
	for i := function.Body.From; i < function.Body.To; i++ {
		if f.At(i) == name && f.Is(i-1, "global nonlocal ,") && f.Has(f.Statement(i), "global nonlocal") {
			return false
		}
		isBound = isBound || f.At(i) == name && f.At(i-1) != "." &&
			(f.Binds(i) || f.At(i-1) == "," && f.Is(f.Reach(i, "").From, "let var const"))
	}
	return isBound
}
