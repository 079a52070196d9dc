package vitest_test

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/js/jstest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

// The root lists its projects in both ways, since each version takes only some.
const project = `-- package.json --
{"type": "module", "scripts": {"lint": "false", "test": "npm run lint && npm run unit",
 "unit": "ZONE=script vitest --coverage --reporter verbose --bail 1 -t '^(?!slow)' --exclude '**/e2e/**'"}}
-- projects.js --
const unit = (name, include) => ({ test: { name, include, env: { UNIT: name }, globals: true } });
export default [unit("m", ["checks/*.js", "e2e/*.js"]), unit("ft", ["checks/both.js"]), "packages/*"];
-- vitest.workspace.js --
export { default } from "./projects.js";
-- vitest.config.js --
import projects from "./projects.js";
export default { test: { projects } };
-- e2e/a.js --
-- other.test.js --
-- checks/both.js --
it("is metric", () => expect(process.env.UNIT).toBe("m"));
it("is other", () => {});
-- checks/one.js --
it("has the script's variable", () => expect(process.env.ZONE).toBe("script"));
it("slow", () => expect(1).toBe(2));
let tries = 0;
it("is retried", { retry: 1 }, () => expect(tries++).toBe(1));
it("is repeated", { repeats: 1 }, () => expect(tries++).toBe(2));
it.fails("is to fail", () => expect(1).toBe(2));
-- packages/a/package.json --
{"name": "a", "devDependencies": {"vitest": "*"}}
-- packages/a/vitest.config.js --
export default { test: { includeSource: ["src/*.js"], globals: true } };
-- packages/a/a.test.js --
it("is the root's", () => {});
-- packages/a/src/plain.js --
-- packages/a/src/inner.js --
if (import.meta.vitest) import.meta.vitest.it("is inside", () => {});
`

func TestEachVersionRunsWhatItsScriptWould(t *testing.T) {
	for version, modules := range map[string]func() (string, error){
		"2": enginetest.MixedRunners, "3": enginetest.OlderRunners, "4": enginetest.NodeRunners,
	} {
		t.Run(version, func(t *testing.T) {
			jstest.WithModules(t, modules, project, func(p jstest.Project) {
				enginetest.Same(t, p.Files(),
					"vitest in .: checks/both.js checks/one.js packages/a/a.test.js packages/a/src/inner.js*")
				only := []string{
					"checks/both.js > is metric [ft]", "checks/both.js > is other [m]", "checks/one.js > slow",
					"checks/one.js > has the script's variable", "checks/one.js > is retried",
					"checks/one.js > is repeated", "checks/one.js > is to fail",
				}
				p.Expect(runner.Selection{Only: only}, `
					checks/both.js > is metric [ft]: failed, body check checks/both.js:1
					checks/both.js > is other [m]: passed
					checks/one.js > has the script's variable: passed
					checks/one.js > slow: skipped
					checks/one.js > is retried: passed, body check checks/one.js:4
					checks/one.js > is repeated: failed, body check checks/one.js:5
					checks/one.js > is to fail: passed`)
			})
		})
	}
}

func TestATitleThatDiffersInEachProcessKeepsItsFirstNameInAnyOrder(t *testing.T) {
	jstest.WithModules(t, enginetest.NodeRunners, `-- package.json --
{"scripts": {"test": "vitest run --globals"}}
-- a.test.js --
for (const n of [1, 2, 3]) it("draws " + Math.random(), () => expect(n).not.toBe(2));
`, func(p jstest.Project) {
		name := p.Run(runner.Selection{}).Culprits()[0]
		p.Expect(runner.Selection{Only: []string{name}, Seed: 2}, name+": failed, body check a.test.js:1")
	})
}
