package fileutil

import (
	"io/fs"
	"syscall"
	"time"
)

// ChangeTime returns when a file was last changed or made. No program can set it back. It is zero if unknown.
func ChangeTime(info fs.FileInfo) time.Time {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return time.Unix(stat.Ctim.Unix())
	}
	return time.Time{}
}
