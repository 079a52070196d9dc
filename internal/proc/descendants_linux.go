package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is the unit of CPU time in /proc, on every architecture that Go supports.
const clockTick = 10 * time.Millisecond

// A process is a reading of /proc/PID/stat, or of one thread's.
type process struct {
	pid, parent int
	group       int
	state       byte
	cpu         time.Duration // with its reaped children's
	resident    int64
}

func readStat(dir string) (process, bool) {
	text, err := os.ReadFile(dir + "/stat")
	if err != nil {
		return process{}, false
	}
	// The second field is the program's name in brackets, and may hold anything.
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	if len(fields) < 22 {
		return process{}, false
	}
	field := func(n int) int64 { // numbered as in proc_pid_stat(5)
		v, _ := strconv.ParseInt(fields[n-3], 10, 64)
		return v
	}
	return process{
		state:    fields[0][0],
		parent:   int(field(4)),
		group:    int(field(5)),
		cpu:      time.Duration(field(14)+field(15)+field(16)+field(17)) * clockTick,
		resident: field(24) * int64(os.Getpagesize()),
	}, true
}

func (p process) dir() string { return "/proc/" + strconv.Itoa(p.pid) }

// A processTree finds the keeper's descendants. Not every kernel lists a process's children, so it reads all of /proc
// and remembers which processes are unrelated.
type processTree struct {
	unrelated map[int]bool
	read      time.Time
}

func (f *processTree) descendants() []process {
	if time.Since(f.read) > time.Second { // long enough for an id to be reused
		f.unrelated = nil
	}
	f.read = time.Now()
	self := os.Getpid()
	unrelated := map[int]bool{0: true}
	unknown := map[int]process{}
	for _, name := range names("/proc") {
		pid, err := strconv.Atoi(name)
		if err != nil || pid == self {
			continue
		}
		if f.unrelated[pid] {
			unrelated[pid] = true
		} else if p, ok := readStat("/proc/" + name); ok {
			p.pid = pid
			unknown[pid] = p
		}
	}
	var members []process
	var foreign []int
	for _, p := range unknown {
		top := p.parent
		for range len(unknown) {
			above, ok := unknown[top]
			if !ok {
				break
			}
			top = above.parent
		}
		// Any other top died during the reading; the next reading settles it.
		if top == self {
			members = append(members, p)
		} else if unrelated[top] {
			foreign = append(foreign, p.pid)
		}
	}
	for _, pid := range foreign {
		unrelated[pid] = true
	}
	f.unrelated = unrelated
	return members
}

// names lists a folder of /proc, which is empty if its process has gone.
func names(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	all, _ := f.Readdirnames(-1)
	return all
}

// descends reports whether a process or a thread is one of the keeper's descendants.
func descends(pid int) bool {
	for at := pid; at != os.Getpid(); {
		p, ok := readStat(process{pid: at}.dir())
		switch {
		case !ok && (at == pid || unix.Kill(at, 0) != unix.ESRCH): // it is gone, or /proc hides it
			return false
		case !ok: // an ancestor has just ended, so the process has another by now
			at = pid
		case p.parent == os.Getpid():
			return true
		case p.parent == 0: // the first process, or one that is just being reaped
			return false
		default:
			at = p.parent
		}
	}
	return false
}

// total returns the CPU time that some processes have used, and the memory that they hold.
func total(members []process) (sum Usage) {
	for _, p := range members {
		sum.CPU += p.cpu
		sum.Memory += p.resident
	}
	return sum
}
