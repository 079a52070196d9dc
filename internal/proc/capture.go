package proc

import "bytes"

// captureBytes is how much is kept of the head of a test's output, of its
// tail, and of the wanted lines between them.
const captureBytes = 256 << 10

// A capture collects output, in bounded memory if capped.
type capture struct {
	capped           bool
	keep             []byte
	head, kept, tail []byte
	dropped          bool
}

func newCapture(spec Spec) *capture { return &capture{capped: spec.joined(), keep: []byte(spec.Keep)} }

func (c *capture) Write(p []byte) (int, error) {
	if !c.capped || len(c.head) < captureBytes {
		c.head = append(c.head, p...)
		return len(p), nil
	}
	if len(c.tail) == 0 { // let no line straddle the head and the part that may go
		start := bytes.LastIndexByte(c.head, '\n') + 1
		if start <= len(c.head)-captureBytes/2 { // the line is too long for that
			start = len(c.head)
		}
		c.kept = c.head[:start:start]
		c.tail = append(c.tail, c.head[start:]...)
	}
	c.tail = append(c.tail, p...)
	if len(c.tail) > 2*captureBytes {
		c.dropOldest()
	}
	return len(p), nil
}

func (c *capture) dropOldest() {
	cut := len(c.tail) - captureBytes
	if end := bytes.IndexByte(c.tail[cut:], '\n'); end >= 0 && end < captureBytes/2 {
		cut += end + 1
	}
	if len(c.keep) > 0 && bytes.Contains(c.tail[:cut], c.keep) {
		for line := range bytes.Lines(c.tail[:cut]) {
			if bytes.Contains(line, c.keep) && len(c.kept) < len(c.head)+captureBytes {
				c.kept = append(c.kept, line...)
			}
		}
	}
	c.tail = append(c.tail[:0], c.tail[cut:]...)
	c.dropped = true
}

func (c *capture) bytes() []byte {
	if len(c.tail) == 0 {
		return c.head
	}
	if c.dropped {
		c.kept = append(c.kept, "\n[output dropped]\n"...)
	}
	return append(c.kept, c.tail...)
}
