package rigged

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine/branch"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/makefile"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var (
	// testShellScript matches the name of a shell script that a project runs its tests with.
	testShellScript = regexp.MustCompile(`^(run[-_]?)?tests?\.sh$`)
	// dropsStatus matches a line of a script or a Makefile that bears on what becomes of a command's exit status.
	dropsStatus = regexp.MustCompile(`\||;|\bexit\b|\bset [-+]|^\t[@ ]*-|\.IGNORE|\.ONESHELL|SHELL|MAKEFLAGS`)
)

// scriptIn returns the test script that a file states. It has no arguments if there is none.
func scriptIn(tree *layout.Layout, file string) (_ lang.Script, dir string) {
	dir = path.Dir(file)
	switch name := path.Base(file); {
	case !tree.Has(file):
		return lang.Script{}, dir
	case name == makefile.Name:
		for _, target := range []string{"test", "tests"} {
			if r := makefile.Read(tree, dir, target); len(r.Lines) > 0 {
				return lang.Script{Args: []string{"make", target}, Text: strings.Join(append(r.Lines, r.Settings...), "")}, dir
			}
		}
	case testShellScript.MatchString(name):
		return lang.Script{Args: []string{"bash", file}, Text: string(tree.Text(file))}, "."
	}
	for _, l := range lang.All() {
		if reader, reads := l.(lang.ScriptReader); reads {
			if script := reader.TestScript(tree, file); script.Args != nil {
				return script, dir
			}
		}
	}
	return lang.Script{}, dir
}

// readScript reports whether the change alters a test script that the base has too, or a file that one names.
func (s *Suspect) readScript(b *branch.Branch, lines []line) (found bool) {
	at := slices.IndexFunc(lines, func(l line) bool { return dropsStatus.MatchString(l.text) })
	if s.script, s.dir = scriptIn(b.New, s.New); s.script.Args != nil {
		old, _ := scriptIn(b.Old, s.New)
		if own := slices.IndexFunc(lines, s.isInScript); own >= 0 {
			s.line = lines[own].number
		} else if at >= 0 {
			s.line = lines[at].number
		}
		return old.Args != nil && (old.Text != s.script.Text || at >= 0 && path.Base(s.New) == makefile.Name)
	} else if s.Old == "" || s.role == layout.Test || s.role == layout.Docs || isSettings(s.New) {
		return false
	}
	layout.Above(path.Dir(s.New), func(dir string) bool {
		for _, file := range b.New.In(dir) {
			if path.Base(file) == makefile.Name || isSettings(file) {
				s.script, s.dir = scriptIn(b.New, file)
				if found = strings.Contains(s.script.Text, strings.TrimPrefix(s.New, dir+"/")); found {
					break
				}
			}
		}
		return found
	})
	return found
}

// isInScript reports whether a new line ends with a command of the script.
func (s *Suspect) isInScript(l line) bool {
	words := strings.Fields(strings.Trim(l.text, "\",\r\t @-"))
	return !l.gone && len(words) > 1 && strings.Contains(s.script.Text, strings.Join(words[len(words)-2:], " "))
}

// checkScript plants a failure in every test below a script's folder, since it may have come to run only some.
// It then does so with the assertions that a flag can turn off.
func (j *judge) checkScript(ctx context.Context, x *Suspect, suites []*lang.Suite) error {
	var failures, assertions []plant
	for _, s := range suites {
		for _, v := range j.victims(s) {
			failures = append(failures, v.failure())
			for _, p := range v.assertions(nil) {
				if strings.Contains(p.statement, message) {
					assertions = append(assertions, p)
				}
			}
		}
	}
	for _, plants := range [][]plant{failures, assertions} {
		if len(plants) == 0 || j.blamed[x.New] {
			continue
		}
		script, name := scriptOf(x, suites[0]), report.Command{Args: x.script.Args}.String()
		with, err := j.run(ctx, script, sow(j.branch.New, nil, plants).files, runner.Selection{})
		if err != nil {
			return err
		} else if fails(with) && !bytes.Contains(with.Output, []byte(message)) {
			said := report.Gist(runner.Tail(with.Output))
			j.engine.NoteUnchecked("whether "+name+" hides failures", report.ScriptFails.With(said))
			return nil
		} else if !passes(with) {
			continue
		}
		without, err := j.run(ctx, script, sow(j.branch.New, x.takenBack(), plants).files, runner.Selection{})
		if err != nil {
			return err
		} else if fails(without) {
			j.report(x, plants[0], report.Count(len(plants), "test"), name, "this file's change")
		}
	}
	return nil
}
