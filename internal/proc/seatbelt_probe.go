//go:build darwin || linux

package proc

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// A seatbeltCheck is a harmless act, and what the sandbox must make of it.
type seatbeltCheck struct {
	act     string // completes "lets a run"
	script  string // for bash; it succeeds where there is no sandbox
	denied  bool
	connect []string
}

// seatbeltChecks are run in the only folder that they may write, with a server's port in $PORT and this process's
// id in $OWNER. A Go program takes no harm from SIGURG.
var seatbeltChecks = []seatbeltCheck{
	{act: "write its own files", script: `echo >file && /bin/mv file moved && /bin/rm moved >/dev/null`},
	{act: "signal its own child", script: `/bin/sleep 30 >/dev/null & kill $!`},
	{act: "reach an allowed server", script: `: <>/dev/tcp/127.0.0.1/$PORT`, connect: []string{"localhost:*"}},
	{act: "write outside its folders", script: `echo >../outside`, denied: true},
	{act: "have a child write outside its folders", script: `/usr/bin/touch ../outside; exit $?`, denied: true},
	{act: "signal another process", script: `kill -s URG $OWNER`, denied: true},
	{act: "reach another's server", script: `: <>/dev/tcp/127.0.0.1/$PORT`, denied: true},
}

// probe tries the sandbox out, and returns an error unless it allows, stops and reports all that it should.
// Apple does not document the language of profiles, and no sandbox can be entered from within another.
func (s *seatbelt) probe(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "plumbline-sandbox-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	server, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return err
	}
	defer server.Close()
	root, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	inside := filepath.Join(root, "inside")
	if err := os.Mkdir(inside, 0o700); err != nil {
		return err
	}
	env := []string{fmt.Sprint("PORT=", server.Addr().(*net.TCPAddr).Port), fmt.Sprint("OWNER=", os.Getpid())}
	for _, check := range seatbeltChecks {
		spec := Spec{
			// With its errors hidden, a denial has to show as it would for a test that prints none.
			Path: "/bin/bash", Args: []string{"-c", "exec 2>/dev/null; " + check.script}, Dir: inside, Env: env,
			Limits:  Limits{Idle: 30 * time.Second},
			Sandbox: &sandbox.Policy{Changed: true, Write: []string{inside}, Connect: check.connect},
		}
		result, err := s.run(ctx, spec, io.Discard)
		if err != nil {
			return err
		}
		_, absent := os.Lstat(filepath.Join(root, "outside"))
		if err := check.judge(result, absent == nil); err != nil {
			return err
		}
	}
	return nil
}

func (c seatbeltCheck) judge(result Result, wroteOutside bool) error {
	switch {
	case wroteOutside || c.denied && result.ExitCode == 0:
		return fmt.Errorf("it lets a run %s", c.act)
	case c.denied && result.End != Denied:
		return fmt.Errorf("it does not report a run that tries to %s", c.act)
	case !c.denied && !result.OK():
		return fmt.Errorf("it does not let a run %s%s", c.act, strings.TrimRight(": "+string(result.Stderr), ": \n"))
	}
	return nil
}
