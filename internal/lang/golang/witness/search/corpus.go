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
	labels []label // of each input
	byWay  map[uint64]int
	taken  map[uint64]bool // the ways of the inputs that takeFresh has returned
}

// A label says for which way an input is kept, and which ways it has in all.
type label struct {
	size float64
	way  uint64
	ways []uint64
}

func (c *corpus) add(input *node, ways ...uint64) {
	size := input.size()
	for _, way := range ways {
		if at, known := c.byWay[way]; known && size < c.labels[at].size {
			c.inputs[at], c.labels[at] = input, label{size, way, ways}
		} else if !known && len(c.inputs) < mostKept {
			if c.byWay == nil {
				c.byWay, c.taken = map[uint64]int{}, map[uint64]bool{}
			}
			c.byWay[way] = len(c.inputs)
			c.inputs, c.labels = append(c.inputs, input), append(c.labels, label{size, way, ways})
		}
	}
}

func (c *corpus) isEmpty() bool { return len(c.inputs) == 0 }

func (c *corpus) clone() corpus {
	return corpus{slices.Clone(c.inputs), slices.Clone(c.labels), maps.Clone(c.byWay), maps.Clone(c.taken)}
}

// takeFresh returns the smallest input that has a way which those returned before lack, or nil.
func (c *corpus) takeFresh() (input *node) {
	var best label
	for at, l := range c.labels {
		if !c.taken[l.way] && (input == nil || l.size < best.size) {
			input, best = c.inputs[at], l
		}
	}
	for _, way := range best.ways {
		c.taken[way] = true
	}
	return input
}

// pick prefers a small input, or else a late one, which has got further.
func (c *corpus) pick(g *generator) *node {
	a, b := g.Intn(len(c.inputs)), g.Intn(len(c.inputs))
	if g.oneIn(3) {
		return c.inputs[max(a, b)]
	} else if c.labels[b].size < c.labels[a].size {
		return c.inputs[b]
	}
	return c.inputs[a]
}
