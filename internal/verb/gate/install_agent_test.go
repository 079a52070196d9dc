package gate

import (
	"strings"
	"testing"

	"github.com/tidwall/pretty"
)

func TestTheStopHookIsAddedAndRemovedAndAllElseIsKept(t *testing.T) {
	ours, theirs := string(pretty.Ugly([]byte(`{"hooks": [`+stopHook(0)+`]}`))), `{"command":"other"}`
	for without, with := range map[string]string{
		`{}`:                        `{"hooks":{"Stop":[` + ours + `]}}`,
		`{"z":{},"hooks":{"A":[]}}`: `{"z":{},"hooks":{"A":[],"Stop":[` + ours + `]}}`,
		`{"hooks":{"Stop":[{"hooks":[` + theirs + `]}]}}`: `{"hooks":{"Stop":[{"hooks":[` + theirs + `]},` + ours + `]}}`,
	} {
		for undo, pair := range map[bool][2]string{false: {without, with}, true: {with, without}} {
			text, changed, err := editSettings([]byte(pair[0]), 0, undo)
			if string(pretty.Ugly(text)) != pair[1] || !changed || err != nil {
				t.Errorf("%s, with undo %v, gives %s: %v", pair[0], undo, text, err)
			}
			if _, changed, err := editSettings(text, 0, undo); changed || err != nil {
				t.Errorf("%s is changed again: %v", text, err)
			}
		}
	}
	text, _, _ := editSettings([]byte(`{"hooks":{"Stop":[{"hooks":[`+theirs+`,{"command":"/bin/`+stopCommand+`"}]}]}}`),
		0, true)
	same(t, string(pretty.Ugly(text)), `{"hooks":{"Stop":[{"hooks":[`+theirs+`]}]}}`)
}

func TestSettingsKeepTheirIndentAndTheirLineEnds(t *testing.T) {
	for old, start := range map[string]string{
		" ":                       "{\n  \"hooks\"",
		"\ufeff{}":                "{\n  \"hooks\"",
		"{\n\"a\": 1}":            "{\n  \"a\": 1,\n",
		"\n{\n\t\"a\": 1}":        "{\n\t\"a\": 1,\n",
		"{\r\n \"a\": 1\r\n}\r\n": "{\r\n \"a\": 1,\r\n",
	} {
		if text, _, err := editSettings([]byte(old), 0, false); !strings.HasPrefix(string(text), start) {
			t.Errorf("%q gives %q: %v", old, text, err)
		}
	}
}

func TestSettingsThatCannotBeReadAreLeftAsTheyAre(t *testing.T) {
	p := newProject(t, "", "")
	for text, why := range map[string]string{
		"\n\n{\n,\n}":                "line 4 is not JSON: *",
		"{":                          "line 1 is not JSON: *",
		"null":                       "it is not an object whose hooks has a list called Stop",
		`{"hooks": {"Stop": "one"}}`: "it is not an object *",
	} {
		p.write(agentSettings, text)
		sameLines(t, usage(InstallAgent(t.Context(), p.options(), 0, false)), agentSettings+": "+why+"; it is left as it is")
		same(t, p.read(agentSettings), text)
	}
	p.sh("rm " + agentSettings + "; mkdir " + agentSettings)
	sameLines(t, describe(must(InstallAgent(t.Context(), p.options(), 0, true))), "problem: *")
}

func TestInstallingTheStopHookSaysWhatItDid(t *testing.T) {
	p := newProject(t, "", "")
	said := func(undo bool) string {
		r := must(InstallAgent(t.Context(), p.options(), 0, undo))
		same(t, r.Command+string(r.Verdict), "gate installpass")
		same(t, r.Checks == nil, true)
		return r.Conclusion
	}
	same(t, said(true), "The gate is not in "+agentSettings+".")
	same(t, said(false), "Wrote a stop hook to "+agentSettings+", to be committed. It needs plumbline on PATH.")
	same(t, said(false)+p.mode(agentSettings), "The gate is in "+agentSettings+" already.-rw-r--r--")
	p.sh("mv " + agentSettings + " real; chmod 600 real; ln -s ../real " + agentSettings)
	same(t, said(true), "Took the gate out of "+agentSettings+".")
	same(t, p.mode("real")+p.read("real"), "-rw-------{}\n")
}

func TestAFolderIsConfiguredByOneAboveIt(t *testing.T) {
	p := newProject(t, "", "")
	same(t, [3]bool{Configured(p.root), Configured(p.path("out")), Configured(t.TempDir())}, [3]bool{true, true, false})
}
