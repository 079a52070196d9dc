// The shape of a function's arguments: by its types, or else by what tests give it and how it uses them.
const { TYPEOF, askedOf, asksForMaps, usesOf, withMaps } = require("./asked.cjs");
const { parse } = require("./parse.cjs");
const shapes = require("./shapes.cjs");
const { around, inside, keyOf, link } = require("./syntax.cjs");
const { literalOf, shapeOf } = require("./types.cjs");

const { BOOLEAN, NUMBER, STRING, arrayOf, constant, exactly, fits, itemsAt, learned, oneOf, optionsOf } = shapes;

const STRING_METHOD = /^(to(Lower|Upper)Case|trim\w*|split|(starts|ends)With|replace\w*|match\w*|char\w*At|pad\w+)$/;
const ARRAY_METHOD = /^(map|filter|reduce|forEach|some|every|find\w*|sort|push|pop|shift|join|flat\w*)$/;
const kindOfLiteral = (node) => literalOf(node).map((value) => TYPEOF[typeof value])[0];

// guessOne returns the shape that one use of a value suggests. ListOf gives a list's, by a pattern for its items.
function guessOne(use, listOf) {
  const { parent } = use;
  const taken = () => parent.parent.arguments?.[0]?.params?.[parent.property.name === "reduce" ? 1 : 0];
  const other = parent.left === use ? parent.right : parent.left;
  if (parent.object === use && STRING_METHOD.test(parent.property.name)) return STRING;
  if (parent.object === use && ARRAY_METHOD.test(parent.property.name)) return listOf(taken());
  if (parent.type === "ForOfStatement" && parent.right === use) return listOf(parent.left.declarations?.[0].id);
  if (parent.type === "BinaryExpression" && /^([-*/%]|[<>]=?)$/.test(parent.operator)) return NUMBER;
  if (parent.callee?.object?.name === "Math") return NUMBER;
  if (parent.discriminant === use) return parent.cases.map(({ test }) => kindOfLiteral(test)).find(Boolean);
  return other && /^(Binary|Logical)Expression$/.test(parent.type) ? kindOfLiteral(other) : undefined;
}

// checkedFor returns the shapes of the missing values that a use is prepared for.
function checkedFor({ parent }) {
  const isNullish = (node) => node.name === "undefined" || node.raw === "null";
  const asks = parent.type === "BinaryExpression" && parent.children.some(isNullish);
  return asks || parent.operator === "??" || parent.optional ? [constant(null), constant(undefined)] : [];
}

const isJoined = ({ parent }) => /^\+=?$/.test(parent.operator) || parent.type === "TemplateLiteral";
const isTested = ({ parent }) => /^(!|&&|\|\||\?\?)$/.test(parent.operator) || /^(If|Conditional)/.test(parent.type);

// guessed returns the shape of a value with no type. Patterns are those that take it, and uses those that read it.
function guessed(patterns, uses, fn, examples, depth = 0) {
  const defaults = patterns.flatMap((pattern) => pattern.right ?? []);
  const targets = patterns.map((pattern) => pattern.left ?? pattern);
  uses = [...uses, ...targets.flatMap(({ name }) => (name ? usesOf(name, fn) : []))];
  targets.push(...uses.flatMap((use) => (use.parent.init === use ? use.parent.id : [])));
  const reads = new Map(); // the patterns and the uses of each property
  const readsOf = (key) => reads.get(key) ?? reads.set(key, [[], []]).get(key);
  for (const { key, value, computed } of targets.flatMap((target) => target.properties ?? [])) {
    if (key && !computed) readsOf(keyOf(key))[0].push(value);
  }
  for (const { parent } of uses.filter((use) => use.parent.object === use && !use.parent.computed)) {
    const { name } = parent.property;
    if (parent.parent.callee !== parent && name !== "length") readsOf(name)[1].push(parent);
  }
  const known = optionsOf(learned(examples));
  const isGiven = known.some(({ kind, unread }) => kind !== "exactly" || unread);
  const listOf = (pattern) => {
    const item = pattern && depth < 3 && guessed([pattern], [], fn, [], depth + 1);
    return arrayOf(item && optionsOf(item).length ? item : NUMBER);
  };
  const simple = [...defaults.map(kindOfLiteral), ...uses.map((use) => guessOne(use, listOf))].find(Boolean);
  const object = known.find(({ kind }) => kind === "object");
  const props = new Map(object?.props);
  for (const [key, [own, read]] of depth < 3 && (object || !isGiven) ? reads : []) {
    const mayLack = own.some(({ right }) => right) || read.some(isTested) || defaults.length > 0;
    const optional = props.has(key) ? props.get(key).optional || mayLack : mayLack || Boolean(object);
    props.set(key, { shape: guessed(own, read, fn, shapes.valuesOf(examples, key), depth + 1), optional });
  }
  const guess = simple ?? (!props.size && uses.some(isTested) && BOOLEAN);
  return oneOf(() => [
    ...known.filter((option) => option !== object),
    (object || props.size > 0) && { kind: "object", props, rest: object?.rest },
    !isGiven && (guess || (uses.some(isJoined) && !props.size && NUMBER)),
    ...uses.flatMap(checkedFor),
    ...askedOf(uses, fn, known),
  ]);
}

// documented returns the type that a JSDoc comment gives to a parameter.
function documented(name, fn, unit) {
  const starts = around(fn).slice(0, 4).map((node) => node.start);
  const isBefore = ({ end }) => starts.some((start) => start >= end && !unit.text.slice(end, start).trim());
  const tags = unit.tree.comments.findLast(isBefore)?.value.matchAll(/@param\s+\{([^@\n]+)\}\s+\[?([\w$.]+)/g) ?? [];
  const text = [...tags].find((tag) => tag[2] === name)?.[1];
  if (!text || /^(\*|[oO]bject|Array|Function)$/.test(text)) return undefined;
  try {
    return link(parse("doc.ts", `let a: ${text.replace(/\b(String|Number|Boolean)\b/g, (word) => word.toLowerCase())}`))
      .find((node) => node.type === "TSTypeAnnotation");
  } catch {
    return undefined; // JSDoc has types that TypeScript lacks
  }
}

// parameterShape returns the shape of one that is no rest. A comment's type may leave out what the code is ready for.
function parameterShape(param, type, fn, unit, examples) {
  const own = type || !fn.body ? shapeOf(type, { unit }, examples) : guessed([param], [], fn, examples);
  if (unit.isTyped || !fn.body) return own;
  const { name } = param.left ?? param;
  const asked = () => askedOf(name ? usesOf(name, fn) : [], fn, optionsOf(own));
  const wide = type ? oneOf(() => [own, ...asked()]) : own;
  return asksForMaps(param, fn) ? withMaps(wide) : wide;
}

function parametersShape(fn, unit, calls) {
  const params = fn.params.filter(({ name }) => name !== "this").map((param) => param.parameter ?? param);
  const shape = { kind: "array", items: [], required: 0 };
  for (const [at, param] of params.entries()) {
    const target = param.left ?? param;
    const type = target.typeAnnotation ?? param.typeAnnotation ?? documented(target.name, fn, unit);
    if (param.type === "RestElement") {
      const rests = calls.map(({ items }) => ({ kind: "array", items: items.slice(at) }));
      const declared = optionsOf(shapeOf(type, { unit }, rests)).find((option) => option.rest);
      shape.rest = type && declared ? declared.rest : learned(shapes.itemsIn(rests, "array"));
      break;
    }
    const own = parameterShape(param, type, fn, unit, itemsAt(calls, at));
    const optional = param.optional || param.right || (!unit.isTyped && calls.some(({ items }) => items.length <= at));
    shape.items.push(optional ? oneOf(() => [own, constant(undefined)]) : own);
    if (!optional) shape.required = at + 1;
  }
  return shape;
}

// overloadsOf returns the signatures that callers see.
function overloadsOf(fn) {
  const isMethod = fn.parent.value === fn;
  const named = isMethod ? fn.parent : fn;
  const nameOf = (node) => (node.id ?? node.key)?.name;
  const siblings = (/^Export/.test(named.parent.type) ? named.parent.parent : named.parent).children;
  const declared = siblings.map((node) => node.declaration ?? node).filter((node) => nameOf(node) === nameOf(named));
  const overloads = declared.map((node) => node.value ?? node).filter((node) => node.params && !node.body);
  return overloads.length ? overloads : [fn];
}

// signatureOf returns the shape of the arguments of a declared function or class. Steps are the tests' calls of it.
function signatureOf(declared, steps) {
  const calls = steps.filter(({ isOdd }) => !isOdd).map(({ args }) => args);
  const { node, unit } = declared ?? {};
  const fn = node?.params ? node : node?.body.body.findLast(({ kind }) => kind === "constructor")?.value;
  const width = Math.max(0, ...calls.map(({ items }) => items.length));
  const asGiven = {
    kind: "array",
    items: Array.from({ length: width }, (_, at) => learned(itemsAt(calls, at), unit?.isTyped ?? true)),
    required: Math.min(width, ...calls.map(({ items }) => items.length)),
  };
  const isKnown = fn && !inside(fn).some(({ name }) => name === "arguments");
  const options = isKnown ? overloadsOf(fn).map((overload) => parametersShape(overload, unit, calls)) : [asGiven];
  // A test may break the types on purpose. Such a call is repeated, but not varied.
  const odd = steps.map(({ args }) => args).filter((call) => !options.some((option) => fits(call, option)));
  return oneOf(() => [...options, odd.length > 0 && exactly(odd)]);
}

module.exports = { signatureOf };
