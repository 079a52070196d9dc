package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// replay runs check on both sides of real changes, and prints what it said of them.
func replay(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("replay", flag.ExitOnError)
	binary, work, only := projectFlags(flags)
	set := flags.String("set", "", "only the projects of this `set`: tuning or held-out")
	side := flags.String("side", "", "only this `side` of each change: shipped or untested")
	jobs := flags.Int("jobs", runtime.NumCPU(), "changes to check at once, each with one worker")
	green := flags.Bool("green", false, "run the projects' own tests instead, and fail unless every side is green")
	if err := flags.Parse(args); err != nil {
		return err
	} else if flags.NArg() > 0 || *jobs < 1 {
		return errors.New("replay takes only flags, and -jobs of 1 or more")
	}
	projects, err := readProjects(*set, *only)
	if err != nil {
		return err
	}
	b, err := lastingWorkbench(ctx, *work)
	if err != nil {
		return err
	}
	scenarios := slices.DeleteFunc(scenariosOf(projects), func(s scenario) bool { return *side != "" && s.side != *side })
	if len(scenarios) == 0 {
		return fmt.Errorf("there is no side %q; it is shipped or untested", *side)
	}
	fmt.Fprintf(os.Stderr, "Laying out %d repositories in %s\n", len(scenarios), b.dir)
	for _, s := range scenarios {
		if err := b.prepare(s); err != nil {
			return fmt.Errorf("%s: %w", s.name(), err)
		}
	}
	if *green {
		return inParallel(scenarios, *jobs, b.runOwnTests)
	}
	program, err := b.program(*binary)
	if err != nil {
		return err
	}
	outcomes := make([]outcome, len(scenarios))
	started := time.Now()
	if err := inParallel(scenarios, *jobs, func(i int, s scenario) (err error) {
		if outcomes[i], err = b.checkScenario(program, s); err == nil {
			fmt.Fprintf(os.Stderr, "%s: %s in %.1f s\n", s.name(), outcomes[i].verdict, outcomes[i].took.Seconds())
		}
		return err
	}); err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	fmt.Printf("%s%.0f s in all, %d at once\n", tables(outcomes), time.Since(started).Seconds(), *jobs)
	return nil
}

// projectFlags adds those of the benchmarks that download projects.
func projectFlags(flags *flag.FlagSet) (binary, work, only *string) {
	binary = flags.String("binary", "", "the plumbline `program` to measure (default: built from this folder)")
	work = flags.String("work", "", "the `folder` that keeps downloads, repositories and reports "+
		"(default: plumbline-replay in the user's cache)")
	return binary, work, flags.String("only", "", "only the project of this `name`")
}

// lastingWorkbench returns a workbench whose folder is kept for the reader, and for the next run.
func lastingWorkbench(ctx context.Context, dir string) (workbench, error) {
	if dir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return workbench{}, err
		}
		dir = filepath.Join(cache, "plumbline-replay")
	}
	dir, err := filepath.Abs(dir)
	return workbench{ctx, dir}, err
}

// program returns the absolute path of the plumbline to measure, which it builds unless one is named.
func (b workbench) program(named string) (string, error) {
	if named == "" {
		return b.tool("plumbline"), b.install("./cmd/plumbline")
	}
	path, err := exec.LookPath(named)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

func scenariosOf(projects []project) (all []scenario) {
	for _, p := range projects {
		for _, c := range p.Changes {
			all = append(all, scenario{p, c, shipped}, scenario{p, c, untested})
		}
	}
	return all
}

// inParallel does some work for every scenario, and returns all its errors.
func inParallel(scenarios []scenario, jobs int, work func(int, scenario) error) error {
	var group errgroup.Group
	group.SetLimit(jobs)
	failures := make([]error, len(scenarios))
	for i, s := range scenarios {
		group.Go(func() error {
			if err := work(i, s); err != nil {
				failures[i] = fmt.Errorf("%s: %w", s.name(), err)
			}
			return nil
		})
	}
	return errors.Join(append(failures, group.Wait())...)
}

func (b workbench) runOwnTests(_ int, s scenario) error {
	started := time.Now()
	_, err := output(b.commandIn(s, "sh", "-c", s.project.testCommand()))
	if err == nil {
		fmt.Printf("%s: green in %.1f s\n", s.name(), time.Since(started).Seconds())
	}
	return err
}

// checkScenario runs check, and keeps its report and its standard error beside the repository.
// A run that writes no report has no verdict.
func (b workbench) checkScenario(program string, s scenario) (outcome, error) {
	o := outcome{scenario: s, verdict: report.Unverified}
	copies, err := os.MkdirTemp(b.dir, "copies")
	if err != nil {
		return o, err
	}
	defer os.RemoveAll(copies)
	var stdout, stderr bytes.Buffer
	cmd := b.commandIn(s, program, "check", "--base", "main", "--no-cache", "--jobs", "1", "--json")
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, "PLUMBLINE_CACHE="+copies), &stdout, &stderr
	started := time.Now()
	if err := cmd.Run(); cmd.ProcessState == nil { // any exit code will do; the report tells
		return o, err
	}
	o.took = time.Since(started)
	if r, err := report.Read(s.name(), bytes.NewReader(stdout.Bytes())); err == nil {
		o.verdict, o.findings = r.Verdict, r.Findings
	} else {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, &stderr)
	}
	return o, errors.Join(b.ctx.Err(), os.WriteFile(cmd.Dir+".json", stdout.Bytes(), 0o600),
		os.WriteFile(cmd.Dir+".log", stderr.Bytes(), 0o600))
}
