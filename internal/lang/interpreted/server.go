package interpreted

import (
	"context"
	"errors"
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

// A server is a long-lived runner. It makes each run in a fork of itself or, if it is warm, with fresh modules.
type server struct {
	serverKey
	keeper *proc.Keeper
	ready  proc.Result       // of its start
	warmed map[*testSet]bool // those that it has run
	// ranChangedCode is set once changed code has run in its own process, where a timer of that may still go off.
	ranChangedCode bool
}

// A serverKey says which runs a server can make.
type serverKey struct {
	suite     *lang.Suite
	mode      Mode
	recording bool // it has imported instrumented code
}

func serverKeyFor(set *testSet, r target.Request, mode Mode) serverKey {
	return serverKey{set.suite, mode, mode != Warm && r.Build == target.Recording}
}

// serverFor returns one that is running, or nil if it cannot start.
func (t *Target) serverFor(ctx context.Context, w *workerState, key serverKey, settings []string) (*server, error) {
	if at := slices.IndexFunc(w.servers, func(s *server) bool { return s.serverKey == key }); at >= 0 {
		s := w.servers[at]
		w.servers = append(slices.Delete(w.servers, at, at+1), s)
		return s, nil
	}
	if len(w.servers) == maxServers {
		w.stop(w.servers[0])
	}
	return t.startServer(ctx, w, key, settings)
}

func (t *Target) startServer(ctx context.Context, w *workerState, key serverKey, settings []string) (*server, error) {
	// A warm one starts on instrumented code, to show what the runner loads for itself.
	var overlay *workspace.Overlay
	if key.recording || key.mode == Warm {
		overlay = w.instrumented
	}
	if err := errors.Join(w.Copy.Restore(ctx, overlay), w.reset(overlay != nil)); err != nil {
		return nil, err
	}
	l := t.launch(w, key.suite, settings)
	l.Mode = key.mode
	spec, err := driverOf(key.suite).MutantSpec(l)
	if err != nil {
		return nil, err
	}
	s := &server{serverKey: key, warmed: map[*testSet]bool{}}
	if s.keeper, err = proc.NewKeeper(); err != nil {
		return nil, err
	}
	w.servers = append(w.servers, s)
	spec.Limits = t.env.Limits(proc.Usage{})
	spec.Watch = proc.Connections
	if key.mode == Warm { // it makes the runs that show which files a verdict rests on
		spec.Watch = proc.Files
	}
	spec.Sandbox = t.env.Policy(w.Worker, key.suite, false)
	s.ready, err = s.keeper.StartResident(ctx, spec)
	if err == nil && len(s.ready.Seen.Forbidden) > 0 { // changed code would inherit that, such as a connection
		spec.Sandbox = t.env.Policy(w.Worker, key.suite, true)
		if s.ready, err = s.keeper.StartResident(ctx, spec); s.ready.End == proc.Denied {
			t.importsDenied.Store(key.suite, true)
		}
	}
	if err != nil || s.ready.Answer == "" {
		w.stop(s)
		return nil, err
	}
	_, err = t.readLog(w) // for what it has loaded
	return s, err
}

// runOnServer makes one run, and stops the server if it is not fit for another.
func (w *workerState) runOnServer(
	ctx context.Context, s *server, limits proc.Limits, policy *sandbox.Policy,
) (proc.Result, error) {
	if policy != nil && s.mode == Warm {
		s.ranChangedCode = s.ranChangedCode || policy.Changed
		own := *policy
		own.Changed = s.ranChangedCode
		policy = &own
	}
	p, err := s.keeper.Turn(ctx, limits, policy)
	// A connection that unchanged tests have made could still be open for the next mutant.
	mayHoldForbidden := s.mode == Warm && len(p.Seen.Forbidden) > 0
	if p.Answer == "" || p.Held > s.ready.Held+maxGrowth || mayHoldForbidden {
		w.stop(s)
	}
	return p, err
}

func (w *workerState) stop(s *server) {
	s.keeper.Close()
	w.servers = slices.DeleteFunc(w.servers, func(other *server) bool { return other == s })
}
