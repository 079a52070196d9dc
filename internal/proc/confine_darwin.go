package proc

import (
	"context"
	"fmt"
)

// An enforcer holds changed code to its policy.
type enforcer = seatbelt

func newEnforcer(k *Keeper) *enforcer {
	return &seatbelt{
		sandboxExec: "/usr/bin/sandbox-exec", netstat: "/usr/sbin/netstat", logTool: "/usr/bin/log", launch: k.launch,
	}
}

func checkConfinement() error {
	s := newEnforcer(&Keeper{})
	defer s.close()
	if err := s.probe(context.Background()); err != nil {
		return fmt.Errorf("macOS's sandbox does not work here: %w", err)
	}
	return nil
}
