package nodetest_test

import (
	"testing"

	"github.com/plumbline-dev/plumbline/internal/engine"
	"github.com/plumbline-dev/plumbline/internal/engine/enginetest"
	"github.com/plumbline-dev/plumbline/internal/lang/js/jstest"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
)

const (
	plain = "-- package.json --\n" + `{"scripts": {"test": "node --test"}}` + "\n"
	// head takes no line of its own.
	head = `const { after, afterEach, before, beforeEach, describe, it, test } = require("node:test"), ` +
		`assert = require("node:assert"); `
)

var all runner.Selection

func TestItIsFoundWithItsTestFiles(t *testing.T) {
	e := &engine.Engine{Layout: enginetest.Layout(`
-- script/package.json --
{"scripts": {"test": "c8 tsx --test"}, "devDependencies": {"mocha": "1"}}
-- script/test/fare.ts --
test("fares", () => {});
-- script/test/helper.ts --
import { mock } from "node:test";
-- imports/package.json --
{"scripts": {"test": "node build.js"}}
-- imports/test-fare.js --
import test from "node:test";
await test("fares", () => {});
-- imports/src/kit.js --
export { test } from "node:test";
-- imports/src/fare.test.js --
import { test } from "./kit.js";
-- other/package.json --
{"scripts": {"test": "node node_modules/ava/cli.js"}}
-- other/fare.test.js --
`)}
	want := map[string]string{
		"script/test/fare.ts": "node script", "imports/test-fare.js": "node imports",
		"imports/src/fare.test.js": "node imports", "other/fare.test.js": " .",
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
`+head+`const lib = require("../lib");
test("checks", () => assert.equal(1, 2));
test("crashes", () => lib.crash());
test("misses", () => lib.absent());
test("twice", () => {});
test("twice", (t) => t.skip());
test("todo", { todo: true }, () => assert(false));
test("times out", { timeout: 5 }, () => new Promise((done) => setTimeout(done, 100)));
test("has parts", async (t) => {
  await t.test("good", () => {});
  await t.test("bad", () => assert(false));
});
test("throws later", (t, done) => { setTimeout(() => lib.crash()); });
test("exits", () => process.exit(0));
test("goes on", () => {});
-- test/b.mjs --
import { afterEach, before, beforeEach, describe, it } from "node:test"; import assert from "node:assert";
describe("all", () => {
  before(() => assert(false));
  it("a", () => {});
  describe("inner", () => { it("b", () => {}); });
});
describe("each", () => {
  let n = 0;
  beforeEach(() => assert(++n !== 2));
  for (const title of ["a", "b", "c"]) it(title, () => {});
});
describe("after each", () => {
  afterEach(() => assert(false));
  it("a", () => {});
});
describe("together", { concurrency: true }, () => {
  it("a", () => new Promise((done) => setTimeout(done, 20)));
  it("b", () => assert(false));
});
describe.skip("skipped", () => it("a", () => {}));
`, func(p jstest.Project) {
		p.Expect(all, `
			test/a.js > checks: failed, body check test/a.js:2
			test/a.js > crashes: failed, body crash lib.js:1
			test/a.js > misses: failed, body missing test/a.js:4
			test/a.js > twice: passed
			test/a.js > twice #2: skipped
			test/a.js > todo: skipped
			test/a.js > times out: failed, body hang test/a.js:8
			test/a.js > has parts: failed, body check test/a.js:11
			test/a.js > throws later: failed, body crash lib.js:1
			test/a.js > exits: failed, body crash
			test/a.js > goes on: passed
			test/b.mjs > all > a: failed, setup check test/b.mjs:3
			test/b.mjs > all > inner > b: failed, setup check test/b.mjs:3
			test/b.mjs > each > a: passed
			test/b.mjs > each > b: failed, setup check test/b.mjs:9
			test/b.mjs > each > c: passed
			test/b.mjs > after each > a: failed, teardown check test/b.mjs:13
			test/b.mjs > together > a: passed
			test/b.mjs > together > b: failed, body check test/b.mjs:18`)
		p.Expect(runner.Selection{Only: []string{"test/a.js > todo", "test/b.mjs > each > b"}}, `
			test/a.js > todo: skipped
			test/b.mjs > each > b: passed`)
	})
}

func TestAFailureOutsideTheTestsIsAFault(t *testing.T) {
	jstest.With(t, plain+`-- broken.js --

let = = 1;
-- test/a.js --
`+head+`require("../broken");
test("is never declared", () => {});
-- test/b.js --
`+head+`describe("b", () => {
  it("passes", () => {});
  after(() => { throw new Error("late"); });
});
process.exitCode = 1; // Node 22 does not fail for a suite's own error
-- test/c.js --
`+head+`
test("leaves a rejection", () => { setTimeout(() => Promise.reject(new Error("stray")), 50); });
-- test/d.js --
`+head+`
test("sets the code", () => { process.on("exit", () => (process.exitCode = 3)); });
-- test/e.js --
`+head+`describe("e", () => {
  absent();
  it("is never declared", () => {});
});
process.exitCode = 1;
-- test/empty.js --
-- test/script.js --
require("node:assert").equal(1, 2);
`, func(p jstest.Project) {
		p.Expect(all, `
			fault test/a.js, import crash broken.js:2
			test/b.js > b > passes: passed
			fault test/b.js, teardown crash test/b.js:3
			test/c.js > leaves a rejection: passed
			fault test/c.js, teardown crash test/c.js:2
			test/d.js > sets the code: passed
			fault test/d.js, teardown crash
			fault test/e.js, import missing test/e.js:2
			test/empty.js > (the file): passed
			test/script.js > (the file): failed, body check test/script.js:1
			fault test/script.js, import check test/script.js:1`)
	})
}

func TestTheScriptChoosesTheFilesAndTheFlags(t *testing.T) {
	const script = "MODE=a tsx --test --test-reporter junit --test-reporter-destination=no/a -r ./first.js unit/*.ts"
	jstest.With(t, "-- package.json --\n"+`{"scripts": {"test": "`+script+`"}}`+`
-- first.js --
globalThis.seen = process.env.MODE;
-- unit/a.test.ts --
import { test } from "node:test"; import assert from "node:assert";
type Mode = string;

test("sees all", () => assert.equal(globalThis.seen as Mode, "a"));
test("fails", () => assert.equal(1, 2));
-- test/unlisted.js --
`+head+`
test("is not taken", () => {});
`, func(p jstest.Project) {
		p.Expect(all, `
			unit/a.test.ts > sees all: passed
			unit/a.test.ts > fails: failed, body check unit/a.test.ts:5`)
		p.Expect(runner.Selection{Files: []string{"test/unlisted.js"}}, "")
		enginetest.Same(t, p.NotChecked(), "")
	})
}

func TestASeedShufflesTheTests(t *testing.T) {
	jstest.With(t, plain+"-- test/a.js --\n"+head+`
test("first", () => {});
for (const group of "abc") describe(group, () => { for (const title of "xyz") it(title, () => {}); });
`, jstest.Project.ExpectShuffles)
}

func TestARunEndsThoughItLeavesOutTheTestThatCleansUp(t *testing.T) {
	jstest.With(t, plain+"-- test/a.js --\n"+head+`
const timer = setInterval(() => {}, 1000);
test("a", () => {});
test("b", () => assert(false));
test("c", () => clearInterval(timer));
`, func(p jstest.Project) {
		p.Expect(runner.Selection{Only: []string{"test/a.js > a"}}, "test/a.js > a: passed")
		p.Expect(runner.Selection{Only: []string{"test/a.js > b"}}, "test/a.js > b: failed, body check test/a.js:4")
	})
}

// Before Node 24 the runner cancels the rest of the file. From then on it waits for good.
func TestAPromiseThatIsNeverSettledFailsOnlyItsOwnTest(t *testing.T) {
	jstest.With(t, plain+"-- test/a.js --\n"+head+`
test("waits", () => new Promise(() => {}));
test("goes on", () => {});
`, func(p jstest.Project) {
		tests := p.Run(all).Tests
		enginetest.Same(t, len(tests), 2)
		enginetest.Same(t, tests[0].Failures[0].Kind, runner.Hang)
		enginetest.Same(t, tests[1].Status, runner.Passed)
	})
}

func TestAProgramThatCallsRunChoosesTheTests(t *testing.T) {
	jstest.With(t, "-- package.json --\n"+`{"scripts": {"test": "node start.js"}}
-- start.js --
const { run } = require("node:test");
run({ files: ["a.test.js"] }).on("test:fail", () => (process.exitCode = 1)).resume();
-- a.test.js --
require("node:test")("is named", () => {});
-- b.test.js --
require("node:test")("is not named", () => {});
`, func(p jstest.Project) {
		p.Expect(all, "a.test.js > is named: passed")
		enginetest.Same(t, p.NotChecked(), "")
	})
}
