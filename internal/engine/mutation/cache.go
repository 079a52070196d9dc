package mutation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/mutant"
)

// saveEvery is how much work a killed run can lose.
const saveEvery = time.Second

// A cache keeps verdicts from run to run. It is asked only after the tests have
// passed with no mutant, so a red suite is never hidden.
type cache struct {
	digester
	store   store.Cache[cacheEntry]
	groups  []*group
	notes   []report.NotChecked // that came with the verdicts
	saving  sync.Mutex
	nextDue time.Time
	warned  bool
}

// A group is the mutants that one set of suites could reach.
type group struct {
	key     string
	suites  []*suite
	mutants []*mutantState
	loaded  cacheEntry
}

// A cacheEntry is a group's verdicts, and the files that they rest on besides those in its key.
type cacheEntry struct {
	Files    []usedFile
	Tree     string // set if the files could not be seen
	Notes    []report.NotChecked
	Verdicts map[string]cachedVerdict
}

type usedFile struct {
	fileUse
	Digest string
}

type cachedVerdict struct {
	mutant.Verdict
	Single bool `json:",omitempty"`
}

func (m *mutantState) cacheKey() string { return m.ID + digestOf(fmt.Sprint(m.Edits))[:12] }

// loadCached gives the mutants their stored verdicts.
func (c *checker) loadCached(ctx context.Context) error {
	if c.Cache == "" || c.Rebuild {
		return nil
	}
	c.cache.store = store.Cache[cacheEntry]{Dir: c.Cache}
	c.cache.digester = digester{pool: c.pool, known: map[fileUse]string{}}
	c.cache.store.Trim()
	prints := map[*suite]string{}
	for _, s := range c.suites {
		var err error
		if prints[s], err = c.fingerprint(s); err != nil {
			c.warnOfCache(err)
			return nil
		}
	}
	bySuites := map[string]*group{}
	for _, m := range c.mutants {
		name := fmt.Sprint(m.Suites)
		if bySuites[name] == nil {
			g := &group{}
			for _, i := range m.Suites {
				if s := c.suites[i]; s.harness.trust() != unrelated {
					g.suites, g.key = append(g.suites, s), digestOf(g.key, prints[s])
				}
			}
			g.key = digestOf(g.key)
			if at := slices.IndexFunc(c.cache.groups, func(other *group) bool { return other.key == g.key }); at >= 0 {
				g = c.cache.groups[at]
			} else {
				c.cache.groups = append(c.cache.groups, g)
			}
			bySuites[name] = g
		}
		bySuites[name].mutants = append(bySuites[name].mutants, m)
	}
	for _, g := range c.cache.groups {
		if !g.cacheable() {
			continue
		}
		g.loaded = c.cache.load(ctx, g)
		for _, m := range g.mutants {
			if known, ok := g.loaded.Verdicts[m.cacheKey()]; ok {
				m.verdict, m.cachedSingle = known.Verdict, known.Single
				m.verdict.Cached = true
			}
		}
		if slices.ContainsFunc(g.mutants, func(m *mutantState) bool { return m.verdict.Cached }) {
			c.cache.notes = append(c.cache.notes, g.loaded.Notes...)
		}
	}
	return ctx.Err()
}

// cacheable reports whether the same inputs can be expected to give the same
// verdicts: no test has been set aside, and none uses a shared service.
func (g *group) cacheable() bool {
	for _, s := range g.suites {
		if s.usage.mayShare() || slices.ContainsFunc(s.withHarness(), func(t *test) bool {
			return t.trust() == flaky || t.trust() == broken
		}) {
			return false
		}
	}
	return true
}

// load returns a group's record, or an empty one if any of its files has changed.
func (c *cache) load(ctx context.Context, g *group) cacheEntry {
	r, _ := c.store.Get(g.key)
	for _, f := range r.Files {
		if digest, err := c.digest(f.fileUse); err != nil || digest != f.Digest {
			return cacheEntry{}
		}
	}
	if r.Tree != "" {
		if tree, err := c.tree(ctx); err != nil || tree != r.Tree {
			return cacheEntry{}
		}
	}
	return r
}

func (c *checker) saveIfDue(ctx context.Context) {
	if !c.cache.saving.TryLock() {
		return
	}
	defer c.cache.saving.Unlock()
	if started := time.Now(); started.After(c.cache.nextDue) {
		c.save(ctx)
		c.cache.nextDue = time.Now().Add(max(saveEvery, 100*time.Since(started)))
	}
}

// save stores the verdicts that nothing is left to check about, and takes back any that have become void.
func (c *checker) save(ctx context.Context) {
	for _, g := range c.cache.groups {
		if !g.cacheable() {
			c.cache.store.Delete(g.key)
		} else if err := c.saveGroup(ctx, g); err != nil && ctx.Err() == nil {
			c.cache.store.Delete(g.key)
			c.warnOfCache(err)
		}
	}
}

func (c *checker) saveGroup(ctx context.Context, g *group) (err error) {
	// The verdicts are taken first, so that every file which their runs used has been noted.
	fresh, judged := map[string]cachedVerdict{}, false
	c.mu.Lock()
	for _, m := range g.mutants {
		if judged = judged || !m.verdict.Cached; m.final() {
			fresh[m.cacheKey()] = cachedVerdict{c.finalVerdict(m), m.kill != nil && m.kill.single && !c.Matrix}
		}
	}
	c.mu.Unlock()
	if !judged {
		return nil
	}
	r := c.cache.load(ctx, g) // another run may have added to it
	for _, m := range g.mutants {
		if !m.wasLoaded(g) {
			delete(r.Verdicts, m.cacheKey())
		}
	}
	maps.Copy(fresh, r.Verdicts)
	r.Verdicts = fresh
	listed := map[fileUse]bool{}
	for _, f := range r.Files {
		listed[f.fileUse] = true
	}
	for _, s := range g.suites {
		paths, blind := s.usage.used()
		if blind || c.hasCommands(s) {
			if r.Tree, err = c.cache.tree(ctx); err != nil {
				return err
			}
		}
		for path, opened := range paths {
			if f := (usedFile{fileUse: c.cache.use(path, opened)}); !listed[f.fileUse] {
				f.Digest, err = c.cache.digest(f.fileUse)
				if s.StartsPrograms && errors.Is(err, workspace.ErrChanged) {
					continue // the programs fill their own caches
				} else if err != nil {
					return err
				}
				r.Files, listed[f.fileUse] = append(r.Files, f), true
			}
		}
		for _, note := range s.notChecked() {
			if !slices.Contains(r.Notes, note) {
				r.Notes = append(r.Notes, note)
			}
		}
	}
	return c.cache.store.Put(g.key, r)
}

func (m *mutantState) wasLoaded(g *group) bool {
	_, ok := g.loaded.Verdicts[m.cacheKey()]
	return ok
}

// final reports whether this run has given the mutant a verdict that needs no
// further control. The checker's lock must be held.
func (m *mutantState) final() bool {
	if k := m.kill; k != nil {
		waiting := func(t *test) bool { return t.lastControl <= k.when }
		return !m.incomplete && !k.sometimes && k.holds() && (k.controlled || !waiting(k.killer)) &&
			!slices.ContainsFunc(m.others, waiting)
	}
	return m.verdict.Status.Missed() && !m.verdict.Cached && !m.incomplete
}

func (c *checker) warnOfCache(err error) {
	if c.cache.warned {
		return
	}
	if c.cache.warned = true; errors.Is(err, workspace.ErrChanged) {
		c.observer.Warn(fmt.Sprintf("%v, so the verdicts that rest on it are not cached", err))
	} else {
		c.observer.Warn(fmt.Sprintf("verdicts are not cached: %v", err))
	}
}
