package branch

import (
	"path"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// Unnamed is what a change does to a package's test code and data that none of its tests names.
// Only a run can show which tests that concerns.
type Unnamed struct {
	// Specs are the new and changed declarations that reach a framework at the start, as var _ = Describe(...) does.
	Specs []*source.Decl
	Level TouchLevel // of those together
	Data  bool       // such a file in testdata is new or changed
}

// Any reports whether there is some.
func (u Unnamed) Any() bool { return len(u.Specs) > 0 || u.Data }

// Unnamed looks at a package of a compiled language.
func (b *Branch) Unnamed(dir string) (u Unnamed) {
	b.mu.Lock()
	defer b.mu.Unlock()
	u, known := b.unnamed[dir]
	if !known {
		u = b.findUnnamed(dir)
		b.unnamed[dir] = u
	}
	return u
}

func (b *Branch) findUnnamed(dir string) (u Unnamed) {
	decls := testCodeIn(b.New, dir)
	unread := slices.DeleteFunc(slices.Clone(b.data), func(data *dataFile) bool {
		return data.New == "" || !layout.Within(path.Join(dir, "testdata"), data.New)
	})
	if len(unread) == 0 && !slices.ContainsFunc(decls, func(d *source.Decl) bool { return d.Registers }) {
		return u
	}
	seen := map[*source.Decl]bool{}
	for _, test := range decls {
		if test.Role == source.Test {
			closure := b.New.Closure(test)
			unread = slices.DeleteFunc(unread, func(data *dataFile) bool { return data.use(closure) != unused })
			for _, d := range closure {
				seen[d] = true
			}
		}
	}
	for _, root := range decls {
		if !root.Registers || seen[root] {
			continue
		}
		for _, d := range b.New.Closure(root) {
			if !seen[d] && d.Role == source.Named && b.differs(d) {
				u.Specs = append(u.Specs, d)
			}
			seen[d] = true
		}
	}
	u.Data, u.Level = len(unread) > 0, TouchedUp
	if countCases(decls) > countCases(testCodeIn(b.Old, dir)) {
		u.Level = Altered
	}
	return u
}

// testCodeIn returns the declarations of a compiled package's test files.
func testCodeIn(tree *layout.Layout, dir string) (decls []*source.Decl) {
	for _, file := range tree.In(dir) {
		if lang.IsCompiled(file) && tree.IsTest(file) && tree.Source(file) != nil {
			decls = append(decls, tree.Source(file).Root.Children...)
		}
	}
	return decls
}

// differs reports whether the old version of its file has no such declaration. It may have no name to go by.
func (b *Branch) differs(d *source.Decl) bool {
	old := b.before(d.File.Path)
	if old == nil || old == d.File {
		return old == nil
	}
	key := ownKey(d)
	return !slices.ContainsFunc(old.Root.Children, func(was *source.Decl) bool { return ownKey(was) == key })
}

// countCases counts the checks outside tests, and the test methods.
func countCases(decls []*source.Decl) (n int) {
	for _, d := range decls {
		if d.Role != source.Test {
			n += d.Checks()
		}
		if d.IsTestMethod() {
			n++
		}
	}
	return n
}
