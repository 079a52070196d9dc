package cli

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/plumbline-dev/plumbline/internal/report"
	"github.com/plumbline-dev/plumbline/internal/report/format"
)

// An output is one format, and where it goes.
type output struct {
	name  string
	write format.Format
	path  string // absolute; empty for standard output
}

// isPlainText reports whether it is text on standard output.
func (o output) isPlainText() bool { return o.name == "text" && o.path == "" }

// outputs checks the --format flags before any work is done. Text goes to
// standard output if nothing else does.
func (a *app) outputs() ([]output, error) {
	asked := slices.Clone(a.formats)
	if a.json && !slices.Contains(asked, "json") {
		asked = append(asked, "json")
	}
	if !slices.ContainsFunc(asked, func(flag string) bool { return !strings.Contains(flag, "=") }) {
		asked = append(asked, "text")
	}
	var list []output
	for _, flag := range asked {
		name, path, toFile := strings.Cut(flag, "=")
		write, err := format.Named(name)
		if err != nil {
			return nil, err
		}
		if toFile {
			if path, err = writable(path); err == nil {
				err = mayReplace(path, a.inputs)
			}
			if err != nil {
				return nil, fmt.Errorf("--format %s: %w", flag, err)
			}
		}
		switch at := slices.IndexFunc(list, func(o output) bool { return o.path == path || sameFile(o.path, path) }); {
		case at < 0:
			list = append(list, output{name, write, path})
		case list[at].name == name:
		case toFile:
			return nil, fmt.Errorf("the formats %s and %s would both go to %s", list[at].name, name, path)
		default:
			return nil, fmt.Errorf("the formats %s and %s contradict each other on standard output; send one to a file, as in "+
				"--format %[1]s=FILE", list[at].name, name)
		}
	}
	return list, nil
}

// writable returns the absolute path of a file that a report can go to.
func writable(path string) (string, error) {
	if info, err := os.Stat(path); path == "" || err == nil && info.IsDir() {
		return "", errors.New("name a file after the =")
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	dir, err := filepath.EvalSymlinks(filepath.Dir(path))
	if err != nil {
		return "", fmt.Errorf("there is no folder %s", filepath.Dir(path))
	}
	return filepath.Join(dir, filepath.Base(path)), nil
}

// paths returns the files that a report goes to, with those that standard
// output and error lead to, where the system tells.
func paths(outputs []output) []string {
	var all []string
	for _, o := range outputs {
		if o.path != "" {
			all = append(all, o.path)
		}
	}
	for _, link := range []string{"/proc/self/fd/1", "/proc/self/fd/2"} {
		if path, err := os.Readlink(link); err == nil && filepath.IsAbs(path) {
			all = append(all, path)
		}
	}
	return all
}

func (o output) send(r *report.Report, dir string) error {
	options := format.Options{Dir: dir, Version: version()}
	if o.path == "" {
		options.Terminal = term.IsTerminal(int(os.Stdout.Fd()))
		options.Color = terminalWidth(os.Stdout) > 0 && os.Getenv("NO_COLOR") == ""
		return o.write(os.Stdout, r, options)
	}
	var text bytes.Buffer
	if err := o.write(&text, r, options); err != nil {
		return err
	}
	return writeReport(o.path, format.Sign(r, o.name, text.Bytes()))
}
