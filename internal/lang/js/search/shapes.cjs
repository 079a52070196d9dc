// A shape says which terms a caller may give in some place:
//
//	{ kind: "number" }, and likewise string, boolean and bigint
//	{ kind: "exactly", terms, unread }        unread means that there are others, which are not known
//	{ kind: "array", items, required, rest }  the shapes of the first items, how many it takes, and that of any more
//	{ kind: "object", props, rest }           props has a { shape, optional } for each key
//	{ kind: "new", type, args }
//	{ kind: "oneOf", list }                   list is a function, so that a type may contain itself
const { arrayTerm, valueTerm, write } = require("./terms.cjs");

const oneOf = (list) => ({ kind: "oneOf", list });
const exactly = (terms, unread = false) => ({ kind: "exactly", terms, unread });
const constant = (value) => exactly([valueTerm(value)]);
const arrayOf = (rest) => ({ kind: "array", items: [], required: 0, rest });
const tupleOf = (items) => ({ kind: "array", items, required: items.length });
const [NUMBER, STRING, BOOLEAN] = ["number", "string", "boolean"].map((kind) => ({ kind }));
const ANY = oneOf(() => [NUMBER, STRING, BOOLEAN, constant(null), constant(undefined), arrayOf(ANY), ANY_OBJECT]);
const ANY_OBJECT = { kind: "object", props: new Map(), rest: ANY };

// optionsOf returns the shapes that one stands for. None of them is a choice again.
function optionsOf(shape) {
  if (shape.kind !== "oneOf") return [shape];
  if (!shape.options) {
    shape.options = []; // for a choice that contains itself
    shape.options = shape.list().filter(Boolean).flatMap(optionsOf);
  }
  return shape.options;
}

// isFixed reports whether a term is one that only a test can supply.
const isFixed = (term) => !["value", "array", "object", "new"].includes(term.kind);

// shapeAt returns the shape of an item of a term that fits an option.
function shapeAt(option, term, at) {
  if (option.kind === "new") return shapeAt(option.args, term, at);
  return (option.kind === "array" ? option.items[at] : option.props.get(term.keys[at])?.shape) ?? option.rest;
}

function fitsOption(term, option) {
  if (option.kind === "exactly") {
    const isSame = (own) => (own.kind === "value" ? Object.is(own.value, term.value) : write(own) === write(term));
    return option.terms.some((own) => own.kind === term.kind && isSame(own));
  }
  if (term.kind === "value") return option.kind === typeof term.value && option.kind !== "object";
  if (term.kind !== option.kind || term.type !== option.type) return false;
  if (term.items.length < (option.args ?? option).required) return false;
  for (const [key, { optional }] of option.props ?? []) if (!optional && !term.keys.includes(key)) return false;
  return term.items.every((item, at) => shapeAt(option, term, at) && fits(item, shapeAt(option, term, at)));
}

// optionFor returns the option of a shape that a term fits. One that allows changes comes first.
function optionFor(term, shape) {
  const fitting = (isExact) => (option) => (option.kind === "exactly") === isExact && fitsOption(term, option);
  return optionsOf(shape).find(fitting(false)) ?? optionsOf(shape).find(fitting(true));
}

const fits = (term, shape) => isFixed(term) || optionFor(term, shape) !== undefined;

const kindOf = (term) => (term.kind === "value" ? typeof term.value : term.kind);
const ofKind = (examples, kind) => examples.filter((term) => term.kind === kind);
const itemsIn = (examples, kind) => ofKind(examples, kind).flatMap((term) => term.items);
const itemsAt = (examples, at) => ofKind(examples, "array").flatMap((term) => term.items[at] ?? []);
const valuesOf = (examples, key) =>
  ofKind(examples, "object").flatMap(({ keys, items }) => items[keys.indexOf(key)] ?? []);

// learned returns the shape of some examples. Where a type is declared but cannot be read, its strings may be a
// closed set, and so only those of the examples are used.
function learned(examples, unread = false) {
  return oneOf(() => {
    const values = ofKind(examples, "value");
    const isClosed = ({ value }) => value == null || (unread && typeof value === "string");
    const kinds = new Set(values.filter((term) => !isClosed(term)).map(({ value }) => typeof value));
    const types = new Set(ofKind(examples, "new").map(({ type }) => type));
    const closed = values.filter(isClosed);
    return [
      ...[...kinds].map((kind) => ({ kind })),
      closed.length > 0 && exactly(closed, closed.some(({ value }) => value != null)),
      ofKind(examples, "array").length > 0 && learnedArray(examples, unread),
      ofKind(examples, "object").length > 0 && learnedObject(examples, unread),
      ...[...types].map((type) => learnedNew(type, examples, unread)),
      examples.some(isFixed) && exactly(examples.filter(isFixed), true),
    ];
  });
}

// learnedArray takes short arrays of one length, whose items differ in kind, for tuples.
function learnedArray(examples, unread) {
  const [{ items }, ...others] = ofKind(examples, "array");
  const kinds = new Set(items.map(kindOf));
  if (kinds.size > 1 && items.length <= 4 && others.every((other) => other.items.length === items.length)) {
    return tupleOf(items.map((_, at) => learned(itemsAt(examples, at), unread)));
  }
  return arrayOf(learned(itemsIn(examples, "array"), unread));
}

// learnedObject takes objects that have many keys, and none in common, for dictionaries.
function learnedObject(examples, unread) {
  const objects = ofKind(examples, "object");
  const props = new Map();
  for (const key of new Set(objects.flatMap(({ keys }) => keys))) {
    const values = valuesOf(objects, key);
    props.set(key, { shape: learned(values, unread), optional: values.length < objects.length });
  }
  const isOpen = !unread && props.size > 4 && [...props.values()].every(({ optional }) => optional);
  if (!isOpen) return { kind: "object", props };
  const items = itemsIn(objects, "object");
  const isMixed = new Set(items.map(kindOf)).size > 2;
  const rest = oneOf(() => [isMixed && ANY, learned(items)]);
  for (const prop of props.values()) prop.shape = rest;
  return { kind: "object", props, rest };
}

function learnedNew(type, examples, unread) {
  const own = examples.filter((term) => term.type === type);
  if (!["Map", "Set", "Date"].includes(type)) return exactly(own, true);
  const firsts = itemsAt(own.map(({ items }) => arrayTerm(items)), 0);
  const pair = () => tupleOf([0, 1].map((at) => learned(itemsAt(itemsIn(firsts, "array"), at), unread)));
  return { kind: "new", type, args: tupleOf([type === "Map" ? arrayOf(pair()) : learned(firsts, unread)]) };
}

module.exports = {
  ANY, ANY_OBJECT, BOOLEAN, NUMBER, STRING, arrayOf, constant, exactly, fits, isFixed, itemsAt, itemsIn, learned, oneOf,
  optionFor, optionsOf, shapeAt, tupleOf, valuesOf,
};
