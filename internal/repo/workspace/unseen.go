package workspace

import "slices"

// An Obstacle is why a part of a change cannot be looked at.
type Obstacle int

const (
	LeftOut       Obstacle = iota // a sparse checkout leaves the file out
	NotCheckedOut                 // the submodule is not on disk at the commit that the change moves it to
	NoRepository                  // the submodule's folder has files, and nothing to compare them with
)

// lacks reports whether git has a file or a submodule that is not on disk.
func (c Content) lacks(file string) bool {
	_, found := slices.BinarySearch(c.Absent, file)
	return found
}

// withoutUnseen lists what is not on disk as unseen, and returns the rest.
func (c *Comparison) withoutUnseen(now Content, pairs []pair) (seen []pair) {
	var removed []string
	for _, p := range pairs {
		if p.old.Path != "" && p.old.Path != p.new.Path {
			removed = append(removed, p.old.Path)
		}
	}
	leftOut := now.index.leftOut(removed)
	for _, p := range pairs {
		if leftOut[p.old.Path] {
			c.addUnseen(LeftOut, p.old.Path)
			p.old = File{}
		}
		if now.lacks(p.new.Path) {
			c.addUnseen(obstacleTo(p.new), p.new.Path)
			if p.old.Path == p.new.Path {
				p.old = File{}
			}
			p.new = File{}
		}
		if p.old.Path != "" || p.new.Path != "" {
			seen = append(seen, p)
		}
	}
	for _, dir := range now.loose {
		c.addUnseen(NoRepository, dir)
	}
	c.findStale(now, pairs)
	c.findAbsentBelow(now, pairs, "")
	return seen
}

func obstacleTo(absent File) Obstacle {
	if absent.Nested() {
		return NotCheckedOut
	}
	return LeftOut
}

func (c *Comparison) addUnseen(why Obstacle, file string) {
	c.Unseen[why] = append(c.Unseen[why], c.prefix+file)
}

// findStale finds the submodules that the branch's commits move, and that are still where they were on disk.
// A checkout or a pull leaves them so.
func (c *Comparison) findStale(now Content, pairs []pair) {
	hasSubmodules := slices.ContainsFunc(now.nested, func(n nested) bool { return n.tracked })
	if c.prefix != "" || !hasSubmodules || now.index.repo.staging != nil {
		return
	}
	for _, p := range now.index.differences(trees{c.stored.old, "HEAD"}, "--no-renames") {
		movedOnDisk := slices.ContainsFunc(pairs, func(other pair) bool { return other.old.Path == p.old.Path })
		if p.old.Nested() && p.new.Nested() && !movedOnDisk {
			c.addUnseen(NotCheckedOut, p.new.Path)
		}
	}
}

// findAbsentBelow finds what changes with a submodule's commit, and is not checked out in it. Dir leads to now's root.
func (c *Comparison) findAbsentBelow(now Content, pairs []pair, dir string) {
	for _, n := range now.nested {
		at := slices.IndexFunc(pairs, func(p pair) bool { return p.new.Path == n.path && p.old.Nested() })
		if at < 0 || len(n.Absent) == 0 {
			continue
		}
		x := *n.index
		moved := x.differences(trees{pairs[at].old.ID, n.Tree}, "--no-renames")
		if x.err != nil { // it lacks the old commit, so any of them may have changed
			c.addUnseen(NotCheckedOut, dir+n.path+"/"+n.Absent[0])
		}
		for _, p := range moved {
			if n.lacks(p.new.Path) {
				c.addUnseen(obstacleTo(p.new), dir+n.path+"/"+p.new.Path)
			}
		}
		c.findAbsentBelow(n.Content, moved, dir+n.path+"/")
	}
}
