// Package instrument puts all of a program's mutants into its source, each
// behind a switch that is set when the process starts.
//
// It edits bytes, and line directives keep every statement on its own line. A
// function gets a second body, which runs only if one of its mutants is on or
// the run is recording:
//
//	func f(a, b int) int { if rt.Gate[3] { SWITCHED BODY }; ORIGINAL BODY }
//
// In the switched body, the code around a mutant is a site. A site holds, for
// each of its mutants, its own source with that one edit made. So a mutant
// means just what the edited file would mean, in every version of the language,
// with no helper that has to match the types and order of evaluation of the
// original. There are three main forms:
//
//	statement    if rt.Mutant == 7 { x = a - b } else { x = a + b }
//	condition    (rt.Mutant == 8 && (a <= b) || rt.Mutant != 8 && (a < b))
//	value        func() int { if rt.Mutant == 9 { return a - b }; return a + b }()
//
// A field's value has a form like the last, and a guard that moves is written
// both above and below its neighbour. A mutant that fits none gets no switch, and
// has to be built on its own.
package instrument

import (
	"go/ast"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/inject"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/operators"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// Options adjust a plan.
type Options struct {
	// Home is the module that gets the runtime package.
	Home load.Module
	// NoProbes makes every mutant that is reached count as differing. The race
	// detector needs that: a read can matter though its value does not.
	NoProbes bool
	// Leave holds the indexes of mutations to leave out altogether.
	Leave map[int]bool
}

// A Plan is an instrumented program.
type Plan struct {
	// Files maps the user's paths to their new content. The runtime is not among them.
	Files map[string][]byte
	// Switches has an entry for each mutation.
	Switches []Switch

	home      load.Module
	slots     []slot // from 1
	gates     int    // from 1; a site outside any function has gate 0
	tests     int    // the most in one suite
	onceFlags int    // one for each mutant that makes a call only once
}

// A Switch is how one mutation is turned on.
type Switch struct {
	Switched bool // if not, it needs a build of its own
	Traced   bool // a recording shows whether it, or at least its function, is reached
	// Sure says that a recording shows whether its value or decision really differed:
	// it did if and only if the trace lists it as changed. Other mutants are never listed so.
	Sure bool
	// FirstLine and LastLine span its site, as the compiler counts lines.
	FirstLine, LastLine int

	slot, gate int
}

// A slot is a mutation's number at run time. Those of one site are adjacent.
type slot struct {
	mutation int
	probe
	siteSize int // set on a site's first slot
}

// New instruments the mutations, of which those in one file must be adjacent,
// and marks the start and end of each test.
func New(mutations []operators.Mutation, suites []*load.Suite, options Options) *Plan {
	p := &Plan{
		Files: map[string][]byte{}, Switches: make([]Switch, len(mutations)),
		home: options.Home, slots: make([]slot, 1), gates: 1, tests: 1,
	}
	var w *writer
	for i := range mutations {
		m := &mutations[i]
		if options.Leave[i] {
			continue
		}
		if w == nil || w.File != m.Source {
			w.finish()
			w = &writer{
				File: m.Source, info: m.Source.Package.Info, plan: p, noProbes: options.NoProbes,
				byNode: map[ast.Node]*site{},
			}
		}
		w.addToSite(i, m)
	}
	w.finish()
	for _, s := range suites {
		p.hookTests(s)
	}
	return p
}

// Numbers returns those by which the runtime knows a mutation: its slot, the first slot of its site, and its gate.
func (p *Plan) Numbers(mutation int) (slot, site, gate int) {
	s := p.Switches[mutation]
	for site = s.slot; p.slots[site].siteSize == 0; {
		site--
	}
	return s.slot, site, s.gate
}

// hookTests makes each of a suite's tests report to the runtime when it starts and ends.
func (p *Plan) hookTests(s *load.Suite) {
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
