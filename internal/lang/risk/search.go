package risk

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A search follows one use through imports and re-exports, to declarations and to risky calls.
type search struct {
	*Map
	x       *use
	seen    map[visit]bool
	entered bool // an import has led to a file of the project
}

type visit struct {
	file *file
	name string
}

// in looks for some names, of which each is a member of the one before, from a file.
func (s *search) in(f *file, names []string) {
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
func (s *search) follow(f *file, b binding) {
	if b.module == "" {
		if len(b.path) > 0 {
			s.in(f, b.path)
		}
		return
	}
	s.x.classify(tables[f.Language].lookUp(b.module, b.path))
	switch f.Language {
	case source.Go:
		for _, other := range s.packages[b.module] {
			if s.entered = true; len(b.path) > 0 {
				s.x.targets = append(s.x.targets, other.scope[b.path[0]]...)
			}
		}
	case source.Python:
		s.followPython(f, b)
	case source.Script:
		s.followScript(f, b)
	}
}

func (s *search) followPython(f *file, b binding) {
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
			return !strings.HasSuffix("/"+other.Path, tail+".py") && !strings.HasSuffix("/"+other.Path, tail+"/__init__.py")
		})
		for _, other := range f.preferImported(files) {
			s.enter(other, names[i+1:])
		}
	}
}

// nodeModules are those of Node's own whose members have names that projects use too.
const nodeModules = "assert buffer child_process crypto events fs fs/promises http https net os path process url util"

func (s *search) followScript(f *file, b binding) {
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
		if s.enter(other, names); len(s.x.targets) == before || len(names) == 0 {
			s.in(other, slices.Concat([]string{"default"}, names))
		}
	}
	// It may be a package of the same workspace, or an alias that only a bundler knows.
	if at := slices.IndexFunc(b.path, func(name string) bool { return name != "default" }); len(files) == 0 && at >= 0 {
		s.x.targets = append(s.x.targets, s.globals[b.path[at]]...)
	}
}

// preferImported narrows the files that a module's name fits to those that the layout takes it to mean, if any.
func (f *file) preferImported(files []*file) []*file {
	sure := slices.DeleteFunc(slices.Clone(files), func(other *file) bool { return !slices.Contains(f.imported, other) })
	if len(sure) > 0 {
		return sure
	}
	return files
}

// enter looks in a module. Where the product uses the module itself as a value, it may call any of its functions.
func (s *search) enter(module *file, names []string) {
	if s.entered = true; len(names) > 0 {
		s.in(module, names)
		return
	}
	for _, u := range module.units {
		if u.decl.Func && u.class == "" && !s.x.called && !s.x.unit.file.testing {
			s.x.targets = append(s.x.targets, u)
		}
	}
}
