package interpreted

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// A TestRecorder is a [Searcher] that starts a job from the calls of its tests, and not of their whole files.
type TestRecorder interface{ RecordsEachTest() }

// searchNewJobs is [searchJobs] that leaves out those which [lang.EarlierSearches] has.
func searchNewJobs(ctx context.Context, env *lang.Env, d Dialect, jobs []Job, effort int) ([]mutant.Evidence, error) {
	earlier := lang.EarlierSearches(ctx)
	if earlier == nil {
		return searchJobs(ctx, env, d, jobs, effort)
	}
	evidence, keys := make([]mutant.Evidence, len(jobs)), make([]string, len(jobs))
	var fresh []Job
	var places []int
	for i, j := range jobs {
		keys[i] = j.key(env.Layout, effort)
		if known, found := earlier.Load(keys[i]); found {
			evidence[i] = known.(mutant.Evidence)
		} else {
			fresh, places = append(fresh, j), append(places, i)
		}
	}
	found, err := searchJobs(ctx, env, d, fresh, effort)
	if err != nil {
		return nil, err
	}
	for n, i := range places {
		evidence[i] = found[n]
		earlier.Store(keys[i], found[n])
	}
	return evidence, nil
}

// key sums up a job's change, and the test code that its search starts from.
func (j Job) key(tree *layout.Layout, effort int) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%d %q %q %q %q", effort, j.Changes[0].File, j.Changes[0].Text, j.Tests, j.TestFiles)
	_, byTest := j.suite.Driver.(TestRecorder)
	files := j.TestFiles
	if byTest && len(j.Tests) > 0 {
		files = nil
		for _, test := range j.Tests {
			declared := j.suite.Locate(tree, runner.Test{Name: test})
			if declared == nil {
				files = j.TestFiles
				break
			}
			for _, d := range tree.Closure(declared) {
				if len(d.Children) == 0 || d == declared { // a class grows with each new test
					fmt.Fprintf(sum, "%q", d.Text())
				}
			}
		}
	}
	for _, file := range files {
		fmt.Fprintf(sum, "%q", tree.Text(file))
	}
	return string(sum.Sum(nil))
}
