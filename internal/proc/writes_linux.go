package proc

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// A use is what a call does with a path.
type use int

const (
	opens    use = iota // as its flags say
	opensHow            // the same, with the flags in a struct open_how
	empties             // as creat does
	resizes             // to the length that its flags hold
	makes
	removes
	movesFrom
	movesTo
	linksFrom
	touches
	chmods
)

// An operand is a path that a call may change. The numbers are those of arguments.
type operand struct {
	use      use
	dir      int // the descriptor that the name starts from; none for the working folder
	name     int // none if the descriptor is the file's own
	flags    int
	noFollow bool // a symbolic link at its end is the file that is meant, whatever the flags
}

const none = -1

// at, plain and open return the operand of a call such as unlinkat, unlink and fchmod.
func at(u use, dir int) operand     { return operand{use: u, dir: dir, name: dir + 1, flags: none} }
func plain(u use, name int) operand { return operand{use: u, dir: none, name: name, flags: none} }
func open(u use) operand            { return operand{use: u, dir: 0, name: none, flags: none} }

func (o operand) with(flags int) operand { o.flags = flags; return o }
func (o operand) onLink() operand        { o.noFollow = true; return o }

// fileCalls are all those that can change a file, other than through a descriptor that was opened for writing.
// So ftruncate is not among them, which pytest calls several times for each test.
var fileCalls = withOlderCalls(map[uint32][]operand{
	unix.SYS_OPENAT:        {at(opens, 0).with(2)},
	unix.SYS_OPENAT2:       {at(opensHow, 0).with(2)},
	unix.SYS_TRUNCATE:      {plain(resizes, 0).with(1)},
	unix.SYS_MKDIRAT:       {at(makes, 0)},
	unix.SYS_MKNODAT:       {at(makes, 0)},
	unix.SYS_SYMLINKAT:     {at(makes, 1)},
	unix.SYS_LINKAT:        {at(linksFrom, 0).with(4), at(makes, 2)},
	unix.SYS_UNLINKAT:      {at(removes, 0)},
	unix.SYS_RENAMEAT:      {at(movesFrom, 0), at(movesTo, 2)},
	unix.SYS_RENAMEAT2:     {at(movesFrom, 0), at(movesTo, 2)},
	unix.SYS_UTIMENSAT:     {at(touches, 0).with(3)},
	unix.SYS_FCHMOD:        {open(chmods)},
	unix.SYS_FCHMODAT:      {at(chmods, 0)},
	unix.SYS_FCHMODAT2:     {at(chmods, 0).with(3)},
	unix.SYS_FCHOWN:        {open(chmods)},
	unix.SYS_FCHOWNAT:      {at(chmods, 0).with(4)},
	unix.SYS_SETXATTR:      {plain(chmods, 0)},
	unix.SYS_LSETXATTR:     {plain(chmods, 0).onLink()},
	unix.SYS_FSETXATTR:     {open(chmods)},
	unix.SYS_SETXATTRAT:    {at(chmods, 0).with(2)},
	unix.SYS_REMOVEXATTR:   {plain(chmods, 0)},
	unix.SYS_LREMOVEXATTR:  {plain(chmods, 0).onLink()},
	unix.SYS_FREMOVEXATTR:  {open(chmods)},
	unix.SYS_REMOVEXATTRAT: {at(chmods, 0).with(2)},
	unix.SYS_FILE_SETATTR:  {at(chmods, 0).with(4)},
})

// locate returns an operand's real path, or "" if the call will find none, and its flags.
func (o operand) locate(c *call) (path string, flags uint64, err error) {
	dir, name := int32(here), ""
	if o.dir != none {
		dir = int32(c.args[o.dir])
	}
	if o.name != none {
		if name, err = c.text(o.name); err != nil {
			return "", 0, err
		}
	}
	if o.flags != none {
		flags = c.args[o.flags]
	}
	follow := false
	switch o.use {
	case opensHow:
		how, err := c.read(flags, make([]byte, unix.SizeofOpenHow))
		if len(how) < unix.SizeofOpenHow {
			return "", 0, err
		}
		flags = binary.NativeEndian.Uint64(how)
		if binary.NativeEndian.Uint64(how[16:])&unix.RESOLVE_IN_ROOT != 0 {
			name = "./" + filepath.Clean("/"+name)
		}
		fallthrough
	case opens:
		follow = flags&unix.O_NOFOLLOW == 0 && !exclusive(flags)
	case empties:
		follow, flags = true, unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC
	case resizes:
		follow = true
	case linksFrom:
		follow = flags&unix.AT_SYMLINK_FOLLOW != 0
	case touches, chmods:
		follow = !o.noFollow && flags&unix.AT_SYMLINK_NOFOLLOW == 0
	}
	// Only these calls take no name for the descriptor's own file.
	takesNoName := o.use == linksFrom || o.use == touches || o.use == chmods
	if name == "" && (!takesNoName || dir == here && flags&unix.AT_EMPTY_PATH == 0) {
		return "", 0, nil
	}
	path, err = c.resolve(dir, name, follow || strings.HasSuffix(name, "/") && takesNoName)
	return path, flags, err
}

func exclusive(flags uint64) bool {
	return flags&(unix.O_CREAT|unix.O_EXCL) == unix.O_CREAT|unix.O_EXCL
}

// effect returns what a use would do to a path. There is none if it would fail, or is harmless.
func effect(u use, path string, flags uint64) (op sandbox.Op, has bool) {
	opening := u == opens || u == opensHow || u == empties
	if opening && (flags&unix.O_PATH != 0 || flags&(unix.O_ACCMODE|unix.O_CREAT|unix.O_TRUNC) == 0) {
		return "", false
	}
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		creates := u == makes || u == movesTo || opening && flags&unix.O_CREAT != 0
		return sandbox.Create, creates && canWrite(filepath.Dir(path))
	} else if err != nil && unlessItFails(err) == nil {
		return "", false
	} else if err != nil {
		return sandbox.Write, true
	}
	switch u {
	case makes:
		return "", false
	case removes:
		return sandbox.Delete, canWrite(filepath.Dir(path)) && !(info.IsDir() && hasEntries(path))
	case movesFrom:
		return sandbox.Rename, canWrite(filepath.Dir(path))
	case movesTo:
		return sandbox.Replace, canWrite(filepath.Dir(path))
	case linksFrom:
		return sandbox.Link, true
	case touches:
		return sandbox.Touch, true
	case chmods:
		return sandbox.Chmod, !strings.HasPrefix(path, "/dev/pts/")
	}
	onlyCreates := opening && (exclusive(flags) || flags&(unix.O_ACCMODE|unix.O_TRUNC) == 0)
	switch {
	case info.IsDir(), harmless(path), !canWrite(path), onlyCreates:
		return "", false
	case !info.Mode().IsRegular():
	case opening && flags&unix.O_TRUNC != 0, u == resizes && flags == 0:
		return sandbox.Replace, true
	case opening && flags&unix.O_APPEND != 0:
		return sandbox.Append, true
	}
	return sandbox.Write, true
}

// canWrite is false if the system itself will refuse. A test of that refusal must get it.
func canWrite(path string) bool {
	err := unix.Access(path, unix.W_OK)
	return !errors.Is(err, unix.EACCES) && !errors.Is(err, unix.EROFS)
}

func hasEntries(dir string) bool {
	f, err := os.Open(dir)
	if err != nil {
		return false
	}
	defer f.Close()
	_, err = f.Readdirnames(1)
	return err == nil
}

// harmless reports whether writing to a path leaves nothing behind: it is a device such as /dev/null, or a setting of
// the run's own processes.
func harmless(path string) bool {
	if rest, found := strings.CutPrefix(path, "/proc/"); found {
		first, _, _ := strings.Cut(rest, "/")
		pid, err := strconv.Atoi(first)
		return err == nil && descends(pid)
	}
	device, found := strings.CutPrefix(path, "/dev/")
	return found && (strings.HasPrefix(device, "pts/") ||
		slices.Contains([]string{"null", "zero", "full", "random", "urandom", "tty", "ptmx"}, device))
}
