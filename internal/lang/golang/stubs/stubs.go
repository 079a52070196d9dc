// Package stubs writes Go's stubs. The compiler's errors decide which: a stub that no test needs could only change
// what the old code does.
package stubs

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// A pair is one declaration in the old code and in the new. One of them may lack it.
type pair struct {
	old, now *source.Decl
	form     form
	members  []string // of a type, those that are added to it
}

// A form is how a pair is written. Each starts as the old code has it.
type form int

const (
	oldForm form = iota
	adapted      // an old body behind the new signature, or moved from another package
	newForm      // the new type or value, or a stub of the function; if there is none, it is left out
)

// oldSuffix is added to the name of a function that an adapter calls.
const oldSuffix = "Before_"

func (p *pair) either() *source.Decl { return cmp.Or(p.now, p.old) }

type fileImport struct{ file, path string }

type writer struct {
	*stub.Set
	pairs  []*pair
	unused map[fileImport]bool // the imports that the compiler has refused
}

// NewWriter returns one that has added no stub yet.
func NewWriter(s *stub.Set) stub.Writer {
	w := &writer{Set: s, unused: map[fileImport]bool{}}
	for _, d := range declarations(s.Base, s.Files(source.Go)) {
		w.pairs = append(w.pairs, &pair{old: d})
	}
	for _, d := range declarations(s.New, s.Files(source.Go)) {
		if d.Name != "" {
			w.pairUp(d)
		}
	}
	return w
}

// declarations returns those of some files, less the imports.
func declarations(tree *layout.Layout, files []string) (decls []*source.Decl) {
	for _, file := range files {
		if f := tree.Source(file); f != nil {
			decls = append(decls, f.Root.Children...)
		}
	}
	return slices.DeleteFunc(decls, func(d *source.Decl) bool { return d.Role == source.Import })
}

// pairUp gives a new declaration to the pair of its old version, or else to a pair of its own.
func (w *writer) pairUp(d *source.Decl) {
	// The same file first, since files for different systems declare the same names.
	at := slices.IndexFunc(w.pairs, func(p *pair) bool {
		return p.now == nil && p.old.File.Path == d.File.Path && p.old.Key() == d.Key()
	})
	if at < 0 {
		at = slices.IndexFunc(w.pairs, func(p *pair) bool {
			return p.now == nil && p.old.Name == d.Name && samePackage(p.old, d)
		})
	}
	isNewName := func(name string) bool { return !w.oldPackageHas(d, name) }
	switch {
	case at >= 0 && (d.Func || !slices.ContainsFunc(d.Binds, isNewName)):
		w.pairs[at].now = d
	case d.Role != source.Hook:
		w.pairs = append(w.pairs, &pair{now: d})
	}
}

func samePackage(a, b *source.Decl) bool { return path.Dir(a.File.Path) == path.Dir(b.File.Path) }

// declaresBeside reports whether d declares a name in the package of another declaration. A method declares none.
func declaresBeside(d, other *source.Decl, name string) bool {
	return d.Name == d.Short() && slices.Contains(d.Binds, name) && samePackage(d, other)
}

// oldPackageHas reports whether a declaration's package had a name in the old code.
func (w *writer) oldPackageHas(d *source.Decl, name string) bool {
	return slices.ContainsFunc(w.pairs, func(p *pair) bool { return p.old != nil && declaresBeside(p.old, d, name) })
}

// packageGains reports whether a declaration's package has a name only in the new code.
func (w *writer) packageGains(d *source.Decl, name string) bool {
	return !w.oldPackageHas(d, name) &&
		slices.ContainsFunc(w.pairs, func(p *pair) bool { return p.old == nil && declaresBeside(p.now, d, name) })
}

var unusedImport = regexp.MustCompile(`^"(.+)" imported (as \S+ )?and not used`)

// Repair tries the least change first: new names, then new signatures, and last stubs in the place of old code.
func (w *writer) Repair(built *layout.Layout, faults []runner.Failure) (changed bool) {
	var inMessages, inTestLines []string
	var broken []*source.Decl
	for _, fault := range faults {
		if len(fault.Stack) == 0 {
			continue
		}
		at := fault.Stack[0]
		if match := unusedImport.FindStringSubmatch(fault.Message); match != nil {
			refused := fileImport{at.File, match[1]}
			changed = changed || !w.unused[refused]
			w.unused[refused] = true
			continue
		}
		inMessages = append(inMessages, source.Words(fault.Message)...)
		if f := built.Source(at.File); f != nil && w.New.RoleOf(at.File).Testing() {
			span := f.On(at.Line, at.Line+1)
			inTestLines = append(inTestLines, source.Words(f.Source(span.From, span.To))...)
		} else if f != nil {
			broken = append(broken, f.Around(at.Line))
		}
	}
	named := func(name string) bool { return slices.Contains(inMessages, name) || slices.Contains(inTestLines, name) }
	all := func(string) bool { return true }
	return w.addNames(inMessages) || changed || w.reshape(named) || w.replace(broken) || w.reshape(all)
}

// replace gives their new form to old declarations that do not compile.
func (w *writer) replace(broken []*source.Decl) (changed bool) {
	for _, d := range broken {
		for _, p := range w.pairs {
			same := p.either().Name == strings.TrimSuffix(d.Name, oldSuffix) && samePackage(p.either(), d)
			hasOldText := p.form == adapted || p.form == oldForm && p.old != nil
			if !same || !hasOldText || d.Role == source.Import {
				continue
			}
			if p.old != nil && p.now != nil && p.now.Func {
				w.Replaced = append(w.Replaced, p.now.Name)
			}
			w.setForm(p, newForm)
			changed = true
		}
	}
	return changed
}

// addNames adds the new declarations and members of some names.
func (w *writer) addNames(names []string) (changed bool) {
	for _, p := range w.pairs {
		if p.now == nil || p.form != oldForm {
			continue
		}
		if p.old == nil && w.addDeclaration(p, names) || p.old != nil && w.addMembers(p, names) {
			changed = true
		}
	}
	return changed
}

// addDeclaration adds one that is new, if it is named. A new type comes with its methods.
func (w *writer) addDeclaration(p *pair, names []string) (added bool) {
	namedAndNew := func(name string) bool { return slices.Contains(names, name) && w.packageGains(p.now, name) }
	if !slices.Contains(names, p.now.Short()) && !slices.ContainsFunc(p.now.Binds, namedAndNew) {
		return false
	}
	if p.now.Func && w.MovedFrom(p.now) != nil {
		w.setForm(p, adapted)
	} else {
		w.setForm(p, newForm)
	}
	return true
}

// addMembers adds to an old type its new fields and methods that are named.
func (w *writer) addMembers(p *pair, names []string) (added bool) {
	had := membersOf(p.old)
	for _, m := range membersOf(p.now) {
		isOld := slices.ContainsFunc(had, func(old field) bool { return old.name == m.name })
		if slices.Contains(names, m.name) && !slices.Contains(p.members, m.name) && !isOld {
			p.members = append(p.members, m.name)
			w.addNames(source.Words(m.kind))
			added = true
		}
	}
	return added
}

// setForm changes a pair's form, and adds whatever its new text names.
func (w *writer) setForm(p *pair, f form) {
	p.form = f
	if p.now == nil {
		return
	}
	if f == newForm && (p.old == nil || p.now.Func) {
		w.Added = append(w.Added, p.now)
	}
	head := p.now.File.Source(p.now.From, cmp.Or(p.now.Body, p.now.To))
	isOwnName := func(word string) bool { return p.now.Func && word == p.now.Short() }
	w.addNames(slices.DeleteFunc(source.Words(head), isOwnName))
}

// reshape gives the new shape to the wanted functions and types whose shape has changed.
func (w *writer) reshape(wanted func(name string) bool) (changed bool) {
	for _, p := range w.pairs {
		switch {
		case p.old == nil || p.now == nil || p.form != oldForm:
		case p.now.Func && p.old.Func:
			if wanted(p.now.Short()) && signatureOf(p.old).shape() != signatureOf(p.now).shape() {
				w.setForm(p, adapted)
				changed = true
			}
		case source.Key(p.old.Tokens()) == source.Key(p.now.Tokens()):
		case keyword(p.now) == "type" || keyword(p.now) != keyword(p.old):
			had := membersOf(p.old)
			wantedMember := func(m field) bool { return wanted(m.name) && !slices.Contains(had, m) }
			if wanted(p.now.Name) || slices.ContainsFunc(membersOf(p.now), wantedMember) {
				w.setForm(p, newForm)
				changed = true
			}
		}
	}
	return changed
}
