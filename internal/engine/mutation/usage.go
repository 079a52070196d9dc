package mutation

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// usage is what a suite's runs were seen to use, with mutants and without.
type usage struct {
	warned atomic.Bool

	mu                sync.Mutex
	paths             map[string]bool // the user's; true if it was opened
	filesUnseen       bool            // some run's files were not seen
	connectionsUnseen bool            // it can make connections, and they were not seen
	shared            []string        // services that the workers do not each have their own of
	// usesForbidden is set if its unchanged tests do something that changed code may not.
	usesForbidden bool
}

func (u *usage) needsForbidden() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.usesForbidden
}

func (u *usage) services() []string {
	u.mu.Lock()
	defer u.mu.Unlock()
	return slices.Clone(u.shared)
}

// watchFor returns as much watching as a run needs. Where a test's result
// differs on the shared build, the watch could be the cause, so it is dropped.
func (c *checker) watchFor(s *suite, r target.Request) proc.Watch {
	upset := slices.ContainsFunc(s.tests, func(t *test) bool { return t.failsSwitched.Load() })
	switch {
	case r.Build == target.Plain && (!s.green || s.untraced.Load() || upset):
		return proc.Unwatched
	case s.SelfContained && s.green: // watching adds over a millisecond to a run
		return proc.Unwatched
	case c.Cache != "" && (!s.StartsPrograms || !s.green): // for such a suite, only its baseline shows its inputs
		return proc.Files
	case !s.green:
		return proc.Connections
	}
	return proc.Unwatched
}

// noteUsage adds what one run did. A suite that uses a service which the workers
// would share runs alone from then on.
func (c *checker) noteUsage(s *suite, w *target.Worker, r target.Request, seen proc.Seen) {
	u := &s.usage
	u.mu.Lock()
	defer u.mu.Unlock()
	u.filesUnseen = u.filesUnseen || s.StartsPrograms || seen.Watch != proc.Files && !(s.SelfContained && s.green)
	cannotWatch := r.Watch != proc.Unwatched && seen.Watch == proc.Unwatched
	u.connectionsUnseen = u.connectionsUnseen || cannotWatch && (s.StartsPrograms || s.Networked)
	if !r.Changed() && len(seen.Forbidden) > 0 {
		u.usesForbidden = true
		s.alone.Store(true) // until the tests that do so are denied
	}
	if u.paths == nil {
		u.paths = map[string]bool{}
	}
	for opened, paths := range map[bool][]string{true: seen.Opened, false: seen.Examined} {
		for _, path := range paths {
			if s.StartsPrograms && !c.isOutside(path) {
				continue // its verdicts rest on the whole tree
			}
			if path, ok := w.Copy.PersistentPath(path); ok {
				u.paths[path] = u.paths[path] || opened
			}
		}
	}
	if len(seen.Services) == 0 || c.Fixtures.PerWorker(s.fixture) {
		return
	}
	u.shared = slices.Compact(slices.Sorted(slices.Values(append(u.shared, seen.Services...))))
	s.alone.Store(true)
	s.repeatKills.Store(true)
}

// isOutside reports whether a path lies outside every worker's folders.
func (c *checker) isOutside(path string) bool {
	return !slices.ContainsFunc(c.pool.Workers, func(w *target.Worker) bool {
		return fileutil.Within(w.Copy.Dir, path) || fileutil.Within(w.Copy.Temp, path)
	})
}

// warnOfService speaks once, if mutants are about to run against a shared service.
func (c *checker) warnOfService(s *suite) {
	if services := s.usage.services(); len(services) > 0 && s.harness.usable() && !s.usage.warned.Swap(true) {
		c.observer.Warn("warning: " + serviceWarning(s, services))
	}
}

func serviceWarning(s *suite, services []string) string {
	if len(services) > 3 {
		services = append(services[:3:3], "more")
	}
	return fmt.Sprintf("The tests of %s use an outside service (%s), and mutated code will run against it. They get one "+
		"worker and no cache. "+
		"To give each worker its own, add a [[suite]] with setup, reset, teardown and env to %s.", s.Name,
		strings.Join(services, ", "), config.Name)
}

func (s *suite) serviceFindings() []report.Finding {
	if !s.usage.warned.Load() {
		return nil
	}
	return []report.Finding{
		{ID: "outside-service:" + s.Name, Kind: "outside-service", Level: report.LevelNote,
			Message: serviceWarning(s, s.usage.services()), Tests: []string{}},
	}
}

// mayShare reports whether the suite uses something that it shares with the world outside, or could do so unseen.
func (u *usage) mayShare() bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return len(u.shared) > 0 || u.connectionsUnseen || u.usesForbidden
}

// used returns a copy of what is known.
func (u *usage) used() (paths map[string]bool, blind bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return maps.Clone(u.paths), u.filesUnseen
}
