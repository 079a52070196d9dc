package sandbox

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/plumbline-dev/plumbline/internal/proc/fileutil"
)

// Rules decide the accesses of one run after another, each from its [Rules.Begin]. They are for one goroutine.
type Rules struct {
	policy  Policy
	journal *journal
	hosts   hosts
}

// Begin starts a run.
func (r *Rules) Begin(p Policy) (err error) {
	if r.journal == nil || r.policy.Journal != p.Journal {
		if r.journal != nil {
			r.journal.file.Close()
		}
		if r.journal, err = openJournal(p.Journal); err != nil {
			r.journal = nil
			return err
		}
	}
	r.policy = p
	return nil
}

// Writable reports whether the run may do anything at all to a path.
func (r *Rules) Writable(path string) bool {
	return slices.ContainsFunc(r.policy.Write, func(dir string) bool { return fileutil.Within(dir, path) })
}

// Decide reports whether changed code may make an access, which is yet to be made. If the run is one of unchanged
// code, it first learns from the access.
func (r *Rules) Decide(a Access) (allowed bool, err error) {
	if err := r.journal.catchUp(); err != nil {
		return false, err
	}
	if !r.policy.Changed {
		if err := r.journal.add(r.learn(a)...); err != nil {
			return false, err
		}
	}
	if !r.allows(a) {
		return false, nil
	}
	var facts []fact
	if a.Op == Create && !r.testsOwn(a.Target) {
		facts = append(facts, fact{created, a.Target})
	}
	if r.policy.Changed && r.journal.has(backedUp, a.Target) {
		facts = append(facts, fact{needsRestore, a.Target})
	}
	return true, r.journal.add(facts...)
}

// Serves notes that tests listen on a socket.
func (r *Rules) Serves(socket string) error { return r.journal.add(fact{serves, socket}) }

// Served reports whether tests listen on a socket, in this run or beside it.
func (r *Rules) Served(socket string) (bool, error) {
	err := r.journal.catchUp()
	return r.journal.has(serves, socket), err
}

// implied lists what else a test may do to a file, once it may do one thing that is as drastic.
var implied = map[Op][]Op{
	Write:   {Append, Replace, Touch},
	Replace: {Append, Write, Delete, Touch, Chmod},
	Delete:  {Append, Write, Replace, Rename, Touch, Chmod},
}

func (r *Rules) allows(a Access) bool {
	j := r.journal
	switch a.Op {
	case Other:
		return false
	case Connect, Signal:
		learnt := r.policy.Provisioned && j.has(kind(a.Op), a.Target)
		return learnt || a.Op == Connect && r.hosts.allow(r.policy.Connect, a.Target)
	case Create:
		dir := filepath.Dir(a.Target)
		usedByTests := r.testsOwn(dir) || j.has(createsIn, dir) || j.has(leftBehind, dir)
		return r.Writable(a.Target) || usedByTests || r.inUsedCache(a.Target)
	}
	learnt := j.has(kind(a.Op), a.Target) || a.Op == Touch && r.inUsedCache(a.Target)
	if learnt || r.Writable(a.Target) || r.testsOwn(a.Target) {
		return true
	}
	if j.has(backedUp, a.Target) && (a.Op == Write || slices.Contains(implied[Write], a.Op)) {
		// A file that tests open for writing and leave as it is may be real data.
		backup := backupOf(r.policy.Journal, a.Target)
		info, err := os.Stat(backup)
		return err == nil && (info.Size() == 0 || stamp(backup) != stamp(a.Target))
	}
	// By now a folder that tests left behind may hold the user's files, which would move with it.
	info, err := os.Lstat(a.Target)
	return j.has(leftBehind, a.Target) && (a.Op != Rename || err == nil && !info.IsDir())
}

// testsOwn reports whether tests have made a file during this command, or a folder above it.
func (r *Rules) testsOwn(path string) bool {
	for ; !r.journal.has(usersOwn, path) && path != filepath.Dir(path); path = filepath.Dir(path) {
		if r.journal.has(created, path) {
			return true
		}
	}
	return false
}

func (r *Rules) inUsedCache(path string) bool {
	return r.journal.has(cacheRoot, cacheOf(r.policy.Repo, path))
}

// learn returns the facts that follow from an access by the unchanged tests.
func (r *Rules) learn(a Access) (facts []fact) {
	switch {
	case a.Op == Other, (a.Op == Connect || a.Op == Signal) && !r.policy.Provisioned:
		return nil
	case a.Op == Connect || a.Op == Signal:
		return []fact{{kind(a.Op), a.Target}}
	case r.testsOwn(a.Target):
		return nil
	}
	cache := cacheOf(r.policy.Repo, a.Target)
	if cache != "" {
		facts = append(facts, fact{cacheRoot, cache})
	}
	switch {
	case a.Op == Create:
		return append(facts, fact{createsIn, filepath.Dir(a.Target)})
	case r.journal.has(leftBehind, a.Target), r.journal.has(usersOwn, a.Target):
		return facts
	}
	info, err := os.Lstat(a.Target)
	ops := append([]Op{a.Op}, implied[a.Op]...)
	disposable := r.policy.temporary(a.Target) && a.Op != Link || a.Op == Append && filepath.Ext(a.Target) == ".log"
	switch {
	case cache != "":
	case err != nil || fileutil.Within(r.policy.Repo, a.Target):
		return []fact{{usersOwn, a.Target}}
	case r.madeBySetup(a.Target, info):
	case r.harmless(a, info):
		if a.Op != Write {
			ops = ops[:1]
		}
	case disposable && r.backUp(a.Target, info): // most likely a plain run of the tests has left it behind
		facts = append(facts, fact{backedUp, a.Target})
		if a.Op == Write { // it is allowed only once the tests have changed the file
			return facts
		}
	default:
		return []fact{{usersOwn, a.Target}}
	}
	for _, op := range ops {
		facts = append(facts, fact{kind(op), a.Target})
	}
	return facts
}

// madeBySetup reports whether a file has been made or changed for a worker's services during this command.
func (r *Rules) madeBySetup(path string, info os.FileInfo) bool {
	changed := fileutil.ChangeTime(info)
	isNew := !changed.IsZero() && !changed.Before(r.policy.Started)
	return r.policy.Provisioned && isNew && !r.journal.has(backedUp, path)
}

// harmless reports whether nothing is lost if changed code repeats an access to a file that was there before.
func (r *Rules) harmless(a Access, info os.FileInfo) bool {
	switch {
	case info.Mode()&os.ModeCharDevice != 0:
		return a.Op == Write || a.Op == Append
	case !info.Mode().IsRegular():
		return r.policy.temporary(a.Target) && a.Op != Rename // only an empty folder can be deleted
	}
	return a.Op == Write && info.Size() == 0 && !r.policy.temporary(a.Target) // a lock
}

// WouldCreate notes that a run has tried to make a folder that is there already.
func (r *Rules) WouldCreate(dir string) error {
	if cache := cacheOf(r.policy.Repo, dir); cache != "" && !r.policy.Changed { // an earlier run has filled it
		return r.journal.add(fact{cacheRoot, cache})
	}
	return nil
}
