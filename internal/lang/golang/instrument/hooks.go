package instrument

import (
	"github.com/plumbline-dev/plumbline/internal/lang/golang/inject"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// hook makes each of a suite's tests tell the runtime when it starts and ends.
func (p *Plan) hook(s *load.Suite) {
	p.tests = max(p.tests, len(s.Tests))
	edits := map[*load.File][]mutant.Edit{}
	for i, t := range s.Tests {
		edits[t.File] = append(edits[t.File], inject.TestHook(t, i)...)
	}
	for f, edits := range edits {
		p.Files[f.Path] = inject.Apply(f, edits, inject.Import(p.home, runtimeName))
	}
	if len(edits) == 0 && len(s.Files) > 0 { // a binary with no test still runs its initialisers
		p.Files[s.Files[0].Path] = inject.Apply(s.Files[0], nil, inject.Import(p.home, "_"))
	}
}
