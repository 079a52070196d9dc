// Bench runs Plumbline beside gremlins on published modules, and prints a table
// of their speeds. With -time it runs one of the other benchmarks instead.
// "bench replay" runs check on real changes, and counts its verdicts.
// "bench suggest" counts the findings that suggest removes from real projects.
//
// Run it from the repository's root on an idle machine; docs/performance.md has the method.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
)

type module struct {
	name, release string
	red           string // a test that fails as root, and is taken out
}

var (
	semver   = module{name: "semver", release: "github.com/Masterminds/semver/v3@v3.3.1"}
	goldmark = module{name: "goldmark", release: "github.com/yuin/goldmark@v1.7.8"}
	pflag    = module{name: "pflag", release: "github.com/spf13/pflag@v1.0.6"}
	raced    = []module{
		semver,
		{name: "humanize", release: "github.com/dustin/go-humanize@v1.0.1"},
		pflag,
		{name: "cobra", release: "github.com/spf13/cobra@v1.9.1", red: "TestFailGenFishCompletionFile"},
	}
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if len(os.Args) > 1 && os.Args[1] == "replay" {
		err = replay(ctx, os.Args[2:])
	} else if len(os.Args) > 1 && os.Args[1] == "suggest" {
		err = trySuggest(ctx, os.Args[2:])
	} else {
		err = bench(ctx)
	}
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func bench(ctx context.Context) error {
	runs := flag.Int("runs", 3, "runs of each quick command, of which the median counts")
	only := flag.String("only", "", "race on just this `module`: semver, humanize, pflag or cobra")
	timed := flag.String("time", "", "run this `benchmark` instead: floor, slow, scale, check, large-check, analysis, "+
		"recording, gate, sandbox, python or typescript")
	flag.Parse()
	return timeOne(ctx, max(1, *runs), *only, *timed)
}

func timeOne(ctx context.Context, runs int, only, timed string) error {
	modules := slices.DeleteFunc(slices.Clone(raced), func(m module) bool { return only != "" && m.name != only })
	if len(modules) == 0 {
		return fmt.Errorf("no module is called %q", only)
	}
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := workbench{ctx, dir}
	if err := b.install("./cmd/plumbline"); err != nil {
		return err
	}
	switch timed {
	case "":
		return b.race(modules, runs)
	case "floor":
		return b.floor(runs)
	case "slow":
		return b.slow(runs)
	case "scale":
		return b.scale()
	case "check":
		return b.check(runs)
	case "large-check":
		return b.largeCheck(runs)
	case "analysis":
		return b.analysis(runs)
	case "recording":
		return b.recording(runs)
	case "gate":
		return b.gate()
	case "sandbox":
		return b.sandbox(runs)
	case "python":
		return b.python()
	case "typescript":
		return b.typescript()
	}
	return fmt.Errorf("there is no benchmark of %s", timed)
}
