package writer

import (
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"go/version"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/typed"
)

// A body collects the statements of one check. They are not indented.
type body struct {
	*check
	*home
	t        string // the name of the test's handle
	row      string // that of the variable which has the inputs; or "" if they are written out
	lines    []string
	declares bool // it has a variable outside any if, so it cannot share a block with another
	hasErr   bool
}

func (c *check) render(h *home, t, row string) *body {
	b := &body{check: c, home: h, t: t, row: row}
	for _, s := range c.setUp {
		b.addStep(s)
	}
	assert := either(h.assert != "", b.withLibrary, b.withTesting)
	if c.main != nil {
		b.check = new(*c.main)
		b.inputs = c.inputs
		assert()
	}
	b.check = c
	assert()
	return b
}

func (b *body) text() string { return strings.Join(b.lines, "\n") + "\n" }

func (b *body) use(in input) string {
	return either(b.row == "" || in.shared, in.text, b.row+"."+in.name)
}

// fill puts the inputs in place of their marks.
func (b *body) fill(text string) string {
	for i, in := range b.inputs {
		text = strings.ReplaceAll(text, mark(i), b.use(in))
	}
	return text
}

func (b *body) add(format string, args ...any) {
	b.lines = append(b.lines, b.fill(fmt.Sprintf(format, args...)))
}

func (b *body) declare(statement string) {
	left, _, _ := strings.Cut(statement, " := ")
	if b.hasErr && strings.TrimLeft(left, "_, ") == "err" {
		statement = strings.Replace(statement, " := ", " = ", 1)
	}
	b.declares, b.hasErr = true, b.hasErr || strings.HasSuffix(left, "err")
	b.add("%s", statement)
}

// addIf adds an if statement. What it declares goes before it, if a literal would be taken for its block.
func (b *body) addIf(init, condition, then string) {
	_, err := parser.ParseExpr(b.fill("func() { if " + init + "; true {} }"))
	if init != "" && err == nil {
		condition = init + "; " + condition
	} else if init != "" {
		b.declare(init)
	}
	b.add("if %s {\n\t%s\n}", condition, then)
}

func (b *body) addStep(s step) {
	switch left, _, _ := strings.Cut(s.text, " := "); {
	case !s.mayFail:
		b.declare(s.text)
	case b.require != "" && left == "err":
		b.add("%s(%s, %s)", b.member(b.require, "NoError"), b.t, strings.TrimPrefix(s.text, "err := "))
	case b.require != "":
		b.declare(s.text)
		b.add("%s(%s, err)", b.member(b.require, "NoError"), b.t)
	case strings.TrimLeft(left, "_, ") == "err":
		b.addIf(s.text, "err != nil", b.t+".Fatal(err)")
	default:
		b.declare(s.text)
		b.addIf("", "err != nil", b.t+".Fatal(err)")
	}
}

func verbFor(t types.Type) string {
	isBytes := typed.Is[*types.Slice](t) && types.Identical(typed.ElementOf(t), types.Typ[types.Byte])
	return either(isBytes || typed.IsBasic(t, types.IsString), "%q", "%v")
}

// report returns the call that fails the test. Its message is the label, and then a format.
func (b *body) report(format string, args ...string) string {
	label, before := "", []string{}
	for i, part := range strings.Split(either(b.row == "", b.label, b.longLabel), "\x00") {
		if n, _ := strconv.Atoi(part); i%2 == 0 { // every other part is the number of an input
			label += strings.ReplaceAll(part, "%", "%%")
		} else if in := b.inputs[n]; b.use(in) != in.text || strings.ContainsAny(in.text, "%\\`") {
			label, before = label+verbFor(in.typ), append(before, b.use(in))
		} else {
			label += in.text
		}
	}
	args = append(before, args...)
	message := strconv.Quote(label + format)
	if strings.Contains(label, `"`) && strconv.CanBackquote(label+format) {
		message = "`" + label + format + "`"
	}
	if len(args) == 0 && !strings.Contains(label, "%") {
		return fmt.Sprintf("%s.Error(%s)", b.t, message)
	}
	return fmt.Sprintf("%s.Errorf(%s)", b.t, strings.Join(append([]string{message}, args...), ", "))
}

func (b *body) withTesting() {
	init, got, want := b.init, b.value, b.use(b.want)
	if b.relation == panics {
		b.declares = true
		b.add("defer func() {\nif recover() == nil {\n%s\n}\n}()\n%s", b.report(" did not panic"), got)
		return
	}
	_, err := parser.ParseExpr(b.fill("func() { if " + got + " {} }"))
	isFact := (want == "true" || want == "false") && b.relation == equals
	if !token.IsIdentifier(got) && (!isFact && b.relation != isNotNil || err != nil) {
		got = either(b.relation >= succeeds, "err", "got")
		init = got + " := " + b.value
	}
	differs := func(condition string) {
		verb := verbFor(b.want.typ)
		if _, err := strconv.ParseFloat(want, 64); err == nil {
			b.addIf(init, condition, b.report(" = %v, want "+want, got))
		} else {
			b.addIf(init, condition, b.report(" = "+verb+", want "+verb, got, want))
		}
	}
	switch b.relation {
	case equals:
		if isFact {
			b.addIf(init, either(want == "true", "!", "")+got, b.report(fmt.Sprintf(" = %t, want %s", want != "true", want)))
		} else {
			differs(got + " != " + want)
		}
	case deeplyEquals:
		if b.row == "" && strings.HasPrefix(init, "got := ") {
			init, want = "got, want := "+strings.TrimPrefix(init, "got := ")+", "+want, "want"
		} else if b.row == "" {
			b.declare("want := " + want)
			want = "want"
		}
		differs(fmt.Sprintf("!%s(%s, %s)", b.member("reflect", "DeepEqual"), got, want))
	case isNear:
		distance := strings.Replace(got+"-"+want, "--", "+", 1)
		if b.want.typ != types.Typ[types.Float64] {
			distance = "float64(" + distance + ")"
		}
		differs(fmt.Sprintf("%s(%s) > %s", b.member("math", "Abs"), distance, b.tolerance))
	case isEmpty:
		b.addIf(init, "len("+got+") != 0", b.report(" = %v, want it empty", got))
	case isNil:
		b.addIf(init, got+" != nil", b.report(" is not nil"))
	case isNotNil:
		b.addIf(init, got+" == nil", b.report(" is nil"))
	case succeeds:
		b.addIf(init, got+" != nil", b.report(" failed: %v", got))
	case fails:
		b.addIf(init, got+" == nil", b.report(" succeeded, want an error"))
	case failsWith:
		condition := got + " != " + want
		if b.goLine == "" || version.Compare("go"+b.goLine, "go1.13") >= 0 {
			condition = fmt.Sprintf("!%s(%s, %s)", b.member("errors", "Is"), got, want)
		}
		b.addIf(init, condition, b.report(" error = %v, want %v", got, want))
	}
}

// libraryNames has testify's function for each relation.
var libraryNames = map[relation]string{
	equals: "Equal", deeplyEquals: "Equal", isNear: "InDelta", isEmpty: "Empty", isNil: "Nil", isNotNil: "NotNil",
	succeeds: "NoError", fails: "Error", failsWith: "ErrorIs", panics: "Panics",
}

func (b *body) withLibrary() {
	if b.init != "" {
		b.declare(b.init)
	}
	name, args, want := libraryNames[b.relation], b.value, b.use(b.want)
	switch b.relation {
	case equals, deeplyEquals:
		if want == "true" || want == "false" {
			name = capital(want)
			break
		} else if want == b.want.text && b.relation == equals && !hasTypeAlone(b.want) {
			want = b.typeName(b.want.typ) + "(" + want + ")"
		}
		args = want + ", " + args
	case isNear:
		args = want + ", " + args + ", " + b.tolerance
	case failsWith:
		args += ", " + want
	case panics:
		args = "func() { " + args + " }"
	}
	b.add("%s(%s, %s)", b.member(b.assert, name), b.t, args)
}

// hasTypeAlone reports whether a value of a basic type has that type where nothing converts it.
func hasTypeAlone(in input) bool {
	if _, err := strconv.ParseFloat(in.text, 64); err != nil {
		return in.text[0] != '"' || in.typ == types.Typ[types.String]
	}
	return in.typ == types.Typ[either(strings.ContainsAny(in.text, ".e"), types.Float64, types.Int)]
}
