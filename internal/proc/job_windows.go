package proc

import (
	"math"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A job is a job object: a set of processes that their children join too. Windows ends them when the job's handle
// is closed, which it is when Plumbline ends in any way.
type job struct {
	handle windows.Handle
	port   windows.Handle // receives the job's messages
}

// memoryLimitMessage is JOB_OBJECT_MSG_JOB_MEMORY_LIMIT.
const memoryLimitMessage = 10

// jobPort is JOBOBJECT_ASSOCIATE_COMPLETION_PORT.
type jobPort struct {
	key  uintptr
	port windows.Handle
}

// jobAccount is JOBOBJECT_BASIC_ACCOUNTING_INFORMATION.
type jobAccount struct {
	_               [4]int64  // times
	_               [2]uint32 // page faults, and processes ever
	activeProcesses uint32
	_               uint32 // processes ended by a limit
}

type jobLimits = windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION

// newJob returns an empty job that may commit so many bytes of memory. Zero means no bound.
func newJob(memory int64) (*job, error) {
	handle, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	j := &job{handle: handle}
	if j.port, err = windows.CreateIoCompletionPort(windows.InvalidHandle, 0, 0, 0); err == nil {
		err = setJob(j, windows.JobObjectAssociateCompletionPortInformation, &jobPort{key: uintptr(handle), port: j.port})
	}
	if err == nil {
		err = j.limit(memory)
	}
	if err != nil {
		j.release()
		return nil, err
	}
	return j, nil
}

func (j *job) limit(memory int64) error {
	var limits jobLimits
	// The second flag keeps a crashing mutant from waiting behind a dialog.
	flags := uint32(windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION)
	if memory > 0 {
		flags |= windows.JOB_OBJECT_LIMIT_JOB_MEMORY
		limits.JobMemoryLimit = uintptr(min(memory, math.MaxInt))
	}
	limits.BasicLimitInformation.LimitFlags = flags
	return setJob(j, windows.JobObjectExtendedLimitInformation, &limits)
}

// refusedMemory reports whether the job has run into its memory limit since the last call.
func (j *job) refusedMemory() (refused bool) {
	var message uint32
	var key, pid uintptr // a job puts a process id where the call has a pointer
	for windows.GetQueuedCompletionStatus(j.port, &message, &key, (**windows.Overlapped)(unsafe.Pointer(&pid)), 0) == nil {
		refused = refused || message == memoryLimitMessage
	}
	return refused
}

// peak returns the most bytes that the job has had committed, or 0 if that is unknown.
func (j *job) peak() int64 {
	return int64(queryJob[jobLimits](j, windows.JobObjectExtendedLimitInformation).PeakJobMemoryUsed)
}

// running returns how many processes the job has, or 0 if that is unknown.
func (j *job) running() uint32 {
	return queryJob[jobAccount](j, windows.JobObjectBasicAccountingInformation).activeProcesses
}

func (j *job) release() {
	_ = windows.CloseHandle(j.handle)
	_ = windows.CloseHandle(j.port)
}

func setJob[T jobLimits | jobPort](j *job, class uint32, info *T) error {
	var pinner runtime.Pinner // the call takes the address as a number, so it must not move
	defer pinner.Unpin()
	pinner.Pin(info)
	_, err := windows.SetInformationJobObject(j.handle, class, uintptr(unsafe.Pointer(info)), uint32(unsafe.Sizeof(*info)))
	return err
}

// queryJob returns a record of the job, which is zero if it cannot be read.
func queryJob[T jobLimits | jobAccount](j *job, class int32) *T {
	info := new(T)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(info)
	size := uint32(unsafe.Sizeof(*info))
	_ = windows.QueryInformationJobObject(j.handle, class, uintptr(unsafe.Pointer(info)), size, nil)
	return info
}
