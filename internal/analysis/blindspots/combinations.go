package blindspots

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/analysis/survey"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/checks"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/combine"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/record"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// mostPerFunction is how many combinations of one function are reported.
const mostPerFunction = 2

// A combination is two or three branches that no call has taken together.
type combination struct {
	fn      *checks.Func
	members []*combine.Branch
	bond    combine.Bond // the weakest that holds them together
	shared  string
	nearest string // the test that took most of them
	took    []*combine.Branch
}

// untriedCombinations finds the rules that have each been tried, but never at once.
func untriedCombinations(s *study) func() {
	var watched []func() ([]combination, int)
	analyser := combine.New(s.program)
	for _, f := range s.program.Code {
		if !s.chosen(f) || checks.Generated(f) {
			continue
		}
		for _, decl := range s.program.In(f) {
			if !s.touched(decl) {
				continue
			}
			for _, fn := range analyser.Functions(decl) {
				place := fmt.Sprintf("%s:%d", f.Rel, f.Line(fn.Body.Pos()))
				if len(fn.Branches) > record.MostBranches {
					fn.Branches = fn.Branches[:record.MostBranches]
					s.Note(place, report.TooManyBranches.With(record.MostBranches))
				}
				var nodes []ast.Node
				for _, b := range fn.Branches {
					nodes = append(nodes, b.Node)
				}
				if !anyFollow(fn) {
					continue
				}
				s.needed[f] = true
				taken := s.plan.Branches(f, fn.Body, nodes)
				watched = append(watched, func() ([]combination, int) {
					if !taken.Complete() {
						s.Note(place, report.TooManySets)
						return nil, 0
					}
					return s.untried(decl, fn, taken.Masks)
				})
			}
		}
	}
	return func() {
		var all []combination
		left := 0
		for _, conclude := range watched {
			found, more := conclude()
			all, left = append(all, found...), left+more
		}
		slices.SortStableFunc(all, func(a, b combination) int { return cmp.Compare(b.bond, a.bond) })
		for _, c := range all {
			s.Add(c.finding())
		}
		if left > 0 {
			s.Note(report.Count(left, "more untried combination"), report.TooManyCombinations.With(mostPerFunction))
		}
	}
}

func anyFollow(fn *combine.Function) bool {
	for i, a := range fn.Branches {
		if slices.ContainsFunc(fn.Branches[i+1:], func(b *combine.Branch) bool { return fn.Follows(a, b) }) {
			return true
		}
	}
	return false
}

// untried returns a function's best combinations, and the number of the others.
func (s *study) untried(decl *checks.Func, fn *combine.Function, masks map[uint64]string) (best []combination, left int) {
	n := len(fn.Branches)
	// with[i][j] has the branches that some call took together with both i and j.
	with := make([][record.MostBranches]uint64, n)
	for mask := range masks {
		for i := range n {
			for j := i; j < n && mask>>i&1 == 1; j++ {
				with[i][j] |= mask * (mask >> j & 1)
			}
		}
	}
	var found []combination
	consider := func(indexes ...int) {
		c := combination{fn: decl}
		for _, i := range indexes {
			c.members = append(c.members, fn.Branches[i])
		}
		if c.bond, c.shared = bondOf(fn, c.members); !slices.ContainsFunc(c.members, func(b *combine.Branch) bool { return s.Touched(survey.SpanOf(decl.File, b.Node)) }) {
			return
		}
		found = append(found, c)
	}
	follow := func(i, j int) bool { return fn.Follows(fn.Branches[i], fn.Branches[j]) }
	for i := range n {
		for j := i + 1; j < n; j++ {
			if with[i][i] == 0 || with[j][j] == 0 || !follow(i, j) {
				continue
			} else if with[i][j] == 0 {
				consider(i, j)
			}
			for k := j + 1; k < n && with[i][j] != 0; k++ {
				if with[i][k] != 0 && with[j][k] != 0 && with[i][j]>>k&1 == 0 && follow(i, k) && follow(j, k) {
					consider(i, j, k)
				}
			}
		}
	}
	slices.SortStableFunc(found, func(a, b combination) int { return cmp.Or(cmp.Compare(b.bond, a.bond), len(a.members)-len(b.members)) })
	// Additions seldom upset each other, so they are worth a word only where a case or two would close every gap.
	weakest := combine.Join
	if n <= 6 && len(found) <= 3 {
		weakest = combine.BothAdd
	}
	for _, c := range found {
		// One about a branch that is reported already would mostly ask for the same test again.
		repeats := slices.ContainsFunc(best, func(other combination) bool {
			return slices.ContainsFunc(other.members, func(b *combine.Branch) bool { return slices.Contains(c.members, b) })
		})
		if c.bond < weakest || len(best) == mostPerFunction || repeats {
			left++
		} else if len(c.members) == 2 || fn.Together(c.members[0], c.members[1], c.members[2]) {
			c.findNearest(fn, masks)
			best = append(best, c)
		}
	}
	return best, left
}

// bondOf returns the strongest bond that links all members to each other.
func bondOf(fn *combine.Function, members []*combine.Branch) (combine.Bond, string) {
	type link struct {
		bond   combine.Bond
		shared string
	}
	var links []link
	for i, a := range members {
		for _, b := range members[i+1:] {
			bond, shared := fn.BondOf(a, b)
			links = append(links, link{bond, shared})
		}
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.bond, a.bond) })
	return links[len(members)-2].bond, links[0].shared
}

// findNearest picks the call that took most of the members, and least else.
func (c *combination) findNearest(fn *combine.Function, masks map[uint64]string) {
	var wanted uint64
	for _, b := range c.members {
		wanted |= 1 << slices.Index(fn.Branches, b)
	}
	nearest := slices.MinFunc(slices.Collect(maps.Keys(masks)), func(a, b uint64) int {
		return cmp.Or(bits.OnesCount64(b&wanted)-bits.OnesCount64(a&wanted), min(len(masks[b]), 1)-min(len(masks[a]), 1), bits.OnesCount64(a)-bits.OnesCount64(b), cmp.Compare(a, b))
	})
	c.nearest = masks[nearest]
	c.took = slices.DeleteFunc(slices.Clone(c.members), func(b *combine.Branch) bool { return nearest>>slices.Index(fn.Branches, b)&1 == 0 })
}

func (c combination) finding() survey.Finding {
	f := survey.Finding{Finding: report.Finding{Kind: "untried-combination", Level: report.LevelNote, File: c.fn.File.Rel, Line: c.members[0].Line}, Key: checks.Short(c.fn.Object)}
	var quoted, took []string
	for _, b := range c.members {
		quoted = append(quoted, fmt.Sprintf("`%s` (line %d)", report.Gist(b.Condition), b.Line))
		f.Key, f.Spans = f.Key+": "+b.Condition, append(f.Spans, survey.SpanOf(c.fn.File, b.Node))
		if slices.Contains(c.took, b) {
			took = append(took, strconv.Itoa(b.Line))
		}
	}
	tried := map[int]string{2: "Each has been tried", 3: "Every pair has been tried"}[len(c.members)]
	bond := map[combine.Bond]string{combine.BothWrite: "they change the same state", combine.Feeds: "one changes what another uses", combine.Join: "what they change comes together", combine.BothAdd: "one adds to what another changes"}[c.bond]
	f.Message = fmt.Sprintf("No call of %s has %s at once. %s, and %s: %s.", checks.Short(c.fn.Object), report.List(quoted), tried, bond, strings.ReplaceAll(c.shared, ".[", "["))
	if c.nearest != "" {
		f.Tests = []string{c.nearest}
		f.Message += fmt.Sprintf(" %s comes nearest (%s %s); add a case there.", shortTest(c.nearest), map[int]string{1: "line", 2: "lines"}[len(took)], strings.Join(took, " and "))
	}
	return f
}

func shortTest(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
