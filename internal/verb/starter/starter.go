// Package starter writes a first plumbline.toml from what a repository has.
// It runs none of the commands that it proposes.
package starter

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
	"github.com/plumbline-dev/plumbline/internal/report"
)

var (
	//go:embed head.toml
	head string
	//go:embed tail.toml
	tail string
)

// Write writes the file at the root of the repository that dir is in, unless there is one.
func Write(ctx context.Context, dir string) (*report.Report, error) {
	w, err := workspace.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	files, err := w.Files(ctx, w.Keeper)
	if err != nil {
		return nil, err
	}
	env := &lang.Env{Repo: w.Repo, Layout: layout.New(w.Root, files, config.Config{}), States: &lang.States{}}
	text := head
	var names []string
	for _, p := range propose(env) {
		text += p.String()
		names = append(names, p.Name)
	}
	if err := create(w.Path(config.Name), text+tail); errors.Is(err, fs.ErrExist) {
		return nil, report.Usagef("%s is there already, and is left as it is", w.Path(config.Name))
	} else if err != nil {
		return nil, err
	}
	r := report.New("init")
	r.Root = w.Root
	r.Conclusion = fmt.Sprintf("Wrote %s, with %s. Read it, then run: plumbline gate run",
		config.Name, report.List(names))
	if len(names) == 0 {
		r.Conclusion = "Wrote " + config.Name + ". No known tool was found, so it has only examples; add a [[check]]."
	}
	r.NotChecked = append(r.NotChecked, report.Guessed.About("the commands in it"))
	r.Conclude()
	return r, nil
}

func create(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	if err := errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// String writes a table of TOML.
func (p proposal) String() string {
	source := strings.Trim(quote(p.source), `"`)
	text := fmt.Sprintf("\n# From %s.\n[[check]]\nname = %s\nrun = %s\n", source, quote(p.Name), quote(p.Run))
	if len(p.Covers) > 0 {
		var globs []string
		for _, glob := range p.Covers {
			globs = append(globs, quote(glob))
		}
		text += "covers = [" + strings.Join(globs, ", ") + "]\n"
	}
	return text
}

// quote writes a basic string of TOML.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case r < ' ' || r == 0x7f:
			fmt.Fprintf(&out, `\u%04x`, r)
		default:
			out.WriteRune(r)
		}
	}
	return `"` + out.String() + `"`
}
