// Reads the shapes of declared types. Where it cannot, the values that tests have given there stand in.
const shapes = require("./shapes.cjs");
const { around, bare, keyOf } = require("./syntax.cjs");
const { valueTerm } = require("./terms.cjs");
const { isOwn, locate, unitOf } = require("./world.cjs");

const { ANY, ANY_OBJECT, NUMBER, arrayOf, constant, exactly, learned, oneOf, optionsOf, tupleOf } = shapes;
const { isFixed, itemsAt, itemsIn, valuesOf } = shapes;

// lookUp returns the declarations of a type's name in a file, as { node, unit }. It follows imports.
function lookUp(name, unit, depth = 0) {
  const isType = (node) => /^TS(TypeAlias|Interface|Enum)Declaration$/.test(node.type) && node.id.name === name;
  if (unit.topLevel.some(isType)) return unit.topLevel.filter(isType).map((node) => ({ node, unit }));
  for (const { type, source, specifiers } of depth < 4 ? unit.tree.body : []) {
    const found = specifiers?.find((specifier) => keyOf(specifier.exported ?? specifier.local) === name);
    const file = source && (found || type === "ExportAllDeclaration") && locate(source.value, unit.file);
    const there = isOwn(file) && unitOf(file);
    const declared = there ? lookUp(found ? keyOf(found.imported ?? found.local ?? {}) : name, there, depth + 1) : [];
    if (declared.length) return declared;
  }
  return [];
}

// literalOf returns the value of a literal, in a list.
function literalOf(wrapped) {
  const node = bare(wrapped);
  if (node?.operator === "-" && typeof node.argument?.value === "number") return [-node.argument.value];
  return node?.type === "Literal" && !node.regex ? [node.value] : [];
}

function enumShape(node, unit) {
  let last = -1;
  const members = (node.members ?? node.body.members).flatMap(({ id, initializer }) => {
    [last] = initializer ? literalOf(initializer) : [last + 1];
    const text = id.name && /^Export/.test(node.parent.type) ? `${node.id.name}.${id.name}` : undefined;
    return last === undefined || Number.isNaN(last) ? [] : { ...valueTerm(last), text, file: unit.file };
  });
  return exactly(members);
}

function objectShape(members, scope, examples) {
  const shape = { kind: "object", props: new Map() };
  for (const { type, key, computed, optional, typeAnnotation } of members) {
    if (type === "TSIndexSignature") shape.rest = shapeOf(typeAnnotation, scope, itemsIn(examples, "object"));
    if (!key) continue;
    if (computed) return undefined;
    const declared = type === "TSPropertySignature" ? typeAnnotation : undefined;
    shape.props.set(keyOf(key), { shape: shapeOf(declared, scope, valuesOf(examples, keyOf(key))), optional });
  }
  return shape;
}

// merged returns the shape of the objects that have some shapes all at once.
function merged(parts) {
  const options = parts.map((part) => (part ? optionsOf(part).filter(({ kind }) => kind !== "exactly") : []));
  if (!options.every((list) => list.length === 1 && list[0].kind === "object")) return undefined;
  const all = options.flat();
  const { rest } = all.findLast((object) => object.rest) ?? {};
  return { kind: "object", props: new Map(all.flatMap(({ props }) => [...props])), rest };
}

// withProps returns an object's shape with other properties.
function withProps(shape, change) {
  const object = merged([shape]);
  return object && { ...object, props: new Map([...object.props].flatMap(change)) };
}

// keysIn returns the strings of a type such as "a" | "b".
function keysIn(shape) {
  const options = optionsOf(shape);
  const isClosed = options.length > 0 && options.every(({ kind, unread }) => kind === "exactly" && !unread);
  return isClosed ? options.flatMap(({ terms }) => terms.map(({ value }) => String(value))) : undefined;
}

// GENERICS has the standard types. Each gets a function from an argument's place and examples to its shape.
const list = (arg, examples) => arrayOf(arg(0, itemsIn(examples, "array")));
const setOf = (arg) => ({ kind: "new", type: "Set", args: tupleOf([arrayOf(arg(0, []))]) });
const mapOf = (arg) => ({ kind: "new", type: "Map", args: tupleOf([arrayOf(tupleOf([arg(0, []), arg(1, [])]))]) });
const picking = (wanted) => (arg, examples) => {
  const keys = keysIn(arg(1, []));
  return keys && withProps(arg(0, examples), (prop) => (keys.includes(prop[0]) === wanted ? [prop] : []));
};
const making = (optional) => (arg, examples) =>
  withProps(arg(0, examples), ([key, prop]) => [[key, { ...prop, optional }]]);
const GENERICS = {
  ...{ __proto__: null, Array: list, ReadonlyArray: list, Iterable: list },
  ...{ Set: setOf, ReadonlySet: setOf, Map: mapOf, ReadonlyMap: mapOf },
  ...{ Partial: making(true), Required: making(false), Pick: picking(true), Omit: picking(false) },
  Date: () => ({ kind: "new", type: "Date", args: tupleOf([NUMBER]) }),
  Readonly: (arg, examples) => arg(0, examples),
  Record(arg, examples) {
    const [keys, shape] = [keysIn(arg(0, [])), arg(1, itemsIn(examples, "object"))];
    if (keys) return { kind: "object", props: new Map(keys.map((key) => [key, { shape }])) };
    const takesAny = optionsOf(arg(0, [])).some(({ kind }) => kind === "string");
    return takesAny ? { kind: "object", props: new Map(), rest: shape } : undefined;
  },
};

const parametersOf = (node) => node.typeParameters?.params ?? [];
const nameOfParameter = ({ name }) => name?.name ?? name;

function referenceShape(node, scope, examples) {
  const { name } = node.typeName ?? node.expression;
  const args = (node.typeArguments ?? node.typeParameters)?.params ?? [];
  const arg = (at, own) => shapeOf(args[at], scope, own);
  if (!name) return undefined;
  if (scope.bound?.has(name)) return scope.bound.get(name)(examples);
  const parameter = around(node).flatMap(parametersOf).find((own) => nameOfParameter(own) === name);
  if (parameter?.constraint) return shapeOf(parameter.constraint, scope, examples);
  if (parameter) return examples.length ? learned(examples) : NUMBER;
  const depth = (scope.depth ?? 0) + 1;
  const parts = (depth < 12 ? lookUp(name, scope.unit) : []).map(({ node: declared, unit }) => {
    const bind = (own, at) => (args[at] ? [[nameOfParameter(own), (given) => arg(at, given)]] : []);
    const inner = { unit, depth, bound: new Map(parametersOf(declared).flatMap(bind)) };
    if (declared.type === "TSEnumDeclaration") return enumShape(declared, unit);
    if (declared.typeAnnotation) return shapeOf(declared.typeAnnotation, inner, examples);
    const parents = (declared.extends ?? []).map((parent) => referenceShape(parent, inner, examples));
    return merged([...parents, objectShape(declared.body.body, inner, examples)]);
  });
  return parts.length > 1 ? merged(parts) : parts.length ? parts[0] : GENERICS[name]?.(arg, examples);
}

function read(node, scope, examples) {
  const keyword = /^TS(\w+)Keyword$/.exec(node.type)?.[1].toLowerCase();
  if (["number", "string", "boolean", "bigint"].includes(keyword)) return { kind: keyword };
  if (["null", "undefined", "void"].includes(keyword)) return constant(keyword === "null" ? null : undefined);
  if (["any", "unknown"].includes(keyword)) return oneOf(() => [learned(examples), ANY]);
  if (keyword === "object") return oneOf(() => [learned(examples), ANY_OBJECT]);
  const each = (types) => types.map((type) => shapeOf(type, scope, examples));
  switch (node.type) {
    case "TSTypeAnnotation":
    case "TSParenthesizedType":
      return shapeOf(node.typeAnnotation, scope, examples);
    case "TSTypeOperator":
      return node.operator === "readonly" ? shapeOf(node.typeAnnotation, scope, examples) : undefined;
    case "TSLiteralType":
      return literalOf(node.literal).map(constant)[0];
    case "TSUnionType":
      return oneOf(() => each(node.types));
    case "TSIntersectionType":
      return merged(each(node.types));
    case "TSArrayType":
      return arrayOf(shapeOf(node.elementType, scope, itemsIn(examples, "array")));
    case "TSTupleType":
      if (node.elementTypes.some((type) => /Rest|Optional/.test(type.type))) return undefined;
      return tupleOf(node.elementTypes.map((type, at) => shapeOf(type, scope, itemsAt(examples, at))));
    case "TSNamedTupleMember":
      return shapeOf(node.elementType, scope, examples);
    case "TSTypeLiteral":
      return objectShape(node.members, scope, examples);
    case "TSTypeReference":
      return referenceShape(node, scope, examples);
  }
}

// shapeOf returns the shape of a type. Its scope has the unit that it is written in, and what its parameters stand for.
function shapeOf(node, scope, examples) {
  return oneOf(() => {
    const shape = node && read(node, scope, examples);
    const fixed = examples.filter(isFixed);
    return shape ? [shape, fixed.length > 0 && exactly(fixed, true)] : [learned(examples, true)];
  });
}

module.exports = { literalOf, shapeOf };
