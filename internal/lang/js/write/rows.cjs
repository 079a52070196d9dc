// Makes a witness a row of a table: that of each, or an array which a loop walks.
//
// A table fits if its one assertion, with some values for the columns, is the witness's.
const { useOf } = require("./library.cjs");
const { quoted } = require("./style.cjs");
const { around, bare, inside, isFunction, keyOf, pathOf } = require("./syntax.cjs");

const EQUALS = /^(to(Be|Equal|StrictEqual)|(to\.)?(deep\.)?(equal|eql)|(deep)?(Strict|strict)?[eE]qual)$/;
const DEEP = /Equal$|eql$|deep/;
const LABEL = /^_?(name|title|label|desc|description|message|msg|case|scenario)$/;

// walkOf returns, for a node that walks a list, the list, the pattern that takes a row, and the code that runs for it.
function walkOf(node) {
  if (node.type === "ForOfStatement") return [node.right, node.left.declarations?.[0].id, node.body];
  const fn = node.arguments?.findLast(isFunction);
  const name = fn ? pathOf(node.callee) : "";
  if (name.endsWith(".forEach")) return [node.callee.object, fn.params[0], fn.body];
  if (!/^(it|test|describe)(\.concurrent)?\.(each|for)\(\)$/.test(name)) return [];
  return [node.callee.arguments[0], fn.params[0], fn.body, name.endsWith("each()") && fn.params];
}

// tablesIn returns each one's rows, the pattern for a row, and the code.
function tablesIn(file) {
  return file.nodes.flatMap((node) => {
    const [list, pattern, body, spread] = walkOf(node);
    if (!list || !pattern) return [];
    const { name } = bare(list);
    const scopes = around(node);
    const isOwn = (own) => own.id?.name === name && own.init && scopes.includes(own.parent.parent);
    const holder = name && file.nodes.findLast(isOwn);
    const others = holder ? inside(holder.parent.parent).filter((own) => own.name === name).length - 2 : 0;
    const rows = bare(holder ? holder.init : list).elements;
    if (!rows?.length || rows.includes(null) || others > 0) return [];
    return [{ rows, body, pattern: spread && bare(rows[0]).elements ? { elements: spread } : pattern }];
  });
}

// columnOf returns the key of the cell that an expression reads, or nothing.
function columnOf(node, pattern) {
  if (pattern.name) return node.object?.name === pattern.name ? keyOf(node.property) : undefined;
  const at = pattern.elements?.findIndex((own) => node.name && own?.name === node.name);
  if (at >= 0) return String(at);
  const property = pattern.properties?.find(({ value }) => node.name && value?.name === node.name);
  return property && keyOf(property.key);
}

// assertionIn returns the two sides of the only assertion in some code, and its matcher; or nothing.
function assertionIn(file, body) {
  const nodes = inside(body);
  const calls = nodes.filter((node) => node.type === "CallExpression" && useOf(file, node));
  if (calls.length !== 1 || nodes.some(({ type }) => /^(If|Try|Switch)Statement$/.test(type))) return undefined;
  const [call] = calls;
  const { kind, matcher } = useOf(file, call);
  if (!EQUALS.test(matcher) || kind === "should") return undefined;
  const opening = inside(call.callee).find((node) => node.callee && /expect$/.test(pathOf(node.callee)));
  const [actual, expected] = kind === "assert" ? call.arguments : [opening.arguments[0], call.arguments[0]];
  const valueOf = (node) => nodes.find((own) => node?.name && own.id?.name === node.name)?.init ?? node;
  const isDeep = DEEP.test(matcher) && matcher !== "strictEqual";
  return actual && expected && { actual: valueOf(actual), expected, isDeep };
}

// match fills in the cells that make a table's expression the witness's, and reports whether there are such.
function match(own, wanted, context) {
  const { file, pattern, cells, print } = context;
  own = bare(own);
  const column = columnOf(own, pattern);
  if (column !== undefined) return (cells[column] ??= print(wanted)) === print(wanted);
  if (file.source(own) === print(wanted)) return true;
  if (own.type !== wanted.type || own.operator !== wanted.operator) return false;
  const pairs = (key) => own[key].length === wanted[key].length && own[key].map((part, at) => [part, wanted[key][at]]);
  const all = (list) => Boolean(list) && list.every(([a, b]) => a && b && match(a, b, context));
  if (own.arguments) return match(own.callee, wanted.callee, context) && all(pairs("arguments"));
  if (own.elements) return all(pairs("elements"));
  if (own.properties) return all(pairs("properties"));
  if (own.key) return keyOf(own.key) === keyOf(wanted.key) && match(own.value, wanted.value, context);
  if (own.property) return keyOf(own.property) === keyOf(wanted.property) && match(own.object, wanted.object, context);
  return Boolean(own.argument) && match(own.argument, wanted.argument, context);
}

// rowLike returns the text of a row that is laid out as another is, or nothing if its cells are others.
function rowLike(file, row, { pattern, cells }, title) {
  const named = row.properties?.map(({ key, value }) => [key && keyOf(key), value]);
  const slots = named ?? row.elements?.map((node, at) => [String(at), node]);
  if (!slots || slots.some(([key, node]) => !key || !node || node.parent.shorthand)) return undefined;
  const spare = slots.filter(([key]) => !Object.hasOwn(cells, key));
  const isLabel = ([key, node]) => {
    const name = pattern.elements ? (pattern.elements[key]?.name ?? "name") : key;
    return typeof node.value === "string" && (LABEL.test(name) || name.startsWith("_"));
  };
  const lacksCells = slots.length - spare.length < Object.keys(cells).length;
  if (lacksCells || spare.length > 1 || !spare.every(isLabel)) return undefined;
  if (file.tree.comments.some(({ start }) => row.start < start && start < row.end)) return undefined;
  let [text, at] = ["", row.start];
  for (const [key, node] of slots) {
    text += file.text.slice(at, node.start) + (cells[key] ?? quoted(JSON.stringify(title), file.style));
    at = node.end;
  }
  return text + file.text.slice(at, row.end);
}

// rowFor returns the piece that adds an expression's check to a table, or nothing. Print gives a node's text.
function rowFor(file, expression, check, print, title) {
  if (check.value === undefined || check.digits !== undefined) return undefined;
  for (const { rows, pattern, body } of tablesIn(file)) {
    const assertion = assertionIn(file, body);
    const column = assertion && columnOf(bare(assertion.expected), pattern);
    if (column === undefined || (check.isDeep && !assertion.isDeep)) continue;
    const context = { file, pattern, print, cells: { __proto__: null, [column]: check.value } };
    if (!match(assertion.actual, expression, context)) continue;
    const text = rows.map((row) => rowLike(file, bare(row), context, title)).findLast(Boolean);
    const last = rows.at(-1);
    const start = file.before(last);
    const at = /^\s*,/.test(file.text.slice(last.end)) ? file.after(last) : start;
    if (text && at !== undefined && start !== undefined) return { line: at, text: `${file.indentOf(last)}${text},\n` };
  }
}

module.exports = { rowFor };
