// Package dangerous finds the code that must not be changed where there is no sandbox.
//
// A risky call deletes, renames or overwrites a file, sends a signal or starts a process. Code reaches one if it can
// lead to it, and steers it if the call depends on what the code computes:
//
//	func Tidy(dir string)       { ... if isScratch(name) { os.Remove(name) } ... }   // reaches
//	func isScratch(name string) { ... }                                              // steers
//	func main()                 { Tidy(workDir()); report() }                        // reaches; workDir steers
//
// A function of the product that itself deletes, renames, signals or starts is taken to depend on all that it names.
// Elsewhere, as in its callers, in main and in tests, only the call's arguments, the conditions on the way to it and
// what those are made from count. So report, above, is free to change.
//
// It reads tokens and goes by names, in the same way for Go, Python and JavaScript. Where a name can mean several
// things it means them all, so it errs towards too much. It does not look inside dependencies.
//
// There are three steps:
//
//  1. Read each file into units, statements and uses of names: unit.go, statement.go, use.go and imports.go.
//  2. Link each use to all that it may mean, or to the table in calls.go: link.go and resolve.go.
//  3. Mark callers (propagate.go), what a call depends on (slice.go), and where functions are passed (callbacks.go).
package dangerous

import (
	"fmt"
	"strings"
	"sync"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A Call is a risky call in the project's code.
type Call struct {
	Name string // such as "os.Remove"
	File string
	Line int
}

// A Risk is why some code must not be changed.
type Risk struct {
	Code   string // the declaration's name, or a description
	Call   Call
	Steers bool // it does not make the call, but affects its arguments or whether it is made
}

// String is a clause such as "Tidy can reach os.Remove (tidy.go:19)".
func (r Risk) String() string {
	verb := "can reach"
	if r.Steers {
		verb = "can steer"
	}
	return fmt.Sprintf("%s %s %s (%s:%d)", r.Code, verb, r.Call.Name, r.Call.File, r.Call.Line)
}

// A Map knows the risk of each declaration in one version of a project.
type Map struct {
	layout *layout.Layout
	files  map[string]*file
	units  []*unit

	modules  map[string][]*file // by the last part of the name that imports them
	packages map[string][]*file // Go's, by import path
	globals  map[string][]*unit // the product's top-level declarations in JavaScript
	members  map[string][]*unit // the methods and fields that classes and types declare
	fields   map[string][]*use  // whatever has a name after a dot, or as a key
	lineages func() []map[string]bool
	queue    []*unit
}

// Analyze reads all the Go, Python, JavaScript and TypeScript of a layout, tests included.
func Analyze(l *layout.Layout) *Map {
	m := &Map{
		layout: l, files: map[string]*file{}, modules: map[string][]*file{}, packages: map[string][]*file{},
		globals: map[string][]*unit{}, members: map[string][]*unit{}, fields: map[string][]*use{},
	}
	for _, name := range l.Files {
		if tables[source.LanguageOf(name)] != nil && !strings.HasSuffix(name, ".d.ts") && l.Source(name) != nil {
			m.add(l.Source(name))
		}
	}
	for _, f := range m.files {
		m.linkFile(f)
	}
	m.lineages = sync.OnceValue(m.findLineages)
	for _, u := range m.units {
		m.link(u)
	}
	m.propagate()
	return m
}

// At returns the risk of changing a line.
func (m *Map) At(file string, line int) (Risk, bool) {
	f := m.files[file]
	if f == nil {
		return Risk{}, false
	}
	var around []*unit
	for _, u := range f.units {
		if u.From < u.To && f.Tokens[u.From].Line <= line && line <= f.Tokens[u.To-1].EndLine {
			around = append(around, u)
		}
	}
	if len(around) == 0 { // the outline has missed it
		around = f.units
	}
	return firstRisk(around)
}

func firstRisk(units []*unit) (Risk, bool) {
	for _, u := range units {
		switch {
		case u.reaches != nil:
			return Risk{u.title(), u.reaches.Call, u.reaches.route == byState}, true
		case u.steers != nil:
			return Risk{u.title(), u.steers.Call, true}, true
		}
	}
	return Risk{}, false
}

func (u *unit) title() string {
	d := u.decl
	switch {
	case d.Name == "" || d.Role == source.Hook && !d.Func:
		return "the top-level code of " + u.file.Path
	case strings.Contains(d.Name, " "):
		return fmt.Sprintf("%q", d.Name)
	case u.class != "" && u.file.Language != source.Go:
		return u.class + "." + d.Name
	}
	return d.Name
}
