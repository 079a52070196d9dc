package codediff

import (
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

var (
	// implicit matches the methods that a language or its standard library calls by name.
	implicit = map[source.Language]*regexp.Regexp{
		source.Go: regexp.MustCompile(
			`^(String|GoString|Error|Unwrap|LogValue|ServeHTTP|(Unm|M)arshal(JSON|Text|Binary|XML|YAML))$`),
		source.Python: regexp.MustCompile(`^(__\w+__|_missing_)$`),
		source.Script: regexp.MustCompile(`^(toJSON|toString|valueOf|then)$`),
	}
	// needless are those of them that old code has for nothing.
	needless = strings.Fields("__ne__ __nonzero__ __unicode__ __cmp__ __div__ __getslice__ __init__")
	// coder matches a call that turns a Go struct into data, or back.
	coder = regexp.MustCompile(`^(Marshal|MarshalIndent|Unmarshal|NewEncoder|NewDecoder)$`)
	// namingTag matches the token of a field's tag that gives it a name.
	namingTag = regexp.MustCompile(`^"\w+:"[^,"]`)
)

// Shown returns the renames that something may notice, in an edit, although every mention is renamed too.
// Surely are those where it is known what does, and maybe the others.
func (t Trees) Shown(e Edit, renames Renames) (surely, maybe Renames) {
	f := e.Old.File
	for i := e.Old.From; i < e.Old.To && e.New.File != nil; i++ {
		for _, r := range renames {
			if f.Tokens[i].OfType || !r.isAt(f, i) {
				continue
			} else if sure, may := t.shows(e, r, i); sure {
				surely = append(surely, r)
			} else if may {
				maybe = append(maybe, r)
			}
		}
	}
	return surely, maybe
}

// shows looks at one old token with a name that is changed.
func (t Trees) shows(e Edit, r rename, i int) (surely, maybe bool) {
	f, now := e.Old.File, e.New.File
	d := f.Around(f.Tokens[i].Line)
	declares := d.Short() == r.old && !hasToken(f.Tokens[d.From:max(i, d.From)], r.old)
	switch {
	case !r.member && isKey(f, i):
		exports := d.Role == source.Import || f.At(d.From) == "module"
		changes := !exports && hasKey(e.New, r.new)
		return changes && r.within != nil && f.Language == source.Script, changes
	case r.within != nil:
		return false, f.Language == source.Python && i < d.Body && t.passedByKeyword(d, r.old)
	case declares && !r.member:
		decorated := f.At(d.From) == "@" || f.At(d.From+1) == "@"
		isCalled := func(name string) bool { return isInit(f, name) || name == "main" || strings.HasPrefix(name, "__") }
		return isInit(f, r.old) || isInit(f, r.new),
			decorated || isCalled(r.old) || isCalled(r.new) || mentions(now.Root, r.old, false)
	case declares:
		surely = t.isCalledByName(d, r.old, now) || t.isCalledByName(d, r.new, now)
	case r.member && f.Language == source.Go && !d.Func && startsField(d, i):
		surely = token.IsExported(r.old) && t.isCoded(d, i)
	case !r.member || !f.Binds(i) || f.At(i-1) != ".":
		return false, false
	}
	if f.Language == source.Go { // the compiler knows each use of a private name
		return surely, token.IsExported(r.old) || token.IsExported(r.new)
	}
	isPrivate := strings.HasPrefix(r.old, "_") && !strings.HasSuffix(r.old, "_") || strings.HasPrefix(r.old, "#") ||
		f.At(i-1) == "#" || f.At(i-1) == "private"
	// A library's base class may call what the file itself never does.
	startsBase := func(t source.Token) bool { return t.Text == "(" || t.Text == "extends" }
	mayOverride := d.Parent != nil && !mentions(f.Root, r.old, true) &&
		slices.ContainsFunc(f.Tokens[d.Parent.From:d.Parent.Own().To], startsBase)
	return surely, !isPrivate || mayOverride || t.isStillUsed(f.Language, r.old)
}

func isInit(f *source.File, name string) bool { return f.Language == source.Go && name == "init" }

// isKey reports whether a word is the keyword of a Python argument, or names a property in a literal or a pattern.
func isKey(f *source.File, i int) bool {
	prev, next := f.At(i-1), f.At(i+1)
	if f.Language == source.Go || !f.IsWord(i) || prev != "(" && prev != "{" && prev != "," {
		return false
	} else if f.Language == source.Python {
		return !isVariable(f, i)
	}
	open := opener(f, i)
	if f.At(open) != "{" || open < 2 || !slices.Contains([]string{":", ",", "}", "="}, next) {
		return false
	}
	isAttribute := f.At(open-1) == "=" && f.Tokens[open-2].End+1 == f.Tokens[open].Start && f.Next(open) == open+3
	return !isAttribute && slices.Contains(strings.Fields("= ( , [ : ? ?? || && ... return yield default const let var"),
		f.At(open-1))
}

func hasKey(r Range, name string) bool {
	for i := r.From; i < r.To; i++ {
		if r.File.At(i) == name && isKey(r.File, i) {
			return true
		}
	}
	return false
}

// passedByKeyword reports whether a file of the old code names a function, and has one of its parameters as a keyword.
func (t Trees) passedByKeyword(d *source.Decl, parameter string) bool {
	called := d.Name
	if called == "__init__" {
		called = d.Parent.Name
	}
	return slices.ContainsFunc(t.Old.Mentioning(called), func(file string) bool {
		if source.LanguageOf(file) != source.Python || !strings.Contains(string(t.Old.Text(file)), parameter+"=") {
			return false
		}
		f := t.Old.Source(file)
		return f != nil && hasKey(Range{f, f.Root.Span}, parameter)
	})
}

// isStillUsed reports whether the new code has a name, also in a string.
func (t Trees) isStillUsed(language source.Language, name string) bool {
	return slices.ContainsFunc(t.New.Mentioning(name), func(file string) bool {
		return source.LanguageOf(file) == language && slices.Contains(source.Words(string(t.New.Text(file))), name)
	})
}

// isCoded reports whether a field of a Go struct goes by its own name in data: it has no tag that gives another,
// and a function of its package names both the struct and a call such as Marshal.
func (t Trees) isCoded(d *source.Decl, field int) bool {
	f := d.File
	line := f.On(f.Tokens[field].Line, f.Tokens[field].Line+1)
	names := func(t source.Token) bool { return namingTag.MatchString(t.Text) }
	if slices.ContainsFunc(f.Tokens[line.From:line.To], names) {
		return false
	}
	codes := func(user *source.Decl) bool {
		return hasToken(user.Tokens(), d.Name) &&
			slices.ContainsFunc(user.Tokens(), func(t source.Token) bool { return coder.MatchString(t.Text) })
	}
	return slices.ContainsFunc(sharingNames(t.Old, f), func(file *source.File) bool {
		return slices.ContainsFunc(file.Root.Children, codes)
	})
}

// isCalledByName reports whether it matters, with no call in sight, that an old method has some name: the language
// calls that, or a base class has other code under it.
func (t Trees) isCalledByName(method *source.Decl, name string, now *source.File) bool {
	class := t.classOf(method, now)
	if class == nil || !method.Func {
		return false
	}
	body := func(d *source.Decl) string {
		return plainKey(&source.Decl{File: d.File, Span: source.Span{From: max(d.Body, d.From), To: d.To}})
	}
	if base := inherited(t.New, class, name, 0); base != nil {
		if t.Old.Source(base.File.Path).Lookup(base.Key()) == nil { // it is renamed too, or has moved up
			return false
		}
		handsOn := hasToken(method.Tokens(), "super") && strings.Count(body(method), "(") <= 2 &&
			method.File.Tokens[method.To-1].Line <= method.Line()+2
		return body(base) != body(method) && !handsOn
	}
	names := implicit[method.File.Language]
	return names != nil && names.MatchString(name) && !slices.Contains(needless, name)
}

// Unhooks reports whether a declaration of the old code ran with no call in sight, and no edit of the change
// puts anything in its place.
func (t Trees) Unhooks(d *source.Decl, now *source.File, edits []Edit) bool {
	f, subject := d.File, d.Short()
	if isInit(f, d.Name) { // which is about the first thing that it sets or calls
		at := slices.IndexFunc(f.Tokens[d.Body:d.To], func(t source.Token) bool {
			return slices.Contains([]string{"[", "=", ".", "("}, t.Text)
		})
		if at < 1 {
			return false
		}
		subject = f.At(d.Body + at - 1)
	} else if !d.Func || now.Lookup(d.Key()) != nil || !t.isCalledByName(d, subject, now) {
		return false
	}
	return !slices.ContainsFunc(edits, func(e Edit) bool {
		for i := e.New.From; i < e.New.To; i++ {
			in := e.New.File.Around(e.New.File.Tokens[i].Line)
			if e.New.File.At(i) == subject && (subject != d.Short() || in.Short() == subject) {
				return true
			}
		}
		return subject == d.Short() && f.Language == source.Python && hasToken(e.New.Tokens(), "dataclass")
	})
}
