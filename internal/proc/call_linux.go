package proc

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// A call is struct seccomp_notif: a system call that waits for the keeper.
type call struct {
	id           uint64
	thread, _    uint32
	number, arch uint32
	instruction  uint64
	args         [6]uint64
}

// here stands for the working folder, where a call takes a folder's descriptor.
const here = unix.AT_FDCWD

// link returns the /proc link for one of the caller's descriptors, or for [here].
func (c *call) link(fd int32) string {
	if fd == here {
		return fmt.Sprintf("/proc/%d/cwd", c.thread)
	}
	return fmt.Sprintf("/proc/%d/fd/%d", c.thread, fd)
}

// list returns the strings in one of the caller's /proc files. There are none if the caller is gone.
func (c *call) list(name string) []string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", c.thread, name))
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == 0 })
}

// read fills a buffer with the caller's memory, as far as that is mapped. It is no error if the caller is gone.
func (c *call) read(address uint64, buffer []byte) ([]byte, error) {
	if len(buffer) == 0 {
		return nil, nil
	}
	at, page := uintptr(address), uintptr(os.Getpagesize())
	first := min(len(buffer), int(page-at%page))
	local := unix.Iovec{Base: &buffer[0]}
	local.SetLen(len(buffer))
	remote := []unix.RemoteIovec{{Base: at, Len: first}, {Base: at + uintptr(first), Len: len(buffer) - first}}
	n, err := unix.ProcessVMReadv(int(c.thread), []unix.Iovec{local}, remote, 0)
	if errors.Is(err, unix.ESRCH) || errors.Is(err, unix.EFAULT) {
		err = nil
	}
	return buffer[:max(n, 0)], err
}

// text returns the string that an argument points to.
func (c *call) text(argument int) (string, error) {
	var buffer [unix.PathMax]byte
	raw, err := c.read(c.args[argument], buffer[:])
	raw, _, _ = bytes.Cut(raw, []byte{0})
	return string(raw), err
}

// maxLinks is how many symbolic links the kernel follows in one path.
const maxLinks = 40

// resolve returns the real path that a name has for the caller. Its last part need not exist. It is ""
// if the kernel will find no file there either, or finds one that has no name, such as a pipe.
func (c *call) resolve(dir int32, name string, follow bool) (string, error) {
	root, err := os.Readlink(fmt.Sprintf("/proc/%d/root", c.thread))
	at := root
	if err == nil && !filepath.IsAbs(name) {
		at, err = os.Readlink(c.link(dir))
	}
	rest := strings.Split(strings.TrimRight(name, "/"), "/")
	for links := 0; len(rest) > 0 && err == nil && isPath(at); {
		part := rest[0]
		rest = rest[1:]
		if part == ".." && at == root {
			continue
		}
		next := filepath.Join(at, part)
		if next == "/proc/self" || next == "/proc/thread-self" { // these would be the keeper's
			next = fmt.Sprint("/proc/", c.thread)
		}
		target, failure := os.Readlink(next)
		switch last := len(rest) == 0; {
		case errors.Is(failure, unix.EINVAL), last && (!follow || errors.Is(failure, fs.ErrNotExist)):
			at = next
		case failure != nil:
			return "", unlessItFails(failure)
		case links == maxLinks:
			return "", nil
		case strings.HasPrefix(at, "/proc/") && (filepath.IsAbs(target) || strings.Contains(target, ":")):
			at, links = target, links+1 // it is a descriptor
		default:
			if filepath.IsAbs(target) {
				at = root
			}
			rest, links = append(strings.Split(strings.TrimRight(target, "/"), "/"), rest...), links+1
		}
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && !isPath(at) { // the caller or its descriptor is gone
		return "", nil
	}
	return at, err
}

// isPath reports whether the target of a /proc link is a file that still has a name.
func isPath(target string) bool {
	if !strings.HasSuffix(target, " (deleted)") {
		return filepath.IsAbs(target)
	}
	_, err := os.Lstat(target)
	return err == nil
}

// unlessItFails drops an error that the caller will get too.
func unlessItFails(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES) {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && len(filepath.Base(failed.Path)) > unix.NAME_MAX {
		return nil
	}
	return err
}
