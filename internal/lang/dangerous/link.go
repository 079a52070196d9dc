package dangerous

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

// linkRoot resolves the first name of a use. It returns the names after it that may be members of the project's types.
func (m *Map) linkRoot(x *use) (members []string) {
	u, f, root := x.unit, x.unit.file, x.root()
	s := &resolver{Map: m, x: x, seen: map[visit]bool{}}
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
		s.lookUp(f, x.names)
		if !imported && len(x.targets) == 0 && (!u.locals[root] || len(x.names) == 1) {
			x.classify(tables[f.Language].lookUp("", x.names))
		}
	}
	switch {
	case imported && !u.locals[root] && len(x.targets) == 0 && !s.entered, u.isTestingParameter(root):
		x.classifyMethod()
		return nil
	case imported && !u.locals[root] && f.Language == source.Go:
		return x.names[min(2, len(x.names)):]
	}
	return x.names[1:]
}

// isTestingParameter reports whether a name is one such as t in "t *testing.T", whose methods are not the project's.
func (u *unit) isTestingParameter(name string) bool {
	f := u.file
	return f.Language == source.Go && f.testing && slices.ContainsFunc(u.uses, func(x *use) bool {
		return x.root() == "testing" && (f.At(x.at-1) == name || f.At(x.at-1) == "*" && f.At(x.at-2) == name)
	})
}

// classify records what the table of risky calls says of a use.
func (x *use) classify(name string, f form) {
	x.listed = x.listed || f != 0 && f != readsSettings
	if f == readsSettings {
		x.fields = append(x.fields, environment)
	} else if x.form == 0 && f.isRisky(x) {
		x.call, x.form = name, f
	}
}

// classifyMethod looks a method up by its name alone, unless the use has been found in the table as a function.
func (x *use) classifyMethod() {
	if x.onlySet || x.listed || !x.dotted && len(x.names) < 2 {
		return
	}
	if x.called || x.unit.file.Language != source.Go {
		name := strings.Join(x.names[max(0, len(x.names)-2):], ".")
		x.classify(name, tables[x.unit.file.Language]["."+x.last()])
	}
}

// linkMembers finds the methods and fields that the names after a use's dots may mean.
func (m *Map) linkMembers(x *use, names []string) {
	u := x.unit
	defined := false // by the class that calls it on itself
	for i, name := range names {
		ofSelf := i == 0 && x.onSelf()
		for _, t := range m.members[name] {
			if x.onlySet || !x.mayMean(t.file, name) || ofSelf && !m.related(u, t) {
				continue
			}
			x.targets = append(x.targets, t)
			overrides := t.class == u.class || u.file.Language != source.Go // Go has no virtual methods
			defined = defined || ofSelf && len(names) == 1 && overrides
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

// related reports whether two units may be members of one object: their classes are the same, or share a subclass.
func (m *Map) related(a, b *unit) bool {
	if a.class == b.class {
		return true
	}
	for _, lineage := range m.lineages() {
		if lineage[a.class] && lineage[b.class] {
			return true
		}
	}
	return false
}

// findLineages returns, for each type that extends or embeds others, its name and those of all its ancestors.
func (m *Map) findLineages() (lineages []map[string]bool) {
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
		lineage := map[string]bool{}
		for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
			if !lineage[queue[0]] {
				lineage[queue[0]], queue = true, append(queue, bases[queue[0]]...)
			}
		}
		lineages = append(lineages, lineage)
	}
	return lineages
}

// sameField reports whether a field that one use writes may be the one that another reads.
func (m *Map) sameField(writer, reader *use, name string) bool {
	w, r := writer.unit, reader.unit
	if !reader.mayMean(w.file, name) {
		return false
	} else if writer.onSelf() && reader.onSelf() && writer.fields[0] == name && reader.fields[0] == name {
		return m.related(w, r)
	}
	// Code can be handed an object of a module that it does not import, and set a field of that.
	beside := path.Dir(w.file.Path) == path.Dir(r.file.Path) && !writer.onSelf() && !writer.onlySet
	return beside || w.file.imports(r.file) || r.file.imports(w.file)
}

// imports reports whether a file imports another, at any depth.
func (f *file) imports(other *file) bool {
	if f.reachable == nil {
		f.reachable = map[*file]bool{}
		for queue := slices.Concat(f.imported, f.siblings); len(queue) > 0; queue = queue[1:] {
			if next := queue[0]; !f.reachable[next] {
				f.reachable[next], queue = true, append(queue, next.imported...)
			}
		}
	}
	return f.reachable[other]
}
