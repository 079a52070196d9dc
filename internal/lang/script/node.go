package script

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/js/node"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

type nodejs struct{}

func (nodejs) finder(_ *engine.Suite, dir string) proc.Spec {
	return proc.Spec{Path: "node", Args: []string{"--no-warnings", filepath.Join(dir, "find.cjs")}, Env: workspace.Environ()}
}

func (nodejs) spell(site int, p probe) (before, after string) {
	switch p.Form {
	case startForm:
		return fmt.Sprintf(";__plumbline().enter(%d,globalThis);", site), ""
	case beforeForm:
		return fmt.Sprintf("{__plumbline().enter(%d,globalThis);", site), "}"
	case thunkForm:
		return fmt.Sprintf("__plumbline().thunk(%d,globalThis,()=>(", site), "))"
	}
	return fmt.Sprintf("__plumbline().%s(%d,globalThis)((", p.Form, site), "))"
}

// prelude declares a function, which is hoisted, so that the file's own first lines stay first.
func (nodejs) prelude(f *file, dir, _ string) []mutant.Edit {
	probe, _ := json.Marshal(filepath.Join(dir, "probe.cjs")) // it is text
	edits := []mutant.Edit{{Start: len(f.Text), End: len(f.Text), Text: fmt.Sprintf("\n;function __plumbline() { const g = globalThis; "+
		`return g.__plumbline__ || g.process.__plumbline__ || g.process.getBuiltinModule("node:module").createRequire(%s)(%[1]s); }`+"\n", probe)}}
	if strings.Contains(path.Ext(f.Path), "ts") { // for ts-jest, since a probe hides what narrows a type
		at := len(f.Text) - len(bytes.TrimPrefix(f.Text, []byte("\ufeff")))
		if bytes.HasPrefix(f.Text[at:], []byte("#!")) {
			at = bytes.IndexByte(f.Text, '\n') + 1
		}
		edits = append(edits, mutant.Edit{Start: at, End: at, Text: "// @ts-nocheck\n"})
	}
	return edits
}

func (nodejs) ways(*unit, target.Request, bool) []way { return []way{warm} }

func (nodejs) spec(s *engine.Suite, l runner.Launch, dir string, w way, listed bool) (proc.Spec, error) {
	spec, err := node.Spec(s.Runner, s.Tool.Script, s.Tool.Options, l)
	probe, _ := json.Marshal(filepath.Join(dir, "probe.cjs")) // it is text
	spec.Env = proc.SetEnv(spec.Env, "NODE_OPTIONS="+strings.TrimSpace(fmt.Sprintf("%s --require %s", proc.GetEnv(spec.Env, "NODE_OPTIONS"), probe)))
	if s.Runner == config.Vitest && (w != cold || listed) { // the flag also lets a group with no test pass, and the runner has named the files
		spec.Args = slices.DeleteFunc(spec.Args, func(arg string) bool { return arg == "--passWithNoTests" })
	}
	if at := slices.Index(spec.Args, s.Tool.Script); w != cold && at >= 0 {
		spec.Args = slices.Concat(spec.Args[:at], []string{filepath.Join(dir, "serve.cjs"), s.Runner, node.HooksDir(l)}, spec.Args[at+1:])
	}
	return spec, err
}

var notAProgram = regexp.MustCompile(`Transform failed|PARSE_ERROR|Parse (failure|error)|SyntaxError|error TS\d+`)

func (nodejs) unbuilt(f runner.Failure, file string) bool {
	return notAProgram.MatchString(f.Message) && strings.Contains(f.Message, path.Base(file))
}
