package syntax

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

const (
	// timeLimit is for one answer. It is far more than any file takes, even on a busy machine.
	timeLimit = 2 * time.Minute
	// cacheLimit is how many bytes of source a server keeps the answers for.
	cacheLimit = 64 << 20
)

// A server is a parser under one interpreter.
type server struct {
	language *language
	program  string

	mu      sync.Mutex
	pipe    *proc.Pipe // nil if it does not run
	answers map[[sha256.Size]byte]*Answer
	cached  int
}

// start makes sure that the parser runs. Its files are on disk only until it has read them.
func (s *server) start(root string) error {
	if s.pipe != nil {
		return nil
	}
	dir, err := os.MkdirTemp("", "plumbline-parser")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	for _, files := range s.language.files {
		if err := os.CopyFS(dir, files); err != nil {
			return err
		}
	}
	spec := proc.Spec{
		Path: s.program,
		Args: slices.Concat(s.language.flags, []string{filepath.Join(dir, s.language.main)}),
		Env:  proc.SetEnv(os.Environ(), s.language.unset...),
	}
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		spec.Dir = root // a manager of versions goes by the folder
	}
	if s.pipe, err = proc.StartPipe(spec); err != nil {
		s.pipe = nil
		return err
	}
	_, err = s.exchange(request{Want: "digest"}, root)
	return err
}

func (s *server) ask(r request, root string) (*Answer, error) {
	key := sha256.Sum256(fmt.Appendf(nil, "%s %s\x00%s", r.Want, r.Name, r.Text))
	s.mu.Lock()
	defer s.mu.Unlock()
	if answer := s.answers[key]; answer != nil {
		return answer, nil
	}
	answer, err := s.exchange(r, root)
	if err != nil { // something else may have ended the parser
		answer, err = s.exchange(r, root)
	}
	if err != nil || answer.Tree != nil { // a tree is large, and is asked for once
		return answer, err
	}
	if s.answers == nil || s.cached > cacheLimit {
		s.answers = map[[sha256.Size]byte]*Answer{}
		s.cached = 0
	}
	s.answers[key] = answer
	s.cached += len(r.Text)
	return answer, nil
}

// exchange sends one request. After an error the parser is gone, and the next request starts it again.
func (s *server) exchange(r request, root string) (*Answer, error) {
	if err := s.start(root); err != nil {
		return nil, err
	}
	line, err := json.Marshal(r)
	if err == nil {
		line, err = s.pipe.Ask(line, timeLimit)
	}
	var answer Answer
	if err == nil {
		err = json.Unmarshal(line, &answer)
	}
	if err != nil {
		s.pipe.Close()
		s.pipe = nil
		return nil, err
	}
	return &answer, nil
}
