package stub

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
)

// renderGo writes one file of the variant. Old lines keep their numbers. It returns nil if no side has the file.
func (b *Bridge) renderGo(file string) []byte {
	was, is := b.from.Source(file), b.now.Source(file)
	if was == nil && is == nil || was != nil && was.Broken {
		return nil
	} else if was == nil {
		was = source.Parse(file, []byte(string(is.Text[:is.Tokens[min(is.Find(0, len(is.Tokens), "package")+1, len(is.Tokens)-1)].End])+"\n"))
	}
	e, donors := &edits{File: was}, []*source.File{was, is, b.old.Source(file)}
	if at := was.Find(0, len(was.Tokens), "package") + 1; is != nil && at < len(was.Tokens) { // it may have moved
		e.replace(at, at+1, is.At(is.Find(0, len(is.Tokens), "package")+1))
	}
	for _, p := range b.pairs {
		switch {
		case p.was == nil && p.is.File == is && p.form == adapted:
			donor := b.donor(p.is)
			e.tail, donors = e.tail+"\n"+donor.Text()+"\n", append(donors, donor.File)
		case p.was == nil && p.is.File == is && p.form == asItIs:
			e.tail += "\n" + b.newText(p) + "\n"
		case p.was != nil && p.was.File == was:
			if b.renderPair(e, p); p.is != nil {
				donors = append(donors, p.is.File)
			}
		}
	}
	return b.fixImports(source.Parse(file, e.apply()), donors)
}

func (b *Bridge) renderPair(e *edits, p *pair) {
	if p.form == asItIs {
		e.replace(p.was.From, p.was.To, strings.Repeat("\n", strings.Count(p.was.Text(), "\n")))
		if p.is != nil {
			e.tail += "\n" + b.newText(p) + "\n"
		}
		return
	}
	if len(p.members) > 0 {
		var added []string
		if e.Tokens[p.was.To-2].EndLine == e.Tokens[p.was.To-1].Line && e.At(p.was.To-2) != "{" {
			added = []string{""}
		}
		for _, m := range membersOf(p.is) {
			if slices.Contains(p.members, m.name) {
				added = append(added, m.text)
			}
		}
		e.replace(p.was.To-1, p.was.To, strings.Join(added, ";")+"}")
	}
	if p.form == adapted {
		e.tail += "\n" + adapter(p) + "\n"
	}
	// A call that suits an old signature is on a line that the new code does not have.
	for i := p.was.From; i < p.was.To; i++ {
		if !slices.ContainsFunc(b.pairs, func(callee *pair) bool {
			return callee.form == adapted && callee.was != nil && callee.was.Short() == e.At(i)
		}) || !p.was.Func {
			continue
		}
		line := e.On(e.Tokens[i].Line, e.Tokens[i].Line+1)
		if i < p.was.Params && p.form == adapted && e.At(i) == p.was.Short() ||
			i > p.was.Body && e.At(i+1) == "(" && (p.is == nil || !strings.Contains(p.is.Text(), e.Source(line.From, line.To))) {
			e.after(i, oldSuffix)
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

// alone returns a declaration as it would stand outside a block.
func alone(d *source.Decl) string {
	if word := keyword(d); !holds(d.Tokens()[:min(8, len(d.Tokens()))], word) {
		return word + " (\n" + d.Text() + "\n)"
	}
	return d.Text()
}

func (b *Bridge) newText(p *pair) string {
	d := p.is
	if d.Func && d.Body > 0 {
		s := signatureOf(d)
		var values []string
		for _, result := range s.results {
			// A nil from a constructor, or a nil to call at the end, would stop a test before its checks.
			if target, ok := strings.CutPrefix(result.kind, "*"); ok && strings.HasPrefix(strings.ToLower(d.Short()), "new") && !slices.Contains(d.Parameters(), "new") {
				values = append(values, fmt.Sprintf("%s = new(%s); ", result.name, target))
			} else if result.kind == "func()" || result.kind == "context.CancelFunc" {
				values = append(values, result.name+" = func() {}; ")
			}
		}
		return s.head + " { " + strings.Join(values, "") + "return }"
	}
	text := alone(d)
	for _, name := range d.Binds {
		if p.was == nil && b.had(d, name) { // a block of constants that has gained one
			at := regexp.MustCompile(`(?m)(^\s*|[(;,]\s*)` + name + `\b`).FindStringSubmatchIndex(text)
			if at != nil {
				text = text[:at[3]] + "_" + text[at[1]:]
			}
		}
	}
	return text
}
