package unittest

import (
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// Propose implements [python.Proposer]. It starts no Python, so unlike Detect it does not ask whether pytest is
// installed: where the project shows no sign of that, unittest's own command is the one that is sure to be there.
func (Runner) Propose(env *lang.Env, file string) (checks []lang.Check) {
	p := projectIn(env, rootOf(env, file))
	switch {
	case p.stated && !p.hasPytestSetUp():
		return []lang.Check{p.statedCheck()}
	case p.needsPytest() || p.django && p.usesPytestDjango():
		return nil
	case p.django:
		return []lang.Check{{Name: "django-test", Run: "python3 manage.py test", Dir: p.dir}}
	case !p.hasTestCases() && !slices.ContainsFunc(p.files, p.pytestMisses):
		return nil
	}
	for _, start := range p.starts {
		c := lang.Check{Name: "unittest", Run: "python3 -m unittest discover", Dir: p.dir}
		if start != "." {
			c.Run += " -s " + report.ShellWord(start)
		}
		if p.pattern != usualPattern {
			c.Run += " -p " + report.ShellWord(p.pattern)
		}
		checks = append(checks, c)
	}
	return checks
}

func (p *project) statedCheck() lang.Check {
	c, name, start := p.command, "django-test", []string{p.command.Script}
	switch {
	case c.Kind == command.Unittest && c.Script != "":
		name = "unittest"
	case c.Kind == command.Unittest:
		name, start = "unittest", []string{"-m", "unittest"}
	case c.Script == "":
		start = []string{"-m", "django", "test"}
	case c.Kind == command.Django:
		start = append(start, "test")
	}
	words := slices.Concat([]string{"python3"}, start, c.Args)
	if len(c.Settings) > 0 {
		words = slices.Concat([]string{"env"}, c.Settings, words)
	}
	for i, word := range words {
		words[i] = report.ShellWord(word)
	}
	return lang.Check{Name: name, Run: strings.Join(words, " "), Dir: p.dir}
}
