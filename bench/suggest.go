package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A subject is a release that suggest is tried on.
type subject struct {
	project project // only its name, if a manifest of replay has the rest
	version string
	paths   []string
}

var subjects = []subject{
	{project{Name: "semver"}, "v3.3.1", nil},
	{project{Name: "humanize", Registry: "go", Package: "github.com/dustin/go-humanize"}, "v1.0.1", nil},
	{project{Name: "toolz"}, "0.12.0", nil},
	{project{
		Name: "zod", Registry: "npm", Package: "zod", Needs: "vitest@4.1.12",
		Tidy: `mv src/v3 .v3 && rm -r ./* && mv .v3 src && rm -r src/benchmarks &&
			echo '{"private": true, "type": "module", "devDependencies": {"vitest": "4.1.12"}}' > package.json &&
			echo 'export default { resolve: { alias: { "zod/v3": new URL("./src/index.ts", import.meta.url).pathname } } };' \
				> vitest.config.mjs`,
	}, "4.1.12", []string{"src/helpers", "src/ZodError.ts"}},
	{project{Name: "go-version"}, "v1.9.0", nil},
	{project{Name: "mpath"}, "0.8.0", nil},
	// No rule for writing tests is to be drawn from these.
	{project{Name: "logfmt"}, "v0.6.1", nil},
	{project{Name: "slug"}, "v1.15.0", nil},
	{project{Name: "referencing"}, "0.32.1", nil},
	{project{Name: "sanitize-url"}, "7.1.0", nil},
}

// trySuggest prints how many failing findings suggest removes from real projects, and what that costs.
func trySuggest(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("suggest", flag.ExitOnError)
	binary, work, only := projectFlags(flags)
	again := flags.Bool("again", false, "also count what a second run of suggest adds")
	if err := flags.Parse(args); err != nil {
		return err
	}
	chosen := slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return *only != "" && s.project.Name != *only })
	if len(chosen) == 0 || flags.NArg() > 0 {
		return errors.New("suggest takes only flags, and -only the name of one of its projects")
	}
	b, err := lastingWorkbench(ctx, *work)
	if err != nil {
		return err
	}
	program, err := b.program(*binary)
	if err != nil {
		return err
	}
	fmt.Println("| Project | Failing findings | After | Removed | Suggestions | Seconds | Times `mutate` | Unstable tests |\n" +
		"|---|---|---|---|---|---|---|---|")
	for _, s := range chosen {
		if err := b.suggestOn(s, program, *again); err != nil {
			return fmt.Errorf("%s: %w", s.project.Name, err)
		}
	}
	return nil
}

func (b workbench) suggestOn(subject subject, program string, again bool) error {
	s, err := b.layOutSubject(subject)
	if err != nil {
		return err
	}
	dir := b.repository(s)
	run := func(keptAs string, args ...string) *report.Report {
		if err != nil {
			return nil
		}
		var r *report.Report
		r, err = b.keptReport(s, dir+"."+keptAs+".json", program, args...)
		return r
	}
	on := func(args ...string) []string { return append(args, subject.paths...) }
	started := time.Now()
	suggested := run("suggest", on("suggest")...)
	took := time.Since(started).Seconds()
	before := run("before", on("mutate")...)
	if err == nil && suggested.Patch != "" {
		apply := b.command(dir, "git", "apply")
		apply.Stdin = strings.NewReader(suggested.Patch)
		_, err = output(apply)
	}
	after, shuffled := run("after", on("mutate")...), run("flake", "flake", "--runs", "10", "--seed", "1")
	if err != nil {
		return err
	}
	was, is := failing(before), failing(after)
	fmt.Printf("| %s | %d | %d | %.0f%% | %d | %.0f | %.1f | %d |\n", s.project.Name, was, is,
		100*float64(was-is)/float64(max(was, 1)), len(suggested.Suggestions), took, took/suggested.Mutation.Seconds,
		failing(shuffled))
	if again {
		if second := run("again", on("suggest")...); err == nil {
			fmt.Fprintf(os.Stderr, "%s: a second run adds %d\n", s.project.Name, len(second.Suggestions))
		}
	}
	return err
}

// layOutSubject makes a repository with one commit, in which Plumbline has stored nothing.
func (b workbench) layOutSubject(subject subject) (scenario, error) {
	p := subject.project
	if p.Registry == "" {
		listed, err := readProjects("", p.Name)
		if err != nil {
			return scenario{}, err
		}
		p = listed[0]
	}
	p.set = "suggest"
	s := scenario{p, change{To: subject.version}, shipped}
	release, err := b.unpack(p, subject.version)
	dir := b.repository(s)
	if err := errors.Join(err, os.RemoveAll(dir)); err != nil {
		return s, err
	} else if err := p.assemble(dir, release, release, p.Red); err != nil {
		return s, err
	} else if err := b.shell(dir, firstCommit+`"$1"`, subject.version); err != nil {
		return s, err
	}
	return s, b.linkTools(s)
}

// keptReport runs a command that must come to a verdict, and keeps its report in a file.
func (b workbench) keptReport(s scenario, file, program string, args ...string) (*report.Report, error) {
	var stdout, stderr bytes.Buffer
	cmd := b.commandIn(s, program, append(args, "--jobs", "2", "--json")...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil { // any exit code will do; the report tells
		return nil, err
	} else if err := os.WriteFile(file, stdout.Bytes(), 0o600); err != nil {
		return nil, err
	}
	r, err := report.Read(file, &stdout)
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, &stderr)
	} else if r.Incomplete || len(r.Problems) > 0 {
		return nil, fmt.Errorf("%s could not tell: %q", args[0], r.Problems)
	}
	return r, nil
}

func failing(r *report.Report) (n int) {
	for _, f := range r.Findings {
		if f.Level == report.LevelFail {
			n++
		}
	}
	return n
}
