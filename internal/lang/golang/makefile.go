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

// choosingFlag matches a flag of go test that changes which tests run.
var choosingFlag = regexp.MustCompile(`\s--?(short\b|tags[= ]+\S+)`)

// noteMakeFlags lists a module's Makefile as not checked if it chooses other tests than plain go test does.
// Its flags are not taken, since tags often bring in tests that need a service.
func noteMakeFlags(env *lang.Env, p *load.Project) {
	dir, err := filepath.Rel(env.Repo.Root, p.Home())
	if err != nil || len(p.BuildArgs) > 0 || p.Flags.Tags != "" || slices.Contains(p.Flags.Test, "-test.short") {
		return
	}
	dir = filepath.ToSlash(dir)
	for _, line := range makefile.Read(env.Layout, dir, "test").Lines {
		_, args, _ := strings.Cut(line, "go test")
		if flags := choosingFlag.FindAllString(args, -1); len(flags) > 0 {
			reason := report.MakeFlags.With(strings.TrimSpace(strings.Join(flags, "")))
			env.NotChecked(reason.About("the test command in " + path.Join(dir, makefile.Name)))
		}
	}
}
