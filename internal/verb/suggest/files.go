package suggest

import (
	"context"
	"maps"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// suiteFiles are some test files of one suite.
type suiteFiles struct {
	*lang.Suite
	files layout.Variant
}

// bySuite sorts the test files among some files. It leaves out those whose runner cannot be told what to run.
func bySuite(ctx context.Context, e *engine.Engine, files layout.Variant) (all []suiteFiles) {
	tree := e.Layout.With(files)
	for _, file := range slices.Sorted(maps.Keys(files)) {
		s := e.SuiteOf(ctx, file)
		// No runner has been asked about a new file, and its name may not show that it has tests.
		mayHaveTests := e.Layout.IsTest(file) || !e.Layout.Has(file) && tree.RoleOf(file) != layout.Production
		if s == nil || !s.Selects() || !mayHaveTests {
			continue
		}
		at := slices.IndexFunc(all, func(other suiteFiles) bool { return other.Name == s.Name })
		if at < 0 {
			at, all = len(all), append(all, suiteFiles{s, layout.Variant{}})
		}
		all[at].files[file] = files[file]
	}
	return all
}

// selectFiles returns what to ask a runner for, to run the tests of some files.
func selectFiles(s *lang.Suite, tree *layout.Layout, files layout.Variant) (all runner.Selection) {
	for file := range files {
		one := s.SelectFile(tree, file)
		all.Files, all.Only = append(all.Files, one.Files...), append(all.Only, one.Only...)
	}
	slices.Sort(all.Files)
	slices.Sort(all.Only)
	return all
}
