// Finds a program's types, and those that a compiler turns into code: in Vue's macros, and under decorators.
const { walk } = require("./tree.cjs");

const VUE_MACRO = /^define(Props|Emits|Model)$/;
const DECLARES_TYPE = /^TS(Interface|TypeAlias)Declaration$/;
const LAYOUT_FIELDS = new Set(["start", "end", "loc", "range", "extra", "raw"]);

const isDecorated = (node) => node.decorators?.length > 0;

function typeOfParameter(parameter) {
  const inner = parameter.parameter ?? parameter.left;
  return inner ? typeOfParameter(inner) : parameter.typeAnnotation;
}

// metadataOf returns the types of a class that TypeScript hands to its decorators, with emitDecoratorMetadata.
function metadataOf(node) {
  return node.body.body.flatMap((member) => {
    if (member.type !== "MethodDefinition") return isDecorated(member) ? [member.typeAnnotation] : [];
    const { params, returnType } = member.value;
    const names = params.map((one) => one.parameter ?? one.left ?? one);
    const hasDecorator = [member, ...params, ...names].some(isDecorated);
    const isSeen = hasDecorator || (member.kind === "constructor" && isDecorated(node));
    return isSeen ? [...params.map(typeOfParameter), returnType] : [];
  });
}

function typesUsedBy(node) {
  if (/^Class(Declaration|Expression)$/.test(node.type)) return metadataOf(node);
  const isMacro = node.type === "CallExpression" && VUE_MACRO.test(node.callee.name);
  return isMacro ? [node.typeArguments ?? node.typeParameters] : [];
}

// declarationsIn returns each {name, node} by which a statement declares or imports what may be a type.
function declarationsIn(statement) {
  const node = statement.declaration ?? statement;
  if (DECLARES_TYPE.test(node.type)) return [{ name: node.id.name, node }];
  if (node.type !== "ImportDeclaration") return [];
  return node.specifiers.map((one) => ({ name: one.local.name, node: { ...node, specifiers: [one] } }));
}

// runTimeTypes returns a text that sums up those types, and the file's declarations that they name.
function runTimeTypes(program) {
  const types = walk(program).flatMap(typesUsedBy).map((type) => type ?? null);
  const declarations = program.body.flatMap(declarationsIn);
  for (const type of types) { // the list grows
    const names = new Set(type ? walk(type).map((node) => node.name) : []);
    for (const { name, node } of declarations) {
      if (names.has(name) && !types.includes(node)) types.push(node);
    }
  }
  return JSON.stringify(types, (key, value) => {
    if (LAYOUT_FIELDS.has(key)) return undefined;
    return typeof value === "bigint" ? String(value) : value;
  });
}

const TYPE_PART = /^(TS)?Type(Annotation|Parameter(Declaration|Instantiation))$/;

// typeRanges returns the start and end of each piece that only says what type something has.
function typeRanges(nodes, tokens) {
  const previous = new Map(tokens.slice(1).map((token, i) => [token.start, tokens[i]]));
  const withLead = (node, lead) => {
    const token = previous.get(node.start);
    return [[lead.test(token?.text) ? token.start : node.start, node.end]];
  };
  return nodes.flatMap((node) => {
    if (TYPE_PART.test(node.type)) return withLead(node, /Annotation$/.test(node.type) ? /^\?$/ : /^$/);
    if (/^TS(As|Satisfies)Expression$/.test(node.type)) return withLead(node.typeAnnotation, /^(as|satisfies)$/);
    return node.type === "TSNonNullExpression" ? [[node.end - 1, node.end]] : [];
  });
}

module.exports = { runTimeTypes, typeRanges };
