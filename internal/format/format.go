// Package format writes reports. It knows reports and nothing else.
package format

import (
	"encoding/json"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// Options describe where the output goes.
type Options struct {
	Dir   string // the reader's folder, for relative paths
	Color bool
}

// A Format writes a report.
type Format func(io.Writer, *report.Report, Options) error

var formats = map[string]Format{"text": writeText, "json": writeJSON}

// Names returns the name of every format.
func Names() []string { return slices.Sorted(maps.Keys(formats)) }

// Named returns a format.
func Named(name string) (Format, error) {
	if f := formats[name]; f != nil {
		return f, nil
	}
	return nil, report.Usagef("unknown format %q; choose from %s", name, strings.Join(Names(), ", "))
}

func writeJSON(w io.Writer, r *report.Report, _ Options) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(r)
}
