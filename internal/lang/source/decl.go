package source

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"
)

// A Role says how a declaration comes into play.
type Role int

const (
	Named  Role = iota // a function, type or value, which counts where it is named
	Import             // brings in names
	Hook               // runs for every test in its scope, named or not
	Test               // in a test file, the runner would take it for a test
	Group              // a file, a class or a describe block
)

// A Decl is a statement at the top of a file, or in a group.
type Decl struct {
	Span
	File     *File
	Parent   *Decl
	Children []*Decl
	Role     Role
	Name     string   // a test's title; for a Go method, "Type.Method"
	Binds    []string // the names by which other code reaches it
	Func     bool
	Params   int      // the index of the bracket that opens a function's parameters, or 0
	Body     int      // the index of the token that opens its body, or 0
	Modules  []string // what an import names, as written
	// Callbacks has, for a Go value that a call makes, the token that opens each innermost function literal in it.
	Callbacks []int
	// Registers is set for such a value. The call runs at the start, and may hand test code to a framework.
	Registers bool

	key        string
	parameters []string
	origins    []Origin
}

// An Origin is what an import binds a name to.
type Origin = syntax.Origin

// Origins returns one for each name that an import binds.
func (d *Decl) Origins() []Origin {
	if d.File.Language == Go && d.Role == Import && len(d.Binds) == 1 && len(d.Modules) > 0 {
		return []Origin{{Name: d.Binds[0], Module: d.Modules[0]}}
	}
	return slices.Clone(d.origins)
}

func (d *Decl) adopt(child *Decl) *Decl {
	child.File, child.Parent = d.File, d
	d.Children = append(d.Children, child)
	return child
}

// Key names a declaration within its file, and is the same in a later version of the file.
func (d *Decl) Key() string { return d.key }

func (d *Decl) giveKeys() {
	seen := map[string]int{}
	for _, child := range d.Children {
		seen[child.Name]++
		child.key = d.key + "\x00" + child.Name + "\x00" + strconv.Itoa(seen[child.Name])
		child.giveKeys()
	}
}

// Tokens returns all of its tokens.
func (d *Decl) Tokens() []Token { return d.File.Tokens[d.From:d.To] }

// Own returns the range of its tokens that comes before its children.
func (d *Decl) Own() Span {
	if len(d.Children) > 0 {
		return Span{d.From, d.Children[0].From}
	}
	return d.Span
}

// Text returns it as it is written.
func (d *Decl) Text() string { return d.File.Source(d.From, d.To) }

// Lines returns its first and last lines.
func (d *Decl) Lines() (first, last int) {
	if d.From >= d.To {
		return 1, 1
	}
	return d.File.Tokens[d.From].Line, d.File.Tokens[d.To-1].EndLine
}

// Line returns the line of its name, past any decorators.
func (d *Decl) Line() int {
	if d.Params > 0 {
		return d.File.Tokens[d.Params].Line
	}
	first, _ := d.Lines()
	return first
}

// Holds reports whether a line of a file is one of its own.
func (d *Decl) Holds(file string, line int) bool {
	first, last := d.Lines()
	return file == d.File.Path && first <= line && line <= last
}

// Short returns its name without a receiver.
func (d *Decl) Short() string { return d.Name[strings.LastIndexByte(d.Name, '.')+1:] }

// All yields everything below it, parents first.
func (d *Decl) All() iter.Seq[*Decl] {
	return func(yield func(*Decl) bool) { d.walk(yield) }
}

func (d *Decl) walk(yield func(*Decl) bool) bool {
	return !slices.ContainsFunc(d.Children, func(child *Decl) bool { return !yield(child) || !child.walk(yield) })
}

// Lookup returns the declaration with a key, or nil. The file may be nil.
func (f *File) Lookup(key string) *Decl {
	if f == nil {
		return nil
	}
	for d := f.Root; d != nil; {
		if d.Key() == key {
			return d
		}
		at := slices.IndexFunc(d.Children, func(child *Decl) bool {
			return child.Key() == key || strings.HasPrefix(key, child.Key()+"\x00")
		})
		if at < 0 {
			break
		}
		d = d.Children[at]
	}
	return nil
}

// Around returns the innermost declaration that holds a line, or else the root.
func (f *File) Around(line int) *Decl {
	d := f.Root
	for {
		at := slices.IndexFunc(d.Children, func(child *Decl) bool { return child.Holds(f.Path, line) })
		if at < 0 {
			return d
		}
		d = d.Children[at]
	}
}

// Returns reports whether a function hands back a value.
func (d *Decl) Returns() bool {
	f := d.File
	if f.Language == Go {
		return d.Params > 0 && f.Next(d.Params) < d.Body
	}
	if f.Language == Script && d.Func && d.Body == 0 && f.Find(d.From, d.To, "=>") < d.To {
		return true
	}
	for i := d.From; i < d.To-1; i++ {
		next := f.Tokens[i+1]
		if among(f.At(i), "return yield") && next.Kind != Indent && !next.afterStop && !among(next.Text, "} ;") {
			return true
		}
	}
	return false
}

// GuardWord starts a guard comment.
const GuardWord = "plumbline:guard"

// Guard looks for a guard comment in the declaration, or right above it or a
// group that it is in. It returns the comment's line, or 0.
func (d *Decl) Guard() (reason string, line int) {
	for at := d; at.Parent != nil; at = at.Parent {
		first, last := at.Lines()
		if at != d {
			last = first
		}
		above := 0
		if at.From > 0 {
			above = at.File.Tokens[at.From-1].EndLine
		}
		for _, c := range at.File.Comments {
			if c.Line > last || c.Line <= above && c.Line < first {
				continue
			}
			for text := range strings.Lines(c.Text) {
				rest, ok := strings.CutPrefix(strings.TrimLeft(text, "/*#\"' \t"), GuardWord)
				if ok && (rest == "" || !inWord(rest[0])) {
					return strings.Trim(rest, ":*/\"' \t\r\n"), c.Line
				}
			}
		}
	}
	return "", 0
}

// Declares reports whether a file itself declares a wanted name, at its top or in a class.
func (f *File) Declares(wanted func(name string) bool) bool {
	for d := range f.Root.All() {
		if d.Role != Import && (wanted(d.Short()) || slices.ContainsFunc(d.Binds, wanted)) {
			return true
		}
	}
	return false
}
