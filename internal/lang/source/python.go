package source

import "strings"

const pythonHooks = "setUp tearDown setUpClass tearDownClass asyncSetUp asyncTearDown setUpModule tearDownModule pytestmark pytest_plugins collect_ignore collect_ignore_glob " +
	"setup teardown setup_method teardown_method setup_class teardown_class setup_function teardown_function setup_module teardown_module"

// outlinePython adds the statements of a block, which starts with an indent.
func (f *File) outlinePython(parent *Decl, from, to int) {
	if from >= to || f.Tokens[from].Kind != Indent {
		return
	}
	depth, start, head := f.Tokens[from].depth(), from, from
	for i := from + 1; i <= to; i++ {
		if i < to && (f.Tokens[i].Kind != Indent || f.Tokens[i].depth() > depth || among(f.At(i+1), "elif else except finally")) {
			continue
		}
		if f.At(head+1) != "@" || i == to {
			f.describePython(parent.adopt(&Decl{Span: Span{start, i}}), head+1)
			start = i
		}
		head = i
	}
}

// describePython fills in a statement whose first word, past any decorators, is at head.
func (f *File) describePython(d *Decl, head int) {
	if f.At(head) == "async" {
		head++
	}
	switch word := f.At(head); {
	case (word == "def" || word == "class") && f.IsWord(head+1):
		d.Name, d.Func = f.At(head+1), word == "def"
		d.Binds = []string{d.Name}
		if colon := f.Find(head, d.To, ":"); colon < d.To {
			d.Body = colon
		}
		if open := f.Find(head, d.Body, "("); d.Func && open < d.Body {
			d.Params = open
		}
		for i := d.From; i < head; i++ {
			if f.At(i) == "autouse" && f.At(i+2) != "False" {
				d.Role = Hook
			} else if f.At(i) == "name" && f.At(i+1) == "=" && i+2 < head && f.Tokens[i+2].Kind == String {
				d.Binds = append(d.Binds, f.Tokens[i+2].Value())
			}
		}
		switch {
		case !d.Func:
			d.Role = Group
			f.outlinePython(d, max(d.Body, head)+1, d.To)
		case among(d.Name, pythonHooks) || strings.HasPrefix(d.Name, "pytest_"):
			d.Role = Hook
		case strings.HasPrefix(d.Name, "test") && f.Find(d.From, head, "fixture", "yield_fixture") == head:
			d.Role = Test
		}
	case word == "import" || word == "from":
		d.Role = Import
		d.Binds, d.Modules = f.pythonImport(head, d.To)
	default:
		d.Binds = f.Bound(d.Span)
		if len(d.Binds) == 0 && f.IsWord(head) && f.At(head+1) == ":" && !among(word, "try else") { // a field with no value
			d.Binds = []string{word}
		}
		if len(d.Binds) > 0 && !among(word, "if try with for while") {
			d.Name = d.Binds[0]
		}
		if d.Name == "" || among(d.Name, pythonHooks) {
			d.Role = Hook
		}
	}
}

// pythonImport returns the names that an import binds, and each module that it may load.
func (f *File) pythonImport(from, to int) (names, modules []string) {
	dotted := func(from, to int) string { return strings.ReplaceAll(Key(f.Tokens[from:to]), "\x00", "") }
	list, base := f.Find(from, to, "import"), ""
	if list == to {
		return nil, nil
	}
	if list > from {
		base = dotted(from+1, list)
		modules, base = []string{base}, strings.TrimSuffix(base, ".")+"."
	}
	if list++; f.At(list) == "(" {
		list, to = list+1, min(to, f.Next(list)-1)
	}
	for _, part := range f.Split(list, to) {
		as := f.Find(part.From, part.To, "as")
		if modules = append(modules, base+dotted(part.From, as)); as < part.To {
			part.From = part.To - 1
		}
		names = append(names, f.At(part.From))
	}
	return names, modules
}
