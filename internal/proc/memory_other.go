//go:build !linux && !darwin && !windows

package proc

// TotalMemory returns 0, since the machine's memory is unknown on this system.
func TotalMemory() int64 { return 0 }
