package js

import (
	"context"
	"path/filepath"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var (
	_ lang.VariantSearcher = (*Language)(nil)
	_ interpreted.Searcher = (*Tool)(nil)
)

func (l *Language) SearchVariants(
	ctx context.Context, env *lang.Env, variants []layout.Variant, effort int,
) ([]mutant.Evidence, error) {
	return interpreted.SearchVariants(ctx, env, l, dialect{}, variants, effort)
}

// RecordCalls has nothing to do, since the search's own program replays the tests.
func (t *Tool) RecordCalls(context.Context, *interpreted.Search) error { return nil }

// SearchSpec starts node with the variables of the test script, but without the runner or its loaders.
func (t *Tool) SearchSpec(s *interpreted.Search) (proc.Spec, error) {
	program := report.ShellWord(filepath.Join(s.Launch.Programs, "search.cjs"))
	c := Command{Script: t.command.Script, Settings: t.command.Settings, Args: []string{"--no-warnings", program}}
	node := *t
	node.program = ""
	return node.spec(s.Launch.Copy, s.Launch.Launch, c.withSettings([]string{"NODE_OPTIONS="}))
}
