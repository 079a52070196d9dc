// The operators on statements.
const { bare, contains, isFunction, isString, literal, nameOf, onlyCalls, walk } = require("./nodes.cjs");

const ASSIGN = { "+=": "-=", "-=": "+=", "++": "--", "--": "++" };
const BREAKABLE = /^(For\w*|While|DoWhile|Switch)Statement$/;
const NOTHING = { type: "EmptyStatement" };

const yields = (node) => contains(node, /^YieldExpression$/);

// n += 1  =>  n -= 1;  n++  =>  n--
function* assign(file, node) {
  const other = ASSIGN[node.operator];
  if (!other || (node.right && isString(node.right))) return;
  const gap = node.prefix ? [node.start, node.start + 2] : file.after(node.left ?? node.argument, node.operator);
  const spaced = node.prefix && /[-+]/.test(file.source[node.start - 1]) ? ` ${other}` : other;
  const edit = [node, { ...node, operator: other }];
  yield file.mutant("assign", node, file.swapped(node, gap, spaced), file.around(node), { edit });
}

// break  =>  continue, where both are about one loop
function* branch(file, node) {
  if (!/^(Break|Continue)Statement$/.test(node.type)) return;
  const hasLabel = (outer) => !node.label || file.parent(outer).label?.name === node.label.name;
  const left = file.above(node).find((outer) => BREAKABLE.test(outer.type) && hasLabel(outer));
  if (!left || left.type === "SwitchStatement") return;
  const keyword = node.type === "BreakStatement" ? "continue" : "break";
  const text = node.label ? `${keyword} ${node.label.name};` : `${keyword};`;
  const edit = [node, { ...node, type: keyword === "break" ? "BreakStatement" : "ContinueStatement" }];
  yield file.mutant("branch", node, text, file.before(node), { edit });
}

// notify(e);  =>  {}
function* removeStatement(file, node) {
  if (node.type !== "ExpressionStatement" || yields(node)) return;
  const { type, operator, left, callee } = bare(node.expression);
  const exported = type === "AssignmentExpression" && /^(module\.)?exports\b/.test(nameOf(left));
  if (exported || callee?.type === "Super") return;
  const only = onlyCalls([node]);
  if (only.length || /^(Assignment|Update|Await)Expression$/.test(type) || operator === "delete") {
    yield file.mutant("remove-statement", node, "{}", file.before(node), { only, shown: "", edit: [node, NOTHING] });
  }
}

// throw new Denied();  =>  {}
function* swallowError(file, node) {
  if (node.type !== "ThrowStatement") return;
  yield file.mutant("swallow-error", node, "{}", file.before(node, "always"), { shown: "", edit: [node, NOTHING] });
}

// return total;  =>  return undefined;
function* result(file, node) {
  const parent = file.parent(node);
  const isArrowBody = parent.type === "ArrowFunctionExpression" && parent.body === node;
  const returned = parent.type === "ReturnStatement" || (isArrowBody && node.type !== "BlockStatement");
  if (!returned || isFunction(bare(node)) || yields(node)) return;
  if (/^(true|false|null|undefined|void .*)$/.test(file.text(node))) return;
  yield file.mutant("return", node, "undefined", file.around(node, "some", true), {
    input: "a result that is not undefined",
    only: bare(node).callee ? [nameOf(node)] : [],
    edit: [node, literal(undefined)],
  });
}

// function f() { ... }  =>  function f() {}
function* emptyBody(file, node) {
  if (node.type !== "BlockStatement" || file.enclosing(node).owner !== file.parent(node)) return;
  const statements = node.body.filter((s) => typeof s.expression?.value !== "string");
  if (!statements.length || walk(node).some((inner) => inner.callee?.type === "Super")) return;
  const hasOwnMutants = statements.length === 1 && /^(Return|Expression|Throw)Statement$/.test(statements[0].type);
  if (hasOwnMutants) return;
  const more = { context: [node.start, node.start], only: onlyCalls(statements) };
  yield file.mutant("empty-body", node, "{}", file.beside(statements[0]), more);
}

module.exports = [assign, branch, removeStatement, swallowError, result, emptyBody];
