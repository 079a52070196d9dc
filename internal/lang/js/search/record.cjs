// Replays a test file, and keeps the calls that it makes into the product as cases: each call, after the earlier ones
// that made or used the objects in it.
const { declarationOf } = require("./compile.cjs");
const { Framework } = require("./framework.cjs");
const { duringAsync, install, setEpoch } = require("./outside.cjs");
const { assignedBy, bare, declaredBy, inside, isFunction, isReference, keyOf, namesIn } = require("./syntax.cjs");
const { arrayTerm, isPlain, needsOf, termOf, textOfCase, typeOf } = require("./terms.cjs");
const { begin, now } = require("./trace.cjs");
const { World, isOwn, locate, pick } = require("./world.cjs");

const [MAX_TESTS, MAX_CASES, MAX_STEPS, MAX_CODE] = [1000, 600, 12, 200];
const [TEST_STEPS, FILE_STEPS] = [500_000, 10_000_000];
const STANDARD = /^(undefined|NaN|Infinity|Math|JSON|Object|Array|String|Number|Boolean|Promise|\w*Error|parse\w+)$/;
const HELPER = /(^|[\\/])_*(tests?|specs?|fixtures?|mocks?)_*[\\/]|[.-](test|spec)\.\w+$/;

const isObject = (value) => Object(value) === value;

// functionTerm returns the term for a function that a test has written, if it can stand by itself on one line.
function functionTerm({ node, unit }) {
  const parts = inside(node);
  const own = parts.flatMap((part) => [...declaredBy(part), ...(part.params ?? []).flatMap(namesIn)]);
  const isFree = (part) => isReference(part) && !own.includes(part.name) && !STANDARD.test(part.name);
  const text = unit.source(node).replace(/\s*\n\s*/g, " ");
  const lacksEnd = (part) => part.parent.children.at(-1) !== part && !/[;}]$/.test(unit.source(part));
  const needsLines = (part) => (part.parent.type === "BlockStatement" ? lacksEnd(part) : /\n/.test(part.value?.raw));
  const isOdd = (part) => isFree(part) || needsLines(part) || part.type === "ThisExpression";
  const isMethod = node.parent.method || /^[gs]et$/.test(node.parent.kind);
  if (!isFunction(node) || isMethod || text.length > MAX_CODE || text.includes("//") || parts.some(isOdd)) return;
  return { kind: "code", text };
}

// givesNothing reports whether a function is there only for what it does, as a test's listener is.
function givesNothing({ node }) {
  if (!isFunction(node) || node.async) return false;
  if (node.body.type !== "BlockStatement") return /^(push|add)$/.test(bare(node.body).callee?.property?.name);
  return !inside(node).some((part) => /^(Return|Throw)Statement$/.test(part.type) && part.argument);
}

// bindingsOf returns the names that a test file has for other modules, as [source, local name, key].
function bindingsOf(unit) {
  const imported = unit.imports.flatMap(({ source, names }) => [[source], ...names.map((name) => [source, ...name])]);
  const required = unit.nodes.flatMap(assignedBy).flatMap(({ id, init }) => {
    const value = bare(bare(init)?.type === "AwaitExpression" ? bare(init).argument : init);
    const call = value?.object ?? value;
    const source = (call?.callee?.name === "require" ? call.arguments[0] : call?.source)?.value;
    if (typeof source !== "string") return [];
    if (id.name) return [[source, id.name, value.property ? keyOf(value.property) : "*"]];
    return (id.properties ?? []).filter(({ key }) => key && call === value).map(({ key }) => [source, "", keyOf(key)]);
  });
  return [...imported, ...required];
}

// A Replay is of one test file. The file's code calls its methods call, method and construct.
class Replay {
  framework = new Framework();
  globals = this.framework.globals;
  standIns = this.framework.modules;
  origins = new WeakMap(); // the terms of the objects and functions that have come from the product
  given = new WeakSet(); // the test's own data, which a result may hold too
  steps = [];
  histories = new Map(); // by the id of a step: those that have made or used its result
  cases = new Map();
  entries = new Set(); // the product's files that it imports
  depth = 0; // of calls into the product

  constructor(root, file) {
    this.isTest = (other) => other === file || HELPER.test(other.slice(root.length));
    this.prefix = `${file} `;
  }

  // imported takes note of the exports that a file can name.
  imported(unit, world) {
    for (const [source, local, key] of bindingsOf(unit)) {
      const file = this.standIns[source] ? undefined : locate(source, unit.file);
      if (!isOwn(file) || this.isTest(file) || file.endsWith(".json") || world.load(file).failed) continue;
      this.entries.add(file);
      if (key === undefined) continue;
      const text = key === "*" || key === "default" ? local : key;
      this.know(pick(world.exportsOf(file), key), { kind: "name", file, key, text }, true);
    }
  }

  // know takes note of where a value and its parts have come from.
  know(value, term, readsGetters = false, depth = 0) {
    if (!isObject(value) || this.given.has(value) || (depth > 0 && this.origins.has(value))) return;
    // A method that returns its own object leaves that its name.
    if (!this.origins.has(value) || (readsGetters && this.origins.get(value).kind !== "name")) {
      this.origins.set(value, term);
    }
    for (const key of depth < 2 ? Object.keys(value).slice(0, Array.isArray(value) ? 8 : 500) : []) {
      const part = readsGetters && !depth ? value[key] : Object.getOwnPropertyDescriptor(value, key).value;
      if (!/^[_#]/.test(key)) this.know(part, { kind: "member", of: term, key }, false, depth + 1);
    }
  }

  call(fn, args, isOdd) {
    return this.record({ callee: this.origins.get(fn), isOdd }, fn, args, () => fn(...args));
  }

  construct(type, args, isOdd) {
    return this.record({ callee: this.origins.get(type), isOdd, isNew: true }, type, args, () => new type(...args));
  }

  method(self, key, args, isOdd) {
    const [fn, of] = [self[key], this.origins.get(self)];
    const isOwnCode = declarationOf(fn) || !(Array.isArray(self) || typeOf(self) || isPlain(self));
    const callee = of && typeof key === "string" && isOwnCode ? { kind: "member", of, key } : undefined;
    const isSpecial = typeof self === "function" && key in Function.prototype;
    const known = isSpecial || self instanceof Promise ? undefined : (callee ?? this.origins.get(fn));
    return this.record({ callee: known, isOdd }, fn, args, () => Reflect.apply(fn, self, args));
  }

  addStep(fields) {
    const step = { id: this.prefix + this.steps.length, ...fields };
    const earlier = needsOf(step).flatMap((id) => this.histories.get(id));
    const history = [...this.steps.filter((other) => earlier.includes(other)), step];
    this.steps.push(step);
    this.histories.set(step.id, history);
    const isWanted = step.callee && history.length <= MAX_STEPS && this.cases.size < MAX_CASES;
    if (isWanted) this.cases.set(textOfCase(history), history);
    return step;
  }

  // returned makes a step a part of the history of the objects that it has used.
  returned(step, value) {
    const history = this.histories.get(step.id);
    for (const id of history.length < MAX_STEPS ? needsOf(step) : []) this.histories.set(id, history);
    this.know(value, { kind: "result", id: step.id });
  }

  originOf = (value) => {
    if (this.origins.has(value)) return this.origins.get(value);
    if (typeof value !== "function") return void this.given.add(value);
    if (globalThis[value.name] === value && STANDARD.test(value.name)) return { kind: "code", text: value.name };
    const declared = declarationOf(value);
    const closed = declared?.unit.role === "test" && functionTerm(declared);
    if (closed) return closed;
    if (!this.framework.spies.has(value) && !(declared?.unit.role === "test" && givesNothing(declared))) return;
    const spy = { kind: "spy", of: { kind: "result", id: this.addStep({ args: arrayTerm([]) }).id } };
    this.origins.set(value, spy);
    return spy;
  };

  // record makes a call. Those that a callback makes are left out, since the product chose their arguments.
  record(fields, fn, values, action) {
    const { callee } = fields;
    if (!callee || callee.kind === "spy" || this.depth > 0 || this.steps.length > 5 * MAX_CASES) return action();
    const args = termOf(values, this.originOf);
    const step = args && this.addStep({ ...fields, args, declared: declarationOf(fn) });
    this.depth++;
    try {
      const result = action();
      if (step && result instanceof Promise) result.then((value) => this.returned(step, value), () => {});
      else if (step) this.returned(step, result);
      return result;
    } finally {
      this.depth--;
    }
  }
}

// replay returns a test file's cases, the files that it imports, and those that a test has run with other results than
// it expects. The last do not work here as they do under the runner.
async function replay(root, file) {
  const recorder = new Replay(root, file);
  const { framework } = recorder;
  const distrusted = new Set();
  const globals = new Set(Reflect.ownKeys(globalThis));
  setEpoch(0);
  await duringAsync("setup", async () => {
    new World(new Map(), recorder).load(file);
    let steps = 0;
    for (const test of framework.tests.slice(0, MAX_TESTS)) {
      begin(TEST_STEPS);
      const error = await framework.run(test);
      const { stopped, probes } = now.trace;
      if (/Assertion/.test(error?.name) && !stopped && !framework.pretends) {
        for (const probe of probes) distrusted.add(probe.unit.file);
      }
      if ((steps += now.trace.steps) > FILE_STEPS) break;
    }
  });
  for (const key of Object.keys(globalThis)) if (!globals.has(key)) Reflect.deleteProperty(globalThis, key);
  for (const key in Object.prototype) delete Object.prototype[key];
  install();
  return { cases: [...recorder.cases.values()], entries: [...recorder.entries], distrusted };
}

module.exports = { replay };
