package gate

import (
	"os"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

func TestCannotFail(t *testing.T) {
	for run, want := range map[string]bool{
		"true": true, "make test || true": true, "a && b || :": true, "make; exit 0": true, "echo skipped": true,
		"make &": true, "(make || /bin/true)": true, "exit 0; make": true, "{ make; true; }": true, "echo a\necho b": true,
		"make": false, "true && make": false, "make | true": false, "a || true; b": false, "make\necho done": false,
		"! true":                  false,
		"make || exit 1; echo ok": false, "set -e; make; echo ok": false, "make && echo ok": false, "exit 1": false,
		"((": false,
	} {
		if cannotFail(run) != want {
			t.Errorf("%q: want %v", run, want)
		}
	}
}

func TestOnlyAPlainSuccessCannotFail(t *testing.T) {
	for fact, c := range map[string]struct {
		run  string
		want bool
	}{
		"no command is not a success":          {"", false},
		"nor is an assignment":                 {"out=$(make)", false},
		"nor a loop":                           {"for d in a b; do make; done", false},
		"a success needs no fallback":          {"true || make", true},
		"two successes":                        {"true && echo ok", true},
		"a fallback that can fail":             {"make || make clean", false},
		"exit 0 as a fallback":                 {"make || exit 0", true},
		"another code as a fallback":           {"make || exit 10", false},
		"set +e forgives a line":               {"set +e\nmake\necho done", true},
		"but not the last":                     {"set +e\nmake", false},
		"nor one before it":                    {"make\nset +e\necho done", false},
		"a line fails before exit 0":           {"make\nexit 0", false},
		"a subshell is as strict as its lines": {"(make\ntrue)", false},
		"and so is a block":                    {"{ make\ntrue; }", false},
		"exec ends the shell":                  {"exec make; true", false},
		"a sourced file may":                   {"source env.sh; true", false},
		"also by a dot":                        {". env.sh; true", false},
		"eval may":                             {"eval $x; true", false},
		"a trap may":                           {"trap 'exit 1' ERR; make; true", false},
		"an exit before other commands":        {"if a; then exit 1; else b; fi; true", false},
		"a bare exit":                          {"make || exit; true", false},
		"broken syntax after a success":        {"true; ((", false},
	} {
		if cannotFail(c.run) != c.want {
			t.Errorf("%s: cannotFail(%q) is %v", fact, c.run, !c.want)
		}
	}
}

func TestSeveralLinesStopAtTheFirstThatFails(t *testing.T) {
	keeper := must(proc.NewKeeper())
	defer keeper.Close()
	for fact, c := range map[string]struct {
		run, output string
		code        int
	}{
		"one line goes on":                     {"false; echo a", "a", 0},
		"a pipe hides nothing":                 {"(exit 3) | cat", "", 3},
		"all lines run":                        {"echo a\necho b\necho c", "a b c", 0},
		"a plain failure":                      {"echo a\n(exit 3)\necho b", "a", 3},
		"the start of a chain":                 {"(exit 3) && echo a\necho b", "", 3},
		"a later chain":                        {"echo a\necho b\n(exit 3) && echo c\necho d", "a b", 3},
		"a negation":                           {"! true\necho a", "", 1},
		"a chain within a line is no line":     {"false && echo a; echo b\necho c", "b c", 0},
		"set +e forgives, and keeps the code":  {"set +e\n(exit 3)\necho $?", "3", 0},
		"a here-document is left as it is":     {"cat <<END\na\nb\nEND\necho c", "a b c", 0},
		"broken syntax is the shell's to tell": {"echo a\n(", "a", 2},
	} {
		spec := shellFor(c.run)
		spec.Dir, spec.Env = t.TempDir(), os.Environ()
		result := must(keeper.Run(t.Context(), spec))
		if got := strings.Join(strings.Fields(string(result.Stdout)), " "); got != c.output || result.ExitCode != c.code {
			t.Errorf("%s: got %q, and exit code %d", fact, got, result.ExitCode)
		}
	}
}
