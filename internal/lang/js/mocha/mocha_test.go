package mocha_test

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/js/jstest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

const plain = "-- package.json --\n" + `{"scripts": {"test": "mocha"}}` + "\n"

var all runner.Selection

func TestItIsFoundWithItsTestFiles(t *testing.T) {
	e := &engine.Engine{Layout: enginetest.Layout(`
-- script/package.json --
{"scripts": {"test": "npm run unit", "unit": "c8 mocha"}, "devDependencies": {"jest": "1"}}
-- script/test/.mocharc.yml --
-- script/test/fare.js --
describe(Fare.name, () => {});
-- script/test/helper.js --
exports.test = (x) => /a/.test(x);
-- script/test/fixtures/sample.js --
it("is data", () => {});
-- script/src/fareSpec.js --
it("is beside its code", () => {});
-- script/src/latest.js --
describe("an option");
-- settings/package.json --
{}
-- settings/.mocharc.json --
-- settings/spec/fare.js --
(() => {
  suite("fares", () => {});
})();
-- installed/package.json --
{"devDependencies": {"mocha": "1"}}
-- installed/fare.test.js --
-- other/package.json --
{"scripts": {"test": "jest"}, "devDependencies": {"eslint-plugin-mocha": "1"}}
-- other/test/shared.js --
describe("fares", () => {});
`)}
	want := map[string]string{
		"script/test/fare.js": "mocha script", "script/src/fareSpec.js": "mocha script",
		"settings/spec/fare.js": "mocha settings", "installed/fare.test.js": "mocha installed",
	}
	for _, file := range e.Layout.Files {
		got := ""
		if name, dir := e.RunnerOf(t.Context(), file); e.Layout.IsTest(file) {
			got = name + " " + dir
		}
		if got != want[file] {
			t.Errorf("%s: got %q, want %q", file, got, want[file])
		}
	}
}

func TestEachOutcomeIsTold(t *testing.T) {
	jstest.With(t, plain+`-- lib.js --
exports.crash = () => null.length;
-- test/a.js --
const assert = require("node:assert");
const lib = require("../lib");
it("checks", () => assert.equal(1, 2));
it("crashes", () => lib.crash());
it("misses", () => lib.absent());
it("twice", () => {});
it("twice", function () { this.skip(); });
it("pending");
it("times out", function (done) { this.timeout(5); });
let tries = 0;
it("is retried", function () { this.retries(1); assert(tries++); });
it("throws later", (done) => { setTimeout(() => lib.crash()); });
it("rejects", () => Promise.reject(new Error("no")));
it("exits", () => process.exit(0));
it("goes on", () => {});
-- test/b.mjs --
import assert from "node:assert";
describe("all", () => {
  before(() => assert(false));
  it("a", () => {});
  describe("inner", () => it("b", () => {}));
});
describe("each", () => {
  let n = 0;
  beforeEach(() => assert(++n !== 2));
  for (const title of ["a", "b", "c"]) it(title, () => {});
});
describe("after each", () => {
  afterEach(() => assert(false));
  it("a", () => {});
  it("b", () => {});
});
`, func(p jstest.Project) {
		p.Expect(all, `
			test/a.js > checks: failed, body check test/a.js:3
			test/a.js > crashes: failed, body crash lib.js:1
			test/a.js > misses: failed, body missing test/a.js:5
			test/a.js > twice: passed
			test/a.js > twice #2: skipped
			test/a.js > pending: skipped
			test/a.js > times out: failed, body hang test/a.js:9
			test/a.js > is retried: passed, body check test/a.js:11
			test/a.js > throws later: failed, body crash lib.js:1
			test/a.js > rejects: failed, body crash test/a.js:13
			test/a.js > exits: failed, body crash
			test/a.js > goes on: passed
			test/b.mjs > all > a: failed, setup check test/b.mjs:3
			test/b.mjs > all > inner > b: failed, setup check test/b.mjs:3
			test/b.mjs > each > a: passed
			test/b.mjs > each > b: failed, setup check test/b.mjs:9
			test/b.mjs > each > c: passed
			test/b.mjs > after each > a: failed, teardown check test/b.mjs:13
			test/b.mjs > after each > b: failed, teardown check test/b.mjs:13`)
		p.Expect(runner.Selection{Only: []string{"test/a.js > twice #2"}}, "test/a.js > twice #2: skipped")
	})
}

func TestAFailureOutsideTheTestsIsAFault(t *testing.T) {
	jstest.With(t, plain+`-- broken.js --

let = = 1;
-- test/a.js --
it("is declared first", () => {});
require("../broken");
-- test/b.js --
describe("b", () => {
  it("passes", () => {});
  after(() => { throw new Error("late"); });
});
-- test/c.js --
it("leaves a timer", () => { setTimeout(() => null.length, 500); });
-- test/empty.test.js --
`, func(p jstest.Project) {
		p.Expect(runner.Selection{Files: []string{"test/a.js", "test/b.js"}}, `
			test/b.js > b > passes: passed
			fault test/a.js, import crash broken.js:2
			fault test/b.js, teardown crash test/b.js:3`)
		p.Expect(runner.Selection{Files: []string{"test/c.js"}}, `
			test/c.js > leaves a timer: passed
			fault, teardown crash`)
		p.Expect(runner.Selection{Files: []string{"test/empty.test.js"}}, "")
	})
}

func TestEveryFileIsLoadedAsTheScriptSays(t *testing.T) {
	jstest.With(t, `-- package.json --
{"scripts": {"test": "cross-env MODE='a b' nyc mocha -r ./first.js -u tdd -b -p -g slow -i unit/*.js && mocha -u tdd e2e"}}
-- .mocharc.json --
{"spec": "spec", "recursive": true, "node-option": ["expose-gc"]}
-- first.js --
globalThis.seen = [process.env.MODE, typeof gc];
-- unit/hooks.js --
setup(() => seen.push("root hook"));
-- unit/index.js --
require("../test/inner/a.js");
-- test/inner/a.js --
test("fails first", () => { throw new Error("first"); });
test("is slow", () => {});
-- e2e/c.js --
test("is the second command's", () => {});
-- test/unlisted.js --
test("is not taken", () => {});
-- spec/deep/b.js --
test("sees all", () => require("node:assert").deepEqual(seen.slice(0, 3), ["a b", "function", "root hook"]));
`, func(p jstest.Project) {
		p.Expect(all, `
			test/inner/a.js > fails first: failed, body crash test/inner/a.js:1
			spec/deep/b.js > sees all: passed`)
		p.Expect(runner.Selection{Files: []string{"spec/deep/b.js"}}, "spec/deep/b.js > sees all: passed")
		enginetest.Same(t, p.Files(),
			"mocha in .: spec/deep/b.js test/inner/a.js\nmocha in . (command 2): e2e/c.js spec/deep/b.js")
		p.Suite = 1
		p.Expect(all, `
			e2e/c.js > is the second command's: passed
			spec/deep/b.js > sees all [command 2]: failed, body missing spec/deep/b.js:1`)
	})
}

func TestOnlyKeepsTheTestsOfOtherFilesFromRunning(t *testing.T) {
	jstest.With(t, plain+"-- test/a.js --\nit.only('a', () => {});\n-- test/b.js --\nit('b', () => {});",
		func(p jstest.Project) {
			p.Expect(all, "test/a.js > a: passed\ntest/b.js > b: skipped")
			p.Expect(runner.Selection{Files: []string{"test/b.js"}}, "test/b.js > b: skipped")
		})
}

func TestASeedShufflesTheTests(t *testing.T) {
	jstest.With(t, plain+`-- test/a.js --
for (const group of "abc") describe(group, () => { for (const title of "xyz") it(title, () => {}); });
`, jstest.Project.ExpectShuffles)
}

func TestARunEndsThoughItLeavesOutTheHookThatCleansUp(t *testing.T) {
	jstest.With(t, plain+`-- test/a.js --
const timer = setInterval(() => {}, 1000);
it("a", () => {});
describe("b", () => {
  it("b", () => {});
  after(() => clearInterval(timer));
});
`, func(p jstest.Project) {
		p.Expect(runner.Selection{Only: []string{"test/a.js > a"}}, "test/a.js > a: passed")
	})
}

func TestADryRunPassesNoTest(t *testing.T) {
	jstest.With(t, `-- package.json --
{"scripts": {"test": "mocha --dry-run"}}
-- test/a.js --
it("a", () => {});
`, func(p jstest.Project) { p.Expect(all, "test/a.js > a: skipped") })
}

func TestAScriptMakesASuiteThoughNoTestFileIsRecognised(t *testing.T) {
	jstest.With(t, `-- package.json --
{"scripts": {"test": "mocha --ui exports"}}
-- test/a.js --
exports.a = () => {};
`, func(p jstest.Project) { p.Expect(all, "test/a.js > a: passed") })
}

func TestTheTestsGetTheVariablesOfNpm(t *testing.T) {
	t.Setenv("npm_package_config_stale", "1")
	jstest.With(t, `-- package.json --
{"name": "x", "version": "1.2.3", "config": {"db": {"port": 5}, "off": false, "list": ["a"]},
 "scripts": {"test": "npm run unit", "unit": "mocha"}}
-- .npmrc --
node-options = "--throw-deprecation"
-- test/a.js --
const { deepStrictEqual: same } = require("node:assert");
const { env } = process;
it("a", () => {
  same([env.npm_package_name, env.npm_package_version, env.npm_lifecycle_event], ["x", "1.2.3", "unit"]);
  same([env.npm_package_config_db_port, env.npm_package_config_off, env.npm_package_config_list_0], ["5", "", "a"]);
  same([env.INIT_CWD, env.npm_package_json], [process.cwd(), require.resolve("../package.json")]);
  same([env.npm_package_config_stale, process.throwDeprecation], [undefined, true]);
});
`, func(p jstest.Project) { p.Expect(all, "test/a.js > a: passed") })
}
