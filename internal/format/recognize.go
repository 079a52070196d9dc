package format

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// starts match the first bytes of a report in each format that shows there what it is.
var starts = startsWithOneOf(
	`\{\s*"schema": ?\d+,\s*"command": ?"`,
	`\{\s*"\$schema": ?"[^"]*",\s*"version": ?"[^"]*",\s*"runs": ?\[\s*\{\s*"tool": ?\{\s*"driver": ?\{\s*"name": ?"Plumbline"`,
	`\{\s*"schemaVersion": ?"\d+",\s*"framework": ?\{\s*"name": ?"Plumbline"`,
	`<\?xml[^>]*>\s*<testsuites name="plumbline `,
	`<!doctype html>(?:\s*<(?:html|head|meta)\b[^>]*>)*\s*<title>plumbline [a-z -]+: (?:pass|fail|unverified)</title>`,
	`## \S+ plumbline [a-z -]+: (?:pass|fail|unverified)\r?\n`,
)

// ends match the last line of text, or of annotations, before what was not checked.
var ends = startsWithOneOf(
	`plumbline [a-z -]+: (?:pass|fail|unverified)(?:$|; )`,
	`Unverified\.$`,
	regexp.QuoteMeta(interrupted)+`$`,
	`(?:PASS|FAIL|UNVERIFIED): \d+ failures?, \d+ notes?$`,
	`\d+ mutants? in [\d.]+ s: \d+ `,
	`(?:Commit \w+, )?(?:\d+ (?:test|check|probe|fault|finding|hunk)s?: \d+ [a-z]|0 findings$)`,
	`\d+ frozen tests?(?:$|; )`,
	`(?:Round \d+\. )?\d+ reviews? counted: \d+ of \d+ passes needed`,
	`[0-9a-f]{12}  .+:\d+: [a-z-]+: .+ => `,
)

// startsWithOneOf compiles its patterns when they are first needed, which in most runs is never.
func startsWithOneOf(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + strings.Join(patterns, "|") + `)`) })
}

// IsReport reports whether a file holds a report in some format, so that writing another over it loses nothing.
func IsReport(content []byte) bool {
	if starts().Match(bytes.TrimPrefix(content[:min(len(content), 4096)], []byte("\ufeff"))) {
		return true
	} else if _, err := report.Read("", bytes.NewReader(content)); err == nil { // another program has laid it out anew
		return true
	}
	for _, line := range slices.Backward(splitLines(string(content))) {
		if line != "" && !strings.HasPrefix(line, "Not checked: ") && !strings.HasPrefix(line, logPrefix) {
			return ends().MatchString(line)
		}
	}
	return false
}

// Signature is a last line by which [IsReport] knows any text.
func Signature(r *report.Report) string { return inert(title(r)+": "+string(verdictOf(r))) + "\n" }
