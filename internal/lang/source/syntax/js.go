package syntax

import (
	"embed"
	"io/fs"

	"github.com/plumbline-dev/plumbline/internal/lang/js/babel"
)

//go:embed js/*.cjs
var javaScriptFiles embed.FS

var javaScript = language{
	needs:    "Node 18 or later",
	programs: func(string, string) []string { return []string{"node"} },
	files:    []fs.FS{babel.Files, javaScriptFiles},
	flags:    []string{"--no-warnings"},
	main:     "js/serve.cjs",
	unset:    []string{"NODE_OPTIONS", "NODE_V8_COVERAGE", "NODE_COMPILE_CACHE"},
}
