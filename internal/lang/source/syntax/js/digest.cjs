// Sums up a program as it would run: without positions, comments, formatting and the types that make no code.
const { createHash } = require("node:crypto");
const { bare, markupOf, walk } = require("./tree.cjs");
const { runTimeTypes } = require("./types.cjs");

const words = (text) => new Set(text.split(/\s+/));

const IGNORED_FIELDS = words(`start end loc range extra comments tokens scripts sourceType importKind exportKind
  typeAnnotation returnType typeParameters typeArguments superTypeParameters superTypeArguments implements
  definite accessibility readonly override abstract declare variance predicate`);
const ONLY_TYPES = words(`TSInterfaceDeclaration TSTypeAliasDeclaration TSDeclareFunction TSIndexSignature
  TypeAlias OpaqueType InterfaceDeclaration`);

// doesNothing reports whether an item of a list is gone by the time that the program runs.
function doesNothing(node) {
  if (!node?.type) return false;
  const isType = ONLY_TYPES.has(node.type) || node.importKind === "type" || node.exportKind === "type";
  const isAbstract = node.abstract && node.type !== "ClassDeclaration";
  const isDeclared = (node.declare || isAbstract) && !node.decorators?.length;
  const isOverload = node.type === "MethodDefinition" && !node.value.body;
  const isEmpty = node.type === "EmptyStatement" || node.expression?.type === "JSXEmptyExpression";
  const isBlank = node.type === "JSXText" && jsxText(node) === "";
  const isThisParameter = node.type === "Identifier" && node.name === "this";
  return isType || isDeclared || isOverload || isEmpty || isBlank || isThisParameter || doesNothing(node.declaration);
}

// jsxText returns a text as JSX reads it: lines are trimmed where they meet, and joined by one space.
const jsxText = (node) => node.raw.split(/[ \t]*[\r\n][ \t\r\n]*/).filter(Boolean).join(" ");

// erase returns a copy of a tree with only what matters when it runs.
function erase(value) {
  if (Array.isArray(value)) return value.filter((item) => !doesNothing(item)).map(erase);
  if (typeof value !== "object" || value === null) return value;
  const node = bare(value);
  if (node.type === "JSXText") return { type: node.type, text: jsxText(node) };
  if (node.type === "Literal") return { type: node.type, of: typeof node.value, is: node.regex ?? String(node.value) };
  const copy = {};
  for (const key of Object.keys(node).sort()) {
    const marksType = key === "optional" && !/^(Member|Call)Expression$/.test(node.type);
    const isUnset = node[key] === undefined || node[key] === null || node[key] === false;
    if (!IGNORED_FIELDS.has(key) && !marksType && !isUnset) copy[key] = erase(node[key]);
  }
  const hasPlainKey = !node.computed && /^(Identifier|Literal)$/.test(node.key?.type);
  if (hasPlainKey) copy.key = node.key.name ?? String(node.key.value); // with quotes or without
  return copy;
}

// withoutUnusedImports drops the imported names that no code uses, as TypeScript does.
function withoutUnusedImports(statements, pragmas) {
  const code = statements.filter((node) => node.type !== "ImportDeclaration");
  const used = new Set(walk({ code }).map((node) => node.name));
  // JSX is turned into calls of these.
  for (const name of ["React", ...pragmas.flatMap((pragma) => pragma.split(/\W+/))]) used.add(name);
  return statements.flatMap((node) => {
    if (node.type !== "ImportDeclaration" || node.specifiers.length === 0) return [node];
    const specifiers = node.specifiers.filter((specifier) => used.has(specifier.local.name));
    return specifiers.length > 0 ? [{ ...node, specifiers }] : [];
  });
}

function digest(name, text, program) {
  const pragmas = program.comments.flatMap((comment) => comment.value.match(/@jsx\w*\s+\S+/g) ?? []);
  const isTypeScript = /\.[cm]?tsx?$/.test(name);
  const importsOnlyTypes = (node) => node.specifiers?.length > 0 && node.specifiers.every(doesNothing);
  const erased = erase(program.body.filter((node) => !(isTypeScript && importsOnlyTypes(node))));
  const statements = isTypeScript ? withoutUnusedImports(erased, pragmas) : erased;
  const markup = markupOf(text, program).map(({ start, end }) => text.slice(start, end));
  // In a component it matters which script a statement is in.
  const homeOf = (node) => program.scripts.findIndex(({ end }) => node.start < end);
  const homes = program.scripts.length > 1 ? program.body.filter((node) => !doesNothing(node)).map(homeOf) : [];
  const parts = [statements, runTimeTypes(program), markup, homes];
  return createHash("sha256").update(JSON.stringify(parts)).digest("hex");
}

module.exports = { digest };
