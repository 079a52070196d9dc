package python

import "github.com/plumbline-dev/plumbline/internal/lang"

// Analysis implements [lang.Analyzed]. This language has no analyzers.
func (*Language) Analysis() lang.Analysis { return nil }
