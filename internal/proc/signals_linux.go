package proc

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// signalCalls holds the argument that has the signal. The first says to whom it goes.
var signalCalls = map[uint32]int{
	unix.SYS_KILL: 1, unix.SYS_TKILL: 1, unix.SYS_TGKILL: 2,
	unix.SYS_RT_SIGQUEUEINFO: 1, unix.SYS_RT_TGSIGQUEUEINFO: 2, unix.SYS_PIDFD_SEND_SIGNAL: 1,
}

// outsider describes the processes that a signal would reach, unless they are all the run's own or there are none.
func (c *call) outsider() (string, error) {
	pid := int(int32(c.args[0]))
	if c.number == unix.SYS_PIDFD_SEND_SIGNAL {
		var err error
		if pid, err = c.processOf(int32(pid)); pid <= 0 || err != nil {
			return "", err
		}
	} else if inner, err := c.hasOwnPids(); inner || err != nil {
		return "", err
	}
	switch {
	case pid == -1:
		return "every process", nil
	case pid == 0, pid > 0 && descends(pid), pid < 0 && ownGroup(-pid): // 0 is the caller's group
		return "", nil
	case unix.Kill(pid, 0) != nil: // it is gone, or is another user's
		return "", nil
	case pid < 0:
		return fmt.Sprint("process group ", -pid), nil
	}
	name, _ := os.ReadFile(process{pid: pid}.dir() + "/comm")
	return fmt.Sprintf("process %d (%s)", pid, strings.TrimSpace(string(name))), nil
}

// ownGroup reports whether a process group is the run's. One member is enough: a group lies within a session, and no
// other process is in the keeper's.
func ownGroup(group int) bool {
	inGroup := func(p process) bool { return p.group == group }
	return descends(group) || group != os.Getpid() && slices.ContainsFunc(new(processTree).descendants(), inGroup)
}

// hasOwnPids reports whether the caller is in a PID namespace below the keeper's, and so can name no other process.
func (c *call) hasOwnPids() (bool, error) {
	ours, err := os.Readlink("/proc/self/ns/pid")
	if err != nil {
		return false, nil // the kernel has none
	}
	theirs, err := os.Readlink(fmt.Sprintf("/proc/%d/ns/pid", c.thread))
	if os.IsNotExist(err) { // it is gone
		return true, nil
	}
	return err == nil && theirs != ours, err
}

// processOf returns the process that a descriptor stands for. It is not positive if there is none.
func (c *call) processOf(fd int32) (int, error) {
	info, err := os.ReadFile(fmt.Sprintf("/proc/%d/fdinfo/%d", c.thread, fd))
	if os.IsNotExist(err) {
		return 0, nil
	}
	_, rest, found := strings.Cut(string(info), "\nPid:")
	id, _, _ := strings.Cut(rest, "\n")
	if !found { // a folder of /proc will do too
		dir, _ := os.Readlink(c.link(fd))
		id = filepath.Base(dir)
	}
	pid, _ := strconv.Atoi(strings.TrimSpace(id))
	return pid, err
}
