// Package cli is the command line: it reads flags, calls a verb, writes the
// report, and picks the exit code.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	_ "github.com/plumbline-dev/plumbline/internal/lang/all" // registers the languages

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/plumbline-dev/plumbline/internal/cli/progress"
	"github.com/plumbline-dev/plumbline/internal/config/secret"
	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/format"
)

const exitUsage = 2

var exitCodes = map[report.Verdict]int{report.Pass: 0, report.Fail: 1, report.Unverified: 3}

// An app is one invocation.
type app struct {
	formats []string
	json    bool
	verbose bool
	staged  bool
	// inputs are the files that the command reads, and that no report may replace.
	inputs   []string
	exitCode int
	// command is the one that runs.
	command *cobra.Command
	// caller, if set, runs the verb and takes its report.
	caller func(verb) error
}

// Main runs the command in os.Args and returns its exit code.
func Main() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	a := &app{}
	if err := a.program().ExecuteContext(ctx); err != nil {
		complain(err)
		return exitUsage
	}
	return a.exitCode
}

// complain writes an error to standard error. It may quote a command line or a program's output.
func complain(err error) {
	dir, _ := workingDir() // without it there are still the secrets of the environment
	fmt.Fprintln(os.Stderr, "plumbline:", secret.Load(dir).Blank(err.Error()))
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "plumbline",
		Short: "Plumbline checks that a green test run means something",
		Long: `Plumbline checks that a green test run means something. Start with plumbline check on
a branch: it needs no set-up, and runs the other commands that apply.

Exit codes: 0 pass, 1 a finding, 2 wrong usage, 3 could not tell.`,
		Example:       "  plumbline check\n  plumbline mutate ./...\n  plumbline help mutate",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRun: func(cmd *cobra.Command, _ []string) { a.command = cmd },
	}
	root.SetVersionTemplate(versionLine())
	root.Flags().Bool("version", false, "print Plumbline's version, with its Go version and system")
	root.SetFlagErrorFunc(wrongFlag)
	root.PersistentFlags().StringArrayVar(&a.formats, "format", nil, "the report's `format`: "+
		strings.Join(format.Names(), ", ")+" (default text);\nFORMAT=FILE writes it to a file; may be repeated")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "short for --format json")
	root.PersistentFlags().BoolVar(&a.verbose, "verbose", false,
		"write each command that is run, and its output, to standard error")
	root.AddCommand(a.checkCommand(), a.mutateCommand(), a.suggestCommand(), a.proveCommand(), a.probeCommand(),
		a.flakeCommand(), a.blindspotsCommand(), a.auditCommand(), a.gateCommand(), a.reviewCommand(),
		a.mcpCommand(), a.initCommand(), a.showCommand(), a.acceptCommand(), a.reportCommand())
	a.addStagedFlag(root)
	return root
}

// A display hears how any verb is going.
type display interface {
	report.Observer
	io.Writer
}

// A setting is where a verb works, and how it is heard.
type setting struct {
	dir     string
	outputs []string // the files that its report will go to
	display display
}

// A verb does a command's work, and prints nothing.
type verb func(setting) (*report.Report, error)

// run calls a verb with progress on standard error, and writes its report.
func (a *app) run(do verb) error {
	outputs, err := a.outputs()
	if err != nil {
		return err
	}
	return a.runTo(outputs, do)
}

func (a *app) runTo(outputs []output, do verb) error {
	if a.caller != nil {
		return a.caller(do)
	}
	dir, err := workingDir()
	if err != nil {
		return err
	}
	display := progress.New(os.Stderr, terminalWidth(os.Stderr))
	var stream func(string)
	if a.verbose {
		stream = display.Print
	}
	r, err := a.perform(do, setting{dir, paths(outputs), display}, stream)
	display.Close()
	if err != nil {
		return err
	}
	a.exitCode = exitCodes[r.Verdict]
	for _, o := range outputs {
		if err := o.send(r, dir); err != nil {
			complain(fmt.Errorf("writing the report as %s: %w", o.name, err))
			if r.Verdict == report.Pass {
				a.exitCode = exitCodes[report.Unverified]
			}
		}
	}
	// Text names the log itself.
	told := r.Verdict == report.Unverified && slices.ContainsFunc(outputs, output.isPlainText)
	if a.exitCode == exitCodes[report.Unverified] && r.Log != "" && !told {
		fmt.Fprintln(os.Stderr, "plumbline:", format.LogLine(r.Log, dir))
	}
	return nil
}

// workingDir returns the current folder, with no link in its path.
func workingDir() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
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
