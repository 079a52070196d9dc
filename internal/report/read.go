package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// Read reads a report in its JSON form. Name is for the error, which is a [*UsageError].
func Read(name string, in io.Reader) (*Report, error) {
	text, err := io.ReadAll(in)
	if err != nil {
		return nil, Usagef("%s: %v", name, err)
	}
	text = textfile.Decode(text) // PowerShell redirects as UTF-16
	r := &Report{}
	err = json.Unmarshal(text, r)
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return nil, Usagef("%s is empty; the run that was to write it did not finish", name)
	case broken:
		return nil, Usagef("%s:%d: not a JSON report: %v", name, 1+bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n")), err)
	case r.Schema > Schema:
		return nil, Usagef("%s has schema %d; it needs a newer plumbline", name, r.Schema)
	case err != nil:
		return nil, Usagef("%s: not a report of Plumbline's: %v", name, err)
	case r.Schema < 1 || r.Command == "" || !slices.Contains([]Verdict{Pass, Fail, Unverified}, r.Verdict):
		return nil, Usagef("%s is not a report of Plumbline's; write one with --json", name)
	}
	r.Problems, r.Findings, r.NotChecked = append([]string{}, r.Problems...), append([]Finding{}, r.Findings...), append([]NotChecked{}, r.NotChecked...)
	return r, nil
}
