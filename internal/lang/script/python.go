package script

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/python/pytest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

type python struct{}

func (python) finder(s *engine.Suite, dir string) proc.Spec {
	return proc.Spec{Path: s.Tool.Command[0], Args: append(s.Tool.Command[1:len(s.Tool.Command):len(s.Tool.Command)], "--version"),
		Env: proc.SetEnv(proc.Prepend(workspace.Environ(), "PYTHONPATH", dir), "PYTHONDONTWRITEBYTECODE=1")}
}

func (python) spell(site int, p probe) (before, after string) {
	switch p.Form {
	case beforeForm:
		return fmt.Sprintf("_plumbline_.enter(%d)%s", site, p.Glue), ""
	case thunkForm:
		return fmt.Sprintf("_plumbline_.thunk(%d,lambda:(", site), "))"
	}
	return fmt.Sprintf("_plumbline_.%s(%d)((", p.Form, site), "))"
}

func (python) prelude(f *file, dir, events string) []mutant.Edit {
	text := fmt.Sprintf(`hasattr(__import__("builtins"), "_plumbline_") or exec(__import__("pathlib").Path(%s).read_bytes(), {"__name__": "plumbline_probe", "SITES": %s, "EVENTS": %s})`,
		strconv.QuoteToASCII(filepath.Join(dir, "plumbline_probe.py")), strconv.QuoteToASCII(filepath.Join(dir, sitesFile)), strconv.QuoteToASCII(events))
	return []mutant.Edit{{Start: f.Prelude.Start, End: f.Prelude.Start, Text: text + f.Prelude.Glue}}
}

func (python) ways(_ *unit, r target.Request, atStart bool) []way {
	switch {
	case r.Build == target.Recording && len(r.Only) == 0:
		return nil
	case atStart:
		return []way{early}
	}
	return []way{late, early}
}

func (python) spec(s *engine.Suite, l runner.Launch, dir string, w way, _ bool) (proc.Spec, error) {
	spec, err := pytest.Spec(s.Tool.Command, l)
	spec.Args = append(spec.Args, "-p", "plumbline_turns", "--tb=native", "-q")
	// After Plumbline's own sitecustomize, which has to come first.
	first, rest, _ := strings.Cut(proc.GetEnv(spec.Env, "PYTHONPATH"), string(filepath.ListSeparator))
	spec.Env = proc.SetEnv(spec.Env, "PYTHONPATH="+strings.Join([]string{first, dir, rest}, string(filepath.ListSeparator)), "PLUMBLINE_STAY="+string(w))
	return spec, err
}

func (python) unbuilt(f runner.Failure, file string) bool {
	return len(f.Stack) > 0 && f.Stack[0].File == file && f.Stack[0].Function == "" // as the plugin gives a syntax error
}
