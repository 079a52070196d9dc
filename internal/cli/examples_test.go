package cli

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

func TestEveryCommandHasAnExampleThatIsAccepted(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("goal.md", nil, 0o666); err != nil { // --goal is read with the flags
		t.Fatal(err)
	}
	root := new(app).program()
	eachCommand(root, func(cmd *cobra.Command) {
		if cmd.Hidden {
			return
		}
		shown := false
		for _, args := range callsInExample(t, cmd.Example) {
			shown = shown || strings.HasPrefix(strings.Join(args, " ")+" ", cmd.CommandPath()+" ")
			if err := tryUsage(args[1:]); err != nil {
				t.Errorf("%s --help shows %q: %v", cmd.CommandPath(), args, err)
			}
		}
		if !shown {
			t.Errorf("%s --help has no example of that command", cmd.CommandPath())
		}
	})
}

// callsInExample returns the words of each call of plumbline, also in a pipe or after another program's "--".
func callsInExample(t *testing.T, example string) (calls [][]string) {
	script, err := syntax.NewParser().Parse(strings.NewReader(example), "")
	if err != nil {
		t.Fatalf("%s\nis not shell: %v", example, err)
	}
	for node := range syntax.Preorder(script) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		for i, word := range call.Args {
			if word.Lit() == "plumbline" && (i == 0 || call.Args[i-1].Lit() == "--") {
				words, err := expand.Fields(nil, call.Args[i:]...)
				if err != nil {
					t.Fatalf("%s: %v", example, err)
				}
				calls = append(calls, words)
			}
		}
	}
	return calls
}

// tryUsage takes a command line through every check of its flags and arguments, and stops before the work.
func tryUsage(args []string) error {
	root := (&app{caller: func(verb) error { return nil }}).program()
	eachCommand(root, func(cmd *cobra.Command) {
		switch {
		case cmd.Name() == "help": // it takes any words
			cmd.RunE = func(_ *cobra.Command, topic []string) error {
				found, rest, _ := root.Find(topic)
				return noArgs(found, rest)
			}
		case cmd.Name() == "mcp", cmd.Name() == "stop-hook", cmd.HasParent() && cmd.Parent().Name() == "completion":
			// they work without a verb
			cmd.RunE = func(*cobra.Command, []string) error { return nil }
		}
	})
	root.SetArgs(args)
	root.SetOut(io.Discard)
	return root.Execute()
}
