package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumbline-dev/plumbline/internal/mutant"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var term = regexp.MustCompile(`(?s)^(\w+)([=~])(.*)$`)

// has takes terms of the forms key=value and key~regexp. A list's values are
// joined by commas. The list "report" is the report itself.
func has(ts *testscript.TestScript, neg bool, args []string) {
	type object = map[string]json.RawMessage
	var whole object
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &whole))
	items := []object{whole}
	if args[0] != "report" {
		items = nil
		ts.Check(json.Unmarshal(whole[args[0]], &items))
	}
	for _, item := range items {
		meets := true
		for _, arg := range args[1:] {
			parts := term.FindStringSubmatch(arg)
			raw, ok := item[parts[1]]
			if !ok {
				ts.Fatalf("%s have no field %s", args[0], parts[1])
			}
			value, list := string(raw), []string{}
			if json.Unmarshal(raw, &list) == nil && value != "null" {
				value = strings.Join(list, ",")
			} else {
				_ = json.Unmarshal(raw, &value) // anything but a string stays as it is written
			}
			meets = meets && (parts[2] == "=" && value == parts[3] || parts[2] == "~" && regexp.MustCompile(parts[3]).MatchString(value))
		}
		if meets && neg {
			ts.Fatalf("this matches: %s", item)
		} else if meets {
			return
		}
	}
	if !neg {
		ts.Fatalf("nothing matches")
	}
}

// oracle takes the current folder for the report's root, and tests in a copy of it.
func oracle(ts *testscript.TestScript, _ bool, flags []string) {
	var r report.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &r))
	tree := filepath.Join(ts.Getenv("OUT"), "oracle")
	passes := func(edits []mutant.Edit) bool {
		ts.Check(os.RemoveAll(tree))
		ts.Check(os.CopyFS(tree, os.DirFS(ts.MkAbs("."))))
		if len(edits) > 0 {
			ts.Check(os.WriteFile(filepath.Join(tree, edits[0].File), mutant.Apply([]byte(ts.ReadFile(edits[0].File)), edits), 0o644))
		}
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
		defer cancel()
		// No script gives the oracle a mutant that grows, but the cap costs nothing.
		cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", `ulimit -d 4000000; exec go test -vet=off -count=1 -timeout=1m "$@" ./...`, "sh"}, flags...)...)
		cmd.Dir, cmd.Env = tree, append(os.Environ(), "GOFLAGS="+ts.Getenv("GOFLAGS"), "GOPROXY=off", "OUT="+ts.Getenv("OUT"))
		out, err := cmd.CombinedOutput()
		if strings.Contains(string(out), "[build failed]") || strings.Contains(string(out), "[setup failed]") {
			ts.Fatalf("%v does not compile:\n%s", edits, out)
		}
		return err == nil
	}
	if !passes(nil) {
		ts.Fatalf("the unchanged tree is red")
	}
	var checked int
	var wrong []string
	for _, m := range r.Mutants {
		if m.Status.Detected() || m.Status.Missed() {
			if checked++; passes(m.Edits) != m.Status.Missed() {
				wrong = append(wrong, fmt.Sprintf("%s:%d: %q for %q is not %s", m.File, m.Line, m.Replacement, m.Original, m.Status))
			}
		}
	}
	if checked == 0 || len(wrong) > 0 {
		ts.Fatalf("of %d verdicts, go test disagrees with:\n%s", checked, strings.Join(wrong, "\n"))
	}
}
