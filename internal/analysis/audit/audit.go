// Package audit finds what no test can fail on, by reading the source. It runs no test.
package audit

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/golang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// analyses need no config. Each adds its findings on one program.
var analyses = []func(*survey.Survey, *checks.Program){inertResults, assertingFakes, hollowTests}

// Run audits the repository.
func Run(ctx context.Context, o survey.Options, observer report.Observer) (*report.Report, error) {
	return survey.Do(ctx, "audit", accepted.Audit, o, observer, func(s *survey.Survey) error { return audit(ctx, s, true) })
}

// In audits in an open trial. Unless withGo is set, it reads files only as text.
func In(ctx context.Context, t *engine.Engine, o survey.Options, withGo bool) error {
	return survey.In(ctx, t, accepted.Audit, o, func(s *survey.Survey) error { return audit(ctx, s, withGo) })
}

func audit(ctx context.Context, s *survey.Survey, withGo bool) error {
	hiddenBytes(s)
	if err := textRules(s); err != nil {
		return err
	}
	s.NoteOtherLanguages(report.TextRulesOnly)
	for _, file := range s.Layout.Dependencies {
		if s.TouchedFile(file) {
			s.NoteFile(layout.DependencyFolder(file), report.Dependencies)
		}
	}
	if !withGo {
		return nil
	}
	projects, err := golang.Projects(s.Env())
	if err != nil {
		return err
	}
	rules, scripts := newGoRules(s), scriptsOf(s, projects)
	for i, project := range projects {
		if err := auditGo(ctx, s, project, rules, scripts[i]); err != nil {
			return err
		}
	}
	return rules.apply()
}

func auditGo(ctx context.Context, s *survey.Survey, project *load.Project, rules *goRules, scripts map[string]string) error {
	whole, err := s.Load(ctx, project, nil, rules.packages())
	if err != nil {
		return err
	}
	rules.addCode(whole)
	whole.AddTests()
	program := checks.New(whole)
	for _, analyse := range analyses {
		analyse(s, program)
	}
	if err := rules.addRest(ctx, whole, scripts); err != nil {
		return err
	}
	s.NoteUnread(whole)
	return nil
}

var passedOver = regexp.MustCompile(`(^|/)[._].*/[^._/][^/]*\.go$`)

// scriptsOf finds the Go files in folders that "./..." passes over, such as _scripts. It gives each, with its import path,
// to the innermost project around it, or else to the first.
func scriptsOf(s *survey.Survey, projects []*load.Project) map[int]map[string]string {
	scripts := map[int]map[string]string{}
	for _, file := range s.Layout.Files {
		if !passedOver.MatchString(file) || strings.HasSuffix(file, "_test.go") || dataPath.MatchString(file) {
			continue
		}
		owner := 0
		for i, p := range projects {
			if slices.ContainsFunc(p.Modules, func(m load.Module) bool {
				return strings.HasPrefix(s.Repo.Path(file), m.Dir+string(filepath.Separator))
			}) {
				owner = i
			}
		}
		if scripts[owner] == nil {
			scripts[owner] = map[string]string{}
		}
		importPath, _ := s.Layout.ImportPath(path.Dir(file))
		scripts[owner][file] = cmp.Or(importPath, path.Dir(file))
	}
	return scripts
}
