package lang

import (
	"path"
	"regexp"
	"slices"
)

// This file helps gate drill to choose a file that is like the others, and a place for a fault in it.

var (
	sideFolder   = regexp.MustCompile(`(^|/)(testdata|vendor|node_modules|third_party|fixtures?|[._][^/]+)/`)
	atypicalName = regexp.MustCompile(`(^|/)([._]|test_)[^/]*$|` +
		`[._-](test|spec|config|windows|darwin|linux|unix|\w+bsd|amd64|arm64)\.\w+$`)
	codeBlock = regexp.MustCompile(`<\?php\b|<script\b[^>]*>`)
)

// InAuxiliaryFolder reports whether a file lies among test data, others' code or hidden files.
func InAuxiliaryFolder(file string) bool { return sideFolder.MatchString(file) }

// HasAtypicalName reports whether a file is named as a test, a setting or the code for one system is.
func HasAtypicalName(file string) bool {
	return atypicalName.MatchString(file) || slices.ContainsFunc(languages, func(l Language) bool {
		return l.Tools().Atypical != nil && l.Tools().Atypical.MatchString(file)
	})
}

// HasBuildConstraint reports whether the start of a file says that only some builds have it.
func HasBuildConstraint(start []byte) bool {
	return slices.ContainsFunc(languages, func(l Language) bool {
		return l.Tools().Conditional != nil && l.Tools().Conditional.Match(start)
	})
}

// EmbeddedCode returns the offset at which code starts in a file that is markup around it.
func EmbeddedCode(file string, text []byte) (offset int, found bool) {
	opening := codeBlock.FindIndex(text)
	if opening == nil || !slices.Contains([]string{".php", ".vue", ".svelte"}, path.Ext(file)) {
		return 0, false
	}
	return opening[1], true
}
