// What lies around a mutant, from which the Go package noise tells whether anyone would test it.
const { declaration } = require("./constants.cjs");
const { isIdle } = require("./idioms.cjs");
const { isRuledOut } = require("./members.cjs");
const { bare, isFunction, isStatement, memoized, nameOf, walk } = require("./nodes.cjs");

const MOST_TEXT = 200;
const MOST_ENDS = 8;
const KEEPS_ITS_ARGUMENT = /^(Math\.(min|max|round|floor|ceil|pow)|Number)$/;
const TAKES_A_DELAY = /(^|\.)(setTimeout|setInterval)$|^AbortSignal\.timeout$/;
const USES_SYSTEM = /^(fs|net|zlib|crypto|child_process)\./;
// These fail for a path, a command or some bytes that their caller can choose.
const JUDGES_ITS_INPUT =
  /^(fs\.(?!f|(read|write)v?$|close$)|child_process\.|zlib\.(gunzip|unzip|inflate|\w+Decompress))/;
const TAKES_TWO_PATHS = /\.(rename|copyFile|cp|link|symlink)$/;

// feeds follows a value outwards to the name that it is given to. The holder is that variable or field.
function feeds(file, node) {
  const held = (holder) => ({ name: nameOf(holder), holder });
  if (node.type === "ExpressionStatement") return held(bare(node.expression).left);
  const parent = file.parent(node);
  if (node.type === "AssignmentExpression") return held(node.left);
  if (parent.type === "Property") return { name: nameOf(parent.key) };
  if (parent.type === "PropertyDefinition") return held(parent.key);
  if (parent.type === "VariableDeclarator") return held(parent.id);
  if (/^Assignment(Expression|Pattern)$/.test(parent.type)) return held(parent.left);
  if (parent.arguments?.at(-1) === node && TAKES_A_DELAY.test(nameOf(parent))) return { name: "timeout" };
  const computes = /^([-+*/]|\*\*|\?\?|\|\|)$/.test(parent.operator) || KEEPS_ITS_ARGUMENT.test(nameOf(parent.callee));
  return computes || bare(parent) !== parent ? feeds(file, parent) : {};
}

// ownerOf returns the function whose variable a node names, or else the whole program.
function ownerOf(file, node) {
  const declared = node.type === "Identifier" && declaration(file, node, node.name);
  return (declared && file.above(declared).find(isFunction)) || file.tree;
}

// isRead leaves out the places that set or declare a name, and an if that only compares it with a literal.
function isRead(file, node) {
  const parent = file.parent(node);
  const outer = file.parent(parent);
  if (parent.id === node || parent.params?.includes(node) || outer?.type === "ObjectPattern") return false;
  if ((parent.property === node || parent.key === node) && !parent.computed && parent.value !== node) return false;
  if (parent.left !== node) return true;
  return !/^Assignment/.test(parent.type) && !(parent.right.type === "Literal" && outer.type === "IfStatement");
}

// readsIn returns, for a file, what maps a function or the program to its reads by their last names.
const readsIn = memoized((file) => memoized((owner) => {
  const found = new Map();
  for (const node of walk(owner)) {
    const name = owner === file.tree && node.property && !node.computed ? nameOf(node.property) : node.name;
    if (typeof name === "string" && isRead(file, node)) found.set(name, [...(found.get(name) ?? []), node]);
  }
  return found;
}));

// ends says where the value of a variable ends up: in a name, in a "call()", in its function's "return", or else "".
function ends(file, first) {
  const lastName = (node) => nameOf(node).split(".").at(-1);
  const [found, left] = [new Set(), [[ownerOf(file, first), lastName(first)]]];
  for (const [owner, variable] of left) {
    if (left.length > 2 * MOST_ENDS) return [found.has("return") ? "return" : ""];
    const uses = readsIn(file)(owner).get(variable) ?? [];
    if (!uses.length) found.add(variable);
    for (const use of uses) {
      const { name, holder } = feeds(file, use);
      if (name && holder) {
        const step = [owner === file.tree ? owner : ownerOf(file, holder), lastName(holder)];
        if (!left.some(([scope, known]) => scope === step[0] && known === step[1])) left.push(step);
        continue;
      }
      const call = [...file.callers(use)].find((called) => !KEEPS_ITS_ARGUMENT.test(called));
      const whole = file.above(use).find((outer) => isStatement(outer) || isFunction(outer));
      const isResult = owner !== file.tree && whole?.type === "ReturnStatement";
      found.add(call !== undefined ? name || `${call}()` : isResult ? "return" : name ?? "");
    }
  }
  return found.size > MOST_ENDS ? [found.has("return") ? "return" : ""] : [...found];
}

// fills returns the collection that a statement only adds to.
function fills(node) {
  const { left, callee } = (node.type === "ExpressionStatement" && bare(node.expression)) || {};
  if (left?.computed) return nameOf(left.object);
  return /^(set|put)$/.test(callee?.property?.name) ? nameOf(callee.object) : "";
}

function described(file, head, statements, part) {
  const body = statements.flatMap((s) => (s.type === "BlockStatement" ? s.body : [s]));
  if (!body.length) return undefined;
  const [line, bodyLine] = [file.line(head.start), file.line(body[0].start)];
  return { last: file.text(body.at(-1)).slice(0, MOST_TEXT), single: body.length === 1, line, bodyLine, part };
}

// passesUp reports whether an if only hands on the error that one of Node's own functions has given its callback.
function passesUp(file, statement, { single, last }) {
  const callback = file.above(statement).find(isFunction);
  const { name } = statement.test;
  if (!name || !single || callback?.params[0]?.name !== name) return false;
  const call = file.parent(callback);
  const called = nameOf(call.callee);
  const inputs = JUDGES_ITS_INPUT.test(called) ? call.arguments.slice(0, TAKES_TWO_PATHS.test(called) ? 2 : 1) : [];
  const isGiven = (node) => node.type === "ThisExpression" || ownerOf(file, node) !== file.tree;
  if (inputs.some((input) => walk(input).some(isGiven))) return false;
  return USES_SYSTEM.test(called) && last.split(/[^\w$]/).includes(name);
}

// branch describes the if whose condition a node is in, or else the innermost branch around it.
function branch(file, node, { operator, text }) {
  for (let inner = node, outer; (outer = file.parent(inner)) && !isFunction(outer); inner = outer) {
    if (outer.type === "SwitchCase" && inner !== outer.test) return described(file, outer, outer.consequent, "body");
    if (outer.type === "CatchClause") return described(file, outer, [outer.body], "body");
    if (outer.type !== "IfStatement") continue;
    if (inner === outer.alternate) return described(file, inner, [inner], "body");
    const forced = text === "false" ? "off" : (text === "true" || operator === "negate") && "on";
    const part = inner === outer.test ? (node === inner && forced) || "condition" : "body";
    const found = described(file, outer, [outer.consequent], part);
    const condition = file.text(outer.test).slice(0, MOST_TEXT);
    return found && { ...found, condition, passesUp: passesUp(file, outer, found) };
  }
  return /^(Throw|Expression)Statement$/.test(node.type) ? described(file, node, [node], "body") : undefined;
}

function surroundings(file, node, mutant) {
  const { name, holder } = "feeds" in mutant ? {} : feeds(file, node);
  return {
    feeds: name || undefined,
    ends: name && holder ? ends(file, holder) : undefined,
    fills: fills(node) || undefined,
    branch: branch(file, node, mutant),
    seems: (isIdle(file, node, mutant) && "idle") || (isRuledOut(file, node, mutant) && "ruled-out") || undefined,
  };
}

module.exports = { surroundings };
