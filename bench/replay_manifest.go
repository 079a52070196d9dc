package main

import (
	"cmp"
	"embed"
	"fmt"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"
)

//go:embed replay/*.toml
var manifests embed.FS

// The sets of projects. Each has a manifest of its name.
const (
	tuning  = "tuning"
	heldOut = "held-out"
)

// A project is a published package whose releases have their tests.
type project struct {
	Name     string
	Registry string   // a key of registries
	Package  string   // its name there
	Credit   string   // its authors and its licence
	Needs    string   // the packages that its tests need, as the registry's client takes them
	Run      string   // the shell line that runs its tests, if it is not the registry's usual one
	Tidy     string   // a shell line that undoes what packaging did to a release, such as to write its version
	Tests    []string // patterns for the files of its tests that usualTests lacks
	Red      []string // tests that fail here whatever the code, and are taken out everywhere
	Changes  []change

	set string
}

// A change leads from one release to another.
type change struct {
	From, To string
	Broke    []string // the tests of the old release that fail on the new code
}

// A registry has the shell lines that get at its packages.
type registry struct {
	unpack  string // fills the current folder with version $2 of package $1; $3 is a folder for downloads
	install string // installs the packages $@ in the current folder
	// installed is the folder that install makes, and programs the one in it for PATH.
	installed, programs string
	run                 string // the usual line that runs the tests
}

const conda = "micromamba create -qy --override-channels -c conda-forge"

var registries = map[string]registry{
	"go": {
		unpack: `go mod download "$1@$2" && from=$(go list -m -f '{{.Dir}}' "$1@$2") && [ -d "$from" ] &&
			cp -R "$from/." . && chmod -R u+w . && { [ ! -f go.mod ] || go mod download; }`,
		run: "go test -vet=off ./...",
	},
	// A package has its tests among its code, or in info/test.
	"conda": {
		unpack: `CONDA_PKGS_DIRS=$3 ` + conda + ` -p "$3/unused" --no-deps --download-only "$1==$2" &&
			from=$(find "$3" -type d -name "$1-$2-*" -print -prune | head -n 1) && [ -d "$from" ] &&
			for part in "$from"/site-packages "$from"/lib/python*/site-packages "$from"/info/test; do
				[ ! -d "$part" ] || cp -R "$part/." . || exit
			done && find . -name __pycache__ -prune -exec rm -r {} + &&
			rm -rf ./*-info run_test.* test_time_dependencies.json`,
		install:   conda + ` -p "$PWD/.venv" "$@"`,
		installed: ".venv", programs: "bin",
		run: "python -B -m pytest -q -p no:cacheprovider",
	},
	"npm": {
		unpack: `archive=$(npm pack --silent --ignore-scripts --pack-destination "$3" "$1@$2") &&
			tar xzf "$3/$archive" --strip-components 1`,
		install:   `npm install --silent --ignore-scripts --no-audit --no-fund --prefix . "$@"`,
		installed: "node_modules", programs: ".bin",
	},
}

var usualTests = []string{"**/*_test.go", "**/{testdata,test,tests,__tests__}/**", "test.js"}

func (p project) registry() registry { return registries[p.Registry] }

func (p project) testCommand() string { return cmp.Or(p.Run, p.registry().run) }

// isTest tells whether a file, named with slashes from the project's root, is a test or a test's data.
func (p project) isTest(file string) bool {
	return slices.ContainsFunc(slices.Concat(usualTests, p.Tests), func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, file)
	})
}

// readProjects returns the projects of a set, or of both if set is empty. A name narrows them to one.
func readProjects(set, name string) ([]project, error) {
	var projects []project
	for _, each := range []string{tuning, heldOut} {
		file, err := manifests.Open("replay/" + each + ".toml")
		if err != nil {
			return nil, err
		}
		defer file.Close()
		var manifest struct{ Project []project }
		if err := toml.NewDecoder(file).DisallowUnknownFields().Decode(&manifest); err != nil {
			return nil, fmt.Errorf("%s.toml: %w", each, err)
		}
		for _, p := range manifest.Project {
			if p.set = each; cmp.Or(set, each) == each && cmp.Or(name, p.Name) == p.Name {
				projects = append(projects, p)
			}
		}
	}
	if len(projects) == 0 {
		return nil, fmt.Errorf("no project fits -set %q and -only %q", set, name)
	}
	return projects, nil
}
