package gate

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

// shellFor returns the process for a check's command. With several lines, it stops at the first that fails.
func shellFor(run string) proc.Spec {
	if !strings.Contains(run, "\n") {
		return proc.Shell(run, "")
	}
	// The shell's own option lets "a && b" and "! a" fail unnoticed, so each line starts by looking at the last.
	const head = `set -e; plumbline_line() { set -- $?; case $1:$- in 0:*) ;; *e*) exit $1 ;; esac; return $1; }; `
	script, err := syntax.NewParser().Parse(strings.NewReader(run), "")
	if err == nil { // or the shell will say what is wrong
		for i, s := range slices.Backward(script.Stmts) {
			if i > 0 && s.Pos().Line() > script.Stmts[i-1].End().Line() {
				run = run[:s.Pos().Offset()] + "plumbline_line; " + run[s.Pos().Offset():]
			}
		}
	}
	return proc.Shell(head+run, "")
}

// cannotFail reports whether a command plainly always succeeds: "true", or "make test || true".
func cannotFail(run string) bool {
	script, err := syntax.NewParser().Parse(strings.NewReader(run), "")
	return err == nil && allSucceed(script.Stmts, strings.Contains(run, "\n"))
}

// allSucceed takes statements in order. If strict is set, the first that fails ends them.
func allSucceed(statements []*syntax.Stmt, strict bool) bool {
	last := false
	for _, s := range statements {
		words := strings.Join(wordsOf(s.Cmd), " ")
		last = succeeds(s, strict)
		switch {
		case words == "exit 0":
			return true
		case words == "set +e":
			strict = false
		case strict && !last || mayEnd(s):
			return false
		}
	}
	return last
}

// mayEnd reports whether a statement could end the shell, or change when it ends.
func mayEnd(s *syntax.Stmt) (ends bool) {
	syntax.Walk(s, func(node syntax.Node) bool {
		if words := wordsOf(node); len(words) > 0 && !slices.Equal(words, []string{"exit", "0"}) {
			ends = ends || slices.Contains([]string{"exit", "exec", "set", "source", ".", "eval", "trap"}, words[0])
		}
		return true
	})
	return ends
}

func wordsOf(node syntax.Node) (words []string) {
	if call, ok := node.(*syntax.CallExpr); ok {
		for _, word := range call.Args {
			words = append(words, word.Lit())
		}
	}
	return words
}

func succeeds(s *syntax.Stmt, strict bool) bool {
	if s.Negated {
		return false
	} else if s.Background {
		return true
	}
	switch command := s.Cmd.(type) {
	case *syntax.BinaryCmd:
		if command.Op == syntax.OrStmt {
			return succeeds(command.X, strict) || succeeds(command.Y, strict)
		}
		return succeeds(command.X, strict) && succeeds(command.Y, strict)
	case *syntax.Subshell:
		return allSucceed(command.Stmts, strict)
	case *syntax.Block:
		return allSucceed(command.Stmts, strict)
	}
	words := wordsOf(s.Cmd)
	harmless := len(words) > 0 && slices.Contains([]string{"true", ":", "echo"}, path.Base(words[0]))
	return harmless || slices.Equal(words, []string{"exit", "0"})
}
