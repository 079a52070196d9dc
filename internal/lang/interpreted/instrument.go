package interpreted

import (
	"cmp"
	"encoding/json"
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
	Reads    bool // what it skips may run a getter, whose effect no probe sees
}

// A place is what the probes of one site share.
type place struct {
	Form       string
	Start, End int
	Gap        [2]int // a binary operation's operator
	Glue       string // what separates a statement of Python's from the next
}

// SitesFile is the table of sites that the probes read.
const SitesFile = "sites.json"

// A site is a place in a file that gets a probe, with the mutants that it is for.
type site struct {
	Probe
	file   string
	checks []check
}

// A check is what a site's probe works out for one mutant.
type check struct {
	mutant int
	Probe
}

// MarshalJSON writes [operator, checks], as the probes read it.
func (s *site) MarshalJSON() ([]byte, error) { return json.Marshal([]any{s.Operator, s.checks}) }

// MarshalJSON writes [mutant, rule, argument, skips].
func (c check) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{c.mutant, c.Rule, c.Argument, c.Skips})
}

// sitesOf gathers the probes that have one place.
func sitesOf(mutations []mutation) (sites []*site) {
	type key struct {
		place
		file string
	}
	known := map[key]*site{}
	for i, m := range mutations {
		k := key{m.probe.place, m.File}
		if known[k] == nil {
			known[k] = &site{Probe: m.probe, file: m.File}
			sites = append(sites, known[k])
		}
		known[k].checks = append(known[k].checks, check{i, m.probe})
	}
	return sites
}

// instrument writes the table of sites into a worker's folder, and returns the files with their probes.
func (t *Target) instrument(w *target.Worker, dir, events string) (*workspace.Overlay, error) {
	table := struct {
		Sites  []*site          `json:"sites"`
		Files  map[string][]int `json:"files"` // the mutants in each
		Events string           `json:"events"`
	}{sitesOf(t.mutations), map[string][]int{}, events}
	for i, m := range t.mutations {
		path := t.inCopy(w, m.File)
		table.Files[path] = append(table.Files[path], i)
	}
	if err := WriteJSON(filepath.Join(dir, SitesFile), table); err != nil {
		return nil, err
	}
	byFile := map[string][]int{}
	for i, s := range table.Sites {
		byFile[s.file] = append(byFile[s.file], i)
	}
	files := map[string][]byte{}
	for name, own := range byFile {
		f := t.files[name]
		opens, closes := probeEdits(t.dialect, f.Text, table.Sites, own)
		files[t.env.Repo.Path(name)] = mutant.Apply(f.Text, slices.Concat(closes, t.dialect.Prelude(f, dir, events), opens))
	}
	return t.env.Snapshot().Overlay(files)
}

// probeEdits returns what goes before and after some sites of one file, which are given by their indexes.
// The edits at one offset are in the order that nests them, if those that close come first.
func probeEdits(d Dialect, text []byte, sites []*site, own []int) (opens, closes []mutant.Edit) {
	slices.SortStableFunc(own, func(a, b int) int { return outerFirst(sites[a].place, sites[b].place) })
	for _, i := range own {
		s := sites[i]
		before, after := d.Wrap(i, s.Probe)
		opens = append(opens, mutant.Edit{Start: s.Start, End: s.Start, Text: spaced(text, s.Start, len(text), before)})
		closes = append(closes, mutant.Edit{Start: s.End, End: s.End, Text: after})
		if s.Form == BinaryForm {
			opens = append(opens, mutant.Edit{Start: s.Gap[0], End: s.Gap[1], Text: "),("})
		}
	}
	slices.Reverse(closes)
	return opens, closes
}

// outerFirst orders places by their start. At one start, statements come before expressions, and long before short.
func outerFirst(a, b place) int {
	x, y := slices.Index(forms, a.Form), slices.Index(forms, b.Form)
	expression := slices.Index(forms, ThunkForm)
	return cmp.Or(a.Start-b.Start, min(x, expression)-min(y, expression), b.End-a.End, x-y)
}
