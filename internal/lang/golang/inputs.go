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

// habits are what a unit's text says of its dealings with the system. The text
// is searched, not a run, because it also covers initialisers, TestMain, and
// the paths that only a mutant takes.
type habits struct {
	variables   []string // read by name
	anyVariable bool     // it works a name out, or lists them all
	spawns      bool
}

var (
	readsVariable = regexp.MustCompile(`\b(?:Getenv|LookupEnv|Environ|ExpandEnv)\b(?:\("(\w+)"\))?`)
	startsProcess = regexp.MustCompile(`\b(StartProcess|ForkExec|(syscall|unix)\.Exec|SYS_EXECVE)\b`)
	// standardVariable matches those that the go command, the runtime, the loader or the standard library read.
	standardVariable = regexp.MustCompile(`(?i)^(GO.*|CGO_.*|CC|CXX|(DY)?LD_.*|PATH(EXT)?|HOME|USER.*|LOGNAME|TZ|ZONEINFO|LANG.*|LC_.*|XDG_.*_(HOME|DIRS)|.*APPDATA|` +
		`SSL_CERT_.*|.*_PROXY|REQUEST_METHOD|RES_OPTIONS|LOCALDOMAIN|HOSTALIASES|ASR_CONFIG)$`)
)

// habitsOf is not safe for concurrent use.
func (t *Target) habitsOf(u *load.Unit) habits {
	h, known := t.habits[u]
	if known {
		return h
	}
	h = habits{spawns: u.Cgo}
	deals := slices.ContainsFunc(u.Imports, func(path string) bool {
		return path == "os" || path == "syscall" || strings.HasPrefix(path, "golang.org/x/sys/")
	})
	// x/sys declares these calls, and makes none by itself.
	if deals && !strings.HasPrefix(u.Identity, "golang.org/x/sys/") {
		for _, path := range u.Files {
			if strings.HasSuffix(path, ".go") {
				h.read(path)
			}
		}
	}
	t.habits[u] = h
	return h
}

func (h *habits) read(path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		h.spawns = true
	}
	for line := range strings.Lines(string(text)) {
		if strings.Contains(line, "Exec") || strings.Contains(line, "Process") || strings.Contains(line, "EXECVE") {
			h.spawns = h.spawns || startsProcess.MatchString(line)
		}
		if !strings.Contains(line, "env") && !strings.Contains(line, "Env") {
			continue
		}
		for _, match := range readsVariable.FindAllStringSubmatch(line, -1) {
			h.variables, h.anyVariable = append(h.variables, match[1]), h.anyVariable || match[1] == ""
		}
	}
}

func (t *Target) opaque(s *load.Suite) bool {
	return s.Indirect || slices.ContainsFunc(s.Units, func(u *load.Unit) bool { return t.habitsOf(u).spawns })
}

// sealedPackage matches the standard packages that open no file and make no connection for their callers.
var sealedPackage = regexp.MustCompile(`^(bufio|bytes|cmp|context|database/sql(/driver)?|embed|errors|flag|fmt|html|io|iter|log|maps|net/(netip|url)|path|reflect|runtime|slices|sort|strconv|strings|` +
	`testing(/quick|/iotest)?|text/(scanner|tabwriter)|time|(compress|container|encoding|hash|math|regexp|sync|unicode)(/.*)?|crypto/(md5|rand|sha\d+))$`)

// sealed reports whether a suite's code has no way to a file or a connection, whatever a mutant makes it do.
func (t *Target) sealed(s *load.Suite) bool {
	return !t.opaque(s) && !slices.ContainsFunc(s.Units, func(u *load.Unit) bool {
		return slices.ContainsFunc(u.Imports, func(path string) bool { return t.program.Standard[path] && !sealedPackage.MatchString(path) })
	})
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
	names, all := map[string]bool{}, t.opaque(s)
	for _, u := range s.Units {
		if in.Settings = append(in.Settings, u.Identity); !u.Fixed {
			in.Files = append(in.Files, u.Files...)
		}
		h := t.habitsOf(u)
		for _, name := range h.variables {
			names[strings.ToUpper(name)] = true
		}
		all = all || h.anyVariable
	}
	in.Names = func(variable string) bool { return names[strings.ToUpper(variable)] }
	in.Reads = func(variable string) bool { return all || standardVariable.MatchString(variable) }
	return in
}
