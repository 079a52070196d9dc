package format

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// starts match the first bytes of a report in each format that shows there what it is.
var starts = startsWithOneOf(
	`\{\s*"schema": ?\d+,\s*"command": ?"`,
	`\{\s*"\$schema": ?"[^"]*",\s*"version": ?"[^"]*",\s*"runs": ?\[\s*\{\s*"tool": ?\{\s*"driver": ?\{\s*"name": `+
		`?"Plumbline"`,
	`\{\s*"schemaVersion": ?"\d+",\s*"framework": ?\{\s*"name": ?"Plumbline"`,
	`<\?xml[^>]*>\s*<testsuites name="plumbline `,
	`<!doctype html>(?:\s*<(?:html|head|meta)\b[^>]*>)*\s*<title>plumbline [a-z -]+: (?:pass|fail|unverified)</title>`,
	`## \S+ plumbline [a-z -]+: (?:pass|fail|unverified)\r?\n`,
)

// lasts match the last line of text, or of annotations, before what was not checked.
var lasts = startsWithOneOf(
	`plumbline [a-z -]+: (?:pass|fail|unverified)(?:$|; )`,
	`Unverified\.$`,
	regexp.QuoteMeta(interrupted)+`$`,
	`(?:PASS|FAIL|UNVERIFIED): \d+ failures?, \d+ notes?(?:$|; )`,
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

// firsts match the first line of most text, and of annotations.
var firsts = startsWithOneOf(`::(?:error|warning|notice)\b`, `\S.*:\d+: [a-z-]+(?:$|[: ])`, `baseline {2,}\S`,
	`audit {2,}\S`, filesHeading+`$`)

// signature matches the line that [Sign] adds to text.
var signature = startsWithOneOf(`plumbline [a-z -]+: (?:pass|fail|unverified)$`)

// markdownEnd is what it adds to Markdown. A reader does not see it.
const markdownEnd = "<!-- end of Plumbline's report -->"

// IsReport reports whether a file holds a report in some format and nothing else, so that writing another over it
// loses nothing.
func IsReport(content []byte) bool {
	content = bytes.TrimSpace(textfile.Decode(content))
	ends := func(end string) bool { return bytes.HasSuffix(content, []byte(end)) }
	if starts().Match(content[:min(len(content), 4096)]) {
		switch content[0] {
		case '{':
			return json.Valid(content)
		case '<':
			return ends("</testsuites>") || ends("</html>")
		}
		return ends(markdownEnd) || !bytes.Contains(content, []byte(markdownEnd))
	} else if _, err := report.Read("", bytes.NewReader(content)); err == nil { // another program has laid it out anew
		return json.Valid(content)
	}
	lines := splitLines(string(content))
	for _, line := range slices.Backward(lines) {
		if line != "" && !strings.HasPrefix(line, "Not checked: ") && !strings.HasPrefix(line, logPrefix) {
			return signature().MatchString(line) ||
				lasts().MatchString(line) && (firsts().MatchString(lines[0]) || lasts().MatchString(lines[0]))
		}
	}
	return false
}

// Sign returns a report as it is to stand in a file, so that [IsReport] knows it, and knows if something is added to
// it.
func Sign(r *report.Report, format string, written []byte) []byte {
	if format == "markdown" {
		return append(written, "\n"+markdownEnd+"\n"...)
	} else if (format == "text" || format == "github") && !IsReport(written) {
		return append(written, inert(title(r)+": "+string(verdictOf(r)))+"\n"...)
	}
	return written
}
