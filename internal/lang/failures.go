package lang

import (
	"bytes"
	"path"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// IsEmptyResult reports whether a crash comes of using a zero value, such as a stub returns.
func IsEmptyResult(f runner.Failure) bool {
	return anyConventions(func(c Conventions) bool { return matches(c.EmptyResult, f.Message) })
}

// IsUnknownName reports whether a failure is for a name that is not declared, and not for a call that does not fit.
func IsUnknownName(f runner.Failure) bool {
	saysSo := func(c Conventions) bool { return matches(c.UnknownName, f.Message) }
	return f.Kind == runner.Missing && anyConventions(saysSo)
}

// IsUnexpectedPass reports whether a test has failed by passing, since it is marked as one that fails.
func IsUnexpectedPass(f runner.Failure) bool {
	return anyConventions(func(c Conventions) bool { return matches(c.UnexpectedPass, f.Message) })
}

// ClassLackingMember returns the class whose object lacked a member, if a failure's message names one.
func ClassLackingMember(f runner.Failure) (class string, found bool) {
	for _, l := range languages {
		if pattern := l.Conventions().MissingMember; matches(pattern, f.Message) {
			return pattern.FindStringSubmatch(f.Message)[1], true
		}
	}
	return "", false
}

// InMock reports whether a library of mocks is on a failure's stack.
func (c Conventions) InMock(f runner.Failure) bool {
	return slices.ContainsFunc(f.Stack, func(frame runner.Frame) bool { return matches(c.MockFunction, frame.Function) })
}

// InServer reports whether a failure happened in test code that a library's server ran on another thread.
func InServer(f runner.Failure) bool {
	return f.Detached && slices.ContainsFunc(f.Stack, func(frame runner.Frame) bool {
		return anyConventions(func(c Conventions) bool { return matches(c.ServerFunction, frame.Function) })
	})
}

// HiddenSyntaxError returns the syntax error of a shell script, which tests would see only as some wrong output.
// In other languages, the runner reports one.
func HiddenSyntaxError(file string, text []byte) error {
	if extension := path.Ext(file); extension != ".sh" && extension != ".bash" {
		return nil
	}
	_, err := syntax.NewParser().Parse(bytes.NewReader(text), file)
	return err
}
