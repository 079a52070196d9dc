package runlog

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
	"github.com/plumbline-dev/plumbline/internal/report"
)

// The most that one entry has of each thing, in bytes.
const (
	maxCommand     = 2 << 10
	maxRedOutput   = 16 << 10
	maxGreenOutput = 2 << 10
)

// An entry is one process, or a note.
type entry struct {
	order   int
	section section
	text    string // whole lines, not yet blanked
}

func isGit(spec proc.Spec) bool { return strings.TrimSuffix(filepath.Base(spec.Path), ".exe") == "git" }

func sectionOf(hasMutant bool, spec proc.Spec, result proc.Result, err error) section {
	switch {
	case err == nil && result.OK():
		return passed
	case err == nil && result.End == proc.Exited && (hasMutant || isGit(spec)): // git answers "no" by failing
		return killed
	}
	return problems
}

func note(at time.Duration, text string) string {
	return fmt.Sprintf("== %.3fs %s\n", at.Seconds(), oneLine(clip([]byte(text), maxCommand)))
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

// startText describes a process, without its environment and its input.
func startText(number int, at time.Duration, mutant string, spec proc.Spec) string {
	command := "the next turn of a runner that stays"
	if spec.Path != "" {
		words := []string{"$", report.ShellWord(spec.Path)}
		for _, arg := range spec.Args {
			words = append(words, report.ShellWord(arg))
		}
		command = strings.Join(words, " ")
	}
	text := fmt.Sprintf("#%d %.3fs %s\n", number, at.Seconds(), oneLine(clip([]byte(command), maxCommand)))
	if mutant != "" {
		text += mutantMark + mutant + "\n"
	}
	if spec.Dir != "" {
		text += "  folder: " + oneLine(spec.Dir) + "\n"
	}
	text += "  limits: " + limitsOf(spec.Limits) + "\n"
	if spec.Sandbox != nil && spec.Sandbox.Changed {
		text += "  confined: it runs changed code\n"
	}
	return text
}

func limitsOf(limits proc.Limits) string {
	var list []string
	if limits.CPU > 0 {
		list = append(list, limits.CPU.Round(time.Millisecond).String()+" of CPU")
	}
	if limits.Idle > 0 {
		list = append(list, limits.Idle.Round(time.Millisecond).String()+" asleep")
	}
	if limits.Memory > 0 {
		list = append(list, fmt.Sprint(limits.Memory>>20, " MiB"))
	}
	if list == nil {
		return "none"
	}
	return strings.Join(list, ", ")
}

var ends = map[proc.End]string{
	proc.OutOfCPU:    "stopped at its limit of CPU time",
	proc.OutOfMemory: "stopped at its limit of memory",
	proc.Blocked:     "stopped, asleep for good",
	proc.Stalled:     "stopped, out of time",
	proc.Denied:      "denied by the sandbox",
}

func outcomeOf(number int, result proc.Result, err error) string {
	var said string
	switch {
	case errors.Is(err, context.Canceled):
		return fmt.Sprintf("#%d was interrupted\n", number)
	case err != nil:
		return fmt.Sprintf("#%d did not run to its end: %s\n", number, oneLine(err.Error()))
	case result.End != proc.Exited:
		said = ends[result.End]
	case result.Answer != "":
		said = "answered " + clip([]byte(result.Answer), 200)
	case result.Signal != 0:
		said = "ended by a signal (" + result.Signal.String() + ")"
	default:
		said = fmt.Sprint("exit code ", result.ExitCode)
	}
	used := result.Usage
	text := fmt.Sprintf("#%d %s, after %.3fs (%.3fs of CPU, %d MiB)\n",
		number, said, used.Wall.Seconds(), used.CPU.Seconds(), used.Memory>>20)
	if len(result.Seen.Forbidden) > 0 {
		label := "  what changed code may not do: "
		if result.End == proc.Denied {
			label = "  it tried to "
		}
		text += label + oneLine(sandbox.Describe(result.Seen.Forbidden)) + "\n"
	}
	return text
}

// outputOf quotes what a process printed. A tool's standard output is data, such as files from git or settings from
// go env, and is left out unless it may say why the tool failed.
func outputOf(spec proc.Spec, result proc.Result) string {
	most, stdout := maxRedOutput, result.Stdout
	if result.OK() && !spec.Resident { // a runner that stays has no exit code
		most = maxGreenOutput
	}
	if isTool := !spec.Test && !spec.Live && !spec.Resident; isTool && (result.OK() || isGit(spec)) {
		stdout = nil
	}
	var text strings.Builder
	for _, output := range [][]byte{stdout, result.Stderr} {
		for line := range strings.Lines(clip(output, most)) {
			text.WriteString(quoteMark)
			text.WriteString(strings.TrimRight(line, "\r\n"))
			text.WriteByte('\n')
			if text.Len() > 4*most { // the lines are nearly empty
				break
			}
		}
	}
	return text.String()
}

// These start a line.
const (
	quoteMark  = "  | "
	mutantMark = "  mutant: "
)

// clip drops the middle of a long text. It cuts between lines or words where it can, to leave no half of a secret.
func clip(text []byte, most int) string {
	if len(text) <= most {
		return string(text)
	}
	head, tail := text[:most/4], text[len(text)-most*3/4:]
	for _, gap := range []byte{'\n', ' '} {
		before, after := bytes.LastIndexByte(head, gap), bytes.IndexByte(tail, gap)
		if before >= len(head)/2 && after >= 0 && after < len(tail)/2 {
			head, tail = head[:before+1], tail[after:]
			break
		}
	}
	return fmt.Sprintf("%s...[%d bytes left out]...%s", head, len(text)-len(head)-len(tail), tail)
}

// printable blanks some lines, and leaves nothing in them that a terminal or a CI runner would obey.
func (l *Log) printable(lines string) string {
	return strings.Map(func(r rune) rune {
		if r >= ' ' && r < 0x7f || r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			return r
		}
		return '?'
	}, ciCommands.Replace(l.secrets.Blank(lines)))
}

var ciCommands = strings.NewReplacer("##[", "## [", "##vso[", "##vso [", "##teamcity[", "##teamcity [")
