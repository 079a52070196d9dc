package gate

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"github.com/tidwall/sjson"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

const (
	agentSettings = ".claude/settings.json"
	stopCommand   = "plumbline gate stop-hook"
)

// stopLine matches the end of a command that is the stop hook.
var stopLine = regexp.MustCompile(stopCommand + `( --[\w=. -]+)?$`)

// stopHook returns the hook's entry. With a budget it runs check, and Claude Code has to wait for that.
func stopHook(budget time.Duration) string {
	if budget == 0 {
		return fmt.Sprintf(`{"type": "command", "command": %q}`, stopCommand)
	}
	return fmt.Sprintf(`{"type": "command", "command": "%s --check --budget %s", "timeout": %.0f}`,
		stopCommand, budget, (budget + time.Minute).Seconds())
}

// Configured reports whether a folder, or one above it, has a config.
func Configured(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, config.Name))
	return err == nil || dir != filepath.Dir(dir) && Configured(filepath.Dir(dir))
}

// InstallAgent adds the stop hook to the project's settings for Claude Code, or with undo takes it out again.
// With a budget, the hook runs check too.
func InstallAgent(ctx context.Context, o Options, budget time.Duration, undo bool) (*report.Report, error) {
	return do(ctx, "gate install", o, func(g *gate) error {
		g.report.Checks = nil
		file := g.repo.Path(agentSettings)
		old, err := os.ReadFile(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		text, changed, err := editSettings(old, budget, undo)
		switch {
		case err != nil:
			return report.Usagef("%s: %v; it is left as it is", g.displayPath(file), err)
		case !changed && undo:
			g.report.Conclusion = "The gate is not in " + g.displayPath(file) + "."
		case !changed:
			g.report.Conclusion = "The gate is in " + g.displayPath(file) + " already."
		case undo:
			g.report.Conclusion, err = conclusion(writeSettings(file, text), "Took the gate out of %s.", g.displayPath(file))
		default:
			const wrote = "Wrote a stop hook to %s, to be committed. It needs plumbline on PATH."
			g.report.Conclusion, err = conclusion(writeSettings(file, text), wrote, g.displayPath(file))
		}
		return err
	})
}

func writeSettings(file string, text []byte) error {
	mode := fs.FileMode(0o644)
	if real, err := filepath.EvalSymlinks(file); err == nil {
		file = real
	}
	if info, err := os.Stat(file); err == nil {
		mode = info.Mode().Perm()
	}
	return writeFile(file, text, mode)
}

// editSettings keeps every other setting, in its order. Without a budget, a hook that is there stays as it is.
func editSettings(old []byte, budget time.Duration, undo bool) (text []byte, changed bool, err error) {
	if text = bytes.TrimSpace(textfile.Decode(old)); len(text) == 0 {
		text = []byte("{}")
	}
	var form struct {
		Hooks struct{ Stop []json.RawMessage } `json:"hooks"`
	}
	if err := json.Unmarshal(text, &form); err != nil || text[0] != '{' {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			read := old[:min(len(old), bytes.Index(old, text)+int(syntax.Offset))]
			return nil, false, fmt.Errorf("line %d is not JSON: %w", 1+bytes.Count(read, []byte("\n")), err)
		}
		return nil, false, errors.New("it is not an object whose hooks has a list called Stop")
	}
	at, hook := stopHookIn(text), stopHook(budget)
	stopEntry, command := `{"hooks": [`+hook+`]}`, gjson.GetBytes(text, at+".command").String()
	wanted := stopLine.ReplaceAllLiteralString(command, gjson.Get(hook, "command").String()) // by the user's own path
	switch {
	case at == "" && undo, at != "" && !undo && (budget == 0 || command == wanted):
		return nil, false, nil
	case undo:
		text, err = removeStopHook(text, at)
	case at != "":
		if text, err = sjson.SetBytes(text, at+".command", wanted); err == nil {
			text, err = sjson.SetBytes(text, at+".timeout", gjson.Get(hook, "timeout").Int())
		}
	case len(form.Hooks.Stop) == 0:
		text, err = sjson.SetRawBytes(text, "hooks.Stop", []byte("["+stopEntry+"]"))
	default:
		text, err = sjson.SetRawBytes(text, "hooks.Stop.-1", []byte(stopEntry))
	}
	_, second, _ := bytes.Cut(bytes.TrimSpace(old), []byte("\n"))
	indent := string(second[:len(second)-len(bytes.TrimLeft(second, " \t"))])
	text = pretty.PrettyOptions(text, &pretty.Options{Indent: cmp.Or(indent, "  ")})
	if bytes.Contains(old, []byte("\r\n")) {
		text = bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	}
	return text, true, err
}

// stopHookIn returns the path of the gate's hook, or "".
func stopHookIn(text []byte) string {
	for i, entry := range gjson.GetBytes(text, "hooks.Stop").Array() {
		for j, hook := range entry.Get("hooks").Array() {
			if stopLine.MatchString(hook.Get("command").String()) {
				return fmt.Sprintf("hooks.Stop.%d.hooks.%d", i, j)
			}
		}
	}
	return ""
}

// removeStopHook also removes what holds nothing else.
func removeStopHook(text []byte, at string) (rest []byte, err error) {
	parts := strings.Split(at, ".")
	for n := len(parts); n > 0 && err == nil; n-- {
		path := strings.Join(parts[:n], ".")
		left := string(pretty.Ugly([]byte(gjson.GetBytes(text, path).Raw)))
		if n < len(parts) && left != "[]" && left != "{}" {
			break
		}
		text, err = sjson.DeleteBytes(text, path)
	}
	return text, err
}
