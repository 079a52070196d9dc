// What a name stands for, where the project sets it once to a number or a text.
const { statSync } = require("node:fs");
const path = require("node:path");
const { bare, isClass, isFunction, nameOf, walk } = require("./nodes.cjs");

const MOST_STEPS = 12; // from name to name
const FOLDS = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b,
  "**": (a, b) => a ** b, "<<": (a, b) => a << b,
};
const ENDINGS = ["", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", "/index.ts", "/index.js"];

// valueOf returns the value of a literal, of a constant's name, or of arithmetic on those; or else undefined.
function valueOf(file, wrapped, steps = MOST_STEPS) {
  const node = bare(wrapped);
  if (!node || !steps) return undefined;
  const inner = (part) => valueOf(file, part, steps - 1);
  switch (node.type) {
    case "Literal":
      return ["number", "string"].includes(typeof node.value) ? node.value : undefined;
    case "UnaryExpression":
      return node.operator === "-" && typeof inner(node.argument) === "number" ? -inner(node.argument) : undefined;
    case "BinaryExpression": {
      const sides = [inner(node.left), inner(node.right)];
      return sides.every((side) => typeof side === "number") ? FOLDS[node.operator]?.(...sides) : undefined;
    }
    case "Identifier": {
      const found = declaration(file, node, node.name);
      const from = (!found || isTop(file, found)) && file.imports?.get(node.name);
      return from ? exported(from.file, from.name, steps) : inner(initial(file, found));
    }
    case "MemberExpression": {
      if (node.computed) return undefined;
      const from = file.imports?.get(node.object.name);
      return from && !from.name ? exported(from.file, node.property.name, steps) : inner(field(file, node));
    }
  }
  return undefined;
}

const isTop = (file, node) => !file.above(node).some((outer) => isFunction(outer) || outer.type === "BlockStatement");
const binds = (pattern, name) => walk(pattern.left ?? pattern).some((inner) => inner.name === name);
const exported = (file, name, steps) => valueOf(file, initial(file, declaredIn(file.tree, name)), steps - 1);

function declaredIn(scope, name) {
  const statements = [scope.body, scope.init, scope.left, scope.right, scope.consequent].flat();
  const declarators = statements.flatMap((s) => (s?.declaration ?? s)?.declarations ?? []);
  return declarators.find((d) => binds(d.id, name)) ?? scope.params?.find((param) => binds(param, name));
}

// declaration returns the declarator or the parameter that a name refers to in some place.
const declaration = (file, node, name) => file.above(node).map((scope) => declaredIn(scope, name)).find(Boolean);

function initial(file, declarator) {
  const plain = declarator?.id?.type === "Identifier" && file.parent(declarator).kind === "const";
  return plain ? declarator.init : undefined;
}

// field returns what this.most or Class.most starts as, if the file never sets it again.
function field(file, node) {
  const name = node.property.name;
  const owner = node.object.type === "ThisExpression"
    ? file.above(node).find(isClass)
    : file.topLevel().find((s) => isClass(s) && s.id && s.id.name === node.object.name);
  const value = owner?.body.body.find((m) => m.type === "PropertyDefinition" && m.key?.name === name)?.value;
  if (!value) return undefined;
  const writes = walk(file.tree).filter((n) => /^(Assignment|Update)Expression$/.test(n.type));
  return writes.some((n) => nameOf(n.left ?? n.argument).endsWith(`.${name}`)) ? undefined : value;
}

// importOf returns the path that a statement imports or requires, and pairs of a local name and the name there.
// A whole module has no name there.
function importOf(statement) {
  if (statement.type === "ImportDeclaration") {
    const named = statement.specifiers.filter((each) => each.type !== "ImportDefaultSpecifier");
    return { from: statement.source.value, names: named.map((each) => [each.local.name, nameOf(each.imported)]) };
  }
  const { id, init } = statement.kind === "const" ? statement.declarations[0] : {};
  if (bare(init)?.callee?.name !== "require") return undefined;
  const properties = (id.properties ?? []).filter((each) => each.value?.name && !each.computed);
  const names = id.name ? [[id.name, ""]] : properties.map((each) => [each.value.name, nameOf(each.key)]);
  return { from: nameOf(bare(init).arguments[0]), names };
}

// importsOf maps the names that a file imports by a relative path to that file, as load gives it, and the name there.
function importsOf(file, load) {
  const imports = new Map();
  for (const { from, names } of file.tree.body.map(importOf).filter(Boolean)) {
    if (!from.startsWith(".") || !names.length) continue;
    const base = path.resolve(path.dirname(file.name), from);
    const paths = [base, base.replace(/\.[cm]?jsx?$/, "")].flatMap((stem) => ENDINGS.map((ending) => stem + ending));
    const found = paths.find((each) => /\.[cm]?[jt]sx?$/.test(each) && isFile(each));
    const other = found && load(found);
    for (const [local, name] of other ? names : []) imports.set(local, { file: other, name });
  }
  return imports;
}

function isFile(name) {
  try {
    return statSync(name).isFile();
  } catch {
    return false;
  }
}

module.exports = { declaration, importsOf, valueOf };
