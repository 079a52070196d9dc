package proc

import (
	"bufio"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

// A Pipe is a long-lived tool of Plumbline's own, which answers each line of its input with a line of output.
// It needs no keeper, and so works on every system: it runs none of the user's code, and exits at the end of
// its input, which comes when this process ends. It is not safe for concurrent use.
type Pipe struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	stderr   *capture
}

// StartPipe starts a tool. Of the spec it uses Path, Args, Dir and Env.
func StartPipe(spec Spec) (*Pipe, error) {
	p := &Pipe{cmd: exec.Command(spec.Path, spec.Args...), stderr: &capture{capped: true}}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stderr = spec.Dir, spec.Env, p.stderr
	p.cmd.WaitDelay = time.Second
	answers, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	p.answers = bufio.NewReader(answers)
	return p, p.cmd.Start()
}

// Ask sends a line, given without its end, and returns the answer. After an error the tool is gone.
func (p *Pipe) Ask(request []byte, limit time.Duration) ([]byte, error) {
	var answer []byte
	done := make(chan error, 1)
	go func() {
		_, err := fmt.Fprintf(p.requests, "%s\n", request)
		if err == nil {
			answer, err = p.answers.ReadBytes('\n')
		}
		done <- err
	}()
	select {
	case err := <-done:
		if err == nil {
			return answer, nil
		}
		p.Close()
		return nil, fmt.Errorf("%s ended: %s", p.cmd.Path, strings.TrimSpace(string(p.stderr.bytes())))
	case <-time.After(limit):
		p.Close()
		return nil, fmt.Errorf("%s gave no answer in %v", p.cmd.Path, limit)
	}
}

// Close ends the tool.
func (p *Pipe) Close() {
	_ = p.cmd.Process.Kill() // it may have ended by itself
	_ = p.cmd.Wait()         // its exit code says nothing that Ask has not
}
