// Package inject has what every instrumented build needs: a runtime package in the user's module, an import of it
// in each edited file, and a call of it at the start of each test. None of that adds a line to a file.
//
// Package instrument uses it for mutants, and package record for blind spots. Each brings its own runtime.
package inject

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Name starts every name that is added to the user's code. It is also the runtime's folder,
// which "./..." passes over for its underscore.
const Name = "_plumbline"

// Runtime returns the files of the runtime package in a module, by the user's paths.
// Config is the declarations that differ from build to build.
func Runtime(home load.Module, source []byte, config string) map[string][]byte {
	return map[string][]byte{
		filepath.Join(home.Dir, Name, "rt.go"):     source,
		filepath.Join(home.Dir, Name, "config.go"): []byte("package rt\n\n" + config),
	}
}

// Import returns the import of that package under a name.
func Import(home load.Module, as string) string { return fmt.Sprintf("%s %q", as, home.Path+"/"+Name) }

// Replace returns the edit that puts a text in the place of some source.
func Replace(f *load.File, from, to token.Pos, text string) mutant.Edit {
	return mutant.Edit{Start: f.Offset(from), End: f.Offset(to), Text: text}
}

// Apply returns a file's source with the edits, and with the imports on the line of its package clause.
func Apply(f *load.File, edits []mutant.Edit, imports ...string) []byte {
	clause := Replace(f, f.Syntax.Name.End(), f.Syntax.Name.End(), "")
	for _, spec := range imports {
		clause.Text += "; import " + spec
	}
	return mutant.Apply(f.Source, append(slices.Clip(edits), clause))
}

// TestHook returns the edits that make a test tell the runtime when it starts and ends.
// Asking for verbose output would do that too, but tests can see that flag.
//
//	func TestX(t *testing.T) {    =>    func TestX(t *testing.T) { rt.Test(t, 4, "TestX");
//	func ExampleX() {             =>    func ExampleX() { defer rt.Example(4)();
func TestHook(t load.Test, index int) (edits []mutant.Edit) {
	f, first := t.File, t.Decl.Body.Lbrace+1
	if t.Example {
		return []mutant.Edit{Replace(f, first, first, fmt.Sprintf(" defer %s.Example(%d)();", Name, index))}
	}
	parameter, handle := t.Decl.Type.Params.List[0], Name+"_t"
	if len(parameter.Names) == 0 || parameter.Names[0].Name == "_" {
		edits = append(edits, Replace(f, parameter.Pos(), parameter.Type.Pos(), handle+" "))
	} else {
		handle = parameter.Names[0].Name
	}
	return append(edits, Replace(f, first, first, fmt.Sprintf(" %s.Test(%s, %d, %q);", Name, handle, index, t.Name())))
}
