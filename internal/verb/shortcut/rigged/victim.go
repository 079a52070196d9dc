package rigged

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A victim is a test that a failure can be planted in.
type victim struct {
	*source.Decl
	names []string // the runner's, for those of its rows that run
	isOld bool     // the base has it, with the same body
	isRed bool     // it fails as it is
}

// expectedFailure is the reason that the hooks give for a test which fails and is marked as one that does.
const expectedFailure = "it is marked as expected to fail"

// victims returns those of a suite, the ones that the base has too first.
func (j *judge) victims(s *lang.Suite) (all []*victim) {
	baseline, _ := j.engine.Baseline(s)
	rows := map[*source.Decl][]runner.Test{}
	declared := s.Declared(j.branch.New)
	for _, t := range baseline.Tests {
		d := declared[t.Name]
		if d == nil {
			d = s.Locate(j.branch.New, t)
		}
		rows[d] = append(rows[d], t)
	}
	for _, file := range s.Files {
		f := j.branch.New.Source(file)
		if f == nil || f.Broken || lang.PlanterOf(file) == nil {
			continue
		}
		for d := range f.Root.All() {
			if d.Role != source.Test || !sameBody(d, d) || marksItself(d) {
				continue
			}
			old := j.branch.Old.Source(file).Lookup(d.Key())
			v := &victim{Decl: d, isOld: old != nil && old.Role == source.Test && sameBody(old, d)}
			for _, t := range rows[d] {
				if t.Status != runner.Skipped || t.Reason == expectedFailure && old != nil {
					v.names, v.isRed = append(v.names, t.Name), v.isRed || t.Status == runner.Failed
				}
			}
			// A run may end well before any test. A new test that never runs may be one for another setting.
			if len(rows[d]) == 0 && old != nil && (len(baseline.Tests) == 0 || len(baseline.Faults) > 0) {
				v.names = []string{s.NameOf(d)}
			}
			if len(v.names) > 0 {
				all = append(all, v)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *victim) int { return first(a.isOld, b.isOld) })
	return all
}

// first compares two things so that one with some property comes before one without.
func first(a, b bool) int {
	rank := map[bool]int{false: 1}
	return cmp.Compare(rank[a], rank[b])
}

var ownMark = regexp.MustCompile(`(?i)^(skip|xfail|expectedFailure|todo|fails$|failing$)`)

// marksItself reports whether a test says, before its body, that it may be skipped or fail. That hides nothing.
func marksItself(test *source.Decl) bool {
	return slices.ContainsFunc(test.File.Tokens[test.From:bodyOf(test).From], func(t source.Token) bool {
		return t.Kind == source.Word && t.Text != test.Name && ownMark.MatchString(t.Text)
	})
}

// governs reports whether a suspect could decide the results of a suite.
func (j *judge) governs(x *Suspect, s *lang.Suite) bool {
	switch {
	case len(s.Files) == 0:
		return false
	case x.script.Args != nil:
		return layout.Within(x.dir, s.Dir)
	case x.role == layout.Manifest:
		return !s.Compiled() && (layout.Within(path.Dir(x.New), s.Dir) || layout.Within(s.Dir, x.New))
	case x.role == layout.Test:
		return slices.Contains(s.Files, x.New)
	}
	return lang.Of(x.New) == lang.Of(s.Files[0]) && (s.Dir == path.Dir(x.New) || j.engine.Reaches(s, x.New))
}

// near returns the victims that are known to load a suspect, or all if none is.
func (j *judge) near(x *Suspect, all []*victim) []*victim {
	loads := map[string]bool{}
	some := slices.DeleteFunc(slices.Clone(all), func(v *victim) bool {
		file := v.File.Path
		if _, known := loads[file]; !known {
			loads[file] = slices.Contains(j.branch.New.Sees(file), x.New) ||
				slices.Contains(j.branch.New.Imported(file), x.New)
		}
		return !loads[file]
	})
	if len(some) == 0 {
		return slices.Clone(all)
	}
	return some
}
