// Turns Babel's tokens into those of package syntax, whose constants explain the kinds.
const { markupOf } = require("./tree.cjs");

const KINDS = { name: "w", jsxName: "w", num: "n", bigint: "n", string: "q", regexp: "r", jsxText: "j" };
const STATEMENT = /Statement$|(?<!Parameter)Declaration$|^(PropertyDefinition|AccessorProperty)$/;
// Without an end between them, a statement that ends in the first would go on with any other,
// and any statement would go on with one that starts with the second.
const TAKES_MORE = /^(return|yield|break|continue|async|get|set|static)$/;
const CONTINUES = /^[([`+\-*/<]/;

// landmarks returns what only the tree knows about the tokens.
function landmarks(nodes) {
  const templates = new Map(); // the end of each, by its start
  const ends = new Set(); // of statements
  const heads = []; // of for loops, where semicolons matter
  const emptyBodies = new Set();
  for (const node of nodes) {
    if (/^(TemplateLiteral|TSTemplateLiteralType)$/.test(node.type)) templates.set(node.start, node.end);
    if (!STATEMENT.test(node.type)) continue;
    ends.add(node.end);
    if (node.type === "ForStatement") heads.push(node);
    for (const body of [node.body, node.consequent, node.alternate]) {
      if (body?.type === "EmptyStatement") emptyBodies.add(body.start);
    }
  }
  const inHead = (at) => heads.some((loop) => loop.start < at && at < loop.body.start);
  return { templates, ends, matters: (semicolon) => emptyBodies.has(semicolon) || inHead(semicolon) };
}

// jsxText narrows a text to what JSX keeps of it, so that it does not lie on lines where it has only space.
function jsxText(token) {
  const start = token.start + (/^[ \t]*[\r\n][ \t\r\n]*/.exec(token.text)?.[0].length ?? 0);
  const trailing = token.text.length - token.text.replace(/[ \t\r\n]+$/, "").length;
  const end = /[\r\n]/.test(token.text.slice(token.text.length - trailing)) ? token.end - trailing : token.end;
  return { ...token, start, end };
}

// readTokens returns a program's tokens and comments in order, each as {kind, start, end, text}.
function readTokens(text, program, nodes) {
  const { templates, ends, matters } = landmarks(nodes);
  const code = [];
  const comments = [];
  let position = 0;
  let ended = false; // a statement has ended since the last token of code
  for (const { type, start, end: ownEnd } of program.tokens) {
    if (start < position || start === ownEnd) continue;
    const end = (position = templates.get(start) ?? ownEnd);
    if (typeof type === "string" || type.label === "#!...") {
      comments.push({ kind: "c", start, end });
      continue;
    }
    const kind = templates.has(start) ? "q" : type.keyword ? "w" : (KINDS[type.label] ?? "m");
    const token = { kind, start, end, text: text.slice(start, end) };
    const last = code.at(-1);
    if (kind === "j") {
      const narrowed = jsxText(token);
      if (narrowed.start < narrowed.end) code.push({ ...narrowed, text: "" });
    } else if (token.text === ";" && !matters(start)) {
      ended ||= ends.has(end);
      continue;
    } else {
      const joins = token.text !== "}" && (TAKES_MORE.test(last?.text) || CONTINUES.test(token.text));
      if (ended && last && joins) code.push({ kind: ";", start: last.end, end: last.end });
      const closes = kind === "m" && ")]}".includes(token.text);
      const afterHole = /^[,[]$/.test(code.at(-2)?.text);
      if (closes && last?.text === "," && !afterHole) code.pop();
      code.push(token);
    }
    ended = ends.has(end);
  }
  const markup = markupOf(text, program).map((line) => ({ kind: "u", ...line }));
  return [...code, ...comments, ...markup].sort((a, b) => a.start - b.start);
}

module.exports = { readTokens };
