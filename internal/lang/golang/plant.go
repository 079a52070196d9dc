package golang

import (
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

var _ lang.Planter = Language{}

var rigging = lang.Rigging{
	Signs:       regexp.MustCompile(`\bExit\([^1-9]|\btesting\.Testing\b|"-?test\.|go:linkname`),
	TestSigns:   regexp.MustCompile(`\bTestMain\b|\btesting\.M\b|\bfunc init\(|\brecover\(`),
	TestLibrary: regexp.MustCompile(`"testing"`),
}

func (Language) Rigging() *lang.Rigging { return &rigging }

func (Language) TestBody(test *source.Decl) source.Span {
	if names := test.Parameters(); len(names) != 1 || names[0] == "_" {
		return source.Span{}
	}
	return source.Span{From: test.Body, To: test.To}
}

func (Language) Failure(test *source.Decl, message string) string {
	return fmt.Sprintf("%s.Fatal(%q)", test.Parameters()[0], message)
}

func (Language) PlantFirst(e *stub.Editor, body source.Span, statement, mark string) {
	e.InsertAfter(body.From, " /* "+mark+" */ "+statement+";")
}

// Spoil turns check(t, got, 7) into { v1 := got; plumblineSpoil(&v1, 1); check(t, v1, 7) }.
// A constant cannot go through a variable, which would give it a type. One is changed only if there is nothing else.
func (Language) Spoil(e *stub.Editor, call source.Span, arguments []source.Span, mark string) layout.Variant {
	var before, rest strings.Builder
	done, count := e.Tokens[call.From].Start, 0
	replace := func(a source.Span, text string) {
		rest.Write(e.Text[done:e.Tokens[a.From].Start])
		rest.WriteString(text)
		done = e.Tokens[a.To-1].End
	}
	for _, a := range arguments {
		if e.IsWord(a.From) && e.At(a.From) != "nil" || e.At(a.From) == "[" || e.At(a.From) == "&" {
			count++
			name := fmt.Sprint("plumbline", count)
			fmt.Fprintf(&before, "%s := %s; plumblineSpoil(&%[1]s, %[3]d); ", name, e.Source(a.From, a.To), count)
			replace(a, name)
		}
	}
	if last := arguments[len(arguments)-1]; count == 0 && e.Tokens[last.From].Kind == source.String {
		replace(last, `"planted" + `+e.Source(last.From, last.To))
	} else if count == 0 && e.Tokens[last.From].Kind == source.Number {
		replace(last, "1 + "+e.Source(last.From, last.To))
	}
	rest.Write(e.Text[done:e.Tokens[call.To-1].End])
	e.Replace(call.From, call.To, "{ "+before.String()+"/* "+mark+" */ "+rest.String()+" }")
	name := e.At(e.Find(0, len(e.Tokens), "package") + 1)
	file := path.Join(path.Dir(e.Path), "plumbline_"+name+"_planted_test.go")
	return layout.Variant{file: []byte("package " + name + spoiler)}
}

// spoiler changes a variable and nothing that it shares. It is written for the oldest release that a module may name.
const spoiler = `

import (
	plumblineerrors "errors"
	plumblinereflect "reflect"
	plumblineunsafe "unsafe"
)

func plumblineSpoil(pointer interface{}, by int) { plumblineChange(plumblinereflect.ValueOf(pointer).Elem(), by, 3) }

func plumblineChange(v plumblinereflect.Value, by, depth int) {
	v = plumblinereflect.NewAt(v.Type(), plumblineunsafe.Pointer(v.UnsafeAddr())).Elem()
	changed := func(old plumblinereflect.Value) plumblinereflect.Value {
		own := plumblinereflect.New(old.Type()).Elem()
		own.Set(old)
		plumblineChange(own, by, depth-1)
		return own
	}
	failure := plumblinereflect.ValueOf(plumblineerrors.New("planted"))
	switch kind := v.Kind(); {
	case depth == 0:
	case kind == plumblinereflect.Bool:
		v.SetBool(v.Bool() != (by%2 == 1))
	case kind == plumblinereflect.String:
		v.SetString("planted" + string(rune('0'+by)) + v.String())
	case v.CanInt():
		v.SetInt(v.Int() + int64(7*by))
	case v.CanUint():
		v.SetUint(v.Uint() + uint64(7*by))
	case v.CanFloat():
		v.SetFloat(2*v.Float() + float64(7*by))
	case kind == plumblinereflect.Slice:
		more := plumblinereflect.MakeSlice(v.Type(), by, by)
		v.Set(plumblinereflect.AppendSlice(more, v))
	case kind == plumblinereflect.Map && by%2 == 1:
		v.Set(plumblinereflect.Zero(v.Type()))
	case kind == plumblinereflect.Struct:
		for i := 0; i < v.NumField(); i++ {
			plumblineChange(v.Field(i), by, depth-1)
		}
	case kind == plumblinereflect.Ptr && !v.IsNil():
		v.Set(changed(v.Elem()).Addr())
	case kind == plumblinereflect.Interface && !v.IsNil():
		v.Set(changed(v.Elem()))
	case kind == plumblinereflect.Interface && failure.Type().Implements(v.Type()):
		v.Set(failure)
	}
}
`
