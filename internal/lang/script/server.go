package script

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// A way is how a run gets its process.
type way string

const (
	cold  way = ""      // it starts the runner
	early way = "early" // it forks a pytest that has imported nothing of the project
	late  way = "late"  // it forks one that has collected the tests
	warm  way = "warm"  // it asks a vitest or jest that stays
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
	suite     *engine.Suite
	way       way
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
	if b.dir, err = os.MkdirTemp(w.Copy.Scratch, t.name); err != nil {
		return nil, err
	}
	var mutated []string
	for _, m := range t.Mutations {
		mutated = append(mutated, w.Copy.Path(t.t.Repo.Path(m.File)))
	}
	if err := errors.Join(unpack(t.name+"/run", b.dir), writeJSON(filepath.Join(b.dir, "mutated.json"), slices.Compact(mutated))); err != nil {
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
	from, to := filepath.Join(b.dir, sitesFile), filepath.Join(b.dir, "idle.json")
	if recording {
		from, to = to, from
	}
	_ = os.Rename(from, to) // it may be there already
	// Cutting a file to nothing would make ext4 flush it.
	_, err := b.events.WriteAt([]byte("\n"), 0)
	return errors.Join(err, b.events.Truncate(1))
}

func (t *Target) launch(w *target.Worker, b *bench, s *engine.Suite, settings []string) runner.Launch {
	l := t.t.Launch(w, s, settings)
	l.Events = b.events.Name()
	return l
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
	// Node's starts on instrumented code, to show what the runner loads for itself.
	var overlay *workspace.Overlay
	if key.recording || key.way == warm {
		overlay = b.recording
	}
	if err := errors.Join(w.Copy.Restore(ctx, overlay), b.reset(overlay != nil)); err != nil {
		return nil, err
	}
	spec, err := t.spec(t.inCopy(w, key.suite), t.launch(w, b, key.suite, settings), b.dir, key.way, true)
	if err != nil {
		return nil, err
	}
	s := &server{serverKey: key, warmed: map[*unit]bool{}}
	if s.keeper, err = proc.NewKeeper(); err != nil {
		return nil, err
	}
	b.servers = append(b.servers, s)
	spec.Limits, spec.Watch = t.t.Limits(proc.Usage{}), proc.Connections
	spec.Sandbox = t.t.Policy(w, key.suite, false)
	s.ready, err = s.keeper.Host(ctx, spec)
	if err == nil && len(s.ready.Seen.Forbidden) > 0 { // changed code would inherit that, such as a connection
		spec.Sandbox = t.t.Policy(w, key.suite, true)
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
	if policy != nil && s.way == warm {
		own := *policy
		s.tainted = s.tainted || policy.Changed
		own.Changed, policy = s.tainted, &own
	}
	p, err := s.keeper.Turn(ctx, limits, policy)
	// A connection that unchanged tests have made could still be open for the next mutant.
	if p.Answer == "" || p.Held > s.ready.Held+maxGrowth || s.way == warm && len(p.Seen.Forbidden) > 0 {
		b.drop(s)
	}
	return p, err
}

// inCopy returns a suite whose runner is the copy's own.
func (t *Target) inCopy(w *target.Worker, s *engine.Suite) *engine.Suite {
	own := &engine.Suite{Runner: s.Runner, Tool: s.Tool}
	if s.Tool.Script != "" {
		own.Tool.Script = w.Copy.Path(s.Tool.Script)
	}
	return own
}
