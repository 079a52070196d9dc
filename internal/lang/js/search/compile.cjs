// Turns a file into a function that runs it. The product's code gets probes, and a test's code reports its calls.
//
//	if (a < b) f();    __at(0); if (__is(1, __compare(2, a, b))) { __at(3); f(); }     in the product
//	o.f(1)             __module.calls.method(o, "f", [1], false)                       in a test
const { parse } = require("./parse.cjs");
const erase = require("./erase.cjs");
const { around, bare, declaredBy, isFunction, isReference, link } = require("./syntax.cjs");
const { COMPARE, HOOKS, hooksFor } = require("./trace.cjs");

const marked = []; // functions and classes, as { node, unit }

// declarationOf returns the { node, unit } of a function or a class that was compiled here.
function declarationOf(value) {
  if (typeof value !== "function") return undefined;
  return marked[/\/\*@(\d+)\*\//.exec(Function.prototype.toString.call(value))?.[1]];
}

const isStatement = (node) => /(Statement|^VariableDeclaration)$/.test(node.type) && !node.directive;
const isList = (node) => /^(Program|BlockStatement|StaticBlock|SwitchCase)$/.test(node.type);
const isLoop = (node) => /^(For|While|DoWhile)/.test(node.type);

// isCondition reports whether an expression is a test, or the part of one that decides whether the rest is evaluated.
function isCondition(node) {
  const { parent } = node;
  if (parent.test === node) return true;
  if (parent.type === "ParenthesizedExpression" || parent.operator === "!") return isCondition(parent);
  return parent.type === "LogicalExpression" && (parent.left === node || isCondition(parent));
}

// A Unit is one text of a file. Its role is "product", "test" or "plain".
class Unit {
  probes = []; // each has a node and a kind: "statement", "condition", "comparison", "label" or "result"
  imports = []; // each has a source, the names that it binds, and any that it passes on
  exports = []; // the pairs of an exported name and a local one

  constructor(file, text, role) {
    const tree = parse(file, text, { createParenthesizedExpressions: true, createImportExpressions: true });
    Object.assign(this, { file, text, role, tree, nodes: link(tree), isTyped: /\.[cm]?tsx?$/.test(file) });
    this.isModule = tree.body.some((node) => /^(Import|Export)/.test(node.type));
    this.topLevel = tree.body.map((node) => node.declaration ?? node);
    if (this.nodes.some((node) => node.type === "Decorator")) throw new Error("only its compiler can apply decorators");
    const body = tree.body.map(this.print).join(";\n");
    // What is exported may be a type.
    const getter = ([name, of]) => `[${JSON.stringify(name)}, () => typeof ${of} === "undefined" ? undefined : ${of}]`;
    const variables = this.topLevel.filter((node) => node.declarations).flatMap(declaredBy);
    const strict = this.isModule || this.isTyped || tree.body[0]?.directive === "use strict";
    const start = `__module.start([${this.exports.map(getter)}], () => [${variables}]);`;
    // Imports are properties of the scope, so they stay live with no need to rename anything.
    const wrapper = `with (__scope) return function (__module, ${HOOKS}) {
      ${strict ? '"use strict";' : ""} ${start}\n${body}\n}`;
    this.inScope = new Function("__scope", wrapper);
    this.hooks = hooksFor(this.probes);
  }

  source = (node) => this.text.slice(node.start, node.end);

  mark = (node) => (this.role === "plain" ? "" : `/*@${marked.push({ node, unit: this }) - 1}*/`);

  // release lets the memory of a unit be freed.
  release() {
    marked.forEach(({ unit }, at) => unit === this && delete marked[at]);
  }

  // uses reports whether an imported name is needed when the code runs.
  uses(name) {
    const isUse = (node) => isReference(node) && !/^Import.*Specifier$/.test(node.parent.type);
    this.used ??= new Set(this.nodes.filter(isUse).map((node) => node.name));
    return this.used.has(name);
  }

  print = (node) => {
    if (node.declare) return "";
    if (this.role === "test" && /^(Call|New)Expression$/.test(node.type)) return this.reported(node);
    return this.role === "plain" ? this.plain(node) : this.probed(node);
  };

  plain(node) {
    if (erase[node.type]) return erase[node.type](node, this);
    let [text, at] = ["", node.start];
    for (const child of node.children) {
      text += this.text.slice(at, child.start) + this.print(child);
      // Erasing a type may leave no end to a statement.
      if (isList(node) && child !== node.test) text += ";";
      at = child.end;
    }
    return text + this.text.slice(at, node.end);
  }

  probe(node, kind, decides = false) {
    return this.probes.push({ node, kind, decides, unit: this, trace: undefined, seen: 0, count: 0 }) - 1;
  }

  probed(node) {
    const { parent } = node;
    if (isStatement(node)) return this.probedStatement(node);
    let text;
    if (node.type === "BinaryExpression" && Object.hasOwn(COMPARE, node.operator)) {
      text = ` __compare(${this.probe(node, "comparison")},${this.print(node.left)},${this.print(node.right)})`;
    } else text = this.plain(node);
    if (parent.discriminant === node) return `__switch((${text}))`;
    if (parent.type === "SwitchCase" && parent.test === node) return ` __label(${this.probe(node, "label")},${text})`;
    if ((parent.test === node || parent.type === "LogicalExpression") && isCondition(node)) {
      return ` __is(${this.probe(node, "condition", parent.test === node)},(${text}))`;
    }
    const isBody = isFunction(parent) && parent.body === node;
    if (/^(Conditional|Logical)Expression$/.test(parent.type) || isBody) {
      text = `(__at(${this.probe(node, "statement")}),${text})`;
    }
    if (isBody || parent.type === "ReturnStatement") return ` __result(${this.probe(node, "result")},(${text}))`;
    const rethrows = node.type === "Identifier" && around(node).some((outer) => outer.param?.name === node.name);
    return parent.type === "ThrowStatement" && !rethrows ? ` __thrown((${text}))` : text;
  }

  probedStatement(node) {
    const { parent } = node;
    const isLoopBody = isLoop(parent) && parent.body === node;
    if (node.type === "BlockStatement" && !isLoopBody) return this.plain(node);
    if (!isList(parent) && !isLoopBody && parent.type !== "IfStatement") return this.plain(node);
    const text = `__at(${this.probe(node, "statement", isLoopBody)});${this.plain(node)}`;
    return isList(parent) ? text : `{${text}}`;
  }

  // breaksTypes reports whether a test has had to silence the compiler for a call.
  breaksTypes({ loc, arguments: args }) {
    const silences = ({ value, loc: { end } }) => end.line === loc.start.line - 1 && /@ts-(expect|ignore)/.test(value);
    return this.tree.comments.some(silences) || args.some((arg) => / as (any|never|unknown)\b/.test(this.source(arg)));
  }

  // reported prints a call in a test. One in an optional chain is left alone, since it may not be made.
  reported(node) {
    const callee = bare(node.callee);
    const special = [callee, callee.object, callee.property].some((part) => /^(Super|Private)/.test(part?.type));
    const optional = (part) => Boolean(part) && (part.optional || optional(bare(part.callee ?? part.object)));
    if (special || optional(node) || callee.name === "require") return this.plain(node);
    const args = `[${node.arguments.map(this.print)}],${this.breaksTypes(node)}`;
    if (node.type === "NewExpression") return ` __module.calls.construct(${this.print(callee)},${args})`;
    if (callee.type !== "MemberExpression") return ` __module.calls.call(${this.print(node.callee)},${args})`;
    const key = callee.computed ? `(${this.print(callee.property)})` : JSON.stringify(callee.property.name);
    return ` __module.calls.method(${this.print(callee.object)},${key},${args})`;
  }
}

// compileExpression returns the function that evaluates some text, with the properties of an object as variables.
function compileExpression(text) {
  const { inScope } = new Unit("witness.ts", `return (${text})`, "plain");
  return (scope) => inScope(scope)({ start() {} });
}

module.exports = { Unit, compileExpression, declarationOf };
