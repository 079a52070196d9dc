package interpreted

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// This file is about the ways in which a mutant can matter though its value never differs in a recording.

// Signs are what a suite's settings and tests suggest. They only ever cause more runs.
type Signs struct {
	SharesState bool // its test files may share some
	// FailsUnseen is set if its command can fail in a way that a hooked run of them all does not, and PassesUnseen if
	// it can pass so.
	FailsUnseen, PassesUnseen bool
}

// A SettingsReader is a [Dialect] that knows such signs.
type SettingsReader interface {
	Signs(settings []byte, testFiles [][]byte) Signs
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
	var tests [][]byte
	for _, file := range s.Files {
		tests = append(tests, t.env.Layout.Text(file))
	}
	return reader.Signs(settings, tests)
}

// widen has the mutants of a whole recording run that could fail for a getter that they skip.
// No test is named for them, so the tests in which a value differs keep their place as the likeliest killers.
func (t *Target) widen(trace target.Trace) target.Trace {
	skipsNone := func(i int32) bool { return !t.mutations[i].probe.Reads }
	return trace.Union(target.Trace{Differed: slices.DeleteFunc(slices.Clone(trace.Reached), skipsNone)})
}
