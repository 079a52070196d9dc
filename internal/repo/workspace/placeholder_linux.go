package workspace

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// placeholders are those of one copy. Each is a sparse file on which this process holds a lease: the kernel keeps
// whoever opens it waiting, and sends SIGIO, until the lease is given up.
type placeholders struct {
	opened *sync.Map // the users' files that have been opened in any copy

	mu      sync.Mutex
	held    map[string]placeholder // by path in the tree
	placed  map[string]bool        // all that there have been
	err     error
	signals chan os.Signal
}

type placeholder struct {
	entry
	file *os.File
}

// leases counts those of all copies. Each takes a file descriptor.
var leases atomic.Int64

// put makes a placeholder at a path in a tree, where nothing may exist. It returns false if the file is to be copied.
func (p *placeholders) put(e entry, tree, path string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.release(path)
	var limit unix.Rlimit
	_, opened := p.opened.Load(e.source)
	if opened || unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) != nil || uint64(leases.Load()) > limit.Cur/4 ||
		unix.Access(e.source, unix.R_OK) != nil {
		return false
	}
	if p.signals == nil {
		p.held, p.placed, p.signals = map[string]placeholder{}, map[string]bool{}, make(chan os.Signal, 1)
		signal.Notify(p.signals, unix.SIGIO)
		go p.serve(p.signals)
	}
	f, err := os.OpenFile(filepath.Join(tree, path), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return false
	}
	h := placeholder{e, f}
	// Without an owner, the signal would be for the thread that happens to take the lease.
	if errors.Join(f.Truncate(e.size), f.Chmod(e.mode), h.date(),
		h.control(unix.F_SETOWN, os.Getpid()), h.control(unix.F_SETLEASE, unix.F_WRLCK)) != nil {
		f.Close()
		_ = os.Remove(f.Name()) // or else the copy fails, and says why
		return false
	}
	leases.Add(1)
	p.held[path], p.placed[path] = h, true
	return true
}

// serve fills the placeholders that something waits for. A signal does not say which.
func (p *placeholders) serve(signals <-chan os.Signal) {
	for range signals {
		p.mu.Lock()
		for path, h := range p.held {
			if lease, _ := unix.FcntlInt(h.file.Fd(), unix.F_GETLEASE, 0); lease == unix.F_WRLCK {
				continue
			}
			p.opened.Store(h.source, true)
			if err := h.fill(); err != nil {
				p.err = fmt.Errorf("cannot copy %s: %w", h.source, err)
			}
			p.release(path)
		}
		p.mu.Unlock()
	}
}

func (h placeholder) fill() error {
	content, err := h.open()
	if err != nil {
		return err
	}
	defer content.Close()
	size, err := io.Copy(h.file, content)
	return errors.Join(err, h.file.Truncate(size), h.date())
}

func (h placeholder) date() error {
	// By its descriptor, since a test may have renamed it.
	return os.Chtimes(fmt.Sprint("/proc/self/fd/", h.file.Fd()), h.modified, h.modified)
}

func (h placeholder) control(command, value int) error {
	_, err := unix.FcntlInt(h.file.Fd(), command, value)
	return err
}

func (p *placeholders) release(path string) {
	if h, held := p.held[path]; held {
		_ = h.control(unix.F_SETLEASE, unix.F_UNLCK) // closing does that too, once no child has the descriptor
		h.file.Close()
		delete(p.held, path)
		leases.Add(-1)
	}
}

// due returns the placeholders of files that were opened in another copy. Those are copied between runs, so that the
// wait counts against no mutant's time. The error is about one that could not be filled.
func (p *placeholders) due() (paths []string, _ error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for path, h := range p.held {
		if _, opened := p.opened.Load(h.source); opened {
			paths = append(paths, path)
		}
	}
	return paths, p.err
}

// close gives up the leases, and returns the paths of all the placeholders that there have been.
func (p *placeholders) close() []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	for path := range p.held {
		p.release(path)
	}
	if p.signals != nil {
		signal.Stop(p.signals)
		close(p.signals)
		p.signals = nil
	}
	return slices.Collect(maps.Keys(p.placed))
}
