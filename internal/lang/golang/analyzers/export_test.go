package analyzers

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed/typedtest"
)

// AnalyzeInMemory does what Audit and Record do, on an archive in place of a project.
func AnalyzeInMemory(t *testing.T, s *lang.Scope, archive string, analyzers []*lang.Analyzer) error {
	index := newRuleIndex(s)
	whole := typedtest.Load(t, archive, index.addCalls)
	if analyzers[0].Needs == lang.RecordedRun {
		return newRecording(s, whole).run(t.Context(), analyzers, typedtest.Module)
	}
	if err := s.Run(analyzers, lang.TypedProgram, typed.New(whole)); err != nil {
		return err
	}
	index.addFiles(whole)
	return s.Run(analyzers, lang.CallGraph, index)
}
