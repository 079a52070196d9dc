package format

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"html"
	"io"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/report"
)

//go:embed page
var pageFiles embed.FS

// writeHTML writes one file that needs no other. The report goes in as JSON, and
// the script makes elements only for the part in view.
func writeHTML(w io.Writer, r *report.Report, o Options) error {
	data, err := json.Marshal(newPage(r)) // escapes <, so that nothing can end the element
	if err != nil {
		return err
	}
	style := asset("page.css")
	script := asset("dom.js", "model.js", "cards.js", "suggestions.js", "source.js", "matrix.js", "main.js")
	quote := func(s string) string { return html.EscapeString(inert(strings.TrimSpace(s))) }
	_, err = strings.NewReplacer(
		"{{policy}}", "default-src 'none'; base-uri 'none'; form-action 'none'; style-src "+policyHash(style)+"; script-src "+
			policyHash(script),
		"{{title}}", quote(title(r)),
		"{{verdict}}", string(verdictOf(r)),
		"{{summary}}", quote(summaryOf(r)),
		"{{generator}}", quote("Plumbline "+o.Version),
		"{{style}}", style,
		"{{data}}", string(inertJSON(data)),
		"{{script}}", script,
	).WriteString(w, asset("page.html"))
	return err
}

func asset(names ...string) string {
	var all []byte
	for _, name := range names {
		content, err := pageFiles.ReadFile("page/" + name)
		if err != nil {
			panic(err) // the names are fixed, and so are the files
		}
		all = append(all, content...)
	}
	// A checkout may have added carriage returns, which a browser drops before it hashes.
	return strings.ReplaceAll(string(all), "\r", "")
}

func policyHash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
