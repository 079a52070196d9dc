// The operators on expressions.
const { valueOf } = require("./constants.cjs");
const { isWholeLimit, limit } = require("./limits.cjs");
const { bare, contains, isCollection, isText, lastOfBranch, literal, nameOf, onlyCalls } = require("./nodes.cjs");

const NEGATE = { "==": "!=", "!=": "==", "===": "!==", "!==": "===", "<": ">=", "<=": ">", ">": "<=", ">=": "<" };
const SWAPS = {
  boundary: { "<": "<=", "<=": "<", ">": ">=", ">=": ">" },
  negate: NEGATE,
  arithmetic: { "+": "-", "-": "+", "*": "/", "/": "*", "%": "*" },
  bitwise: { "&": "|", "|": "&", "<<": ">>", ">>": "<<" },
};
const NEUTRAL = { "+": 0, "-": 0, "*": 1, "/": 1, "<<": 0, ">>": 0 };

const isComparison = (node) => node.type === "BinaryExpression" && node.operator in NEGATE;

// regrouped writes an operation with another operator, in brackets if that could bind to other operands.
function regrouped(file, node, other) {
  const gap = file.after(node.left, node.operator);
  const alone = [node.left, node.right, file.parent(node)].every((near) => near.type !== node.type);
  if (alone) return file.swapped(node, gap, other);
  const side = (near, text) => (near.type === node.type ? `(${text})` : text);
  const left = file.source.slice(node.start, gap[0]).replace(/[ \t]+$/, "");
  const right = file.source.slice(gap[1], node.end).replace(/^[ \t]+/, "");
  const text = `${side(node.left, left)} ${other} ${side(node.right, right)}`;
  return file.parent(node).type === node.type ? `(${text})` : text;
}

// a < b  =>  a <= b;  a >= b        a + b  =>  a - b
function* binary(file, node) {
  if (node.type !== "BinaryExpression" || (node.operator === "+" && isText(node))) return;
  if (node.operator in NEUTRAL && node.right.value === NEUTRAL[node.operator]) return;
  for (const [name, table] of Object.entries(SWAPS)) {
    const other = table[node.operator];
    if (!other) continue;
    const gap = file.after(node.left, node.operator);
    const spaced = /[-+*/]/.test(file.source[gap[1]]) ? `${other} ` : other;
    const text = /^[&|]$/.test(other) ? regrouped(file, node, other) : file.swapped(node, gap, spaced);
    const rule = /^[=!]/.test(other) ? ["always"] : ["operator", other];
    const input = name === "boundary" ? `${file.text(node.left)} === ${file.text(node.right)}` : "";
    const edit = [node, { ...node, operator: other }];
    yield file.mutant(name, node, text, file.betweenOperands(node, ...rule), { input, edit });
  }
}

// !x  =>  x
function* negation(file, node) {
  if (node.type === "UnaryExpression" && node.operator === "!" && file.parent(node).operator !== "!") {
    const edit = [node, node.argument];
    yield file.mutant("negate", node, file.text(node).slice(1), file.around(node, "always"), { edit });
  }
}

// a && b  =>  a || b        a ?? b  =>  a || b
function* logical(file, node) {
  if (node.type !== "LogicalExpression") return;
  if (node.operator !== "??") {
    const operator = node.operator === "&&" ? "||" : "&&";
    const edit = [node, { ...node, operator }];
    yield file.mutant("logical", node, regrouped(file, node, operator), file.around(node), { edit });
  } else if (!/^(""|''|0|false|null|undefined)$/.test(file.text(node.right))) {
    const input = `a ${file.text(node.left)} that is 0, "" or false`;
    yield file.mutant("nullish", node, regrouped(file, node, "||"), file.around(node.left, "zero"), { input });
  }
}

// otherValue returns what a literal is changed to, or undefined.
function otherValue({ value }, parent) {
  if (typeof value === "boolean") return !value;
  if (typeof value === "number") return Math.abs(value) < Number.MAX_SAFE_INTEGER ? value + 1 : undefined;
  if (typeof value !== "string" || !isComparison(parent)) return undefined;
  return [parent.left, parent.right].some((side) => side.operator === "typeof") ? undefined : `${value}-mutated`;
}

// 3  =>  4;  true  =>  false;  kind === "a"  =>  kind === "a-mutated"
function* constant(file, node) {
  if (node.type !== "Literal" || isWholeLimit(file, node)) return;
  const parent = file.parent(node);
  if (/WhileStatement$/.test(parent.type) || parent.operator === "void" || parent.object === node) return;
  const changed = otherValue(node, parent);
  if (changed === undefined) return;
  const [text, edit] = [JSON.stringify(changed), [node, literal(changed)]];
  if (!isComparison(parent) || typeof changed === "boolean") {
    yield file.mutant("constant", node, text, file.around(node, "always"), { edit });
    return;
  }
  // "x < 3" and "x < 4" differ at 3, and "x <= 3" and "x <= 4" at 4.
  const side = parent.left === node ? "left" : "right";
  const atChanged = (side === "right" ? ["<=", ">"] : [">=", "<"]).includes(parent.operator);
  const input = `${file.text(parent[side === "left" ? "right" : "left"])} === ${atChanged ? text : file.text(node)}`;
  yield file.mutant("constant", node, text, file.betweenOperands(parent, side, changed), { input, edit });
}

// case "a":  =>  case "a-mutated":
function* caseLabel(file, node) {
  const parent = file.parent(node);
  if (parent.type !== "SwitchCase" || node.type !== "Literal" || typeof node.value !== "string") return;
  if (file.parent(parent).discriminant.operator === "typeof") return;
  yield file.mutant("constant", node, JSON.stringify(`${node.value}-mutated`), file.around(node));
}

// decides reports whether only the truth of an expression counts.
function decides(file, node) {
  const parent = file.parent(node);
  if (parent.type === "LogicalExpression") return parent.operator !== "??" && decides(file, parent);
  return parent.operator === "!" || (parent.test === node && parent.type !== "SwitchCase");
}

const isAndOr = (node) => node.type === "LogicalExpression" && node.operator !== "??";

// givesTruth reports whether some, or every, operand of an && or an || is plainly true or false.
function givesTruth(node, quantifier) {
  if (isAndOr(node)) return [node.left, node.right][quantifier]((operand) => givesTruth(operand, quantifier));
  return isComparison(node) || /^(!|in|instanceof)$/.test(node.operator);
}

// isDefault reports whether an || gives a value to fall back on, or an && guards one, as in: name || "nobody".
function isDefault(file, node) {
  if (isAndOr(file.parent(node))) return isDefault(file, file.parent(node));
  const last = bare(node.right);
  return !givesTruth(node, "some") && (/Literal$/.test(last.type) || isCollection(last) || last.name === "undefined");
}

function opposite(file, node) {
  if (isComparison(node)) return file.swapped(node, file.after(node.left, node.operator), NEGATE[node.operator]);
  if (node.operator === "!") return file.text(node.argument);
  return node.operator ? `!(${file.text(node)})` : `!${file.text(node)}`;
}

// if (a)  =>  if (false);  if (true)
function* forceTest(file, node, parent) {
  const only = parent.type === "IfStatement" ? onlyCalls([parent.consequent, parent.alternate]) : [];
  const guards = lastOfBranch(parent)?.type === "ThrowStatement" ? file.line(parent.consequent.end) : 0;
  const [whenTrue, whenFalse] = [file.around(node, "truthy", true), file.around(node, "falsy", true)];
  const [off, on] = [[node, literal(false)], [node, literal(true)]];
  yield file.mutant("condition", node, "false", whenTrue, { input: file.text(node), only, guards, edit: off });
  yield file.mutant("condition", node, "true", whenFalse, { input: opposite(file, node), only, edit: on });
}

// a && b  =>  a;  b
function* dropOperand(file, node, parent) {
  const gap = file.after(parent.left, parent.operator);
  const text = parent.left === node
    ? file.source.slice(gap[1], parent.end).replace(/^(\s|\/\/.*)+/, "")
    : file.source.slice(parent.start, gap[0]).replace(/[ \t]+$/, "");
  const isAnd = parent.operator === "&&";
  const onlyTruth = decides(file, node) || givesTruth(parent, "every");
  const probe = onlyTruth ? file.around(node, isAnd ? "falsy" : "truthy", true) : file.around(parent);
  // In "verbose && log(x);" the call is all that is at stake.
  const isStatement = file.parent(parent).type === "ExpressionStatement";
  const only = isStatement ? onlyCalls([{ type: "ExpressionStatement", expression: parent.right }]) : [];
  const input = isAnd ? opposite(file, node) : file.text(node);
  const edit = [parent, parent.left === node ? parent.right : parent.left];
  yield file.mutant("condition", parent, text, probe, { input, only, unsure: true, edit });
}

function* condition(file, node) {
  const parent = file.parent(node);
  // The operands of a chain go one at a time.
  const isChain = isAndOr(node) && node.operator === parent.operator;
  const isOperand = isAndOr(parent) && !isDefault(file, parent) && !isChain;
  if (node.type === "Literal" || !(isOperand || decides(file, node))) return;
  if (contains(node, /^(Assignment|Yield)Expression$/)) return;
  if (/^(IfStatement|ConditionalExpression)$/.test(parent.type)) yield* forceTest(file, node, parent);
  else if (parent.type === "LogicalExpression") yield* dropOperand(file, node, parent);
}

// A tag that picks among types has only the values that the compiler allows.
const TYPE_TAG = /(^|\.)_?(kind|type|typeName|tag|code|status)$/;
const LOOSER = [["prefix", "startsWith", "starts with"], ["contains", "includes", "contains"]];

// role === "admin"  =>  String(role).startsWith("admin");  String(role).includes("admin")
function* loosenMatch(file, node) {
  if (!isComparison(node) || !/^[=!]==?$/.test(node.operator)) return;
  const mirrored = valueOf(file, node.right) === undefined;
  const [subject, wanted] = mirrored ? [node.right, node.left] : [node.left, node.right];
  const value = valueOf(file, wanted);
  if (typeof value !== "string" || !/^[A-Za-z][\w./:-]+$/.test(value)) return;
  if (subject.operator || isText(subject) || TYPE_TAG.test(nameOf(subject))) return;
  const [left, word] = [file.text(subject), file.text(wanted)];
  for (const [rule, method, words] of LOOSER) {
    const text = `${node.operator[0] === "!" ? "!" : ""}String(${left}).${method}(${word})`;
    const input = `a ${left} that only ${words} ${word}`;
    yield file.mutant("loosen-match", node, text, file.betweenOperands(node, rule, mirrored), { input });
  }
}

module.exports = [binary, negation, logical, constant, limit, caseLabel, condition, loosenMatch];
