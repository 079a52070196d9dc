package format

import (
	"cmp"
	"io"
	"math"
	"path"
	"slices"
	"strconv"
	"unicode/utf16"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var strykerStatuses = map[mutant.Status]string{
	mutant.Killed:    "Killed",
	mutant.Timeout:   "Timeout",
	mutant.Survived:  "Survived",
	mutant.Uncovered: "NoCoverage",
	mutant.Skipped:   "Pending",
}

var languages = map[string]string{
	".go": "go", ".py": "python",
	".ts": "typescript", ".tsx": "typescript", ".mts": "typescript", ".cts": "typescript",
	".js": "javascript", ".jsx": "javascript", ".mjs": "javascript", ".cjs": "javascript",
}

func writeStryker(w io.Writer, r *report.Report, o Options) error {
	// An empty report looks clean, so only a mutation run that passed may give one.
	if len(r.Mutants) == 0 && (r.Mutation == nil || verdictOf(r) != report.Pass) {
		return report.Usagef("the stryker format holds only mutants, and this report has none; choose another format")
	}
	out := strykerReport{
		SchemaVersion: "2",
		Framework:     strykerFramework{"Plumbline", o.Version},
		Config:        strykerConfig{verdictOf(r), summaryOf(r), problemsOf(r), r.NotChecked},
		Thresholds:    strykerThresholds{High: 80, Low: 60}, // Stryker's defaults
		Files:         map[string]*strykerFile{},
		TestFiles:     map[string]strykerTestFile{},
	}
	if r.Request != nil && r.Request.MinScore != nil {
		least := int(math.Ceil(min(max(*r.Request.MinScore, 0), 100)))
		out.Thresholds = strykerThresholds{High: max(least, out.Thresholds.High), Low: least}
	}
	tests, ids := newTestIndex(r), unique{}
	testIDs := func(names []string) (list []string) {
		for _, i := range tests.numbers(names) {
			list = append(list, strconv.Itoa(i))
		}
		return list
	}
	for _, m := range r.Mutants {
		file := out.Files[m.File]
		if file == nil {
			source, ok := r.Sources[m.File]
			if !ok {
				return report.Usagef(
					"the stryker format needs the source of %q, which this report lacks; run plumbline mutate again", m.File)
			}
			file = newStrykerFile(m.File, source)
			out.Files[m.File] = file
		}
		s := strykerMutant{
			ID: ids.name(m.ID), Operator: m.Operator,
			Status:       cmp.Or(strykerStatuses[m.Status], "RuntimeError"),
			StatusReason: cmp.Or(m.Detail, evidenceOf(m), explain(m)),
			KilledBy:     testIDs(m.KilledBy), CoveredBy: testIDs(slices.Concat(m.KilledBy, m.Tests)),
		}
		s.Location, s.Replacement = file.change(m.Mutant)
		if m.Excused() {
			s.Status, s.StatusReason = "Ignored", m.Accepted
		} else if isEquivalent(m) {
			s.Status, s.StatusReason = "Ignored", explain(m)
		}
		file.Mutants = append(file.Mutants, s)
	}
	for i, t := range tests.list {
		test := strykerTest{ID: strconv.Itoa(i), Name: t.Name}
		if t.Line > 0 {
			test.Location.Start = strykerPosition{t.Line, 1}
		}
		file := cmp.Or(t.File, t.Package, "tests")
		out.TestFiles[file] = strykerTestFile{append(out.TestFiles[file].Tests, test)}
	}
	return writeIndented(w, out)
}

func newStrykerFile(name, source string) *strykerFile {
	f := &strykerFile{Language: cmp.Or(languages[path.Ext(name)], "text"), Source: source, lineStarts: []int{0}}
	for i := range len(source) {
		if source[i] == '\n' {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	return f
}

// change returns what a mutant replaces, and with what. One that lies outside
// the source is put at the start of the nearest line.
func (f *strykerFile) change(m mutant.Mutant) (strykerLocation, string) {
	start, end, text := m.Offset, m.Offset+len(m.Original), m.Replacement
	if m.Offset == 0 && len(m.Edits) > 0 {
		start, end, text = m.Edits[0].Start, m.Edits[0].End, m.Edits[0].Text
	}
	if start < 0 || start > end || end > len(f.Source) {
		start = f.lineStarts[min(max(m.Line, 1), len(f.lineStarts))-1]
		end = start
	}
	return strykerLocation{f.position(start), f.position(end)}, text
}

// position counts columns as JavaScript does, in UTF-16 units.
func (f *strykerFile) position(offset int) strykerPosition {
	line, _ := slices.BinarySearch(f.lineStarts, offset+1)
	column := 1
	for _, r := range f.Source[f.lineStarts[line-1]:offset] {
		column += utf16.RuneLen(r)
	}
	return strykerPosition{line, column}
}
