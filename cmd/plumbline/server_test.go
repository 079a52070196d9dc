package main

import (
	"bufio"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"github.com/rogpeppe/go-internal/testscript"
)

// server answers each connection's first line with "7" if it is GET, and else with "0".
// It adds the line to $OUT/requests.
func server(ts *testscript.TestScript, _ bool, _ []string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	ts.Check(err)
	requests, err := os.Create(filepath.Join(ts.Getenv("OUT"), "requests"))
	ts.Check(err)
	ts.Defer(func() { listener.Close(); requests.Close() })
	ts.Setenv("PORT", strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	go func() {
		for peer, err := listener.Accept(); err == nil; peer, err = listener.Accept() {
			go func() {
				defer peer.Close()
				line, _ := bufio.NewReader(peer).ReadString('\n')
				_, _ = requests.WriteString(line)
				_, _ = peer.Write([]byte(map[bool]string{true: "7", false: "0"}[line == "GET\n"]))
			}()
		}
	}()
}
