// Translates a function and its mutants for the Go package equivalence, which says what each op means.
const { bare, isFunction, walk } = require("./nodes.cjs");
const { Variables, names, sortOf } = require("./variables.cjs");

const LOOP = /^(For\w*|While|DoWhile)Statement$/;
const STEPS = { "+=": "+", "-=": "-", "*=": "*", "++": "+", "--": "-" };

const op = (kind, name, ...args) => ({ op: kind, name: name || undefined, args: args.length ? args : undefined });
const sorted = (sort, node) => ({ ...node, sort });
const arg = (index) => op("arg", String(index));
const keyOf = (declaration) => `${declaration.name}@${declaration.start}`;
const arith = (name, a, b) => sorted("float", op("arith", name, a, b));
const compare = (name, a, b) => sorted("bool", op("compare", name, a, b));

function constant(value) {
  if (value === null || value === undefined) return sorted("ref", op("const", String(value)));
  if (typeof value === "boolean") return sorted("bool", op("const", String(value)));
  if (typeof value === "number") return sorted(Number.isSafeInteger(value) ? "int" : "float", op("const", `${value}`));
  return sorted("text", /^[\0-\x7f]*$/.test(value) ? op("const", value) : op("pure", JSON.stringify(value)));
}

class Translation {
  ids = new Map();
  editing = undefined; // the node whose replacement is being translated

  constructor(file, fn) {
    Object.assign(this, { file, fn, variables: new Variables(file, fn) });
    const seesVariables = (node) => /^(eval|arguments)$/.test(node.name) || node.type === "WithStatement";
    const isUnusual = (node) => node.label || node.decorators?.length || /using/.test(node.kind);
    this.gaveUp = this.variables.all.some((node) => seesVariables(node) || isUnusual(node));
    const params = [...(this.variables.declared.get(fn)?.values() ?? [])];
    this.types = new Map(params.map((param) => [param, this.variables.typeOf(param)]));
    const given = Object.fromEntries(params.map((param) => [keyOf(param), sortOf(this.types.get(param))]));
    const isBlock = fn.body.type === "BlockStatement";
    const body = isBlock ? this.statement(fn.body) : op("return", "", this.expression(fn.body));
    this.whole = { given, body: op("block", "", body, op("return", "", constant(undefined))) };
  }

  // edit returns the translation of what takes the place of a node, with the id of that.
  edit(node, becomes) {
    const id = this.ids.get(node);
    if (!id || this.gaveUp) return undefined;
    this.editing = node;
    return { ...(/Statement$/.test(node.type) ? this.statement(becomes) : this.expression(becomes)), id };
  }

  identified(node, translated) {
    if (this.editing) return translated;
    this.ids.set(node, this.ids.size + 1);
    return { ...(translated.id ? op("seq", "", translated) : translated), id: this.ids.size };
  }

  // opaque stands for some code by the variables that it names.
  opaque(node, kind = "call") {
    const used = new Set(names(node).map((name) => this.variables.find(name)).filter(Boolean));
    const name = `${node.type} ${node.operator} ${node.start}-${node.end}`;
    return op(kind, name, ...[...used].map((declaration) => op("var", keyOf(declaration))));
  }

  loopAround = (jump) => this.file.above(jump).find((outer) => LOOP.test(outer.type));

  statement(node) {
    switch (node?.type) {
      case undefined:
      case "EmptyStatement":
        return op("block");
      case "BlockStatement":
        return op("block", "", ...node.body.map((inner) => this.statement(inner)));
      case "IfStatement": {
        const arms = [node.consequent, node.alternate].map((arm) => this.statement(arm));
        return op("if", "", this.expression(node.test), ...arms);
      }
      case "VariableDeclaration":
        return op("block", "", ...node.declarations.map(({ id, init }) => this.store(id, this.expression(init))));
      case "WhileStatement":
        return this.loop(node, this.expression(node.test), op("block"), op("block"));
      case "ForStatement": {
        const first = node.init?.declarations ? this.statement(node.init) : this.expression(node.init);
        const test = node.test ? this.expression(node.test) : constant(true);
        return op("block", "", first, this.loop(node, test, op("block"), this.expression(node.update)));
      }
    }
    return node.type === "ForOfStatement" && !node.await ? this.forOf(node) : this.identified(node, this.simple(node));
  }

  simple(node) {
    switch (node.type) {
      case "ExpressionStatement":
        return this.expression(node.expression);
      case "ReturnStatement":
      case "ThrowStatement":
        return op("return", node.type === "ThrowStatement" ? "throw" : "", this.expression(node.argument));
      case "BreakStatement":
      case "ContinueStatement":
        return op("leave", `${node.type} ${this.loopAround(this.editing ?? node)?.start}`);
    }
    const targetOf = (jump) => this.file.above(jump).find(
      (outer) => LOOP.test(outer.type) || (outer.type === "SwitchStatement" && jump.type === "BreakStatement"));
    const jumps = walk(node).filter(({ type }) => /^(Break|Continue)Statement$/.test(type));
    this.gaveUp ||= jumps.some((jump) => !(targetOf(jump)?.start >= node.start));
    return this.opaque(node);
  }

  store(target, value) {
    const declaration = this.variables.find(target);
    return declaration ? op("set", keyOf(declaration), value) : op("call", "store", value, this.opaque(target));
  }

  loop(node, test, first, last) {
    const [end, round] = [`BreakStatement ${node.start}`, `ContinueStatement ${node.start}`];
    const check = op("if", "", test, op("block"), op("leave", end));
    return op("block", end, op("loop", "", check, first, op("block", round, this.statement(node.body)), last));
  }

  forOf(node) {
    const target = node.left.declarations?.[0].id ?? node.left;
    const type = !this.variables.changed.has(node.right.name) && this.types.get(this.variables.find(node.right));
    const call = (name, ...args) => op("call", `${name} ${node.start}`, ...args);
    if (sortOf(type) !== "list") {
      const loop = this.loop(node, sorted("bool", call("more")), this.store(target, call("next")), op("block"));
      return op("block", "", call("start", this.expression(node.right)), loop, call("stop"));
    }
    const [list, count] = [this.computed(node.right), op("var", `count ${node.start}`)];
    const item = this.store(target, sorted(sortOf(type.elementType), op("read", "item", list, count)));
    const first = op("block", "", item, op("set", count.name, arith("+", count, constant(1))));
    const loop = this.loop(node, compare("<", count, op("len", "", list)), first, op("block"));
    return op("block", "", op("set", count.name, constant(0)), loop);
  }

  expression(node) {
    return node ? this.identified(node, this.computed(node)) : constant(undefined);
  }

  computed(node) {
    if (node.type !== "ChainExpression" && bare(node) !== node) return this.expression(node.expression);
    switch (node.type) {
      case "Literal":
        return node.regex || node.bigint ? this.opaque(node, "new") : constant(node.value);
      case "Identifier": {
        const declaration = this.variables.find(node);
        if (declaration) return op("var", keyOf(declaration));
        return node.name === "undefined" ? constant(undefined) : this.opaqueName(node);
      }
      case "ThisExpression":
        return op("get", "this");
      case "MemberExpression":
        return this.member(node);
      case "ConditionalExpression":
        return op("choose", "", ...[node.test, node.consequent, node.alternate].map((part) => this.expression(part)));
      case "LogicalExpression":
        if (node.operator === "??") break;
        return op(node.operator === "&&" ? "and" : "or", "", this.expression(node.left), this.expression(node.right));
      case "BinaryExpression":
        return this.binary(node.operator, this.expression(node.left), this.expression(node.right), node.right);
      case "UnaryExpression":
        return this.unary(node);
      case "AssignmentExpression":
      case "UpdateExpression":
        return this.assignment(node);
      case "CallExpression":
        return this.call(node);
    }
    return this.opaque(node);
  }

  // opaqueName reads a variable that is not followed. Two of one name may be different ones.
  opaqueName(node) {
    return op("get", this.variables.lost.has(node.name) ? keyOf(node) : node.name);
  }

  member(node) {
    const object = this.expression(node.object);
    if (node.computed) return op("get", "[]", object, this.expression(node.property));
    const name = this.file.text(node.property);
    return name === "length" ? op("len", "", object) : op("get", `.${name}`, object);
  }

  unary(node) {
    const { operator, argument } = node;
    if (operator === "!") return op("not", "", this.expression(argument));
    if (operator === "typeof" && this.variables.find(argument)) {
      return sorted("text", op("pure", "typeof", this.expression(argument)));
    }
    const isNegative = operator === "-" && typeof argument.value === "number" && argument.value > 0;
    return isNegative ? constant(-argument.value) : this.opaque(node);
  }

  binary(operator, left, right, written) {
    if (/^[-+*/%]$/.test(operator)) return arith(operator, left, right);
    if (/^[<>]=?$/.test(operator)) return compare(operator, left, right);
    if (!/^[=!]==?$/.test(operator)) return op("call", operator, left, right);
    let equal = compare(operator.length === 3 ? "is" : "==", left, right);
    if (operator.length === 2 && written.raw === "null") {
      const missing = [null, undefined].map((value) => compare("is", arg(0), constant(value)));
      equal = op("with", "", left, op("or", "", ...missing));
    }
    return operator[0] === "!" ? op("not", "", equal) : equal;
  }

  assignment(node) {
    const declaration = this.variables.find(node.left ?? node.argument);
    if (!declaration) return this.opaque(node);
    const [name, value] = [keyOf(declaration), node.right ? this.expression(node.right) : constant(1)];
    if (node.operator === "=") return op("set", name, value);
    // On anything but a number, ++ is not += 1.
    return op("set", name, arith(`${STEPS[node.operator]}${node.right ? "" : "="}`, op("var", name), value));
  }

  call(node) {
    const { callee } = node;
    const isMethod = callee.type === "MemberExpression" && !callee.computed;
    if ((!isMethod && callee.type !== "Identifier") || node.arguments.some(({ type }) => type === "SpreadElement")) {
      return this.opaque(node);
    }
    const operands = () => node.arguments.map((each) => this.expression(each));
    if (!isMethod) return op("call", "function", this.computed(callee), ...operands());
    const method = op("get", `.${this.file.text(callee.property)}`, arg(0));
    return op("with", "", this.expression(callee.object), op("call", "method", arg(0), method, ...operands()));
  }
}

// Translations are those of the functions of one file.
class Translations {
  made = new Map();

  constructor(file) {
    this.file = file;
  }

  // edited returns the fields of a mutant that say which function it edits, and how.
  edited(node, becomes) {
    const fn = this.file.above(node).find(isFunction);
    // The compiler of a component gives plain variables other meanings.
    if (!fn?.body || /\.(vue|svelte)\b/.test(this.file.name)) return {};
    if (!this.made.has(fn)) this.made.set(fn, new Translation(this.file, fn));
    return { translation: String(fn.start), becomes: this.made.get(fn).edit(node, becomes) };
  }

  all() {
    const usable = [...this.made.values()].filter(({ gaveUp }) => !gaveUp);
    return Object.fromEntries(usable.map(({ fn, whole }) => [fn.start, whole]));
  }
}

module.exports = { Translations };
