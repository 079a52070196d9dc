// Questions about ESTree nodes that need no file to answer.

// The keys of a node under which there is no code that runs as a part of it.
const NOT_CODE = new Set([
  "typeAnnotation", "returnType", "typeParameters", "typeArguments", "superTypeParameters", "superTypeArguments",
  "implements", "decorators", "loc", "extra", "comments",
]);

// The nodes that wrap an expression and leave its value as it is.
const WRAPPERS = new Set([
  "ChainExpression", "TSAsExpression", "TSSatisfiesExpression", "TSNonNullExpression", "TSTypeAssertion",
  "TypeCastExpression",
]);

const isFunction = (node) => /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/.test(node?.type);
const isClass = (node) => /^Class(Declaration|Expression)$/.test(node.type);
const isStatement = (node) => /(Statement|Declaration)$|^(PropertyDefinition|SwitchCase)$/.test(node.type);
const isCollection = (node) => /^(Array|Object)Expression$/.test(node.type);
const isString = (node) => typeof node.value === "string" || node.type === "TemplateLiteral";

// isText reports whether an expression plainly gives a string.
function isText(node) {
  return isString(node) || (node.operator === "+" && node.left && (isText(node.left) || isText(node.right)));
}

// bare returns an expression without the assertions of types around it.
const bare = (node) => (WRAPPERS.has(node?.type) ? bare(node.expression) : node);

// memoized returns a function of a node that works out each answer once.
function memoized(compute) {
  const known = new WeakMap();
  return (node) => {
    if (!known.has(node)) known.set(node, compute(node));
    return known.get(node);
  };
}

const children = memoized((node) => {
  const values = Object.entries(node).flatMap(([key, value]) => (NOT_CODE.has(key) ? [] : value));
  return values.filter((child) => typeof child?.type === "string" && typeof child.start === "number");
});

// parts returns a node's decorators and its children.
const parts = (node) => [...(node.decorators ?? []), ...children(node)];

// walk returns a node and all inside it that the filter lets it enter.
function walk(node, enters = () => true, found = []) {
  found.push(node);
  for (const child of children(node)) if (enters(child)) walk(child, enters, found);
  return found;
}

// contains reports whether a node, or one inside it, has a type that matches.
const contains = (node, pattern) => walk(node).some((inner) => pattern.test(inner.type));

// nameOf returns the dotted name of an expression, or of what it calls.
function nameOf(wrapped) {
  const node = bare(wrapped);
  if (!node) return "";
  if (node.callee) return nameOf(node.callee);
  if (node.type === "MemberExpression") return `${nameOf(node.object)}.${node.computed ? "" : node.property.name}`;
  if (node.type === "ThisExpression") return "this";
  return node.name ?? (typeof node.value === "string" ? node.value : "");
}

// onlyCalls returns the names of what some statements call, if that is all that they do.
function onlyCalls(statements) {
  const flat = statements.filter(Boolean).flatMap((s) => (s.type === "BlockStatement" ? s.body : [s]));
  const called = (value) => (value.type === "AwaitExpression" || value.operator === "void" ? value.argument : value);
  const calls = flat.map((s) => s.type === "ExpressionStatement" && bare(called(s.expression)));
  return calls.every((call) => call?.type === "CallExpression") ? calls.map(nameOf) : [];
}

// lastOfBranch returns the last statement that an "if" runs when its test is true.
const lastOfBranch = ({ consequent }) => [consequent.body ?? consequent].flat().at(-1);

const literal = (value) => ({ type: "Literal", value });

module.exports = {
  bare, children, contains, isClass, isCollection, isFunction, isStatement, isString, isText, lastOfBranch, literal,
  memoized, nameOf, onlyCalls, parts, walk,
};
