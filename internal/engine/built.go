package engine

import (
	"bytes"
	"cmp"
	gobuild "go/build"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/golang/load"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Built reports whether a file is part of the program on this system, with the flags and with Go's own settings.
func (t *Engine) Built(l *layout.Layout, file string) bool {
	if source.LanguageOf(file) != source.Go {
		return true
	}
	c, tags, race := gobuild.Default, t.Tags, t.Race
	if _, module := l.ImportPath(path.Dir(file)); t.modules[module] != nil && t.modules[module].project != nil {
		p := t.modules[module].project
		c.GOOS, c.GOARCH, c.CgoEnabled = p.Env.GOOS, p.Env.GOARCH, p.Env.CGO_ENABLED == "1"
		tags, race = cmp.Or(tags, p.Flags.Tags), race || p.Flags.Race
	}
	if c.BuildTags = strings.Fields(strings.ReplaceAll(tags, ",", " ")); race {
		c.BuildTags = append(c.BuildTags, "race")
	}
	c.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(l.Text(file))), nil }
	matches, err := c.MatchFile(".", path.Base(file))
	return matches || err != nil
}

// Builds reports whether a file is Go in one of a project's modules.
func (t *Engine) Builds(p *load.Project, file string) bool {
	runner, dir := t.RunnerOf(file)
	_, module := t.Layout.ImportPath(dir)
	return runner == config.Go && slices.ContainsFunc(p.Modules, func(m load.Module) bool { return m.Dir == t.abs(module) })
}
