package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

func postgres(ts *testscript.TestScript, _ bool, _ []string) {
	initdb := "initdb"
	if debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(debian) > 0 {
		initdb = debian[len(debian)-1]
	}
	needs(ts, false, []string{initdb})
	initdb, err := exec.LookPath(initdb)
	ts.Check(err)
	bin := filepath.Dir(initdb)

	home, err := os.MkdirTemp("", "postgres")
	ts.Check(err)
	ts.Defer(func() { os.RemoveAll(home) })
	ts.Check(os.Chmod(home, 0o777))
	command := func(program string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, program), args...)
		if os.Getuid() == 0 { // the server refuses to run as root
			cmd = exec.Command("setpriv",
				append([]string{"--reuid=postgres", "--regid=postgres", "--clear-groups"}, cmd.Args...)...)
		}
		cmd.Dir = home
		return cmd
	}
	if out, err := command("initdb", "--auth=trust", "--username=tester", "--no-sync", "--no-locale",
		"data").CombinedOutput(); err != nil {
		ts.Fatalf("initdb: %v\n%s", err, out)
	}

	free, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	port := strconv.Itoa(free.Addr().(*net.TCPAddr).Port)
	ts.Check(free.Close())
	server := command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
	ts.Check(server.Start())
	ts.Defer(func() {
		_ = server.Process.Signal(os.Interrupt)
		_ = server.Wait()
	})
	eventually(ts, "the server", func() bool { return command("pg_isready", "-h", "127.0.0.1", "-p", port).Run() == nil })
	ts.Setenv("PATH", bin+string(filepath.ListSeparator)+ts.Getenv("PATH"))
	ts.Setenv("PGHOST", "127.0.0.1")
	ts.Setenv("PGPORT", port)
	ts.Setenv("PGUSER", "tester")
}
