package stubs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// Write writes one file of the variant. Old lines keep their numbers.
func (w *writer) Write(file string) []byte {
	old, now := w.Base.Source(file), w.New.Source(file)
	if old == nil && now == nil || old != nil && old.Broken {
		return nil
	}
	if old == nil {
		clause := now.Text[:now.Tokens[min(packageNameAt(now), len(now.Tokens)-1)].End]
		old = source.Parse(file, []byte(string(clause)+"\n"))
	}
	e, origins := stub.Edit(old), []*source.File{old, now, w.Old.Source(file)}
	if at := packageNameAt(old); now != nil && at < len(old.Tokens) { // the file may have moved
		e.Replace(at, at+1, now.At(packageNameAt(now)))
	}
	for _, p := range w.pairs {
		switch {
		case p.old == nil && p.now.File == now && p.form == adapted:
			moved := w.MovedFrom(p.now)
			e.Append("\n" + moved.Text() + "\n")
			origins = append(origins, moved.File)
		case p.old == nil && p.now.File == now && p.form == newForm:
			e.Append("\n" + w.newText(p) + "\n")
		case p.old != nil && p.old.File == old:
			w.writePair(e, p)
			if p.now != nil {
				origins = append(origins, p.now.File)
			}
		}
	}
	return w.fixImports(source.Parse(file, e.Bytes()), origins)
}

// packageNameAt returns the index of the name in a file's package clause. It is past the end if there is none.
func packageNameAt(f *source.File) int { return f.Find(0, len(f.Tokens), "package") + 1 }

// writePair edits an old declaration to its pair's form.
func (w *writer) writePair(e *stub.Editor, p *pair) {
	if p.form == newForm {
		e.Replace(p.old.From, p.old.To, strings.Repeat("\n", strings.Count(p.old.Text(), "\n")))
		if p.now != nil {
			e.Append("\n" + w.newText(p) + "\n")
		}
		return
	}
	if len(p.members) > 0 {
		writeMembers(e, p)
	}
	if p.form == adapted {
		e.Append("\n" + adapter(p) + "\n")
	}
	if p.old.Func {
		w.renameAdapted(e, p)
	}
}

// writeMembers adds a type's new members on the line of its closing brace.
func writeMembers(e *stub.Editor, p *pair) {
	var added []string
	brace := p.old.To - 1
	if e.Tokens[brace-1].EndLine == e.Tokens[brace].Line && e.At(brace-1) != "{" {
		added = []string{""}
	}
	for _, m := range membersOf(p.now) {
		if slices.Contains(p.members, m.name) {
			added = append(added, m.text)
		}
	}
	e.Replace(brace, brace+1, strings.Join(added, ";")+"}")
}

// renameAdapted adds oldSuffix in an old function: to its name if it is adapted, and to the calls that suit an old
// signature. Those are on lines that the new code does not have.
func (w *writer) renameAdapted(e *stub.Editor, p *pair) {
	for i := p.old.From; i < p.old.To; i++ {
		isCallee := func(other *pair) bool {
			return other.form == adapted && other.old != nil && other.old.Short() == e.At(i)
		}
		if !slices.ContainsFunc(w.pairs, isCallee) {
			continue
		}
		line := e.On(e.Tokens[i].Line, e.Tokens[i].Line+1)
		isOldLine := p.now == nil || !strings.Contains(p.now.Text(), e.Source(line.From, line.To))
		isOwnName := i < p.old.Params && p.form == adapted && e.At(i) == p.old.Short()
		if isOwnName || i > p.old.Body && e.At(i+1) == "(" && isOldLine {
			e.InsertAfter(i, oldSuffix)
		}
	}
}

// keyword returns the word that declares something, which may stand before a block of its like.
func keyword(d *source.Decl) string {
	for i := d.From; i < d.To && i < d.From+8; i++ {
		if word := d.File.At(i); word == "var" || word == "const" || word == "type" || word == "func" {
			return word
		} else if d.File.Tokens[i].Kind != source.String {
			break
		}
	}
	i := 0
	for i < d.From && d.File.Next(i) <= d.From {
		i = d.File.Next(i)
	}
	return d.File.At(i - 1)
}

// standalone returns a declaration as it would stand outside a block.
func standalone(d *source.Decl) string {
	if word := keyword(d); !stub.HasToken(d.Tokens()[:min(8, len(d.Tokens()))], word) {
		return word + " (\n" + d.Text() + "\n)"
	}
	return d.Text()
}

// functionStub returns a function that returns zero values.
// A nil from a constructor, or a nil to call at the end, would stop a test before its checks; so those are not nil.
func functionStub(d *source.Decl) string {
	s, body := signatureOf(d), ""
	isConstructor := strings.HasPrefix(strings.ToLower(d.Short()), "new") && !slices.Contains(d.Parameters(), "new")
	for _, result := range s.results {
		if target, isPointer := strings.CutPrefix(result.kind, "*"); isPointer && isConstructor {
			body += fmt.Sprintf("%s = new(%s); ", result.name, target)
		} else if result.kind == "func()" || result.kind == "context.CancelFunc" {
			body += result.name + " = func() {}; "
		}
	}
	return s.head + " { " + body + "return }"
}

// newText returns a pair in its new form.
func (w *writer) newText(p *pair) string {
	d := p.now
	if d.Func && d.Body > 0 {
		return functionStub(d)
	}
	text := standalone(d)
	for _, name := range d.Binds {
		if p.old == nil && w.oldPackageHas(d, name) { // a block of constants that has gained one
			at := regexp.MustCompile(`(?m)(^\s*|[(;,]\s*)` + name + `\b`).FindStringSubmatchIndex(text)
			if at != nil {
				text = text[:at[3]] + "_" + text[at[1]:]
			}
		}
	}
	return text
}
