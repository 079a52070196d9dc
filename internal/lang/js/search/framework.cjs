// Stands in for vitest, jest, mocha and node:test while a test file is replayed for the calls that it makes.
// It knows how tests are declared. Whatever else a test asks of its runner is absorbed.
const assert = require("node:assert");
const { settle } = require("./outside.cjs");
const { isPlain } = require("./terms.cjs");

// absorbing returns a value that can be called, and that has every property: those of known, and else itself.
function absorbing(known = {}, call = () => absorbed) {
  const unknown = (key) => (key === "then" || typeof key === "symbol" ? undefined : absorbed);
  const get = (_, key) => (key in known ? known[key] : unknown(key));
  return new Proxy(function () {}, { get, apply: (_, __, args) => call(...args), construct: () => absorbed });
}
const absorbed = absorbing();

// agrees compares as far as what is expected is plain data.
function agrees(actual, expected, depth = 0) {
  if (actual === absorbed || depth > 4) return true;
  if (Object(expected) !== expected) return actual === expected || Object.is(actual, expected);
  if (!Array.isArray(expected) && !isPlain(expected)) return true;
  return Object.keys(expected).every((key) => agrees(actual?.[key], expected[key], depth + 1));
}

class Framework {
  tests = []; // each has its function and its group
  group = { before: [], beforeEach: [], afterEach: [], after: [] };
  self = { timeout() {}, slow() {}, retries() {} }; // mocha's "this"
  spies = new WeakSet(); // the mock functions that do nothing
  // pretends is set once a test has asked for a mock, so that its results here may not be those that it expects.
  pretends = false;

  constructor() {
    const test = this.declarer((run) => this.tests.push({ run, group: this.group }));
    const describe = this.declarer(this.nest);
    const hook = (kind) => (...args) => void this.group[kind].push(args.find((arg) => typeof arg === "function"));
    const fn = (action) => {
      if (action) return action;
      const spy = absorbing({}, () => undefined);
      this.spies.add(spy);
      return spy;
    };
    const mocks = new Proxy(absorbed, { get: (_, key) => (key === "fn" ? fn : ((this.pretends = true), absorbed)) });
    const subtest = (...args) => args.at(-1)(this.context);
    this.context = absorbing({ assert, expect: this.expect, mock: mocks, test: subtest });
    this.globals = {
      ...{ test, it: test, specify: test, describe, suite: describe, context: describe, xit: absorbed },
      ...{ before: hook("before"), beforeAll: hook("before"), beforeEach: hook("beforeEach") },
      ...{ after: hook("after"), afterAll: hook("after"), afterEach: hook("afterEach") },
      ...{ expect: this.expect, expectTypeOf: absorbed, vi: mocks, jest: mocks },
    };
    const known = { ...this.globals, mock: mocks, assert: absorbing({ ...assert }), __esModule: true };
    const api = absorbing(Object.assign(known, { only: test }), test);
    known.default = api;
    this.modules = { __proto__: null, vitest: api, "@jest/globals": api, "node:test": api, mocha: api };
  }

  expect = absorbing({}, (actual) => {
    const equal = (expected) => void assert.ok(agrees(actual, expected));
    const call = () => {
      try {
        if (typeof actual === "function") actual();
      } catch {} // as the test expects
    };
    const throws = { toThrow: call, toThrowError: call, toThrowErrorMatchingInlineSnapshot: call, throw: call };
    const negated = absorbing(throws);
    return absorbing({ toBe: equal, toEqual: equal, toStrictEqual: equal, ...throws, not: negated, to: negated });
  });

  // declarer returns a function like "it", with its variants.
  declarer(add) {
    const bodyIn = (args) => args.find((arg) => typeof arg === "function");
    const declare = (...args) => void (bodyIn(args) && add(bodyIn(args)));
    const table = (spreads) => (rows, ...cells) => (...args) => {
      for (const row of rowsOf(rows, cells)) add(() => bodyIn(args)(...(spreads && Array.isArray(row) ? row : [row])));
    };
    const known = { each: table(true), for: table(false) };
    const self = absorbing(known, declare);
    const runIf = (wanted) => (wanted ? self : absorbed);
    Object.assign(known, { only: self, concurrent: self, sequential: self, runIf, skipIf: (skips) => runIf(!skips) });
    return self;
  }

  nest = (body) => {
    const parent = this.group;
    this.group = { parent, before: [], beforeEach: [], afterEach: [], after: [] };
    try {
      Promise.resolve(body.call(absorbed, this.context)).catch(() => {});
    } catch {} // the tests that it has declared so far are of use
    this.group = parent;
  };

  // run runs one test with its hooks, and returns its first error.
  async run({ run, group }) {
    const groups = [];
    for (let outer = group; outer; outer = outer.parent) groups.unshift(outer);
    const first = groups.flatMap((each) => each.before.splice(0));
    const [before, after] = ["beforeEach", "afterEach"].map((kind) => groups.flatMap((each) => each[kind]));
    const errors = [];
    for (const action of [...first, ...before, run, ...after.reverse()]) {
      errors.push((await settle((async () => action.call(this.self, this.context))())).error);
    }
    return errors.find(Boolean);
  }
}

// rowsOf returns those of a list, or of a table in a template.
function rowsOf(rows, cells) {
  if (!rows.raw) return rows;
  const names = rows[0].split("|").map((name) => name.trim());
  const row = (_, at) => Object.fromEntries(names.map((name, column) => [name, cells[at * names.length + column]]));
  return Array.from({ length: cells.length / names.length }, row);
}

module.exports = { Framework };
