package lang

import (
	"bytes"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/stub"
)

// traps has the statements that make a call fail. None makes the code after it look unreachable to a type checker.
var traps = map[source.Language]struct{ abort, throw string }{
	source.Go:     {`func() { go panic("reached"); select {} }();`, `panic("reached");`},
	source.Python: {`__import__("os")._exit(97);`, `raise BaseException("reached");`},
	source.Script: {
		`Function("process.kill(process.pid, 'SIGKILL')")();`, `if (Date.name) { throw new Error("reached"); }`,
	},
}

// CanTrap reports whether [Trap] takes a declaration.
func CanTrap(d *source.Decl) bool {
	opening := d.File.At(d.Body)
	return d.Func && d.Body > 0 && (opening == "{" || opening == ":") && d.Body+1 < len(d.File.Tokens)
}

// Trap returns a file in which a call of any of some functions fails. With abort it ends the process, so that no
// handler can hide it; without, the process's other tests still run.
func Trap(f *source.File, functions []*source.Decl, abort bool) []byte {
	statement, editor := traps[f.Language].throw, stub.Edit(f)
	if abort {
		statement = traps[f.Language].abort
	}
	for _, d := range functions {
		last, text := d.Body, statement
		if f.At(last) == ":" { // it gets a line of its own, after any docstring
			if f.Tokens[last+1].Kind == source.String && last+2 < d.To && f.Tokens[last+2].Line > f.Tokens[last+1].EndLine {
				last++
			}
			if next := f.Tokens[last+1]; next.Line > f.Tokens[last].EndLine {
				text = string(f.Text[bytes.LastIndexByte(f.Text[:next.Start], '\n'):next.Start]) + statement
			}
		}
		editor.InsertAfter(last, text)
	}
	return editor.Bytes()
}
