// One parsed file: which of its nodes are code, where they lie, and the form of a mutant.
const {
  bare, contains, isClass, isCollection, isFunction, isStatement, isText, memoized, nameOf, parts, walk,
} = require("./nodes.cjs");
const { byteOffsets } = require("./parse.cjs");

const TABLE_SIZE = 100; // a literal with more values is data
const BEFORE_OPERATOR = /(?:[\s)]|\/\/.*|\/\*[^]*?\*\/)*/y;
const ONLY_TYPES = /^(TS(?!Enum|Module|ExportAssignment|ParameterProperty)|TypeAlias|Interface|Declare|Opaque)/;
// These two match the test of an "if".
const IN_SOURCE_TESTS = /^\(*import\.meta\b[^.|]*\.vitest\b(?!\s*===?\s*(null|undefined))[^|]*$/;
const NOT_PRODUCT = /^(import\.meta\.(hot|main)|require\.main === module)$/;
const PIECE = /^(Decorator|TSEnumMember)$/; // each gives its name to the mutants in it
const HAS_EFFECT = /^(New|Await|Yield|Assignment|Update|TaggedTemplate|Import)Expression$|^Spread|^JSX/;
const PURE_CALL = /^(Array\.isArray|Number\.is\w+)$/;
// With no semicolon above, a statement that starts so would go on with that line, or be a declaration.
const BAD_START = /^([([`+\-/{]|function\b|class\b)/;

class File {
  tables = [];
  left = []; // code with logic in it that gets no mutants
  skipped = new Set(); // further nodes that get no mutants

  constructor(name, text, tree) {
    this.name = name;
    this.source = text;
    this.tree = tree;
    this.bytes = byteOffsets(text);
    this.lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
    this.parents = new Map();
    for (const nodes = [tree]; nodes.length; ) {
      const node = nodes.pop();
      for (const part of parts(node)) {
        this.parents.set(part, node);
        nodes.push(part);
      }
    }
    const changeable = this.topLevel().filter((s) => s.kind === "let" || s.kind === "var");
    this.variables = new Set(changeable.flatMap((s) => s.declarations.map((d) => d.id.name)));
  }

  text = (node) => this.source.slice(node.start, node.end);
  line = (offset) => this.lineStarts.findLastIndex((start) => start <= offset) + 1;
  parent = (node) => this.parents.get(node);
  usesVariable = memoized((node) => walk(node).some((inner) => this.variables.has(inner.name)));

  // topLevel returns the file's statements, without any "export" before them.
  topLevel = () => this.tree.body.map((s) => s.declaration ?? s);

  // scriptEnds returns, in bytes, the end of each part of the file that has code.
  scriptEnds() {
    const hasCode = ({ start, end }) => this.tree.body.some((s) => s.start >= start && s.end <= end);
    return this.tree.scripts.filter(hasCode).map(({ end }) => this.bytes[end]);
  }

  // swapped returns a node's text, with another in the place of a part.
  swapped(node, [start, end], text) {
    return this.source.slice(node.start, start) + text + this.source.slice(end, node.end);
  }

  // after returns the span of the mark that follows a node.
  after(node, mark) {
    BEFORE_OPERATOR.lastIndex = node.end;
    const start = this.source.indexOf(mark, node.end + BEFORE_OPERATOR.exec(this.source)[0].length);
    return [start, start + mark.length];
  }

  // above returns the nodes around one, from the innermost.
  above(node) {
    const outer = this.parent(node);
    return outer ? [outer, ...this.above(outer)] : [];
  }

  // code yields the nodes that get mutants.
  *code(node = this.tree) {
    for (const child of parts(node)) {
      if (this.leftAlone(child, node)) continue;
      yield child;
      yield* this.code(child);
    }
  }

  // leave lists a node as not mutated, and returns true.
  leave(node, what) {
    this.left.push({ line: this.line(node.start), what });
    return true;
  }

  leftAlone(node, parent) {
    if (this.skipped.has(node)) {
      return !contains(node, /^Literal$/) || this.leave(node, "what the compiler of a framework reads");
    }
    if (isCollection(node)) {
      const values = walk(node, (inner) => !isFunction(inner)).filter((inner) => inner.type === "Literal").length;
      if (values > TABLE_SIZE) this.tables.push({ line: this.line(node.start), values });
      return values > TABLE_SIZE;
    }
    if (node.type === "IfStatement" && NOT_PRODUCT.test(this.text(node.test))) {
      return this.leave(node, "a block for hot reloading or for a script's start");
    }
    if (node.type === "IfStatement") return IN_SOURCE_TESTS.test(this.text(node.test));
    if (node.expression?.operator === "&&" && IN_SOURCE_TESTS.test(this.text(node.expression.left))) return true;
    if (node.declare || node.type === "ImportDeclaration" || (parent.key === node && !parent.computed)) return true;
    return ONLY_TYPES.test(node.type) && bare(node) === node;
  }

  // pure reports whether an expression only gives a value or throws.
  pure(node) {
    return walk(node).every((inner) => {
      if (inner.type === "CallExpression") return PURE_CALL.test(nameOf(inner));
      return inner.operator !== "delete" && !HAS_EFFECT.test(inner.type);
    });
  }

  // around returns the probe of an expression's value. Skips says that the mutant does not evaluate it.
  around(node, rule = "may", skips = false) {
    const form = skips && this.pure(node) ? "thunk" : "value";
    // A property may be a getter's, and its object a proxy.
    const reads = form === "thunk" && walk(node).some((inner) => inner.property || inner.operator === "in");
    return { form, start: node.start, end: node.end, rule, skips, reads };
  }

  // before returns the probe that runs ahead of a statement, in one block with it.
  before = (statement, rule = "may") => ({ form: "before", start: statement.start, end: statement.end, rule });

  // beside returns the probe that is a statement of its own, ahead of one in a list.
  beside = (statement) => ({ form: "start", start: statement.start, end: statement.start, rule: "may" });

  // betweenOperands returns the probe that sees both operands of a binary operation.
  betweenOperands(node, rule, argument) {
    const gap = this.after(node.left, node.operator);
    return { form: "binary", start: node.start, end: node.end, gap, operator: node.operator, rule, argument };
  }

  // declaredName returns the name of a function or a class: its own, or that of what it is assigned to.
  declaredName(node) {
    const holder = this.parent(node);
    const variable = holder.init === node ? holder.id : undefined;
    const assigned = holder.right === node ? holder.left : undefined;
    return nameOf(node.id ?? holder.key ?? variable ?? assigned);
  }

  // enclosing returns the dotted name of the place that a node is in, and the innermost function that has a name.
  enclosing(node) {
    const piece = this.above(node).find((outer) => PIECE.test(outer.type));
    if (piece) {
      const names = [piece, ...this.above(piece)].map((outer) => nameOf(outer.key ?? outer.id)).reverse();
      if (piece.expression) names.push(`@${nameOf(piece.expression)}`);
      return { name: names.filter(Boolean).join(".") };
    }
    const named = this.above(node).filter((outer) => (isFunction(outer) || isClass(outer)) && this.declaredName(outer));
    const names = named.map((outer) => this.declaredName(outer)).reverse();
    const owner = named.find(isFunction);
    if (!owner) {
      const isHolder = (outer) => /^(VariableDeclarator|PropertyDefinition)$/.test(outer.type);
      const holders = [node, ...this.above(node)].filter(isHolder);
      names.push(holders.map((holder) => nameOf(holder.id ?? holder.key)).findLast(Boolean) ?? "<module>");
    }
    return { name: names.join("."), owner };
  }

  // context returns the span that identifies a change: the element that it is in, or its statement up to any block.
  context(node) {
    const isWhole = (n) =>
      isStatement(n) || PIECE.test(n.type) || isFunction(this.parent(n)) || isCollection(this.parent(n));
    const whole = [node, ...this.above(node)].find(isWhole);
    const blocks = walk(whole).filter((inner) => inner.type === "BlockStatement" && inner.start >= node.end);
    return [whole.start, Math.min(whole.end, ...blocks.map((block) => block.start))];
  }

  // callers yields the names of the calls that a node is an argument of, and "raise" if it is one of an error's.
  *callers(node) {
    for (const outer of this.above(node)) {
      if (isStatement(outer) || isFunction(outer)) return;
      if (!outer.callee || node.start < outer.callee.end) continue;
      yield /Error$/.test(nameOf(outer)) && outer.arguments.some(isText) ? "raise" : nameOf(outer);
    }
  }

  // unambiguous returns a replacement that is still read as it is meant where a statement or a function's body starts.
  unambiguous(node, start, text) {
    const above = this.above(node);
    const startsStatement = above.some((outer) => outer.type === "ExpressionStatement" && outer.start === start);
    if (startsStatement && BAD_START.test(text)) return `0, ${text}`;
    const startsBody = above.some((outer) => isFunction(outer) && outer.body?.start === start);
    return startsBody && node.type !== "BlockStatement" && text[0] === "{" ? `(${text})` : text;
  }

  // mutant describes the change of a node, or of a span that belongs to it.
  mutant(operator, node, text, probe, { span: [start, end] = [node.start, node.end], ...more } = {}) {
    const { name, owner } = this.enclosing(node);
    const found = {
      operator, start, end, probe,
      text: this.unambiguous(node, start, text),
      shown: text,
      function: name,
      context: this.context(node),
      within: [...this.callers(node)],
    };
    if (owner) {
      const declared = [owner, ...this.above(owner)].find((outer) => outer.id || outer.key || outer.left) ?? owner;
      found.function_line = this.line(declared.start);
      found.stateful = this.usesVariable(owner);
    }
    return { ...found, ...more, ...this.inEnum(node) };
  }

  // inEnum gives a mutant in an enumeration's values a probe ahead of that, since they must stay constant expressions.
  inEnum(node) {
    const declared = this.above(node).find((outer) => outer.type === "TSEnumDeclaration");
    if (!declared) return {};
    const statement = /^Export/.test(this.parent(declared).type) ? this.parent(declared) : declared;
    return { probe: this.beside(statement), untraced: declared.const, unsure: true };
  }

  inBytes({ start, end, context, probe, ...rest }) {
    const at = (offset) => this.bytes[offset];
    const place = { start: at(probe.start), end: at(probe.end), gap: probe.gap?.map(at) };
    return { ...rest, start: at(start), end: at(end), context: context.map(at), probe: { ...probe, ...place } };
  }
}

module.exports = { File };
