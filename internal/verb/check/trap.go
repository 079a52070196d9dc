package check

import (
	"bytes"
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A trap is one side of the change, made so that whatever reaches the changed code fails. The changed functions fail
// when they are called, and so do those that name a changed constant or type. A changed file with no outline is gone.
type trap struct {
	tree      *layout.Layout
	functions map[*source.File][]*source.Decl
	removed   []string
	values    []*source.Decl // the changed declarations that are no functions, and those that are made of them
	changed   []string       // the names of the functions that the change itself touches
	seen      map[*source.Decl]bool
}

// newTrap sets one on a side of the change.
func (r *run) newTrap(side, other *layout.Layout) *trap {
	t := &trap{tree: side, functions: map[*source.File][]*source.Decl{}, seen: map[*source.Decl]bool{}}
	isNew := side == r.branch.New
	for _, c := range r.branch.Changes {
		file, otherFile := c.Old, c.New
		if isNew {
			file, otherFile = otherFile, file
		}
		if file == "" || c.Special || r.branch.RoleOf(c) != layout.Production {
			continue
		}
		f := t.tree.Source(file)
		if lang.Of(file) == nil || f == nil || f.Broken {
			t.removed = append(t.removed, file)
			continue
		}
		var counterpart *source.File
		if otherFile != "" {
			counterpart = other.Source(otherFile)
		}
		for _, line := range changedLines(c, f, isNew) {
			t.addChanged(f.Around(line), counterpart)
		}
	}
	for i := 0; i < len(t.values); i++ { // the list grows meanwhile
		t.addUsers(t.values[i])
	}
	return t
}

// changedLines returns the lines of one side that have code, and that a change touches.
func changedLines(c workspace.Change, f *source.File, isNew bool) (lines []int) {
	for _, token := range f.Tokens {
		if c.Whole() || slices.ContainsFunc(c.Hunks, func(h workspace.Hunk) bool {
			if isNew {
				return h.NewFrom <= token.EndLine && token.Line < h.NewTo
			}
			return h.OldFrom <= token.EndLine && token.Line < h.OldTo
		}) {
			lines = append(lines, token.Line)
		}
	}
	return slices.Compact(lines)
}

// addChanged adds a declaration that the change touches. The other side's version of its file may be nil.
func (t *trap) addChanged(d *source.Decl, counterpart *source.File) {
	top := d
	for top.Parent != nil && top.Parent.Parent != nil {
		top = top.Parent
	}
	switch {
	case d.Func || d.Parent != nil && d.Parent.Func:
		t.changed = append(t.changed, d.Short())
		t.add(d)
	case counterpart == nil:
	case d.Role == source.Import:
		// An import that only one side has serves only changed code, unless it binds a name to something else.
		t.addUsersIn(d.File, rebound(d, counterpart))
	case len(d.Binds) > 0 && counterpart.Lookup(top.Key()) == nil: // so does such a declaration
	default:
		t.add(d)
	}
}

// rebound returns the names of an import that another version of its file takes from elsewhere.
func rebound(d *source.Decl, counterpart *source.File) (names []string) {
	for other := range counterpart.Root.All() {
		for _, name := range other.Binds {
			i, j := slices.Index(d.Binds, name), slices.Index(other.Binds, name)
			here, there := d.Origins(), other.Origins()
			if i >= 0 && (i >= len(here) || j >= len(there) || here[i] != there[j]) {
				names = append(names, name)
			}
		}
	}
	return names
}

// add traps a function. For anything else it traps the functions in it, and leaves its users to [trap.addUsers].
func (t *trap) add(d *source.Decl) {
	if t.seen[d] {
		return
	}
	switch t.seen[d] = true; {
	case lang.CanTrap(d):
		t.functions[d.File] = append(t.functions[d.File], d)
	case d.Parent != nil && d.Parent.Func:
		t.add(d.Parent)
	case d.Parent != nil && len(d.Binds) == 0 && d.Role != source.Import: // a statement can affect all around it
		t.add(d.Parent)
	default:
		t.values = append(t.values, d)
		for _, child := range d.Children {
			if child.Role != source.Import {
				t.add(child)
			}
		}
	}
}

// addUsers adds the declarations that name a value, in the files that could see it.
func (t *trap) addUsers(value *source.Decl) {
	home := value.File
	for _, file := range t.tree.Files {
		text := func(word string) bool { return bytes.Contains(t.tree.Text(file), []byte(word)) }
		if source.LanguageOf(file) != home.Language || t.tree.IsTest(file) || !slices.ContainsFunc(value.Binds, text) {
			continue
		}
		dir := path.Dir(home.Path)
		hidden := lang.ConventionsOf(file).FolderIsPackage && path.Dir(file) != dir && dir != "." && !text(path.Base(dir))
		if f := t.tree.Source(file); f != nil && !hidden {
			t.addUsersIn(f, value.Binds)
		}
	}
}

func (t *trap) addUsersIn(f *source.File, names []string) {
	for i, token := range f.Tokens {
		if slices.ContainsFunc(f.Mentions(i), func(name string) bool { return slices.Contains(names, name) }) {
			t.add(f.Around(token.Line))
		}
	}
}

// variant returns the files that make the trap.
func (t *trap) variant(abort bool) layout.Variant {
	v := layout.Variant{}
	for _, file := range t.removed {
		v[file] = nil
	}
	for f, functions := range t.functions {
		v[f.Path] = lang.Trap(f, functions, abort)
	}
	return v
}

// namesValue reports whether some names include that of a changed value. A test can read one and call nothing.
func (t *trap) namesValue(used map[string]bool) bool {
	return slices.ContainsFunc(t.values, func(d *source.Decl) bool {
		return slices.ContainsFunc(d.Binds, func(name string) bool { return used[name] })
	})
}
