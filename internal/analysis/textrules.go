package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/config/accepted"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// textRules applies the rules that have a pattern.
var textRules = &lang.Analyzer{
	Name:  lang.Bypass.Name,
	Doc:   lang.Bypass.Doc,
	Level: lang.Bypass.Level,
	Needs: lang.FileText,
	Run: func(pass *lang.Pass) error {
		for _, r := range pass.Config.Rules {
			if r.Pattern == "" {
				continue
			}
			if err := applyTextRule(pass, r); err != nil {
				return err
			}
		}
		return nil
	},
}

func applyTextRule(pass *lang.Pass, r config.Rule) error {
	files := filesFor(pass.Layout, r)
	for key, globs := range map[string]config.Globs{"files": r.Files, "only_in": r.OnlyIn} {
		for _, glob := range globs.Positive() {
			if !slices.ContainsFunc(files, config.Globs{glob}.Matcher()) {
				return lang.RuleError(r, key, "no file matches %q", glob)
			}
		}
	}
	searched, allowed := r.Files.Matcher(), r.OnlyIn.Matcher()
	occurs := false
	for _, file := range files {
		if !searched(file) && !allowed(file) || file == config.Name || file == accepted.Path {
			continue
		}
		saved, err := pass.Repo.ReadFile(file)
		if err != nil {
			pass.CannotApply(r, file, err)
		}
		text := strings.ReplaceAll(string(textfile.Decode(saved)), "\r\n", "\n")
		matches := r.Regexp.FindAllStringIndex(text, -1)
		occurs = occurs || len(matches) > 0
		if !allowed(file) {
			reportMatches(pass, r, file, text, matches)
		}
	}
	// A rule that allows the pattern nowhere holds when it does not occur.
	if !occurs && len(r.OnlyIn) > 0 {
		return lang.RuleError(r, "pattern", "the pattern %s matches nothing, not even in %s",
			r.Pattern, report.List(r.OnlyIn))
	}
	return nil
}

// filesFor returns the repository's own files, and those of dependencies whose folder the rule names.
func filesFor(tree *layout.Layout, r config.Rule) []string {
	globs := slices.Concat(r.Files.Positive(), r.OnlyIn.Positive())
	globs = slices.DeleteFunc(globs, func(glob string) bool { return layout.DependencyFolder(glob+"/file") == "" })
	named := config.Globs(globs).Matcher()
	dependencies := slices.DeleteFunc(slices.Clone(tree.Dependencies), func(file string) bool { return !named(file) })
	return append(dependencies, tree.Files...)
}

// reportMatches reports the first match on each line.
func reportMatches(pass *lang.Pass, r config.Rule, file, text string, matches [][]int) {
	where := "nowhere"
	if len(r.OnlyIn) > 0 {
		where = "only in " + report.List(r.OnlyIn)
	}
	old := pass.OldPath(file)
	wasAllowed := old != "" && (!r.Files.Matcher()(old) || r.OnlyIn.Matcher()(old))
	line, counted, lastReported := 1, 0, 0
	for _, match := range matches {
		matched := strings.TrimLeft(text[match[0]:match[1]], " \t\n") // ^\s* starts on the blank lines above
		start := match[1] - len(matched)
		line += strings.Count(text[counted:start], "\n")
		counted = start
		if line == lastReported {
			continue
		}
		lastReported = line
		wholeLine, _, _ := strings.Cut(text[strings.LastIndexByte(text[:start], '\n')+1:], "\n")
		message := fmt.Sprintf("%s may occur %s, by the rule %q.", report.Gist(text[match[0]:match[1]]), where, r.Name)
		d := lang.RuleDiagnostic(r, file, line, report.Gist(wholeLine), message)
		last := line + strings.Count(strings.TrimRight(matched, "\n"), "\n")
		d.Related = append(d.Related, lang.Span{File: file, First: line, Last: last})
		if wasAllowed {
			d.Related = append(d.Related, lang.FileMove(file))
		}
		pass.Report(d)
	}
}
