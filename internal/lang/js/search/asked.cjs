// The other types that code with no declared ones is prepared for, by the questions that it asks of a parameter.
const shapes = require("./shapes.cjs");
const { around, assignedBy, inside, isReference, namesIn } = require("./syntax.cjs");

const { BOOLEAN, NUMBER, STRING, arrayOf, constant, exactly, oneOf, optionsOf, tupleOf } = shapes;

const TYPEOF = { number: NUMBER, string: STRING, boolean: BOOLEAN, undefined: constant(undefined) };
const MAX_ARITY = 4;

const usesOf = (name, fn) => inside(fn.body).filter((node) => node.name === name && isReference(node));
const otherOperand = (node) => (node.parent.left === node ? node.parent.right : node.parent.left);

// withAliases adds the uses of the variables that may hold the same value, as b does after "b = a || []".
function withAliases(uses, fn) {
  const passesOn = (node) => /^(Conditional|Logical)Expression$/.test(node.parent.type) && node.parent.test !== node;
  const holders = uses.map((use) => around(use).find((node) => !passesOn(node)));
  const names = holders.flatMap((node) => (node.parent.init === node && node.parent.id?.name) || []);
  return [...uses, ...[...new Set(names)].flatMap((name) => usesOf(name, fn))];
}

// typeAskedBy returns the name of the type that a use is tested for, if it is.
function typeAskedBy(use) {
  const { parent } = use;
  if (parent.operator === "typeof") return otherOperand(parent)?.value;
  if (parent.operator === "instanceof" && parent.left === use) return parent.right.name;
  return parent.callee?.property?.name === "isArray" ? "Array" : undefined;
}

// functionsFor returns some that give their first argument back: one for each length that the uses ask about.
function functionsFor(uses) {
  const lengths = uses.filter(({ parent }) => parent.property?.name === "length").map(({ parent }) => parent);
  const arities = lengths.map((node) => otherOperand(node)?.value).filter((n) => n > 1 && n <= MAX_ARITY);
  const termOf = (arity) => ({ kind: "code", text: `(${[..."abcd"].slice(0, arity).join(", ")}) => a` });
  return exactly([...new Set([1, ...arities])].map(termOf), true);
}

// guardsThrow reports whether a use is in the condition of a throw.
function guardsThrow(use) {
  const branch = around(use).find((node) => node.parent?.test === node)?.parent.consequent;
  return Boolean(branch) && [branch, ...branch.children].some(({ type }) => type === "ThrowStatement");
}

// askedOf returns the shapes that some uses of a value ask about. Known has the options that it has in any case.
// If a wrong type is refused on purpose, a value of one is among them.
function askedOf(ownUses, fn, known) {
  const uses = withAliases(ownUses, fn);
  const types = new Set(uses.map(typeAskedBy));
  const has = (kind) => types.has(kind) || known.some((option) => option.kind === kind);
  const item = has("string") ? STRING : NUMBER;
  const others = {
    Array: !has("array") && arrayOf(item),
    Set: { kind: "new", type: "Set", args: tupleOf([arrayOf(item)]) },
    Map: { kind: "new", type: "Map", args: tupleOf([arrayOf(tupleOf([STRING, NUMBER]))]) },
    Date: { kind: "new", type: "Date", args: tupleOf([NUMBER]) },
    function: functionsFor(uses),
  };
  const asked = Object.entries({ ...TYPEOF, ...others }).flatMap(([type, shape]) => (types.has(type) && shape) || []);
  const isRefused = uses.some((use) => typeAskedBy(use) && guardsThrow(use));
  return isRefused ? [...asked, constant(!has("number") ? 1 : has("string") ? true : "a")] : asked;
}

// asksForMaps reports whether a function asks if a parameter, or something that it reads from one, is a Map.
function asksForMaps(param, fn) {
  const names = new Set(namesIn(param));
  const sourcesOf = (node) => (node.object ? [node.object] : node.children.filter((own) => own !== node.test));
  const derives = (node) => names.has(node.name) || sourcesOf(node).some(derives);
  for (const { id, init } of inside(fn.body).flatMap(assignedBy)) {
    if (init && derives(init)) for (const name of namesIn(id)) names.add(name);
  }
  const asks = (node) => node.operator === "instanceof" && node.right.name === "Map" && derives(node.left);
  return inside(fn.body).some(asks);
}

// withMaps returns a shape in which a Map may stand for an object, at any depth.
function withMaps(shape) {
  const widened = (option) => {
    if (option.kind === "array" && option.rest) return { ...option, rest: withMaps(option.rest) };
    if (option.kind !== "object") return option;
    const props = new Map([...option.props].map(([key, prop]) => [key, { ...prop, shape: withMaps(prop.shape) }]));
    const rest = option.rest && withMaps(option.rest);
    const entry = tupleOf([STRING, oneOf(() => (rest ? [rest] : [...props.values()].map((prop) => prop.shape)))]);
    return [{ ...option, props, rest }, { kind: "new", type: "Map", args: tupleOf([arrayOf(entry)]) }];
  };
  return oneOf(() => optionsOf(shape).flatMap(widened));
}

module.exports = { TYPEOF, askedOf, asksForMaps, usesOf, withMaps };
