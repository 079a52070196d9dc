package layout

import (
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A scope is the test code that a test file can see.
type scope struct {
	files []string
	names map[string][]*source.Decl
	hooks []*source.Decl // those of other files that run for its tests
}

func (l *Layout) scope(file string) *scope {
	return l.scopes.get(file, func() *scope {
		s := &scope{files: []string{file}, names: map[string][]*source.Decl{}}
		s.see(l, l.rules(file).seenWithoutImport(file), source.LanguageOf(file))
		for i := 0; i < len(s.files); i++ {
			f := l.Source(s.files[i])
			s.see(l, l.Imported(f.Path), f.Language)
			for d := range f.Root.All() {
				for _, name := range d.Binds {
					if d.Role != source.Import || i == 0 && f.Language != source.Go {
						s.names[name] = append(s.names[name], d)
					}
				}
				if i > 0 && d.Role == source.Hook && d.Parent == f.Root {
					s.hooks = append(s.hooks, d)
				}
			}
		}
		return s
	})
}

// see adds those of some files that are test code in a language.
func (s *scope) see(l *Layout, files []string, language source.Language) {
	for _, file := range files {
		isNew := source.LanguageOf(file) == language && !slices.Contains(s.files, file)
		if isNew && l.RoleOf(file).Testing() && l.Source(file) != nil {
			s.files = append(s.files, file)
		}
	}
}

// Sees returns a test file and the test code that it can use.
func (l *Layout) Sees(file string) []string { return l.scope(file).files }

// Closure returns a test, and then all the test code that it depends on: the
// groups around it, their hooks, and whatever those name. It goes by names, so
// it may hold too much. A group stands for its head alone.
func (l *Layout) Closure(test *source.Decl) []*source.Decl {
	s := l.scope(test.File.Path)
	var all []*source.Decl
	seen := map[*source.Decl]bool{}
	add := func(decls ...*source.Decl) {
		for _, d := range decls {
			if !seen[d] {
				seen[d] = true
				all = append(all, d)
			}
		}
	}
	add(test)
	if test.Role == source.Group {
		add(withRole(test.Children, source.Named, source.Import, source.Hook)...)
	}
	for group := test.Parent; group != nil; group = group.Parent {
		if group.Parent != nil {
			add(group)
		}
		add(withRole(group.Children, source.Hook)...)
	}
	add(s.hooks...)
	for i := 0; i < len(all); i++ {
		user, own, locals := all[i], all[i].Own(), all[i].Locals()
		for at := own.From; at < own.To && user.Role != source.Import; at++ {
			dotted := user.File.At(at-1) == "."
			for _, name := range user.File.Mentions(at) {
				for _, d := range s.names[name] {
					if !seen[d] && (dotted || !slices.Contains(locals, name)) && reaches(test, user, d, dotted) {
						add(d)
						add(membersFor(test, d)...)
					}
				}
			}
		}
	}
	return all
}

func withRole(decls []*source.Decl, roles ...source.Role) []*source.Decl {
	return slices.DeleteFunc(slices.Clone(decls), func(d *source.Decl) bool { return !slices.Contains(roles, d.Role) })
}

// membersFor returns the members that a class brings with it. Its tests count only for a group, which inherits them.
func membersFor(test, class *source.Decl) []*source.Decl {
	return slices.DeleteFunc(slices.Collect(class.All()), func(member *source.Decl) bool {
		return member.Role == source.Test && test.Role != source.Group
	})
}

// reaches reports whether a name in user, which a test depends on, can mean d.
func reaches(test, user, d *source.Decl, dotted bool) bool {
	inside := func(inner *source.Decl) bool {
		return d.File == inner.File && d.Parent.From <= inner.From && inner.To <= d.Parent.To
	}
	switch {
	case d.Role == source.Group && d.File == test.File && d.From <= test.From && test.To <= d.To:
		return false
	case d.Parent.Parent != nil:
		return inside(user) || inside(test)
	case d.IsTestMethod() && test.IsTestMethod():
		return false
	case d.File.Language == source.Go:
		return dotted == (path.Dir(d.File.Path) != path.Dir(user.File.Path))
	}
	return !dotted || d.File != user.File
}
