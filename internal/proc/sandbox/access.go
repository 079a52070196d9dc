package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// An Op is a way to act on the world outside a process. Its value is the verb for a message.
type Op string

const (
	Create  Op = "create"
	Append  Op = "append to"
	Write   Op = "write to" // in place
	Replace Op = "overwrite"
	Delete  Op = "delete"
	Rename  Op = "rename"
	Link    Op = "make a hard link to"
	Touch   Op = "set the time of"
	Chmod   Op = "change the permissions of" // or its owner, or its attributes
	Signal  Op = "signal"
	Connect Op = "connect to"
	// Other is for whatever no setting can allow. Its target is the whole description, such as "mount a file system".
	Other Op = ""
)

// An Access is one thing that a run did, or tried to do.
type Access struct {
	Op     Op
	Target string // a file's real path, a server's address, or a description
}

// String completes "it tried to".
func (a Access) String() string { return strings.TrimSpace(string(a.Op) + " " + a.Target) }

// Describe joins the first few of some accesses.
func Describe(accesses []Access) string {
	const most = 3
	var parts []string
	for _, a := range accesses[:min(len(accesses), most)] {
		parts = append(parts, a.String())
	}
	if len(accesses) > most {
		parts = append(parts, fmt.Sprint(len(accesses)-most, " more"))
	}
	return strings.Join(parts, ", and ")
}

// Union returns the accesses of both lists, each once.
func Union(a, b []Access) []Access {
	for _, access := range b {
		if !slices.Contains(a, access) {
			a = append(slices.Clip(a), access)
		}
	}
	return a
}

const noSetting = "no setting allows that; in a container or a virtual machine that you can throw away, set " +
	Variable + "=" + externalValue

// ExplainNeeds says, in one line, why a test that makes some accesses does not run with changed code, and how to allow
// it.
func ExplainNeeds(accesses []Access) string {
	remedy := noSetting
	if lines := settingsFor(accesses); lines != nil {
		remedy = "to allow that, add " + strings.Join(lines, " and ") + " under [sandbox] in plumbline.toml"
	}
	return "it needs to " + Describe(accesses) + ", which changed code may not do; " + remedy
}

// ExplainDenial says what changed code tried. If that was only to make a new file, it adds the line that allows it.
func ExplainDenial(tried []Access) string {
	text := "it tried to " + Describe(tried)
	if len(tried) == 1 && tried[0].Op == Create {
		place := cmp.Or(cacheOf("", tried[0].Target), tried[0].Target)
		text += "; if that does no harm, add write = [" + quote(place) + "] under [sandbox] in plumbline.toml"
	}
	return text
}

// Advice says how to allow some accesses, with the lines for the config if it can allow them.
func Advice(accesses []Access) string {
	var first string
	if lines := settingsFor(accesses); lines != nil {
		if slices.ContainsFunc(accesses, func(a Access) bool { return a.Op == Write }) {
			first = "Tests that only read a file should open it read-only. "
		}
		return first + "If broken code can do no harm there, add this to plumbline.toml:\n  [sandbox]\n  " +
			strings.Join(lines, "\n  ")
	}
	return strings.ToUpper(noSetting[:1]) + noSetting[1:] + "."
}

// settingsFor returns the lines under [sandbox] in the config that allow some accesses, or nil if none can allow all.
func settingsFor(accesses []Access) (lines []string) {
	values := map[string][]string{}
	for _, a := range accesses {
		switch a.Op {
		case Signal, Other:
			return nil
		case Connect:
			values["connect"] = append(values["connect"], quote(a.Target))
		default:
			values["write"] = append(values["write"], quote(a.Target))
		}
	}
	for _, key := range []string{"write", "connect"} {
		if list := slices.Compact(slices.Sorted(slices.Values(values[key]))); len(list) > 0 {
			lines = append(lines, fmt.Sprintf("%s = [%s]", key, strings.Join(list, ", ")))
		}
	}
	return lines
}

// quote writes a path or an address as a value of the config, so that it holds in another user's home folder too.
func quote(target string) string {
	home, err := os.UserHomeDir()
	if home = filepath.Clean(home); err == nil && home != "/" && fileutil.Within(home, target) {
		target = "~" + target[len(home):]
	}
	return strconv.Quote(target)
}
