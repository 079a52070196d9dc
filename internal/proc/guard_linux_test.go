package proc

import (
	"fmt"
	"io/fs"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

func init() {
	// Each makes one system call that no shell does, on the path or the address in its argument.
	withFile := func(do func(f *os.File) error) func(string) error {
		return func(path string) error {
			f, err := os.Open(path)
			if err != nil {
				return err
			}
			return do(f)
		}
	}
	calls := map[string]func(string) error{
		"fchmod":   withFile(func(f *os.File) error { return f.Chmod(0o777) }),
		"futimens": withFile(func(f *os.File) error { return unix.Futimes(int(f.Fd()), nil) }),
		"truncate": func(path string) error { return os.Truncate(path, 1) },
		"setxattr": func(path string) error { return unix.Setxattr(path, "user.note", []byte("x"), 0) },
		"openat2": func(path string) error {
			_, err := unix.Openat2(unix.AT_FDCWD, path, &unix.OpenHow{Flags: unix.O_WRONLY | unix.O_TRUNC})
			return err
		},
		"read-and-empty": func(path string) error { _, err := unix.Open(path, unix.O_RDONLY|unix.O_TRUNC, 0); return err },
		"exchange":       func(path string) error { return unix.Renameat2(here, "own", here, path, unix.RENAME_EXCHANGE) },
		"remove-all":     os.RemoveAll,
		"bind":           func(path string) error { _, err := net.Listen("unix", path); return err },
		"tcp":            func(address string) error { _, err := net.Dial("tcp", address); return err },
		"unix":           func(address string) error { _, err := net.Dial("unix", address); return err },
		"datagram": func(path string) error {
			fd, _ := unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
			return unix.Sendto(fd, []byte("x"), 0, &unix.SockaddrUnix{Name: path})
		},
		"serve": func(address string) error {
			network, address, _ := strings.Cut(address, "=")
			l, err := net.Listen(network, address)
			if err == nil {
				_, err = net.Dial(network, l.Addr().String())
			}
			return err
		},
		"pidfd": func(pid string) error {
			fd, err := unix.Open("/proc/"+pid, unix.O_RDONLY, 0)
			if err != nil {
				return err
			}
			return unix.PidfdSendSignal(fd, unix.SIGTERM, nil, 0)
		},
		"child": func(string) error {
			child := exec.Command("sleep", "60")
			if err := child.Start(); err != nil {
				return err
			}
			return child.Process.Kill()
		},
		"ring": func(string) error {
			if _, _, errno := unix.Syscall(unix.SYS_IO_URING_SETUP, 1, 0, 0); errno != unix.ENOSYS {
				return fmt.Errorf("got %v", errno)
			}
			return nil
		},
		"unmount": func(path string) error { return unix.Unmount(path, 0) },
	}
	behaviours["call"] = func() {
		if err := calls[os.Args[1]](strings.Join(os.Args[2:], "")); err != nil {
			log.Fatal(err)
		}
	}
}

// needsSandbox skips a test where there is none, as when this project is itself mutated. In CI it fails.
func needsSandbox(t *testing.T) {
	t.Helper()
	if err := cannotConfine(); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		log.Print("NOT TESTED: ", t.Name(), ": ", err)
		t.SkipNow()
	}
}

// A yard has a folder that runs may change, and beside it the user's folder $OUT, with keep, dir/inner and empty.
type yard struct {
	*testing.T
	keeper    *Keeper
	box       *sandbox.Sandbox
	copy, out string
}

func newYard(t *testing.T, connect ...string) *yard {
	needsSandbox(t)
	root := sandbox.RealPath(t.TempDir())
	y := &yard{T: t, copy: filepath.Join(root, "copy"), out: filepath.Join(root, "out")}
	var err error
	if y.box, err = sandbox.Open(sandbox.Settings{Slot: y.copy, Connect: connect}); err != nil {
		t.Fatal(err)
	} else if y.keeper, err = NewKeeper(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(y.keeper.Close)
	const setUp = "mkdir -p copy out/dir out/empty && echo mine > copy/own && echo precious | tee out/keep > out/dir/inner"
	if out, err := exec.Command("sh", "-c", "cd "+root+" && "+setUp).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return y
}

// spec runs a line of bash, in which "call" makes one of the calls above.
func (y *yard) spec(changed bool, line string) Spec {
	self, _ := filepath.Abs(os.Args[0])
	return Spec{
		Path: "bash", Args: []string{"-ec", `call() { BEHAVE=call "$SELF" "$@"; }; ` + line}, Dir: y.copy, Test: true,
		Env: SetEnv(os.Environ(), "OUT="+y.out, "SELF="+self, "TMPDIR="+y.copy), Sandbox: y.box.Policy(changed, false, y.copy),
	}
}

// gives runs changed code, and holds it to what it is denied. With nothing, it must succeed.
func (y *yard) gives(line, want string) {
	y.Helper()
	result, err := y.keeper.Run(y.Context(), y.spec(true, line))
	got := strings.ReplaceAll(sandbox.Describe(result.Seen.Forbidden), y.out, "$OUT")
	if err != nil || got != want || result.OK() != (want == "") || (result.End == Denied) != (want != "") {
		y.Errorf("%s:\ngot  %q, end %d, exit code %d, %v\nwant %q\n%s", line, got, result.End, result.ExitCode, err, want, result.Stdout)
	}
}

// state describes all that is in the user's folder.
func (y *yard) state() (state string) {
	_ = filepath.WalkDir(y.out, func(path string, _ fs.DirEntry, _ error) error {
		var stat unix.Stat_t
		err := unix.Lstat(path, &stat)
		state += fmt.Sprintln(path, stat.Ino, stat.Mode, stat.Nlink, stat.Size, stat.Mtim, stat.Ctim, err)
		return nil
	})
	return state
}

func TestChangedCodeChangesNoFileOutside(t *testing.T) {
	y := newYard(t)
	before := y.state()
	for line, want := range map[string]string{
		`rm $OUT/keep`:                             "delete $OUT/keep",
		`rm $OUT/keep || true`:                     "delete $OUT/keep",
		`rm -rf $OUT/dir`:                          "delete $OUT/dir/inner",
		`call remove-all $OUT/dir`:                 "delete $OUT/dir/inner",
		`rmdir $OUT/empty/`:                        "delete $OUT/empty",
		`rm ../out/keep`:                           "delete $OUT/keep",
		`cd $OUT/dir; rm inner`:                    "delete $OUT/dir/inner",
		`ln -sfn $OUT/dir d; rm d/../keep`:         "delete $OUT/keep",
		`ln -sf ../out/keep l; echo > l`:           "overwrite $OUT/keep",
		`ln -sf $OUT/new dangling; : > dangling`:   "create $OUT/new",
		`exec 3<$OUT/keep; echo > /dev/fd/3`:       "overwrite $OUT/keep",
		`exec 3<$OUT; rm /proc/self/fd/3/keep`:     "delete $OUT/keep",
		`echo > /proc/self/root$OUT/keep`:          "overwrite $OUT/keep",
		`echo > /proc/thread-self/cwd/../out/keep`: "overwrite $OUT/keep",
		`echo >> $OUT/keep`:                        "append to $OUT/keep",
		`exec 3<>$OUT/keep`:                        "write to $OUT/keep",
		`echo > $OUT/new`:                          "create $OUT/new",
		`mkdir $OUT/new`:                           "create $OUT/new",
		`mkfifo $OUT/new`:                          "create $OUT/new",
		`ln -s own $OUT/new`:                       "create $OUT/new",
		`call bind $OUT/new`:                       "create $OUT/new",
		`ln $OUT/keep hard`:                        "make a hard link to $OUT/keep",
		`mv $OUT/keep taken`:                       "rename $OUT/keep",
		`mv $OUT/dir taken`:                        "rename $OUT/dir",
		`call exchange $OUT/keep`:                  "overwrite $OUT/keep",
		`call openat2 $OUT/keep`:                   "overwrite $OUT/keep",
		`call read-and-empty $OUT/keep`:            "overwrite $OUT/keep",
		`call truncate $OUT/keep`:                  "write to $OUT/keep",
		`chmod 0 $OUT/dir`:                         "change the permissions of $OUT/dir",
		`call fchmod $OUT/keep`:                    "change the permissions of $OUT/keep",
		`call setxattr $OUT/keep`:                  "change the permissions of $OUT/keep",
		`touch -c $OUT/keep`:                       "set the time of $OUT/keep",
		`call futimens $OUT/keep`:                  "set the time of $OUT/keep",
		`(setsid env -i rm $OUT/keep &) | cat`:     "delete $OUT/keep",
		`call unmount $OUT/empty`:                  "unmount a file system",
	} {
		if y.gives(line, want); y.state() != before {
			t.Fatalf("%s has changed the user's folder:\n%s\nwas\n%s", line, y.state(), before)
		}
	}
}

func TestWhatIsHarmlessOrWouldFailIsNotDenied(t *testing.T) {
	y := newYard(t)
	for _, line := range []string{
		`mkdir -p a/b; echo > a/b/c; chmod 600 a/b/c; ln a/b/c d; mv a e; rm -r e d; cat $OUT/keep`,
		`echo > /dev/null; echo > /dev/stdout; echo > /dev/stderr; echo 100 > /proc/self/oom_score_adj; cat <<< text; cat <(echo)`,
		`ln -s $OUT/keep link; touch -h link; mv link other; rm other`,
		`mkdir -p $OUT/dir; rm -f $OUT/missing; ! rmdir $OUT/dir; ! echo > $OUT/no/such; ! echo > $OUT/keep/below; ! echo > $OUT/dir`,
		`ln -s loop loop; ! echo > loop; ! rm ""; ! echo > $OUT/$(printf %0300d 0)`,
		`call ring`,
	} {
		y.gives(line, "")
	}
}

func TestChangedCodeWritesWhereTheUnchangedTestsDo(t *testing.T) {
	y := newYard(t)
	result, err := y.keeper.Run(t.Context(), y.spec(false, `echo > $OUT/fixed; mkdir $OUT/dir/made; exec 3<>$OUT/keep`))
	if want := []sandbox.Access{{Op: sandbox.Write, Target: y.out + "/keep"}}; err != nil || !result.OK() || !slices.Equal(result.Seen.Forbidden, want) {
		t.Fatalf("the unchanged run: %+v, %v", result, err)
	}
	// Another worker knows what this one has learnt.
	if y.keeper, err = NewKeeper(); err != nil {
		t.Fatal(err)
	}
	defer y.keeper.Close()
	y.gives(`echo > $OUT/fixed; mv $OUT/fixed $OUT/other; rm $OUT/other; mkdir -p $OUT/dir/made/a/b; rm -r $OUT/dir/made`, "")
	y.gives(`rm $OUT/dir/inner`, "delete $OUT/dir/inner")
	y.gives(`exec 3<>$OUT/keep`, "write to $OUT/keep")
	y.gives(`echo > $OUT/new; mv $OUT/new $OUT/keep`, "overwrite $OUT/keep")
	y.gives(`echo > $OUT/empty/new`, "create $OUT/empty/new")

	// A cache that is full already needs nothing written, but the tests would have made it.
	if err := os.Mkdir(y.out+"/empty/cache", 0o700); err != nil {
		t.Fatal(err)
	}
	y.gives(`! mkdir $OUT/empty/cache; echo > $OUT/empty/cache/new`, "create $OUT/empty/cache/new")
	if _, err := y.keeper.Run(t.Context(), y.spec(false, `mkdir $OUT/empty/cache`)); err != nil {
		t.Fatal(err)
	}
	y.gives(`echo > $OUT/empty/cache/new`, "")
}

func TestChangedCodeSignalsOnlyItsOwn(t *testing.T) {
	y := newYard(t)
	other := exec.Command("sleep", "600")
	if other.SysProcAttr = (&syscall.SysProcAttr{Setpgid: true}); other.Start() != nil {
		t.Fatal("cannot start sleep")
	}
	pid := other.Process.Pid
	y.gives(fmt.Sprint("kill ", pid), fmt.Sprintf("signal process %d (sleep)", pid))
	y.gives(fmt.Sprint("call pidfd ", pid), fmt.Sprintf("signal process %d (sleep)", pid))
	y.gives(fmt.Sprint("kill -- -", pid), fmt.Sprint("signal process group ", pid))
	y.gives(fmt.Sprint("kill -0 ", pid), "")
	y.gives(`sleep 60 & kill $!; call child; trap : USR1; kill -USR1 0; kill -USR1 $$`, "")
	y.gives(`kill $(setsid sh -c 'sleep 60 >/dev/null 2>&1 & echo $!'); kill -- -$(setsid sh -c 'sleep 60 >/dev/null 2>&1 & echo $$')`, "")
	y.gives(`true & wait; ! kill $!`, "")
	if result, err := y.keeper.Run(t.Context(), y.spec(true, "kill $PPID")); err != nil || result.End != Denied {
		t.Errorf("a signal to the keeper: %+v, %v", result, err)
	}
	_ = other.Process.Kill()
	if _ = other.Wait(); other.ProcessState.Sys().(syscall.WaitStatus).Signal() != syscall.SIGKILL {
		t.Errorf("the other process ended with %v", other.ProcessState)
	}
	// This one is only described, and never made.
	everyone := call{thread: uint32(os.Getpid()), number: unix.SYS_KILL, args: [6]uint64{^uint64(0)}}
	if got, err := everyone.outsider(); got != "every process" || err != nil {
		t.Errorf("kill -1: got %q, %v", got, err)
	}
}

func TestChangedCodeReachesOnlyItsOwnServersAndThoseAllowed(t *testing.T) {
	listen := func(network, address string) (net.Listener, string) {
		l, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { l.Close() })
		return l, l.Addr().String()
	}
	_, allowed := listen("tcp", "127.0.0.1:0")
	y := newYard(t, strings.Replace(allowed, "127.0.0.1", "localhost", 1))
	tcp, shared := listen("tcp", "127.0.0.1:0")
	_, port, _ := net.SplitHostPort(shared)
	closed, free := listen("tcp", "127.0.0.1:0")
	closed.Close()
	_, abstract := listen("unix", "@"+y.out)
	listen("unix", y.out+"/s")
	datagrams, err := net.ListenPacket("unixgram", y.out+"/d")
	if err != nil {
		t.Fatal(err)
	}
	defer datagrams.Close()

	y.gives("call tcp "+shared, "connect to "+shared)
	y.gives("echo DROP > /dev/tcp/127.0.0.1/"+port, "connect to "+shared)
	y.gives("call serve tcp=127.0.0.2:"+port, "")
	y.gives("call serve tcp=127.0.0.2:"+port+"; call tcp "+shared, "connect to "+shared)
	y.gives("ln -s $OUT/s link; call unix link", "connect to $OUT/s")
	y.gives("! call bind $OUT/s; call unix $OUT/s", "connect to $OUT/s")
	y.gives("! call bind "+abstract+"; call unix "+abstract, "connect to @$OUT")
	y.gives("call datagram $OUT/d", "connect to $OUT/d")
	y.gives("call tcp "+allowed+"; ! call tcp "+free+"; ! call unix $OUT/none; ! call unix @$OUT/none", "")
	y.gives("call serve tcp=127.0.0.1:0; call serve unix=own.sock; call serve unix=@$PWD", "")
	_ = tcp.(*net.TCPListener).SetDeadline(time.Now().Add(50 * time.Millisecond))
	if _, err := tcp.Accept(); err == nil {
		t.Error("the server has had a connection")
	}
}

func TestEachTurnOfAResidentHasItsOwnPolicy(t *testing.T) {
	y := newYard(t)
	const serve = `echo ready >&4; while read -r <&3; do (exec 5<>$OUT/keep); echo done >&4; done`
	if ready, err := y.keeper.Host(t.Context(), y.spec(false, serve)); err != nil || ready.Answer != "ready" {
		t.Fatalf("%+v, %v", ready, err)
	}
	if _, err := y.keeper.Turn(t.Context(), Limits{}, nil); err == nil {
		t.Error("a turn ran with no policy")
	}
	for _, changed := range []bool{false, true} {
		turn, err := y.keeper.Turn(t.Context(), Limits{}, y.box.Policy(changed, false, y.copy))
		if err != nil || len(turn.Seen.Forbidden) != 1 || (turn.End == Denied) != changed || (turn.Answer == "") != changed {
			t.Errorf("changed %v: %+v, %v", changed, turn, err)
		}
	}
}

func TestNothingRunsWithoutItsJournal(t *testing.T) {
	y := newYard(t)
	spec := y.spec(true, "rm $OUT/keep")
	y.box.Close()
	if _, err := y.keeper.Run(t.Context(), spec); err == nil {
		t.Error("it ran")
	}
}
