package instrument

import (
	"fmt"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// hook makes each of a suite's tests tell the runtime when it starts and ends.
// Asking for verbose output would do that too, but tests can see that flag.
//
//	func TestX(t *testing.T) {    =>    func TestX(t *testing.T) { rt.Test(t, 4, "TestX");
func (p *Plan) hook(s *load.Suite) {
	p.tests = max(p.tests, len(s.Tests))
	edits := map[*load.File][]mutant.Edit{}
	for i, t := range s.Tests {
		f := t.File
		edit := func(start, end int, text string) {
			edits[f] = append(edits[f], mutant.Edit{Start: start, End: end, Text: text})
		}
		first := f.Offset(t.Decl.Body.Lbrace) + 1
		if t.Example {
			edit(first, first, fmt.Sprintf(" defer %s.Example(%d)();", runtimeName, i))
			continue
		}
		parameter, name := t.Decl.Type.Params.List[0], runtimeName+"_t"
		if len(parameter.Names) == 0 || parameter.Names[0].Name == "_" {
			edit(f.Offset(parameter.Pos()), f.Offset(parameter.Type.Pos()), name+" ")
		} else {
			name = parameter.Names[0].Name
		}
		edit(first, first, fmt.Sprintf(" %s.Test(%s, %d, %q);", runtimeName, name, i, t.Name()))
	}
	for f, edits := range edits {
		p.write(f, edits, p.runtimeImport(runtimeName))
	}
	if len(edits) == 0 && len(s.Files) > 0 { // a binary with no test still runs its initialisers
		p.write(s.Files[0], nil, p.runtimeImport("_"))
	}
}
