package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// pinWitnesses adds a Go test to the file that it is given, for each witness in the last report.
// The test holds the call to the result that the witness gives for the real code.
func pinWitnesses(ts *testscript.TestScript, _ bool, args []string) {
	var r report.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &r))
	text := ts.ReadFile(args[0])
	for _, m := range r.Mutants {
		if m.Witness == nil {
			continue
		}
		const head = "func() {"
		parsed, err := parser.ParseExpr(head + m.Witness.Call + "}")
		ts.Check(err)
		statements := parsed.(*ast.FuncLit).Body.List
		last := int(statements[len(statements)-1].Pos()) - 1 - len(head)
		setUp, value := m.Witness.Call[:last], m.Witness.Call[last:]
		check := fmt.Sprintf("if got := (%s); fmt.Sprint(got) != fmt.Sprint(%s) { t.Fatal(got) }", value, m.Witness.Got)
		if strings.HasPrefix(m.Witness.Got, mutant.Panics) {
			check = "defer func() { if recover() == nil { t.Fatal() } }(); " + value
		}
		text += fmt.Sprintf("\nfunc TestWitness%s(t *testing.T) { %s%s }\n", m.ID, setUp, check)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}
