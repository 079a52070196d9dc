// One parsed file: which of its nodes are code, where they lie, and the form of a mutant.

const TABLE_SIZE = 100;
const NOT_CODE = new Set("typeAnnotation returnType typeParameters typeArguments superTypeArguments implements decorators loc extra comments leadingComments trailingComments innerComments".split(" "));
const TRANSPARENT = /^(ChainExpression|ParenthesizedExpression|TSAsExpression|TSSatisfiesExpression|TSNonNullExpression|TSTypeAssertion|TypeCastExpression)$/;
const NOT_OPERATOR = /(?:[\s)]|\/\/.*|\/\*[^]*?\*\/)*/y;

const isFunction = (node) => /^(FunctionDeclaration|FunctionExpression|ArrowFunctionExpression)$/.test(node?.type);
const isStatement = (node) => /(Statement|Declaration)$|^(PropertyDefinition|SwitchCase)$/.test(node.type);
const bare = (node) => (TRANSPARENT.test(node?.type) ? bare(node.expression) : node);
const isText = (node) => typeof node.value === "string" || node.type === "TemplateLiteral" || (node.operator === "+" && node.left && (isText(node.left) || isText(node.right)));

function* children(node) {
  for (const [key, value] of Object.entries(node)) {
    if (NOT_CODE.has(key) || key === "parent") continue;
    for (const child of [value].flat()) if (typeof child?.type === "string" && typeof child.start === "number") yield child;
  }
}

function* walk(node, enters = () => true) {
  yield node;
  for (const child of children(node)) if (enters(child)) yield* walk(child, enters);
}

const holds = (node, pattern) => [...walk(node)].some((inner) => pattern.test(inner.type));

// nameOf returns the dotted name of an expression, or of what it calls.
function nameOf(wrapped) {
  const node = bare(wrapped);
  if (node?.callee) return nameOf(node.callee);
  if (node?.type === "MemberExpression") return `${nameOf(node.object)}.${node.computed ? "" : node.property.name}`;
  return node?.type === "ThisExpression" ? "this" : (node?.name ?? (typeof node?.value === "string" ? node.value : ""));
}

// onlyCalls returns the names of what some statements call, if that is all that they do.
function onlyCalls(statements) {
  const flat = statements.filter(Boolean).flatMap((s) => (s.type === "BlockStatement" ? s.body : [s]));
  const called = (value) => bare(value.type === "AwaitExpression" || value.operator === "void" ? value.argument : value);
  const calls = flat.map((s) => s.type === "ExpressionStatement" && called(s.expression));
  return calls.every((call) => call?.type === "CallExpression") ? calls.map(nameOf) : [];
}

class File {
  tables = [];

  constructor(text, tree) {
    this.source = text;
    this.tree = tree;
    this.parents = new Map();
    for (const node of walk(tree)) for (const child of children(node)) this.parents.set(child, node);
    this.bytes = new Uint32Array(text.length + 1);
    for (let i = 0; i < text.length; i++) {
      const unit = text.charCodeAt(i);
      this.bytes[i + 1] = this.bytes[i] + (unit < 0x80 ? 1 : unit < 0x800 || (unit >= 0xd800 && unit < 0xe000) ? 2 : 3);
    }
    this.variables = new Set(tree.body.map((s) => s.declaration ?? s).filter((s) => /^(export\s+)?(let|var)\b/.test(this.text(s))).flatMap((s) => (s.declarations ?? []).map((d) => d.id.name)));
  }

  text = (node) => this.source.slice(node.start, node.end);
  line = (offset) => this.source.slice(0, offset).split("\n").length;
  parent = (node) => this.parents.get(node);

  // swapped returns a node's text, with another in the place of a part.
  swapped = (node, [start, end], text) => this.source.slice(node.start, start) + text + this.source.slice(end, node.end);

  // after returns the span of the mark that follows a node.
  after(node, mark) {
    NOT_OPERATOR.lastIndex = node.end;
    const start = this.source.indexOf(mark, node.end + NOT_OPERATOR.exec(this.source)[0].length);
    return [start, start + mark.length];
  }

  *above(node) {
    for (let outer = this.parent(node); outer; outer = this.parent(outer)) yield outer;
  }

  // code yields the nodes that bear on what the program does.
  *code(node = this.tree) {
    for (const child of children(node)) {
      if (this.leftAlone(child, node)) continue;
      yield child;
      if (child.type !== "TSEnumDeclaration") yield* this.code(child);
    }
  }

  leftAlone(node, parent) {
    if (/^(Array|Object)Expression$/.test(node.type)) {
      const values = [...walk(node, (inner) => !isFunction(inner))].filter((inner) => inner.type === "Literal").length;
      if (values > TABLE_SIZE) this.tables.push({ line: this.line(node.start), values });
      return values > TABLE_SIZE;
    }
    if (node.type === "IfStatement") return /^(import\.meta\.(vitest|hot|main)|require\.main === module)$/.test(this.text(node.test));
    if (node.declare || (parent.key === node && !parent.computed)) return true;
    return /^(TS(?!Enum|Module|ExportAssignment|ParameterProperty)|Import(?!Expression)|TypeAlias|Interface|Declare|Opaque)/.test(node.type) && !TRANSPARENT.test(node.type);
  }

  // pure reports whether an expression only gives a value or throws.
  pure(node) {
    return [...walk(node)].every((inner) => (inner.type === "CallExpression" ? /^(Array\.isArray|Number\.is\w+)$/.test(nameOf(inner)) : inner.operator !== "delete" && !/^(New|Await|Yield|Assignment|Update|TaggedTemplate|Import)Expression$|^Spread|^JSX|^Jsx/.test(inner.type)));
  }

  // around returns the probe of an expression's value. Skips says that the mutant does not evaluate it.
  around = (node, rule = "may", skips = false) => ({ form: skips && this.pure(node) ? "thunk" : "value", start: node.start, end: node.end, rule, skips });

  // before returns the probe that runs ahead of a statement.
  before = (statement, rule = "may") => ({ form: "before", start: statement.start, end: statement.end, rule });

  betweenOperands = (node, rule, argument) => ({ form: "binary", start: node.start, end: node.end, gap: this.after(node.left, node.operator), operator: node.operator, rule, argument });

  // named returns the names of the classes and functions around a node, and the outermost function that has one.
  named(node) {
    const names = [];
    let function_;
    for (const outer of [node, ...this.above(node)]) {
      const holder = this.parent(outer);
      const name = isFunction(outer) || /^Class(Declaration|Expression)$/.test(outer.type) ? nameOf(outer.id ?? holder.key ?? (holder.init === outer ? holder.id : holder.right === outer ? holder.left : null)) : "";
      if (name && outer !== node) names.unshift(name);
      if (name && outer !== node && isFunction(outer)) function_ ??= outer;
    }
    if (!function_) names.push([node, ...this.above(node)].map((outer) => (/^(VariableDeclarator|PropertyDefinition)$/.test(outer.type) ? nameOf(outer.id ?? outer.key) : "")).findLast(Boolean) ?? "<module>");
    return [names.join("."), function_];
  }

  // head returns what identifies a change: the element that it is in, or its statement up to any block.
  head(node) {
    const unit = [node, ...this.above(node)].find((outer) => isStatement(outer) || isFunction(this.parent(outer)) || /^(Array|Object)Expression$/.test(this.parent(outer).type));
    const block = [...walk(unit)].filter((inner) => inner.type === "BlockStatement" && inner.start >= node.end).map((inner) => inner.start);
    return [unit.start, Math.min(unit.end, ...block)];
  }

  // callers yields the names of the calls that a node is an argument of, and "raise" if it is one of an error's.
  *callers(node) {
    for (const outer of this.above(node)) {
      if (isStatement(outer) || isFunction(outer)) return;
      if (outer.callee && node.start >= outer.callee.end) yield /Error$/.test(nameOf(outer)) && outer.arguments.some(isText) ? "raise" : nameOf(outer);
    }
  }

  // mutant describes the change of a node, or of a span that belongs to it.
  mutant(operator, node, text, probe, { span = [node.start, node.end], ...more } = {}) {
    const [name, function_] = this.named(node);
    const leads = [...this.above(node)].some((outer) => outer.type === "ExpressionStatement" && outer.start === span[0]);
    const opensBody = node.type !== "BlockStatement" && [...this.above(node)].some((outer) => isFunction(outer) && outer.body?.start === span[0]);
    // Without a semicolon above, a bracket would go on with that line.
    const edit = leads && /^([([`+\-/{]|function\b|class\b)/.test(text) ? `0, ${text}` : opensBody && text[0] === "{" ? `(${text})` : text;
    const found = { operator, start: span[0], end: span[1], text: edit, shown: text, probe, function: name, context: this.head(node), within: [...this.callers(node)] };
    if (function_) {
      const declared = [function_, ...this.above(function_)].find((outer) => outer.id || outer.key || outer.left) ?? function_;
      Object.assign(found, { function_line: this.line(declared.start), stateful: [...walk(function_)].some((inner) => this.variables.has(inner.name)) });
    }
    return { ...found, ...more };
  }

  inBytes({ start, end, context, probe, ...rest }) {
    const at = (offset) => this.bytes[offset];
    return { ...rest, start: at(start), end: at(end), context: context.map(at), probe: { ...probe, start: at(probe.start), end: at(probe.end), gap: probe.gap?.map(at) } };
  }
}

module.exports = { File, bare, holds, isFunction, isText, nameOf, onlyCalls, walk };
