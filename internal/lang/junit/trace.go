package junit

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

var (
	javaFrame   = regexp.MustCompile(`at (?:\S+/)?([\w.$]+)\.([\w$<>]+)\((\w+\.\w+):(\d+)\)`)
	pythonFrame = regexp.MustCompile(`File "(.+)", line (\d+)(?:, in (\S+))?`)
	plainFrame  = regexp.MustCompile(`(?:file://)?([\w./@+-]*\w\.[A-Za-z]{1,6})(?::|:line |, line | line )(\d+)`)
	pytestCause = regexp.MustCompile(`(?m)^E   (\w.*)`)
)

// These match the head of a failure: its class, its message and its first line.
var (
	missing = regexp.MustCompile(`\b(NameError|ImportError|ModuleNotFoundError|ReferenceError|NoMethodError|` +
		`NoSuchMethodError|NoClassDefFoundError|ClassNotFoundException)\b|is not a function|command not found`)
	unloaded = regexp.MustCompile(`collection failure|suite failed to run|Cannot find (module|package)|` +
		`does not provide an export|\[build failed\]`)
	assertion = regexp.MustCompile(`(?i)assert|expect|comparison`)
	asserted  = regexp.MustCompile(`^([\w.]*Assertion\w*|assert|Failed: DID NOT RAISE)\b`)
	thrown    = regexp.MustCompile(`^(Type|Range|Syntax|Key|Index|Value|Attribute|ZeroDivision|Runtime|` +
		`Recursion|NotImplemented|UnboundLocal|OS|FileNotFound)Error\b`)
)

// failure reads an element such as <failure> or <error>, and guesses its phase and kind.
func failure(element, class, message, text string) runner.Failure {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	f := runner.Failure{Phase: runner.Body, Kind: runner.Check, Stack: frames(text)}
	f.Message = cmp.Or(message, text, class, element)
	first, _, _ := strings.Cut(text, "\n")
	isError := strings.HasSuffix(strings.ToLower(element), "error")
	switch head := strings.TrimSpace(class + " " + message + " " + first); {
	case asserted.MatchString(head): // whatever errors it speaks of
	case unloaded.MatchString(head):
		f.Phase, f.Kind = runner.Import, runner.Missing
		if causes := pytestCause.FindAllStringSubmatch(text, -1); len(causes) > 0 {
			f.Message = causes[len(causes)-1][1]
		}
	case missing.MatchString(head):
		f.Kind = runner.Missing
	case thrown.MatchString(head), isError && !assertion.MatchString(class):
		f.Kind = runner.Crash
	}
	if strings.HasPrefix(message, "failed on setup") {
		f.Phase = runner.Setup
	} else if strings.HasPrefix(message, "failed on teardown") {
		f.Phase = runner.Teardown
	}
	return f
}

// frames returns the places in a trace, innermost first. A path may be only the end of one.
func frames(text string) (stack []runner.Frame) {
	add := func(file, line, function string) {
		n, _ := strconv.Atoi(line)
		stack = append(stack, runner.Frame{File: file, Line: n, Function: function})
	}
	for _, m := range javaFrame.FindAllStringSubmatch(text, -1) {
		add(path.Join(path.Dir(strings.ReplaceAll(m[1], ".", "/")), m[3]), m[4], m[2])
	}
	for _, m := range pythonFrame.FindAllStringSubmatch(text, -1) {
		add(m[1], m[2], m[3])
	}
	if len(stack) == 0 {
		for _, m := range plainFrame.FindAllStringSubmatch(text, -1) {
			add(m[1], m[2], "")
		}
	}
	if len(stack) > 0 && strings.HasSuffix(stack[0].File, ".py") {
		slices.Reverse(stack)
	}
	return stack
}
