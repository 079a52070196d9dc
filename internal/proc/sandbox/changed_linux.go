package sandbox

import (
	"io/fs"
	"syscall"
)

// changeTime returns when a file was last changed or made, in nanoseconds. A copy cannot keep an older one.
func changeTime(info fs.FileInfo) int64 { return info.Sys().(*syscall.Stat_t).Ctim.Nano() }
