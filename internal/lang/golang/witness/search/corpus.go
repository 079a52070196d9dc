//go:build go1.21

package search

import (
	"maps"
	"slices"
)

// mostKept bounds one corpus.
const mostKept = 300

// A corpus keeps the smallest input for each way of running. Edits to a small one are likelier to matter.
type corpus struct {
	inputs []*node
	byWay  map[uint64]int
}

func (c *corpus) add(way uint64, input *node) {
	if at, known := c.byWay[way]; known && input.size() < c.inputs[at].size() {
		c.inputs[at] = input
	} else if !known && len(c.inputs) < mostKept {
		if c.byWay == nil {
			c.byWay = map[uint64]int{}
		}
		c.byWay[way], c.inputs = len(c.inputs), append(c.inputs, input)
	}
}

func (c *corpus) isEmpty() bool { return len(c.inputs) == 0 }

func (c *corpus) clone() corpus { return corpus{slices.Clone(c.inputs), maps.Clone(c.byWay)} }

// pick prefers a small input, or else a late one, which has got further.
func (c *corpus) pick(g *generator) *node {
	a, b := g.Intn(len(c.inputs)), g.Intn(len(c.inputs))
	if g.oneIn(3) {
		return c.inputs[max(a, b)]
	} else if c.inputs[b].size() < c.inputs[a].size() {
		return c.inputs[b]
	}
	return c.inputs[a]
}
