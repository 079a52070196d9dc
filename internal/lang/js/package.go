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

// Uses weighs the usual signs of a runner. The names of its settings files start with settings.
func (p Package) Uses(name, settings string) Evidence {
	isSettings := func(file string) bool { return strings.HasPrefix(path.Base(file), settings) }
	switch {
	case slices.Contains(source.Words(p.Scripts["test"]), name) || len(p.Commands(name)) > 0:
		return Scripted
	case p.keys[name] != nil || slices.ContainsFunc(p.tree.In(p.dir), isSettings):
		return Configured
	case p.DevDependencies[name]+p.Dependencies[name] != "":
		return Installed
	}
	return Unused
}

var (
	settingFlag = regexp.MustCompile(`\s(--config|-c|--environment|--env|--dir)[= ]["']?([^\s"']+)`)
	switchFlag  = regexp.MustCompile(`--globals\b|--dom\b`)
)

// Flags returns those that the test script gives to node and to a runner, and without which the tests would not run.
// It is for a runner whose other flags, such as those for reports and watching, would be in the way.
func (p Package) Flags(name string) (forNode, forRunner []string) {
	if strings.Contains(p.Scripts["test"], "--experimental-vm-modules") {
		forNode = []string{"--experimental-vm-modules"}
	}
	_, command, _ := strings.Cut(p.Scripts["test"], name)
	command, _, _ = strings.Cut(command, "&&")
	for _, flag := range settingFlag.FindAllStringSubmatch(command, -1) {
		forRunner = append(forRunner, flag[1], flag[2])
	}
	return forNode, append(forRunner, switchFlag.FindAllString(command, -1)...)
}
