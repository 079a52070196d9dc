package flow

import (
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
)

// IsFixture reports whether a function is one of pytest's.
func IsFixture(fn *Node) bool {
	return slices.ContainsFunc(fn.Decorators, func(d *Node) bool { return slices.Contains(d.ChainNames(), "fixture") })
}

// Fixture returns the function that pytest fills a parameter from, or nil.
func (p *Program) Fixture(param *Node) *Node { return p.fixtures[param] }

// matchFixtures returns the fixture of each parameter that has one.
func matchFixtures(files []*File) map[*Node]*Node {
	byName := map[string][]*Node{}
	var params []*Node
	for _, f := range files {
		for fn := range f.Nodes(Function) {
			if f.IsTest && IsFixture(fn) {
				byName[fn.Name] = append(byName[fn.Name], fn)
			}
			if f.IsTest && fn.Var != nil && !fn.Var.IsLocal() {
				params = append(params, fn.Items...)
			}
		}
	}
	fixtures := map[*Node]*Node{}
	for _, param := range params {
		for _, fixture := range byName[param.Name] {
			if fixture != param.Parent && nearness(fixture, param) > nearness(fixtures[param], param) {
				fixtures[param] = fixture
			}
		}
	}
	return fixtures
}

// nearness is highest for a fixture of the parameter's own class or file, and 0 for one that it cannot see.
func nearness(fixture, param *Node) int {
	const sameFile = 1 << 20
	if fixture == nil {
		return 0
	} else if fixture.Parent.Holds(param) {
		return sameFile + fixture.Parent.Start
	}
	folder, name := path.Split(fixture.File.Path)
	if name == "conftest.py" && layout.Within(path.Clean(folder), param.File.Path) {
		return 1 + len(folder)
	}
	return 0
}
