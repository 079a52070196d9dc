package python

import (
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/python/stubs"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

var conventions = lang.Conventions{
	Receivers:      []string{"self", "cls"},
	ImplicitPrefix: "__",
	InheritsTests:  true,
	Skip:           regexp.MustCompile(`(?i)skip|xfail`),
	Hider:          regexp.MustCompile(`^(except|suppress|return|continue|break|patch|monkeypatch|mocker|expectedFailure)$`),
	Throw:          "raise",
	AbortingThrow:  `__import__("os")._exit(97); raise`,
	NotImplemented: "NotImplementedError",
	EmptyResult: regexp.MustCompile(
		`NoneType|out of range|KeyError|StopIteration|not enough values|is not iterable|not subscriptable`),
	UnknownName:    regexp.MustCompile(`is not defined|No module named|has no attribute`),
	MissingMember:  regexp.MustCompile(`'(\w+)' object has no attribute`),
	UnexpectedPass: regexp.MustCompile(`^(\[XPASS\(strict\)\]|unexpected success:)`),
}

func (*Language) Conventions() lang.Conventions          { return conventions }
func (*Language) StubWriter(s *stub.Set) stub.Writer     { return stub.Eager{Set: s, AddStubs: stubs.Add} }
func (*Language) ReturnNonZero(d *source.Decl) []byte    { return stubs.ReturnNonZero(d) }
func (*Language) NegateIf(d *source.Decl, at int) []byte { return stubs.NegateIf(d, at) }
