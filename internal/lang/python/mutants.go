package python

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

//go:embed find/*.py run/*.py search/*.py suggest/*.py
var programs embed.FS

func (l *Language) Mutants(ctx context.Context, env *lang.Env, q lang.Query) ([]lang.Mutants, error) {
	return interpreted.Find(ctx, env, l, dialect{env}, q)
}

// dialect implements [interpreted.Dialect].
type dialect struct{ env *lang.Env }

func (dialect) Programs() fs.FS           { return programs }
func (dialect) UnpackParser(string) error { return nil }

func (dialect) Wrap(site int, p interpreted.Probe) (before, after string) {
	switch p.Form {
	case interpreted.BeforeForm:
		return fmt.Sprintf("_plumbline_.enter(%d)%s", site, p.Glue), ""
	case interpreted.ThunkForm:
		return fmt.Sprintf("_plumbline_.thunk(%d,lambda:(", site), "))"
	}
	return fmt.Sprintf("_plumbline_.%s(%d)((", p.Form, site), "))"
}

const loadProbe = `hasattr(__import__("builtins"), "_plumbline_") or ` +
	`exec(__import__("pathlib").Path(%s).read_bytes(), {"__name__": "plumbline_probe", "SITES": %s, "EVENTS": %s})`

func (dialect) Prelude(f *interpreted.File, dir, events string) []mutant.Edit {
	text := fmt.Sprintf(loadProbe,
		strconv.QuoteToASCII(filepath.Join(dir, "plumbline_probe.py")),
		strconv.QuoteToASCII(filepath.Join(dir, interpreted.SitesFile)),
		strconv.QuoteToASCII(events))
	return []mutant.Edit{{Start: f.Prelude.Start, End: f.Prelude.Start, Text: text + f.Prelude.Glue}}
}

// IsSyntaxError goes by the form that the hooks give one: a first frame in no function.
func (dialect) IsSyntaxError(f runner.Failure, file string) bool {
	return len(f.Stack) > 0 && f.Stack[0].File == file && f.Stack[0].Function == ""
}
