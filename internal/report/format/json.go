package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/plumbline-dev/plumbline/internal/report"
)

func writeJSON(w io.Writer, r *report.Report, _ Options) error { return writeIndented(w, r) }

// writeIndented writes value as JSON that is safe to print.
func writeIndented(w io.Writer, value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := w.Write(inertJSON(encoded.Bytes()))
	return err
}

// inertJSON writes as \uXXXX what a terminal or a CI runner would act on, and
// encoding/json leaves as it is. All of that is inside strings, so the value stays the same.
func inertJSON(encoded []byte) []byte {
	out := make([]byte, 0, len(encoded))
	for len(encoded) > 0 {
		r, size := utf8.DecodeRune(encoded)
		if r >= 0x7f && hidden(r) {
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		} else {
			out = append(out, encoded[:size]...)
		}
		encoded = encoded[size:]
	}
	return bracketCommand.ReplaceAll(out, []byte(`${1}\u005b`))
}
