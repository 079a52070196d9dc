package risk

import (
	"go/token"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// linkFile finds the files that one can see. All must have been added.
func (m *Map) linkFile(f *file) {
	m.nameImports(f)
	known := func(names []string) (files []*file) {
		for _, name := range names {
			if other := m.files[name]; other != nil && other.Language == f.Language {
				files = append(files, other)
			}
		}
		return files
	}
	f.imported, f.siblings = known(m.layout.Imported(f.Path)), []*file{f}
	if f.Language == source.Go {
		f.siblings = slices.DeleteFunc(known(m.layout.In(path.Dir(f.Path))), func(other *file) bool {
			return m.layout.IsTest(other.Path) && !m.layout.IsTest(f.Path)
		})
	}
	for _, u := range f.units {
		if u.typed {
			u.implicits = slices.DeleteFunc(u.methods(), func(method *unit) bool { return !method.implicit() })
		}
	}
}

// link finds what each of a unit's uses may mean.
func (m *Map) link(u *unit) {
	for _, x := range u.uses {
		members := x.names
		if u.file.Language == source.Script && x.root() == "super" && len(x.names) == 1 {
			members = []string{"constructor"}
		} else if !x.dotted {
			members = m.linkRoot(x)
		}
		m.linkMembers(x, members)
		if u.typed && u.file.Language == source.Go { // its fields and methods only look like uses of functions
			x.targets = slices.DeleteFunc(x.targets, func(t *unit) bool { return !t.typed })
		} else if u.class == "" || x.root() != u.class || u.file.Language != source.Go || x.at > u.decl.Params {
			for _, t := range x.targets {
				x.targets = append(x.targets, t.implicits...)
			}
		}
		for _, t := range x.targets {
			if len(t.users) == 0 || t.users[len(t.users)-1] != u {
				t.users = append(t.users, u)
			}
			if x.written && t != u && t.isVariable() && t.class == "" {
				t.writers = append(t.writers, x)
			}
		}
	}
}

// linkRoot follows a use from its first name. It returns the names after it that may be members of the project's types.
func (m *Map) linkRoot(x *use) (members []string) {
	u, f, root := x.unit, x.unit.file, x.root()
	s := &search{Map: m, x: x, seen: map[visit]bool{}}
	if x.module != "" {
		s.follow(f, binding{x.module, x.names})
		return nil
	}
	imported := len(f.bindings[root]) > 0
	if u.locals[root] && f.testing && f.Language == source.Python && slices.Contains(u.decl.Parameters(), root) {
		for _, name := range m.layout.Sees(f.Path) {
			if other := m.files[name]; other != nil {
				x.fixtures = append(x.fixtures, other.scope[root]...)
			}
		}
		x.fixtures = append(x.fixtures, m.members[root]...)
	}
	// A local may hold for only a part of the unit, so what looks like a call of something outside it is one.
	if !u.locals[root] || !x.onlySet && x.called && (imported || len(x.names) == 1) {
		if s.in(f, x.names); !imported && len(x.targets) == 0 && (!u.locals[root] || len(x.names) == 1) {
			x.classify(tables[f.Language].lookUp("", x.names))
		}
	}
	switch {
	case imported && !u.locals[root] && len(x.targets) == 0 && !s.entered, u.isForeign(root):
		x.classifyMethod()
		return nil
	case imported && !u.locals[root] && f.Language == source.Go:
		return x.names[min(2, len(x.names)):]
	}
	return x.names[1:]
}

// isForeign reports whether a Go parameter points to a type of the package testing, whose methods are not the project's.
func (u *unit) isForeign(name string) bool {
	f := u.file
	return f.Language == source.Go && f.testing && slices.ContainsFunc(u.uses, func(x *use) bool {
		return x.root() == "testing" && (f.At(x.at-1) == name || f.At(x.at-1) == "*" && f.At(x.at-2) == name)
	})
}

func (x *use) classify(name string, f form) {
	if x.listed = x.listed || f != 0 && f != readsSettings; f == readsSettings {
		x.fields = append(x.fields, environment)
	} else if x.form == 0 && f.holds(x) {
		x.call, x.form = name, f
	}
}

// classifyMethod goes by a method's name alone, unless the table has had its say on a function of that name.
func (x *use) classifyMethod() {
	if x.onlySet || x.listed || !x.dotted && len(x.names) < 2 {
		return
	}
	if x.called || x.unit.file.Language != source.Go {
		x.classify(strings.Join(x.names[max(0, len(x.names)-2):], "."), tables[x.unit.file.Language]["."+x.last()])
	}
}

func (m *Map) linkMembers(x *use, names []string) {
	u := x.unit
	defined := false // by the class that calls it on itself
	for i, name := range names {
		last := i == len(names)-1
		for _, t := range m.members[name] {
			if x.onlySet || !x.mayMean(t.file, name) || i == 0 && x.onSelf() && !m.akin(u, t) ||
				last && t.decl.Func && !x.fits(t) {
				continue
			}
			x.targets, defined = append(x.targets, t), defined || last && i == 0 && x.onSelf()
		}
		x.fields = append(x.fields, name)
	}
	if len(names) > 0 && !defined {
		x.classifyMethod()
	}
	if x.called && among(x.last(), setters) {
		x.fields = append(x.fields, environment)
	}
	// getattr(self, "do_" + command) may mean any method.
	f := u.file
	literal := f.isString(x.end+3) && among(f.At(x.end+4), ", )")
	if x.root() == "getattr" && f.At(x.end+1) == u.self && !literal {
		for _, t := range f.units {
			if t.decl.Parent == u.decl.Parent && t.decl.Func {
				x.targets = append(x.targets, t)
			}
		}
	}
	for _, name := range x.fields {
		m.fields[name] = append(m.fields[name], x)
	}
}

// onSelf reports whether it starts from the receiver of the method that it is in.
func (x *use) onSelf() bool {
	f := x.unit.file
	inherited := x.root() == "super" || x.dotted && f.At(x.at-4) == "super"
	return x.unit.self != "" && (x.root() == x.unit.self || inherited)
}

// mayMean reports whether the language lets it name a member that another file declares.
func (x *use) mayMean(other *file, name string) bool {
	f := x.unit.file
	private := f.Language == source.Go && name != environment && !token.IsExported(name)
	return other.Language == f.Language && (!private || path.Dir(other.Path) == path.Dir(f.Path))
}

// fits reports whether a call has as many arguments as one of Go's methods takes.
func (x *use) fits(method *unit) bool {
	f, d := method.file, method.decl
	if f.Language != source.Go || x.open == 0 || d.Params == 0 {
		return true
	}
	end := f.Next(d.Params) - 1
	given, taken := len(x.arguments()), len(f.Split(d.Params+1, end))
	spreads := given == 1 && taken > 1 && x.unit.file.At(x.unit.file.Next(x.open)-2) == ")"
	return given == taken || given == taken+1 && len(x.targets) > 0 || spreads || f.Find(d.Params+1, end, "...") < end
}

// akin reports whether two units may be members of one object: their classes are the same, or one builds on another.
func (m *Map) akin(a, b *unit) bool {
	if a.class == b.class {
		return true
	}
	for _, family := range m.families() {
		if family[a.class] && family[b.class] {
			return true
		}
	}
	return false
}

// findFamilies returns, for each type that builds on others, its name and all of theirs.
func (m *Map) findFamilies() (families []map[string]bool) {
	bases := map[string][]string{}
	for _, u := range m.units {
		for _, x := range u.uses {
			// In Go, an embedded type stands alone.
			if u.typed && (u.file.Language != source.Go || len(x.in.uses) == 1) {
				bases[u.decl.Name] = append(bases[u.decl.Name], x.last())
				for _, b := range u.file.bindings[x.last()] {
					bases[u.decl.Name] = append(bases[u.decl.Name], b.path...)
				}
			}
		}
	}
	for name := range bases {
		family := map[string]bool{}
		for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
			if !family[queue[0]] {
				family[queue[0]], queue = true, append(queue, bases[queue[0]]...)
			}
		}
		families = append(families, family)
	}
	return families
}

// sameField reports whether a field that one use writes may be the one that another reads.
func (m *Map) sameField(writer, reader *use, name string) bool {
	w, r := writer.unit, reader.unit
	if !reader.mayMean(w.file, name) {
		return false
	} else if writer.onSelf() && reader.onSelf() && writer.fields[0] == name && reader.fields[0] == name {
		return m.akin(w, r)
	}
	// Code can be handed an object of a module that it does not import, and set a field of that.
	beside := path.Dir(w.file.Path) == path.Dir(r.file.Path) && !writer.onSelf() && !writer.onlySet
	return beside || w.file.imports(r.file) || r.file.imports(w.file)
}

// imports reports whether a file imports another, at any depth.
func (f *file) imports(other *file) bool {
	if f.sees == nil {
		f.sees = map[*file]bool{}
		for queue := slices.Concat(f.imported, f.siblings); len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !f.sees[next] {
				f.sees[next], queue = true, append(queue, next.imported...)
			}
		}
	}
	return f.sees[other]
}
