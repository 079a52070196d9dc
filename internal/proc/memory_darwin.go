package proc

import "golang.org/x/sys/unix"

// TotalMemory returns the machine's memory in bytes, or 0 if it is unknown.
func TotalMemory() int64 {
	bytes, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return 0
	}
	return int64(bytes)
}
