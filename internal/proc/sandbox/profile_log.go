package sandbox

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// loggedDenial matches the first line of a denial in macOS's log, such as
//
//	Sandbox: rm(4242) deny(1) file-write-unlink /Users/kim/notes
var loggedDenial = regexp.MustCompile(`\(\d+\) deny(?:\(\d+\))? (\S+) ?(.*)`)

var loggedWrites = map[string]Op{
	"file-write-create": Create,
	"file-write-data":   Write,
	"file-write-unlink": Delete,
	"file-write-times":  Touch,
	"file-write-mode":   Chmod,
	"file-write-owner":  Chmod,
	"file-write-flags":  Chmod,
	"file-write-xattr":  Chmod,
}

// Unnamed stands for an access that macOS has denied without saying what it was.
var Unnamed = Access{Op: Other, Target: "write, signal or connect outside its sandbox (macOS does not say which)"}

// Explain returns the access that a message of macOS's log says was denied under the profile, or else [Unnamed].
func (p Profile) Explain(message string) Access {
	match := loggedDenial.FindStringSubmatch(message)
	if match == nil {
		return Unnamed
	}
	operation, target := match[1], match[2]
	switch op, isWrite := loggedWrites[operation]; {
	case isWrite:
		return Access{Op: op, Target: target}
	case operation == "signal":
		return Access{Op: Signal, Target: "a process that it did not start"}
	case operation == "network-outbound":
		return Access{Op: Connect, Target: p.loggedServer(target)}
	}
	return Access{Op: Other, Target: strings.TrimSpace("use " + operation + " " + target)}
}

// loggedServer turns the log's name for a server into the config's. The log hides the host, as in "remote:*:5432".
func (p Profile) loggedServer(target string) string {
	server := strings.TrimPrefix(target, "remote:")
	port, err := strconv.ParseUint(strings.TrimPrefix(server, "*:"), 10, 16)
	if err == nil && slices.Contains(p.Listening, uint16(port)) {
		return "localhost:" + strconv.FormatUint(port, 10)
	}
	return server
}
