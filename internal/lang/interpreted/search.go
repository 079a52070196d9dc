package interpreted

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

const (
	// jobsPerRecording is how many jobs make it worth a second worker's while to record the tests too.
	jobsPerRecording = 30
	// startLimit is the time for one start of a search's program. It only ends a hang that the program cannot.
	startLimit = 30 * time.Second
)

// A Searcher is a [Driver] that can look for witnesses, by the rules of [lang.MutantSearcher].
// An error of its methods is listed as a search that failed.
type Searcher interface {
	// RecordCalls is called first, to learn which calls the jobs' tests make. See [Search.RunTests].
	RecordCalls(context.Context, *Search) error
	// SearchSpec returns the process that does the jobs, in their order. The copy then has the working tree's files.
	// It reads search.json, which is a [Search] in the folder of the programs, and appends lines to its Answers:
	//
	//	{"job": 3}                                                                    before it begins one
	//	{"job": 3, "done": true}                                                      there is no evidence
	//	{"job": 3, "done": true, "witness": {"call": "", "got": "", "mutated": ""}}
	//	{"job": 3, "done": true, "tried": 2000}                                       it was thorough
	//	{"job": 3, "done": true, "error": ""}                                         the program is at fault
	//
	// If it crashes or hangs in a job, it is started again with the jobs after that.
	SearchSpec(*Search) (proc.Spec, error)
}

// A Search is some jobs of one suite, on one worker.
type Search struct {
	// Launch has a new folder as Programs, with what the dialect has in its folders run and search.
	Launch Launch      `json:"-"`
	Suite  *lang.Suite `json:"-"`
	Env    *lang.Env   `json:"-"`

	Root    string `json:"root"` // of the repository, in the copy
	Effort  int    `json:"effort"`
	Answers string `json:"answers"`
	Jobs    []Job  `json:"jobs"`

	worker *target.Worker
}

// An answer is a line that a search's program writes.
type answer struct {
	mutant.Evidence
	Job   int
	Done  bool
	Error string
}

// searchJobs returns the evidence for each of some jobs. One that has no suite gets none.
func searchJobs(ctx context.Context, env *lang.Env, d Dialect, jobs []Job, effort int) ([]mutant.Evidence, error) {
	var searches []*Search
	for i := range jobs {
		jobs[i].ID = i
	}
	for _, suite := range env.Suites {
		own := slices.DeleteFunc(slices.Clone(jobs), func(j Job) bool { return j.suite != suite })
		if _, can := suite.Driver.(Searcher); !can {
			continue
		}
		for part := range slices.Chunk(own, max(jobsPerRecording, len(own)/len(env.Workers())+1)) {
			searches = append(searches, &Search{Suite: suite, Env: env, Effort: effort, Jobs: part})
		}
	}
	answers := make([]answer, len(jobs))
	err := env.Parallel(ctx, len(searches), func(ctx context.Context, i int) error {
		s := searches[i]
		return env.WithWorker(ctx, s.Suite, func(w *target.Worker) error {
			if env.Policy(w, s.Suite, true) == nil { // nothing would confine calls that no test has made
				return nil
			}
			s.worker = w
			if err := s.run(ctx, d, answers); err != nil {
				for _, j := range s.Jobs {
					answers[j.ID].Error = err.Error()
				}
			}
			return cmp.Or(ctx.Err(), w.Copy.Restore(ctx, nil))
		})
	})
	evidence := make([]mutant.Evidence, len(jobs))
	var failures []string
	for i, a := range answers {
		if evidence[i] = a.Evidence; a.Error != "" {
			failures = append(failures, a.Error)
		}
	}
	if len(failures) > 0 && err == nil {
		what := "inputs that show " + report.Count(len(failures), "change")
		env.NotChecked(report.SearchFailed.With(env.Workers()[0].Copy.OriginalPaths(failures[0])).About(what))
	}
	return evidence, err
}

// run does the jobs. After an error, those that are left have not been done.
func (s *Search) run(ctx context.Context, d Dialect, answers []answer) error {
	searcher := s.Suite.Driver.(Searcher)
	if err := s.setUp(ctx, d); err != nil {
		return err
	}
	if err := searcher.RecordCalls(ctx, s); err != nil {
		return err
	}
	for len(s.Jobs) > 0 {
		if err := errors.Join(s.worker.Copy.Restore(ctx, nil), s.writeRequest()); err != nil {
			return err
		}
		spec, err := searcher.SearchSpec(s)
		if err != nil {
			return err
		}
		spec.Test, spec.Sandbox, spec.Limits = true, s.Env.Policy(s.worker, s.Suite, true), s.Env.Limits(proc.Usage{})
		spec.Limits.CPU, spec.Limits.Idle = startLimit*time.Duration(s.Effort), startLimit
		p, err := s.worker.Keeper.Run(ctx, spec)
		if err != nil {
			return err
		}
		text, err := os.ReadFile(s.Answers)
		if err != nil {
			return err
		}
		before := len(s.Jobs)
		if s.Jobs = takeAnswers(s.Jobs, text, p, answers); len(s.Jobs) == before && p.End == proc.Denied {
			return nil // the code cannot even be loaded in the sandbox
		} else if len(s.Jobs) == before {
			return errors.New(s.worker.Copy.OriginalPaths(runner.Ending(p).Message))
		}
	}
	return nil
}

// takeAnswers reads what one start of the program has written, and returns the jobs that need another.
func takeAnswers(jobs []Job, text []byte, p proc.Result, answers []answer) []Job {
	last := map[int]answer{}
	for line := range bytes.Lines(text) {
		var a answer
		if json.Unmarshal(line, &a) == nil { // or else it was cut short
			last[a.Job] = a
		}
	}
	return slices.DeleteFunc(jobs, func(j Job) bool {
		a, begun := last[j.ID]
		if !begun || !a.Done && p.End == proc.OutOfCPU && len(last) > 1 { // the others may have used the time up
			return false
		}
		if !a.Done && p.End != proc.Denied { // code that reaches outside is beyond a search, which is no fault
			a.Error = runner.Ending(p).Message
		}
		answers[j.ID] = a
		return true
	})
}

// setUp writes the programs, and the changed files beside them.
func (s *Search) setUp(ctx context.Context, d Dialect) error {
	settings, err := s.Env.Enter(ctx, s.worker, s.Suite)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(s.worker.Copy.Scratch, "search")
	if err != nil {
		return err
	}
	s.Launch = Launch{Launch: s.Env.Launch(s.worker, s.Suite, settings), Copy: s.worker.Copy, Programs: dir}
	s.Launch.Events = filepath.Join(dir, "events")
	s.Root, s.Answers = s.Launch.Root, filepath.Join(dir, "answers")
	t := &Target{dialect: d}
	err = errors.Join(t.unpack("run", dir), t.unpack("search", dir), d.UnpackParser(dir))
	for _, j := range s.Jobs {
		for n := range j.Changes {
			c := &j.Changes[n]
			c.Changed = filepath.Join(dir, fmt.Sprintf("changed-%d-%d%s", j.ID, n, filepath.Ext(c.File)))
			err = errors.Join(err, os.WriteFile(c.Changed, c.Text, 0o600))
		}
	}
	return errors.Join(err, os.WriteFile(s.Launch.Events, nil, 0o600), s.writeRequest())
}

func (s *Search) writeRequest() error {
	request := filepath.Join(s.Launch.Programs, "search.json")
	return errors.Join(WriteJSON(request, s), os.WriteFile(s.Answers, nil, 0o600))
}

// RunTests runs a process as the unchanged tests are run. Some files, by their paths from the repository's root,
// may have other content for it, such as probes.
func (s *Search) RunTests(ctx context.Context, spec proc.Spec, files map[string][]byte) (proc.Result, error) {
	overlay, err := s.Env.Overlay(files)
	if err != nil {
		return proc.Result{}, err
	}
	if err := s.worker.Copy.Restore(ctx, overlay); err != nil {
		return proc.Result{}, err
	}
	spec.Test, spec.Sandbox, spec.Limits = true, s.Env.Policy(s.worker, s.Suite, false), s.Env.Limits(proc.Usage{})
	return s.worker.Keeper.Run(ctx, spec)
}

// TestFiles returns those of all its jobs.
func (s *Search) TestFiles() (files []string) {
	for _, j := range s.Jobs {
		files = append(files, j.TestFiles...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
