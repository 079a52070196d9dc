package js_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/config"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/js"
	"github.com/plumbline-dev/plumbline/internal/lang/layout"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

func TestAnIgnoredScriptIsTakenForABuildOfItsNamesake(t *testing.T) {
	own := []string{"src/fee.ts", "src/index.ts", "src/deep/index.ts", "web/src/index.ts"}
	ignored := []string{"src/fee.js", ".target/deep/index.js", "dist/all.js", "web/es/index.mjs", "node_modules/fee.js"}
	files := `-- package.json --
{"scripts": {"test": "tsc --noEmit && jest --config build/jest.js"}}
-- web/package.json --
{"scripts": {"pretest": "npm run build", "test": "jest"}}
`
	for _, file := range append(own, ignored...) {
		files += "-- " + file + " --\n"
	}
	root, err := filepath.EvalSymlinks(enginetest.Repo(t, files, ""))
	if err != nil {
		t.Fatal(err)
	}
	tree := layout.New(root, append(own, "package.json", "web/package.json"), config.Config{})
	var got []string
	for _, b := range js.New().Artifacts(&lang.Env{Repo: workspace.Repo{Root: root}, Layout: tree}, own).Builds {
		got = append(got, fmt.Sprint(b.Sources, b.Outputs, b.Rebuilt))
	}
	enginetest.Same(t, strings.Join(got, "\n"), `[src/fee.ts] [src/fee.js] false
[src/deep/index.ts] [.target/deep/index.js] false
[src/fee.ts src/index.ts src/deep/index.ts] [dist/all.js] false
[web/src/index.ts] [web/es/index.mjs] true
[web/src/index.ts] [] true`)
}
