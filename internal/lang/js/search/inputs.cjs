// The cases of one job: those that it starts from, and new ones made from those that have found something.
const path = require("node:path");
const { declarationOf } = require("./compile.cjs");
const { membersOf } = require("./observe.cjs");
const { fits, optionFor, shapeAt } = require("./shapes.cjs");
const { signatureOf } = require("./signature.cjs");
const { isIdentifier, nameOf } = require("./syntax.cjs");
const { arrayTerm, isWhole, needsOf, partsOf, write } = require("./terms.cjs");
const { Values, constantsIn, isReal } = require("./values.cjs");
const { make, steered, varied, withSmallNumbers } = require("./vary.cjs");

const MAX_STEPS = 14;
const TRIES_FOR_EXPORT = 12;
const ROUNDING = /^(round|floor|ceil|trunc|toFixed|is(Safe)?Integer|parse(Int|Float))$/;

const keyOf = (step) => step.declared?.node ?? write(step.callee, (term) => term.kind === "result" ? "" : undefined);
const isOpen = ({ declared }) =>
  declared?.unit.role === "product" && !/private|protected/.test(declared.node.parent.accessibility);
const isPublic = (key) => isIdentifier(key) && key[0] !== "_";

// nameOfMain returns one for a module's own function, which may have none but the module's.
function nameOfMain(fn, file) {
  const { dir, name } = path.parse(file);
  const words = (name === "index" ? path.basename(dir) : name).replace(/\W+(.)/g, (_, next) => next.toUpperCase());
  return [undefined, "exports"].includes(nameOf(fn)) ? words : nameOf(fn);
}

// named gives the members of an enum their names, which TypeScript wants.
function named(term, shape) {
  const option = term.kind === "value" || term.items ? optionFor(term, shape) : undefined;
  if (term.kind === "value") {
    const { text, file } = option?.terms?.find((own) => own.value === term.value) ?? {};
    return { ...term, text, file };
  }
  if (!option || option.kind === "exactly") return term;
  return { ...term, items: term.items.map((item, at) => named(item, shapeAt(option, term, at))) };
}

class Inputs {
  examples = new Map(); // the steps of the tests, by the key of the callee
  signatures = new Map(); // likewise
  kept = []; // each has its steps, its nearness to the change, its comparisons, and the calls that could follow it
  count = 0; // of the steps that were made here

  constructor(cases, changes, constants) {
    this.changes = changes;
    for (const step of new Set(cases.flat().filter(({ callee }) => callee))) {
      if (!this.examples.has(keyOf(step))) this.examples.set(keyOf(step), []);
      this.examples.get(keyOf(step)).push(step);
    }
    this.seeds = cases.map((steps) => steps.map((step) => (step.callee ? this.withSignature(step) : step)));
    const nodes = changes.flatMap((change) => change.nodes);
    const given = cases.flat().flatMap(({ args }) => partsOf(args)).flatMap((term) => term.keys ?? term.value);
    const inFiles = changes.flatMap(({ real }) => constantsIn(real.nodes));
    const pools = [constantsIn(nodes), [...inFiles, ...constants], given];
    const seed = changes.map(({ changed }) => changed.text).join();
    this.values = new Values(seed, pools, nodes.some(({ name, operator }) => ROUNDING.test(name) || operator === "/"));
  }

  withSignature(step) {
    const key = keyOf(step);
    if (!this.signatures.has(key)) this.signatures.set(key, signatureOf(step.declared, this.modelsFor(step)));
    return { ...step, signature: this.signatures.get(key) };
  }

  // examplesOf returns the steps in which tests call what a step calls.
  examplesOf = (step) => this.examples.get(keyOf(step)) ?? [];

  // modelsFor returns the tests' calls of what a step calls. An untyped function that has none borrows the arguments
  // of those in its file that have all of its parameters, by name.
  modelsFor(step) {
    const namesOf = ({ node }) => node.params?.map((param) => (param.left ?? param).name) ?? [];
    const own = this.examplesOf(step);
    const names = own.length || !step.declared || step.declared.unit.isTyped ? [] : namesOf(step.declared);
    if (!names.length || names.includes(undefined)) return own;
    const isSibling = ([{ declared }]) => declared?.unit === step.declared.unit;
    return [...this.examples.values()].filter(isSibling).flat().flatMap((other) => {
      const items = names.map((name) => other.args.items[namesOf(other.declared).indexOf(name)]);
      return items.includes(undefined) || needsOf({ args: arrayTerm(items) }).length ? [] : { args: arrayTerm(items) };
    });
  }

  // newStep returns a call with arguments that a test has given or that are made up, or nothing.
  newStep({ callee, declared }) {
    const isNew = /^Class/.test(declared.node.type);
    const step = this.withSignature({ id: `made ${this.count++}`, callee, declared, isNew });
    const given = this.values.oneIn(2) && this.values.pick(this.modelsFor(step));
    const args = given?.args ?? make(step.signature, this.values);
    return args && { ...step, args };
  }

  // directCalls returns cases for the functions and classes that a file exports, and that no test calls.
  directCalls(file, exports) {
    const callees = [["*", exports], ...Object.entries(Object(exports))].flatMap(([key, value]) => {
      const declared = declarationOf(value);
      const text = key === "*" || key === "default" ? declared && nameOfMain(declared.node, file) : key;
      if (!declared || !isPublic(text ?? "") || this.examples.has(declared.node)) return [];
      const callee = { kind: "name", file, key, text };
      return [{ callee, declared }, ...this.callsOn(value, callee).filter((call) => call.callee !== callee)];
    });
    const cases = callees.flatMap((call) => Array.from({ length: TRIES_FOR_EXPORT }, () => [this.newStep(call)]));
    return cases.filter(([step]) => step);
  }

  // callsOn returns the calls that a caller can make with a value, each as its callee and its declaration.
  callsOn(value, of) {
    if (Object(value) !== value || Array.isArray(value)) return [];
    const own = Object.entries(Object.getOwnPropertyDescriptors(value)).filter(([key]) => isPublic(key));
    const { methods, hidden } = membersOf(typeof value === "function" ? {} : value);
    const members = [...own.map(([key, { value: fn }]) => [key, fn]), ...methods.map((key) => [key, value[key]])];
    const calls = members.flatMap(([key, fn]) => (hidden.includes(key) ? [] : [[{ kind: "member", of, key }, fn]]));
    return [[of, value], ...calls].map(([callee, fn]) => ({ callee, declared: declarationOf(fn) })).filter(isOpen);
  }

  // callsWithin returns those too that a caller can make with its properties. It runs getters.
  callsWithin(value, of) {
    const keys = Object(value) === value ? Object.keys(value).filter(isPublic).slice(0, 20) : [];
    const inner = keys.flatMap((key) => this.callsOn(value[key], { kind: "member", of, key }));
    return [...this.callsOn(value, of), ...inner];
  }

  keep(steps, nearness, outcomes) {
    const calls = [...outcomes[0].results].flatMap(([id, value]) => this.callsOn(value, { kind: "result", id }));
    const pairs = outcomes.flatMap(({ trace }) => trace.pairs).filter(({ left, right }) => [left, right].every(isReal));
    this.kept.push({ steps, nearness, pairs: pairs, calls });
  }

  // next returns a new case, or nothing. It favours those that came nearest.
  next() {
    const { values } = this;
    const best = Math.max(...this.kept.map(({ nearness }) => nearness));
    const least = values.oneIn(4) ? values.below(best + 1) : best;
    const { steps, pairs, calls } = values.pick(this.kept.filter(({ nearness }) => nearness >= least));
    let made = steps;
    if (calls.length && steps.length < MAX_STEPS && values.oneIn(3)) {
      const step = this.newStep(values.pick(calls));
      made = step && [...steps, step];
    } else if (steps.length > 1 && steps.length < MAX_STEPS && values.oneIn(6)) {
      const at = 1 + values.below(steps.length);
      const repeated = values.oneIn(2) ? [{ ...values.pick(steps), id: `made ${this.count++}` }] : [];
      made = [...steps.slice(0, at), ...repeated, ...steps.slice(repeated.length ? at : at + 1)];
    } else if (pairs.length && values.oneIn(3)) {
      const wanted = values.below(3);
      const near = pairs.filter(({ probe }) => this.changes.some((change) => change.nearnessOf(probe) >= wanted));
      made = steered(steps, values.pick(near.length ? near : pairs), values);
    } else made = values.oneIn(12) ? withSmallNumbers(steps, values) : varied(steps, values);
    while (made && values.oneIn(3)) made = varied(made, values) ?? made;
    return made;
  }
}

// isAllowed reports whether a caller could make a case's calls.
function isAllowed(steps) {
  const fitsSignature = ({ args, signature }) => args.kind === "array" && (!signature || fits(args, signature));
  return isWhole(steps) && steps.every(fitsSignature);
}

function withNames(steps) {
  return steps.map((step) => (step.callee ? { ...step, args: named(step.args, step.signature) } : step));
}

module.exports = { Inputs, isAllowed, withNames };
