package source

import "strings"

const (
	scriptTests     = "it test xit xtest fit specify"
	scriptGroups    = "describe xdescribe fdescribe suite context"
	scriptHooks     = "beforeEach afterEach beforeAll afterAll before after"
	scriptModifiers = "export default declare abstract async static public private protected readonly override *"
	// maxNesting bounds the work that text of nothing but open groups could cause.
	maxNesting = 50
)

// statements cuts a range where semicolons are, or would be inserted.
func (f *File) statements(from, to int) (list []Span) {
	start := from
	for i := from; i < to; {
		if i = min(f.Next(i), to); i == to || f.startsStatement(start, i) {
			list, start = append(list, Span{start, i}), i
		}
	}
	return list
}

func (f *File) startsStatement(start, i int) bool {
	before, t := f.Tokens[i-1], f.Tokens[i]
	switch {
	case among(t.Text, "else catch finally"):
		return false
	case t.afterStop:
		return true
	case t.Kind != Word && !among(t.Text, "@ # *") || among(t.Text, "as satisfies extends implements in of instanceof") || t.Text == "from" && before.Text == "}":
		return false
	case before.Text == "}" && t.Kind == Word: // but a value may be JSX
		return t.Line > before.EndLine || !among(f.At(start), "const let var") && !among(f.At(start+1), "const let var")
	case t.Line == before.EndLine || t.Text == "*" && before.Text != "}":
		return false
	case before.Text == ")" && f.Next(min(start+1, i)) == i && among(f.At(start), "if for while"), f.pastDecorators(start, i) == i:
		return false
	}
	return before.Kind != Mark && !among(before.Text, "export default extends new await else const let var") || closes(before.Text) || among(before.Text, "++ -- > !")
}

// pastDecorators returns the first index of a range that is not part of a decorator, or else to.
func (f *File) pastDecorators(i, to int) int {
	for i < to && f.At(i) == "@" {
		for i += 2; f.At(i) == "."; {
			i += 2
		}
		if f.At(i) == "(" {
			i = f.Next(i)
		}
	}
	return min(i, to)
}

func (f *File) outlineScript(parent *Decl, from, to, nesting int) {
	for _, span := range f.statements(from, to) {
		f.describeScript(parent.adopt(&Decl{Span: span}), nesting)
	}
}

// Head returns the index of a JavaScript declaration's first word that is no modifier or decorator.
func (d *Decl) Head() int {
	f, head := d.File, d.From
	for head < d.To-1 {
		if f.At(head) == "@" {
			head = f.pastDecorators(head, d.To-1)
		} else if among(f.At(head), scriptModifiers) && !among(f.At(head+1), "( =") {
			head++
		} else {
			break
		}
	}
	return head
}

func (f *File) describeScript(d *Decl, nesting int) {
	head := d.Head()
	switch word := f.At(head); {
	case word == "import" && !among(f.At(head+1), "( ."), f.At(d.From) == "export" && f.At(d.To-2) == "from":
		d.Role = Import
		for i := d.From + 1; i < d.To; i++ {
			if t := f.Tokens[i]; t.Kind == String {
				d.Modules = append(d.Modules, t.Value())
			} else if t.Kind == Word && !among(t.Text, "from as type") && f.At(i+1) != "as" {
				d.Binds = append(d.Binds, t.Text)
			}
		}
	case among(word, "function class interface type enum namespace") && (f.IsWord(head+1) || head > d.From || f.At(head+1) == "*"):
		if d.Name = strings.TrimPrefix(f.At(head+1), "*"); d.Name == "" {
			d.Name = f.At(head + 2)
		}
		if among(d.Name, "( { extends") {
			d.Name = "default"
		}
		if d.Binds = []string{d.Name}; word == "function" {
			f.describeFunction(d, head)
		} else if word == "class" {
			f.outlineClass(d)
		}
	case among(word, "const let var"), f.At(head+1) == "." && word == "exports", f.At(head+2) == "exports" && f.At(head+3) == ".":
		equals := f.Find(head, d.To, "=")
		if among(word, "const let var") {
			d.Binds = f.declared(head+1, d.To, false, 0)
		}
		if len(d.Binds) == 0 {
			d.Binds = f.Bound(Span{head, equals})
		}
		if len(d.Binds) == 0 {
			d.Binds = []string{f.At(equals - 1)}
		}
		if d.Name = d.Binds[0]; f.At(equals+1) == "require" && equals+3 < d.To && f.Tokens[equals+3].Kind == String {
			d.Role, d.Modules = Import, []string{f.Tokens[equals+3].Value()}
		} else if f.holdsFunction(equals, d.To) {
			f.describeFunction(d, equals)
		}
	default:
		f.describeCall(d, head, nesting)
	}
}

func (f *File) holdsFunction(from, to int) bool { return f.Find(from, to, "=>", "function") < to }

// lastOpen returns the index of the bracket that a range's last token closes, or 0.
func (f *File) lastOpen(from, to int, bracket string) int {
	for i := from; i < to; i = f.Next(i) {
		if f.At(i) == bracket && i+1 < to && f.Next(i) == to {
			return i
		}
	}
	return 0
}

func (f *File) describeFunction(d *Decl, from int) {
	d.Func, d.Body = true, f.lastOpen(from, d.To, "{")
	if open := f.Find(from, d.To, "(", "=>"); open < d.To && f.At(open) == "(" {
		d.Params = open
	}
}

func (f *File) outlineClass(d *Decl) {
	if d.Body = f.lastOpen(d.From, d.To, "{"); d.Body == 0 {
		return
	}
	d.Role = Group
	for _, span := range f.statements(d.Body+1, d.To-1) {
		member := d.adopt(&Decl{Span: span})
		head := member.Head()
		if among(f.At(head), "get set #") && f.IsWord(head+1) {
			head++
		}
		member.Name, member.Binds = f.At(head), []string{f.At(head)}
		if among(f.At(head+1), "( <") || f.holdsFunction(head, span.To) {
			f.describeFunction(member, head)
		}
	}
}

// describeCall fills in a statement that declares nothing: a test, a group of them, or a hook.
func (f *File) describeCall(d *Decl, head, nesting int) {
	if f.At(head) == "await" && head+1 < d.To {
		head++
	}
	callee, open := f.At(head), f.lastOpen(head, d.To, "(")
	d.Role, d.Name = Hook, callee
	if callee == "{" && f.At(head-1) == "export" {
		d.Role = Import
		return
	}
	if callee == "test" && f.At(head+1) == "." && among(f.At(head+2), "describe "+scriptHooks) {
		callee = f.At(head + 2)
	}
	titled := open > 0 && f.Tokens[open+1].Kind == String
	wrapped := titled && f.holdsFunction(open+1, d.To-1) && !among(callee, "vi jest process")
	switch {
	case among(callee, scriptHooks):
	case open > 0 && among(callee, scriptGroups):
		d.Role, d.Name = Group, f.titleAt(open+1)
		if d.Body = f.lastOpen(open+1, f.Find(f.Find(open+1, d.To-1, "=>", "function"), d.To-1, ","), "{"); d.Body > 0 && nesting < maxNesting {
			f.outlineScript(d, d.Body+1, f.Next(d.Body)-1, nesting+1)
		}
	case open > 0 && among(callee, scriptTests) || wrapped:
		d.Role, d.Name = Test, f.titleAt(open+1)
	default: // a loop that declares tests is one table
		for i := head + 1; i+2 < d.To; i++ {
			if !among(f.At(i), scriptTests+" "+scriptGroups) || f.At(i-1) == "." {
				continue
			}
			if open := f.lastCall(i+1, d.To); open > 0 && len(f.Split(open+1, f.Next(open)-1)) > 1 {
				d.Role, d.Name = Test, f.titleAt(open+1)
				return
			}
		}
	}
}

// lastCall returns the bracket that opens the last call of a chain such as ".each(rows)(title, f)", or 0.
func (f *File) lastCall(i, to int) (open int) {
	for ; i < to && !f.Tokens[i].afterStop; i = f.Next(i) {
		if f.At(i) == "(" {
			open = i
		} else if f.At(i) != "." && f.At(i-1) != "." && f.Tokens[i].Kind != String {
			break
		}
	}
	return open
}

func (f *File) titleAt(i int) string {
	if f.Tokens[i].Kind == String {
		return f.Tokens[i].Value()
	}
	return f.At(i)
}
