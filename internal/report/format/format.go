// Package format writes reports. It knows reports and nothing else.
//
// Every format takes every command's report, and trusts none of it: a report
// quotes source and test output, and may come from a file. Any field may be
// empty, any number out of range, and any text written to look like markup.
package format

import (
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options describe where the output goes.
type Options struct {
	Dir      string // the reader's folder, for relative paths
	Color    bool
	Terminal bool   // the output goes to one
	Version  string // Plumbline's own; may be empty
	Most     int    // if it is not 0, text shows no more findings than this
}

// A Format writes a report.
type Format func(io.Writer, *report.Report, Options) error

var formats = map[string]Format{
	"github":   writeGitHub,
	"html":     writeHTML,
	"json":     writeJSON,
	"junit":    writeJUnit,
	"markdown": writeMarkdown,
	"sarif":    writeSARIF,
	"stryker":  writeStryker,
	"text":     writeText,
}

// Names returns the name of every format.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// Named returns a format.
func Named(name string) (Format, error) {
	if f := formats[name]; f != nil {
		return f, nil
	}
	return nil, report.Usagef("unknown format %q; choose from %s", name, strings.Join(Names(), ", "))
}
