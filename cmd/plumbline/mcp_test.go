package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// project makes a repository whose main has the first files, on a branch that adds the second.
func project(t *testing.T, versions ...map[string]string) (dir string, env []string) {
	t.Helper()
	dir, env = t.TempDir(), append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "PLUMBLINE_CACHE="+t.TempDir())
	for i, files := range versions {
		for name, text := range files {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		line := []string{"git init -q -b main", "git checkout -q -b change"}[i]
		cmd := exec.Command("sh", "-c",
			line+" && git add -A && git -c user.name=t -c user.email=t@example.com commit -qm next")
		cmd.Dir, cmd.Env = dir, env
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	return dir, env
}

func limitProject(t *testing.T) (dir string, env []string) {
	return project(t, map[string]string{
		"go.mod":         "module example.com/limit\n\ngo 1.22\n",
		"limit.go":       "package limit\n\nfunc Over(n int) bool { return false }\n",
		"plumbline.toml": "[[check]]\nname = \"lint\"\nrun = \"true\"\n",
	}, map[string]string{
		"limit.go": "package limit\n\nfunc Over(n int) bool { return n > 10 }\n",
		"limit_test.go": "package limit\n\nimport \"testing\"\n\nfunc TestOver(t *testing.T) {\n\tif !Over(50) || Over(1) " +
			"{\n\t\tt.Error(\"wrong\")\n\t}\n}\n",
	})
}

type client struct {
	*mcp.ClientSession
	t     *testing.T
	calls int
	mu    sync.Mutex
	news  []*mcp.ProgressNotificationParams
}

func connect(t *testing.T, dir string, env []string) *client {
	c, cmd := &client{t: t}, exec.Command("plumbline", "mcp")
	cmd.Dir, cmd.Env = dir, env
	options := &mcp.ClientOptions{ProgressNotificationHandler: func(
		_ context.Context, r *mcp.ProgressNotificationClientRequest,
	) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.news = append(c.news, r.Params)
	}}
	var err error
	if c.ClientSession, err = mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(),
		&mcp.CommandTransport{Command: cmd}, nil); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	return c
}

type answer struct {
	Verdict  string
	Findings []struct{ ID, Kind string }
	LeftOut  int `json:"left_out"`
	text     string
	refused  bool
}

func (c *client) call(tool, arguments string) (a answer) {
	c.t.Helper()
	params := &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)}
	c.calls++
	params.SetProgressToken(fmt.Sprint(tool, " ", c.calls))
	result, err := c.CallTool(c.t.Context(), params)
	if err != nil {
		c.t.Fatalf("%s: %v", tool, err)
	}
	structured, _ := json.Marshal(result.StructuredContent)
	if err := json.Unmarshal(structured, &a); err != nil {
		c.t.Fatal(err)
	}
	a.text, a.refused = result.Content[0].(*mcp.TextContent).Text, result.IsError
	return a
}

func TestMCPServesEachVerb(t *testing.T) {
	endToEnd(t)
	t.Parallel()
	dir, env := limitProject(t)
	c := connect(t, dir, env)
	var names []string
	for tool, err := range c.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
		if a := tool.Annotations; tool.Name == "suggest" && (a == nil || a.ReadOnlyHint || *a.DestructiveHint) {
			t.Errorf("suggest may add to files, and its annotations are %+v", a)
		}
	}
	want := []string{"check", "gate_status", "mutate", "probe", "prove", "show", "suggest"}
	if !slices.Equal(names, want) {
		t.Errorf("the tools are %v", names)
	}
	checked := c.call("check", `{}`)
	if checked.Verdict != "fail" || len(checked.Findings) != 2 || checked.Findings[0].Kind != "survived" ||
		checked.Findings[1].Kind != "never-ran" {
		t.Fatalf("%+v", checked)
	}
	for _, call := range []struct{ tool, arguments, verdict, says string }{
		{"show", `{"id": "` + checked.Findings[0].ID + `"}`, "pass", "n >= 10"},
		{"mutate", `{"operators": ["negate"], "packages": ["."]}`, "pass", "1 killed"},
		{"prove", `{"base": "main"}`, "pass", "1 proven"},
		{"probe", `{"file": "limit.go", "find": "> 10", "replace": "> 11"}`, "fail", "probe-unmet"},
		{"gate_status", `{}`, "fail", "still owed: lint"},
		{"suggest", `{"base": "HEAD", "write": true}`, "pass", "No mutant on the lines written since"},
		{"suggest", `{"ids": ["ffff"], "packages": ["."]}`, "", "not both"},
		{"check", `{"base": "HEAD"}`, "unverified", "no change"},
		{"check", `{"base": "--help"}`, "", "no such revision"},
		{"check", `{"budget": "soon"}`, "", "invalid"},
		{"check", `{"dir": "nowhere"}`, "", "no folder nowhere"},
		{"check", `{"fixx": true}`, "", "fixx"},
	} {
		if a := c.call(call.tool, call.arguments); a.Verdict != call.verdict || a.refused != (call.verdict == "") ||
			!strings.Contains(a.text, call.says) {
			t.Errorf("%s %s: %+v", call.tool, call.arguments, a)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	news := slices.DeleteFunc(slices.Clone(c.news),
		func(p *mcp.ProgressNotificationParams) bool { return p.ProgressToken != "check 1" })
	if !slices.ContainsFunc(news, func(p *mcp.ProgressNotificationParams) bool {
		return strings.HasPrefix(p.Message, "running mutants")
	}) {
		t.Errorf("no progress tells of the mutants: %v", news)
	}
	for i := 1; i < len(news); i++ {
		if news[i].Progress <= news[i-1].Progress {
			t.Errorf("progress goes from %v to %v", news[i-1].Progress, news[i].Progress)
		}
	}
}

func TestMCPKeepsAResultShort(t *testing.T) {
	endToEnd(t)
	t.Parallel()
	var config strings.Builder
	for i := range 200 {
		fmt.Fprintf(&config, "[[check]]\nname = \"c%d\"\nmanual = %q\n", i, strings.Repeat("look ", 100))
	}
	dir, env := project(t, map[string]string{"plumbline.toml": config.String()})
	a := connect(t, dir, env).call("gate_status", `{}`)
	if a.Verdict != "fail" || len(a.Findings) != 10 || a.LeftOut != 190 || len(a.text) > 8100 ||
		!strings.Contains(a.text, "of 200 findings") {
		t.Errorf("%d bytes: %+v", len(a.text), a)
	}
}

func TestMCPCancelEndsTheTests(t *testing.T) {
	endToEnd(t)
	t.Parallel()
	mark := filepath.Join(t.TempDir(), "pid")
	dir, env := project(t, map[string]string{"go.mod": "module m\n\ngo 1.22\n"},
		map[string]string{"m_test.go": fmt.Sprintf(`package m

import ("fmt"; "os"; "testing"; "time")

func TestWaits(t *testing.T) {
	os.WriteFile(%q, fmt.Append(nil, os.Getpid()), 0o600)
	time.Sleep(9 * time.Minute)
}
`, mark)})
	c := connect(t, dir, env)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error, 1)
	go func() {
		_, err := c.CallTool(ctx, &mcp.CallToolParams{Name: "check"})
		ended <- err
	}()
	wait := func(what string, holds func() bool) {
		for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("still waiting for %s", what)
			}
		}
	}
	var pid []byte
	wait("the test to start", func() bool { pid, _ = os.ReadFile(mark); return len(pid) > 0 })
	if cancel(); !errors.Is(<-ended, context.Canceled) {
		t.Error("the call was not cancelled")
	}
	wait("the test to end", func() bool { return exec.Command("sh", "-c", "kill -0 "+string(pid)).Run() != nil })
	if a := c.call("gate_status", `{}`); a.Verdict != "unverified" {
		t.Errorf("after the cancel: %+v", a)
	}
}

func TestAnAgentIsToldNoSecret(t *testing.T) {
	endToEnd(t)
	dir, env := project(t, map[string]string{
		"go.mod":   "module example.com/limit\n\ngo 1.22\n",
		"limit.go": "package limit\n\nfunc Over(n int) bool { return n > 10 }\n",
		"limit_test.go": `package limit; import ("os"; "testing"); func TestOver(t *testing.T) { ` +
			`t.Error(os.Getenv("API_TOKEN")) }`,
	})
	c := connect(t, dir, append(env, "API_TOKEN=made-up-4f9c1"))
	red, refused := c.call("mutate", `{}`), c.call("prove", `{"base": "made-up-4f9c1"}`)
	for _, a := range []answer{red, refused} {
		if strings.Contains(a.text, "4f9c1") || !strings.Contains(a.text, "[$API_TOKEN]") {
			t.Errorf("it was told:\n%s", a.text)
		}
	}
	if !strings.Contains(red.text, "The run's log is in .git") {
		t.Errorf("it names no log:\n%s", red.text)
	}
}
