package js

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/js/stubs"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

var conventions = lang.Conventions{
	ImplicitPrefix: "constructor",
	TestHandles:    []string{"t"},
	SnapshotSuffix: ".snap",
	Skip:           regexp.MustCompile(`(?i)skip|todo`),
	Hider:          regexp.MustCompile(`^(catch|return|continue|break|mock\w*|doMock|spyOn|stub|fails|failing)$`),
	Throw:          "throw",
	AbortingThrow:  `throw process.kill(process.pid, "SIGKILL"),`,
	EmptyResult:    regexp.MustCompile(`undefined|null|is not iterable`),
	UnknownName:    regexp.MustCompile(`is not defined|is not a function`),
}

func (*Language) Conventions() lang.Conventions          { return conventions }
func (*Language) StubWriter(s *stub.Set) stub.Writer     { return stub.Eager{Set: s, AddStubs: stubs.Add} }
func (*Language) ReturnNonZero(d *source.Decl) []byte    { return stubs.ReturnNonZero(d) }
func (*Language) NegateIf(d *source.Decl, at int) []byte { return stubs.NegateIf(d, at) }

// FocusMarks counts the marks in a file, which may be nil, that turn other tests off: it.only, fit or {only: true}.
func (*Language) FocusMarks(f *source.File) (count int) {
	if f == nil {
		return 0
	}
	for i := range f.Tokens {
		isMember := f.At(i) == "." && f.At(i+1) == "only"
		isOption := f.At(i) == "only" && f.At(i+1) == ":"
		isAlias := (f.At(i) == "fit" || f.At(i) == "fdescribe") && (f.At(i+1) == "(" || f.At(i+1) == ".")
		if isMember || isOption || isAlias {
			count++
		}
	}
	return count
}

// FailsOnPurpose reports whether a failure is an error that a test makes on some line only to give it to its own
// callback, as in done(ok ? null : new Error("wrong")).
func (*Language) FailsOnPurpose(test *source.Decl, line int, message string) bool {
	if !strings.HasPrefix(message, "Error:") {
		return false
	}
	f := test.File
	span := f.On(line, line+1)
	for i := span.From; i < span.To; i++ {
		if f.At(i) == "Error" && f.At(i+1) == "(" && slices.Contains(parametersOf(test), calleeAround(f, i)) {
			return true
		}
	}
	return false
}

// parametersOf returns the tokens in the parameter list of a test's function, which is the first that it holds.
func parametersOf(test *source.Decl) (words []string) {
	f := test.File
	for i := test.Span.From; i < test.Span.To; i++ {
		switch {
		case f.At(i) == "function":
			for i++; i < test.Span.To && f.At(i) != ")"; i++ {
				words = append(words, f.At(i))
			}
			return words
		case f.At(i) == "=>" && f.At(i-1) != ")":
			return []string{f.At(i - 1)}
		case f.At(i) == "=>":
			for i -= 2; i > test.Span.From && f.At(i) != "("; i-- {
				words = append(words, f.At(i))
			}
			return words
		}
	}
	return nil
}

// calleeAround returns the name before the parentheses that a token lies directly in, or "".
func calleeAround(f *source.File, at int) string {
	for depth := 0; at > 1; at-- {
		switch f.At(at) {
		case ")", "]", "}":
			depth++
		case "(", "[", "{":
			depth--
		}
		if depth < 0 {
			if f.At(at) != "(" || f.At(at-2) == "." || f.Tokens[at-1].Kind != source.Word {
				return ""
			}
			return f.At(at - 1)
		}
	}
	return ""
}
