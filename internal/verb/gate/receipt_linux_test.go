package gate

import (
	"testing"

	"golang.org/x/sys/unix"
)

// writeAndAwaitReader writes a file, and returns once somebody has read it.
func (p project) writeAndAwaitReader(file, text string) {
	watch := must(unix.InotifyInit1(unix.IN_CLOEXEC))
	defer unix.Close(watch)
	must(unix.InotifyAddWatch(watch, p.path(file), unix.IN_CLOSE_NOWRITE))
	p.write(file, text)
	for {
		if _, err := unix.Read(watch, make([]byte, 4096)); err != unix.EINTR {
			return
		}
	}
}

func TestAFileThatIsChangedAndPutBackCostsThePassUnlessItIsAReport(t *testing.T) {
	p := newProject(t, "", "echo old > report; git add report")
	x := p.executor()
	x.Outputs = []string{p.path("report")}
	p.observer.onOutput = func() {
		p.write("report", "new\n")
		p.writeAndAwaitReader("a.txt", "b\n")
		p.writeAndAwaitReader(".gitignore", p.read(".gitignore")) // the watcher has then settled on what it read before
		p.write("a.txt", "a\n")
		p.write("report", "old\n")
	}
	same(t, outcomeText(x.runAndRecord(t.Context(), checkOf("echo running"))), "void: a.txt changed while it ran")
}
