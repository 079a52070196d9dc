package golang

import (
	"go/ast"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/effects"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/instrument"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A Target is the mutants of one module or workspace and, after Build, its test binaries.
type Target struct {
	mutations []operators.Mutation
	partial   bool // the mutations are not all that the packages have
	ignores   []mutant.Ignore

	env     *lang.Env
	project *load.Project
	program *load.Program
	filter  gotest.Filter
	suites  []*load.Suite
	mutated map[string]string // the files with mutants, from the user's path to the report's
	facts   *effects.Facts
	plan    *instrument.Plan
	builder *target.Worker // holds the binaries that the others copy
	workers []*workerState // by the worker's index

	systemUse     map[*load.Unit]systemUse
	selfContained map[*load.Suite]bool
}

// relevantSuites returns the suites that could reach a mutant.
func (t *Target) relevantSuites() []*load.Suite {
	mutated := map[string]bool{}
	for _, m := range t.mutations {
		mutated[m.Source.Package.ImportPath] = true
	}
	return slices.DeleteFunc(slices.Clone(t.program.Suites), func(s *load.Suite) bool {
		for path := range s.Links {
			if mutated[path] {
				return false
			}
		}
		return !s.Indirect
	})
}

// Candidates implements [target.Target].
func (t *Target) Candidates() []target.Candidate {
	suitesOf := map[*load.Package][]int{}
	for _, pkg := range t.program.Packages {
		for i, s := range t.suites {
			if s.Links[pkg.ImportPath] || s.Indirect {
				suitesOf[pkg] = append(suitesOf[pkg], i)
			}
		}
	}
	subjects := make([]target.Candidate, len(t.mutations))
	for i, m := range t.mutations {
		subjects[i] = target.Candidate{
			Mutant: m.Mutant, Hints: t.facts.Of(m.Decl), Suites: suitesOf[m.Source.Package],
			Switched: t.plan.Switches[i].Switched, Traced: t.plan.Switches[i].Traced, Remembers: m.Remembers,
			// A moved guard may fire for what now runs before it, which no probe of its calls can see.
			Sure:        t.plan.Switches[i].Sure && m.Below == nil,
			Loops:       isInForLoop(m),
			MayNotBuild: m.Operator == operators.AddMember,
		}
	}
	return subjects
}

func isInForLoop(m operators.Mutation) bool {
	for n := m.Node; n != nil; n = m.Source.Parent(n) {
		if _, ok := n.(*ast.ForStmt); ok {
			return true
		}
	}
	return false
}

// Suites implements [target.Target].
func (t *Target) Suites() []target.Suite {
	configured := t.env.Config.SuitesOf(runnerName)
	suites, registers := make([]target.Suite, len(t.suites)), map[*load.Unit]bool{}
	for i, s := range t.suites {
		suites[i] = target.Suite{
			Name: s.ImportPath, Dir: s.Rel, Optional: len(s.Links) == 0,
			StartsPrograms: t.mayStartPrograms(s), SelfContained: t.selfContained[s], Networked: s.Networked,
			MayReorder: mayReorder(s, registers),
		}
		if at := config.SuiteFor(configured, s.Rel); at >= 0 {
			suites[i].Fixture = configured[at].Name
		}
		for _, test := range s.Tests {
			suites[i].Tests = append(suites[i].Tests, target.Test{
				Name: test.Name(), File: test.File.Rel, Line: test.File.Line(test.Decl.Pos()),
				Hints: t.facts.OfTest(test), Table: t.facts.IsTable(test),
			})
		}
	}
	return suites
}

// Advice implements [target.Target].
func (t *Target) Advice(tests []string) string {
	return "--skip " + report.ShellWord(t.filter.Except(tests).Skip)
}

// Excerpt implements [target.Target].
func (t *Target) Excerpt(w *target.Worker, output []byte) string {
	return w.Copy.OriginalPaths(gotest.Excerpt(output, 12))
}
