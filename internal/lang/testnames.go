package lang

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// WithoutParameters returns a test's name without the values of its table's row.
func WithoutParameters(test string) string {
	name, _, _ := strings.Cut(test, "[")
	return name
}

// IsCalled reports whether what a user wrote names a test or a subtest: in full or by its last parts,
// with or without its parameters.
func (s *Suite) IsCalled(test, written string) bool {
	if s.Traits().Subtests { // their names have underscores for spaces
		written = strings.ReplaceAll(written, " ", "_")
	}
	for _, name := range []string{test, WithoutParameters(test), strings.ReplaceAll(s.Short(test), " > ", " ")} {
		endsWithPart := func(separator string) bool { return strings.HasSuffix(separator+name, separator+written) }
		if slices.ContainsFunc([]string{".", "/", "::", " > "}, endsWithPart) {
			return true
		}
	}
	return false
}

// NameIn is [UsualName], but also right for a test that is named by its package.
func NameIn(tree *layout.Layout, test *source.Decl) string {
	if !ConventionsOf(test.File.Path).FolderIsPackage {
		return UsualName(test)
	}
	importPath, _ := tree.ImportPath(path.Dir(test.File.Path))
	return Of(test.File.Path).Runners()[0].NameOf(&Suite{Name: importPath}, test)
}

// NamesUsedBy returns the names in a test and in the test code that it depends on.
func NamesUsedBy(tree *layout.Layout, test *source.Decl) map[string]bool {
	used := map[string]bool{}
	for _, d := range tree.Closure(test) {
		f := d.File
		for i := d.Own().From; i < d.Own().To; i++ {
			// An import names much that this test does not use. It counts only for what an alias stands for.
			aliased := (f.At(i+1) == "as" || f.At(i+1) == ":") && used[f.At(i+2)]
			if d.Role == source.Import && !aliased {
				continue
			}
			for _, name := range f.Mentions(i) {
				used[name] = true
			}
		}
	}
	return used
}
