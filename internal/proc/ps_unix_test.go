//go:build unix

package proc

import (
	"bytes"
	"os"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

func TestOnlyTheGroupsOwnMemoryIsAdded(t *testing.T) {
	const listing = "    1  13120\n  412   2048\n 4120    999\n  412      -\n  412   1024\n   12    412\n\n"
	if got := sumResident(listing, 412); got != 3<<20 {
		t.Errorf("got %d bytes, want 3 MiB", got)
	}
}

func TestPsShowsWhatAGroupHolds(t *testing.T) {
	if _, err := os.Stat("/bin/ps"); err != nil {
		t.Skip(err)
	}
	own, err := unix.Getpgid(0)
	if err != nil {
		t.Fatal(err)
	}
	held := bytes.Repeat([]byte{1}, 64<<20)
	if got := groupMemory(own); got < int64(len(held)) {
		t.Errorf("got %d bytes, though this process alone holds %d", got, len(held))
	}
	runtime.KeepAlive(held)
}
