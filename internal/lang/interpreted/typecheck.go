package interpreted

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// CheckBuild implements [target.BuildChecker]. A runner that checks types does so in a run of no test.
func (t *Target) CheckBuild(ctx context.Context, w *target.Worker, mutant int) (err error) {
	asked := map[*lang.Suite]bool{}
	for _, set := range t.testSets {
		driver := driverOf(set.suite)
		if asked[set.suite] || !driver.ChecksTypes(t.mutations[mutant].File) {
			continue
		}
		// A runner that stays answers for all of its files, once it has compiled one.
		asked[set.suite] = len(driver.Modes()) > 0 && driver.ChecksTypes(set.file)
		r := target.Request{
			Mutant: mutant, Only: []string{noTest},
			Limits: t.env.Limits(proc.Usage{}), Sandbox: t.env.Policy(w, set.suite, true),
		}
		if r.Env, err = t.env.Enter(ctx, w, set.suite); err != nil {
			return err
		}
		if o, err := t.runInBestMode(ctx, w, set, r); err != nil {
			return err
		} else if o.End != proc.Exited {
			ending := runner.Ending(proc.Result{End: o.End, Usage: o.Usage, Seen: o.Seen})
			return &target.BuildError{Output: "its types could not be checked: " + ending.Message}
		}
	}
	return nil
}
