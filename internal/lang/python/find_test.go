package python_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/interpreted"
)

const latin1 = "# coding: latin-1\r\n"

// editCases gives each file as its mutants leave it. They are the same in every version of Python.
var editCases = []struct {
	text    string
	want    []string
	printed []int
}{
	{text: "\ufeff" + `f"é{{a+b}}{{{a+b}}}"`, want: []string{"\ufeff" + `f"é{{a+b}}{{{a-b}}}"`}},
	{text: `f"{a!r:>{b+c}}"`, want: []string{`f"{a!r:>{b-c}}"`}},
	{text: `f"{a!=b}{d['}:']}"`, want: []string{`f"{a==b}{d['}:']}"`}},
	{text: `f'{a=="b"}'`, want: []string{`f'{a!="b"}'`, `f'{a=="b-mutated"}'`}},
	{text: `f"{not {a}}"`, want: []string{`f"{ {a}}"`}},
	{text: `f"{f'{a+b}'}"`, want: []string{`f"{f'{a-b}'}"`}},
	{text: `f"\N{BULLET}" rf"\N{a+b}"`, want: []string{`f"\N{BULLET}" rf"\N{a-b}"`}},
	{
		text: "('{a+b}' # f'{a+b}'\r\n f'''大\r\n{a\r\n+b}''')",
		want: []string{"('{a+b}' # f'{a+b}'\r\n f'''大\r\n{a\r\n-b}''')"},
	},
	{text: `f"{a=}"`},
	{text: `f.__doc__ = """Adds two numbers."""`},
	{text: `f"{(a+b) = :{c+d}} {a,a+b=}"`, want: []string{`f"{(a+b) = :{c-d}} {a,a+b=}"`}, printed: []int{1}},
	// An edit's text is ASCII in a file that is not UTF-8. A raw string cannot be written so.
	{text: latin1 + "'\xe9'; f'\xe9{a+b}'", want: []string{latin1 + "'\xe9'; f'\xe9{a-b}'"}},
	{text: latin1 + "not '\xe9'", want: []string{latin1 + `'\xe9'`}},
	{text: latin1 + "not r'\xe9'"},
}

func TestEditsLandOnTheirExpressions(t *testing.T) {
	enginetest.Needs(t, "python3")
	dir := t.TempDir()
	err := os.CopyFS(dir, os.DirFS("find"))
	var files []string
	for i, c := range editCases {
		files = append(files, filepath.Join(dir, strconv.Itoa(i)+".py"))
		err = errors.Join(err, os.WriteFile(files[i], []byte(c.text), 0o600))
	}
	err = errors.Join(err, interpreted.WriteJSON(filepath.Join(dir, "exchange"), map[string][]string{"files": files}))
	var answer struct {
		Files []struct {
			Unread  string
			Printed []int
			Mutants []struct {
				Start, End int
				Text       string
			}
		}
	}
	output := enginetest.Sh(t, dir, "PLUMBLINE_FIND=exchange PYTHONPATH=. python3 -c pass && cat exchange")
	if err := errors.Join(err, json.Unmarshal([]byte(output), &answer)); err != nil {
		t.Fatal(err)
	}
	for i, c := range editCases {
		found := answer.Files[i]
		var got []string
		for _, m := range found.Mutants {
			got = append(got, c.text[:m.Start]+m.Text+c.text[m.End:])
		}
		if found.Unread != "" || !slices.Equal(got, c.want) || !slices.Equal(found.Printed, c.printed) {
			t.Errorf("%s: got %q, printed in %v %s; want %q", c.text, got, found.Printed, found.Unread, c.want)
		}
	}
}
