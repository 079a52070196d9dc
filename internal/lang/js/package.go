package js

import (
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// A Package is a folder, with what its package.json says. It need not have one.
type Package struct {
	Scripts                       map[string]string
	Dependencies, DevDependencies map[string]string

	keys map[string]json.RawMessage
	tree *layout.Layout
	dir  string
}

// ReadPackage reads a folder of the tree.
func ReadPackage(tree *layout.Layout, dir string) Package {
	p := Package{tree: tree, dir: dir}
	text := textfile.Decode(tree.Text(path.Join(dir, "package.json")))
	_ = json.Unmarshal(text, &p) // node will say what is wrong
	_ = json.Unmarshal(text, &p.keys)
	return p
}

// text returns that of a file in the package's folder, or nil.
func (p Package) text(name string) []byte { return p.tree.Text(path.Join(p.dir, name)) }

// HasManifest reports whether the folder has a package.json.
func (p Package) HasManifest() bool { return p.keys != nil }

// Evidence is how surely a package uses a runner. More is surer.
type Evidence int

const (
	Unused     Evidence = iota
	Installed           // it is a dependency
	Configured          // it has settings
	Scripted            // the test script starts it
)

// Uses weighs the usual signs of a runner, given the test script's commands for it.
// The names of its settings files start with settings.
func (p Package) Uses(name, settings string, commands []Command) Evidence {
	isSettings := func(file string) bool { return strings.HasPrefix(path.Base(file), settings) }
	switch {
	case slices.Contains(source.Words(p.Scripts["test"]), name) || len(commands) > 0:
		return Scripted
	case p.keys[name] != nil || slices.ContainsFunc(p.tree.In(p.dir), isSettings):
		return Configured
	case p.DevDependencies[name]+p.Dependencies[name] != "":
		return Installed
	}
	return Unused
}

// listsProjects matches the setting by which a runner takes the tests of other folders.
var listsProjects = regexp.MustCompile(`\b(projects|workspace)["']?\s*[:,]`)

// HasProjects reports whether a runner's settings, in package.json or in files whose names start so, list projects.
func (p Package) HasProjects(name string, settings ...string) bool {
	return listsProjects.Match(p.keys[name]) || slices.ContainsFunc(p.tree.In(p.dir), func(file string) bool {
		starts := func(start string) bool { return strings.HasPrefix(path.Base(file), start) }
		return starts(name+".workspace.") ||
			slices.ContainsFunc(settings, starts) && listsProjects.Match(p.tree.Text(file))
	})
}
