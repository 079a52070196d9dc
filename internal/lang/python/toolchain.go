package python

import (
	"context"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// Toolchain implements [lang.ToolchainReader].
func (*Language) Toolchain(ctx context.Context, env *lang.Env, w *target.Worker, s *lang.Suite) ([]string, error) {
	return interpreted.Toolchain(ctx, env, dialect{env}, w, s)
}
