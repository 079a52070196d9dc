package jest_test

import (
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/js/jstest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

const project = `-- package.json --
{"type": "module", "scripts": {"test":
 "NODE_OPTIONS=--experimental-vm-modules dotenv -e x -- jest --watchAll -w 2 -b --ci --coverage -t '^(?!slow)' checks"}}
-- jest.config.js --
const unit = (UNIT, file) => ({ displayName: UNIT, testMatch: ["**/" + file], globals: { UNIT }, transform: {} });
export default {
  projects: [{ ...unit("m", "{checks,e2e}/*.js"), testEnvironment: "./env.cjs" }, unit("ft", "both.js")],
  testSequencer: "./order.cjs",
  globalSetup: "./setup.cjs",
  coverageThreshold: { global: { lines: 101 } },
};
-- setup.cjs --
module.exports = () => { process.env.READY = "yes"; };
-- order.cjs --
module.exports = class { sort(tests) { return tests.filter(({ path }) => !path.includes("dropped")); } };
-- env.cjs --
module.exports = class extends require("jest-environment-node").TestEnvironment {
  async handleTestEvent({ name, test }) {
    if (name === "test_done" && test.name === "is forgiven") test.errors = [];
  }
};
-- e2e/a.js --
-- other.test.js --
-- checks/dropped.js --
-- checks/both.js --
it("is metric", () => expect(UNIT).toBe("m"));
-- checks/one.js --
import { jest } from "@jest/globals";
jest.retryTimes(1);
let tries = 0;
it("is retried", () => expect(tries++).toBe(1));
it("fails twice", () => expect(1).toBe(2));
it("has its variables", () => expect([process.env.MODE, process.env.READY]).toEqual(["a 'b", "yes"]));
it("slow", () => expect(1).toBe(2));
it.failing("is to fail", () => expect(1).toBe(2));
it.concurrent("overlaps", async () => {});
it("is forgiven", () => expect(1).toBe(2));
`

func TestEachVersionRunsWhatItsScriptWould(t *testing.T) {
	jstest.OnPath(t, "dotenv", `shift 3; echo loading; MODE="a 'b" "$@"`)
	for version, modules := range map[string]func() (string, error){
		"29": enginetest.OlderRunners, "30": enginetest.NodeRunners,
	} {
		t.Run(version, func(t *testing.T) {
			jstest.WithModules(t, modules, project, func(p jstest.Project) {
				enginetest.Same(t, p.Files(), "jest in .: checks/both.js checks/one.js")
				p.Expect(runner.Selection{}, `
					checks/both.js > is metric [m]: passed
					checks/both.js > is metric [ft]: failed, body check checks/both.js:1
					checks/one.js > is retried: passed, body check checks/one.js:4
					checks/one.js > fails twice: failed, body check checks/one.js:5, body check checks/one.js:5
					checks/one.js > has its variables: passed
					checks/one.js > slow: skipped
					checks/one.js > is to fail: passed
					checks/one.js > overlaps: passed
					checks/one.js > is forgiven: passed, body check checks/one.js:10`)
			})
		})
	}
}

func TestAnotherRunnerIsHeardAndAFaultOfTheHookIsAnError(t *testing.T) {
	jstest.WithModules(t, enginetest.NodeRunners, `-- package.json --
{"scripts": {"test": "jest"}, "jest": {"runner": "./runner.js"}}
-- runner.js --
module.exports = class {
  async runTests(tests, _, start, end) {
    for (const test of tests) {
      const result = require("@jest/test-result").createEmptyTestResult();
      const ancestorTitles = test.path.includes("odd") ? 5 : ["a"];
      await end(test, { ...result, testResults: [{ ancestorTitles, title: "b", status: "passed" }] });
    }
  }
};
-- a.test.js --
-- odd.test.js --
`, func(p jstest.Project) {
		p.Expect(runner.Selection{Files: []string{"a.test.js"}}, "a.test.js > a > b: passed")
		_, err := p.Try(runner.Selection{Files: []string{"odd.test.js"}})
		if err == nil || !strings.Contains(err.Error(), "TypeError") {
			t.Errorf("got %v, want the hook's error", err)
		}
	})
}
