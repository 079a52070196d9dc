// Makes new cases from known ones: at random, or so that a comparison comes out otherwise, or simpler.
// The caller checks that a new case fits its signatures.
const { isFixed, optionFor, optionsOf, shapeAt } = require("./shapes.cjs");
const { arrayTerm, valueTerm } = require("./terms.cjs");
const { MAX_LENGTH, resized } = require("./values.cjs");

const replaced = (list, at, ...items) => [...list.slice(0, at), ...items, ...list.slice(at + 1)];
const without = (term, at) =>
  ({ ...term, keys: term.keys && replaced(term.keys, at), items: replaced(term.items, at) });
const withProp = (term, key, item) =>
  item && !term.keys.includes(key) && { ...term, keys: [...term.keys, key], items: [...term.items, item] };

// placesIn returns the parts of a case's arguments. Each has its term, its shape and the option that it fits, and put,
// which gives the case with another term there.
function placesIn(steps) {
  const places = [];
  const visit = (term, shape, depth, put) => {
    const option = isFixed(term) ? undefined : optionFor(term, shape);
    places.push({ term, shape, option, depth, put });
    if (!option || option.kind === "exactly") return;
    for (const [at, item] of (term.items ?? []).slice(0, 16).entries()) {
      const putItem = (other) => put({ ...term, items: replaced(term.items, at, other) });
      visit(item, shapeAt(option, term, at), depth + 1, putItem);
    }
  };
  for (const [at, step] of steps.entries()) {
    if (step.callee) visit(step.args, step.signature, 0, (args) => replaced(steps, at, { ...step, args }));
  }
  return places;
}

// make returns a term of some shape, or nothing.
function make(shape, values, depth = 0) {
  const option = values.pick(optionsOf(shape));
  if (!option || depth > 6) return undefined;
  const all = (shapes) => shapes.map((own) => make(own, values, depth + 1) ?? make(own, values, depth + 1));
  const takesMore = option.rest && optionsOf(option.rest).length > 0 && depth < 3;
  const extra = () => Array(takesMore ? values.below(4) : 0).fill(option.rest);
  const whole = (term) => (term.items.includes(undefined) ? undefined : term);
  switch (option.kind) {
    case "exactly":
      return values.pick(option.terms);
    case "boolean":
      return valueTerm(values.oneIn(2));
    case "bigint":
      return valueTerm(BigInt(values.length()));
    case "new":
      return whole({ kind: "new", type: option.type, items: all(option.args.items) });
    case "array": {
      const count = option.required + values.below(option.items.length - option.required + 1);
      return whole(arrayTerm(all([...option.items.slice(0, count), ...(count < option.items.length ? [] : extra())])));
    }
    case "object": {
      const props = new Map(extra().map((shape) => [values.word(), shape]));
      const wants = ({ optional }) => !optional || (depth < 3 && values.oneIn(Math.max(3, option.props.size / 2)));
      for (const [key, prop] of option.props) if (wants(prop)) props.set(key, prop.shape);
      return whole({ kind: "object", keys: [...props.keys()], items: all([...props.values()]) });
    }
    default:
      return valueTerm(values[option.kind]());
  }
}

const stretched = ({ items }, length) => arrayTerm(Array.from({ length }, (_, at) => items[at] ?? items.at(-1)));

function variedArray(term, option, values) {
  const { items } = term;
  const [at, other] = [values.below(items.length), values.below(items.length)];
  const next = shapeAt(option, term, items.length);
  const added = next && make(next, values, 1);
  if (!items.length || !option.rest) {
    return arrayTerm(added && (!items.length || values.oneIn(2)) ? [...items, added] : items.slice(0, -1));
  }
  return values.pick([
    () => added && arrayTerm([...items, added]),
    () => added && arrayTerm(replaced(items, at, added, items[at])),
    () => arrayTerm(replaced(items, at, items[other], items[at])),
    () => arrayTerm([...items, items[at]]),
    () => arrayTerm(replaced(replaced(items, at, items[other]), other, items[at])),
    () => arrayTerm([...items].reverse()),
    () => arrayTerm(items.slice(0, at)),
    () => without(term, at),
    () => stretched(term, Math.min(values.length(), values.oneIn(16) ? MAX_LENGTH : 12)),
  ])();
}

function variedObject(term, option, values) {
  const lacking = [...option.props.keys()].filter((key) => !term.keys.includes(key));
  if (term.keys.length && values.oneIn(3)) return without(term, values.below(term.keys.length));
  const key = option.rest && (!lacking.length || values.oneIn(2)) ? values.word() : values.pick(lacking);
  return key !== undefined && withProp(term, key, make(option.props.get(key)?.shape ?? option.rest, values, 1));
}

// retyped returns the data of an object as a Map, or the words of a string as an array, if a shape allows that.
function retyped({ keys, items, value }, shape) {
  const allows = (test) => optionsOf(shape).some(test);
  if (keys && allows(({ type }) => type === "Map")) {
    const entries = keys.map((key, at) => arrayTerm([valueTerm(key), items[at]]));
    return { kind: "new", type: "Map", items: [arrayTerm(entries)] };
  }
  const isText = typeof value === "string" && allows(({ kind }) => kind === "array");
  return isText ? arrayTerm((value.match(/\w+/g) ?? []).map(valueTerm)) : undefined;
}

// varied returns a case with one part changed, or nothing.
function varied(steps, values) {
  const places = placesIn(steps);
  if (!places.length) return undefined;
  const { term, shape, option, put } = values.pick(places);
  let other = retyped(term, shape);
  if (other && values.oneIn(8)) return put(other);
  // A test's function is written for its own place.
  const canTie = (place) => place.option?.kind === option?.kind && place.term.kind !== "code";
  if (values.oneIn(6)) other = values.pick(places.filter(canTie))?.term;
  else if (values.oneIn(6) || !option) other = make(shape, values);
  else if (option.kind === "number" || option.kind === "string") other = valueTerm(values[option.kind](term.value));
  else if (option.kind === "array") other = variedArray(term, option, values);
  else other = option.kind === "object" ? variedObject(term, option, values) : make(shape, values);
  return other ? put(other) : undefined;
}

// mapValues returns a case in which each primitive is replaced by what a function gives for it.
function mapValues(steps, change) {
  const visit = (term) => {
    if (term.items) return { ...term, items: term.items.map(visit) };
    return term.kind === "value" ? valueTerm(change(term.value)) : term;
  };
  return steps.map((step) => ({ ...step, args: visit(step.args) }));
}

// withSmallNumbers sets all numbers to 0, 1 or 2, also those in strings. That makes many ties at once.
function withSmallNumbers(steps, values) {
  const small = () => values.below(3);
  return mapValues(steps, (own) => (typeof own === "number" ? small() : (own?.replace?.(/\d+/g, small) ?? own)));
}

// movedNumbers returns, for a part of the input, the terms that may turn an operand's value into another.
function movedNumbers(term, from, to) {
  const { value } = term;
  if (typeof value === "number") {
    const moved = value === from ? [to] : [value + to - from, value - to + from, (value * to) / from];
    return moved.filter(Number.isFinite).map(valueTerm);
  }
  const length = (term.kind === "array" ? term.items : value)?.length + to - from;
  const terms = typeof value === "string" && value.includes(from) ? [valueTerm(value.replace(from, to))] : [];
  if (!Number.isInteger(length) || length < 0 || length > MAX_LENGTH) return terms;
  if (term.kind === "value") return [...terms, valueTerm(resized(value, length))];
  const isLength = term.items.length === from || length <= 12;
  return term.items.length && isLength ? [stretched(term, length)] : [];
}

function movedStrings(term, from, to) {
  if (term.keys?.includes(from) && !term.keys.includes(to)) {
    return [{ ...term, keys: term.keys.map((key) => (key === from ? to : key)) }];
  }
  const at = typeof term.value === "string" ? term.value.toLowerCase().lastIndexOf(from.toLowerCase()) : -1;
  return at < 0 ? [] : [valueTerm(term.value.slice(0, at) + to + term.value.slice(at + from.length))];
}

// steered returns a case in which the operands of a comparison may be equal or nearly so, or nothing.
function steered(steps, { left, right }, values) {
  const [from, to] = values.oneIn(3) ? [right, left] : [left, right];
  const isNumber = typeof to === "number";
  const goal = isNumber ? to + values.nudge() : values.oneIn(3) ? values.string(to) : to;
  const places = placesIn(steps).filter(({ depth, option }) => depth > 0 || option?.rest);
  const isSource = ({ term }) => term.value === from || (term.items ?? term.value)?.length === from;
  const chosen = places.some(isSource) && !values.oneIn(4) ? places.filter(isSource) : places;
  for (let attempt = 0; attempt < 8 && chosen.length; attempt++) {
    const { term, put } = values.pick(chosen);
    const other = values.pick((isNumber ? movedNumbers : movedStrings)(term, from, goal));
    const isOdd = typeof other?.value === "number" && !values.fractions;
    if (other) return put(isOdd ? valueTerm(Math.round(other.value)) : other);
  }
}

// simplerTerms gives some for a place. An argument itself keeps its kind, to look like those of the tests.
function* simplerTerms({ term, depth }) {
  const isInner = depth > 1;
  const { value, items } = term;
  if (typeof value === "number") {
    const rounded = [1, 2, 3].map((digits) => Number(value.toPrecision(digits)));
    const smaller = [1, 0.1, 0.5, 0.8].map((share) => Math.trunc(value * share));
    yield* [0, 1, 2, Math.abs(value), -1, Math.ceil(value), ...rounded, ...smaller, value - 1].map(valueTerm);
  }
  if (term.kind === "value" && value == null && !isInner) yield { kind: "object", keys: [], items: [] };
  if (typeof value === "string") yield* ["a", value.replace(/[^ -~]/g, "a"), value.toLowerCase()].map(valueTerm);
  const length = typeof value === "string" ? value.length : (items?.length ?? 0);
  for (let size = length; size >= Math.max(1, length / 32); size >>= 1) {
    for (let at = length - size; at >= 0; at -= size) {
      const cut = (list) => list?.slice(0, at).concat(list.slice(at + size));
      yield items ? { ...term, keys: cut(term.keys), items: cut(items) } : valueTerm(cut(value));
    }
  }
  if (typeof value === "string" && length > 20) yield* ["a", value[0]].map((unit) => valueTerm(unit.repeat(length)));
  for (const { index } of typeof value === "string" && length <= 20 ? value.matchAll(/[^a-z\d]/g) : []) {
    yield valueTerm(`${value.slice(0, index)}a${value.slice(index + 1)}`);
  }
  if (typeof value === "string") yield valueTerm(value.replace(/(?<=\w)[^\w\s,/:-](?=\w)/g, ".")); // a plainer mark
  if (term.kind === "array" && length > 12) yield stretched(arrayTerm([items[0]]), length);
  const entries = term.type === "Map" && items[0]?.items;
  if (entries && entries.every((entry) => typeof entry.items?.[0]?.value === "string" && entry.items[1])) {
    const [keys, values] = [0, 1].map((at) => entries.map((entry) => entry.items[at]));
    yield { kind: "object", keys: keys.map((key) => key.value), items: values };
  }
  if (isInner && term.kind !== "value") yield* [valueTerm(1), ...(items?.slice(0, 4) ?? [])];
}

// simpler gives cases that may be simpler than one, the boldest first.
function* simpler(steps) {
  for (let at = steps.length - 1; at >= 0 && steps.length > 1; at--) yield replaced(steps, at);
  const places = placesIn(steps);
  for (const place of places) for (const other of simplerTerms(place)) yield place.put(other);
  // The values of a tie can only change together.
  for (const tied of new Set(places.map(({ term }) => term.value))) {
    const others = { number: [0, 1], string: ["a"] }[typeof tied] ?? [];
    for (const other of others) yield mapValues(steps, (value) => (value === tied ? other : value));
  }
}

// costOf weighs a case's text. A negative number, an empty string, a rare letter, an escape or a mark
// in a string is a surprise, and a large number is easier to read if it is round.
function costOf(text) {
  const strings = text.match(/"(\\.|[^"\\])*"/g)?.join("") ?? "";
  const marks = strings.replace(/[a-z\d"]/g, "") + (text.match(/\d{4,}/g)?.join("").replaceAll("0", "") ?? "");
  const length = text.replace(/[-\\]|[^ -~]/g, "---").replaceAll('""', '"  "').length;
  return length + 0.4 * marks.length + 0.01 * strings.replace(/\D/g, "").length; // a word is plainer than digits
}

const isSimpler = (text, other) => costOf(text) < costOf(other) || (costOf(text) === costOf(other) && text < other);

module.exports = { isSimpler, make, placesIn, simpler, steered, varied, withSmallNumbers };
