// The operators on statements.
const { bare, holds, isFunction, nameOf, onlyCalls, walk } = require("./tree.cjs");

const ASSIGN = { "+=": "-=", "-=": "+=", "++": "--", "--": "++" };

// n += 1  =>  n -= 1;  n++  =>  n--
function* assign(file, node) {
  const other = ASSIGN[node.operator];
  if (!other || (node.right && (typeof node.right.value === "string" || node.right.type === "TemplateLiteral"))) return;
  const leading = node.argument && file.text(node).startsWith(node.operator);
  const gap = leading ? [node.start, node.start + 2] : file.after(node.left ?? node.argument, node.operator);
  yield file.mutant("assign", node, file.swapped(node, gap, leading && /[-+]/.test(file.source[node.start - 1]) ? ` ${other}` : other), file.around(node));
}

// break  =>  continue, where both are about one loop
function* branch(file, node) {
  if (!/^(Break|Continue)Statement$/.test(node.type)) return;
  const labelOf = (outer) => file.parent(outer).type === "LabeledStatement" && file.parent(outer).label.name;
  const isLeft = (outer) => /^(For\w*|While|DoWhile|Switch)Statement$/.test(outer.type) && (!node.label || labelOf(outer) === node.label.name);
  const left = [...file.above(node)].find(isLeft);
  if (!left || left.type === "SwitchStatement") return;
  const keyword = node.type === "BreakStatement" ? "continue" : "break";
  yield file.mutant("branch", node, node.label ? `${keyword} ${node.label.name};` : `${keyword};`, file.before(node));
}

// notify(e);  =>  {}
function* removeStatement(file, node) {
  if (node.type !== "ExpressionStatement" || holds(node, /^YieldExpression$/) || bare(node.expression).callee?.type === "Super") return;
  const { type, operator, left } = bare(node.expression);
  const exported = type === "AssignmentExpression" && /^(module\.)?exports\b/.test(nameOf(left));
  const only = onlyCalls([node]);
  if (!exported && (only.length || /^(Assignment|Update|Await)Expression$/.test(type) || operator === "delete")) {
    yield file.mutant("remove-statement", node, "{}", file.before(node), { only, shown: "" });
  }
}

// throw new Denied();  =>  {}
function* swallowError(file, node) {
  if (node.type === "ThrowStatement") yield file.mutant("swallow-error", node, "{}", file.before(node, "always"), { shown: "" });
}

// return total;  =>  return undefined;
function* result(file, node) {
  const parent = file.parent(node);
  const given = (parent.type === "ReturnStatement" && parent.argument === node) || (parent.type === "ArrowFunctionExpression" && parent.body === node && node.type !== "BlockStatement");
  if (!given || isFunction(bare(node)) || /^(true|false|null|undefined|void .*)$/.test(file.text(node)) || holds(node, /^YieldExpression$/)) return;
  yield file.mutant("return", node, "undefined", file.around(node, "some", true), { input: "a result that is not undefined", only: bare(node).callee ? [nameOf(node)] : [] });
}

// function f() { ... }  =>  function f() {}
function* emptyBody(file, node) {
  const [owner, statements] = [file.parent(node), node.type === "BlockStatement" ? node.body.filter((s) => typeof s.expression?.value !== "string") : []];
  if (!isFunction(owner) || !statements.length || file.named(node)[1] !== owner || [...walk(node)].some((inner) => inner.callee?.type === "Super")) return;
  if (statements.length === 1 && /^(Return|Expression|Throw)Statement$/.test(statements[0].type)) return; // it has its own mutants
  const probe = { ...file.before(statements[0]), form: "start", end: statements[0].start };
  yield file.mutant("empty-body", node, "{}", probe, { context: [node.start, node.start], only: onlyCalls(statements) });
}

module.exports = [assign, branch, removeStatement, swallowError, result, emptyBody];
