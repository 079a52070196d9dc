package golang

import "github.com/plumbline-dev/plumbline/internal/lang/golang/gotest"

// CheckSkip reports a pattern that a test binary would refuse.
func (Runner) CheckSkip(pattern string) error { return gotest.Filter{Skip: pattern}.Check() }
