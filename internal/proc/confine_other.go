//go:build !linux

package proc

import (
	"errors"
	"runtime"
)

func checkConfinement() error { return errors.New("there is no sandbox for " + runtime.GOOS) }
