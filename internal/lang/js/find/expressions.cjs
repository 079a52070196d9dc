// The operators on expressions.
const { valueOf } = require("./constants.cjs");
const { isWholeLimit, limit } = require("./limits.cjs");
const { bare, holds, isText, nameOf, onlyCalls } = require("./tree.cjs");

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
  if (![node.left, node.right, file.parent(node)].some((near) => near.type === node.type)) return file.swapped(node, gap, other);
  const side = (near, text) => (near.type === node.type ? `(${text})` : text);
  const [left, right] = [file.source.slice(node.start, gap[0]), file.source.slice(gap[1], node.end)];
  const text = `${side(node.left, left.replace(/[ \t]+$/, ""))} ${other} ${side(node.right, right.replace(/^[ \t]+/, ""))}`;
  return file.parent(node).type === node.type ? `(${text})` : text;
}

// a < b  =>  a <= b;  a >= b        a + b  =>  a - b
function* binary(file, node) {
  if (node.type !== "BinaryExpression" || (node.operator === "+" && isText(node)) || (node.operator in NEUTRAL && node.right.value === NEUTRAL[node.operator])) return;
  for (const [name, table] of Object.entries(SWAPS)) {
    const other = table[node.operator];
    if (!other) continue;
    const gap = file.after(node.left, node.operator);
    const spaced = /[-+*/]/.test(file.source[gap[1]]) ? `${other} ` : other;
    const text = /^[&|]$/.test(other) ? regrouped(file, node, other) : file.swapped(node, gap, spaced);
    const probe = /^[=!]/.test(other) ? file.betweenOperands(node, "always") : file.betweenOperands(node, "operator", other);
    yield file.mutant(name, node, text, probe, { input: name === "boundary" ? `${file.text(node.left)} === ${file.text(node.right)}` : "" });
  }
}

// !x  =>  x
function* negation(file, node) {
  if (node.type === "UnaryExpression" && node.operator === "!" && file.parent(node).operator !== "!") {
    yield file.mutant("negate", node, file.text(node).slice(1), file.around(node, "always"));
  }
}

// a && b  =>  a || b        a ?? b  =>  a || b
function* logical(file, node) {
  if (node.type !== "LogicalExpression") return;
  if (node.operator !== "??") {
    yield file.mutant("logical", node, regrouped(file, node, node.operator === "&&" ? "||" : "&&"), file.around(node));
  } else if (!/^(""|''|0|false|null|undefined)$/.test(file.text(node.right))) {
    yield file.mutant("nullish", node, regrouped(file, node, "||"), file.around(node.left, "zero"), { input: `a ${file.text(node.left)} that is 0, "" or false` });
  }
}

// 3  =>  4;  true  =>  false;  kind === "a"  =>  kind === "a-mutated"
function* constant(file, node) {
  const parent = file.parent(node);
  if (node.type !== "Literal" || /WhileStatement$/.test(parent.type) || parent.operator === "void" || parent.object === node) return;
  if (isWholeLimit(file, node)) return;
  const compared = isComparison(parent);
  let changed;
  if (typeof node.value === "boolean") changed = !node.value;
  else if (typeof node.value === "number" && Math.abs(node.value) < Number.MAX_SAFE_INTEGER) changed = node.value + 1;
  else if (typeof node.value === "string" && compared && ![parent.left, parent.right].some((side) => side.operator === "typeof")) changed = `${node.value}-mutated`;
  else return;
  const text = JSON.stringify(changed);
  if (!compared || typeof changed === "boolean") {
    yield file.mutant("constant", node, text, file.around(node, "always"));
    return;
  }
  // "x < 3" and "x < 4" differ at 3, and "x <= 3" and "x <= 4" at 4.
  const side = parent.left === node ? "left" : "right";
  const atChanged = (side === "right" ? ["<=", ">"] : [">=", "<"]).includes(parent.operator);
  const input = `${file.text(parent[side === "left" ? "right" : "left"])} === ${atChanged ? text : file.text(node)}`;
  yield file.mutant("constant", node, text, file.betweenOperands(parent, side, changed), { input });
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
  return !givesTruth(node, "some") && (/Literal$|^(Array|Object)Expression$/.test(last.type) || last.name === "undefined");
}

function opposite(file, node) {
  if (isComparison(node)) return file.swapped(node, file.after(node.left, node.operator), NEGATE[node.operator]);
  if (node.operator === "!") return file.text(node.argument);
  return node.operator ? `!(${file.text(node)})` : `!${file.text(node)}`;
}

// if (a && b)  =>  if (false);  if (true);  if (a);  if (b)
function* condition(file, node) {
  const parent = file.parent(node);
  // The operands of a chain go one at a time.
  const part = isAndOr(parent) && !isDefault(file, parent) && !(isAndOr(node) && node.operator === parent.operator);
  if (node.type === "Literal" || !(part || decides(file, node)) || holds(node, /^(Assignment|Yield)Expression$/)) return;
  if (/^(IfStatement|ConditionalExpression)$/.test(parent.type)) {
    const only = parent.type === "IfStatement" ? onlyCalls([parent.consequent, parent.alternate]) : [];
    const guards = [parent.consequent.body ?? parent.consequent].flat().at(-1)?.type === "ThrowStatement" ? file.line(parent.consequent.end) : 0;
    yield file.mutant("condition", node, "false", file.around(node, "truthy", true), { input: file.text(node), only, guards });
    yield file.mutant("condition", node, "true", file.around(node, "falsy", true), { input: opposite(file, node), only });
  } else if (parent.type === "LogicalExpression") {
    const [gap, both] = [file.after(parent.left, parent.operator), parent.operator === "&&"];
    const text = parent.left === node ? file.source.slice(gap[1], parent.end).replace(/^(\s|\/\/.*)+/, "") : file.source.slice(parent.start, gap[0]).replace(/[ \t]+$/, "");
    const onlyTruth = decides(file, node) || givesTruth(parent, "every");
    const probe = onlyTruth ? file.around(node, both ? "falsy" : "truthy", true) : file.around(parent);
    // In "verbose && log(x);" the call is all that is at stake.
    const stands = file.parent(parent).type === "ExpressionStatement";
    const only = stands ? onlyCalls([{ type: "ExpressionStatement", expression: parent.right }]) : [];
    const input = both ? opposite(file, node) : file.text(node);
    yield file.mutant("condition", parent, text, probe, { input, only, unsure: true });
  }
}

// role === "admin"  =>  String(role).startsWith("admin");  String(role).includes("admin")
function* loosenMatch(file, node) {
  if (!isComparison(node) || !/^[=!]==?$/.test(node.operator)) return;
  const mirrored = valueOf(file, node.right) === undefined;
  const [subject, wanted] = mirrored ? [node.right, node.left] : [node.left, node.right];
  const value = valueOf(file, wanted);
  if (typeof value !== "string" || !/^[A-Za-z][\w./:-]+$/.test(value)) return;
  // A tag that picks among types has only the values that the compiler allows.
  if (subject.operator || isText(subject) || /(^|\.)_?(kind|type|typeName|tag|code|status)$/.test(nameOf(bare(subject)))) return;
  const [left, word] = [file.text(subject), file.text(wanted)];
  for (const [rule, method, words] of [["prefix", "startsWith", "starts with"], ["contains", "includes", "contains"]]) {
    const text = `${node.operator[0] === "!" ? "!" : ""}String(${left}).${method}(${word})`;
    yield file.mutant("loosen-match", node, text, file.betweenOperands(node, rule, mirrored), { input: `a ${left} that only ${words} ${word}` });
  }
}

module.exports = [binary, negation, logical, constant, limit, caseLabel, condition, loosenMatch];
