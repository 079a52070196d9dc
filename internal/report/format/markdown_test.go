package format

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	tables "github.com/yuin/goldmark/extension/ast"
	source "github.com/yuin/goldmark/text"

	"github.com/plumbline-dev/plumbline/internal/report"
)

var (
	ownHTML = regexp.MustCompile(`^(<details><summary>[\w :]+</summary>|</details>)\n?$`)
	// What GitHub makes something of after parsing: mentions, references, emoji, maths, entities.
	linked = regexp.MustCompile(`[@#$&]|GH-\d|:\w+:`)
)

// checkMarkdown parses a comment, and fails on anything that the format does not write itself.
func checkMarkdown(t *testing.T, comment string) {
	t.Helper()
	if len(comment) > 65_000 {
		t.Errorf("%d bytes", len(comment))
	}
	raw := []byte(comment)
	open := 0
	root := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(source.NewReader(raw))
	err := ast.Walk(root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.CodeSpan, *ast.FencedCodeBlock:
			return ast.WalkSkipChildren, nil
		case *ast.HTMLBlock:
			first := node.Lines().At(0)
			html := string(first.Value(raw))
			if node.Lines().Len() > 1 || !ownHTML.MatchString(html) {
				t.Errorf("HTML %q", html)
			}
			open += strings.Count(html, "<details>") - strings.Count(html, "</details>")
		case *ast.Text:
			if words := node.Segment.Value(raw); linked.Match(words) {
				t.Errorf("GitHub would act on %q", words)
			}
		case *ast.Document, *ast.Heading, *ast.Paragraph, *ast.TextBlock, *ast.List, *ast.ListItem, *ast.Blockquote,
			*ast.Emphasis,
			*tables.Table, *tables.TableHeader, *tables.TableRow, *tables.TableCell:
		default:
			t.Errorf("a %s in:\n%s", node.Kind(), comment)
		}
		return ast.WalkContinue, nil
	})
	if err != nil || open != 0 {
		t.Errorf("%d folds left open: %v", open, err)
	}
}

func TestMarkdownHoldsNoMarkupFromTheReport(t *testing.T) {
	for name, r := range awkward() {
		t.Run(name, func(t *testing.T) { checkMarkdown(t, render(t, "markdown", r)) })
	}
}

func TestMarkdownShowsTheWorstAndFoldsTheRest(t *testing.T) {
	contains(t, render(t, "markdown", sample()),
		"## ❌ plumbline mutate: fail\n\n7 mutants in 0.8 s",
		"#### `calc.go:5`: survived\n\n```diff\n-  if a > b {\n+  if a >= b {\n```\n\n> The comment promises: \"It never "+
			"returns less than b.\"\n",
		"`plumbline show m1` and 1 more mutant here",
		"<summary>1 note</summary>\n\n- `calc_test.go:20`: kills-nothing: TestIdle kills no mutant.\n",
		"<summary>Not checked: 1</summary>")
}

func TestMarkdownAccountsForEveryFindingThatItCuts(t *testing.T) {
	r := large()
	r.NotChecked = sample().NotChecked
	out := render(t, "markdown", r)
	checkMarkdown(t, out)
	contains(t, out, "not built on linux")
	cut := regexp.MustCompile(`Cut to fit a comment: (\d+) more findings`).FindStringSubmatch(out)
	if want := strconv.Itoa(len(r.Findings) - strings.Count(out, "`: survived")); cut == nil || cut[1] != want {
		t.Errorf("cut %v, want %s", cut, want)
	}
}

func TestMarkdownFitsWhenEveryPartIsTooLong(t *testing.T) {
	for _, s := range []string{"short", strings.Repeat("😀`", 2000), strings.Repeat("a @ \x1b\n", 500)} {
		r := hostile(s, 3)
		r.Problems, r.NotChecked, r.Findings = slices.Repeat(r.Problems, 1000), slices.Repeat(r.NotChecked, 1000),
			slices.Repeat(r.Findings, 200)
		r.Tests = slices.Repeat([]report.Test{r.Tests[0]}, 20)
		r.Checks = slices.Repeat(r.Checks, 500)
		out := render(t, "markdown", r)
		checkMarkdown(t, out)
		contains(t, out, "more checks, which", "more problems, which", "more findings, which", "more notes, which",
			"more items, which")
	}
}
