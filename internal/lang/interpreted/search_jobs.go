package interpreted

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// The most tests, and the most test files, whose calls one job starts from.
const maxTests, maxTestFiles = 40, 4

// A Job is a change to find a witness for: a mutant, or a hunk that is taken back.
// It starts only from the calls of its own tests, so that what it finds does not depend on the other jobs.
type Job struct {
	ID      int      `json:"id"` // for the answer, and not for a seed
	Changes []Change `json:"changes"`
	// Tests names some that reach the change. It is empty if none is known to.
	Tests []string `json:"tests"`
	// TestFiles has their files or, with no tests, the files that are likeliest to call the changed code.
	TestFiles []string `json:"test_files"`

	suite *lang.Suite
}

// A Change gives a file of the working tree other content.
type Change struct {
	File    string `json:"file"`    // from the repository's root
	Changed string `json:"changed"` // the path of a file, outside the repository, that holds Text
	Text    []byte `json:"-"`
	// The two differ from Line to Last of the working tree's text, which is to ChangedLast of the other.
	Line        int `json:"line"`
	Last        int `json:"last"`
	ChangedLast int `json:"changed_last"`
}

func changeOf(file string, text, changed []byte) Change {
	e := trimmed(text, mutant.Edit{End: len(text), Text: string(changed)})
	line := 1 + bytes.Count(text[:e.Start], []byte("\n"))
	last := func(part string) int { return line + strings.Count(strings.TrimSuffix(part, "\n"), "\n") }
	return Change{
		File: file, Text: changed, Line: line, Last: last(string(text[e.Start:e.End])), ChangedLast: last(e.Text),
	}
}

// Search implements [lang.MutantSearcher].
func (t *Target) Search(ctx context.Context, mutants []int, effort int) ([]mutant.Evidence, error) {
	t.stopServers() // they hold memory, and have no more to do
	jobs := make([]Job, len(mutants))
	for n, i := range mutants {
		m, j := t.mutations[i], &jobs[n]
		text := t.files[m.File].Text
		j.Changes = []Change{changeOf(m.File, text, mutant.Apply(text, m.Edits))}
		if j.suite, j.Tests = t.testsThatReach(i); len(j.Tests) == 0 {
			j.guessTests(t.env, t.suites)
		}
		for _, test := range j.Tests {
			if file := j.suite.FileOf(test); !slices.Contains(j.TestFiles, file) {
				j.TestFiles = append(j.TestFiles, file)
			}
		}
	}
	return searchNewJobs(ctx, t.env, t.dialect, jobs, effort)
}

// testsThatReach returns an even sample of them, from the first suite that has any.
func (t *Target) testsThatReach(index int) (suite *lang.Suite, sample []string) {
	var all, files []string
	for _, set := range t.testSets {
		for _, test := range set.Tests {
			full := len(files) == maxTestFiles && !slices.Contains(files, test.File)
			if full || !has(set.during[test.Name].Reached, index) || suite != nil && suite != set.suite {
				continue
			}
			if suite, all = set.suite, append(all, test.Name); !slices.Contains(files, test.File) {
				files = append(files, test.File)
			}
		}
	}
	size := min(len(all), maxTests)
	for n := range size {
		sample = append(sample, all[n*len(all)/size])
	}
	return suite, sample
}

// SearchVariants implements [lang.VariantSearcher]. A variant gets no evidence if it adds or removes a file,
// or changes one in another language.
func SearchVariants(
	ctx context.Context, env *lang.Env, l lang.Language, d Dialect, variants []layout.Variant, effort int,
) ([]mutant.Evidence, error) {
	suites := slices.DeleteFunc(slices.Clone(env.Suites), func(s *lang.Suite) bool { return s.Language() != l })
	jobs := make([]Job, len(variants))
	for n, v := range variants {
		j, searchable := &jobs[n], len(suites) > 0
		for _, file := range slices.Sorted(maps.Keys(v)) {
			text := env.Layout.Text(file)
			searchable = searchable && lang.Of(file) == l && v[file] != nil && env.Layout.Has(file)
			if !bytes.Equal(text, v[file]) {
				j.Changes = append(j.Changes, changeOf(file, text, v[file]))
			}
		}
		if searchable && len(j.Changes) > 0 {
			j.guessTests(env, suites)
		}
	}
	return searchJobs(ctx, env, d, jobs, effort)
}

// guessTests takes the test files that name the changed code, or its module, or the folder of that.
func (j *Job) guessTests(env *lang.Env, suites []*lang.Suite) {
	c := j.Changes[0]
	j.suite = nearestSuite(suites, c.File)
	names := []string{path.Base(path.Dir(c.File)), layout.Stem(c.File)} // the most telling is last
	if f := env.Layout.Source(c.File); f != nil {
		for d := f.Around(c.Line); d != nil && d.Parent != nil; d = d.Parent {
			names = slices.Insert(names, 2, d.Name)
		}
	}
	scores := map[string]int{}
	for rank, name := range names {
		word := regexp.MustCompile(`(\b|_)` + regexp.QuoteMeta(strings.ToValidUTF8(name, "")) + `(\b|_)`)
		for _, file := range j.suite.Files {
			text := env.Layout.Text(file)
			if word.MatchString(path.Base(file)) || bytes.Contains(text, []byte(name)) && word.Match(text) {
				scores[file] += 1 << rank
			}
		}
	}
	files := slices.Clone(j.suite.Files)
	slices.SortFunc(files, func(a, b string) int { return cmp.Or(scores[b]-scores[a], cmp.Compare(a, b)) })
	for _, file := range files[:min(len(files), maxTestFiles)] {
		if 2*scores[file] >= scores[files[0]] {
			j.TestFiles = append(j.TestFiles, file)
		}
	}
}
