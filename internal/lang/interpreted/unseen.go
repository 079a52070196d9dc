package interpreted

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// This file is about the ways in which a mutant can matter though its value never differs in a recording.

// Signs are what a suite's settings suggest. They only ever cause more runs.
type Signs struct {
	SharesState  bool // its test files may share some
	SharesUnseen bool // they do so in a way that a hooked run of them all does not
	ChecksTypes  bool
}

// A SettingsReader is a [Dialect] that knows such signs.
type SettingsReader interface {
	Signs(settings []byte) Signs
}

func (t *Target) signsOf(s *lang.Suite) Signs {
	reader, reads := t.dialect.(SettingsReader)
	if !reads {
		return Signs{}
	}
	var settings []byte
	for _, file := range t.env.Layout.Settings(s.Dir) {
		if !strings.Contains(path.Base(file), "lock") { // it names what other packages depend on
			settings = append(settings, t.env.Layout.Text(file)...)
		}
	}
	return reader.Signs(settings)
}

// findTypeChecks gives each mutant that a suite's runner could refuse for its types to the sets that reach it,
// or else to one that loads its file.
func (t *Target) findTypeChecks(s *lang.Suite) {
	if !t.signsOf(s).ChecksTypes {
		return
	}
	loaders, reached := map[string]*testSet{}, map[int32]bool{}
	for _, set := range t.setsOf(s) {
		first := set.firstRecording.Load()
		if first == nil {
			continue
		}
		for _, i := range first.Whole.Reached {
			if file := t.mutations[i].File; driverOf(s).ChecksTypes(file) {
				loaders[file], reached[i], set.checksTypes = set, true, append(set.checksTypes, i)
			}
		}
		for _, file := range t.importedBy(set) {
			if loaders[file] == nil && driverOf(s).ChecksTypes(file) {
				loaders[file] = set
			}
		}
	}
	for i, m := range t.mutations {
		if set := loaders[m.File]; set != nil && !reached[int32(i)] {
			set.checksTypes = append(set.checksTypes, int32(i))
		}
	}
}

// importedBy returns the files that a set's tests import, also through others.
func (t *Target) importedBy(set *testSet) []string {
	files := []string{set.file}
	if set.file == "" {
		files = slices.Clone(set.suite.Files)
	}
	seen := map[string]bool{}
	for i := 0; i < len(files); i++ {
		for _, file := range t.env.Layout.Imported(files[i]) {
			if !seen[file] {
				seen[file], files = true, append(files, file)
			}
		}
	}
	return files
}

// widen has the mutants of a whole recording run that could fail for their types, or for a getter that they skip.
// No test is named for them, so the tests in which a value differs keep their place as the likeliest killers.
func (t *Target) widen(set *testSet, o *target.Outcome) {
	o.Whole = o.Whole.Union(target.Trace{Differed: slices.Concat(set.checksTypes, t.skippingReads(o.Whole))})
}

// skippingReads returns the reached mutants that leave out the reading of an attribute.
func (t *Target) skippingReads(trace target.Trace) []int32 {
	return slices.DeleteFunc(slices.Clone(trace.Reached), func(i int32) bool { return !t.mutations[i].probe.Reads })
}
