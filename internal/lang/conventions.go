package lang

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// Conventions are the habits of a language and of its test frameworks, as far as they help to read a change or a
// failure. Any field may be zero.
type Conventions struct {
	// FolderIsPackage is set if a folder's files share their declarations, in any order, and their tests run there.
	FolderIsPackage bool
	// EmbedDirective starts a comment that builds files into the program.
	EmbedDirective string
	// Receivers are the usual names of a method's own object.
	Receivers []string
	// ImplicitPrefix starts the name of a method that the language calls by itself, such as a constructor.
	ImplicitPrefix string

	// TestHandles are the usual names of the object that a runner passes to a test.
	TestHandles []string
	// ExamplePrefix starts the name of a test that is checked by its output, and that does not run if it names none.
	ExamplePrefix string
	// FuzzPrefix starts the name of a test that is written for generated inputs, and that a plain run gives a few.
	FuzzPrefix string
	// InheritsTests is set if a group can get tests from another one, with no sign of them in its own text.
	InheritsTests bool
	// ChecksInCleanup is set if a test's own body can register checks that run in its teardown.
	ChecksInCleanup bool
	// SnapshotSuffix ends the name of a file of expected values that gains lines with each new test.
	SnapshotSuffix string
	// Skip matches the text of a test that may skip itself.
	Skip *regexp.Regexp
	// Hider matches a word with which a test can catch a failure, leave early, or put a double in the place of code.
	Hider *regexp.Regexp

	// Throw is the word that throws. AbortingThrow can take its place, and ends the process whatever would catch it.
	Throw, AbortingThrow string
	// AbortStatement does the same, right after the token that opens a function's body.
	AbortStatement string
	// NotImplemented is the name of the error that a function without a real body throws.
	NotImplemented string

	// EmptyResult matches the message of a crash that comes of using a zero value, such as a stub returns.
	EmptyResult *regexp.Regexp
	// UnknownName matches the message for a name that is not declared.
	UnknownName *regexp.Regexp
	// MissingMember matches the message for a member that an object lacks. Its first group is the object's class.
	MissingMember *regexp.Regexp
	// UnexpectedPass matches the message for a test that passes, and is marked as one that fails.
	UnexpectedPass *regexp.Regexp
	// MockFunction matches a function of a library whose mocks fail a test from below the code under test.
	MockFunction *regexp.Regexp
	// ServerFunction matches a function of a library that runs a test's handlers on other threads.
	ServerFunction *regexp.Regexp
}

// IsImplicit reports whether a method is called by the language, and not by its name.
func (c Conventions) IsImplicit(method string) bool {
	return c.ImplicitPrefix != "" && strings.HasPrefix(method, c.ImplicitPrefix)
}

// ConventionsOf returns those of a file's language. They are zero if it has none.
func ConventionsOf(file string) Conventions { return conventions(Of(file)) }

// Conventions returns those of the suite's language.
func (s *Suite) Conventions() Conventions { return conventions(s.Language()) }

func conventions(l Language) Conventions {
	if l == nil {
		return Conventions{}
	}
	return l.Conventions()
}

// anyConventions reports whether a condition holds for some language. It is for text whose language is not known,
// such as a failure that the user's own command reports.
func anyConventions(holds func(Conventions) bool) bool {
	return slices.ContainsFunc(languages, func(l Language) bool { return holds(l.Conventions()) })
}

func matches(pattern *regexp.Regexp, text string) bool {
	return pattern != nil && pattern.MatchString(text)
}

func hasPrefix(text, prefix string) bool { return prefix != "" && strings.HasPrefix(text, prefix) }

// IsForeign reports whether a file is code in a language that has no outline and no runner here.
func IsForeign(file string) bool { return source.LanguageOf(file) != source.Data && Of(file) == nil }

// IsExample reports whether a test of this name is checked by its output.
func (c Conventions) IsExample(name string) bool { return hasPrefix(name, c.ExamplePrefix) }

// IsGeneral reports whether a test of this name is written to show the code or to explore it, and not for one change.
func (c Conventions) IsGeneral(name string) bool {
	return c.IsExample(name) || hasPrefix(name, c.FuzzPrefix)
}

// IsExample reports whether a declared test is checked by its output.
func IsExample(test *source.Decl) bool { return ConventionsOf(test.File.Path).IsExample(test.Name) }

// MayHideFailure reports whether a word in a test can keep a failure from it.
func (c Conventions) MayHideFailure(word string) bool {
	return matches(c.Skip, word) || matches(c.Hider, word)
}

// IsEmbedDirective reports whether a string token is a comment that builds files into the program.
func (c Conventions) IsEmbedDirective(t source.Token) bool {
	return hasPrefix(t.Value(), c.EmbedDirective)
}

// IsTestHandle reports whether a name is usual for the object that a runner passes to a test.
func IsTestHandle(name string) bool {
	return anyConventions(func(c Conventions) bool { return slices.Contains(c.TestHandles, name) })
}

// IsReceiver reports whether a name is usual for a method's own object.
func IsReceiver(name string) bool {
	return anyConventions(func(c Conventions) bool { return slices.Contains(c.Receivers, name) })
}

// IsSnapshot reports whether a file holds expected values, and gains lines with each new test.
func IsSnapshot(file string) bool {
	return anyConventions(func(c Conventions) bool {
		return c.SnapshotSuffix != "" && strings.HasSuffix(file, c.SnapshotSuffix)
	})
}

// MaySkip reports whether a test's text looks as if it could skip itself.
func MaySkip(test *source.Decl) bool {
	return anyConventions(func(c Conventions) bool { return matches(c.Skip, test.Text()) })
}

// ThrowOn returns the index of the word that throws on a line of a file. The file may be nil.
func ThrowOn(f *source.File, line int) (at int, found bool) {
	if f == nil {
		return 0, false
	}
	span, word := f.On(line, line+1), ConventionsOf(f.Path).Throw
	at = slices.IndexFunc(f.Tokens[span.From:span.To], func(t source.Token) bool { return t.Text == word })
	return span.From + at, at >= 0
}

// ThrowsAlways reports whether a line throws, and neither it nor the line before has a condition or calls the
// throw unexpected.
func ThrowsAlways(f *source.File, line int) bool {
	if _, throws := ThrowOn(f, line); !throws {
		return false
	}
	span := f.On(line-1, line+1)
	signs := []string{"if", "else", "default", "unexpected", "implemented", ConventionsOf(f.Path).NotImplemented}
	isSign := func(word string) bool { return slices.Contains(signs, word) }
	return !slices.ContainsFunc(source.Words(f.Source(span.From, span.To)), isSign)
}

// AbortAtThrow returns the variant that ends the process where a line of a file throws, or nil if it does not throw.
func AbortAtThrow(f *source.File, line int) layout.Variant {
	at, found := ThrowOn(f, line)
	if !found {
		return nil
	}
	return layout.Variant{f.Path: stub.Edit(f).Replace(at, at+1, ConventionsOf(f.Path).AbortingThrow).Bytes()}
}

// AbortAtEntry returns the variant that ends the process when a function is called, or nil if there is none.
func AbortAtEntry(function *source.Decl) layout.Variant {
	f := function.File
	statement := ConventionsOf(f.Path).AbortStatement
	if statement == "" || !function.Func || function.Body == 0 {
		return nil
	}
	return layout.Variant{f.Path: stub.Edit(f).InsertAfter(function.Body, statement).Bytes()}
}
