// Questions about the nodes of a parsed file.

const isNode = (value) => typeof value?.type === "string" && typeof value.start === "number";
const isFunction = (node) => /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/.test(node?.type);

// link gives each node its parent and its children, and returns them all in the order of the source.
function link(node, parent, all = []) {
  const children = [];
  for (const key in node) {
    if (key === "comments" || typeof node[key] !== "object") continue;
    for (const child of Array.isArray(node[key]) ? node[key] : [node[key]]) if (isNode(child)) children.push(child);
  }
  all.push(node);
  node.parent = parent;
  node.children = children.sort((a, b) => a.start - b.start);
  for (const child of children) link(child, node, all);
  return all;
}

const inside = (node) => [node, ...node.children.flatMap(inside)];
const around = (node) => (node ? [node, ...around(node.parent)] : []);
const holds = (outer, inner) => outer.start <= inner.start && inner.end <= outer.end;

const WRAPPER = /^(Parenthesized|TSAs|TSSatisfies|TSNonNull|TSInstantiation|TypeCast)Expression$|^TSTypeAssertion$/;

// bare returns an expression without the parentheses and the assertions of types around it.
const bare = (node) => (WRAPPER.test(node?.type) ? bare(node.expression) : node);

// keyOf returns the name that an identifier or a literal gives to a property or an export.
const keyOf = (node) => node.name ?? String(node.value);

// isReference reports whether an identifier stands for a variable.
function isReference(node) {
  const { parent } = node;
  if (node.type !== "Identifier" || around(parent).some((outer) => /Type(Annotation|Reference)$/.test(outer.type))) {
    return false;
  }
  return parent.computed || (parent.property !== node && parent.key !== node) || parent.value === node;
}

// namesIn returns the variables that a pattern declares.
function namesIn(pattern) {
  if (!pattern) return [];
  if (pattern.type === "Identifier") return [pattern.name];
  const parts = pattern.properties ?? pattern.elements ?? [pattern.left ?? pattern.argument ?? pattern.value];
  return parts.flatMap(namesIn);
}

// declaredBy returns the variables that a statement declares.
function declaredBy(node) {
  if (node.declare || /^(TS)?(Interface|TypeAlias|Opaque|Declare)/.test(node.type)) return [];
  if (node.declarations) return node.declarations.flatMap(({ id }) => namesIn(id));
  return node.id?.name ? [node.id.name] : [];
}

// assignedBy returns, in a list, the pattern and the value of a declaration or an assignment.
function assignedBy(node) {
  if (node.type === "VariableDeclarator") return [node];
  return node.type === "AssignmentExpression" && node.operator === "=" ? [{ id: node.left, init: node.right }] : [];
}

// nameOf returns the name by which other code calls a function, if it has one.
function nameOf(fn) {
  const holder = around(fn.parent).find((outer) => !WRAPPER.test(outer.type));
  return (fn.id ?? holder.id ?? holder.key ?? holder.left?.property)?.name;
}

// calleeOf returns the name of the function or method that a node calls, if it calls one.
const calleeOf = (node) => node.callee?.property?.name ?? node.callee?.name;

// pathOf returns a chain of names and calls without the arguments, as in "expect().to.equal". Anything else is "?".
function pathOf(wrapped) {
  const node = bare(wrapped);
  if (node.type === "ChainExpression") return pathOf(node.expression);
  if (node.callee) return `${pathOf(node.callee)}()`;
  return node.object ? `${pathOf(node.object)}.${keyOf(node.property)}` : (node.name ?? "?");
}

const isIdentifier = (text) => /^[A-Za-z_$][\w$]*$/.test(text);

module.exports = {
  around, assignedBy, bare, calleeOf, declaredBy, holds, inside, isFunction, isIdentifier, isReference, keyOf, link,
  nameOf, namesIn, pathOf,
};
