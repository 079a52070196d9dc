package dangerous

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A resolver follows one use through imports and re-exports, to declarations and to risky calls.
type resolver struct {
	*Map
	x       *use
	seen    map[visit]bool
	entered bool // an import has led to a file of the project
}

type visit struct {
	file *file
	name string
}

// lookUp resolves a.b.c, given as its names, in the scope of a file.
func (s *resolver) lookUp(f *file, names []string) {
	name := names[0]
	if s.seen[visit{f, name}] {
		return
	}
	s.seen[visit{f, name}] = true
	for _, sibling := range f.siblings {
		s.x.targets = append(s.x.targets, sibling.scope[name]...)
	}
	for _, b := range f.bindings[name] {
		s.follow(f, b.member(names[1:]...))
	}
	for _, b := range f.bindings[star] {
		s.follow(f, b.member(names...))
	}
}

// follow looks for what a file imports.
func (s *resolver) follow(f *file, b binding) {
	if b.module == "" {
		if len(b.path) > 0 {
			s.lookUp(f, b.path)
		}
		return
	}
	s.x.classify(tables[f.Language].lookUp(b.module, b.path))
	switch f.Language {
	case source.Go:
		for _, other := range s.packages[b.module] {
			s.entered = true
			if len(b.path) > 0 {
				s.x.targets = append(s.x.targets, other.scope[b.path[0]]...)
			}
		}
	case source.Python:
		s.followPython(f, b)
	case source.Script:
		s.followScript(f, b)
	}
}

func (s *resolver) followPython(f *file, b binding) {
	parts := strings.FieldsFunc(b.module, func(c rune) bool { return c == '.' })
	if len(parts) == 0 { // from . import name
		home := path.Join(path.Dir(f.Path), strings.Repeat("../", len(b.module)-1))
		if other := s.files[path.Join(home, "__init__.py")]; other != nil {
			s.enter(other, b.path)
		}
	}
	names := slices.Concat(parts, b.path)
	for i := max(0, len(parts)-1); i < len(names); i++ {
		tail := "/" + path.Join(names[:i+1]...)
		files := slices.DeleteFunc(slices.Clone(s.modules[names[i]]), func(other *file) bool {
			name := "/" + other.Path
			return !strings.HasSuffix(name, tail+".py") && !strings.HasSuffix(name, tail+"/__init__.py")
		})
		for _, other := range f.preferImported(files) {
			s.enter(other, names[i+1:])
		}
	}
}

// nodeModules are those of Node's own whose members have names that projects use too.
const nodeModules = "assert buffer child_process crypto events fs fs/promises http https net os path process url util"

func (s *resolver) followScript(f *file, b binding) {
	if strings.HasPrefix(b.module, "node:") || among(b.module, nodeModules) {
		return
	}
	name := path.Join(path.Dir(f.Path), b.module)
	if layout.Stem(name) == "index" {
		name = path.Dir(name)
	}
	files := slices.DeleteFunc(slices.Clone(s.modules[cmp.Or(layout.Stem(name), ".")]), func(other *file) bool {
		return other.Language != source.Script
	})
	for _, other := range f.preferImported(files) {
		names := b.path
		// The default export is often an object of the module's own functions.
		if len(names) > 1 && names[0] == "default" && len(other.scope[names[1]]) > 0 {
			names = names[1:]
		}
		before := len(s.x.targets)
		s.enter(other, names)
		if len(s.x.targets) == before || len(names) == 0 {
			s.lookUp(other, slices.Concat([]string{"default"}, names))
		}
	}
	// It may be a package of the same workspace, or an alias that only a bundler knows.
	at := slices.IndexFunc(b.path, func(name string) bool { return name != "default" })
	if len(files) == 0 && at >= 0 {
		s.x.targets = append(s.x.targets, s.globals[b.path[at]]...)
	}
}

// preferImported narrows the files that a module's name fits to those that the layout takes it to mean, if any.
func (f *file) preferImported(files []*file) []*file {
	notImported := func(other *file) bool { return !slices.Contains(f.imported, other) }
	sure := slices.DeleteFunc(slices.Clone(files), notImported)
	if len(sure) > 0 {
		return sure
	}
	return files
}

// enter looks in a module. Where the product uses the module itself as a value, it may call any of its functions.
func (s *resolver) enter(module *file, names []string) {
	s.entered = true
	if len(names) > 0 {
		s.lookUp(module, names)
		return
	}
	for _, u := range module.units {
		if u.decl.Func && u.class == "" && !s.x.called && !s.x.unit.file.testing {
			s.x.targets = append(s.x.targets, u)
		}
	}
}
