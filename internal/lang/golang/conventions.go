package golang

import (
	"regexp"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/stubs"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// abortingPanic panics on another goroutine first, where nothing can recover.
const abortingPanic = `func() { go panic("reached"); select {} }(); panic`

var conventions = lang.Conventions{
	FolderIsPackage: true,
	EmbedDirective:  "//go:embed",
	TestHandles:     []string{"t", "tb"},
	FuzzPrefix:      "Fuzz",
	ExamplePrefix:   "Example",
	ChecksInCleanup: true,
	Skip:            regexp.MustCompile(`(?i)skip`),
	Hider:           regexp.MustCompile(`^(recover|return|continue|break)$`),
	Throw:           "panic",
	AbortingThrow:   abortingPanic,
	AbortStatement:  abortingPanic + `("");`,
	EmptyResult:     regexp.MustCompile(`nil (pointer|map)|out of range`),
	MockFunction:    regexp.MustCompile(`mock`),
	ServerFunction:  regexp.MustCompile(`^net/|grpc`),
}

func (Language) Conventions() lang.Conventions          { return conventions }
func (Language) StubWriter(s *stub.Set) stub.Writer     { return stubs.NewWriter(s) }
func (Language) ReturnNonZero(d *source.Decl) []byte    { return stubs.ReturnNonZero(d) }
func (Language) NegateIf(d *source.Decl, at int) []byte { return stubs.NegateIf(d, at) }
func (Language) IsModuleFile(file string) bool          { return stubs.IsModuleFile(file) }

func (Language) MergeModuleFile(now *layout.Layout, file string, old []byte, preferOld bool) []byte {
	return stubs.MergeModuleFile(now, file, old, preferOld)
}
