package cli

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
)

// repositoryRoot is the way there from this package.
const repositoryRoot = "../.."

// A page is what the tests read of a Markdown file.
type page struct {
	path     string // from the repository's root
	headings []string
	links    []string
	spans    []string // of code, within a line
	blocks   []codeBlock
	rows     []tableRow
}

type codeBlock struct{ language, text string }

// A tableRow is a line of a table's body.
type tableRow struct {
	section string            // the heading above it
	names   []string          // the spans of code in its first cell
	cells   map[string]string // by the title of the column
}

// manual returns the README, and then the pages of docs.
func manual(t *testing.T) []page {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(repositoryRoot, "docs", "*.md"))
	if err != nil || len(files) == 0 {
		t.Fatalf("docs has no pages: %v", err)
	}
	pages := []page{readPage(t, "README.md")}
	for _, file := range files {
		pages = append(pages, readPage(t, "docs/"+filepath.Base(file)))
	}
	return pages
}

func readPage(t *testing.T, path string) page {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(repositoryRoot, path))
	if err != nil {
		t.Fatal(err)
	}
	p, section := page{path: path}, ""
	for n := range nodesBelow(
		goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source))) {
		switch n := n.(type) {
		case *ast.Heading:
			section = plainText(n, source)
			p.headings = append(p.headings, section)
		case *ast.Link:
			p.links = append(p.links, string(n.Destination))
		case *ast.Image:
			p.links = append(p.links, string(n.Destination))
		case *ast.CodeSpan:
			p.spans = append(p.spans, plainText(n, source))
		case *ast.CodeBlock:
			p.blocks = append(p.blocks, codeBlock{"", string(n.Lines().Value(source))})
		case *ast.FencedCodeBlock:
			p.blocks = append(p.blocks, codeBlock{string(n.Language(source)), string(n.Lines().Value(source))})
		case *tables.TableRow:
			p.rows = append(p.rows, readRow(n, section, source))
		}
	}
	return p
}

func readRow(n *tables.TableRow, section string, source []byte) tableRow {
	row := tableRow{section: section, cells: map[string]string{}}
	for part := range nodesBelow(n.FirstChild()) {
		if part.Kind() == ast.KindCodeSpan {
			row.names = append(row.names, plainText(part, source))
		}
	}
	header := n.Parent().FirstChild()
	for title, cell := header.FirstChild(), n.FirstChild(); cell != nil; title, cell = title.NextSibling(),
		cell.NextSibling() {
		row.cells[plainText(title, source)] = plainText(cell, source)
	}
	return row
}

// table returns the rows of the tables that have a column of this title.
func (p page) table(column string) []tableRow {
	return slices.DeleteFunc(slices.Clone(p.rows), func(row tableRow) bool {
		_, has := row.cells[column]
		return !has
	})
}

func nodesBelow(root ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for child := root.FirstChild(); child != nil; child = child.NextSibling() {
			if !yield(child) {
				return
			}
			for n := range nodesBelow(child) {
				if !yield(n) {
					return
				}
			}
		}
	}
}

func plainText(root ast.Node, source []byte) string {
	var all strings.Builder
	for n := range nodesBelow(root) {
		if part, ok := n.(*ast.Text); ok {
			all.Write(part.Segment.Value(source))
		}
	}
	return strings.ReplaceAll(all.String(), "\n", " ")
}

// holdBothWays fails for each name that only the page has, or only the code.
func holdBothWays(t *testing.T, p page, written, coded []string) {
	t.Helper()
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(written, coded)))) {
		if !slices.Contains(written, name) {
			t.Errorf("%s lacks %q, which the code has", p.path, name)
		} else if !slices.Contains(coded, name) {
			t.Errorf("%s has %q, which the code lacks", p.path, name)
		}
	}
}
