package proc

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// HasKeeperProcess reports whether this system has a keeper process, which tells a hang from a busy
// machine, hosts resident processes, and ends every process even when Plumbline is killed.
const HasKeeperProcess = true

// keeperName is the argv[0] that makes any binary with this package a keeper.
// It does not hold the product's name, so "pkill -f plumbline" leaves the
// keeper to clear up.
const keeperName = "process-keeper"

func init() {
	if len(os.Args) == 1 && os.Args[0] == keeperName {
		os.Exit(serve())
	}
}

// A Keeper supervises processes, one at a time. It is not safe for concurrent use.
type Keeper struct {
	cmd      *exec.Cmd
	requests io.Closer
	send     *gob.Encoder
	receive  *gob.Decoder
}

// A reply is some output of a live process, or else the end of a run.
type reply struct {
	Output []byte
	Result Result
	Error  string
}

// NewKeeper starts a keeper, which lives until Close or this process's death.
func NewKeeper() (*Keeper, error) {
	cmd := &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        []string{keeperName},
		Env:         []string{"GOMAXPROCS=1"},
		Dir:         "/",
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	requests, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting a process keeper: %w", err)
	}
	return &Keeper{cmd: cmd, requests: requests, send: gob.NewEncoder(requests), receive: gob.NewDecoder(replies)}, nil
}

func (k *Keeper) run(ctx context.Context, spec Spec, out io.Writer) (Result, error) {
	defer context.AfterFunc(ctx, func() { k.requests.Close() })()
	var r reply
	err := k.send.Encode(spec)
	for err == nil {
		r = reply{}
		err = k.receive.Decode(&r)
		if len(r.Output) == 0 {
			break
		}
		_, _ = out.Write(r.Output) // a reader that has gone does not stop the run
	}
	if err != nil {
		return Result{}, fmt.Errorf("the process keeper died while running %s: %w", spec.Path, err)
	}
	if r.Error != "" {
		return Result{}, errors.New(r.Error)
	}
	return r.Result, nil
}

// Close ends the keeper, and returns when all that it started is gone.
func (k *Keeper) Close() {
	k.requests.Close()
	_ = k.cmd.Wait() // its exit code says nothing that run has not
}

// serve is the keeper's main function. Closed standard input means that the
// parent is done or dead.
func serve() int {
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 1
	}
	null, err := unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return 1
	}
	// A crashing mutant must not fill the disk with core files.
	var core unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_CORE, &core) == nil {
		core.Cur = 0
		_ = unix.Setrlimit(unix.RLIMIT_CORE, &core)
	}
	s := supervisor{null: null, buffer: make([]byte, 64<<10), threads: map[filterKind]*filterThread{}}
	defer s.killAll(&child{}) // also those of a spec with Stay
	requests, replies := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	// A write to a dead parent must not end the keeper. Ignoring the signal would pass to its children.
	signal.Notify(make(chan os.Signal, 1), unix.SIGPIPE)
	// If the parent is gone, the next poll sees it.
	s.echo = func(output []byte) { _ = replies.Encode(reply{Output: output}) }
	for {
		var spec Spec
		if requests.Decode(&spec) != nil {
			return 0
		}
		result, err := s.supervise(spec)
		if errors.Is(err, errAbandoned) {
			return 0
		}
		r := reply{Result: result}
		if err != nil {
			r.Error = fmt.Sprintf("running %s: %v", spec.Path, err)
		}
		if replies.Encode(r) != nil {
			return 0
		}
	}
}

// TotalMemory returns the machine's memory in bytes, or 0 if it is unknown.
func TotalMemory() int64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0
	}
	return int64(info.Totalram) * int64(info.Unit)
}
