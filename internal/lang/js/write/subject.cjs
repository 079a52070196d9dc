// What the source of a changed file says about the function that a test calls.
const { parse } = require("./parse.cjs");
const { around, calleeOf, inside, isFunction, keyOf, link, nameOf } = require("./syntax.cjs");

const parsed = new Map();

// wantsOrder reports whether a function speaks of sorted input, in its name, its parameters or the comment above it,
// and does not sort.
function wantsOrder(fn, text) {
  const above = text.slice(0, fn.body.start).split(/\n\s*\n|[;}]\r?\n/).at(-1);
  const sorts = inside(fn).some((node) => /^(sort|toSorted)$/.test(calleeOf(node)));
  return /Sorted|\b(sorted|ascending)/.test(above) && !sorts && !/^(is[A-Z]|check|validate)/.test(nameOf(fn));
}

// subjectOf returns the names of a function's parameters and of what it asks the type of, whether it is known to return
// a value or to want sorted input, and the properties that its file reads by name. Of a function in another file,
// nothing is known.
function subjectOf(project, file, name) {
  const text = /\.[cm]?[jt]sx?$/.test(file) ? project.text(file) : undefined;
  const nodes = parsed.get(file) ?? parsed.set(file, text ? link(parse(file, text)) : []).get(file);
  const [fn, other] = nodes.filter((node) => isFunction(node) && nameOf(node) === name);
  const own = other ? undefined : fn;
  const returns = (node) => node.type === "ReturnStatement" && node.argument && around(node).find(isFunction) === own;
  const isRead = ({ type, parent, computed }) =>
    !computed && (type === "MemberExpression" || parent?.type === "ObjectPattern");
  return {
    params: own?.params.filter((param) => param.name !== "this").map((param) => (param.left ?? param).name) ?? [],
    asked: new Set(own ? inside(own).flatMap((node) => (node.operator === "typeof" && node.argument.name) || []) : []),
    hasResult: Boolean(own) && (own.body.type !== "BlockStatement" || inside(own).some(returns)),
    wantsOrder: Boolean(own) && wantsOrder(own, text),
    keys: new Set(nodes.filter(isRead).flatMap((node) => node.property ?? node.key ?? []).map(keyOf)),
  };
}

module.exports = { subjectOf };
