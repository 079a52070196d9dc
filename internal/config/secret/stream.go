package secret

import (
	"io"
	"strings"
	"sync"
)

// maxHeld bounds what a stream holds back.
const maxHeld = 16 << 10

// A Stream blanks output as it comes. It holds back only what may be the start of a secret, so a row of dots
// still shows one by one. It is safe for concurrent use.
type Stream struct {
	secrets *Set
	out     io.Writer

	mu   sync.Mutex
	held string
}

// Stream returns one that writes to out.
func (s *Set) Stream(out io.Writer) *Stream { return &Stream{secrets: s, out: out} }

func (s *Stream) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.held += string(p)
	n := s.secrets.settled(s.held)
	if len(s.held)-n > maxHeld {
		n = len(s.held)
	}
	return len(p), s.pass(n)
}

// Flush writes what is held back.
func (s *Stream) Flush() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.pass(len(s.held))
}

// pass writes the first bytes of what is held back.
func (s *Stream) pass(n int) (err error) {
	if n > 0 {
		_, err = io.WriteString(s.out, s.secrets.Blank(s.held[:n]))
		s.held = s.held[n:]
	}
	return err
}

// settled returns the length of the part of a text that is blanked in the same way whatever follows.
func (s *Set) settled(text string) int {
	n := len(text)
	// An unfinished line waits, unless it ends in marks of progress.
	line := strings.LastIndexAny(text, "\r\n") + 1
	word := text[max(line, strings.LastIndexByte(text, ' ')+1):]
	if word == "" || strings.Trim(word, ".FEsxX") != "" {
		n = line
	}
	// So does a private key whose end has not come.
	if at := strings.LastIndex(text, keyStart); at >= 0 && !strings.Contains(text[at:max(n, at)], keyEnd) {
		if title, _, _ := strings.Cut(text[at:], "\n"); strings.Contains(title, "PRIVATE KEY") {
			n = min(n, at)
		}
	}
	// A value may have several lines.
	for _, v := range s.values {
		for at := max(0, n-len(v.text)+1); at < n; at++ {
			if rest := text[at:]; strings.HasPrefix(v.text, rest) || strings.HasPrefix(rest, v.text) {
				n = at
			}
		}
	}
	return n
}
