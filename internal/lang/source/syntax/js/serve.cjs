// Answers the requests of package syntax about JavaScript and TypeScript. It runs none of their code.
const { createInterface } = require("node:readline");
const { byteOffsets, parse } = require("../parse.cjs");
const { translate } = require("./common.cjs");
const { digest } = require("./digest.cjs");
const { lookUp } = require("./library.cjs");
const { outline } = require("./outline.cjs");
const { readTokens } = require("./tokens.cjs");
const { importsOf, walk } = require("./tree.cjs");
const { typeRanges } = require("./types.cjs");

function answer({ want, name, text: encoded }) {
  const bytes = Buffer.from(encoded ?? "", "base64");
  const text = bytes.toString();
  if (!Buffer.from(text).equals(bytes)) return { error: "it is not UTF-8" };
  if (want === "digest") return { digest: digest(name, text, parse(name, text)) };
  if (want === "tree") return { tree: translate(parse(name, text), byteOffsets(text)) };
  if (want === "library") return lookUp(text);

  const program = parse(name, text, { tokens: true });
  const nodes = walk(program);
  const tokens = readTokens(text, program, nodes);
  const inBytes = byteOffsets(text);
  const convert = (decl) => {
    for (const key of ["start", "end", "title", "params", "body"]) decl[key] &&= inBytes[decl[key]];
    decl.children?.forEach(convert);
    return decl;
  };
  return {
    kinds: tokens.map((token) => token.kind).join(""),
    offsets: tokens.flatMap((token) => [inBytes[token.start], inBytes[token.end]]),
    types: typeRanges(nodes, tokens).flat().map((offset) => inBytes[offset]),
    decls: outline(program, tokens).map(convert),
    imports: importsOf(nodes),
  };
}

createInterface({ input: process.stdin }).on("line", (line) => {
  let result;
  try {
    result = answer(JSON.parse(line));
  } catch (error) {
    result = { error: String(error.message ?? error) };
  }
  process.stdout.write(`${JSON.stringify(result)}\n`);
});
