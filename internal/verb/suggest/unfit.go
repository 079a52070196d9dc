package suggest

// This file keeps out of the tests what is secret, or true only here and now.

import (
	"context"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// unfitText says why some source must not go in a test, or returns "".
func (r *run) unfitText(e *engine.Engine, text string) string {
	places := []string{e.Repo.Root + "/"}
	for _, w := range e.Workers() {
		places = append(places, w.Copy.Dir, w.Copy.Temp)
	}
	holds := func(part string) bool { return strings.Contains(text, part) }
	switch now := time.Now(); {
	case r.secrets.Blank(text) != text:
		return "would hold a secret"
	case slices.ContainsFunc(places, holds):
		return "would hold a path of this machine"
	case holds(now.Format(time.DateOnly)) || holds(now.UTC().Format(time.DateOnly)):
		return "would hold today's date"
	}
	return ""
}

const pinsSurroundings = "could depend on the clock, the machine or its variables"

// unfitDraft says why a draft must not be used, or returns "". A search keeps the clock and the machine out of its
// witnesses, but a probe takes whatever a test has computed.
func (r *run) unfitDraft(ctx context.Context, e *engine.Engine, d lang.Draft, missed map[string]report.Mutant) string {
	if why := r.unfitText(e, d.Call+"\n"+d.Got); why != "" {
		return why
	} else if d.Shape == lang.Assertion && namesSurroundings(d.Got) {
		return pinsSurroundings
	} else if m := missed[d.Mutants[0]]; letsSlip(d, e.Layout.Source(d.File), e.Layout.Source(m.File)) {
		return "would pin that a malformed input slips through"
	}
	barred := lang.Variables
	if d.Shape == lang.Assertion {
		barred |= lang.Machine
		if strings.ContainsAny(d.Got, "0123456789") {
			barred |= lang.Counter
		}
	}
	code := map[string][]*source.Decl{} // by the folder of a mutant
	for _, id := range d.Mutants {
		m := missed[id]
		dir, f := path.Dir(m.File), e.Layout.Source(m.File)
		if f != nil && f.Around(m.Line) != f.Root {
			code[dir] = append(code[dir], f.Around(m.Line))
		}
		if d.Shape == lang.Assertion {
			code[dir] = append(code[dir], testCode(ctx, e, d.File, m.Tests)...)
		}
	}
	for dir, decls := range code {
		if r.folders[dir] == nil {
			r.folders[dir] = lang.IndexFolder(e.Layout, dir)
		}
		read := r.folders[dir].Reads(decls...) | r.folders[dir].Field(d.Call[strings.LastIndex(d.Call, ".")+1:])
		if read&barred == lang.Counter {
			return "could depend on a counter that other tests move too"
		} else if read&barred != 0 {
			return pinsSurroundings
		}
	}
	return ""
}

// testCode returns those of some tests that lie in a file, with the test code that they depend on.
func testCode(ctx context.Context, e *engine.Engine, file string, tests []string) (code []*source.Decl) {
	s := e.SuiteOf(ctx, file)
	for _, name := range tests {
		if s == nil || s.FileOf(name) != "" && s.FileOf(name) != file {
			continue
		} else if d, _ := s.LocateIn(e.Layout, file, runner.Test{Name: name}); d != nil {
			code = append(code, e.Layout.Closure(d)...)
		}
	}
	return code
}

// namesSurroundings reports whether a value has, as a word, this year, month or day of the week, or this host.
func namesSurroundings(value string) bool {
	now := time.Now()
	host, _ := os.Hostname() // without a name, no value holds it
	facts := []string{strconv.Itoa(now.Year()), now.Month().String(), now.Weekday().String(), host}
	return slices.ContainsFunc(facts, func(fact string) bool {
		return fact != "" && regexp.MustCompile(`\b`+regexp.QuoteMeta(fact)+`\b`).MatchString(value)
	})
}

// blameSurroundings runs some drafts as if on other machines, and blames those that fail there.
func (a *attempt) blameSurroundings(
	ctx context.Context, e *engine.Engine, code *engine.Code, s *lang.Suite, scenario engine.Scenario,
) error {
	for _, scenario.Env = range lang.OtherSurroundings {
		result, err := e.Run(ctx, code, s, scenario)
		if err != nil {
			return err
		}
		a.blameFailed(result, report.DraftUnfit.With("fails in another time zone or locale, or by chance"))
	}
	return nil
}
