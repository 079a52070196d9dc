package layout

import (
	"os"
	"path"
	"path/filepath"

	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/lang/source/syntax"
)

// Syntax returns the parsers for the tree's Python and JavaScript.
func (l *Layout) Syntax() *syntax.Project { return l.parser.Project() }

// LanguageOf goes by a file's name, or by the first line of a script that has no extension.
func (l *Layout) LanguageOf(file string) source.Language {
	if path.Ext(file) != "" {
		return source.LanguageOf(file)
	}
	const maxScript = 1 << 20 // a larger one is a built program or data
	if info, err := os.Stat(filepath.Join(l.root, file)); err == nil && info.Size() > maxScript {
		return source.Data
	}
	return source.LanguageOf(source.NameAsCode(file, l.Text(file)))
}
