// Runs a case, and tells what a caller could see of the outcome.
const { declarationOf } = require("./compile.cjs");
const { duringAsync, settle } = require("./outside.cjs");
const { keyOf } = require("./syntax.cjs");
const { TYPES, accessor, build, isPlain, termOf, typeOf, write } = require("./terms.cjs");
const { begin, isAccident, stop } = require("./trace.cjs");
const { PRIVATE } = require("./world.cjs");

const [MAX_PARTS, MAX_YIELDS, SHORT, LONG] = [3000, 200, 50, 200];
const CLOSED = /^(Weak|Promise)|Generator|Iterator/;
const isObject = (value) => Object(value) === value;
const classOf = (value) => (isObject(value) ? (isPlain(value) ? "Object" : value.constructor?.name) : typeof value);

const members = new WeakMap();

// membersOf returns what an object's classes declare: the public getters and methods, and the private names.
function membersOf(value) {
  const prototype = Object.getPrototypeOf(value);
  if (!prototype || prototype === Object.prototype) return { getters: [], methods: [], hidden: [] };
  if (members.has(prototype)) return members.get(prototype);
  const { getters, methods, hidden } = structuredClone(membersOf(prototype));
  const body = declarationOf(prototype.constructor)?.node.body.body;
  for (const member of Array.isArray(body) ? body.flatMap((own) => [own, ...(own.value?.params ?? [])]) : []) {
    const name = member.key ?? member.parameter?.left ?? member.parameter;
    if (/private|protected/.test(member.accessibility)) hidden.push(keyOf(name));
  }
  for (const [key, { get, value: method }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
    if (key === "constructor" || key[0] === "_" || hidden.includes(key)) continue;
    if (declarationOf(get)) getters.push(key);
    if (declarationOf(method)) methods.push(key);
  }
  return members.set(prototype, { getters, methods, hidden }).get(prototype);
}

// read gives a property, or a mark for a getter that throws.
const THROWS = Symbol("throws");
function read(value, key) {
  try {
    return value[key];
  } catch {
    return THROWS;
  }
}

// fingerprint returns text that differs if anything in some values does, even what is private or only an identity.
// It sets opaque on the outcome if there is state that it cannot see, and misused if a Map was taken for an object.
function fingerprint(root, outcome) {
  const seen = new Map();
  const visit = (value) => {
    if (typeof value === "string") return `"${value}"`;
    if (!isObject(value)) return Object.is(value, -0) ? "-0" : String(value);
    if (seen.has(value)) return `#${seen.get(value)}`;
    seen.set(value, seen.size);
    if (seen.size > MAX_PARTS || typeof value === "function" || CLOSED.test(value[Symbol.toStringTag])) {
      outcome.opaque = true;
      return "opaque";
    }
    const frozen = Object.isFrozen(value) ? "frozen" : "";
    if (Array.isArray(value)) return `${frozen}[${value.map(visit)}]`;
    const keys = [...Reflect.ownKeys(value), ...membersOf(value).getters].filter((key) => key !== "stack");
    outcome.misused ||= typeOf(value) === "Map" && keys.length > 0;
    const inner = TYPES[typeOf(value)]?.(value) ?? value[PRIVATE]?.();
    const entry = (key) => `${String(key)}:${visit(read(value, key))}`;
    const parts = ArrayBuffer.isView(value) ? value.join?.() : keys.map(entry);
    return `${frozen}${Object.getPrototypeOf(value) ? classOf(value) : ""}{${parts}|${inner ? visit(inner) : ""}}`;
  };
  return visit(root);
}

async function runStep(step, isLast, world, outcome) {
  const make = (term) => build(term, world, outcome.results);
  const { callee } = step;
  const self = callee?.kind === "member" ? make(callee.of) : undefined;
  const fn = callee && (callee.kind === "member" ? self[callee.key] : make(callee));
  if (callee && typeof fn !== "function") throw new ReferenceError("there is nothing to call");
  const args = make(step.args);
  outcome.args.push(args);
  let value = !callee ? args : step.isNew ? new fn(...args) : Reflect.apply(fn, self, args);
  if (value instanceof Promise) {
    outcome.awaited.add(step.id);
    const settled = await settle(value);
    if ("error" in settled) throw settled.error;
    value = "value" in settled ? settled.value : stop("outside");
  }
  if (isLast && /^Generator$| Iterator$/.test(value?.[Symbol.toStringTag])) {
    const items = [];
    outcome.spread = step.id;
    for (const item of value) if (items.push(item) > MAX_YIELDS) stop("outside");
    value = items;
  }
  outcome.results.set(step.id, value);
}

// guarded does some work as a call of the project's code, with a limit on its steps.
async function guarded(limit, work) {
  const outcome = { trace: begin(limit), threw: false };
  await duringAsync("call", async () => {
    try {
      await work(outcome);
    } catch (error) {
      Object.assign(outcome, { threw: true, error });
    }
  });
  for (const key in Object.prototype) {
    delete Object.prototype[key];
    outcome.trace.printed.push(key);
  }
  return Object.assign(outcome, { stopped: outcome.trace.stopped, crashed: isAccident(outcome.error) });
}

// run makes a case's calls until one throws. The outcome has their results and arguments, and the last one's place.
function run(steps, world, limit) {
  return guarded(limit, async (outcome) => {
    Object.assign(outcome, { results: new Map(), args: [], awaited: new Set(), last: -1, opaque: false });
    let thrown = [];
    try {
      for (const step of steps) await runStep(step, ++outcome.last === steps.length - 1, world, outcome);
    } catch (error) {
      thrown = [error];
    }
    const data = outcome.args.map((args) => args.filter((arg) => typeof arg !== "function"));
    const { stopped, printed } = outcome.trace;
    const returned = [...outcome.trace.returned]; // a getter that is read may add to them
    if (!stopped) outcome.print = fingerprint([[...outcome.results.values()], data, thrown, printed], outcome);
    if (!stopped) outcome.print += fingerprint(returned, {});
    if (thrown.length) throw thrown[0];
  });
}

// textOf returns a value as source text, if it is plain data and not too long.
function textOf(value, limit = LONG) {
  const term = termOf(value, (part) => (part instanceof Error ? { kind: "code", text: "\n" } : undefined));
  const text = term && write(term);
  return text?.length <= limit && !text.includes("\n") ? text : undefined;
}

// A view is a function from the source text of a value to that of a part of it, which can be written down.
const whole = (text) => text;

// viewOf returns one for a value by itself.
function viewOf(value) {
  if (textOf(value) !== undefined) return whole;
  return (text) => (typeof value === "string" || Array.isArray(value) ? `${text}.length` : `typeof ${text}`);
}

// partsOf returns the public parts of two objects of one class, each as a view and its two values.
function partsOf(a, b) {
  const both = (view, get) => [view, get(a), get(b)];
  if (a instanceof Date) return [both((text) => `${text}.getTime()`, (date) => date.getTime())];
  const isList = a instanceof Map || a instanceof Set || ArrayBuffer.isView(a);
  if (isList) return [both((text) => `[...${text}]`, Array.from)];
  if (/^(RegExp|URL)/.test(typeOf(a))) return [both((text) => `String(${text})`, String)];
  const { getters, hidden } = membersOf(a);
  const isWording = (key) => a instanceof Error && /^(message|stack)$/.test(key);
  const isData = isPlain(a) && Object.keys(a).every((key) => typeof read(a, key) !== "function"); // as in { _id: 1 }
  const isOpen = (key) => key[0] !== "_" || key === "__proto__" || isData;
  const isPublic = (key) => isOpen(key) && !hidden.includes(key) && !isWording(key);
  const keys = new Set([...(Array.isArray(a) ? ["length"] : []), ...Object.keys(a), ...Object.keys(b), ...getters]);
  return [...keys].filter(isPublic).map((key) => both((text) => text + accessor(key), (value) => read(value, key)));
}

// difference returns a view in which two values differ for a caller, or nothing.
function difference(a, b, seen = new Set()) {
  if (a === b || Object.is(a, b) || [a, b].some((value) => typeof value === "symbol")) return undefined;
  if (seen.has(a) && isObject(b)) return undefined;
  const isShort = (limit) => [a, b].every((value) => textOf(value, limit) !== undefined);
  const isRound = () => !/\d\.\d{9}/.test(textOf(a)); // a test can only allow for rounding in a number by itself
  if (!isObject(a) || !isObject(b)) {
    if (isShort(LONG)) return whole;
    if (typeof a !== typeof b) return (text) => `typeof ${text}`;
    if (typeof a !== "string") return (text) => `${text} === null`;
    const at = a.split("").findIndex((unit, n) => unit !== b[n]);
    return (text) => (a.length === b.length ? `${text}.slice(${at}, ${at + 20})` : `${text}.length`);
  }
  if (classOf(a) !== classOf(b)) return isShort(SHORT) ? whole : (text) => `${text}.constructor.name`;
  if (typeof a === "function" || seen.add(a).size > MAX_PARTS) return undefined;
  for (const [outer, x, y] of partsOf(a, b)) {
    const inner = difference(x, y, seen);
    if (!inner) continue;
    // A part that only the changed code has would mean nothing to a reader.
    const isWhole = isShort(x === undefined ? LONG : SHORT) && isRound() && textOf(a) !== textOf(b);
    return isWhole ? whole : (text) => inner(outer(text));
  }
}

module.exports = { classOf, difference, fingerprint, guarded, membersOf, run, textOf, viewOf };
