package gotest

import (
	"regexp"
	"strings"
)

// Flags is GOFLAGS, sorted by who needs what.
type Flags struct {
	Build   []string // still fit for GOFLAGS when listing and building
	Test    []string // for the test binary
	Filter  Filter
	Timeout string // of the whole test binary
	Race    bool
	Tags    string
	Vet     string
	LDFlags string
	GCFlags string
	Overlay bool
	Exec    bool
}

// goflagsField matches one flag, which may stand in quotes as a whole.
var goflagsField = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// ParseFlags reads the value of GOFLAGS. It drops the flags that only ask for
// reports, and -shuffle, since a verdict needs an order that can be repeated.
func ParseFlags(goflags string) Flags {
	f := Flags{Timeout: "10m0s"}
	for _, field := range goflagsField.FindAllString(goflags, -1) {
		flag := field
		if len(flag) > 1 && (flag[0] == '\'' || flag[0] == '"') {
			flag = flag[1 : len(flag)-1]
		}
		flag = strings.TrimPrefix(strings.TrimLeft(flag, "-"), "test.")
		name, value, _ := strings.Cut(flag, "=")
		switch name {
		case "run":
			f.Filter.Run = value
		case "skip":
			f.Filter.Skip = value
		case "vet":
			f.Vet = value
		case "timeout":
			f.Timeout = value
		case "short", "cpu", "parallel", "count", "v", "fullpath":
			f.Test = append(f.Test, "-test."+flag)
		case "bench": // one turn is enough to see a benchmark fail
			f.Test = append(f.Test, "-test."+flag, "-test.benchtime=1x")
		case "cover", "covermode", "coverpkg", "coverprofile", "json", "x", "n", "a", "work", "shuffle", "failfast",
			"cpuprofile", "memprofile", "blockprofile", "mutexprofile", "trace", "benchtime", "fuzz", "list", "o", "outputdir":
		default:
			switch name {
			case "race":
				f.Race = value != "false"
			case "tags":
				f.Tags = value
			case "ldflags":
				f.LDFlags = value
			case "gcflags":
				f.GCFlags = value
			case "overlay":
				f.Overlay = value != ""
			case "exec":
				f.Exec = value != ""
			}
			f.Build = append(f.Build, field)
		}
	}
	return f
}
