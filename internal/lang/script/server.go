package script

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

const (
	maxServers = 3 // for one worker
	// maxGrowth is how much memory a server may gather before it is replaced.
	maxGrowth = 768 << 20
)

// A bench is what one worker keeps between runs.
type bench struct {
	dir       string // holds the programs, and what they are told
	events    *os.File
	recording *workspace.Overlay
	servers   []*server // the one used last is last
}

type serverKey struct {
	suite     *lang.Suite
	mode      Mode
	recording bool // it has imported instrumented code
}

// A server is a runner that stays.
type server struct {
	serverKey
	keeper *proc.Keeper
	ready  proc.Result
	warmed map[*unit]bool
	// tainted is set once changed code has run in its own process, where a timer of that may still go off.
	tainted bool
}

func (t *Target) bench(w *target.Worker) (b *bench, err error) {
	if b := t.benches[w.Index]; b != nil {
		return b, nil
	}
	b = &bench{}
	if b.dir, err = os.MkdirTemp(w.Copy.Scratch, "script"); err != nil {
		return nil, err
	}
	var mutated []string
	for _, m := range t.mutations {
		mutated = append(mutated, w.Copy.Path(t.env.Repo.Path(m.File)))
	}
	if err := errors.Join(t.unpack("run", b.dir), WriteJSON(filepath.Join(b.dir, "mutated.json"), slices.Compact(mutated))); err != nil {
		return nil, err
	}
	if b.events, err = os.Create(filepath.Join(b.dir, "events")); err != nil {
		return nil, err
	}
	t.benches[w.Index] = b
	b.recording, err = t.instrument(w, b.dir, b.events.Name())
	return b, err
}

// Close ends the servers.
func (t *Target) Close() {
	for _, b := range t.benches {
		if b == nil {
			continue
		}
		for len(b.servers) > 0 {
			b.drop(b.servers[0])
		}
		b.events.Close()
	}
}

func (b *bench) drop(s *server) {
	s.keeper.Close()
	b.servers = slices.DeleteFunc(b.servers, func(other *server) bool { return other == s })
}

// reset empties the events, and lets new processes find the table of sites only if they are to record.
func (b *bench) reset(recording bool) error {
	from, to := filepath.Join(b.dir, SitesFile), filepath.Join(b.dir, "idle.json")
	if recording {
		from, to = to, from
	}
	_ = os.Rename(from, to) // it may be there already
	// Cutting a file to nothing would make ext4 flush it.
	_, err := b.events.WriteAt([]byte("\n"), 0)
	return errors.Join(err, b.events.Truncate(1))
}

func (t *Target) launch(w *target.Worker, b *bench, s *lang.Suite, settings []string) Launch {
	l := t.env.Launch(w, s, settings)
	l.Events = b.events.Name()
	return Launch{Launch: l, Copy: w.Copy, Programs: b.dir}
}

// server returns one that is running, or nil if it cannot start.
func (t *Target) server(ctx context.Context, w *target.Worker, b *bench, key serverKey, settings []string) (*server, error) {
	if at := slices.IndexFunc(b.servers, func(s *server) bool { return s.serverKey == key }); at >= 0 {
		s := b.servers[at]
		b.servers = append(slices.Delete(b.servers, at, at+1), s)
		return s, nil
	} else if len(b.servers) == maxServers {
		b.drop(b.servers[0])
	}
	// A warm one starts on instrumented code, to show what the runner loads for itself.
	var overlay *workspace.Overlay
	if key.recording || key.mode == Warm {
		overlay = b.recording
	}
	if err := errors.Join(w.Copy.Restore(ctx, overlay), b.reset(overlay != nil)); err != nil {
		return nil, err
	}
	l := t.launch(w, b, key.suite, settings)
	l.Mode, l.Listed = key.mode, true
	spec, err := driverOf(key.suite).MutantSpec(l)
	if err != nil {
		return nil, err
	}
	s := &server{serverKey: key, warmed: map[*unit]bool{}}
	if s.keeper, err = proc.NewKeeper(); err != nil {
		return nil, err
	}
	b.servers = append(b.servers, s)
	spec.Limits, spec.Watch = t.env.Limits(proc.Usage{}), proc.Connections
	spec.Sandbox = t.env.Policy(w, key.suite, false)
	s.ready, err = s.keeper.Host(ctx, spec)
	if err == nil && len(s.ready.Seen.Forbidden) > 0 { // changed code would inherit that, such as a connection
		spec.Sandbox = t.env.Policy(w, key.suite, true)
		if s.ready, err = s.keeper.Host(ctx, spec); s.ready.End == proc.Denied {
			t.narrowed.Store(key.suite, true)
		}
	}
	if err != nil || s.ready.Answer == "" {
		b.drop(s)
		return nil, err
	}
	_, err = t.readLog(b)
	return s, err
}

// turn makes one run on a server, and drops that if it is not fit for another.
func (b *bench) turn(ctx context.Context, s *server, limits proc.Limits, policy *sandbox.Policy) (proc.Result, error) {
	if policy != nil && s.mode == Warm {
		own := *policy
		s.tainted = s.tainted || policy.Changed
		own.Changed, policy = s.tainted, &own
	}
	p, err := s.keeper.Turn(ctx, limits, policy)
	// A connection that unchanged tests have made could still be open for the next mutant.
	if p.Answer == "" || p.Held > s.ready.Held+maxGrowth || s.mode == Warm && len(p.Seen.Forbidden) > 0 {
		b.drop(s)
	}
	return p, err
}
