package dangerous

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// A binding is what an imported name stands for: a module, or something inside one.
type binding struct {
	module string // as it is written; empty for another name in the same file
	path   []string
}

// star is the name under which a file holds the modules whose every name it takes.
const star = "*"

func (b binding) member(names ...string) binding {
	return binding{b.module, slices.Concat(b.path, names)}
}

func (f *file) bind(name string, b binding) { f.bindings[name] = append(f.bindings[name], b) }

// readImports finds the bindings, also those inside functions. Each holds for the whole file.
func (f *file) readImports() {
	for i := 0; i < len(f.Tokens); i++ {
		var read source.Span
		switch word := f.At(i); {
		case f.At(i-1) == "." && f.Language != source.Python:
		case f.Language == source.Go && word == "import":
			read = f.goImport(i)
		case f.Language == source.Python && word == "import":
			read = f.pythonImport(i)
		case f.Language == source.Script && (word == "import" || word == "export"):
			read = f.scriptImport(i)
		case f.Language == source.Script && word == "=":
			read = f.scriptAlias(i)
		}
		for at := read.From; at < min(read.To, len(f.Tokens)); at++ {
			f.importing[at], i = true, max(i, at)
		}
	}
}

var goVersion = regexp.MustCompile(`[/.]v\d+$`)

func (f *file) goImport(at int) source.Span {
	end := at + 1
	for end < len(f.Tokens) && f.Tokens[end].Kind != source.String && f.At(end) != "(" {
		end++
	}
	if end < len(f.Tokens) {
		end = f.Next(end)
	}
	for i := at + 1; i < end; i++ {
		if f.Tokens[i].Kind != source.String {
			continue
		}
		b := binding{module: f.Tokens[i].Value()}
		switch {
		case f.At(i-1) == ".":
			f.bind(star, b)
		case i-1 > at && f.IsWord(i-1):
			f.bind(f.At(i-1), b)
		default:
			f.unnamed = append(f.unnamed, b)
		}
	}
	return source.Span{From: at, To: end}
}

// nameImports binds the Go packages that are imported under their own names.
func (m *Map) nameImports(f *file) {
	for _, b := range f.unnamed {
		name := path.Base(goVersion.ReplaceAllString(b.module, ""))
		if own := m.packages[b.module]; len(own) > 0 {
			name = own[0].At(own[0].Find(0, len(own[0].Tokens), "package") + 1)
		}
		f.bind(name, b)
	}
	f.unnamed = nil
}

func (f *file) pythonImport(at int) source.Span {
	text := func(from, to int) string { return strings.ReplaceAll(source.Key(f.Tokens[from:to]), "\x00", "") }
	ends := func(i int) bool { return f.Tokens[i].Kind == source.Indent || among(f.At(i), ": ;") }
	whole := source.Span{From: at, To: at + 1}
	for whole.From > 0 && !ends(whole.From-1) {
		whole.From--
	}
	for whole.To < len(f.Tokens) && !ends(whole.To) {
		whole.To++
	}
	list := source.Span{From: at + 1, To: whole.To}
	if f.At(list.From) == "(" {
		list = source.Span{From: at + 2, To: f.Next(at+1) - 1}
	}
	for _, part := range f.Split(list.From, list.To) {
		as := f.Find(part.From, part.To, "as")
		name, b := f.At(part.From), binding{module: f.At(part.From)}
		if whole.From < at {
			b.module = text(whole.From+1, at)
			if name != star {
				b = b.member(name)
			}
		} else if as < part.To {
			b.module = text(part.From, as)
		}
		if as < part.To {
			name = f.At(as + 1)
		}
		f.bind(name, b)
	}
	return whole
}

// scriptImport reads "import ... from", "export ... from" and "export {a as b}".
func (f *file) scriptImport(at int) source.Span {
	start := at + 1
	if f.At(start) == "type" && f.At(start+1) != "from" {
		start++
	}
	if start >= len(f.Tokens) || !among(f.At(start), "{ *") && (f.At(at) == "export" || !f.IsWord(start)) {
		return source.Span{}
	}
	end := start
	for end < len(f.Tokens) && (end == start || among(f.At(end), ", as") || among(f.At(end-1), ", as")) {
		end = f.Next(end)
	}
	var b binding
	whole := source.Span{From: at, To: end}
	if f.At(end) == "from" && f.isString(end+1) {
		b.module, whole.To = f.Tokens[end+1].Value(), end+2
	} else if f.At(at) == "import" {
		return source.Span{}
	}
	for _, part := range f.Split(start, end) {
		switch f.At(part.From) {
		case "*":
			f.bind(f.At(part.To-1), b)
		case "{":
			for _, item := range f.Split(part.From+1, part.To-1) {
				name, inner := f.At(item.To-1), f.At(f.Find(item.From+1, item.To, "as")-1)
				if b.module != "" || name != inner {
					f.bind(name, b.member(inner))
				}
			}
		default:
			f.bind(f.At(part.From), b.member("default"))
		}
	}
	return whole
}

// scriptAlias reads a declaration that only names a module or its members, given the index of its "=":
// const fs = require("fs"), or const {rm: remove} = fs.promises.
func (f *file) scriptAlias(equals int) source.Span {
	start := equals - 1
	if f.At(start) == "}" {
		for start > 0 && (f.At(start) != "{" || f.Next(start) != equals) {
			start--
		}
	}
	if !among(f.At(start-1), "const let var import ,") {
		return source.Span{}
	}
	end := equals + 1
	if f.At(end) == "await" {
		end++
	}
	var b binding
	if module, ok := f.loads(end); ok {
		b, end = binding{module: module}, f.Next(end+1)
	} else if known := f.bindings[f.At(end)]; len(known) == 1 && f.IsWord(end) && f.At(start) == "{" {
		b, end = known[0], end+1
	} else {
		return source.Span{}
	}
	for ; f.At(end) == "." && f.IsWord(end+1); end += 2 {
		b = b.member(f.At(end + 1))
	}
	if end < len(f.Tokens) && f.Tokens[end].Kind == source.Mark && !among(f.At(end), ", }") {
		return source.Span{}
	}
	f.bindPattern(start, b)
	if f.Find(start+1, equals-1, "=") < equals-1 {
		return source.Span{} // a default is code like any other
	}
	return source.Span{From: start, To: end}
}

func (f *file) bindPattern(at int, b binding) {
	if f.At(at) != "{" {
		f.bind(f.At(at), b)
		return
	}
	for _, part := range f.Split(at+1, f.Next(at)-1) {
		switch name := f.At(part.From); {
		case name == "...":
			f.bind(f.At(part.From+1), b)
		case f.At(part.From+1) == ":":
			f.bindPattern(part.From+2, b.member(name))
		default:
			f.bind(name, b.member(name))
		}
	}
}

// loads returns the module that a call such as require("fs") names.
func (f *file) loads(at int) (module string, ok bool) {
	if among(f.At(at), "require import __import__ import_module") && f.At(at+1) == "(" && f.isString(at+2) {
		module = f.Tokens[at+2].Value()
	}
	return module, module != ""
}

func (f *file) isString(at int) bool { return at < len(f.Tokens) && f.Tokens[at].Kind == source.String }
