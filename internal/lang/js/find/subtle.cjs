// The operators that run only if they are named. Their bugs are of the kind that a looser check overlooks.
const { bare, contains, isFunction, isString, nameOf } = require("./nodes.cjs");

// Each has the name that is shown, the probe's rule, and what becomes of a value v, by its kind.
const NUDGES = [
  ["aLittleMore", "data", {
    string: 'v + " "', number: "v % 1 ? v * 1.00001 : v + 1", boolean: "!v", array: "v.concat(v.slice(0, 1))",
    object: 'Object.assign({ "~": 0 }, v)',
  }],
  ["flipped", "data", {
    string: "v === v.toUpperCase() ? v.toLowerCase() : v.toUpperCase()", number: "v % 1 ? v * 1.002 : v - 1",
    array: "v.slice().reverse()", object: "Object.assign({}, v, { [String(Object.keys(v).pop())]: null })",
  }],
  ["withAnotherStart", "data", {
    string: '"~" + v', number: "v + 0.03", array: "v.slice().fill(null, 0, 1)",
    object: "Object.assign({}, v, { [String(Object.keys(v)[0])]: null })",
  }],
  ["fourPercentMore", "number", { number: "v * 1.04" }],
];
const IS_KIND = { array: "Array.isArray(v)", object: 'v && v.constructor && v.constructor.name === "Object"' };
// The nodes in which a string is a value that the code may hand on.
const HANDS_ON = /^(Return|Arrow|Variable|Assignment|Conditional|Logical|Array|Property|Call)/;

// applied returns the call of a function of v. It passes a check of types, whatever it gives.
function applied(file, body, node) {
  const head = /\.[cm]?tsx?$/.test(file.name) ? "(v: any): any" : "(v)";
  return `(${head} => ${body})((${file.text(node)}))`;
}

function changedError(file, operator, node, name, body) {
  const more = { shown: `${name}(${file.text(node)})` };
  return file.mutant(operator, node, applied(file, body, node), file.before(file.parent(node)), more);
}

const isThrown = (file, node) => file.parent(node).type === "ThrowStatement" && node.type === "NewExpression";

// return total  =>  return aLittleMore(total);  throw new RangeError(text)  =>  throw new Error(text)
function* nudge(file, node) {
  if (isThrown(file, node) && nameOf(node) !== "Error") {
    yield changedError(file, "nudge", node, "asAPlainError", "Object.assign(new Error(v.message), v)");
  }
  const parent = file.parent(node);
  const isArrowBody = parent.type === "ArrowFunctionExpression" && parent.body === node;
  const returned = parent.type === "ReturnStatement" || (isArrowBody && node.type !== "BlockStatement");
  if (!returned || isFunction(bare(node)) || contains(node, /^(YieldExpression|JSX)/)) return;
  if (file.text(node) === "null") {
    yield file.mutant("nudge", node, applied(file, "v || 0", node), file.around(node), { shown: "0" });
    return;
  }
  for (const [name, rule, byKind] of NUDGES) {
    const cases = Object.entries(byKind).map(([kind, to]) => `${IS_KIND[kind] ?? `typeof v === "${kind}"`} ? (${to}) : `);
    const text = applied(file, `${cases.join("")}v`, node);
    yield file.mutant("nudge", node, text, file.around(node, rule), { shown: `${name}(${file.text(node)})` });
  }
}

// throw new Error("no room")  =>  throw new Error("no room ~"), and new Error("~")
function* reword(file, node) {
  if (!isThrown(file, node) || !node.arguments.length) return;
  yield changedError(file, "reword", node, "withALongerMessage", 'Object.assign(v, { message: v.message + " ~" })');
  yield changedError(file, "reword", node, "withAnotherMessage", 'Object.assign(v, { message: "~" })');
}

// "kB"  =>  "kB~";  number + unit  =>  number + "", and so in a template;  and a mistake in a pattern
function* text(file, node) {
  const [parent, source] = [file.parent(node), file.text(node)];
  if (node.regex) {
    const span = [node.start + 1, node.start + source.lastIndexOf("/")];
    yield file.mutant("text", node, node.regex.pattern, file.around(node), { span, pattern: "raw" });
  } else if (node.type === "Literal" && isString(node)) {
    const handedOn = HANDS_ON.test(parent.type) || parent.operator === "+";
    if (!handedOn || /^(require|import)\b/.test(nameOf(parent.callee))) return;
    yield file.mutant("text", node, `${source.slice(0, -1)}~${source.at(-1)}`, file.around(node));
  } else if (node.type === "BinaryExpression" && node.operator === "+" && node.right.type !== "Literal") {
    const more = { span: [node.right.start, node.right.end], shown: '""' };
    yield file.mutant("text", node, applied(file, '""', node.right), file.betweenOperands(node, "right", ""), more);
  } else if (parent.type === "TemplateLiteral" && node.type !== "TemplateElement") {
    yield file.mutant("text", node, applied(file, '""', node), file.around(node, "filled"), { shown: '""' });
  }
}

module.exports = { nudge, reword, text };
