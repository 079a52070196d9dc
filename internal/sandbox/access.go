package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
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

// Advice says how to allow some accesses, with the lines for the config if it can allow them.
func Advice(accesses []Access) string {
	values := map[string][]string{}
	for _, a := range accesses {
		switch a.Op {
		case Signal, Other:
			return "No setting allows that. In a container or a virtual machine that you can throw away, set " + Variable + "=" + externalValue + "."
		case Connect:
			values["connect"] = append(values["connect"], quote(a.Target))
		case Create:
			values["write"] = append(values["write"], quote(filepath.Dir(a.Target)))
		default:
			values["write"] = append(values["write"], quote(a.Target))
		}
	}
	text := "If changed code may do that, add this to plumbline.toml:\n[sandbox]"
	for _, key := range []string{"write", "connect"} {
		if list := slices.Compact(slices.Sorted(slices.Values(values[key]))); len(list) > 0 {
			text += fmt.Sprintf("\n%s = [%s]", key, strings.Join(list, ", "))
		}
	}
	return text
}

// quote writes a path or an address as a value of the config, so that it holds in another user's home folder too.
func quote(target string) string {
	if home, err := os.UserHomeDir(); err == nil && home != "/" && within(home, target) {
		target = "~" + target[len(home):]
	}
	return strconv.Quote(target)
}

// within reports whether a clean path is dir or lies below it.
func within(dir, path string) bool {
	rest, found := strings.CutPrefix(path, dir)
	return found && dir != "" && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}
