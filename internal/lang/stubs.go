package lang

import (
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// A Stubber writes stubs of the names that old code lacks, so that new tests can run on it.
type Stubber interface {
	// StubWriter returns the writer for the language's files in a set.
	StubWriter(*stub.Set) stub.Writer
	// ReturnNonZero returns a function's file, edited so that the function returns something else than its stub would.
	// It is nil for a function that returns nothing.
	ReturnNonZero(function *source.Decl) []byte
	// NegateIf returns a declaration's file with the condition negated that follows the "if" at a token; or nil.
	NegateIf(d *source.Decl, at int) []byte
}

// NewStubs starts the stubs that the suite needs to run on a variant of the new code. Old is where the variant's old
// lines come from. A compiled suite gets those of the compiled languages, and any other suite those of the rest.
func (s *Suite) NewStubs(v layout.Variant, now, old *layout.Layout) *stub.Set {
	set := stub.NewSet(v, now, old)
	for _, l := range languages {
		if l.Compiled() == s.Compiled() {
			set.AddWriter(l.Syntax(), l.StubWriter(set))
		}
	}
	return set
}

// A ModuleMerger is a language that builds each variant of the code with the versions that its module files name.
// Other languages run every variant with the dependencies that are installed.
type ModuleMerger interface {
	// IsModuleFile reports whether a file lists dependencies.
	IsModuleFile(file string) bool
	// MergeModuleFile returns a module file with the requirements of its old and its present text, or nil to leave it.
	// Where both have one, preferOld says whose version counts.
	MergeModuleFile(now *layout.Layout, file string, old []byte, preferOld bool) []byte
}

// ModuleMergerOf returns the language that a module file belongs to, or nil for any other file.
func ModuleMergerOf(file string) ModuleMerger {
	for _, l := range languages {
		if merger, ok := l.(ModuleMerger); ok && merger.IsModuleFile(file) {
			return merger
		}
	}
	return nil
}
