// What instrumented code calls, and what it has done in the present run.

// STOP is thrown to end a run. Code that catches it is stopped again at its next statement.
const STOP = Object.freeze({ toString: () => "the search has stopped this call" });

// What a probe has seen: the values of a condition, or how the operands of a comparison stood.
const SEEN = { OBJECT: 1, TRUTHY: 2, FALSY: 4, NULLISH: 8, LESS: 16, EQUAL: 32, MORE: 64, REACHED: 128 };
const MAX_PAIRS = 3; // for one comparison in one run
const MAX_RETURNED = 20; // in one run

const COMPARE = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a == b,
  "!=": (a, b) => a != b,
  "===": (a, b) => a === b,
  "!==": (a, b) => a !== b,
};

// A Trace is of one run.
class Trace {
  steps = 0;
  stopped = ""; // or "outside", or "endless"
  probes = []; // those that were reached
  pairs = []; // the operands of comparisons, as { probe, left, right }
  path = 0; // a hash of the decisions that were taken
  peeked = false; // the code has read a setting of the machine
  printed = [];
  returned = []; // what the changed functions have given their callers

  constructor(limit) {
    this.limit = limit;
  }
}

const now = { trace: new Trace(Infinity), watched: new Set() }; // watched has the probes of the changed functions

const begin = (limit) => (now.trace = new Trace(limit));

function stop(why) {
  now.trace.stopped ||= why;
  throw STOP;
}

// note keeps what a probe has seen in this run on the probe itself, which is quicker than a map.
function note(probe, seen) {
  const { trace } = now;
  if (trace.stopped || ++trace.steps > trace.limit) stop("endless");
  if (probe.trace !== trace) {
    probe.trace = trace;
    probe.seen = probe.count = 0;
    trace.probes.push(probe);
  }
  probe.count++;
  probe.seen |= seen;
}

function decide(outcome) {
  now.trace.path = (Math.imul(now.trace.path, 31) + outcome) | 0;
}

const deliberate = new WeakSet();

// hooksFor returns the functions that a file's code calls, in the order of HOOKS.
function hooksFor(probes) {
  const at = (index) => {
    note(probes[index], SEEN.REACHED);
    if (probes[index].decides) decide(3);
  };
  const is = (index, value) => {
    const truthy = typeof value === "object" || typeof value === "function" ? SEEN.OBJECT : SEEN.TRUTHY;
    note(probes[index], value ? truthy : value == null ? SEEN.NULLISH : SEEN.FALSY);
    if (probes[index].decides) decide(value ? 1 : 2);
    return value;
  };
  const compare = (index, left, right) => {
    const probe = probes[index];
    const ordered = typeof left === typeof right && (typeof left === "number" || typeof left === "string");
    note(probe, left === right ? SEEN.EQUAL : ordered && left < right ? SEEN.LESS : SEEN.MORE);
    if (ordered && probe.count <= MAX_PAIRS) now.trace.pairs.push({ probe, left, right });
    return probe.kind === "label" ? right : COMPARE[probe.node.operator](left, right);
  };
  let subject; // of the switch whose labels are being tried
  const switchOn = (value) => (subject = value);
  const label = (index, value) => compare(index, subject, value);
  const thrown = (error) => (Object(error) === error && deliberate.add(error), error);
  const result = (index, value) => {
    if (now.watched.has(probes[index]) && now.trace.returned.length < MAX_RETURNED) now.trace.returned.push(value);
    return value;
  };
  return [at, is, compare, switchOn, label, thrown, result];
}

const HOOKS = ["__at", "__is", "__compare", "__switch", "__label", "__thrown", "__result"];

// isAccident reports whether an error is one that the language raises for a bad value, and no statement has thrown.
const isAccident = (error) =>
  [TypeError, RangeError, ReferenceError].some((type) => error instanceof type) && !deliberate.has(error);

module.exports = { COMPARE, HOOKS, SEEN, STOP, begin, hooksFor, isAccident, now, stop };
