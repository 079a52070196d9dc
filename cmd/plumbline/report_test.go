package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

var term = regexp.MustCompile(`(?s)^(\w+)([=~])(.*)$`)

type object = map[string]json.RawMessage

// matching takes terms of the forms key=value and key~regexp. A list's values
// are joined by commas, and a field that is left out is empty. The list
// "report" is the report itself, and "summary" its summary.
func matching(ts *testscript.TestScript, list string, terms []string) (found []object) {
	var whole object
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &whole))
	items := []object{whole}
	if list == "summary" {
		items = make([]object, 1)
		ts.Check(json.Unmarshal(whole[list], &items[0]))
	} else if list != "report" {
		items = nil
		ts.Check(json.Unmarshal(whole[list], &items))
	}
	for _, item := range items {
		meets := true
		for _, arg := range terms {
			parts := term.FindStringSubmatch(arg)
			raw, ok := item[parts[1]]
			if !ok && !slices.Contains(optional, parts[1]) {
				ts.Fatalf("%s have no field %s", list, parts[1])
			}
			value, values := string(raw), []string{}
			if json.Unmarshal(raw, &values) == nil && value != "null" {
				value = strings.Join(values, ",")
			} else {
				_ = json.Unmarshal(raw, &value) // anything but a string stays as it is written
			}
			meets = meets &&
				(parts[2] == "=" && value == parts[3] || parts[2] == "~" && regexp.MustCompile(parts[3]).MatchString(value))
		}
		if meets {
			found = append(found, item)
		}
	}
	return found
}

// optional lists the fields that are left out when empty. Any other that is missing is a typing mistake.
var optional = []string{"accepted", "by", "claim", "class", "detail", "reviewers", "stage", "counted", "exit_code",
	"failed_at", "file", "input", "log", "message", "mutants", "noise", "reason", "sole", "stubs", "tests", "tried", "witness"}

// has may be given the number of items that must match before the list's name.
func has(ts *testscript.TestScript, neg bool, args []string) {
	want, err := strconv.Atoi(args[0])
	if err == nil {
		args = args[1:]
	}
	switch found := matching(ts, args[0], args[1:]); {
	case neg && len(found) > 0:
		ts.Fatalf("this matches: %s", found[0])
	case !neg && len(found) == 0:
		ts.Fatalf("nothing matches")
	case want > 0 && len(found) != want:
		ts.Fatalf("%d match: %s", len(found), found)
	}
}

func idOf(ts *testscript.TestScript, _ bool, args []string) {
	list := "mutants"
	if args[0] == "findings" {
		list, args = args[0], args[1:]
	}
	found := matching(ts, list, args[1:])
	if len(found) == 0 {
		ts.Fatalf("nothing matches")
	}
	ts.Setenv(args[0], strings.Trim(string(found[0]["id"]), `"`))
}

var perStatus = flag.Int("oracle", 2, "how many mutants of each status a script's oracle tries")

// sample spreads its picks evenly over the mutants of each status.
func sample(all []report.Mutant) (picked []report.Mutant) {
	byStatus := map[mutant.Status][]report.Mutant{}
	for _, m := range all {
		byStatus[m.Status] = append(byStatus[m.Status], m)
	}
	for _, alike := range byStatus {
		n := min(*perStatus, len(alike))
		for i := range n {
			picked = append(picked, alike[i*len(alike)/n])
		}
	}
	return picked
}

// oracle takes the current folder for the report's root, and tests in a copy of it.
func oracle(ts *testscript.TestScript, _ bool, flags []string) {
	var r report.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &r))
	tree, line := filepath.Join(ts.Getenv("OUT"), "oracle"),
		`ulimit -d 4000000; exec go test -vet=off -count=1 -timeout=1m "$@" ./...`
	if len(flags) > 0 && flags[0] == "--" {
		line, flags = `ulimit -d 4000000; PYTHONDONTWRITEBYTECODE=1 exec timeout 1m "$@"`, flags[1:]
	}
	passes := func(edits []mutant.Edit) bool {
		ts.Check(os.RemoveAll(tree))
		ts.Check(os.CopyFS(tree, os.DirFS(ts.MkAbs("."))))
		if len(edits) > 0 {
			ts.Check(os.WriteFile(filepath.Join(tree, edits[0].File),
				mutant.Apply([]byte(ts.ReadFile(edits[0].File)), edits), 0o644))
		}
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
		defer cancel()
		// No script gives the oracle a mutant that grows, but the cap costs nothing.
		cmd := exec.CommandContext(ctx, "sh", append([]string{"-c", line, "sh"}, flags...)...)
		cmd.Dir, cmd.Env = tree, append(os.Environ(), "GOFLAGS="+ts.Getenv("GOFLAGS"), "GOPROXY=off",
			"PATH="+ts.Getenv("PATH"), "OUT="+ts.Getenv("OUT"))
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
	for _, m := range sample(r.Mutants) {
		if m.Status.Detected() || m.Status.Missed() {
			if checked++; passes(m.Edits) != m.Status.Missed() {
				wrong = append(wrong,
					fmt.Sprintf("%s:%d: %q for %q is not %s", m.File, m.Line, m.Replacement, m.Original, m.Status))
			}
		}
	}
	if checked == 0 || len(wrong) > 0 {
		ts.Fatalf("of %d verdicts, the runner disagrees with:\n%s", checked, strings.Join(wrong, "\n"))
	}
}
