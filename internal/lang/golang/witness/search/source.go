//go:build go1.21

package search

import (
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

// A printer writes an input as source text.
type printer struct {
	*world
	statements []string
	names      map[string]int
}

// source writes an input, and then the expression that shows a difference.
func (w *world) source(input *node, d difference) string {
	p := &printer{world: w, names: map[string]int{}}
	args, results := make([]string, len(input.parts)), w.signature(input.f).NumOut()
	if d.subject < 0 {
		args[-1-d.subject] = p.variable(input.parts[-1-d.subject])
	}
	call, value := p.call(input.f, input.parts, args), ""
	switch {
	case d.view == "":
		return strings.Join(append(p.statements, call), "; ")
	case d.subject < 0:
		p.statements, value = append(p.statements, call), args[-1-d.subject]
	case results == 1 && w.signature(input.f).Out(0) != errorType:
		value = call
	default:
		value = p.declare(w.signature(input.f).Out(d.subject), d.subject, results, call)
	}
	return strings.Join(append(p.statements, strings.Replace(d.view, subject, value, 1)), "; ")
}

// declare adds the statement that names one of some values.
func (p *printer) declare(t reflect.Type, index, count int, values string) string {
	name := "v"
	if own := pointedTo(t).Name(); t == errorType {
		name = "err"
	} else if t == reflect.SliceOf(errorType) {
		name = "errs"
	} else if t.Kind() == reflect.Slice && t.Name() == "" {
		name = "list"
	} else if pointedTo(t).PkgPath() != "" {
		name = strings.ToLower(string([]rune(own)[:1]))
	}
	if p.names[name]++; p.names[name] > 1 || name == "t" { // a test has that name for its own handle
		name += strconv.Itoa(p.names[name])
	}
	left := strings.Repeat("_, ", index) + name + strings.Repeat(", _", count-index-1)
	p.statements = append(p.statements, left+" := "+values)
	return name
}

// variable writes an expression, and returns a name for it.
func (p *printer) variable(n *node) string {
	text := p.expression(n, nil)
	if identifier.MatchString(text) && n.form != literalForm {
		return text
	}
	return p.declare(n.typ, 0, 1, text)
}

var identifier = regexp.MustCompile(`^\pL[\pL\d]*$`)

// call writes one. Args has a place for each argument, and the text of any that is written already.
func (p *printer) call(f int, parts []*node, args []string) string {
	signature, name := p.signature(f), p.Funcs[f].Name
	first := signature.NumIn() - len(parts)
	var written []string
	for i, part := range parts {
		t, text := signature.In(first+i), args[i]
		switch isRest := signature.IsVariadic() && i == len(parts)-1; {
		case isRest && text == "" && part.form == listForm:
			written = append(written, p.elements(part, false)...)
		case isRest && text == "":
			written = append(written, p.expression(part, t)+"...")
		case isRest:
			written = append(written, text+"...")
		case p.Funcs[f].Method && first+i == 0 && text == "":
			name = p.receiver(part) + "." + name
		case p.Funcs[f].Method && first+i == 0:
			name = text + "." + name
		case text == "":
			written = append(written, p.expression(part, t))
		default:
			written = append(written, text)
		}
	}
	if strings.Contains(name, "(%s") && f >= len(p.real.Funcs) {
		return fmt.Sprintf(name, strings.Join(written, ", "))
	}
	return name + "(" + strings.Join(written, ", ") + ")"
}

func (p *printer) receiver(n *node) string {
	if n.form == indirectForm {
		return p.receiver(n.parts[0])
	} else if n.form == addressForm || n.form == funcForm {
		return p.variable(n)
	}
	return p.expression(n, nil)
}

// expression writes a value where one of a type is wanted. That is nil where the expression must tell its own type.
func (p *printer) expression(n *node, wanted reflect.Type) string {
	if len(n.then) > 0 {
		bare := *n
		bare.then = nil
		name := p.variable(&bare)
		for _, step := range n.then {
			call := p.call(step.f, step.parts, make([]string, len(step.parts)))
			p.statements = append(p.statements, name+"."+call)
		}
		return name
	}
	typeName := p.real.nameOf(n.typ)
	switch n.form {
	case zeroForm:
		return "nil"
	case callForm:
		call := p.call(n.f, n.parts, make([]string, len(n.parts)))
		if results := p.signature(n.f).NumOut(); results > 1 {
			return p.declare(n.typ, 0, results, call)
		}
		return call
	case indirectForm:
		return "*" + p.expression(n.parts[0], nil)
	case addressForm:
		if part := n.parts[0]; part.form == structForm || part.form == listForm {
			return "&" + p.expression(part, nil)
		}
		return "&" + p.variable(n.parts[0])
	case funcForm:
		return p.function(n)
	case literalForm:
		v := reflect.New(n.typ).Elem()
		setLiteral(v, n.value)
		text, _ := p.real.write(v, 1)
		if n.name != "" {
			return n.name
		} else if wanted == n.typ || isBytes(n.typ) || isDefault(typeName) {
			return text
		}
		return typeName + "(" + text + ")"
	}
	return typeName + "{" + strings.Join(p.elements(n, true), ", ") + "}"
}

// isDefault reports whether a literal has a type by itself.
func isDefault(typeName string) bool {
	return typeName == "int" || typeName == "string" || typeName == "bool"
}

// elements writes the parts of a composite literal.
func (p *printer) elements(n *node, inBraces bool) (written []string) {
	for i, part := range n.parts {
		switch {
		case n.form == structForm:
			field, _ := n.typ.FieldByName(part.field)
			written = append(written, part.field+": "+p.expression(part, field.Type))
		case n.form == mapForm && i%2 == 0:
			written = append(written, p.expression(part, n.typ.Key())+": ")
		default:
			text := p.expression(part, n.typ.Elem())
			if name := p.real.nameOf(n.typ.Elem()); inBraces && strings.HasPrefix(text, name+"{") {
				text = text[len(name):]
			}
			if n.form == mapForm {
				written[i/2] += text
			} else {
				written = append(written, text)
			}
		}
	}
	return written
}

func (p *printer) function(n *node) string {
	var parameters, results []reflect.Type
	for i := 0; i < n.typ.NumIn(); i++ {
		parameters = append(parameters, n.typ.In(i))
	}
	var values []string
	for i, part := range n.parts {
		results, values = append(results, n.typ.Out(i)), append(values, p.expression(part, n.typ.Out(i)))
	}
	head := p.real.nameOf(reflect.FuncOf(parameters, results, n.typ.IsVariadic()))
	if len(values) == 0 {
		return head + " {}"
	}
	return head + " { return " + strings.Join(values, ", ") + " }"
}

// write returns a value as source text. It is not whole if a part is left out, as "...".
func (v *version) write(value reflect.Value, depth int) (text string, isWhole bool) {
	switch kind := value.Kind(); {
	case kind == reflect.String:
		return strconv.Quote(value.String()), true
	case kind == reflect.Bool:
		return strconv.FormatBool(value.Bool()), true
	case value.CanInt():
		return strconv.FormatInt(value.Int(), 10), true
	case value.CanUint():
		return strconv.FormatUint(value.Uint(), 10), true
	case value.CanFloat():
		return strconv.FormatFloat(value.Float(), 'g', -1, value.Type().Bits()), true
	case isKind(value.Type(), reflect.Slice, reflect.Map) && value.IsNil():
		return v.nameOf(value.Type()) + "(nil)", true
	case isBytes(value.Type()):
		return v.nameOf(value.Type()) + "(" + strconv.Quote(string(value.Bytes())) + ")", true
	case (kind == reflect.Pointer || kind == reflect.Interface) && value.IsNil():
		return "nil", true
	case value.Type() == errorType:
		return "an error", false
	case kind == reflect.Interface:
		text, isWhole = v.write(value.Elem(), depth)
		if name := v.nameOf(value.Elem().Type()); isBasic(value.Elem().Type()) && !isDefault(name) {
			text = name + "(" + text + ")"
		}
		return text, isWhole
	case kind == reflect.Pointer:
		return "&" + v.nameOf(value.Type().Elem()) + "{...}", false
	case depth == 0 || kind != reflect.Slice && kind != reflect.Array && kind != reflect.Map || value.Len() > longestValue:
		return v.nameOf(value.Type()) + "{...}", false
	}
	var parts []string
	isWhole = true
	add := func(key string, element reflect.Value) {
		part, ok := v.write(element, depth-1)
		parts, isWhole = append(parts, key+part), isWhole && ok
	}
	if value.Kind() == reflect.Map {
		names, keys := v.sortedKeys(value)
		for _, name := range names {
			add(name+": ", value.MapIndex(keys[name]))
		}
	} else {
		for i := 0; i < value.Len(); i++ {
			add("", value.Index(i))
		}
	}
	return v.nameOf(value.Type()) + "{" + strings.Join(parts, ", ") + "}", isWhole
}
