package golang

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/makefile"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// choosingFlag matches a flag of go test, or a variable before it, that may change what the tests do.
var choosingFlag = regexp.MustCompile(`\s(--?(short\b|(tags|run|skip|ldflags)[= ]+\S+)|[A-Z][A-Z_]+=\S+)`)

// noteMakeFlags lists a module's Makefile as not checked if it chooses other tests than plain go test does.
// Its flags are not taken, since tags often bring in tests that need a service.
func noteMakeFlags(env *lang.Env, p *load.Project) {
	dir, err := filepath.Rel(env.Repo.Root, p.Home())
	if err != nil || len(p.BuildArgs) > 0 || p.Flags.Tags != "" || slices.Contains(p.Flags.Test, "-test.short") {
		return
	}
	dir = filepath.ToSlash(dir)
	for _, line := range makefile.Read(env.Layout, dir, "test").Lines {
		var names []string
		for _, flag := range choosingFlag.FindAllString(" "+line, -1) {
			name, _, _ := strings.Cut(strings.Fields(flag)[0], "=")
			if !strings.HasPrefix(name, "GO") && !strings.HasPrefix(name, "CGO") {
				names = append(names, name)
			}
		}
		if len(names) > 0 && strings.Contains(line, "go test") {
			reason := report.MakeFlags.With(report.List(names))
			env.NotChecked(reason.About("the test command in " + path.Join(dir, makefile.Name)))
		}
	}
}
