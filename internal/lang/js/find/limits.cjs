// The constant operator on a limit: a number that something is compared with by <, <=, > or >=.
//
// A limit has two edges. The boundary operator tries one, since among whole numbers "x <= 12" is "x < 13".
// So the number moves the other way.
const { valueOf } = require("./constants.cjs");
const { bare, nameOf } = require("./nodes.cjs");

// For "x < limit" and its like: the comparison, and the way that the limit moves.
const ORDERS = {
  "<": [(a, b) => a < b, -1], ">=": [(a, b) => a >= b, -1], ">": [(a, b) => a > b, 1], "<=": [(a, b) => a <= b, 1],
};
const MIRRORED = { "<": ">", ">": "<", "<=": ">=", ">=": "<=" };

// outside returns a node together with the brackets and assertions of types around it.
const outside = (file, node) => (bare(file.parent(node)) === bare(node) ? outside(file, file.parent(node)) : node);

// limited returns the comparison in which a node, with any sign, is the limit of something; or else undefined.
function limited(file, node) {
  const above = file.parent(outside(file, node));
  const hasSign = above.type === "UnaryExpression" && /^[-+]$/.test(above.operator);
  const operand = outside(file, hasSign ? above : node);
  const whole = file.parent(operand);
  if (whole.type !== "BinaryExpression" || !ORDERS[whole.operator]) return undefined;
  const side = whole.left === operand ? "left" : "right";
  const [holds, step] = ORDERS[side === "left" ? MIRRORED[whole.operator] : whole.operator];
  const subject = side === "left" ? whole.right : whole.left;
  return { whole, operand, subject, side, holds, step, sign: hasSign && above.operator === "-" ? -1 : 1 };
}

const isWhole = (file, literal) => Number.isInteger(literal.value) && !file.text(literal).includes(".");

// isWholeLimit reports whether a literal is a limit that needs only the mutants of limit and of the boundary operator.
const isWholeLimit = (file, literal) => isWhole(file, literal) && !!limited(file, literal);

function lowestOf(node) {
  if (node.type === "MemberExpression") return /\.(length|size|byteLength)$/.test(nameOf(node)) ? 0 : undefined;
  if (node.type !== "CallExpression") return undefined;
  if (nameOf(node) === "Math.abs") return 0;
  return /\.(indexOf|lastIndexOf|findIndex|findLastIndex|search)$/.test(nameOf(node)) ? -1 : undefined;
}

// isFutile reports whether a new limit of a length or an index changes nothing, or only forces a condition.
//
//   x.length < 0  =>  x.length < -1        if (x.indexOf(y) < 0)  =>  if (x.indexOf(y) < -1)
function isFutile(file, { whole, subject, holds }, before, after) {
  const lowest = lowestOf(bare(subject));
  if (lowest === undefined) return false;
  const values = [lowest, before, after, Math.max(before, after) + 1].filter((x) => x >= lowest);
  const [outcomes, parent] = [new Set(values.map((x) => holds(x, after))), file.parent(whole)];
  const forced = /^(IfStatement|ConditionalExpression)$/.test(parent.type)
    ? parent.test === whole
    : /^(&&|\|\|)$/.test(parent.operator) && outcomes.has(parent.operator === "&&");
  return values.every((x) => holds(x, after) === holds(x, before)) || (outcomes.size === 1 && forced);
}

// x < 12  =>  x < 11        x > 12  =>  x > 13        x < MOST  =>  x < MOST - 1
function* limit(file, node) {
  const place = /^(Literal|Identifier|MemberExpression)$/.test(node.type) && limited(file, node);
  const number = place && valueOf(file, node);
  if (typeof number !== "number" || !(Math.abs(number) < Number.MAX_SAFE_INTEGER)) return;
  const { whole, operand, subject, side, step, sign } = place;
  const [literal, changed] = [node.type === "Literal", Number((number + sign * step).toFixed(12))];
  if (literal && !isWhole(file, node) && sign === step) return; // that is the step which any number gets
  if (isFutile(file, place, sign * number, sign * changed)) return;
  let text = literal ? String(changed) : `${file.text(node)} ${sign === step ? "+" : "-"} 1`;
  if (operand !== node && (!literal || changed < 0)) text = `(${text})`;
  // A test may give a name another value.
  const probe = file.betweenOperands(whole, ...(literal ? [side, sign * changed] : [`move-${side}`, step]));
  const input = `${file.text(subject)} === ${file.swapped(operand, [node.start, node.end], text)}`;
  const edit = literal ? [node, { ...node, value: changed }] : undefined;
  yield file.mutant("constant", node, text, probe, { input, edit });
}

module.exports = { isWholeLimit, limit };
