package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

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
		return nil, Usagef("%s:%d: not a JSON report: %v", name,
			1+bytes.Count(text[:min(int(syntax.Offset), len(text))], []byte("\n")), err)
	case r.Schema > Schema:
		return nil, Usagef("%s has schema %d; it needs a newer plumbline", name, r.Schema)
	case err != nil:
		return nil, Usagef("%s: not a report of Plumbline's: %v", name, err)
	case r.Schema < 1 || r.Command == "" || !slices.Contains([]Verdict{Pass, Fail, Unverified}, r.Verdict):
		return nil, Usagef("%s is not a report of Plumbline's; write one with --json", name)
	}
	r.Problems, r.Findings, r.NotChecked = append([]string{}, r.Problems...), append([]Finding{}, r.Findings...),
		append([]NotChecked{}, r.NotChecked...)
	r.fillCodes()
	return r, nil
}

// fillCodes gives codes to the reasons of a report from a release that wrote none.
func (r *Report) fillCodes() {
	for i, n := range r.NotChecked {
		if n.Code == "" {
			r.NotChecked[i].Code = codeOf(n.Text)
		}
	}
	for i, s := range r.Stages {
		if s.Code == "" && s.Text != "" {
			r.Stages[i].Code = codeOf(s.Text)
		}
	}
}

// A form matches the texts that one sentence of the catalogue gives.
type form struct {
	code    Code
	start   string // the words before its first datum
	pattern *regexp.Regexp
}

// forms has those with the longest start first, since a text's data may quote another sentence.
var forms = sync.OnceValue(func() (all []form) {
	anyData := strings.NewReplacer("%s", ".*", "%d", `\d+`)
	for _, r := range catalogue {
		if r.Text == "%s" { // it would match everything
			continue
		}
		start, _, _ := strings.Cut(r.Text, "%")
		pattern := regexp.MustCompile("(?s)^" + anyData.Replace(regexp.QuoteMeta(r.Text)) + "$")
		all = append(all, form{r.Code, start, pattern})
	}
	slices.SortStableFunc(all, func(a, b form) int { return len(b.start) - len(a.start) })
	return all
})

func codeOf(text string) Code {
	for _, f := range forms() {
		if f.pattern.MatchString(text) {
			return f.code
		}
	}
	return UnknownCode
}
