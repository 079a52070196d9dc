package workspace

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A Comparison is the working tree beside a commit: committed, staged, unstaged and untracked work alike.
type Comparison struct {
	Changes []Change
	// Unseen has the parts of the change that are not on disk to be looked at. They are not among the Changes.
	Unseen map[Obstacle][]string
	// Absent has all that is not checked out, whether or not the change touches it.
	Absent []string

	git    func(...string) proc.Spec
	stored trees        // as git holds the files
	prefix string       // the way from the outermost root
	nested []Comparison // of each nested repository that has uncommitted work, beside its own commit
}

type trees struct{ old, new string }

// Compare compares the working tree with a commit. It works in the new folder scratch, which its result needs too.
func (r Repo) Compare(ctx context.Context, k *proc.Keeper, s *Snapshot, scratch, commit string) (Comparison, error) {
	content, err := r.read(ctx, k, s.outputs, scratch, forCopies)
	if err != nil {
		return Comparison{}, err
	}
	c, err := content.compare(commit, "")
	if err != nil {
		return Comparison{}, fmt.Errorf("cannot compare the files with commit %.12s: %w", commit, err)
	}
	return c, nil
}

func (now Content) compare(commit, prefix string) (Comparison, error) {
	x := now.index
	c := Comparison{Unseen: map[Obstacle][]string{}, Absent: now.Absent, git: x.git, prefix: prefix}
	c.stored = trees{commit, x.with(now.Tree, now.untracked(func(n nested) bool { return len(n.Files) > 0 }))}
	pairs := x.differences(c.stored, "--find-renames")
	unfiltered, texts := now.unfilter(c.stored, pairs)
	if unfiltered != c.stored {
		pairs = x.differences(unfiltered, "--find-renames")
	}
	pairs = c.withoutUnseen(now, pairs)
	c.Changes = x.changes(pairs, prefix, texts)
	now.readSpecial(c.Changes, pairs, prefix)
	c.Changes = slices.DeleteFunc(c.Changes, func(c Change) bool { return inCacheFolder(cmp.Or(c.New, c.Old)) })
	for _, n := range now.nested {
		if x.err == nil && n.hasWork() {
			x.err = c.addWork(n)
		}
	}
	return c, x.err
}

// A pair is a file's two entries. One is zero if it is added or removed.
type pair struct{ old, new File }

func (x *index) differences(t trees, renames string) (pairs []pair) {
	fields := records(x.run(nil, "diff-tree", "-r", "-z", renames, "--ignore-submodules=none", t.old, t.new, "--"))
	for len(fields) > 1 {
		head := strings.Fields(fields[0][1:]) // two modes, two ids, and a letter
		p := pair{File{Path: fields[1], Mode: head[0], ID: head[2]}, File{Path: fields[1], Mode: head[1], ID: head[3]}}
		fields = fields[2:]
		switch head[4][0] {
		case 'R':
			p.new.Path, fields = fields[0], fields[1:]
		case 'A':
			p.old = File{}
		case 'D':
			p.new = File{}
		}
		pairs = append(pairs, p)
	}
	return pairs
}

// unfilter returns the trees with the changed files as a checkout has them, and the old texts of those by path.
// What a filter stores may be encrypted, or have other lines.
func (now Content) unfilter(stored trees, pairs []pair) (trees, map[string][]byte) {
	x, texts := now.index, map[string][]byte{}
	var all, before, after []File
	for _, p := range pairs {
		if !now.lacks(p.new.Path) {
			all = append(all, p.old, p.new)
		}
	}
	filtered := x.filtered(all)
	for _, p := range pairs {
		if f := p.old; filtered[f.Path] && f.Regular() {
			texts[f.Path] = x.checkout(f)
			before = append(before, File{Path: f.Path, Mode: f.Mode, ID: x.put(texts[f.Path])})
		}
		if f := p.new; filtered[f.Path] && f.Regular() {
			after = append(after, File{Path: f.Path, Mode: f.Mode, ID: x.put(x.text(f))})
		}
	}
	return trees{x.with(stored.old, before), x.with(stored.new, after)}, texts
}

// text returns a file as the command sees it.
func (x *index) text(f File) []byte {
	if x.repo.staging != nil {
		return x.checkout(f)
	}
	return x.onDisk(f.Path)
}

// addWork makes a change of a nested repository's uncommitted work.
func (c *Comparison) addWork(n nested) error {
	dir, commit := c.prefix+n.path, n.head
	if commit == "" {
		commit = n.index.id(nil, "mktree") // the empty one
	}
	inner, err := n.compare(commit, dir+"/")
	if err != nil {
		return fmt.Errorf("in %s: %w", dir, err)
	}
	for obstacle, paths := range inner.Unseen {
		c.Unseen[obstacle] = append(c.Unseen[obstacle], paths...)
	}
	if len(inner.Changes) == 0 {
		return nil
	}
	c.nested = append(c.nested, inner)
	at := slices.IndexFunc(c.Changes, func(other Change) bool { return other.New == dir })
	if at < 0 {
		at = len(c.Changes)
		c.Changes = append(c.Changes, Change{New: dir, Special: true, Nested: true})
		if n.tracked {
			c.Changes[at].Old = dir
		}
	}
	for _, change := range inner.Changes {
		c.Changes[at].Work = append(append(c.Changes[at].Work, change), change.Work...)
	}
	return nil
}

// Patch is the change as people read it, with the work in nested repositories.
// A file that a git filter encrypts is shown encrypted.
func (c Comparison) Patch(ctx context.Context, k *proc.Keeper, pathspecs ...string) ([]byte, error) {
	// Plumbing, so that the user's settings for diffs have no say.
	args := strings.Fields(`-c core.quotePath=false
		diff-tree -r --patch --find-renames --histogram --unified=5 --ignore-submodules=none`)
	args = append(args, "--src-prefix=a/"+c.prefix, "--dst-prefix=b/"+c.prefix, c.stored.old, c.stored.new, "--")
	patch, err := k.Output(ctx, c.git(append(args, pathspecs...)...))
	for _, inner := range c.nested {
		more, failure := inner.Patch(ctx, k, pathspecs...)
		patch = append(patch, more...)
		err = cmp.Or(err, failure)
	}
	return patch, err
}
