package proc

import "runtime"

// CapsMemory reports whether this system holds a run to [Limits].Memory.
const CapsMemory = runtime.GOOS == "linux" || runtime.GOOS == "darwin" || runtime.GOOS == "windows"
