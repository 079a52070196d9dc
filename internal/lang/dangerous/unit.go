package dangerous

import (
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A file is source with the names that it declares and imports.
type file struct {
	*source.File
	testing   bool
	units     []*unit
	scope     map[string][]*unit
	bindings  map[string][]binding
	unnamed   []binding // Go's imports, until their packages' names are known
	importing []bool    // by token: it is part of an import, and so no use
	siblings  []*file   // itself, and in Go the other files of its folder
	imported  []*file
	reachable map[*file]bool // all that it imports, at any depth; made when first needed
}

// A unit is a declaration without those inside it: a function, a value, a statement, or the head of a class.
type unit struct {
	source.Span
	decl       *source.Decl
	file       *file
	class      string  // that it is a member of
	self       string  // the name of its receiver
	typed      bool    // it is a class, or one of Go's types
	implicits  []*unit // a type's methods that run without being named
	statements []*statement
	uses       []*use
	exits      []*use // those whose conditions have not been sliced yet
	locals     map[string]bool
	users      []*unit
	writers    []*use // elsewhere, if it is a variable

	reaches       *cause          // it leads to this risky call
	steers        *cause          // this risky call depends on all of it
	holdsFunction bool            // it is a variable with a risky function in it
	relevant      map[string]bool // the names in it on which a risky call depends
	riskyLocals   map[string]riskyValue
	queued        bool
}

// add makes a unit of each of a file's declarations.
func (m *Map) add(src *source.File) {
	f := &file{
		File: src, testing: m.layout.RoleOf(src.Path).Testing(), importing: make([]bool, len(src.Tokens)),
		scope: map[string][]*unit{}, bindings: map[string][]binding{},
	}
	m.files[f.Path] = f
	f.readImports()
	if f.Language == source.Go {
		importPath, _ := m.layout.ImportPath(path.Dir(f.Path))
		if !m.layout.IsTest(f.Path) {
			m.packages[importPath] = append(m.packages[importPath], f)
		}
	} else {
		m.modules[f.moduleName()] = append(m.modules[f.moduleName()], f)
	}
	for d := range f.Root.All() {
		u := newUnit(f, d)
		isCode := func(x *use) bool { return !among(x.root(), keywords) }
		if d.Role == source.Import && !slices.ContainsFunc(u.uses, isCode) {
			continue
		}
		m.units = append(m.units, u)
		f.units = append(f.units, u)
		if u.class != "" {
			for _, name := range u.names() {
				m.members[name] = append(m.members[name], u)
			}
			continue
		}
		for _, name := range u.names() {
			f.scope[name] = append(f.scope[name], u)
			if f.Language == source.Script && !f.testing {
				m.globals[name] = append(m.globals[name], u)
			}
		}
	}
}

// moduleName is the last part of the name by which Python or JavaScript imports a file.
func (f *file) moduleName() string {
	if stem := layout.Stem(f.Path); stem != "__init__" && stem != "index" {
		return stem
	}
	return path.Base(path.Dir(f.Path))
}

func newUnit(f *file, d *source.Decl) *unit {
	u := &unit{
		Span: d.Own(), decl: d, file: f,
		locals: map[string]bool{}, relevant: map[string]bool{}, riskyLocals: map[string]riskyValue{},
	}
	switch receiver, _, isMethod := strings.Cut(d.Name, "."); {
	case f.Language == source.Go && isMethod:
		u.class = receiver
		if open := f.Find(d.From, d.To, "("); f.IsWord(open+1) && f.At(open+1) != receiver {
			u.self = f.At(open + 1)
		}
	case isClass(d.Parent) && f.Language == source.Python:
		u.class = d.Parent.Name
		if d.Params > 0 && among(f.At(d.Params+1), "self cls") {
			u.self = f.At(d.Params + 1)
		}
	case isClass(d.Parent):
		u.class, u.self = d.Parent.Name, "this"
	}
	for _, name := range slices.Concat(f.Bound(u.Span), d.Parameters(), []string{u.self}) {
		u.locals[name] = d.Func || !slices.Contains(d.Binds, name)
	}
	for i := u.From; i < u.To && f.Language == source.Python; i++ {
		for at := i; f.At(i) == "global" && (at == i || f.At(at) == ","); at += 2 {
			delete(u.locals, f.At(at+1))
		}
	}
	u.typed = u.isType()
	u.readStatements()
	u.readUses()
	u.exits = slices.DeleteFunc(slices.Clone(u.uses), func(x *use) bool { return !isExit(x) })
	return u
}

func isClass(d *source.Decl) bool { return d.Role == source.Group && len(d.Binds) > 0 }

// names returns those by which other code reaches it.
func (u *unit) names() []string {
	f, d := u.file, u.decl
	switch start := f.At(d.From) + " " + f.At(d.From+1); {
	case f.Language == source.Go && u.class != "":
		return []string{d.Short()}
	case f.Language != source.Script:
	case start == "export default", start == "export =", start == "module ." && f.At(d.From+3) == "=":
		return append(slices.Clone(d.Binds), "default")
	}
	return d.Binds
}

// isType reports whether it is a class or one of Go's types.
func (u *unit) isType() bool {
	if f := u.file; f.Language == source.Go && !u.decl.Func {
		grouped := u.From - 1
		for f.At(u.From) != "type" && grouped >= 0 && (f.At(grouped) != "(" || f.Next(grouped) < u.To) {
			grouped--
		}
		return f.At(u.From) == "type" || !among(f.At(u.From), "var const import") && f.At(grouped-1) == "type"
	}
	return isClass(u.decl)
}

func (u *unit) isVariable() bool { return !u.decl.Func && !u.typed }

// isDriver reports whether it is a test, a main function or top-level code. Those call much that has nothing
// to do with their risky calls.
func (u *unit) isDriver() bool {
	return u.file.testing || !u.decl.Func || u.class == "" && among(u.decl.Name, "main _main")
}

// methods returns the members of a type.
func (u *unit) methods() (found []*unit) {
	for _, f := range u.file.siblings {
		for _, other := range f.units {
			if other.class != "" && slices.Contains(u.decl.Binds, other.class) {
				found = append(found, other)
			}
		}
	}
	return found
}

// implicit reports whether it is a method that runs without being named, wherever its type is used.
func (u *unit) implicit() bool {
	name := u.decl.Short()
	if u.file.Language == source.Go {
		return among(name, "String Error Less Len Swap Read Write Set ServeHTTP RoundTrip") ||
			strings.HasPrefix(name, "Marshal") || strings.HasPrefix(name, "Unmarshal")
	}
	isSpecial := strings.HasPrefix(name, "__") && strings.HasSuffix(name, "__")
	return isSpecial || among(name, "constructor toString toJSON [")
}

// keywordOf returns the name that one of Python's arguments is passed by, or "".
func keywordOf(f *file, arg source.Span) string {
	if f.Language == source.Python && f.At(arg.From+1) == "=" {
		return f.At(arg.From)
	}
	return ""
}

// receivers counts the parameters that a call does not list: Python's self.
func (u *unit) receivers() int {
	if u.file.Language == source.Python && u.self != "" {
		return 1
	}
	return 0
}

// parameters returns the one that an argument goes to, by its keyword or else its position. Where that is not
// plain, it returns all the names among them.
func (u *unit) parameters(keyword string, position int) []string {
	f, d := u.file, u.decl
	if d.Params == 0 {
		return nil
	}
	names, end := d.Parameters(), f.Next(d.Params)-1
	parts := f.Split(d.Params+1, end)
	plain := len(names) == len(parts) && !slices.ContainsFunc(parts, func(p source.Span) bool {
		return among(f.At(p.From), "* ** ... private public protected readonly") || f.At(p.From+1) == "..."
	})
	switch {
	case slices.Contains(names, keyword):
		return []string{keyword}
	case plain && keyword == "" && 0 <= position && position < len(names):
		return names[position : position+1]
	}
	names = nil
	for _, x := range u.usesIn(d.Params, end) {
		if x.last() != u.self {
			names = append(names, x.last())
		}
	}
	return names
}
