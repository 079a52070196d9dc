//go:build !linux && !darwin

package proc

import (
	"context"
	"errors"
	"io"
	"runtime"
)

func checkConfinement() error {
	return errors.New("writes and signals cannot be confined on " + runtime.GOOS)
}

// An enforcer holds changed code to its policy. This system cannot, so it runs none that has one.
type enforcer struct{}

func newEnforcer(*Keeper) *enforcer { return &enforcer{} }

func (*enforcer) run(context.Context, Spec, io.Writer) (Result, error) {
	return Result{}, checkConfinement()
}

func (*enforcer) close() {}
