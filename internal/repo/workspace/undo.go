package workspace

import (
	"bytes"
	"os"
	"slices"
)

// linkMark starts the content that stands for a symbolic link in an overlay. Its target follows.
const linkMark = "\x00symbolic link\x00"

// IsLink reports whether some content that [Undo] gives stands for a symbolic link.
func IsLink(content []byte) bool { return bytes.HasPrefix(content, []byte(linkMark)) }

// Undo adds to some files, by their paths from the root, the content that takes some changes back.
// Nil content removes a file. A change that is [Change.Stuck] stays.
func Undo(files map[string][]byte, changes []Change) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c Change) bool { return c.Stuck })
	for _, c := range changes {
		if c.New != "" && !c.Nested {
			files[c.New] = nil
		}
	}
	for _, c := range changes {
		Undo(files, c.Work)
		Undo(files, c.Committed)
	}
	for _, c := range changes {
		if c.OldLink != "" {
			files[c.Old] = []byte(linkMark + c.OldLink)
		} else if c.Before != nil {
			files[c.Old] = c.Before
		}
	}
}

// mostUndone is how many files a nested repository's commits may change, and still be taken back. Each takes a process.
const mostUndone = 5000

// readSpecial reads the old side of those changes that are links or nested repositories. Each has its pair.
func (now Content) readSpecial(changes []Change, pairs []pair, prefix string) {
	for i, p := range pairs {
		c := &changes[i]
		switch {
		case p.new.Nested() && (p.old.Nested() || c.Old == ""):
			now.readCommitted(c, p, prefix)
		case p.new.Nested() || p.old.Nested():
			c.Stuck = true
		case p.old.Mode == linkMode:
			c.OldLink = string(now.index.run(nil, "cat-file", "blob", p.old.ID))
			info, err := os.Lstat(now.index.repo.Path(p.old.Path))
			c.Stuck = err == nil && info.IsDir()
		}
	}
}

// readCommitted reads what differs between a nested repository's two commits.
func (now Content) readCommitted(c *Change, p pair, prefix string) {
	at := slices.IndexFunc(now.nested, func(n nested) bool { return n.path == p.new.Path && !n.worktree })
	if c.Stuck = at < 0 || c.Moved(); c.Stuck {
		return
	}
	inner := now.nested[at].Content
	inner.index = new(*inner.index) // a commit that it lacks is no failure of the others
	x, old := inner.index, p.old.ID
	if c.Old == "" {
		old = x.id(nil, "mktree") // the empty one
	}
	pairs := x.differences(trees{old, p.new.ID}, "--no-renames")
	if c.Stuck = len(pairs) > mostUndone; c.Stuck {
		return
	}
	prefix += p.new.Path + "/"
	c.Committed = x.changes(pairs, prefix, nil)
	inner.readSpecial(c.Committed, pairs, prefix)
	c.Stuck = x.err != nil || slices.ContainsFunc(c.Committed, func(c Change) bool { return c.Stuck })
}
