package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"testing"
)

const ignoredData = "git init -q; echo data > .gitignore; mkdir data; seq 100000 | tee own data/a data/b > data/c"

func (f fixture) deferring(n int) []*Copy {
	repo, s := f.scan()
	if err := s.DeferIgnored(f.Context(), repo); err != nil {
		f.Fatal(err)
	}
	copies := must(s.Claim(f.Context(), f.cache, n))
	for _, c := range copies {
		f.restore(c, nil)
	}
	return copies
}

// filled lists the files of a copy that take room.
func (f fixture) filled(c *Copy) string {
	return sh(f.T, c.Path(f.root), `echo $(find own data -type f -printf '%b %p\n' | awk '$1 > 64 {print $2}' | sort)`)
}

func TestIgnoredDataIsCopiedOnlyWhenItIsOpened(t *testing.T) {
	f := newFixture(t, ignoredData)
	before, copies := contents(f.root), f.deferring(2)
	one, two := copies[0], copies[1]
	if len(one.placeholders.held) == 0 {
		t.Skip("this file system has no leases")
	} else if got := f.filled(one); got != "own" {
		t.Errorf("at first it holds %s", got)
	}
	sh(t, one.Path(f.root), "mv data/a moved; cmp moved own; echo more >> data/b; test $(wc -l < data/b) = 100001")
	for _, c := range copies {
		if f.restore(c, nil); f.filled(c) != "data/a data/b own" {
			t.Errorf("after a run it holds %s", f.filled(c))
		}
		sh(t, c.Path(f.root), "cmp data/a own; cmp data/b own")
	}
	sh(t, two.Path(f.root), "rm -r data; ln -s "+f.root+"/data data")
	one.Close()
	two.Close()
	if got := f.filled(one); got != "own" || !maps.Equal(before, contents(f.root)) {
		t.Errorf("it has left %s, or has changed the user's files", got)
	}
}

func TestThePlaceholdersOfAKilledRunDoNotPassForTheFiles(t *testing.T) {
	f := newFixture(t, ignoredData)
	killed := f.deferring(1)[0]
	killed.placeholders.close()
	killed.release()
	defer os.RemoveAll(killed.Temp)
	next := f.copy()
	defer next.Close()
	sh(t, filepath.Join(next.Path(f.root), "data"), "cmp a ../own")
}
