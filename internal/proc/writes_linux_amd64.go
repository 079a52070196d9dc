package proc

import (
	"maps"

	"golang.org/x/sys/unix"
)

// withOlderCalls adds those that newer architectures do without.
func withOlderCalls(calls map[uint32][]operand) map[uint32][]operand {
	maps.Copy(calls, map[uint32][]operand{
		unix.SYS_OPEN:      {plain(opens, 0).with(1)},
		unix.SYS_CREAT:     {plain(empties, 0)},
		unix.SYS_MKDIR:     {plain(makes, 0)},
		unix.SYS_MKNOD:     {plain(makes, 0)},
		unix.SYS_SYMLINK:   {plain(makes, 1)},
		unix.SYS_LINK:      {plain(linksFrom, 0), plain(makes, 1)},
		unix.SYS_UNLINK:    {plain(removes, 0)},
		unix.SYS_RMDIR:     {plain(removes, 0)},
		unix.SYS_RENAME:    {plain(movesFrom, 0), plain(movesTo, 1)},
		unix.SYS_UTIME:     {plain(touches, 0)},
		unix.SYS_UTIMES:    {plain(touches, 0)},
		unix.SYS_FUTIMESAT: {at(touches, 0)},
		unix.SYS_CHMOD:     {plain(chmods, 0)},
		unix.SYS_CHOWN:     {plain(chmods, 0)},
		unix.SYS_LCHOWN:    {plain(chmods, 0).onLink()},
	})
	return calls
}
