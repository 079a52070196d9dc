package enginetest

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// An Observer keeps the stages that it hears of.
type Observer struct {
	mu     sync.Mutex
	Stages []string
	// OnStage is called with each, if it is set.
	OnStage func(what string)
}

func (o *Observer) Stage(what string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.Stages = append(o.Stages, what); o.OnStage != nil {
		o.OnStage(what)
	}
}

func (*Observer) Judged(done, total int) {}
func (*Observer) Warn(string)            {}

// Render writes a verb's answer: a usage error; or the verdict and the conclusion, each finding with its command, the
// problems, and what was not checked.
func Render(r *report.Report, err error) string {
	if usage, ok := errors.AsType[*report.UsageError](err); ok {
		return "usage: " + usage.Message
	} else if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	if r.Verdict != "" {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(r.Verdict, " ", r.Conclusion)))
	}
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d %s %s %v: %s", f.File, f.Line, f.Level, f.Kind, f.Tests, f.Message),
			"$ "+f.Command.String())
	}
	for _, problem := range r.Problems {
		lines = append(lines, "problem: "+problem)
	}
	for _, n := range r.NotChecked {
		lines = append(lines, "not checked: "+n.What+": "+n.Text)
	}
	return strings.Join(lines, "\n")
}

// Codes holds what a report did not check to some entries, each written as "what: code".
func Codes(t *testing.T, r *report.Report, want ...string) {
	t.Helper()
	var got []string
	for _, n := range r.NotChecked {
		got = append(got, n.What+": "+string(n.Code))
	}
	Lines(t, strings.Join(got, "\n"), want...)
}

// Lines holds a text to some lines. A * in those stands for anything within the line.
func Lines(t *testing.T, got string, lines ...string) {
	t.Helper()
	want := strings.Join(lines, "\n")
	if !regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(want), `\*`, ".+") + "$").MatchString(got) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// Same holds a value to another.
func Same[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %+v\nwant %+v", got, want)
	}
}
