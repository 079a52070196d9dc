// The inputs of a search. A term is a value that can be built again in any world, and written as source text:
//
//	{ kind: "value", value, text, file } a primitive. Any text names a member of an enum, which the file exports
//	{ kind: "array", items }
//	{ kind: "object", keys, items }
//	{ kind: "new", type, items }         an object of one of the TYPES, and the arguments of its constructor
//	{ kind: "code", text }               a function that uses no variable from outside
//	{ kind: "spy", of }                  a function that adds its arguments to the list that another term gives
//	{ kind: "name", file, key, text }    an export
//	{ kind: "member", of, key }
//	{ kind: "result", id }               that of an earlier step
//
// A case is a list of steps. A step is { id, callee, args, isNew, isOdd, declared }, where args is an array term, isOdd
// says that it breaks the types on purpose, and declared is the callee's declaration.
// One with no callee gives just its args.
const { compileExpression } = require("./compile.cjs");
const { isIdentifier } = require("./syntax.cjs");
const { pick } = require("./world.cjs");

const valueTerm = (value) => ({ kind: "value", value: value === 0 ? 0 : value }); // nobody gives -0
const arrayTerm = (items) => ({ kind: "array", items });

// TYPES gives the arguments that make an object of a built-in class again.
const TYPES = {
  Map: (map) => [[...map]],
  Set: (set) => [[...set]],
  Date: (date) => [date.getTime()],
  RegExp: ({ source, flags }) => [source, flags],
  URL: (url) => [url.href],
  URLSearchParams: (params) => [String(params)],
  Uint8Array: (bytes) => [[...bytes]],
  Buffer: (bytes) => [[...bytes]],
  Error: (error) => [error.message],
  TypeError: (error) => [error.message],
};
const BUILT_IN = new Map(Object.keys(TYPES).map((type) => [globalThis[type].prototype, type]));

const typeOf = (value) => BUILT_IN.get(Object.getPrototypeOf(value));
const isPlain = (value) => [Object.prototype, null].includes(Object.getPrototypeOf(value));
const MAX_PARTS = 400;

// termOf returns the term for a value, or nothing. It asks originOf first about each object and function.
function termOf(root, originOf = () => undefined) {
  let parts = 0;
  const all = (values, rest) => {
    const items = Array.from(values, visit);
    return items.includes(undefined) ? undefined : { ...rest, items };
  };
  const visit = (value) => {
    if (++parts > MAX_PARTS || typeof value === "symbol") return undefined;
    if (Object(value) !== value) return { kind: "value", value };
    const origin = originOf(value);
    if (origin || typeof value === "function") return origin;
    if (Object.getPrototypeOf(value) === Array.prototype) return all(value, { kind: "array" });
    const type = typeOf(value);
    if (type) return all(TYPES[type](value), { kind: "new", type });
    const keys = Object.keys(value);
    const isData = (key) => "value" in Object.getOwnPropertyDescriptor(value, key);
    if (!isPlain(value) || Reflect.ownKeys(value).length > keys.length || !keys.every(isData)) return undefined;
    return all(keys.map((key) => value[key]), { kind: "object", keys });
  };
  return visit(root);
}

const expressions = new Map();

// build makes a term's value in a world. Results has those of the earlier steps, by their ids.
function build(term, world, results) {
  const items = term.items?.map((item) => build(item, world, results));
  const of = term.of && build(term.of, world, results);
  switch (term.kind) {
    case "value":
      return term.value;
    case "array":
      return items;
    case "object":
      return Object.fromEntries(term.keys.map((key, at) => [key, items[at]]));
    case "new":
      return term.type === "Buffer" ? Buffer.from(...items) : new globalThis[term.type](...items);
    case "code":
      if (!expressions.has(term.text)) expressions.set(term.text, compileExpression(term.text));
      return expressions.get(term.text)({});
    case "spy":
      return (...args) => void of.push(args);
    case "name":
      return pick(world.exportsOf(term.file), term.key);
    case "member":
      return of[term.key];
    default:
      return results.get(term.id);
  }
}

const escaped = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

function literal(value) {
  if (Object.is(value, -0)) return "-0";
  if (typeof value !== "string") return typeof value === "bigint" ? `${value}n` : String(value);
  const [, run, , rest] = /^((.)\2{19,})(.*)$/s.exec(value) ?? [];
  if (run) return `${literal(run[0])}.repeat(${run.length})${rest && ` + ${literal(rest)}`}`;
  return JSON.stringify(value).replace(/[\u007f-\u00a0\u200b-\u200f\u2028-\u202f\ufeff]/g, escaped);
}

const accessor = (key) => (isIdentifier(key) ? `.${key}` : `[${/^(0|[1-9]\d*)$/.test(key) ? key : literal(key)}]`);
const property = (key) => (key === "__proto__" ? '["__proto__"]' : isIdentifier(key) ? key : JSON.stringify(key));

// write returns a term's source text. It asks textOf first about each term.
function write(term, textOf = () => undefined) {
  const known = textOf(term) ?? term.text;
  if (known !== undefined) return known;
  const items = term.items?.map((item) => write(item, textOf));
  const of = term.of && write(term.of, textOf);
  switch (term.kind) {
    case "value":
      return literal(term.value);
    case "array":
      if (items.length <= 12 || new Set(items).size > 1) return `[${items.join(", ")}]`;
      return `Array.from({ length: ${items.length} }, () => (${items[0]}))`;
    case "object":
      return items.length ? `{ ${term.keys.map((key, at) => `${property(key)}: ${items[at]}`).join(", ")} }` : "{}";
    case "new":
      return `${term.type === "Buffer" ? "Buffer.from" : `new ${term.type}`}(${items.join(", ")})`;
    case "spy":
      return `(...args) => void ${of}.push(args)`;
    case "member":
      return of + accessor(term.key);
    default:
      return `$${term.id}`;
  }
}

const partsOf = (term) => [term, ...(term.items ?? []).flatMap(partsOf), ...(term.of ? partsOf(term.of) : [])];
const termsOf = (step) => [...(step.callee ? partsOf(step.callee) : []), ...partsOf(step.args)];

// needsOf returns the ids of the steps whose results a step uses, once for each use.
const needsOf = (step) => termsOf(step).filter((term) => term.kind === "result").map((term) => term.id);

// isWhole reports whether each result that a case uses comes from an earlier step of it.
const isWhole = (steps) =>
  steps.every((step, at) => needsOf(step).every((id) => steps.slice(0, at).some((earlier) => earlier.id === id)));

// textOfCase tells cases apart, whatever the ids of their steps.
function textOfCase(steps) {
  const textOf = (term) => (term.kind === "result" ? `$${steps.findIndex(({ id }) => id === term.id)}` : undefined);
  return steps.map(({ callee, args }) => (callee ? write(callee, textOf) : "") + write(args, textOf)).join(";");
}

module.exports = {
  TYPES, accessor, arrayTerm, build, isPlain, isWhole, needsOf, partsOf, termOf, termsOf, textOfCase, typeOf, valueTerm,
  write,
};
