// Which variables of a function a proof can follow, and what their annotations say.
const { bare, isClass, isFunction, walk } = require("./nodes.cjs");

const SORTS = { TSNumberKeyword: "float", TSStringKeyword: "text", TSBooleanKeyword: "bool", TSArrayType: "list" };
const SCOPE = /^(BlockStatement|For(In|Of)?Statement)$/;
// The translation looks into these, and so sees each assignment that only they are around.
const SEEN_INTO = /^((Block|If|For|ForOf|While|Expression)Statement|Variable(Declaration|Declarator))$/;
const SETS = /^(AssignmentExpression|UpdateExpression|VariableDeclarator|For(In|Of)Statement|CatchClause)$/;
const PLAIN_OPERATOR = /^([-+*]?=|\+\+|--)$/;

const names = (node) => (node ? walk(node).filter((inner) => /^(JSX)?Identifier$/.test(inner.type)) : []);

// setBy returns the names that a node may set, and perhaps more.
function setBy(node) {
  if (isFunction(node) || isClass(node) || /^TS(Enum|Module)Declaration$/.test(node.type)) return names(node.id);
  const target = SETS.test(node.type) && bare(node.id ?? node.left ?? node.argument ?? node.param);
  return !target || /^(MemberExpression|VariableDeclaration)$/.test(target.type) ? [] : names(target);
}

class Variables {
  declared = new Map(); // for each scope, its declarations by name
  lost = new Set(); // the names that are not followed

  constructor(file, fn) {
    Object.assign(this, { file, fn, all: walk(fn.body) });
    this.changed = new Set(this.all.flatMap(setBy).map(({ name }) => name));
    for (const param of fn.params) {
      const { left = param } = param;
      if (left.type === "Identifier") this.declare(fn, left);
      else this.lose(param);
      if (param.right && param.right.type !== "Literal") this.lose(param.right);
    }
    for (const node of this.all) this.examine(node);
  }

  lose(node) {
    for (const { name } of names(node)) this.lost.add(name);
  }

  declare(scope, name) {
    this.declared.set(scope, (this.declared.get(scope) ?? new Map()).set(name.name, name));
  }

  // around returns the nodes between one and the function.
  around(node) {
    const outer = this.file.parent(node);
    return outer === this.fn ? [] : [outer, ...this.around(outer)];
  }

  examine(node) {
    if (isFunction(node) || isClass(node)) {
      const isFixed = ({ name }) => this.declared.get(this.fn)?.has(name) && !this.changed.has(name);
      for (const name of names(node)) if (!isFixed(name)) this.lose(name);
    }
    const set = setBy(node);
    if (!set.length) return;
    const [around, target] = [this.around(node), node.id ?? node.left ?? node.argument];
    const isSeen = target?.type === "Identifier" && around.every((outer) => SEEN_INTO.test(outer.type) && !outer.await);
    const parent = this.file.parent(node);
    const isStatement = parent.type === "ExpressionStatement" || parent.update === node;
    if (isSeen && node.type === "VariableDeclarator" && /^(let|const)$/.test(parent.kind)) {
      this.declare(around.find((outer) => SCOPE.test(outer.type)), node.id);
    } else if (!(isSeen && isStatement && PLAIN_OPERATOR.test(node.operator))) {
      set.forEach((name) => this.lose(name));
    }
  }

  // find returns the declaration of the followed variable that an identifier names, or undefined.
  find(node) {
    if (!/^(JSX)?Identifier$/.test(node.type) || this.lost.has(node.name)) return undefined;
    const scope = [...this.around(node), this.fn].find((outer) => this.declared.get(outer)?.has(node.name));
    return this.declared.get(scope)?.get(node.name);
  }

  // typeOf returns a parameter's type, unless the function itself seems to expect another.
  typeOf(param) {
    const isParam = (node) => bare(node)?.name === param.name;
    const isMissing = (node) => node?.raw === "null" || node?.name === "undefined";
    const doubts = (node) =>
      (node.operator === "typeof" && isParam(node.argument)) ||
      (node.optional && isParam(node.object)) ||
      (isParam(node.left) && (/^(\?\?|instanceof)/.test(node.operator) || isMissing(node.right))) ||
      (isParam(node.right) && isMissing(node.left)) ||
      (node.callee?.property?.name === "isArray" && isParam(node.arguments[0]));
    return param.optional || this.all.some(doubts) ? undefined : param.typeAnnotation?.typeAnnotation;
  }
}

const sortOf = (type) => SORTS[type?.type] ?? "";

module.exports = { Variables, names, sortOf };
