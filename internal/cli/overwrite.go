package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/report/format"
)

// maxLook bounds what is read of a file to see whether it is a report.
const maxLook = 256 << 20

// mayReplace returns an error if a report at this path would destroy something. It goes by what the file holds, not
// by what git knows of it: an untracked file is the easiest to lose, and a tracked report is meant to be written again.
func mayReplace(path string, inputs []string) error {
	info, err := os.Stat(path)
	switch {
	case filepath.Base(path) == config.Name:
		return fmt.Errorf("a report would overwrite the config, %s; name another file", config.Name)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return nil
	}
	for _, input := range inputs {
		if sameFile(input, path) || input == "-" && isOpenAs(os.Stdin, info) {
			return errors.New("that would overwrite a report that is being read; name another file")
		}
	}
	if streamTo(info) != nil || isJobSummary(path) {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("cannot tell what a report would overwrite: %w", err)
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxLook))
	if err != nil || len(bytes.TrimSpace(content)) == 0 || format.IsReport(content) {
		return err
	}
	return fmt.Errorf("that would overwrite %s, which is not a report of Plumbline's; "+
		"name another file, or remove that one first", path)
}

// writeReport writes to a file that the user has named. It adds to those that others write to as well.
func writeReport(path string, content []byte) error {
	if err := mayReplace(path, nil); err != nil { // the file may have come during the run
		return err
	}
	mode := os.O_TRUNC
	if info, err := os.Stat(path); err == nil && streamTo(info) != nil {
		_, err := streamTo(info).Write(content)
		return err
	} else if err == nil && isJobSummary(path) {
		if mode = os.O_APPEND; info.Size() > 0 {
			content = append([]byte("\n"), content...)
		}
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// streamTo returns standard output or error if it leads to a file, or else nil.
func streamTo(file fs.FileInfo) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if isOpenAs(stream, file) {
			return stream
		}
	}
	return nil
}

func isOpenAs(stream *os.File, file fs.FileInfo) bool {
	info, err := stream.Stat()
	return err == nil && os.SameFile(info, file)
}

func isJobSummary(path string) bool { return sameFile(path, os.Getenv("GITHUB_STEP_SUMMARY")) }

// sameFile reports whether two paths lead to one ordinary file.
func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	second, other := os.Stat(b)
	return err == nil && other == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}
