package dangerous

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A use is a name in a unit, with those that follow it after dots: a.b.c, or the .b.c of f().b.c.
type use struct {
	unit    *unit
	in      *statement
	at, end int
	names   []string
	dotted  bool   // even its first name is a member of something
	module  string // the one that it starts from, in require("fs").rm
	called  bool
	open    int         // the bracket of its arguments, or 0
	written bool        // it is assigned to, or altered
	onlySet bool        // and not read
	value   source.Span // what it is given, if it is written

	targets  []*unit // all that it may mean
	fixtures []*unit // what gives it its value, if it is a parameter of a test
	fields   []string
	form     form // if it is itself a risky call
	call     string
	listed   bool // the table has it, though this use may be harmless

	riskyField  *cause // it reads a field that holds a risky function
	setsStateOf *cause // it writes a variable or a field that this risky call depends on
	sliced      bool   // see [Map.slice]
	callSliced  bool   // see [Map.sliceCall]
}

// environment stands among the fields for all its variables.
const environment = "$environment"

const (
	mutators = "append appendleft extend insert add update setdefault pop remove discard clear sort reverse " +
		"push unshift shift splice set delete Add Set Store Delete Append Insert Put Push PushBack " +
		"Write WriteString WriteByte WriteRune Reset"
	keywords = "var const let export func def function if elif else for while switch with async await return"
	setters  = "Setenv Unsetenv setenv delenv putenv stubEnv"
)

func (u *unit) readUses() {
	f := u.file
	in := make([]*statement, u.To-u.From)
	for _, s := range u.statements {
		for _, i := range s.own {
			in[i-u.From] = s
		}
	}
	var brackets []int
	for i := u.From; i < u.To; i++ {
		for len(brackets) > 0 && f.Next(brackets[len(brackets)-1]) <= i {
			brackets = brackets[:len(brackets)-1]
		}
		inside := -1
		if len(brackets) > 0 {
			inside = brackets[len(brackets)-1]
		}
		switch s := in[i-u.From]; {
		case f.Next(i) > i+1:
			brackets = append(brackets, i)
		case s == nil || f.importing[i]:
		case f.isString(i):
			u.readString(i, s)
		case f.IsWord(i) && !u.isOwnName(i) && (len(u.uses) == 0 || u.uses[len(u.uses)-1].end <= i):
			x := u.readChain(i, s)
			x.readWrite(inside)
			u.keep(x)
		}
	}
}

func (u *unit) keep(x *use) { u.uses, x.in.uses = append(u.uses, x), append(x.in.uses, x) }

// isOwnName reports whether a token is where a function or a type gets its name.
func (u *unit) isOwnName(at int) bool {
	d := u.decl
	return (d.Func || u.typed) && u.file.At(at) == d.Short() && at < cmp.Or(d.Params, d.Body, u.From+2) &&
		(u.file.At(at-1) != "." || u.file.Language == source.Script)
}

func (u *unit) readChain(at int, s *statement) *use {
	f := u.file
	x := &use{unit: u, in: s, at: at, end: at + 1, names: []string{f.At(at)}}
	x.dotted = among(f.At(at-1), ". ?.") || f.At(at-1) == "#" && f.At(at-2) == "."
	if f.At(at) == "importlib" && f.At(at+1) == "." {
		at += 2
	}
	if module, ok := f.loads(at); ok {
		x.module, x.names, x.end = module, nil, f.Next(at+1)
	}
	for x.end < u.To {
		next := x.end + 1
		if f.At(x.end) == "!" && f.At(next) == "." || f.At(x.end) == "." && f.At(next) == "#" {
			next++
		} else if !among(f.At(x.end), ". ?.") {
			break
		}
		if !f.IsWord(next) {
			break
		}
		x.names, x.end = append(x.names, f.At(next)), next+1
	}
	open := x.end
	if f.At(open) == "?." {
		open++
	}
	if f.At(open) == "(" && open < u.To {
		x.called, x.open = true, open
	}
	return x
}

var chain = regexp.MustCompile(`\.?[\pL_$][\pL\pN_$]*(\.[\pL_$][\pL\pN_$]*)*\(?`)

// readString finds the uses in the holes of a template, and the member in getattr(x, "name") or x["name"]().
func (u *unit) readString(at int, s *statement) {
	f, t := u.file, u.file.Tokens[at]
	if f.At(at-4) == "getattr" && f.IsWord(at-2) {
		u.keep(&use{unit: u, in: s, at: at, end: at + 1, names: []string{f.At(at - 2), t.Value()}})
	} else if f.At(at-1) == "[" && f.At(at+2) == "(" {
		u.keep(&use{unit: u, in: s, at: at, end: at + 1, names: []string{t.Value()}, dotted: true, called: true})
	}
	if f.Language == source.Go || t.Text[0] != '`' {
		return
	}
	var holes strings.Builder
	depth := 0
	for _, c := range t.Text {
		if c == '{' {
			depth++
		} else if c == '}' {
			depth = max(0, depth-1)
		}
		if depth > 0 {
			holes.WriteRune(c)
		}
	}
	for _, text := range chain.FindAllString(holes.String(), -1) {
		u.keep(&use{
			unit: u, in: s, at: at, end: at + 1, names: source.Words(text),
			dotted: text[0] == '.', called: strings.HasSuffix(text, "("),
		})
	}
}

// readWrite sees whether it is given a value. Inside is the innermost bracket around it.
func (x *use) readWrite(inside int) {
	f, s := x.unit.file, x.in
	before, after := f.At(x.at-1), f.At(x.end)
	if among(x.root(), keywords) && after != ":" {
		return
	}
	listed := len(x.names) == 1 && inside >= 0 && (x.at-1 == inside || before == "," || before == "async")
	method := f.Language == source.Script && x.called && f.At(f.Next(x.open)) == "{" && !among(x.last(), controlWords)
	keyed := listed && f.Language != source.Python && f.At(inside) == "{" && (after == ":" || method)
	keyword := listed && f.Language == source.Python && after == "="
	if keyed || keyword {
		// A keyword is a field if it goes to a class.
		x.written = keyed || f.IsWord(inside-1) && unicode.IsUpper([]rune(f.At(inside - 1))[0])
		x.dotted, x.onlySet, x.called, x.open = true, true, false, 0
		x.value = source.Span{From: x.at, To: f.Find(x.at, f.Next(inside)-1, ",")}
		return
	}
	if around := s.parent; around != nil && x.at < around.equals && among(around.word(f), "const let var") {
		s = around // a pattern
	}
	assigned := !x.called && (x.at < s.equals && (before != ":" || s != x.in) || among(after, assignments)) ||
		x.module == "" && f.Binds(x.at)
	altered := x.called && (len(x.names) > 1 || x.dotted) && among(x.last(), mutators+" "+setters) ||
		among(before, "del delete ++ --") || f.Language == source.Go && before == "&" && !x.called && after != "{" ||
		before == "(" && among(f.At(x.at-2), "delete copy clear assign setattr")
	if assigned || altered {
		x.written, x.value = true, s.value()
		x.onlySet = assigned && len(x.names) == 1 && !x.dotted && (among(after, "= := ,") || f.Binds(x.at))
	}
	if x.onlySet { // def inner(): is no call
		x.called, x.open = false, 0
	}
}

func (x *use) last() string {
	if len(x.names) == 0 {
		return ""
	}
	return x.names[len(x.names)-1]
}

// root returns the variable, function or import that it starts with, or "".
func (x *use) root() string {
	if x.dotted || x.module != "" {
		return ""
	}
	return x.names[0]
}

func (x *use) arguments() []source.Span {
	if x.open == 0 {
		return nil
	}
	return x.unit.file.Split(x.open+1, x.unit.file.Next(x.open)-1)
}

// usesIn returns the uses in a range of a unit's tokens.
func (u *unit) usesIn(from, to int) []*use {
	index := func(at int) int {
		i, _ := slices.BinarySearchFunc(u.uses, at, func(x *use, at int) int { return x.at - at })
		return i
	}
	return u.uses[index(from):index(max(from, to))]
}
