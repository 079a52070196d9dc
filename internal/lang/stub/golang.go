package stub

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A pair is one Go declaration on both sides. One side may lack it.
//
// Each starts as the old code has it, and moves towards the new only as far as
// the compiler asks: a stub that no test needs could only change what the old code does.
type pair struct {
	was, is *source.Decl
	form    form
	members []string // of a type, those that are added to it
}

type form int

const (
	asItWas form = iota
	adapted      // an old body behind the new signature, or moved from another package
	asItIs       // the new type or value, or a stub of the function; if there is none, it is left out
)

// oldSuffix is added to the name of a function that an adapter stands in front of.
const oldSuffix = "Before_"

func (p *pair) either() *source.Decl { return cmp.Or(p.is, p.was) }

func (b *Bridge) pairUp() {
	for _, file := range b.files(source.Go) {
		if was := b.from.Source(file); was != nil {
			for _, d := range was.Root.Children {
				if d.Role != source.Import {
					b.pairs = append(b.pairs, &pair{was: d})
				}
			}
		}
	}
	for _, file := range b.files(source.Go) {
		is := b.now.Source(file)
		for i := 0; is != nil && i < len(is.Root.Children); i++ {
			d := is.Root.Children[i]
			// The same file first, since files for different systems declare the same names.
			at := slices.IndexFunc(b.pairs, func(p *pair) bool { return p.is == nil && p.was.File.Path == file && p.was.Key() == d.Key() })
			if at < 0 {
				at = slices.IndexFunc(b.pairs, func(p *pair) bool { return p.is == nil && p.was.Name == d.Name && samePackage(p.was, d) })
			}
			switch {
			case d.Name == "" || d.Role == source.Import:
			case at >= 0 && (d.Func || !slices.ContainsFunc(d.Binds, func(name string) bool { return !b.had(d, name) })):
				b.pairs[at].is = d
			case d.Role != source.Hook:
				b.pairs = append(b.pairs, &pair{is: d})
			}
		}
	}
}

func samePackage(a, b *source.Decl) bool { return path.Dir(a.File.Path) == path.Dir(b.File.Path) }

// had reports whether the old package declares a name of a new declaration.
func (b *Bridge) had(d *source.Decl, name string) bool {
	return slices.ContainsFunc(b.pairs, func(p *pair) bool {
		return p.was != nil && p.was.Name == p.was.Short() && slices.Contains(p.was.Binds, name) && samePackage(p.was, d)
	})
}

var unusedImport = regexp.MustCompile(`^"(.+)" imported (as \S+ )?and not used`)

// Mend changes the Go stubs to meet the errors of a build. It returns false if it has nothing left to try.
func (b *Bridge) Mend(faults []runner.Failure) (changed bool) {
	var said, near []string
	var broken []*source.Decl
	built := b.now.With(b.rendered)
	for _, fault := range faults {
		if len(fault.Stack) == 0 {
			continue
		}
		at := fault.Stack[0]
		if match := unusedImport.FindStringSubmatch(fault.Message); match != nil {
			changed, b.unused[[2]string{at.File, match[1]}] = changed || !b.unused[[2]string{at.File, match[1]}], true
			continue
		}
		said = append(said, source.Words(fault.Message)...)
		if f := built.Source(at.File); f != nil && b.now.RoleOf(at.File).Testing() {
			span := f.On(at.Line, at.Line+1)
			near = append(near, source.Words(f.Source(span.From, span.To))...)
		} else if f != nil {
			broken = append(broken, f.Around(at.Line))
		}
	}
	if b.ask(said) || changed || b.reshape(func(name string) bool { return slices.Contains(said, name) || slices.Contains(near, name) }) {
		return true
	}
	for _, d := range broken {
		for _, p := range b.pairs {
			if p.either().Name == strings.TrimSuffix(d.Name, oldSuffix) && d.Role != source.Import && samePackage(p.either(), d) && p.form != asItIs && (p.was != nil || p.form == adapted) {
				if changed = true; p.was != nil && p.is != nil && p.is.Func {
					b.Lost = append(b.Lost, p.is.Name)
				}
				b.become(p, asItIs)
			}
		}
	}
	return changed || b.reshape(func(string) bool { return true })
}

// ask adds the new declarations and members of some names.
func (b *Bridge) ask(names []string) (changed bool) {
	for _, p := range b.pairs {
		switch {
		case p.is == nil || p.form != asItWas:
		case p.was == nil:
			// A new type comes with its methods, and a method alone only when it is named.
			if slices.Contains(names, p.is.Short()) || slices.ContainsFunc(p.is.Binds, func(name string) bool {
				return slices.Contains(names, name) && !b.had(p.is, name) && b.declaresNew(p.is, name)
			}) {
				if changed = true; p.is.Func && b.donor(p.is) != nil {
					b.become(p, adapted)
				} else {
					b.become(p, asItIs)
				}
			}
		default:
			had := membersOf(p.was)
			for _, m := range membersOf(p.is) {
				if slices.Contains(names, m.name) && !slices.Contains(p.members, m.name) && !slices.ContainsFunc(had, func(old field) bool { return old.name == m.name }) {
					changed, p.members = true, append(p.members, m.name)
					b.ask(source.Words(m.kind))
				}
			}
		}
	}
	return changed
}

func (b *Bridge) declaresNew(d *source.Decl, name string) bool {
	return slices.ContainsFunc(b.pairs, func(p *pair) bool {
		return p.was == nil && p.is.Name == p.is.Short() && slices.Contains(p.is.Binds, name) && samePackage(p.is, d)
	})
}

// become changes a pair's form, and asks for whatever its new text names.
func (b *Bridge) become(p *pair, f form) {
	if p.form = f; p.is == nil {
		return
	}
	if (p.was == nil || p.is.Func && f == asItIs) && f != adapted {
		b.Added = append(b.Added, p.is)
	}
	end := cmp.Or(p.is.Body, p.is.To)
	b.ask(slices.DeleteFunc(source.Words(p.is.File.Source(p.is.From, end)), func(word string) bool { return p.is.Func && word == p.is.Short() }))
}

// reshape gives the new shape to the wanted functions and types whose shape has changed.
func (b *Bridge) reshape(wanted func(name string) bool) (changed bool) {
	for _, p := range b.pairs {
		switch {
		case p.was == nil || p.is == nil || p.form != asItWas:
		case p.is.Func && p.was.Func:
			if wanted(p.is.Short()) && signatureOf(p.was).shape() != signatureOf(p.is).shape() {
				changed = true
				b.become(p, adapted)
			}
		case source.Key(p.was.Tokens()) == source.Key(p.is.Tokens()):
		case keyword(p.is) == "type" || keyword(p.is) != keyword(p.was):
			had := membersOf(p.was)
			if wanted(p.is.Name) || slices.ContainsFunc(membersOf(p.is), func(m field) bool { return wanted(m.name) && !slices.Contains(had, m) }) {
				changed = true
				b.become(p, asItIs)
			}
		}
	}
	return changed
}
