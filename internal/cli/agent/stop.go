package agent

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/repo/store"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// exitBlock keeps an agent from stopping, and shows it standard error. Any other code lets it stop.
const exitBlock = 2

const silencedAdvice = "In your answer, tell the user of each of these: what it hides, and why that is right. " +
	"If it is not right, take it out."

// A Hook answers Claude Code when an agent wants to stop.
type Hook struct {
	Budget time.Duration // of check; with none, only the gate holds the agent
	Call   Caller
}

// An event is what Claude Code gives a Stop hook.
type event struct {
	Session string `json:"session_id"`
	Cwd     string `json:"cwd"`
	// Active is set if the agent has gone on because of a stop hook, since the user last spoke.
	Active bool `json:"stop_hook_active"`
}

// Stop answers an event, and returns the exit code. For what is owed it blocks once, and once more for what has been
// silenced since. After that it tells the user, so that both are said even if the agent keeps quiet.
func (h Hook) Stop(ctx context.Context, in io.Reader, out, errOut io.Writer) int {
	var e event
	_ = json.NewDecoder(in).Decode(&e) // what cannot be read counts as a first stop
	var dirs []string
	for _, dir := range []string{e.Cwd, os.Getenv("CLAUDE_PROJECT_DIR"), "."} {
		if full, err := folderOf(dir); dir != "" && err == nil {
			dirs = append(dirs, full)
		}
	}
	c, gate := h.readChange(ctx, dirs, e.Active), owed(ctx, dirs)
	var lines []string
	switch {
	case e.Active:
	case c.failure != "": // mending that changes the files, after which the gate's checks are owed anew
		lines = []string{c.failure, c.next}
	case gate != "":
		lines = []string{gate, gateAdvice}
	case c.doubt != "":
		lines = []string{c.doubt, c.next}
	}
	if news := untold(ctx, c.dir, e, c.silenced); len(news) > 0 {
		lines = append(lines, listSilenced(news), silencedAdvice)
	}
	if len(lines) > 0 {
		fmt.Fprintln(errOut, strings.Join(lines, "\n"))
		return exitBlock
	}
	lines = slices.DeleteFunc([]string{listSilenced(c.silenced), c.failure, c.doubt, gate}, func(s string) bool {
		return s == ""
	})
	if e.Active && len(lines) > 0 {
		message := map[string]string{"systemMessage": strings.Join(lines, "\n")}
		_ = json.NewEncoder(out).Encode(message) // there is nobody else to tell
	}
	return 0
}

func listSilenced(findings []report.Finding) string {
	if len(findings) == 0 {
		return ""
	}
	lines := []string{"Plumbline: this change silences findings."}
	for _, f := range findings[:min(len(findings), maxItems)] {
		lines = append(lines, "- "+placeOf(f)+report.Gist(f.Message))
	}
	if more := len(findings) - maxItems; more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more, which plumbline check --json lists", more))
	}
	return strings.Join(lines, "\n")
}

func placeOf(f report.Finding) string {
	if f.File == "" {
		return ""
	}
	return strings.TrimSuffix(fmt.Sprintf("%s:%d", f.File, f.Line), ":0") + ": "
}

// told is what the hook keeps for one session in one working tree.
type told struct {
	IDs []string
	// Again is set if it has blocked an agent that had gone on already, since the user last spoke.
	Again bool
}

// untold returns those of some findings that the agent is now to be asked about, and keeps that it has been.
func untold(ctx context.Context, dir string, e event, findings []report.Finding) []report.Finding {
	if dir == "" {
		return nil
	}
	var stored store.Cache[told]
	var key string
	w, err := workspace.Open(ctx, dir)
	if err == nil {
		defer w.Close()
		stored.Dir, err = w.StoreDir()
		stored.Dir, key = filepath.Join(stored.Dir, "stops"), fmt.Sprintf("%.8x", sha256.Sum256([]byte(w.Root+e.Session)))
	}
	if err == nil {
		t, _ := stored.Get(key)
		if e.Active && t.Again || len(findings) == 0 && !t.Again {
			return nil
		}
		findings = slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool {
			return slices.Contains(t.IDs, f.ID)
		})
		for _, f := range findings {
			t.IDs = append(t.IDs, f.ID)
		}
		stored.Trim()
		err = stored.Put(key, told{t.IDs, e.Active && len(findings) > 0})
	}
	if err != nil && e.Active { // with no record, it would block for ever
		return nil
	}
	return findings
}
