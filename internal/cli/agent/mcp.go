// Package agent is Plumbline as a coding agent meets it: an MCP server, and the answer to a stop hook.
package agent

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/plumbline-dev/plumbline/internal/report"
)

// A Caller runs a command line in a folder. Its error is one of usage.
type Caller func(ctx context.Context, dir string, args []string, observer report.Observer) (*report.Report, error)

const instructions = `Plumbline checks that a green test run means something. Call check before you say that a change is done.
If it names plumbline suggest, call suggest with write set, read each expected value, and call check again.
Those values record what the code does today: if one is wrong, mend the code and the test.
A verdict of "unverified" is not a pass. Tell the user of what stays under "not checked".`

// Serve answers on standard input and output, until the client goes or the context ends.
func Serve(ctx context.Context, version string, call Caller) error {
	s := server{
		mcp.NewServer(&mcp.Implementation{Name: "plumbline", Version: version},
			&mcp.ServerOptions{Instructions: instructions}), call, ctx,
	}
	s.addTools()
	if err := s.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}

type server struct {
	*mcp.Server
	call Caller
	life context.Context
}

// An input is a tool's arguments, which stand for a command line.
type input interface {
	folder() string
	args() []string
}

func addTool[In input](s server, name, description string) {
	serveTool[In](s, &mcp.Tool{Name: name, Description: description})
}

func serveTool[In input](s server, tool *mcp.Tool) {
	mcp.AddTool(s.Server, tool,
		func(ctx context.Context, request *mcp.CallToolRequest, in In) (*mcp.CallToolResult, result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(s.life, cancel)()
			dir, err := folderOf(in.folder())
			if err != nil {
				return nil, result{}, err
			}
			p := &progress{ctx: ctx, request: request}
			stop := p.keepAlive()
			r, err := s.call(ctx, dir, in.args(), p)
			if stop(); err != nil {
				return nil, result{}, err
			}
			describe := textOf
			if r.Command == "suggest" {
				describe = suggestText
			}
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: describe(r)}}}, resultOf(r), nil
		})
}

func folderOf(dir string) (string, error) {
	full, err := filepath.Abs(dir)
	if err == nil {
		full, err = filepath.EvalSymlinks(full)
	}
	if info, missing := os.Stat(full); err != nil || missing != nil || !info.IsDir() {
		return "", fmt.Errorf("there is no folder %s", dir)
	}
	return full, nil
}

// A progress passes a run's news on to a client that has asked for them.
type progress struct {
	ctx     context.Context
	request *mcp.CallToolRequest

	mu    sync.Mutex
	sent  int
	last  time.Time
	stage string
}

// quietTime is the longest that a client goes without news. Many take a longer silence for a hang.
const quietTime = 5 * time.Second

func (p *progress) keepAlive() (stop func()) {
	done := make(chan struct{})
	var ticking sync.WaitGroup
	ticking.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(time.Second):
				p.send("", quietTime)
			}
		}
	})
	return func() { close(done); ticking.Wait() }
}

// send tells of a stage, or with none of the last, unless there have been news within some time.
func (p *progress) send(stage string, within time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if stage != "" {
		p.stage = stage
	}
	if token := p.request.Params.GetProgressToken(); token != nil && time.Since(p.last) >= within {
		p.sent, p.last = p.sent+1, time.Now()
		// The stages have no common measure, so this counts the news. A client that is gone cancels the call.
		_ = p.request.Session.NotifyProgress(p.ctx,
			&mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(p.sent), Message: p.stage})
	}
}

func (p *progress) Stage(what string) { p.send(what, 0) }
func (p *progress) Warn(text string)  { p.send(text, 0) }

func (p *progress) Judged(done, total int) {
	p.send(fmt.Sprintf("running mutants: %d of %d", done, total), time.Duration(min(done, 1))*time.Second)
}
