// Finds a call like those of the tests on which the real code crashes by accident, or never ends.
const { isAllowed, withNames } = require("./inputs.cjs");
const { classOf, run } = require("./observe.cjs");
const { partsOf, textOfCase } = require("./terms.cjs");
const { isSimpler, simpler } = require("./vary.cjs");
const { ENDLESS_STEPS, sourceOf } = require("./witness.cjs");

const [MAX_NUMBER, MAX_ITEMS, MAX_TEXT, SHRINKS] = [20, 20, 200, 60];

// isLike reports whether a term has the types of an example, and all of its properties.
function isLike(term, example) {
  if (term?.kind !== example.kind || typeof term.value !== typeof example.value) return false;
  if (term.keys) return example.keys.every((key, at) => isLike(term.items[term.keys.indexOf(key)], example.items[at]));
  const hasLike = (item) => example.items.some((own) => isLike(item, own));
  return term.kind === "array" ? term.items.every(hasLike) : true;
}

// isModest reports whether a term is neither missing nor large, nor a function whose error may be its own.
function isModest({ kind, value, items }) {
  if (kind === "value") return typeof value === "number" ? Math.abs(value) <= MAX_NUMBER : value != null;
  return kind !== "code" && !(items?.length > MAX_ITEMS);
}

// isOrdinary reports whether each call of a case is like one that a test makes.
function isOrdinary(steps, inputs) {
  const isLikeCall = ({ items }, { args, isOdd }) =>
    !isOdd && items.length === args.items.length && items.every((item, at) => isLike(item, args.items[at]));
  const isKnown = (step) => step.callee && inputs.examplesOf(step).some((example) => isLikeCall(step.args, example));
  const isFit = (step) => isKnown(step) && partsOf(step.args).every(isModest);
  return textOfCase(steps).length <= MAX_TEXT && steps.every(isFit);
}

// failureOf says how an outcome has failed, or gives nothing.
function failureOf({ stopped, crashed, error }) {
  if (stopped) return stopped === "endless" ? "never ends" : undefined;
  // The search's own way to load modules may be to blame for a missing name.
  return crashed && !(error instanceof ReferenceError) ? `raises ${classOf(error)}` : undefined;
}

// crashOf returns the simplest such call that fails as a case does, twice in new worlds; or nothing.
async function crashOf(steps, inputs, newWorld, limit) {
  const world = newWorld(false, 0);
  const got = failureOf(await run(steps, world, limit));
  const tried = new Set();
  for (let before; got && before !== steps; ) {
    before = steps;
    for (const other of simpler(before)) {
      const text = textOfCase(other);
      if (tried.size > SHRINKS || tried.has(text) || !isSimpler(text, textOfCase(before))) continue;
      if (!isAllowed(other) || !isOrdinary(other, inputs)) continue;
      tried.add(text);
      if (failureOf(await run(other, world, limit)) === got) steps = other;
      if (steps !== before) break;
    }
  }
  let real;
  for (const epoch of [1, 2]) {
    real = got && (await run(steps, newWorld(false, epoch), ENDLESS_STEPS));
    if (!got || failureOf(real) !== got) return undefined;
  }
  const made = withNames(steps.slice(0, real.last + 1));
  const source = sourceOf({ steps: made, step: made.at(-1), view: (text) => text, real }, () => undefined);
  return { call: [...source.statements, source.expression].join("; "), got };
}

module.exports = { crashOf, isOrdinary };
