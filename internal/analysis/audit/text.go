package audit

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// disarmed is the error for a part of a rule that matches nothing.
func disarmed(r config.Rule, key, format string, args ...any) error {
	return report.Usagef("%s:%d: rule %q: %s", config.Name, r.LineOf(key), r.Name, fmt.Sprintf(format, args...))
}

// ruleFinding makes a finding that a change to the rule brings up too.
func ruleFinding(kind string, r config.Rule, file string, line int, key, message string) survey.Finding {
	rule := survey.Span{File: config.Name, First: r.LineOf("")}
	for _, key := range []string{"callee", "only_from", "from", "never_reaches", "pattern", "files", "only_in"} {
		rule.Last = max(rule.Last, r.LineOf(key))
	}
	return survey.Finding{Finding: report.Finding{Kind: kind, Level: report.LevelFail, File: file, Line: line, Message: message}, Key: r.Name + ": " + key, Spans: []survey.Span{rule}}
}

func textRules(s *survey.Survey) error {
	for _, r := range s.Config.Rules {
		if r.Pattern == "" {
			continue
		}
		files := filesFor(s, r)
		for key, globs := range map[string]config.Globs{"files": r.Files, "only_in": r.OnlyIn} {
			for _, glob := range globs.Positive() {
				if !slices.ContainsFunc(files, config.Globs{glob}.Matcher()) {
					return disarmed(r, key, "no file matches %q", glob)
				}
			}
		}
		searched, allowed, matches := r.Files.Matcher(), r.OnlyIn.Matcher(), 0
		for _, file := range files {
			if !searched(file) && !allowed(file) || file == config.Name || file == accepted.Path {
				continue
			}
			text, err := os.ReadFile(s.Repo.Path(file))
			text = textfile.Decode(text)
			if err != nil {
				s.Report.Problems = append(s.Report.Problems, fmt.Sprintf("The rule %q cannot be applied to %s: %v", r.Name, file, err))
			}
			text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
			found := r.Regexp.FindAllIndex(text, -1)
			if matches += len(found); !allowed(file) {
				tellMatches(s, r, file, string(text), found)
			}
		}
		// A rule that allows it nowhere holds when there is none.
		if matches == 0 && len(r.OnlyIn) > 0 {
			return disarmed(r, "pattern", "the pattern %s matches nothing, not even in %s", r.Pattern, report.List(r.OnlyIn))
		}
	}
	return nil
}

// filesFor returns the repository's own files, and those of dependencies whose folder the rule names.
func filesFor(s *survey.Survey, r config.Rule) []string {
	named := config.Globs(slices.DeleteFunc(slices.Concat(r.Files.Positive(), r.OnlyIn.Positive()), func(glob string) bool { return layout.DependencyFolder(glob+"/file") == "" })).Matcher()
	return append(slices.DeleteFunc(slices.Clone(s.Layout.Dependencies), func(file string) bool { return !named(file) }), s.Layout.Files...)
}

func tellMatches(s *survey.Survey, r config.Rule, file, text string, found [][]int) {
	where := "nowhere"
	if len(r.OnlyIn) > 0 {
		where = "only in " + report.List(r.OnlyIn)
	}
	old := s.MovedFrom(file)
	movedIn := old != "" && (!r.Files.Matcher()(old) || r.OnlyIn.Matcher()(old))
	line, done, told := 1, 0, 0
	for _, match := range found {
		start := match[1] - len(strings.TrimLeft(text[match[0]:match[1]], " \t\n")) // ^\s* starts on the blank lines above
		if line, done = line+strings.Count(text[done:start], "\n"), start; line == told {
			continue
		}
		told = line
		whole, _, _ := strings.Cut(text[strings.LastIndexByte(text[:start], '\n')+1:], "\n")
		message := fmt.Sprintf("%s may occur %s, by the rule %q.", report.Gist(text[match[0]:match[1]]), where, r.Name)
		f := ruleFinding("bypass", r, file, line, report.Gist(whole), message)
		f.Spans = append(f.Spans, survey.Span{File: file, First: line, Last: line + strings.Count(strings.TrimRight(text[start:match[1]], "\n"), "\n")})
		if movedIn {
			f.Spans = append(f.Spans, survey.Move(file))
		}
		s.Add(f)
	}
}
