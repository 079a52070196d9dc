//go:build unix

package proc

import (
	"os/exec"
	"strconv"
	"strings"
)

// groupMemory returns the resident bytes of a process group as ps lists them, or 0 if ps cannot be run.
func groupMemory(group int) int64 {
	listing, _ := exec.Command("/bin/ps", "-A", "-o", "pgid=", "-o", "rss=").Output()
	return sumResident(string(listing), group)
}

// sumResident adds up a group's lines in a listing of group ids and kilobytes.
func sumResident(listing string, group int) (bytes int64) {
	id := strconv.Itoa(group)
	for row := range strings.Lines(listing) {
		if fields := strings.Fields(row); len(fields) == 2 && fields[0] == id {
			kilobytes, _ := strconv.ParseInt(fields[1], 10, 64) // a process that has ended may have a dash
			bytes += kilobytes << 10
		}
	}
	return bytes
}
