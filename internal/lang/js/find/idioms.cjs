// Common ways to write something, in which one edit makes no difference for ordinary values.
const { bare, isCollection, isFunction, nameOf, walk } = require("./nodes.cjs");

const SORTS = /\.(sort|toSorted)$/;

// s.split("=", 2)[0]  =>  s.split("=", 3)[0]
function splitsFurther(file, node) {
  const call = file.parent(node);
  if (call.arguments?.[1] !== node || !nameOf(call).endsWith(".split")) return false;
  const { object, property, id } = file.above(call).find((outer) => bare(outer) === outer);
  if (bare(object) === call) return typeof property.value === "number" && property.value < node.value;
  return id?.type === "ArrayPattern" && id.elements.length <= node.value && id.elements.at(-1)?.type !== "RestElement";
}

// if (n > this.peak) this.peak = n;  =>  if (n >= this.peak) this.peak = n;
function keepsExtreme(file, node) {
  let test = node;
  while (file.parent(test).type === "LogicalExpression") test = file.parent(test);
  const choice = file.parent(test);
  if (choice.test !== test || !choice.consequent || !file.pure(test)) return false;
  let pair = [choice.consequent, choice.alternate];
  if (choice.type !== "ConditionalExpression") {
    const body = choice.consequent.type === "BlockStatement" ? choice.consequent.body : [choice.consequent];
    const store = body[0]?.expression;
    if (choice.alternate || body.length !== 1 || store?.operator !== "=") return false;
    pair = [store.left, store.right];
  }
  const texts = (nodes) => nodes.map(file.text).sort().join("\n");
  return texts(pair) === texts([node.left, node.right]);
}

// isOrder reports whether a number is the result of a function that is given to a sort, where only its sign counts.
function isOrder(file, node) {
  const parent = file.parent(node);
  const negates = parent.type === "UnaryExpression" && parent.operator === "-";
  const chooses = parent.operator === "||" || (parent.type === "ConditionalExpression" && parent.test !== node);
  if (negates || chooses) return isOrder(file, parent);
  const owner = file.above(node).find(isFunction);
  if (!owner || (parent.type !== "ReturnStatement" && owner.body !== node)) return false;
  const name = file.declaredName(owner);
  const isOwner = (given) => given === owner || (name && !given?.callee && nameOf(given).split(".").at(-1) === name);
  return walk(file.tree).some((call) => call.arguments && SORTS.test(nameOf(call)) && isOwner(bare(call.arguments[0])));
}

function isIdle(file, node, { operator }) {
  // What stands in for an object is one too, and no object is 0, "" or false.
  if (operator === "nullish") return isCollection(bare(node.right)) || bare(node.right).type === "NewExpression";
  if (operator === "boundary") return keepsExtreme(file, node);
  return operator === "constant" && typeof node.value === "number" && node.value > 0 &&
    (splitsFurther(file, node) || isOrder(file, node));
}

module.exports = { isIdle };
