// What the tokens, the outline and the digest all ask of a syntax tree.

const NOT_CHILDREN = new Set(["loc", "extra", "comments", "tokens", "scripts"]);
const CAST = /^(TS(As|Satisfies|NonNull|Instantiation)Expression|TSTypeAssertion|TypeCastExpression)$/;

// walk returns a node and all those inside it, parents first.
function walk(root) {
  const nodes = [];
  const pending = [root];
  while (pending.length > 0) {
    const node = pending.pop();
    nodes.push(node);
    for (const key in node) {
      const value = node[key];
      if (typeof value !== "object" || NOT_CHILDREN.has(key)) continue;
      if (!Array.isArray(value)) {
        if (value?.type) pending.push(value);
      } else for (const child of value) if (child?.type) pending.push(child);
    }
  }
  return nodes.sort((a, b) => a.start - b.start);
}

// bare returns an expression without the casts around it.
const bare = (node) => (CAST.test(node?.type) ? bare(node.expression) : node);

const isFunction = (node) => /^(Arrow)?FunctionExpression$/.test(bare(node)?.type);

// stringOf returns the value of a string, or of a template without holes.
function stringOf(node) {
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0) return node.quasis[0].value.cooked;
  return node?.type === "Literal" && typeof node.value === "string" ? node.value : undefined;
}

// loadedBy returns the module that a node loads or mocks, if it names one.
function loadedBy(node) {
  if (node.type === "TSImportType") return stringOf(node.argument);
  if (node.type === "TSExternalModuleReference") return stringOf(node.expression);
  if (node.type !== "CallExpression") return stringOf(node.source);
  const callee = node.callee.property ?? node.callee;
  return /^(require|mock)$/.test(callee.name) ? stringOf(node.arguments[0]) : undefined;
}

const importsOf = (nodes) => nodes.map(loadedBy).filter((module) => module !== undefined);

// markupOf returns the start and end of each line of a file that lies outside its scripts, without the space around.
function markupOf(text, { scripts }) {
  const edges = [0, ...scripts.flatMap(({ start, end }) => [start, end]), text.length];
  const lines = [];
  for (let i = 0; i < edges.length; i += 2) {
    for (const line of text.slice(edges[i], edges[i + 1]).matchAll(/\S(?:.*\S)?/g)) {
      const start = edges[i] + line.index;
      lines.push({ start, end: start + line[0].length });
    }
  }
  return lines;
}

module.exports = { bare, importsOf, isFunction, loadedBy, markupOf, stringOf, walk };
