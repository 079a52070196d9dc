// Package cli is the command line: it reads flags, calls a verb, writes the
// report, and picks the exit code.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/plumbline-dev/plumbline/internal/format"
	"github.com/plumbline-dev/plumbline/internal/progress"
	"github.com/plumbline-dev/plumbline/internal/report"
)

const exitUsage = 2

var exitCodes = map[report.Verdict]int{report.Pass: 0, report.Fail: 1, report.Unverified: 3}

// An app is one invocation.
type app struct {
	format   string
	json     bool
	exitCode int
}

// Main runs the command in os.Args and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	a := &app{}
	root := &cobra.Command{
		Use:           "plumbline",
		Short:         "Plumbline checks that a green test run means something",
		Example:       "  plumbline mutate ./...",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.PersistentFlags().StringVar(&a.format, "format", "text", "the report's format: "+strings.Join(format.Names(), " or "))
	root.PersistentFlags().BoolVar(&a.json, "json", false, "short for --format json")
	root.AddCommand(a.mutateCommand())
	if err := root.ExecuteContext(ctx); err != nil {
		fmt.Fprintln(os.Stderr, "plumbline:", err)
		return exitUsage
	}
	return a.exitCode
}

// A verb does a command's work in a folder, and prints nothing.
type verb func(dir string, display *progress.Display) (*report.Report, error)

// run calls a verb with progress on standard error, and writes its report to standard output.
func (a *app) run(cmd *cobra.Command, do verb) error {
	if a.json && cmd.Flags().Changed("format") && a.format != "json" {
		return fmt.Errorf("--json and --format %s contradict each other; give one", a.format)
	} else if a.json {
		a.format = "json"
	}
	write, err := format.Named(a.format)
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err == nil {
		dir, err = filepath.EvalSymlinks(dir)
	}
	if err != nil {
		return err
	}
	display := progress.New(os.Stderr, terminalWidth(os.Stderr))
	r, err := do(dir, display)
	display.Close()
	if err != nil {
		return err
	}
	a.exitCode = exitCodes[r.Verdict]
	if err := write(os.Stdout, r, format.Options{Dir: dir, Color: terminalWidth(os.Stdout) > 0 && os.Getenv("NO_COLOR") == ""}); err != nil {
		fmt.Fprintln(os.Stderr, "plumbline: writing the report:", err)
		if r.Verdict == report.Pass {
			a.exitCode = exitCodes[report.Unverified]
		}
	}
	return nil
}

// terminalWidth returns 0 unless f is a terminal that can redraw a line.
func terminalWidth(f *os.File) int {
	if !term.IsTerminal(int(f.Fd())) || os.Getenv("TERM") == "dumb" {
		return 0
	}
	if width, _, err := term.GetSize(int(f.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}
