// Rules that print TypeScript and Flow as JavaScript, and an ES module as the body of a function.
// A rule gets a node and the printer of compile.cjs. A node with no rule keeps its text.
const { around, bare, declaredBy, keyOf } = require("./syntax.cjs");

const quote = JSON.stringify;
const nothing = () => "";
const inner = (node, p) => p.print(node.expression);
const isType = (node) => /type/.test(node.importKind ?? node.exportKind);
const keyIn = (member, p) => (member.computed ? `[${p.print(member.key)}]` : p.print(member.key));

// signature prints a function's parameters, after the mark by which its declaration is found again.
function signature(fn, p) {
  const params = fn.params.filter((param) => param.name !== "this");
  return `(${p.mark(fn)}${params.map(p.print).join(",")})`;
}

function method(member, p, body = p.print(member.value.body)) {
  const { async, generator } = member.value;
  const kind = /^[gs]et$/.test(member.kind) ? member.kind : "";
  const words = [member.static && "static", async && "async", kind, generator && "*"].filter(Boolean);
  return `${words.join(" ")} ${keyIn(member, p)}${signature(member.value, p)}${body}`;
}

function plainFunction(fn, p) {
  const head = `${fn.async ? "async " : ""}function${fn.generator ? "*" : ""} ${fn.id?.name ?? ""}`;
  return head + signature(fn, p) + p.print(fn.body);
}

const isField = (member) => /Property(Definition)?$/.test(member.type);
const isPrivate = (member) => /^Private/.test(member.key?.type);
const fieldOfThis = ({ computed, key }, p) =>
  computed || key.type === "Literal" ? `this[${p.print(key)}]` : `this.${p.print(key)}`;

function isCode(member) {
  if (member.declare || member.abstract || /^TS/.test(member.type)) return false;
  return isField(member) ? member.value || isPrivate(member) : member.type === "StaticBlock" || member.value.body;
}

// classOf prints a class. Where parameters declare properties, those are set before the fields.
//
//	constructor(private a) {}    constructor(a) { this.a = a; }
function classOf(node, p) {
  const members = node.body.body.filter(isCode);
  const constructor = members.find((member) => member.kind === "constructor");
  const properties = (constructor?.value.params ?? []).filter((param) => param.type === "TSParameterProperty");
  const setsLate = (member) => properties.length > 0 && isField(member) && !member.static && member.value;
  const print = (member) => {
    if (member.type === "StaticBlock") return p.print(member);
    if (isField(member)) {
      const value = member.value && !setsLate(member) ? `=${p.print(member.value)}` : "";
      return `${member.static ? "static " : ""}${keyIn(member, p)}${value};`;
    }
    if (member !== constructor || !properties.length) return method(member, p);
    const names = properties.map(({ parameter }) => (parameter.left ?? parameter).name);
    const fields = members.filter(setsLate).map((field) => `${fieldOfThis(field, p)}=${p.print(field.value)}`);
    const statements = member.value.body.body;
    const lines = statements.map(p.print);
    const afterSuper = 1 + statements.findIndex((statement) => statement.expression?.callee?.type === "Super");
    lines.splice(afterSuper, 0, ...names.map((name) => `this.${name}=${name}`), ...fields);
    return method(member, p, `{${lines.join(";\n")}}`);
  };
  const secrets = members.filter((member) => isField(member) && isPrivate(member) && !member.static);
  const reads = secrets.map((field) => fieldOfThis(field, p));
  const peek = reads.length ? `[__module.PRIVATE]() { return [super[__module.PRIVATE]?.(), ${reads}]; }` : "";
  const parent = node.superClass ? ` extends ${p.print(node.superClass)}` : "";
  return `class ${node.id?.name ?? ""}${parent} {${p.mark(node)}${members.map(print).join("\n")}${peek}}`;
}

//	enum A { B, C = "c" }    var A = {}; { const B = 0; ...; const C = "c"; ... }
function enumOf(node, p) {
  const { name } = node.id;
  const members = (node.members ?? node.body.members).map(({ id, initializer }) => {
    const key = quote(keyOf(id));
    const value = `${name}[${key}] = __last = ${initializer ? p.print(initializer) : "__last + 1"}`;
    const reverse = `if (typeof __last === "number") ${name}[__last] = ${key}`;
    return `${value}; ${reverse}; ${id.name && id.name !== name ? `const ${id.name} = __last;` : ""}`;
  });
  return `var ${name} = ${name} || {}; { let __last = -1; ${members.join("\n")} }`;
}

//	namespace A { export const b = 1; }    var A = A || {}; (() => { const b = 1; A.b = b; })()
function namespaceOf(node, p) {
  const body = (node.body?.body ?? []).map(p.print).filter(Boolean);
  const { name } = node.id;
  if (!body.length) return "";
  const merges = node.parent.type === "Program" || node.parent.parent.type === "Program";
  const declared = merges && p.topLevel.some((other) => /^Class/.test(other.type) && other.id?.name === name);
  return `${declared ? "" : `var ${name} = ${name} || {}`}; (() => { ${body.join(";\n")} })()`;
}

function importOf(node, p) {
  const specifiers = node.specifiers.filter((specifier) => !isType(specifier) && p.uses(specifier.local.name));
  if (isType(node) || (node.specifiers.length > 0 && !specifiers.length && p.isTyped)) return "";
  p.imports.push({ source: node.source.value, names: specifiers.map(importedBy) });
  return "";
}

// importedBy returns the local name of an import, and the key of what it stands for.
function importedBy({ type, local, imported }) {
  return [local.name, imported ? keyOf(imported) : type === "ImportDefaultSpecifier" ? "default" : "*"];
}

function exportOf(node, p) {
  if (isType(node)) return "";
  const { declaration, source, specifiers = [] } = node;
  const space = around(node).find((outer) => outer.type === "TSModuleDeclaration");
  const code = declaration ? p.print(declaration) : "";
  const names = code ? declaredBy(declaration) : [];
  if (space) return code && [code, ...names.map((name) => `${space.id.name}.${name} = ${name}`)].join(";");
  const named = specifiers.filter((specifier) => !isType(specifier));
  const pairs = named.map(({ exported, local }) => [keyOf(exported), local ? keyOf(local) : "*"]);
  if (source) p.imports.push({ source: source.value, names: [], passed: pairs });
  else p.exports.push(...pairs, ...names.map((name) => [name, name]));
  return code;
}

function defaultOf({ declaration }, p) {
  const code = p.print(declaration);
  const name = /Declaration$/.test(declaration.type) && declaration.id?.name;
  if (code) p.exports.push(["default", name || "__default"]);
  const unlessType = declaration.type === "Identifier" ? `typeof ${code} === "undefined" ? undefined :` : "";
  return name || !code ? code : `const __default = ${unlessType} ${code}`;
}

const TYPES = `TSTypeAnnotation TSTypeParameterDeclaration TSTypeParameterInstantiation TSInterfaceDeclaration
  TSTypeAliasDeclaration TSDeclareFunction TSNamespaceExportDeclaration TypeAnnotation TypeParameterDeclaration
  TypeParameterInstantiation TypeAlias OpaqueType InterfaceDeclaration DeclareVariable DeclareFunction DeclareClass
  DeclareTypeAlias DeclareExportDeclaration`;

module.exports = {
  ...Object.fromEntries(TYPES.split(/\s+/).map((type) => [type, nothing])),
  TSAsExpression: inner,
  TSSatisfiesExpression: inner,
  TSNonNullExpression: inner,
  TSTypeAssertion: inner,
  TSInstantiationExpression: inner,
  TypeCastExpression: inner,
  TSParameterProperty: (node, p) => p.print(node.parameter),
  TSEnumDeclaration: enumOf,
  TSModuleDeclaration: namespaceOf,
  Identifier: (node) => node.name,
  VariableDeclarator: ({ id, init }, p) => p.print(id) + (init ? `=${p.print(init)}` : ""),
  FunctionDeclaration: plainFunction,
  FunctionExpression: plainFunction,
  ArrowFunctionExpression: (fn, p) => `${fn.async ? "async " : ""}${signature(fn, p)}=>${p.print(fn.body)}`,
  ClassDeclaration: classOf,
  ClassExpression: classOf,
  Property(node, p) {
    if (node.method || node.kind !== "init") return method(node, p);
    return node.shorthand ? p.print(node.value) : `${keyIn(node, p)}:${p.print(node.value)}`;
  },
  // Only the project's own tools know what markup means.
  JSXElement: () => "__module.outside()",
  JSXFragment: () => "__module.outside()",

  ImportDeclaration: importOf,
  ExportNamedDeclaration: exportOf,
  ExportDefaultDeclaration: defaultOf,
  ExportAllDeclaration(node, p) {
    const passed = node.exported ? [[keyOf(node.exported), "*"]] : "all";
    if (!isType(node)) p.imports.push({ source: node.source.value, names: [], passed });
    return "";
  },
  TSImportEqualsDeclaration({ id, moduleReference: from }, p) {
    return `const ${id.name} = ${from.expression ? `require(${quote(bare(from.expression).value)})` : p.print(from)}`;
  },
  TSExportAssignment: (node, p) => `module.exports = ${p.print(node.expression)}`,
  MetaProperty: (node) => (node.meta.name === "import" ? "__module.meta" : "new.target"),
  ImportExpression: (node, p) => `__module.import(${p.print(node.source)})`,
};
