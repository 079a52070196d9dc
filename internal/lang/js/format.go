package js

import (
	"context"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

// formatters has the package of each one that write/format.cjs knows, and the files of its settings.
var formatters = []struct {
	name     string
	settings *regexp.Regexp
}{
	{"prettier", regexp.MustCompile(`(^|/)(\.prettierrc|prettier\.config\.)[^/]*$`)},
	{"@biomejs/biome", regexp.MustCompile(`(^|/)biome\.jsonc?$`)},
}

type unformatted struct {
	File      string `json:"file"`
	Text      string `json:"text"`
	Formatter string `json:"formatter"`
}

// Format implements [lang.TestWriter].
func (l *Language) Format(ctx context.Context, env *lang.Env, written []layout.Variant) error {
	var request writerRequest
	var owners []layout.Variant
	for _, files := range written {
		for file, text := range files {
			if name := formatterFor(env, file); name != "" {
				request.Format = append(request.Format, unformatted{file, string(text), name})
				owners = append(owners, files)
			}
		}
	}
	if len(owners) == 0 {
		return nil
	}
	answer, err := l.askWriter(ctx, env, request)
	if err != nil && ctx.Err() == nil {
		env.Observer.Warn("the new tests are not formatted: " + err.Error())
	}
	for i, text := range answer.Formatted {
		owners[i][request.Format[i].File] = []byte(text)
	}
	return ctx.Err()
}

// formatterFor returns the installed one that the nearest folder above a file depends on or has settings of; or "".
func formatterFor(env *lang.Env, file string) (name string) {
	layout.Above(path.Dir(file), func(dir string) bool {
		p := ReadPackage(env.Layout, dir)
		for _, f := range formatters {
			hasSettings := p.keys[f.name] != nil || slices.ContainsFunc(env.Layout.In(dir), f.settings.MatchString)
			isUsed := hasSettings || p.DevDependencies[f.name] != ""
			if isUsed && installed(env, file, f.name) != "" {
				name = f.name
				return true
			}
		}
		return false
	})
	return name
}

// installed returns the user's own path of something in node_modules, as a file would find it; or "".
func installed(env *lang.Env, file, name string) string {
	if modules := modulesWith(env.Repo.Path(path.Dir(file)), name); modules != "" {
		return filepath.Join(modules, name)
	}
	return ""
}
