package main

import (
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"
)

var host = target{runtime.GOOS, runtime.GOARCH}

// standIn has what a release takes from the repository, and compiles quickly.
const standIn = `
-- go.mod --
module example.com/plumbline

go 1.26
-- cmd/plumbline/main.go --
package main

func main() {}
-- .gitignore --
/dist/
.DS_Store
-- LICENSE --
-- internal/lang/js/babel/third_party/LICENSE --
-- README.md --
-- docs/page.md --
A page.
`

const fare = `
-- go.mod --
module example.com/fare

go 1.22
-- fare.go --
package fare

func Child(age int) bool { return age < 12 }
-- fare_test.go --
package fare

import "testing"

func TestChild(t *testing.T) {
	if !Child(5) || Child(40) {
		t.Fail()
	}
}
`

func TestTheArchiveHoldsAPlumblineThatWorks(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a release")
	}
	// Without -trimpath the packages are in the build cache already.
	plainBuild := func(root string, _ target, file string) (stamp, error) {
		run(t, root, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", file, "./cmd/plumbline")
		return stamp{"v1.2.3", time.Now()}, nil
	}
	dist := t.TempDir()
	must(t, release("..", dist, []target{host}, plainBuild, io.Discard))
	folder := "plumbline_v1.2.3_" + host.os + "_" + host.arch
	if got := run(t, dist, "sha256sum", "-c", "checksums.txt"); got != folder+".tar.gz: OK\n" {
		t.Errorf("sha256sum says %q", got)
	}
	run(t, dist, "tar", "-xzf", folder+".tar.gz")
	for _, name := range []string{"LICENSE", "README.md", "docs/mutate.md"} {
		if read(t, dist, folder, name) != read(t, "..", name) {
			t.Errorf("%s differs from the repository's", name)
		}
	}

	project, plumbline := layOut(t, fare), filepath.Join(dist, folder, "plumbline")
	if got, want := run(t, project, plumbline, "--version"),
		"plumbline (devel) "+runtime.Version()+" "+host.os+"/"+host.arch+"\n"; got != want {
		t.Errorf("--version says %q, want %q", got, want)
	}
	t.Setenv("PLUMBLINE_CACHE", t.TempDir())
	mutate := exec.Command(plumbline, "mutate", "--operators", "boundary")
	mutate.Dir = project
	if out, err := mutate.CombinedOutput(); mutate.ProcessState.ExitCode() != 1 ||
		!strings.Contains(string(out), "age <= 12") {
		t.Errorf("mutate does not report the survivor: %v\n%s", err, out)
	}
}

func TestTwoClonesOfATagGiveTheSameBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a release")
	}
	first, second := tagged(t), t.TempDir()
	run(t, first, "git", "clone", "-q", ".", second)
	page := filepath.Join(second, "docs", "page.md")
	must(t, errors.Join(os.Chmod(page, 0o600), os.Chtimes(page, time.Time{}, time.Unix(1e9, 0)),
		os.WriteFile(filepath.Join(second, "docs", ".DS_Store"), nil, 0o666)))

	must(t, release(first, filepath.Join(first, "dist"), []target{host}, compile, io.Discard))
	t.Setenv("GOFLAGS", "-buildvcs=false -tags=mine")
	must(t, release(second, filepath.Join(second, "dist"), []target{host}, compile, io.Discard))

	sums := read(t, first, "dist", "checksums.txt")
	if other := read(t, second, "dist", "checksums.txt"); other != sums || !strings.Contains(sums, "  plumbline_v1.2.3_") {
		t.Errorf("want the same archive of v1.2.3, got\n%s%s", sums, other)
	}
}

func TestABinaryWithoutTheCommitsStampIsRefused(t *testing.T) {
	binary := filepath.Join(t.TempDir(), "plumbline")
	if _, err := compile(layOut(t, standIn), host, binary); err == nil || !strings.Contains(err.Error(), "no commit") {
		t.Errorf("outside git: %v", err)
	}
	s, err := compile(tagged(t), host, binary)
	if err != nil || s.version != "v1.2.3" || s.time.Year() != 2020 {
		t.Fatalf("at a tag: %v, %v", s, err)
	}
	if _, err := stampOf(binary, strings.Repeat("a", 40)); err == nil || !strings.Contains(err.Error(), "not stamped") {
		t.Errorf("for another commit: %v", err)
	}
}

func TestWindowsGetsAZipInPlaceOfTheLastRelease(t *testing.T) {
	root, dist := layOut(t, standIn), layOut(t, "-- old.zip --\n")
	targets, committed := []target{{"windows", "arm64"}}, time.Date(2020, 1, 2, 3, 4, 6, 0, time.UTC)
	broken := func(string, target, string) (stamp, error) { return stamp{}, io.EOF }
	if err := release(root, dist, targets, broken, io.Discard); err != io.EOF ||
		!slices.Equal(filesIn(t, os.DirFS(dist)), []string{"old.zip"}) {
		t.Fatalf("a failed build gave %v, and left %v", err, filesIn(t, os.DirFS(dist)))
	}
	handed := func(_ string, _ target, file string) (stamp, error) {
		return stamp{"v1.2.3", committed}, os.WriteFile(file, []byte("MZ"), 0o666)
	}
	must(t, release(root, dist, targets, handed, io.Discard))
	const folder = "plumbline_v1.2.3_windows_arm64"
	if got := filesIn(t, os.DirFS(dist)); !slices.Equal(got, []string{"checksums.txt", folder + ".zip"}) {
		t.Fatalf("dist holds %v", got)
	}
	archive, err := zip.OpenReader(filepath.Join(dist, folder+".zip"))
	must(t, err)
	defer archive.Close()
	inside, err := fs.Sub(archive, folder)
	must(t, err)
	want := []string{"LICENSE", "LICENSE.babel-parser", "README.md", "docs/page.md", "plumbline.exe"}
	if got := filesIn(t, inside); !slices.Equal(got, want) {
		t.Errorf("the zip holds %v", got)
	}
	if program, err := fs.ReadFile(inside, "plumbline.exe"); string(program) != "MZ" ||
		!archive.File[0].Modified.Equal(committed) {
		t.Errorf("the program is %q, of %v: %v", program, archive.File[0].Modified, err)
	}
}

func TestTargetsAreSortedAndChecked(t *testing.T) {
	if got, err := parseTargets("linux/arm64,darwin/amd64,linux/arm64"); !slices.Equal(got,
		[]target{{"darwin", "amd64"}, {"linux", "arm64"}}) {
		t.Errorf("got %v, %v", got, err)
	}
	for _, list := range []string{"", "linux", "linux/amd64,plan9/amd64"} {
		if _, err := parseTargets(list); err == nil {
			t.Errorf("%q is accepted", list)
		}
	}
}

// tagged returns a repository of the stand-in, at v1.2.3.
func tagged(t *testing.T) string {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_COMMITTER_DATE", "2020-06-01T00:00:00Z")
	dir := layOut(t, standIn)
	for _, line := range []string{
		"init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -q -m first", "tag v1.2.3",
	} {
		run(t, dir, "git", strings.Fields(line)...)
	}
	return dir
}

func layOut(t *testing.T, files string) string {
	tree, err := txtar.FS(txtar.Parse([]byte(files)))
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, tree))
	return dir
}

func filesIn(t *testing.T, tree fs.FS) (names []string) {
	must(t, fs.WalkDir(tree, ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
