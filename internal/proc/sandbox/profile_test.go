package sandbox

import (
	"slices"
	"strings"
	"testing"
)

// addedRules returns a profile's rules beyond those of an empty one, with each parameter's value in its place.
func addedRules(t *testing.T, p Profile) []string {
	t.Helper()
	args := p.Args()
	rules := args[len(args)-1]
	if !strings.HasPrefix(rules, baseRules) || args[len(args)-2] != "-p" {
		t.Fatalf("the arguments do not end in a profile: %q", args)
	}
	if strings.Contains(rules, networkRules) == p.Policy.Provisioned {
		t.Errorf("connections must be confined unless the policy is provisioned:\n%s", rules)
	}
	if strings.Count(rules, "(") != strings.Count(rules, ")") ||
		strings.Count(rules, "(deny ") != strings.Count(rules, forbid) {
		t.Errorf("a bracket is open, or a denial does not kill:\n%s", rules)
	}
	rules = strings.NewReplacer(baseRules, "", networkRules, "", " "+forbid, "").Replace(rules)
	for pair := range slices.Chunk(args[:len(args)-2], 2) {
		name, value, _ := strings.Cut(pair[1], "=")
		rules = strings.ReplaceAll(rules, `(param "`+name+`")`, value)
	}
	return strings.FieldsFunc(rules, func(r rune) bool { return r == '\n' })
}

func TestAProfileAllowsWhatItsPolicyDoes(t *testing.T) {
	const (
		closed80   = `(deny network-outbound (remote tcp "localhost:80"))`
		closed5432 = `(deny network-outbound (remote tcp "localhost:5432"))`
		open5432   = `(allow network-outbound (remote ip "*:5432"))`
	)
	reaching := func(servers ...string) Policy { return Policy{Connect: servers} }
	for name, c := range map[string]struct {
		policy Policy
		want   []string
	}{
		"no server that was there before": {Policy{}, []string{closed80, closed5432}},
		"its folders, and sockets there": {Policy{Write: []string{"/copy", "", "relative"}}, []string{
			"(allow file-write* (subpath /copy))", "(allow network-outbound (remote unix-socket (subpath /copy)))",
			closed80, closed5432,
		}},
		"any server if provisioned": {
			Policy{Write: []string{"/copy"}, Provisioned: true}, []string{"(allow file-write* (subpath /copy))"},
		},
		"a socket": {reaching("/run/pg"), []string{
			"(allow network-outbound (remote unix-socket (subpath /run/pg)))", closed80, closed5432,
		}},
		"a local port":                   {reaching("localhost:5432"), []string{closed80}},
		"local ports by address":         {reaching("127.0.0.1:80", "[::1]:5432"), nil},
		"every local port":               {reaching("localhost:*"), nil},
		"a remote port, but not its own": {reaching("db:5432"), []string{open5432, closed80, closed5432}},
		"a port on any host":             {reaching("*:5432"), []string{open5432, closed80}},
		"not all hosts for one":          {reaching("db:*"), []string{closed80, closed5432}},
		"nothing for what is no address": {
			reaching("@bus", "@bus:80", "db", "db:0", "db:70000", `db:1"))(allow default`), []string{closed80, closed5432},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := addedRules(t, Profile{Policy: c.policy, Listening: []uint16{5432, 80, 5432}})
			if !slices.Equal(got, c.want) {
				t.Errorf("got  %q\nwant %q", got, c.want)
			}
		})
	}
}

func TestAPathIsNeverPartOfAProfilesCode(t *testing.T) {
	const odd = "/a \"))(allow default) \\ é=\n;"
	args := Profile{Policy: Policy{Write: []string{odd}, Connect: []string{odd + "s"}}, Tag: "run-1"}.Args()
	want := []string{"-D", "TAG=run-1", "-D", "PATH_1=" + odd, "-D", "PATH_2=" + odd + "s", "-p"}
	if !slices.Equal(args[:len(args)-1], want) || strings.Contains(args[len(args)-1], "é") {
		t.Errorf("got %q", args)
	}
}

func TestALoggedDenialIsExplained(t *testing.T) {
	for message, want := range map[string]Access{
		"Sandbox: rm(42) deny(1) file-write-unlink /Users/kim/my notes\ntag":         {Delete, "/Users/kim/my notes"},
		"1 duplicate report for Sandbox: a (b)(7) deny(1) file-write-create /x\ntag": {Create, "/x"},
		"Sandbox: nc(42) deny(1) network-outbound remote:*:5432\ntag":                {Connect, "localhost:5432"},
		"Sandbox: nc(42) deny(1) network-outbound remote:*:443\ntag":                 {Connect, "*:443"},
		"Sandbox: nc(42) deny(1) network-outbound /private/var/run/pg\ntag":          {Connect, "/private/var/run/pg"},
		"Sandbox: sh(42) deny(1) signal others [Mail] signum:15\ntag": {
			Signal, "a process that it did not start",
		},
		"Sandbox: sh(42) deny file-write-mount /x\ntag": {Other, "use file-write-mount /x"},
		"some new form\ntag":                            Unnamed,
	} {
		if got := (Profile{Listening: []uint16{5432}}).Explain(message); got != want {
			t.Errorf("%q: got %+v, want %+v", message, got, want)
		}
	}
}
