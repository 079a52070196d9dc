package js

import (
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/js/stubs"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

var conventions = lang.Conventions{
	TestHandles:    []string{"t"},
	SnapshotSuffix: ".snap",
	Skip:           regexp.MustCompile(`(?i)skip|todo`),
	Throw:          "throw",
	AbortingThrow:  `throw process.kill(process.pid, "SIGKILL"),`,
	EmptyResult:    regexp.MustCompile(`undefined|null|is not iterable`),
	UnknownName:    regexp.MustCompile(`is not defined|is not a function`),
}

func (*Language) Conventions() lang.Conventions          { return conventions }
func (*Language) StubWriter(s *stub.Set) stub.Writer     { return stub.Eager{Set: s, AddStubs: stubs.Add} }
func (*Language) ReturnNonZero(d *source.Decl) []byte    { return stubs.ReturnNonZero(d) }
func (*Language) NegateIf(d *source.Decl, at int) []byte { return stubs.NegateIf(d, at) }
