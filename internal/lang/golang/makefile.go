package golang

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/makefile"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var (
	// decidingFlag matches a flag of go test that can change its result.
	decidingFlag = regexp.MustCompile(`^-(race|msan|asan|tags|ldflags|gcflags|cpu|short|run|skip|count)(=|$)`)
	// pacingFlag matches one that tests may need in order to pass, and that calls for no run of its own.
	pacingFlag = regexp.MustCompile(`^-(timeout|parallel|benchtime)=`)
	// valuedFlag matches one that takes the next word.
	valuedFlag = regexp.MustCompile(`^-(tags|\w+flags|cpu|run|skip|vet|timeout|parallel|p|count|shuffle|bench(time)?|` +
		`cover(mode|pkg)|\w+profile|mod(file)?|o|outputdir|exec)$`)
)

// A makeTest is a go test in the target test of a module's Makefile.
type makeTest struct {
	file     string
	flags    []string // those that the baseline of check takes, as in -tags=a
	vet      string   // the value of that flag
	packages []string // from the repository's root, as in a/b or a/...
	left     []string // the names of the flags and variables that may change a result, and that are not taken
	several  bool     // the target has another go test, which may run what this one leaves out
}

// readMakefile returns the first go test that has the race detector, or else the first. The others' flags are left.
func readMakefile(env *lang.Env, p *load.Project) (chosen makeTest) {
	dir, err := filepath.Rel(env.Repo.Root, p.Home())
	if err != nil {
		return chosen
	}
	dir = filepath.ToSlash(dir)
	calls := makefile.Read(env.Layout, dir, "test").Calls()
	// Tags often bring in tests that need a service, which any other program may be there to start.
	onlyGo := !slices.ContainsFunc(calls, func(c makefile.Call) bool {
		return !slices.Contains([]string{"go", "gofmt", "gotestsum", "echo", "mkdir", "rm"}, path.Base(c.Words[0]))
	})
	var left []string
	commands := 0
	for _, call := range calls {
		if t, found := parseMakeTest(call, dir, p, onlyGo); found {
			commands++
			if chosen.file == "" || slices.Contains(t.flags, "-race") && !slices.Contains(chosen.flags, "-race") {
				chosen, t = t, chosen
			}
			left = slices.Concat(left, t.left, flagNames(t.flags))
		}
	}
	chosen.several = commands > 1
	isTaken := func(name string) bool { return slices.Contains(flagNames(chosen.flags), name) }
	chosen.left = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(append(chosen.left, left...), isTaken))))
	return chosen
}

func parseMakeTest(call makefile.Call, dir string, p *load.Project, onlyGo bool) (t makeTest, found bool) {
	words := call.Words
	if at := slices.Index(words, "--"); path.Base(words[0]) == "gotestsum" && at > 0 {
		words = words[at+1:]
	} else if at := slices.Index(words, "test"); at > 0 && path.Base(words[at-1]) == "go" {
		words = words[at+1:]
	} else {
		return t, false
	}
	t.file = path.Join(dir, makefile.Name)
	for _, name := range call.Variables {
		if name == "GOFLAGS" || !strings.HasPrefix(name, "GO") && !strings.HasPrefix(name, "CGO") {
			t.left = append(t.left, name)
		}
	}
	needsNothing := onlyGo && len(t.left) == 0
	// Another program that starts go, such as docker, may give it another world.
	known := !call.Elsewhere && slices.Contains([]string{"go", "gotestsum"}, path.Base(call.Words[0]))
	for at := 0; at < len(words) && words[at] != "-args"; at++ {
		word := words[at]
		if strings.HasPrefix(word, "--") {
			word = word[1:]
		}
		if valuedFlag.MatchString(word) && at+1 < len(words) {
			at++
			word += "=" + words[at]
		}
		name, value, _ := strings.Cut(word, "=")
		known = known && !strings.Contains(word, makefile.Unknown)
		switch {
		case !strings.HasPrefix(word, "-"):
			t.packages = append(t.packages, packagesOf(word, dir, p))
		case name == "-vet":
			t.vet = value
		case userGives(p, name), word == "-count=1":
		case name == "-bench": // one turn is enough to see a benchmark fail
			t.flags = append(t.flags, word, "-benchtime=1x")
		case name == "-tags" && !needsNothing, name == "-race" && p.Env.CGO_ENABLED != "1":
			t.left = append(t.left, name)
		case name == "-benchtime":
		case decidingFlag.MatchString(word) || pacingFlag.MatchString(word):
			t.flags = append(t.flags, word)
		}
	}
	if len(t.packages) == 0 {
		t.packages = []string{dir}
	}
	if !known {
		t.left, t.flags = append(t.left, flagNames(t.flags)...), nil
	}
	if strings.Contains(t.vet, makefile.Unknown) {
		t.vet = ""
	}
	return t, true
}

// packagesOf turns an argument of go test in a folder into a pattern from the repository's root.
func packagesOf(word, dir string, p *load.Project) string {
	for _, m := range p.Modules {
		if rest, ok := strings.CutPrefix(word+"/", m.Path+"/"); ok && m.Dir == p.Home() {
			word = rest
		}
	}
	return path.Join(dir, word)
}

// userGives reports whether all runs have a flag already.
func userGives(p *load.Project, name string) bool {
	given := slices.Concat(p.BuildArgs, p.Flags.Build, p.Flags.Test)
	return slices.ContainsFunc(given, func(flag string) bool {
		flag, _, _ = strings.Cut(strings.TrimLeft(flag, `'"-`), "=")
		return "-"+strings.TrimPrefix(flag, "test.") == name
	})
}

// flagNames returns those of the flags that can change a result.
func flagNames(flags []string) (names []string) {
	for _, flag := range flags {
		if name, _, _ := strings.Cut(flag, "="); !pacingFlag.MatchString(flag) {
			names = append(names, name)
		}
	}
	return names
}

// differsIn reports whether the flags call for a run of their own for the package in a folder.
func (t makeTest) differsIn(dir string) bool { return len(flagNames(t.flags)) > 0 && t.covers(dir) }

// lacking names the flags that other runs lack, but for those that only make a run stricter.
func (t makeTest) lacking() []string {
	return slices.DeleteFunc(flagNames(t.flags), func(name string) bool { return name == "-race" || name == "-count" })
}

// giveBenchmarks has all runs of a project take its benchmarks, if it runs them in every package.
func (t makeTest) giveBenchmarks(p *load.Project) makeTest {
	isBench := func(flag string) bool { return strings.HasPrefix(flag, "-bench") }
	if !slices.Contains(t.packages, path.Join(path.Dir(t.file), "...")) {
		return t
	}
	for _, flag := range t.flags {
		if isBench(flag) {
			p.Flags.Test = append(slices.Clip(p.Flags.Test), "-test."+flag[1:])
		}
	}
	t.flags = slices.DeleteFunc(t.flags, isBench)
	return t
}

// covers reports whether it tests the package in a folder.
func (t makeTest) covers(dir string) bool {
	return slices.ContainsFunc(t.packages, func(pattern string) bool {
		return pattern == dir || path.Base(pattern) == "..." && layout.Within(path.Dir(pattern), dir)
	})
}

// note lists as not checked what makes its tests other than those of plain go test.
func (t makeTest) note(env *lang.Env) {
	what := "the test command in " + t.file
	if len(t.left) > 0 {
		env.NotChecked(report.MakeFlags.With(report.List(t.left)).About(what))
	}
	if names := t.lacking(); len(names) > 0 {
		env.NotChecked(report.MakeFlagsOnce.With(report.List(names)).About(what))
	}
}
