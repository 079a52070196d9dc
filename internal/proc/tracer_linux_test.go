package proc

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func init() {
	behaviours["use"] = func() {
		_, _ = os.ReadFile("read")
		_, _ = os.Stat("link/../beside")
		_ = os.WriteFile("written", nil, 0o600)
		if root, err := os.OpenRoot("deep"); err == nil {
			_, _ = root.Open("missing")
		}
		own, _ := net.Listen("tcp", "127.0.0.1:0")
		_, _ = net.Dial("tcp", own.Addr().String())
		for _, target := range os.Args[1:] {
			network, address, _ := strings.Cut(target, " ")
			_, _ = net.Dial(network, address)
		}
		panic("nothing is lost in a crash")
	}
}

func TestAWatchSeesFilesAndOthersServers(t *testing.T) {
	needsSandbox(t)
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	if err := os.MkdirAll(filepath.Join(dir, "deep", "er"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("deep/er", filepath.Join(dir, "link")); err != nil {
		t.Fatal(err)
	}
	listen := func(network, address string) net.Listener {
		l, err := net.Listen(network, address)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { l.Close() })
		return l
	}
	tcp, local := listen("tcp", "127.0.0.1:0"), listen("unix", dir+"/s")
	datagrams, closed := listen("tcp", "127.0.0.1:0"), listen("tcp", "127.0.0.1:0")
	closed.Close()
	k := keeper(t)

	spec := behaving("use", Limits{})
	spec.Dir = dir
	spec.Args = []string{
		"tcp " + tcp.Addr().String(), "unix s", "udp " + datagrams.Addr().String(), "tcp " + closed.Addr().String(),
	}
	for _, spec.Watch = range []Watch{Files, Connections, Files} {
		result, err := k.Run(context.Background(), spec)
		seen := result.Seen
		if err != nil || seen.Watch != spec.Watch {
			t.Fatalf("watch %d: got %d, %v; this needs seccomp and Linux 5.7", spec.Watch, seen.Watch, err)
		}
		if want := []string{local.Addr().String(), tcp.Addr().String()}; !slices.Equal(seen.Services, want) {
			t.Errorf("services: got %q, want %q", seen.Services, want)
		}
		if spec.Watch == Connections {
			continue
		}
		here := func(paths []string) (names []string) {
			for _, path := range paths {
				if name, ok := strings.CutPrefix(path, dir+"/"); ok {
					names = append(names, name)
				}
			}
			return names
		}
		if got, want := here(seen.Opened), []string{"deep", "deep/missing", "read"}; !slices.Equal(got, want) {
			t.Errorf("opened: got %q, want %q", got, want)
		}
		if got, want := here(seen.Examined), []string{"deep/beside"}; !slices.Equal(got, want) {
			t.Errorf("examined: got %q, want %q", got, want)
		}
	}
}
