package runner

import (
	"maps"
	"slices"
	"sync"
)

// Aliases gives the name by which Plumbline knows a test, for each position whose test has another name in every
// process, as with a random id or a time in its title. A hook reports and selects such a test by its alias.
type Aliases map[string]string

// HasAny reports whether one of some tests goes by an alias.
func (a Aliases) HasAny(tests []string) bool {
	for _, name := range a {
		if slices.Contains(tests, name) {
			return true
		}
	}
	return false
}

// Names finds the tests of one suite that need an alias. The name that was seen first becomes that.
// Its zero value has seen none. It is safe for concurrent use.
type Names struct {
	mu      sync.Mutex
	first   map[string]string // by position
	known   map[string]bool   // the same names
	aliases Aliases
}

// Learn takes the names of a run of the unchanged code, by position. It reports whether the run has lacked an alias,
// and so has to be made again. Tests that only change places keep their own names.
func (n *Names) Learn(found map[string]string) (lacked bool) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.first == nil {
		n.first, n.known, n.aliases = map[string]string{}, map[string]bool{}, Aliases{}
	}
	present := map[string]bool{}
	for _, name := range found {
		present[name] = true
	}
	for position, name := range found {
		if first, seen := n.first[position]; !seen {
			n.first[position], n.known[name] = name, true
		} else if !n.known[name] && !present[first] {
			n.aliases[position], lacked = first, true
		}
	}
	return lacked
}

// Aliases returns those that are known so far.
func (n *Names) Aliases() Aliases {
	n.mu.Lock()
	defer n.mu.Unlock()
	return maps.Clone(n.aliases)
}
