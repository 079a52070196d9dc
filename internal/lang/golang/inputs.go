package golang

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// systemUse is how a unit uses environment variables and processes. It is read from the source and not from a run,
// so that it also covers initialisers, TestMain, and the paths that only a mutant takes.
type systemUse struct {
	variables   []string // read by name
	anyVariable bool     // it computes a name, or lists them all
	spawns      bool
}

var (
	readsVariable = regexp.MustCompile(`\b(?:Getenv|LookupEnv|Environ|ExpandEnv)\b(?:\("(\w+)"\))?`)
	startsProcess = regexp.MustCompile(`\b(StartProcess|ForkExec|(syscall|unix)\.Exec|SYS_EXECVE)\b`)
	// standardVariable matches those that the go command, the runtime, the loader or the standard library read.
	standardVariable = regexp.MustCompile(`(?i)^(GO.*|CGO_.*|CC|CXX|(DY)?LD_.*|PATH(EXT)?|HOME|USER.*|LOGNAME|` +
		`TZ|ZONEINFO|LANG.*|LC_.*|XDG_.*_(HOME|DIRS)|.*APPDATA|SSL_CERT_.*|.*_PROXY|` +
		`REQUEST_METHOD|RES_OPTIONS|LOCALDOMAIN|HOSTALIASES|ASR_CONFIG)$`)
)

// systemUseOf is not safe for concurrent use.
func (t *Target) systemUseOf(u *load.Unit) systemUse {
	use, known := t.systemUse[u]
	if known {
		return use
	}
	use = systemUse{spawns: u.Cgo}
	importsSystem := slices.ContainsFunc(u.Imports, func(path string) bool {
		return path == "os" || path == "syscall" || strings.HasPrefix(path, "golang.org/x/sys/")
	})
	// x/sys declares these calls, and makes none by itself.
	if importsSystem && !strings.HasPrefix(u.Identity, "golang.org/x/sys/") {
		for _, path := range u.Files {
			if strings.HasSuffix(path, ".go") {
				use.read(path)
			}
		}
	}
	t.systemUse[u] = use
	return use
}

// read adds what a file does. It looks for plain substrings first, since the regexps are slow.
func (use *systemUse) read(path string) {
	text, err := os.ReadFile(path)
	if err != nil { // assume the worst
		use.spawns = true
	}
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, "Exec") || strings.Contains(line, "Process") || strings.Contains(line, "EXECVE") {
			use.spawns = use.spawns || startsProcess.MatchString(line)
		}
		if !strings.Contains(line, "env") && !strings.Contains(line, "Env") {
			continue
		}
		for _, match := range readsVariable.FindAllStringSubmatch(line, -1) {
			use.variables = append(use.variables, match[1])
			use.anyVariable = use.anyVariable || match[1] == ""
		}
	}
}

func (t *Target) mayStartPrograms(s *load.Suite) bool {
	return s.Indirect || slices.ContainsFunc(s.Units, func(u *load.Unit) bool { return t.systemUseOf(u).spawns })
}

// selfContainedPackage matches the standard packages that open no file and make no connection for their callers.
var selfContainedPackage = regexp.MustCompile(`^(bufio|bytes|cmp|context|database/sql(/driver)?|embed|errors|flag|` +
	`fmt|html|io|iter|log|maps|net/(netip|url)|path|reflect|runtime|slices|sort|strconv|strings|` +
	`testing(/quick|/iotest)?|text/(scanner|tabwriter)|time|` +
	`(compress|container|encoding|hash|math|regexp|sync|unicode)(/.*)?|crypto/(md5|rand|sha\d+))$`)

// isSelfContained reports whether a suite's code can open no file and no connection, whatever a mutant makes it do.
func (t *Target) isSelfContained(s *load.Suite) bool {
	opens := func(path string) bool { return t.program.Standard[path] && !selfContainedPackage.MatchString(path) }
	mayOpen := func(u *load.Unit) bool { return slices.ContainsFunc(u.Imports, opens) }
	return !t.mayStartPrograms(s) && !slices.ContainsFunc(s.Units, mayOpen)
}

// Inputs implements [target.Target].
func (t *Target) Inputs(suite int) target.Inputs {
	s, env := t.suites[suite], t.project.Env
	stored, _ := os.ReadFile(env.GOENV) // there is none until "go env -w"
	in := target.Inputs{Settings: []string{
		env.GOVERSION, env.GOROOT, env.GOOS, env.GOARCH, env.GOFLAGS, env.CGO_ENABLED, string(stored),
		fmt.Sprintf("%q %q", t.project.BuildArgs, t.filter.Args()),
	}}
	for _, m := range t.project.Modules {
		in.Files = append(in.Files, filepath.Join(m.Dir, "go.mod"))
	}
	if env.GOWORK != "" {
		in.Files = append(in.Files, env.GOWORK)
	}
	names, all := map[string]bool{}, t.mayStartPrograms(s)
	for _, u := range s.Units {
		in.Settings = append(in.Settings, u.Identity)
		if !u.Fixed {
			in.Files = append(in.Files, u.Files...)
		}
		use := t.systemUseOf(u)
		for _, name := range use.variables {
			names[strings.ToUpper(name)] = true
		}
		all = all || use.anyVariable
	}
	in.Names = func(variable string) bool { return names[strings.ToUpper(variable)] }
	in.Reads = func(variable string) bool { return all || standardVariable.MatchString(variable) }
	return in
}
