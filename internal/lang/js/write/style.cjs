// How a test file looks, and how to make other source look so.
const { parse } = require("./parse.cjs");
const { around, isFunction, link } = require("./syntax.cjs");

// commonest returns the most frequent of some values, or nothing.
function commonest(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

const isString = (node) => node.type === "Literal" && typeof node.value === "string";

function styleOf(file) {
  const { nodes, tests, source, text } = file;
  const habit = (pattern, trait) => commonest(nodes.filter(({ type }) => pattern.test(type)).flatMap(trait));
  const step = ({ statement, fn }) =>
    fn.body.body?.[0] ? file.indentOf(fn.body.body[0]).slice(file.indentOf(statement).length) || [] : [];
  const head = ({ fn }) => text.slice(fn.start, fn.body.start).replace(/^async\s*/, "");
  const bare = tests.filter(({ fn }) => !fn.params.length).map(head).filter((own) => /^(function ?)?\(\)/.test(own));
  const gap = ({ statement }) => {
    const next = tests.find((other) => other.statement.start > statement.end)?.statement;
    return next?.parent === statement.parent ? /\n\s*\n/.test(text.slice(statement.end, next.start)) : [];
  };
  const inOneLine = (node) => node.properties.length > 0 && !source(node).includes("\n");
  const braces = (node) => (inOneLine(node) ? source(node)[1] === " " : []);
  return {
    quote: commonest(nodes.filter(isString).map(({ raw }) => raw[0])) ?? '"',
    end: habit(/^(ExpressionStatement|ImportDeclaration)$/, (node) => (source(node).endsWith(";") ? ";" : "")) ?? ";",
    indent: commonest(tests.flatMap(step)) ?? (/^\t/m.test(text) ? "\t" : "  "),
    variable: habit(/^VariableDeclaration$/, ({ kind }) => (kind === "var" ? kind : "const")) ?? "const",
    pad: habit(/^Object(Expression|Pattern)$/, braces) === false ? "" : " ",
    gap: commonest(tests.flatMap(gap)) === false ? "" : "\n",
    callback: commonest(bare) ?? "() => ",
    test: commonest(tests.map(({ callee }) => callee)) ?? (/\btest\.(each|for)\b/.test(text) ? "test" : "it"),
    should: commonest(tests.map(({ title }) => /^should /i.exec(title)?.[0] ?? "")) ?? "",
    // A formatter may have left only its width behind.
    width: text.split(/\r?\n/).filter((line) => line.length > 80).length > 1 || text.length < 2000 ? 100 : 80,
  };
}

// quoted returns a string literal, from one that JSON would accept. Other quotes are taken if they save escapes.
function quoted(json, { quote }) {
  const inner = json.slice(1, -1).replace(/\\./g, (pair) => (pair === '\\"' ? '"' : pair));
  const other = quote === '"' ? "'" : '"';
  const mark = inner.split(quote).length > inner.split(other).length ? other : quote;
  return mark + inner.replaceAll(mark, `\\${mark}`) + mark;
}

// A Snippet is some statements of a witness, parsed.
class Snippet {
  constructor(text) {
    this.text = text;
    const tree = parse("snippet.ts", text, { allowAwaitOutsideFunction: true });
    this.nodes = link(tree);
    this.statements = tree.body;
  }

  // print returns a node in a style. It asks textOf first about each node.
  print(node, style, textOf = () => undefined) {
    const known = textOf(node);
    if (known !== undefined) return known;
    if (isString(node) && node.raw[0] === '"') return quoted(node.raw, style);
    let [text, at] = ["", node.start];
    for (const child of node.children.filter((own) => !node.shorthand || own === node.value)) {
      text += this.text.slice(at, child.start) + this.print(child, style, textOf);
      at = child.end;
    }
    text += this.text.slice(at, node.end);
    if (node.type === "ObjectExpression") return text.replace(/^\{ (.*) \}$/, `{${style.pad}$1${style.pad}}`);
    return node.kind === "const" ? text.replace("const", style.variable) : text;
  }
}

const isBlock = (node) => node.type === "BlockStatement" && node.body.length > 0;

// unfolded returns a snippet's lines, with each statement of a block on a line of its own.
function unfolded(snippet, style) {
  const print = (root) => snippet.print(root, style, (node) => {
    if (node.type === "Literal") return node.raw;
    if (!isBlock(node)) return undefined;
    return `{\n${node.body.flatMap((own) => print(own).split("\n")).map((own) => style.indent + own).join("\n")}\n}`;
  });
  return print(snippet.nodes[0]).split("\n");
}

// wrapped returns the lines of a statement. One that is too long, or has blocks within blocks, is spread out:
// its functions, or else its chain of calls or its largest literal.
function wrapped(line, room, style) {
  const snippet = new Snippet(line);
  const { nodes } = snippet;
  const blocks = nodes.filter(isBlock);
  const isDense = blocks.length > 1 || blocks[0]?.body.length > 1;
  if (isDense || (blocks.length && line.length > room)) return unfolded(snippet, style);
  if (line.length <= room) return [line];
  const isFree = (node) => !around(node).some(isFunction);
  const objectOf = (node) => (node.callee ?? node).object;
  const chain = [];
  for (let node = nodes[1].declarations?.[0].init; node && objectOf(node); node = objectOf(node)) {
    chain.unshift(objectOf(node).end);
  }
  if (chain.length > 2 && chain.every((at) => line[at] === ".")) {
    return [0, ...chain].map((from, n) => (n ? style.indent : "") + line.slice(from, chain[n]));
  }
  const lists = nodes.filter((node) => /^(Object|Array)Expression$/.test(node.type) && node.children.length > 1);
  const [list] = lists.filter(isFree).sort((a, b) => b.end - b.start - (a.end - a.start));
  if (!list || list.end - list.start < 30) return [line];
  const comma = (item) => (style.variable === "var" && item === list.children.at(-1) ? "" : ",");
  const items = list.children.map((item) => style.indent + line.slice(item.start, item.end) + comma(item));
  return [line.slice(0, list.start + 1), ...items, line.slice(list.end - 1)];
}

// valueIn returns a value's source text in a style.
function valueIn(text, style) {
  const snippet = new Snippet(`(${text})`);
  return snippet.print(snippet.statements[0].expression, style);
}

module.exports = { Snippet, commonest, quoted, styleOf, valueIn, wrapped };
