package js

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted/analyzers"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Analysis implements [lang.AnalysisProvider].
func (*Language) Analysis() lang.Analysis { return analyzers.Analysis{Dialect: analysis{}} }

// analysis implements [analyzers.Dialect].
type analysis struct{}

func (analysis) Syntax() source.Language          { return source.Script }
func (analysis) Spellings(module string) []string { return []string{"./" + module, module} }

// recorder names the function that a file's probes call. Jest lets the factory of a mock use only names that start so,
// and TypeScript takes the functions of all files without imports for those of one scope.
func recorder(f *flow.File) string {
	return fmt.Sprintf("mockPlumbline%x", crc32.ChecksumIEEE([]byte(f.Path)))
}

func (analysis) Probe(f *flow.File, number int, set string) string {
	return fmt.Sprintf("%s(%d, %s)", recorder(f), number, set)
}

func (analysis) Before(_ *flow.Node, code string, declares bool) string {
	if declares {
		code = "var " + code
	}
	return ";" + code + ";"
}

func (analysis) Around(probe string) (before, after string) { return "(" + probe + ", (", "))" }

// recorderCode opens the log when its file is loaded at the latest, so that a test cannot have replaced what it uses.
// It has no syntax that a compiler would need helpers for.
const recorderCode = `
;function %[1]s(probe: any, set: any): any {
  var g: any = globalThis, key: any = g.Symbol.for("plumbline.seen");
  if (!g[key] && g.process && g.process.getBuiltinModule) {
    var fs: any = g.process.getBuiltinModule("node:fs");
    g[key] = { known: g.Object.create(null), write: fs.writeSync, log: fs.openSync(%[2]s, "a") };
  }
  var state: any = g[key], line: any = probe + " " + set + "\n";
  if (state && probe >= 0 && !state.known[line]) state.known[line] = state.write(state.log, line);
  return set;
}
%[1]s(-1, 0);
`

// Runtime declares a function at the end of the file. It is hoisted, so no line moves.
func (analysis) Runtime(f *flow.File, log string) mutant.Edit {
	code := recorderCode
	if !IsTypeScript(f.Path) {
		code = strings.ReplaceAll(code, ": any", "")
	}
	quoted, _ := json.Marshal(log) // it is text
	return mutant.Edit{Start: len(f.Text), End: len(f.Text), Text: fmt.Sprintf(code, recorder(f), quoted)}
}
