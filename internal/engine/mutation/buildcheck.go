package mutation

import (
	"context"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// needsBuildCheck reports whether a mutant that no test notices has yet to be shown to build.
func (mc *mutantCheck) needsBuildCheck() bool {
	_, ok := mc.target.(target.BuildChecker)
	return ok && mc.m.MayNotBuild
}

// builtVerdict is verdict, with a [*target.BuildError] for a mutant that is missed only since nothing has built it.
func (mc *mutantCheck) builtVerdict(ctx context.Context) (v mutant.Verdict, err error) {
	verdict := mc.verdict
	if mc.Sample != nil {
		verdict = mc.sampledVerdict
	}
	if !mc.needsBuildCheck() {
		return verdict(ctx)
	}
	if !mc.needsRun() {
		v = mc.missed()
	} else if v, err = verdict(ctx); err != nil || v.Status != mutant.Survived && v.Status != mutant.Uncovered {
		return v, err
	}
	if !mc.Deadline.IsZero() && time.Now().After(mc.Deadline) {
		return v, ErrBudget
	}
	return v, mc.pool.With(ctx, func(w *target.Worker) error {
		return mc.target.(target.BuildChecker).CheckBuild(ctx, w, mc.m.index)
	})
}
