package js

import (
	"context"
	"reflect"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var _ lang.TestWriter = (*Language)(nil)

// A writerRequest is what write/write.cjs is told. Files are from the root.
type writerRequest struct {
	Root      string         `json:"root"`
	TestFiles []string       `json:"test_files"`
	Missed    []missedMutant `json:"missed"`
	// Observed has what the probes of an earlier answer have seen. With it, only assertions are drafted.
	Observed map[string]string `json:"observed"`
	// Format is all that it does, if there is any.
	Format []unformatted `json:"format"`
}

type missedMutant struct {
	mutant.Mutant
	Witness       *mutant.Witness `json:"witness"`
	Tests         []testPlace     `json:"tests"`
	IsTypeChecked bool            `json:"is_type_checked"`
}

type testPlace struct {
	File string `json:"file"`
	Line int    `json:"line"` // 0 if it is not known
}

type writerAnswer struct {
	Drafts []struct {
		interpreted.Pieces
		// Probe records its own value alone, since a mutant may keep the others from that.
		Probe                                         []interpreted.Piece
		Mutants                                       []string
		Shape, File, Subject, Call, Got, Mutated, Key string
	}
	Probes    map[string][]interpreted.Piece
	Formatted []string
	Errors    []string // faults of the program, each of which has cost some drafts
}

var shapes = map[string]lang.Shape{"row": lang.Row, "assertion": lang.Assertion, "test": lang.NewTest}

// Draft implements [lang.TestWriter].
func (l *Language) Draft(
	ctx context.Context, env *lang.Env, missed []report.Mutant, observe lang.Observe,
) ([]lang.Draft, error) {
	var request writerRequest
	suites := l.suitesIn(env)
	for _, s := range suites {
		request.TestFiles = append(request.TestFiles, s.Files...)
	}
	slices.Sort(request.TestFiles)
	request.TestFiles = slices.DeleteFunc(slices.Compact(request.TestFiles), func(file string) bool {
		return !env.Layout.IsTest(file)
	})
	for _, m := range missed {
		own := missedMutant{m.Mutant, m.Witness, []testPlace{}, compilerFor(env, m.File) != ""}
		for _, name := range m.Tests {
			if file := lang.SplitName(name, Separator).File; env.Layout.IsTest(file) {
				own.Tests = append(own.Tests, placeOf(env.Layout, file, name))
			}
		}
		request.Missed = append(request.Missed, own)
	}
	answer, err := l.askWriter(ctx, env, request)
	if err != nil || len(answer.Probes) == 0 {
		return answer.drafts(env.Layout), err
	}
	probes := layout.Variant{}
	for file, pieces := range answer.Probes {
		probes[file] = interpreted.AddPieces(env.Layout.Text(file), pieces)
	}
	if request.Observed, err = observe(ctx, probes); err != nil || len(request.Observed) == 0 {
		return answer.drafts(env.Layout), err
	}
	assertions, err := l.askWriter(ctx, env, request)
	return append(answer.drafts(env.Layout), assertions.drafts(env.Layout)...), err
}

// Write implements [lang.TestWriter].
func (*Language) Write(env *lang.Env, drafts []lang.Draft, form lang.Form) (layout.Variant, error) {
	return interpreted.WritePieces(env.Layout, drafts, form), nil
}

func placeOf(tree *layout.Layout, file, test string) testPlace {
	if d := (Names{}).Locate(tree, nil, runner.Test{Name: test}); d != nil {
		return testPlace{file, d.Line()}
	}
	return testPlace{File: file}
}

// drafts returns the distinct ones. Mutants that have the same witness share a draft.
func (a writerAnswer) drafts(tree *layout.Layout) (all []lang.Draft) {
	for _, d := range a.Drafts {
		isSame := func(other lang.Draft) bool {
			return other.File == d.File && other.Mutated == d.Mutated && reflect.DeepEqual(other.Plan, d.Pieces)
		}
		if at := slices.IndexFunc(all, isSame); at >= 0 {
			all[at].Mutants = append(all[at].Mutants, d.Mutants...)
			continue
		}
		own := lang.Draft{
			Mutants: d.Mutants, Shape: shapes[d.Shape], File: d.File, Subject: d.Subject,
			Call: d.Call, Got: d.Got, Mutated: d.Mutated, Key: d.Key, Plan: d.Pieces,
		}
		if d.Probe != nil {
			own.Probes = layout.Variant{d.File: interpreted.AddPieces(tree.Text(d.File), d.Probe)}
		}
		all = append(all, own)
	}
	return all
}
