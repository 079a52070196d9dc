package gotest

import (
	"reflect"
	"strings"
	"testing"
)

func TestEachFlagGoesToWhoeverNeedsIt(t *testing.T) {
	for goflags, want := range map[string]Flags{
		"":                      {},
		"-run=A --skip=B":       {Filter: Filter{Run: "A", Skip: "B"}},
		"-mod=vendor":           {Build: []string{"-mod=vendor"}},
		"-tags=a,b":             {Build: []string{"-tags=a,b"}, Tags: "a,b"},
		"-race":                 {Build: []string{"-race"}, Race: true},
		"-race=false":           {Build: []string{"-race=false"}},
		`'-ldflags=-X a.b=c'`:   {Build: []string{`'-ldflags=-X a.b=c'`}, LDFlags: "-X a.b=c"},
		`"-gcflags=all=-N -l"`:  {Build: []string{`"-gcflags=all=-N -l"`}, GCFlags: "all=-N -l"},
		"-overlay=o.json":       {Build: []string{"-overlay=o.json"}, Overlay: true},
		"-exec=sudo":            {Build: []string{"-exec=sudo"}, Exec: true},
		"-overlay=":             {Build: []string{"-overlay="}},
		`'`:                     {Build: []string{`'`}},
		"--short -cpu=1,2 -v":   {Test: []string{"-test.short", "-test.cpu=1,2", "-test.v"}},
		"-parallel=1 -fullpath": {Test: []string{"-test.parallel=1", "-test.fullpath"}},
		"-bench=Fee":            {Test: []string{"-test.bench=Fee", "-test.benchtime=1x"}},
		"-vet=off":              {Vet: "off"},
		"-test.count=2":         {Test: []string{"-test.count=2"}},
	} {
		if want.Timeout = "10m0s"; !reflect.DeepEqual(ParseFlags(goflags), want) {
			t.Errorf("%s:\ngot  %+v\nwant %+v", goflags, ParseFlags(goflags), want)
		}
	}
	if got := ParseFlags("-test.timeout=1m"); !reflect.DeepEqual(got, Flags{Timeout: "1m"}) {
		t.Errorf("got %+v", got)
	}
}

func TestFlagsThatAskForReportsOrAnotherKindOfRunAreDropped(t *testing.T) {
	for flag := range strings.FieldsSeq(
		`-cover -covermode=set -coverpkg=all -coverprofile=c -json -x -n -a -work -shuffle=on -failfast
		-cpuprofile=p -memprofile=p -blockprofile=p -mutexprofile=p -trace=t -benchtime=1s -fuzz=F -list=. -o=out -outputdir=d`) {
		if got := ParseFlags(flag); !reflect.DeepEqual(got, ParseFlags("")) {
			t.Errorf("%s gave %+v", flag, got)
		}
	}
}
