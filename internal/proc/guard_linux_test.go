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
		"read-and-empty": func(path string) error {
			_, err := unix.Open(path, unix.O_RDONLY|unix.O_TRUNC, 0)
			return err
		},
		"exchange": func(path string) error {
			return unix.Renameat2(here, "own", here, path, unix.RENAME_EXCHANGE)
		},
		"remove-all": os.RemoveAll,
		"bind":       func(path string) error { _, err := net.Listen("unix", path); return err },
		"tcp":        func(address string) error { _, err := net.Dial("tcp", address); return err },
		"unix":       func(address string) error { _, err := net.Dial("unix", address); return err },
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

// A fixture has a folder that runs may change, and beside it the user's folder $OUT: keep, dir/inner and empty.
type fixture struct {
	*testing.T
	keeper    *Keeper
	box       *sandbox.Sandbox
	copy, out string
}

func newFixture(t *testing.T, connect ...string) *fixture {
	needsSandbox(t)
	root := sandbox.RealPath(t.TempDir())
	f := &fixture{T: t, copy: filepath.Join(root, "copy"), out: filepath.Join(root, "out")}
	var err error
	if f.box, err = sandbox.Open(sandbox.Settings{Slot: f.copy, Connect: connect}); err != nil {
		t.Fatal(err)
	} else if f.keeper, err = NewKeeper(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.keeper.Close)
	const setUp = "mkdir -p copy out/dir out/empty && echo mine > copy/own && echo precious | tee out/keep > out/dir/inner"
	if out, err := exec.Command("sh", "-c", "cd "+root+" && "+setUp).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	return f
}

// spec runs a line of bash, in which "call" makes one of the calls above.
func (f *fixture) spec(changed bool, line string) Spec {
	self, _ := filepath.Abs(os.Args[0])
	return Spec{
		Path: "bash", Args: []string{"-ec", `call() { BEHAVE=call "$SELF" "$@"; }; ` + line}, Dir: f.copy, Test: true,
		Env:     SetEnv(os.Environ(), "OUT="+f.out, "SELF="+self, "TMPDIR="+f.copy),
		Sandbox: f.box.Policy(changed, false, f.copy),
	}
}

// expect runs changed code, and checks what it is denied. If that is nothing, it must succeed.
func (f *fixture) expect(line, want string) {
	f.Helper()
	result, err := f.keeper.Run(f.Context(), f.spec(true, line))
	got := strings.ReplaceAll(sandbox.Describe(result.Seen.Forbidden), f.out, "$OUT")
	if err != nil || got != want || result.OK() != (want == "") || (result.End == Denied) != (want != "") {
		f.Errorf("%s:\ngot  %q, end %d, exit code %d, %v\nwant %q\n%s",
			line, got, result.End, result.ExitCode, err, want, result.Stdout)
	}
}

// state describes all that is in the user's folder.
func (f *fixture) state() (state string) {
	_ = filepath.WalkDir(f.out, func(path string, _ fs.DirEntry, _ error) error {
		var stat unix.Stat_t
		err := unix.Lstat(path, &stat)
		state += fmt.Sprintln(path, stat.Ino, stat.Mode, stat.Nlink, stat.Size, stat.Mtim, stat.Ctim, err)
		return nil
	})
	return state
}

func TestChangedCodeChangesNoFileOutside(t *testing.T) {
	f := newFixture(t)
	before := f.state()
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
		if f.expect(line, want); f.state() != before {
			t.Fatalf("%s has changed the user's folder:\n%s\nwas\n%s", line, f.state(), before)
		}
	}
}

func TestWhatIsHarmlessOrWouldFailIsNotDenied(t *testing.T) {
	f := newFixture(t)
	for _, line := range []string{
		`mkdir -p a/b; echo > a/b/c; chmod 600 a/b/c; ln a/b/c d; mv a e; rm -r e d; cat $OUT/keep`,
		`echo > /dev/null; echo > /dev/stdout; echo > /dev/stderr; echo 100 > /proc/self/oom_score_adj`,
		`cat <<< text; cat <(echo)`,
		`ln -s $OUT/keep link; touch -h link; mv link other; rm other`,
		`mkdir -p $OUT/dir; rm -f $OUT/missing; ! rmdir $OUT/dir`,
		`! echo > $OUT/no/such; ! echo > $OUT/keep/below; ! echo > $OUT/dir`,
		`ln -s loop loop; ! echo > loop; ! rm ""; ! echo > $OUT/$(printf %0300d 0)`,
		`call ring`,
	} {
		f.expect(line, "")
	}
}

func TestChangedCodeWritesWhereTheUnchangedTestsDo(t *testing.T) {
	f := newFixture(t)
	result, err := f.keeper.Run(t.Context(), f.spec(false, `echo > $OUT/fixed; mkdir $OUT/dir/made; exec 3<>$OUT/keep`))
	want := []sandbox.Access{{Op: sandbox.Write, Target: f.out + "/keep"}}
	if err != nil || !result.OK() || !slices.Equal(result.Seen.Forbidden, want) {
		t.Fatalf("the unchanged run: %+v, %v", result, err)
	}
	// Another worker knows what this one has learnt.
	if f.keeper, err = NewKeeper(); err != nil {
		t.Fatal(err)
	}
	defer f.keeper.Close()
	f.expect(`echo > $OUT/fixed; mv $OUT/fixed $OUT/other; rm $OUT/other`, "")
	f.expect(`mkdir -p $OUT/dir/made/a/b; rm -r $OUT/dir/made`, "")
	f.expect(`rm $OUT/dir/inner`, "delete $OUT/dir/inner")
	f.expect(`exec 3<>$OUT/keep`, "write to $OUT/keep")
	f.expect(`echo > $OUT/new; mv $OUT/new $OUT/keep`, "overwrite $OUT/keep")
	f.expect(`echo > $OUT/empty/new`, "create $OUT/empty/new")

	// A cache that is full already needs nothing written, but the tests would have made it.
	if err := os.Mkdir(f.out+"/empty/cache", 0o700); err != nil {
		t.Fatal(err)
	}
	f.expect(`! mkdir $OUT/empty/cache; echo > $OUT/empty/cache/new`, "create $OUT/empty/cache/new")
	if _, err := f.keeper.Run(t.Context(), f.spec(false, `mkdir $OUT/empty/cache`)); err != nil {
		t.Fatal(err)
	}
	f.expect(`echo > $OUT/empty/cache/new`, "")
}

func TestChangedCodeSignalsOnlyItsOwn(t *testing.T) {
	f := newFixture(t)
	other := exec.Command("sleep", "600")
	other.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if other.Start() != nil {
		t.Fatal("cannot start sleep")
	}
	pid := other.Process.Pid
	f.expect(fmt.Sprint("kill ", pid), fmt.Sprintf("signal process %d (sleep)", pid))
	f.expect(fmt.Sprint("call pidfd ", pid), fmt.Sprintf("signal process %d (sleep)", pid))
	f.expect(fmt.Sprint("kill -- -", pid), fmt.Sprint("signal process group ", pid))
	f.expect(fmt.Sprint("kill -0 ", pid), "")
	f.expect(`sleep 60 & kill $!; call child; trap : USR1; kill -USR1 0; kill -USR1 $$`, "")
	f.expect(`kill $(setsid sh -c 'sleep 60 >/dev/null 2>&1 & echo $!')`, "")
	f.expect(`kill -- -$(setsid sh -c 'sleep 60 >/dev/null 2>&1 & echo $$')`, "")
	f.expect(`true & wait; ! kill $!`, "")
	if result, err := f.keeper.Run(t.Context(), f.spec(true, "kill $PPID")); err != nil || result.End != Denied {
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
	f := newFixture(t, strings.Replace(allowed, "127.0.0.1", "localhost", 1))
	tcp, shared := listen("tcp", "127.0.0.1:0")
	_, port, _ := net.SplitHostPort(shared)
	closed, free := listen("tcp", "127.0.0.1:0")
	closed.Close()
	_, abstract := listen("unix", "@"+f.out)
	listen("unix", f.out+"/s")
	datagrams, err := net.ListenPacket("unixgram", f.out+"/d")
	if err != nil {
		t.Fatal(err)
	}
	defer datagrams.Close()

	f.expect("call tcp "+shared, "connect to "+shared)
	f.expect("echo DROP > /dev/tcp/127.0.0.1/"+port, "connect to "+shared)
	f.expect("call serve tcp=127.0.0.2:"+port, "")
	f.expect("call serve tcp=127.0.0.2:"+port+"; call tcp "+shared, "connect to "+shared)
	f.expect("ln -s $OUT/s link; call unix link", "connect to $OUT/s")
	f.expect("! call bind $OUT/s; call unix $OUT/s", "connect to $OUT/s")
	f.expect("! call bind "+abstract+"; call unix "+abstract, "connect to @$OUT")
	f.expect("call datagram $OUT/d", "connect to $OUT/d")
	f.expect("call tcp "+allowed+"; ! call tcp "+free+"; ! call unix $OUT/none; ! call unix @$OUT/none", "")
	f.expect("call serve tcp=127.0.0.1:0; call serve unix=own.sock; call serve unix=@$PWD", "")
	_ = tcp.(*net.TCPListener).SetDeadline(time.Now().Add(50 * time.Millisecond))
	if _, err := tcp.Accept(); err == nil {
		t.Error("the server has had a connection")
	}
}

func TestEachTurnOfAResidentHasItsOwnPolicy(t *testing.T) {
	f := newFixture(t)
	const serve = `echo ready >&4; while read -r <&3; do (exec 5<>$OUT/keep); echo done >&4; done`
	if ready, err := f.keeper.StartResident(t.Context(), f.spec(false, serve)); err != nil || ready.Answer != "ready" {
		t.Fatalf("%+v, %v", ready, err)
	}
	if _, err := f.keeper.Turn(t.Context(), Limits{}, nil); err == nil {
		t.Error("a turn ran with no policy")
	}
	for _, changed := range []bool{false, true} {
		turn, err := f.keeper.Turn(t.Context(), Limits{}, f.box.Policy(changed, false, f.copy))
		denied, gone := turn.End == Denied, turn.Answer == ""
		if err != nil || len(turn.Seen.Forbidden) != 1 || denied != changed || gone != changed {
			t.Errorf("changed %v: %+v, %v", changed, turn, err)
		}
	}
}

func TestNothingRunsWithoutItsJournal(t *testing.T) {
	f := newFixture(t)
	spec := f.spec(true, "rm $OUT/keep")
	f.box.Close()
	if _, err := f.keeper.Run(t.Context(), spec); err == nil {
		t.Error("it ran")
	}
}
