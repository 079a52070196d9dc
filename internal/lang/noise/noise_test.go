package noise

import "testing"

var usual = []Patterns{{Logging, "log.* *Logger.*"}, {Wording, "*.Fatal*"}}

func TestTheLastMatchingRuleDecides(t *testing.T) {
	rules := Rules(usual, []string{"trace.*", "!log.Audit"})
	for call, want := range map[string]string{
		"log.Print": Logging, "a.myLogger.Info": Logging, "log.Fatalf": Wording, "trace.Span": Configured,
		"log.Audit": "", "catalog.Add": "", "logs": "",
	} {
		if got := rules.KindOfCall(call); got != want {
			t.Errorf("%s is %q, want %q", call, got, want)
		}
	}
}

func TestARuleKnowsItsSourceAndItsForm(t *testing.T) {
	rules := Rules(usual, []string{"!*.x"})
	for i, want := range []struct{ own, wildcard bool }{{false, false}, {false, true}, {false, true}, {true, true}} {
		if r := rules[i]; r.Own != want.own || r.Wildcard() != want.wildcard {
			t.Errorf("%s: own %t, wildcard %t; want %+v", r.Pattern, r.Own, r.Wildcard(), want)
		}
	}
}

func TestOneRealCallMakesAllReal(t *testing.T) {
	for _, c := range []struct {
		calls []string
		want  string
	}{{nil, ""}, {[]string{"log.Print", "t.Fatal"}, Logging}, {[]string{"log.Print", "save"}, ""}} {
		if got := All(c.calls, Rules(usual, nil).KindOfCall); got != c.want {
			t.Errorf("%q are %q, want %q", c.calls, got, c.want)
		}
	}
}
