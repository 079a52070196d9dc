package proc

import (
	"context"
	"io"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// StartResident starts a resident process: one that stays, and works in turns.
// For each byte that it reads from descriptor 3 it
// does some work, and writes a line to descriptor 4. Its first line says that it is ready, and ends this call. The
// keeper then runs nothing else. It needs a system where [Contains] is true.
func (k *Keeper) StartResident(ctx context.Context, spec Spec) (Result, error) {
	spec.Resident = true
	return k.start(ctx, spec, io.Discard)
}

// Turn gives the process of [Keeper.StartResident] a turn.
// The limits and the result's usage count from the turn's start. Past a
// limit, the processes that the turn has started are ended, and the resident too unless it then answers. It is gone if
// the result has no answer, as it always is after a denial. A turn has a policy if, and only if, the resident had one.
func (k *Keeper) Turn(ctx context.Context, limits Limits, policy *sandbox.Policy) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	return k.logged(ctx, Spec{Resident: true, Limits: limits, Sandbox: policy}, io.Discard)
}
