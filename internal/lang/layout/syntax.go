package layout

import "github.com/plumbline-dev/plumbline/internal/lang/source/syntax"

// Syntax returns the parsers for the tree's Python and JavaScript.
func (l *Layout) Syntax() *syntax.Project { return l.parser.Project() }
