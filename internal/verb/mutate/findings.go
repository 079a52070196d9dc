package mutate

import (
	"cmp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A place is the missed mutants that one test would deal with.
type place struct {
	mutants []report.Mutant // the most important first
	extent  extent
}

type extent int

const (
	oneLine  extent = iota // survivors
	someCode               // uncovered mutants with no other between them
	neverRun               // a function that no test calls
	emptied                // a function whose body can go
)

// survivorFindings groups the missed mutants by place, worst first.
func survivorFindings(r *report.Report) (findings []report.Finding) {
	type function struct {
		file, name string
		line       int
	}
	var order []function
	inFunction := map[function][]report.Mutant{}
	for _, m := range r.Mutants {
		key := function{m.File, m.Function, m.FunctionLine}
		if inFunction[key] == nil {
			order = append(order, key)
		}
		inFunction[key] = append(inFunction[key], m)
	}
	for _, key := range order {
		for _, p := range places(inFunction[key], !r.Request.Narrowed && r.Shard == nil) {
			findings = append(findings, p.finding(r))
		}
	}
	// A broken promise comes first, and a survivor says more than a line that nothing runs.
	slices.SortStableFunc(findings, func(a, b report.Finding) int {
		return cmp.Or(min(len(b.Claim), 1)-min(len(a.Claim), 1), cmp.Compare(a.Kind, b.Kind))
	})
	return findings
}

// IsOpen reports whether a mutant is missed, and neither accepted nor equivalent.
func IsOpen(m report.Mutant) bool {
	return m.Status.Missed() && m.Accepted == "" && m.Why != mutant.Equivalent
}

// places groups one function's mutants, which are in source order. Complete says that it has no others.
func places(all []report.Mutant, complete bool) (found []place) {
	whole := place{mutants: slices.DeleteFunc(slices.Clone(all), func(m report.Mutant) bool { return !IsOpen(m) })}
	body := slices.IndexFunc(all, func(m report.Mutant) bool { return m.Operator == "empty-body" })
	switch {
	case len(whole.mutants) == 0:
		return nil
	case body >= 0 && all[body].Status == mutant.Uncovered,
		complete && all[0].FunctionLine > 0 &&
			!slices.ContainsFunc(all, func(m report.Mutant) bool { return m.Status != mutant.Uncovered }):
		whole.extent = neverRun
		return []place{whole.sorted()}
	case body >= 0 && IsOpen(all[body]):
		whole.extent = emptied
		return []place{whole.sorted()}
	}
	type line struct {
		number int
		fails  bool
	}
	onLine := map[line]int{}
	stretch, guard, guarded := -1, -1, 0 // the places that uncovered mutants join, and the last line of the guard's
	for _, m := range all {
		if m.Status != mutant.Uncovered {
			stretch = -1
		}
		if !IsOpen(m) {
			continue
		}
		key := line{m.Line, fails(m)}
		if m.Function != "" && m.FunctionLine == 0 { // a variable's value, such as a table, is one place
			key.number = 0
		}
		at, known := onLine[key]
		switch {
		case m.Status == mutant.Uncovered && m.Line <= guarded:
			at = guard // an error that never happens is one fact, not two
		case m.Status == mutant.Uncovered && stretch >= 0:
			at = stretch
		case m.Status == mutant.Uncovered:
			at, stretch, found = len(found), len(found), append(found, place{extent: someCode})
		case !known:
			at, found = len(found), append(found, place{})
			onLine[key] = at
		}
		if m.Guards > 0 && m.Why == mutant.NoDistinguishingInput && m.Noise == "" {
			guard, guarded = at, m.Guards
		}
		found[at].mutants = append(found[at].mutants, m)
	}
	for i := range found {
		found[i] = found[i].sorted()
	}
	return joinedByWitness(found)
}

// joinedByWitness makes one place of those that one call shows.
func joinedByWitness(places []place) (joined []place) {
	for _, p := range places {
		w := p.mutants[0].Witness
		at := slices.IndexFunc(joined, func(other place) bool {
			lead := other.mutants[0].Witness
			return w != nil && lead != nil && lead.Call == w.Call
		})
		if at < 0 {
			joined = append(joined, p)
		} else {
			joined[at].mutants = append(joined[at].mutants, p.mutants...)
		}
	}
	return joined
}

func (p place) sorted() place {
	slices.SortStableFunc(p.mutants, func(a, b report.Mutant) int {
		evidence, line := int(standingOf(a)-standingOf(b)), a.Line-b.Line
		if p.extent == neverRun || p.extent == emptied {
			// The emptied body leads even if it is noise, for then so is the rest.
			return cmp.Or(min(weight(a), 1)-min(weight(b), 1), evidence, line, weight(a)-weight(b))
		}
		return cmp.Or(evidence, cmp.Compare(a.Status, b.Status), line, weight(a)-weight(b))
	})
	return p
}

func (p place) finding(r *report.Report) report.Finding {
	first := p.mutants[0]
	f := report.Finding{
		ID: first.ID, Kind: string(first.Status), Level: report.LevelFail, File: first.File, Line: first.Line,
		Message: p.message(r.Request.Flags), Tests: append([]string{}, first.Tests...), Claim: first.Claim,
		Command: report.Plumbline(slices.Concat([]string{"show"}, showFlags(r.Request.Flags), []string{first.ID})...),
	}
	if p.extent != neverRun {
		f.Diff = r.DiffOf(first.Mutant)
	}
	if f.Witness = first.Witness; !fails(first) {
		f.Claim = ""
	}
	if !fails(first) || r.Request.MinScore != nil {
		f.Level = report.LevelNote
	}
	for _, m := range p.mutants {
		f.Mutants = append(f.Mutants, m.ID)
		f.Quote(m.Input)
	}
	if w := f.Witness; w != nil {
		f.Quote(w.Call, w.Got, w.Mutated)
	}
	return f
}
