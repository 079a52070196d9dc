package script

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// The forms of a probe, from the outermost where several have one span. In Python they are:
//
//	before    enter(1); statement
//	thunk     thunk(1, lambda: (pure))    so that an exception in what a mutant skips is seen
//	value     value(1)((expression))
//	binary    binary(1)((left), (right))
const (
	StartForm  = "start" // before, in a list of JavaScript's statements
	BeforeForm = "before"
	ThunkForm  = "thunk"
	ValueForm  = "value"
	BinaryForm = "binary"
)

var forms = []string{StartForm, BeforeForm, ThunkForm, ValueForm, BinaryForm}

// A Probe says how a recording tells whether a mutant would have done something else.
type Probe struct {
	place
	Operator string
	// Rule is "may", "always", a test of the value, or another way to combine the operands.
	Rule     string
	Argument json.RawMessage
	Skips    bool // the mutant does not evaluate the expression
}

// A place is what the probes of one site share.
type place struct {
	Form       string
	Start, End int
	Gap        [2]int // a binary operation's operator
	Glue       string // what parts a statement from the next
}

// A site is a place in a file, as the probe's runtime reads it.
type site struct {
	Probe
	file    string
	mutants []json.RawMessage
}

func (s *site) MarshalJSON() ([]byte, error) {
	operator, _ := json.Marshal(s.Operator) // it is text
	mutants, err := json.Marshal(s.mutants)
	return slices.Concat([]byte("["), operator, []byte(","), mutants, []byte("]")), err
}

func (t *Target) sites() (sites []*site) {
	type key struct {
		place
		file string
	}
	known := map[key]*site{}
	for i, m := range t.mutations {
		k := key{m.probe.place, m.File}
		if known[k] == nil {
			known[k] = &site{Probe: m.probe, file: m.File}
			sites = append(sites, known[k])
		}
		known[k].mutants = append(known[k].mutants, m.probe.row(i))
	}
	return sites
}

func (p Probe) row(mutant int) json.RawMessage {
	index, _ := json.Marshal(mutant) // none of these can fail
	rule, _ := json.Marshal(p.Rule)
	skips, _ := json.Marshal(p.Skips)
	row, _ := json.Marshal([]json.RawMessage{index, rule, p.Argument, skips})
	return row
}

// instrument writes the table of sites into a worker's folder, and returns the files that call on it.
func (t *Target) instrument(w *target.Worker, dir, events string) (*workspace.Overlay, error) {
	table := struct {
		Sites  []*site          `json:"sites"`
		Files  map[string][]int `json:"files"`
		Events string           `json:"events"`
	}{t.sites(), map[string][]int{}, events}
	for i, m := range t.mutations {
		path := w.Copy.Path(t.env.Repo.Path(m.File))
		table.Files[path] = append(table.Files[path], i)
	}
	byFile := map[string][]int{}
	for i, s := range table.Sites {
		byFile[s.file] = append(byFile[s.file], i)
	}
	files := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		f := t.files[name]
		files[t.env.Repo.Path(name)] = mutant.Apply(f.Text, t.wraps(f, table.Sites, byFile[name], t.dialect.Prelude(f, dir, events)))
	}
	if err := WriteJSON(filepath.Join(dir, SitesFile), table); err != nil {
		return nil, err
	}
	return t.env.Snapshot().Overlay(files)
}

// SitesFile is the table of sites that the probes read.
const SitesFile = "sites.json"

// wraps returns the edits for some sites. Those at one offset are in the order that nests them.
func (t *Target) wraps(f *File, sites []*site, own []int, prelude []mutant.Edit) []mutant.Edit {
	slices.SortStableFunc(own, func(a, b int) int {
		x, y := sites[a], sites[b]
		statement := func(s *site) int { return min(slices.Index(forms, s.Form), slices.Index(forms, ThunkForm)) }
		return cmp.Or(x.Start-y.Start, statement(x)-statement(y), y.End-x.End, slices.Index(forms, x.Form)-slices.Index(forms, y.Form))
	})
	var opens, closes []mutant.Edit
	for _, i := range own {
		s := sites[i]
		before, after := t.dialect.Wrap(i, s.Probe)
		opens = append(opens, mutant.Edit{Start: s.Start, End: s.Start, Text: spaced(f.Text, s.Start, len(f.Text), before)})
		closes = append(closes, mutant.Edit{Start: s.End, End: s.End, Text: after})
		if s.Form == BinaryForm {
			opens = append(opens, mutant.Edit{Start: s.Gap[0], End: s.Gap[1], Text: "),("})
		}
	}
	slices.Reverse(closes)
	return slices.Concat(closes, prelude, opens)
}
