package js

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/flow"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/lang/source"
	"github.com/plumbline-dev/plumbline/internal/textfile"
)

// imports implements [flow.Language]. It knows relative paths, the paths and baseUrl of a tsconfig.json or
// jsconfig.json, the imports of a package.json, and the repository's own packages by their names.
type imports struct {
	tree     *layout.Layout
	packages map[string]string  // their folders, by name
	aliases  map[string][]alias // by the folder of the file that gives them
}

// An alias says that a module which matches a pattern lies at a path from the root. Each may have one star.
type alias struct{ pattern, path string }

func (analysis) Imports(tree *layout.Layout) flow.Language {
	i := imports{tree, map[string]string{}, map[string][]alias{}}
	for _, file := range tree.Files {
		dir, name := path.Dir(file), path.Base(file)
		if name == "package.json" && !sampleFolder.MatchString(file) {
			var own string
			_ = json.Unmarshal(ReadPackage(tree, dir).keys["name"], &own) // it need not have one
			i.packages[own] = dir
			i.aliases[dir] = append(i.aliases[dir], aliasesIn(i.settings(file, "imports"), dir)...)
		} else if strings.HasSuffix(name, ".json") && (strings.HasPrefix(name, "tsconfig") || name == "jsconfig.json") {
			base := dir
			if url := i.settings(file, "baseUrl"); url.Is(flow.Text) {
				base = path.Join(dir, url.Name)
				i.aliases[dir] = append(i.aliases[dir], alias{"*", base + "/*"})
			}
			i.aliases[dir] = append(aliasesIn(i.settings(file, "paths"), base), i.aliases[dir]...)
		}
	}
	return i
}

// settings returns the value of the first key of some name in a file of JSON, which may have comments; or nil.
func (i imports) settings(file, key string) *flow.Node {
	text := string(textfile.Decode(i.tree.Text(file)))
	if !strings.Contains(text, `"`+key+`"`) {
		return nil
	}
	parsed, err := flow.Parse(i.tree.Syntax(), file, file+".js", []byte("("+text+"\n)"))
	if err != nil {
		return nil // the project's own tools say what is wrong with it
	}
	return flow.Find(parsed.Nodes(flow.Property), func(n *flow.Node) bool { return n.Name == key }).Operand()
}

func aliasesIn(table *flow.Node, dir string) (aliases []alias) {
	for _, row := range table.Statements() {
		for target := range row.All(flow.Text) {
			aliases = append(aliases, alias{row.Name, path.Join(dir, target.Name)})
		}
	}
	return aliases
}

func (imports) HasExports() bool                          { return true }
func (imports) Submodule(_, _, _ string) (string, string) { return "", "" }

func (i imports) Resolve(from, module string) (file, _ string) {
	for _, stem := range i.stemsOf(from, module) {
		if file = i.fileAt(stem); file != "" {
			break
		}
	}
	return file, ""
}

// stemsOf returns the paths at which a module may lie, likeliest first.
func (i imports) stemsOf(from, module string) (stems []string) {
	if strings.HasPrefix(module, ".") {
		return []string{path.Join(path.Dir(from), module)}
	}
	layout.Above(path.Dir(from), func(dir string) bool {
		for _, a := range i.aliases[dir] {
			before, after, hasStar := strings.Cut(a.pattern, "*")
			rest, starts := strings.CutPrefix(module, before)
			if starts && (hasStar || rest == "") && strings.HasSuffix(rest, after) {
				stems = append(stems, strings.Replace(a.path, "*", strings.TrimSuffix(rest, after), 1))
			}
		}
		return false
	})
	for name := module; name != "." && name != "/"; name = path.Dir(name) {
		if dir, isOwn := i.packages[name]; isOwn && name != "" {
			rest := module[len(name):]
			stems = append(stems, path.Join(dir, "src", rest), path.Join(dir, rest), path.Join(dir, "lib", rest))
		}
	}
	if strings.HasPrefix(module, "@/") || strings.HasPrefix(module, "~/") { // a bundler's usual alias
		dir, _ := packageOf(i.tree, from)
		stems = append(stems, path.Join(dir, "src", module[2:]), path.Join(dir, module[2:]))
	}
	return stems
}

// fileAt returns the source file that a path stands for, or "". TypeScript's is imported by the name of its output.
func (i imports) fileAt(stem string) string {
	var main string
	_ = json.Unmarshal(ReadPackage(i.tree, stem).keys["main"], &main) // most paths are no package
	stems := []string{stem, stem + "/index", stem + "/src/index"}
	if source.LanguageOf(stem) == source.Script {
		stems = []string{stem, strings.TrimSuffix(stem, path.Ext(stem))}
	} else if main != "" {
		stems = slices.Insert(stems, 1, path.Join(stem, main))
	}
	for _, stem := range stems {
		for _, extension := range []string{"", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"} {
			if file := path.Clean(stem + extension); i.tree.Has(file) && source.LanguageOf(file) == source.Script {
				return file
			}
		}
	}
	return ""
}
