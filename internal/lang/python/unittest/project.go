package unittest

import (
	"bytes"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/python"
	"github.com/plumbline-dev/plumbline/internal/lang/python/command"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

const (
	usualPattern = "test*.py"
	otherPattern = "*_test.py"
)

// usualStarts are the folders that people give to "unittest discover -s".
var usualStarts = []string{".", "tests", "test", "src"}

// A project is a folder that unittest could be started in, with the way in which it would find the tests there.
type project struct {
	tree    *layout.Layout
	dir     string
	django  bool
	command command.Command // its own, if that is for unittest or Django
	stated  bool            // that says where the tests are; otherwise pattern and starts do
	files   []string        // the test files, also those that discovery does not reach
	pattern string          // of the names of test files
	starts  []string        // the folders that discovery starts from, relative to dir

	detection sync.Once
	detected  bool
}

// projects holds those of a command, by their folders.
type projects struct{ byDir sync.Map }

// rootOf returns the folder of a file's project. That of a nearer manage.py goes before a detected one.
func rootOf(env *lang.Env, file string) string {
	outer := python.ProjectOf(env, file)
	if commandIn(env, outer.Dir).Script != "" { // it may name a manage.py further in
		return outer.Dir
	}
	dir, _ := layout.Above(path.Dir(file), func(dir string) bool {
		return dir == outer.Dir || outer.Runner == "" && hasDjango(env.Layout, dir)
	})
	return dir
}

// commands holds those that projects state, by their folders.
type commands struct{ byDir sync.Map }

func commandIn(env *lang.Env, dir string) command.Command {
	known := &lang.State[commands](env).byDir
	c, found := known.Load(dir)
	if !found {
		c, _ = known.LoadOrStore(dir, command.Of(env.Layout, dir))
	}
	return c.(command.Command)
}

// hasDjango reads manage.py, since other frameworks have one too.
func hasDjango(tree *layout.Layout, dir string) bool {
	file := path.Join(dir, "manage.py")
	return tree.Has(file) && bytes.Contains(bytes.ToLower(tree.Text(file)), []byte("django"))
}

func projectIn(env *lang.Env, dir string) *project {
	known := &lang.State[projects](env).byDir
	p, found := known.Load(dir)
	if !found {
		p, _ = known.LoadOrStore(dir, newProject(env, dir))
	}
	return p.(*project)
}

func newProject(env *lang.Env, dir string) *project {
	p := &project{tree: env.Layout, dir: dir, django: hasDjango(env.Layout, dir), pattern: usualPattern}
	switch c := commandIn(env, dir); c.Kind {
	case command.Unittest, command.Django, command.DjangoScript:
		p.command, p.django = c, c.Kind != command.Unittest
		p.stated = p.django || statesTests(c)
	}
	for _, file := range p.tree.Files {
		isPython := source.LanguageOf(file) == source.Python
		if isPython && layout.Within(dir, file) && p.tree.IsTest(file) && rootOf(env, file) == dir {
			p.files = append(p.files, file)
		}
	}
	if !p.django && len(p.files) > 0 && !slices.ContainsFunc(p.files, p.matches) {
		p.pattern = otherPattern
	}
	p.starts = p.findStarts()
	return p
}

// statesTests reports whether a command of unittest says where the tests are.
func statesTests(c command.Command) bool {
	return c.Kind == command.Unittest && (!c.Partial || len(c.Args) > 0 || c.Script != "")
}

func (p *project) matches(file string) bool {
	matches, _ := path.Match(p.pattern, path.Base(file)) // the pattern is sound
	return matches || p.django && p.tree.FitsDjangoRunner(file)
}

// findStarts returns the usual folders from which discovery reaches a test file; failing those, all from which it does.
func (p *project) findStarts() []string {
	var all []string
	for _, file := range p.files {
		if start := p.startOf(file); p.matches(file) && !slices.Contains(all, start) {
			all = append(all, start)
		}
	}
	usual := slices.DeleteFunc(slices.Clone(usualStarts), func(start string) bool { return !slices.Contains(all, start) })
	switch {
	case len(usual) > 0:
		return usual
	case len(all) > 0:
		return all
	}
	return []string{"."}
}

// startOf returns the folder from which discovery reaches a file. It goes down only into packages.
func (p *project) startOf(file string) string {
	start, _ := layout.Above(path.Dir(file), func(dir string) bool {
		return dir == p.dir || !p.tree.Has(path.Join(dir, "__init__.py"))
	})
	if start == p.dir {
		return "."
	}
	return strings.TrimPrefix(start, p.dir+"/")
}

func (p *project) collects(file string) bool {
	return p.matches(file) && slices.Contains(p.starts, p.startOf(file))
}
