//go:build !linux

package fileutil

import (
	"io/fs"
	"time"
)

// ChangeTime returns zero, since the time of a file's last change is only read on Linux.
func ChangeTime(fs.FileInfo) time.Time { return time.Time{} }
