// Translates an ESTree program to the syntax tree that it shares with Python. Package flow describes that.
const { bare, isFunction, stringOf } = require("./tree.cjs");

const COMPARISON = /^([!=]==?|[<>]=?|in|instanceof)$/;
const LOGIC = { "&&": "and", "||": "or", "??": "??" };
// The generic types that stand for their argument, and those that stand for many of their last.
const WRAPPER = /^(Promise|Awaited|Readonly|Partial|Required|NonNullable|Pick|Mocked|MockedObject)$/;
const COLLECTION = /^((Readonly)?(Array|Set|Map)|Record|Iterable)$/;
const NOT_CODE = new Set(["loc", "extra", "typeAnnotation", "typeParameters", "typeArguments", "returnType"]);

let inBytes;

function make(kind, at, fields) {
  const node = { kind, start: inBytes[at.start], end: inBytes[at.end] };
  for (const name in fields) if (fields[name] && fields[name].length !== 0) node[name] = fields[name];
  return node;
}

const each = (nodes) => (nodes ?? []).filter(Boolean).map(read);
const maybe = (node) => node && read(node);
const named = (name, at, marks) => make("name", at, { name, marks });
const member = (value, name, at) => make("member", at, { value, name });
const declare = (name, value, at) => make("assign", at, { target: named(name, at, "b"), value });
const exportAs = (name, value, at) => make("export", at, { name, value });
const keyOf = ({ key, computed }) =>
  stringOf(key) ?? (computed || !key ? "" : (key.name ?? key.id?.name ?? `${key.value}`));
const decoratorsOf = (node) => each(node.decorators?.map((one) => one.expression));

function read(wrapped) {
  const node = bare(wrapped);
  if (READERS[node.type]) return READERS[node.type](node);
  const inner = Object.keys(node).flatMap((key) => (NOT_CODE.has(key) ? [] : node[key]));
  return make("other", node, { items: each(inner.filter((child) => child?.type)) });
}

// statements leaves out a directive, which has to stay first.
const statements = (nodes) => each(nodes.filter((node) => !node.directive));

function block(node) {
  if (!node) return undefined;
  if (node.type === "BlockStatement") return make("block", node, { items: statements(node.body) });
  return make("block", node, { items: [read(node)], marks: "{" });
}

// pattern reads what is assigned to. The marks say how its names are declared, if they are.
function pattern(wrapped, marks) {
  const node = bare(wrapped);
  if (!node) return undefined;
  const inner = (child) => pattern(child, marks);
  switch (node.type) {
    case "Identifier":
      return named(node.name, node, marks);
    case "VariableDeclaration":
      return pattern(node.declarations[0].id, node.kind === "var" ? "v" : "b");
    case "AssignmentPattern":
      return make("assign", node, { target: inner(node.left), value: read(node.right) });
    case "RestElement":
      return make("spread", node, { value: inner(node.argument) });
    case "Property":
      return make("property", node, { name: keyOf(node), value: inner(node.value) });
    case "ObjectPattern":
      return make("object", node, { items: node.properties.map(inner) });
    case "ArrayPattern":
      return make("list", node, { items: node.elements.filter(Boolean).map(inner) });
  }
  return read(node);
}

// types returns those that an annotation allows.
function types(node) {
  if (!node) return [];
  if (node.type === "Identifier") return [named(node.name, node)];
  if (node.type === "TSQualifiedName") return types(node.left).map((owner) => member(owner, node.right.name, node));
  if (node.type === "TSArrayType") return [make("list", node, { items: types(node.elementType) })];
  if (node.type === "TSTypeLiteral") return [interfaceOf(node, node.members)];
  const name = node.typeName ?? (node.type === "TSExpressionWithTypeArguments" && node.expression);
  if (!name) return (node.types ?? [node.typeAnnotation]).flatMap(types);
  const given = (node.typeParameters ?? node.typeArguments)?.params ?? [];
  if (COLLECTION.test(name.name)) return [make("list", node, { items: types(given.at(-1)) })];
  return types(WRAPPER.test(name.name) ? given[0] : name);
}

const annotation = (node) => node && make("other", node, { items: types(node) });

function parameter(given) {
  const node = given.parameter ?? given;
  const target = node.left ?? node.argument ?? node;
  const marks = (node.argument ? "*" : "") + (target.optional ? "?" : "") + (given.parameter ? "f" : "");
  return make("param", given, {
    name: target.name,
    target: !target.name && pattern(target, "v"),
    type: annotation(target.typeAnnotation ?? node.typeAnnotation),
    value: maybe(node.right),
    marks,
  });
}

// functionOf is given the node that names a function, which for a method is another than the function.
function functionOf(node, head = node, name = node.id?.name, declares = "") {
  const type = node.returnType ?? node.typeAnnotation;
  const promises = type?.typeAnnotation?.typeName?.name === "Promise";
  const flags = { a: node.async || promises, x: !node.body, p: head.kind === "get", q: head.kind === "set" };
  const marks =
    declares +
    (node.type === "ArrowFunctionExpression" ? ">" : "") +
    Object.keys(flags)
      .filter((mark) => flags[mark])
      .join("");
  const inline = (body) => make("block", body, { items: [make("return", body, { value: read(body) })], marks: "=" });
  return make("function", head, {
    name,
    head: inBytes[head.key?.start],
    decorators: decoratorsOf(head),
    items: (node.params ?? node.parameters ?? []).filter((one) => one.name !== "this").map(parameter),
    type: annotation(type),
    body: node.body && (node.body.type === "BlockStatement" ? block(node.body) : inline(node.body)),
    marks,
  });
}

// classMember reads a method or a field, of a class or of an interface.
function classMember(node) {
  const name = keyOf(node) || (node.key?.property ? `[${node.key.property.name}]` : ""); // as in [Symbol.iterator]
  const signature = node.typeAnnotation?.typeAnnotation;
  if (/Method/.test(node.type)) return functionOf(node.value ?? node, node, name, "b");
  if (isFunction(node.value)) return functionOf(bare(node.value), node, name, "b");
  if (!node.value && signature?.type === "TSFunctionType") return functionOf(signature, node, name, "b");
  if (node.type === "StaticBlock") return make("other", node, { items: each(node.body) });
  const target = member(named("this", node), name || "__getattr__", node); // an index signature allows any name
  const value = make("assign", node, { target, type: annotation(node.typeAnnotation), value: maybe(node.value) });
  return make("do", node, { value });
}

function interfaceOf(node, members, bases = []) {
  const body = make("block", node, { items: members.map(classMember) });
  return make("class", node, { name: node.id?.name, items: bases, body, marks: "bx" });
}

function classOf(node) {
  return make("class", node, {
    name: node.id?.name,
    decorators: decoratorsOf(node),
    items: [...each([node.superClass]), ...(node.implements ?? []).flatMap(types)],
    body: make("block", node.body, { items: node.body.body.map(classMember) }),
    marks: "b",
  });
}

function call(node, marks) {
  const [first] = node.arguments;
  const loads = node.callee.name === "require" || node.callee.type === "Import";
  if (loads && stringOf(first) !== undefined) return make("import", node, { name: stringOf(first) });
  return make("call", node, { value: read(node.callee), items: each(node.arguments), marks });
}

// exportedAs returns the name that an assignment to exports or module.exports gives, which is "" for the whole.
function exportedAs({ object, property, computed }) {
  const isExports = (node) =>
    node?.name === "exports" || (node?.object?.name === "module" && node.property.name === "exports");
  if (isExports({ object, property })) return "";
  return isExports(object) && !computed ? property.name : undefined;
}

function assignment(node) {
  const name = exportedAs(node.left);
  if (name !== undefined) return exportAs(name, read(node.right), node);
  const operator = node.operator.slice(0, -1);
  return make("assign", node, {
    name: LOGIC[operator] ?? operator,
    target: pattern(node.left),
    value: read(node.right),
  });
}

function imported(node, name) {
  const module = make("import", node, { name: node.source.value });
  return name === undefined ? module : member(module, name, node);
}

// exportsOf returns the exports of all that a translated declaration names.
function exportsOf(declaration, at) {
  const names = (node) => {
    if (!node || node.marks?.match(/[bv]/)) return node?.name ? [node.name] : [];
    return node.kind === "assign" ? names(node.target) : [node.value, ...(node.items ?? [])].flatMap(names);
  };
  return names(declaration).map((name) => exportAs(name, named(name, at), at));
}

const specified = (node) => node?.name ?? node?.value;
const holding = (kind) => (node) => make(kind, node, { value: maybe(node.argument ?? node.expression) });
const jump = (name) => (node) => make("jump", node, { name });
const loopOver = (node) =>
  make("loop", node, { target: pattern(node.left), value: read(node.right), body: block(node.body) });
const loopWhile = (node) =>
  make("loop", node, { items: each([node.init, node.update]), test: maybe(node.test), body: block(node.body) });

const READERS = {
  Identifier: (node) => (node.name === "undefined" ? make("constant", node, { name: "null" }) : named(node.name, node)),
  ThisExpression: (node) => named("this", node),
  Super: (node) => named("super", node),
  Literal: (node) =>
    typeof node.value === "string"
      ? make("text", node, { name: node.value.slice(0, 200) })
      : make("constant", node, { name: node.raw.slice(0, 200) }),
  TemplateLiteral: (node) =>
    node.expressions.length > 0
      ? make("other", node, { items: each(node.expressions) })
      : make("text", node, { name: stringOf(node)?.slice(0, 200) }),
  ChainExpression: (node) => read(node.expression),
  MemberExpression: (node) =>
    node.computed
      ? make("index", node, { value: read(node.object), test: read(node.property) })
      : make("member", node, {
          value: read(node.object),
          name: node.property.name ?? node.property.id.name,
          marks: node.optional && "?",
        }),
  CallExpression: (node) => call(node, node.optional && "?"),
  NewExpression: (node) => call(node, "w"),
  TaggedTemplateExpression: (node) => make("call", node, { value: read(node.tag), items: [read(node.quasi)] }),
  ImportExpression: (node) =>
    call({ ...node, callee: { ...node, type: "Import", source: null }, arguments: [node.source] }),
  JSXOpeningElement: (node) =>
    make("call", node, { value: read(node.name), items: [make("object", node, { items: each(node.attributes) })] }),
  JSXIdentifier: (node) => make(/^[A-Z]/.test(node.name) || node.isOwner ? "name" : "text", node, { name: node.name }),
  JSXMemberExpression: (node) => member(read({ ...node.object, isOwner: true }), node.property.name, node),
  JSXAttribute: (node) => make("property", node, { name: `${node.name.name}`, value: maybe(node.value) }),
  JSXExpressionContainer: (node) => read(node.expression),
  JSXClosingElement: (node) => make("other", node),
  FunctionExpression: (node) => functionOf(node),
  ArrowFunctionExpression: (node) => functionOf(node),
  FunctionDeclaration: (node) => functionOf(node, node, node.id?.name, "b"),
  ClassDeclaration: classOf,
  ClassExpression: classOf,
  TSInterfaceDeclaration: (node) => interfaceOf(node, node.body.body, (node.extends ?? []).flatMap(types)),
  TSTypeAliasDeclaration: (node) =>
    node.typeAnnotation.members
      ? interfaceOf(node, node.typeAnnotation.members)
      : declare(node.id.name, undefined, node),
  TSEnumDeclaration: (node) =>
    declare(
      node.id.name,
      make("other", node, { items: each((node.body ?? node).members.map((one) => one.initializer)) }),
      node,
    ),
  TSDeclareFunction: (node) => make("other", node),
  TSModuleDeclaration: (node) =>
    make("other", node, {
      items: [declare(node.id.name, undefined, node), ...each(node.body?.body?.map?.((s) => s.declaration ?? s))],
    }),
  ObjectExpression: (node) => make("object", node, { items: each(node.properties) }),
  Property: (node) =>
    make("property", node, {
      name: keyOf(node),
      value: node.kind !== "init" ? functionOf(node.value, node) : read(node.value),
    }),
  ArrayExpression: (node) => make("list", node, { items: each(node.elements) }),
  SpreadElement: holding("spread"),
  AwaitExpression: holding("await"),
  YieldExpression: holding("yield"),
  AssignmentExpression: assignment,
  UpdateExpression: (node) => make("assign", node, { name: node.operator[0], target: read(node.argument) }),
  UnaryExpression: (node) => {
    if (node.operator === "delete") return make("delete", node, { target: read(node.argument) });
    return node.operator === "!"
      ? holding("not")(node)
      : make("operate", node, { name: node.operator, items: [read(node.argument)] });
  },
  BinaryExpression: (node) => {
    const name = node.operator.replace(/^([!=]=)=$/, "$1");
    return make(COMPARISON.test(name) ? "compare" : "operate", node, { name, items: each([node.left, node.right]) });
  },
  LogicalExpression: (node) =>
    make("logic", node, { name: LOGIC[node.operator], items: each([node.left, node.right]) }),
  ConditionalExpression: (node) =>
    make("choice", node, { test: read(node.test), items: each([node.consequent, node.alternate]) }),

  ExpressionStatement: (node) => make("do", node, { value: read(node.expression) }),
  BlockStatement: (node) => make("other", node, { body: block(node) }),
  LabeledStatement: (node) => ({ ...read(node.body), start: inBytes[node.start] }),
  VariableDeclaration: (node) => {
    const one = (d) => {
      const cast =
        d.init?.type === "TSAsExpression" || d.init?.type === "TSSatisfiesExpression"
          ? d.init.typeAnnotation
          : undefined;
      const type = annotation(d.id.typeAnnotation ?? cast);
      return make("assign", d, { target: pattern(d.id, node.kind === "var" ? "v" : "b"), type, value: maybe(d.init) });
    };
    return make("other", node, { items: node.declarations.map(one) });
  },
  IfStatement: (node) =>
    make("if", node, { test: read(node.test), body: block(node.consequent), else: block(node.alternate) }),
  ForOfStatement: loopOver,
  ForInStatement: loopOver,
  ForStatement: loopWhile,
  WhileStatement: loopWhile,
  DoWhileStatement: loopWhile,
  SwitchStatement: (node) => make("switch", node, { value: read(node.discriminant), items: each(node.cases) }),
  SwitchCase: (node) =>
    make("case", node, { test: maybe(node.test), body: make("block", node, { items: each(node.consequent) }) }),
  TryStatement: (node) =>
    make("try", node, { body: block(node.block), items: each([node.handler]), finally: block(node.finalizer) }),
  CatchClause: (node) => make("handler", node, { target: pattern(node.param, "b"), body: block(node.body) }),
  ReturnStatement: holding("return"),
  ThrowStatement: holding("raise"),
  BreakStatement: jump("break"),
  ContinueStatement: jump("continue"),

  ImportDeclaration: (node) => {
    const nameOf = (one) =>
      one.type === "ImportNamespaceSpecifier" ? undefined : (specified(one.imported) ?? "default");
    return make("other", node, {
      items: node.specifiers.map((one) => declare(one.local.name, imported(node, nameOf(one)), node)),
    });
  },
  TSImportEqualsDeclaration: (node) => {
    const name = stringOf(node.moduleReference.expression);
    return declare(node.id.name, name ? make("import", node, { name }) : types(node.moduleReference)[0], node);
  },
  TSExportAssignment: (node) => exportAs("", read(node.expression), node),
  ExportAllDeclaration: (node) =>
    node.exported
      ? exportAs(specified(node.exported), imported(node), node)
      : make("importAll", node, { value: imported(node) }),
  ExportDefaultDeclaration: (node) => exportAs("default", read(node.declaration), node),
  ExportNamedDeclaration: (node) => {
    const valueOf = ({ local }) => (node.source ? imported(node, specified(local)) : read(local));
    const declared = each([node.declaration]);
    const listed = node.specifiers.map((one) => exportAs(specified(one.exported), valueOf(one), node));
    return make("other", node, { items: [...declared, ...exportsOf(declared[0], node), ...listed] });
  },
};

// translate is given the offset in bytes of each index into the text.
function translate(program, offsets) {
  inBytes = offsets;
  return make("module", program, { items: statements(program.body) });
}

module.exports = { translate };
