package makefile

import (
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// A Call is one start of a program by a recipe.
type Call struct {
	Words     []string // at least one
	Variables []string // the names of those that it is given
	Elsewhere bool     // its line has changed folder
}

// Calls returns those of the lines that can be parsed.
func (r Recipe) Calls() (calls []Call) {
	for _, line := range r.Lines {
		file, err := syntax.NewParser().Parse(strings.NewReader(line), Name)
		if err != nil {
			continue
		}
		var exported []string
		for _, setting := range r.Settings {
			exported = append(exported, setting[:strings.Index(setting, "=")])
		}
		elsewhere := false
		syntax.Walk(file, func(node syntax.Node) bool {
			switch node := node.(type) {
			case *syntax.DeclClause:
				exported = append(exported, namesOf(node.Args)...)
			case *syntax.CallExpr:
				if words, err := expand.Fields(Expansion(), node.Args...); err == nil && len(words) > 0 {
					calls = append(calls, Call{words, slices.Concat(exported, namesOf(node.Assigns)), elsewhere})
					elsewhere = elsewhere || words[0] == "cd" || words[0] == "pushd"
				}
				return false
			}
			return true
		})
	}
	return calls
}

func namesOf(assigns []*syntax.Assign) (names []string) {
	for _, assign := range assigns {
		if assign.Name != nil {
			names = append(names, assign.Name.Value)
		}
	}
	return names
}

// Expansion is for the words of a shell line. It has no variables but the folder, and runs no command.
func Expansion() *expand.Config {
	return &expand.Config{
		Env: expand.ListEnviron("PWD=."),
		CmdSubst: func(w io.Writer, s *syntax.CmdSubst) error {
			text := Unknown
			if len(s.Stmts) == 1 {
				var line strings.Builder
				_ = syntax.NewPrinter().Print(&line, s.Stmts[0]) // a builder takes all
				text = OutputOf(line.String())
			}
			_, err := io.WriteString(w, text)
			return err
		},
	}
}
