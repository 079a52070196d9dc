package python

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var _ interpreted.Searcher = (*Driver)(nil)

// SearchVariants implements [lang.VariantSearcher].
func (l *Language) SearchVariants(
	ctx context.Context, env *lang.Env, variants []layout.Variant, effort int,
) ([]mutant.Evidence, error) {
	return interpreted.SearchVariants(ctx, env, l, dialect{env}, variants, effort)
}

// RecordCalls runs the jobs' tests with the module plumbline_calls, which also notes the runner's interpreter.
func (d *Driver) RecordCalls(ctx context.Context, s *interpreted.Search) error {
	dir := s.Launch.Programs
	product := lang.ProductionFiles(s.Env, s.Suite.Language(), s.Env.Repo.Root)
	spec, err := d.recordingSpec(s)
	err = errors.Join(err,
		interpreted.WriteJSON(filepath.Join(dir, "turn.json"), interpreted.Instructions{}),
		interpreted.WriteJSON(filepath.Join(dir, "product.json"), product))
	if err != nil {
		return err
	}
	p, err := s.RunTests(ctx, spec, nil)
	if _, missing := os.Stat(filepath.Join(dir, "interpreter")); err == nil && missing != nil {
		return errors.New("the tests' calls could not be recorded: " + runner.Ending(p).Message)
	}
	return err
}

func (d *Driver) recordingSpec(s *interpreted.Search) (proc.Spec, error) {
	l := s.Launch
	l.Files = s.TestFiles()
	l.Env = proc.SetEnv(l.Env, "PYTHONHASHSEED=0")
	return d.MutantSpec(l)
}

// SearchSpec starts that interpreter by itself, with the variables that the runner had.
func (d *Driver) SearchSpec(s *interpreted.Search) (proc.Spec, error) {
	spec, err := d.recordingSpec(s)
	interpreter, unread := os.ReadFile(filepath.Join(s.Launch.Programs, "interpreter"))
	spec.Path, spec.Args = string(interpreter), []string{filepath.Join(s.Launch.Programs, "plumbline_search.py")}
	return spec, errors.Join(err, unread)
}

// RecordsEachTest implements [interpreted.TestRecorder].
func (*Driver) RecordsEachTest() {}
