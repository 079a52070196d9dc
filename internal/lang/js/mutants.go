package js

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/js/babel"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

//go:embed find/*.cjs run/*.cjs search/*.cjs write/*.cjs
var programs embed.FS

func (l *Language) Mutants(ctx context.Context, env *lang.Env, q lang.Query) ([]lang.Mutants, error) {
	return interpreted.Find(ctx, env, l, dialect{}, q)
}

// dialect implements [interpreted.Dialect].
type dialect struct{}

func (dialect) Programs() fs.FS               { return programs }
func (dialect) UnpackParser(dir string) error { return babel.Unpack(dir) }

func (dialect) Wrap(site int, p interpreted.Probe) (before, after string) {
	switch p.Form {
	case interpreted.StartForm:
		return fmt.Sprintf(";__plumbline().enter(%d,globalThis);", site), ""
	case interpreted.BeforeForm:
		return fmt.Sprintf("{__plumbline().enter(%d,globalThis);", site), "}"
	case interpreted.ThunkForm:
		return fmt.Sprintf("__plumbline().thunk(%d,globalThis,()=>(", site), "))"
	}
	return fmt.Sprintf("__plumbline().%s(%d,globalThis)((", p.Form, site), "))"
}

// quotedProbe returns the path of the probes' module as a string literal.
func quotedProbe(dir string) string {
	quoted, _ := json.Marshal(filepath.Join(dir, "probe.cjs")) // it is text
	return string(quoted)
}

const loadProbe = "\n;function __plumbline() { const g = globalThis; return g.__plumbline__ || " +
	`g.process.__plumbline__ || g.process.getBuiltinModule("node:module").createRequire(%s)(%[1]s); }` + "\n"

// Prelude declares a function at the end of the file, or of each script in a component.
// It is hoisted, so the first lines stay first.
func (dialect) Prelude(f *interpreted.File, dir, _ string) (edits []mutant.Edit) {
	for _, end := range f.Scripts {
		edits = append(edits, mutant.Edit{Start: end, End: end, Text: fmt.Sprintf(loadProbe, quotedProbe(dir))})
	}
	if IsTypeScript(f.Path) { // for ts-jest, since a probe hides what narrows a type
		at := textfile.Start(f.Text)
		if bytes.HasPrefix(f.Text[at:], []byte("#!")) {
			at = bytes.IndexByte(f.Text, '\n') + 1
		}
		edits = append(edits, mutant.Edit{Start: at, End: at, Text: "// @ts-nocheck\n"})
	}
	return edits
}

// IsTypeScript goes by a file's name.
func IsTypeScript(file string) bool { return strings.Contains(path.Ext(file), "ts") }

var (
	syntaxError = regexp.MustCompile(`Transform failed|PARSE_ERROR|Parse (failure|error)|SyntaxError|error TS\d+` +
		`|^CompileError|\[@?vue/compiler-sfc\]`) // the last two are Svelte's and Vue's
	// typeError may be about a file that imports the edited one.
	typeError = regexp.MustCompile(`error TS\d+`)
)

func (dialect) IsSyntaxError(f runner.Failure, file string) bool {
	return syntaxError.MatchString(f.Message) && strings.Contains(f.Message, path.Base(file)) ||
		f.Phase == runner.Import && typeError.MatchString(f.Message)
}
