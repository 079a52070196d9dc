// What a name stands for, where the project sets it once to a number or a text.
const { statSync } = require("node:fs");
const path = require("node:path");
const { bare, isFunction, nameOf, walk } = require("./tree.cjs");

const MOST_STEPS = 12; // from name to name
const FOLDS = {
  "+": (a, b) => a + b, "-": (a, b) => a - b, "*": (a, b) => a * b, "/": (a, b) => a / b,
  "**": (a, b) => a ** b, "<<": (a, b) => a << b,
};
const ENDINGS = ["", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", "/index.ts", "/index.js"];
// Imports are read as text, since each parser has a tree of its own for them.
const IMPORT = /^import\s+(?:\w+\s*,\s*)?(?<list>\{[^}]*\}|\*\s*as\s+[\w$]+)\s*from\s*["'](?<from>\.[^"']*)["']/;
const REQUIRE = /^const\s+(?<list>\{[^}]*\}|[\w$]+)\s*=\s*require\(["'](?<from>\.[^"']*)["']\)/;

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

const isTop = (file, node) => ![...file.above(node)].some((outer) => isFunction(outer) || outer.type === "BlockStatement");
const binds = (pattern, name) => [...walk(pattern.left ?? pattern)].some((inner) => inner.name === name);
const exported = (file, name, steps) => valueOf(file, initial(file, declaredIn(file.tree, name)), steps - 1);

function declaredIn(scope, name) {
  const statements = [scope.body, scope.init, scope.left, scope.right, scope.consequent].flat();
  const declarators = statements.flatMap((s) => (s?.declaration ?? s)?.declarations ?? []);
  return declarators.find((d) => binds(d.id, name)) ?? scope.params?.find((param) => binds(param, name));
}

// declaration returns the declarator or the parameter that a name refers to in some place.
const declaration = (file, node, name) => [...file.above(node)].map((scope) => declaredIn(scope, name)).find(Boolean);

function initial(file, declarator) {
  const plain = declarator?.id?.type === "Identifier" && /^(export\s+)?const\b/.test(file.text(file.parent(declarator)));
  return plain ? declarator.init : undefined;
}

// field returns what this.most or Class.most starts as, if the file never sets it again.
function field(file, node) {
  const name = node.property.name;
  const isClass = (outer) => /^Class(Declaration|Expression)$/.test(outer.type);
  const owner = node.object.type === "ThisExpression"
    ? [...file.above(node)].find(isClass)
    : file.tree.body.map((s) => s.declaration ?? s).find((s) => isClass(s) && s.id && s.id.name === node.object.name);
  const value = owner?.body.body.find((m) => m.type === "PropertyDefinition" && m.key?.name === name)?.value;
  const sets = (n) => /^(Assignment|Update)Expression$/.test(n.type) && nameOf(n.left ?? n.argument).endsWith(`.${name}`);
  return value && ![...walk(file.tree)].some(sets) ? value : undefined;
}

// importsOf maps the names that a file imports by a relative path to that file, as load gives it, and their names there.
// A whole module has no name.
async function importsOf(file, fileName, load) {
  const imports = new Map();
  for (const statement of file.tree.body) {
    const text = file.text(statement).replace(/\/\*[^]*?\*\/|(?<=[\s,{])\/\/.*/g, "");
    const { list, from } = (IMPORT.exec(text) ?? REQUIRE.exec(text))?.groups ?? {};
    if (!from) continue;
    const base = path.resolve(path.dirname(fileName), from);
    const paths = [base, base.replace(/\.[cm]?jsx?$/, "")].flatMap((stem) => ENDINGS.map((ending) => stem + ending));
    const found = paths.find((each) => /\.[cm]?[jt]sx?$/.test(each) && isFile(each));
    const other = found && (await load(found));
    for (const part of other ? list.split(",") : []) {
      const words = part.match(/[\w$]+/g) ?? [];
      imports.set(words.at(-1), { file: other, name: list[0] === "{" ? words[0] : undefined });
    }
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

module.exports = { importsOf, valueOf };
