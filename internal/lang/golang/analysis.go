package golang

import (
	"context"
	"go/token"
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config/ignore"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/analyzers"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/explain"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Analysis implements [lang.AnalysisProvider].
func (Language) Analysis() lang.Analysis { return analysis{} }

// analysis chooses the projects for package analyzers.
type analysis struct{}

func (analysis) Analyzers() []*lang.Analyzer { return analyzers.Table }

func (analysis) Analyze(ctx context.Context, s *lang.Scope, chosen []*lang.Analyzer) error {
	projects, err := Projects(s.Env)
	isRecorded := chosen[0].Needs == lang.RecordedRun
	switch {
	case isRecorded && s.Files != nil: // check's baseline reports a module that cannot be used
		return analyzers.Record(ctx, s, chosen, projectsWith(s.Env, s.Files...))
	case isRecorded && (len(s.Patterns) > 0 || len(projects) == 0 && err == nil):
		here, err := load.Locate(ctx, s.Keeper, s.Dir)
		if err != nil {
			return err
		}
		here.BuildArgs = buildArgs(s.Tags, s.Race)
		return analyzers.RecordOnly(ctx, s, chosen, here)
	case err != nil:
		return err
	case isRecorded:
		return analyzers.Record(ctx, s, chosen, projects)
	}
	if len(projects) == 0 {
		s.NotCheckedFiles(slices.DeleteFunc(slices.Clone(s.Layout.Files), func(file string) bool {
			return path.Ext(file) != ".go" || lang.IsTestData(file) || !s.TouchedFile(file)
		}), "file", report.NoModule)
	}
	return analyzers.Audit(ctx, s, chosen, projects, projectsWith(s.Env, s.Files...))
}

func (analysis) CanRecord(env *lang.Env, file string) bool { return len(projectsWith(env, file)) > 0 }

// projectsWith returns the usable projects that build any of some files.
func projectsWith(env *lang.Env, files ...string) []*load.Project {
	usable, _ := Projects(env) // the error is about the others
	return slices.DeleteFunc(usable, func(p *load.Project) bool {
		return !slices.ContainsFunc(files, func(file string) bool { return InProject(env, p, file) })
	})
}

func (analysis) Ignores(tree *layout.Layout, file string, line int) ([]mutant.Ignore, error) {
	text := tree.Text(file)
	parsed, err := load.Parse(token.NewFileSet(), file, file, text)
	if err != nil { // a file that does not parse can still break a text rule
		return ignore.Covering(file, text, line)
	}
	return explain.Ignores(parsed)
}
