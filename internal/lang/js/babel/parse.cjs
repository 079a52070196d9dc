// Parses JavaScript, TypeScript, and the scripts of Vue and Svelte files. It runs none of their code.
const babel = require("./third_party/babel-parser.cjs");

// What only the project's own tools can judge, such as whether a file is a module, is allowed.
const LENIENT = {
  sourceType: "unambiguous",
  allowReturnOutsideFunction: true,
  allowUndeclaredExports: true,
  attachComment: false,
};
const COMMON = [
  ["estree", { classFeatures: true }],
  "decoratorAutoAccessors",
  "deprecatedImportAssert",
  "exportDefaultFrom",
];

// The first has decorators on parameters, and the second has them after "export".
const DECORATORS = ["decorators-legacy", "decorators"];

// A script's opening tag and its code. An attribute may hold ">", as in generic="A<B>".
const SCRIPT = /(<script(?=[\s>])(?:"[^"]*"|'[^']*'|[^"'>])*>)(?<!\/>)([^]*?)<\/script\s*>/;
const COMMENT_OR_STYLE = /<!--[^]*?-->|<style[\s>][^]*?<\/style\s*>/;
const BLOCK = new RegExp(`${COMMENT_OR_STYLE.source}|${SCRIPT.source}`, "g");

const attribute = (tag, name) => new RegExp(`\\s${name}\\s*=\\s*["']?([^\\s"'>]+)`).exec(tag)?.[1];

const isComponent = (name) => /\.(vue|svelte)$/.test(name);

// scriptsOf returns the parts of a file that are code, each with the extension that it would have as a file.
function scriptsOf(name, text) {
  if (!isComponent(name)) {
    const extension = /(?:\.d)?\.\w+$/.exec(name)?.[0] ?? ".js";
    return [{ start: text.startsWith("\ufeff") ? 1 : 0, end: text.length, extension }];
  }
  const scripts = [];
  for (const { 1: tag, 2: code, index } of text.matchAll(BLOCK)) {
    if (!tag || !/^module$|(java|type)script$/.test(attribute(tag, "type") ?? "module")) continue;
    const lang = attribute(tag, "lang") ?? "js";
    const start = index + tag.length;
    scripts.push({ start, end: start + code.length, extension: lang === "typescript" ? ".ts" : `.${lang}` });
  }
  return scripts;
}

function dialect(extension) {
  if (extension.endsWith(".tsx")) return ["typescript", "jsx"];
  if (/\.[cm]?ts$/.test(extension)) return [["typescript", { dts: extension.startsWith(".d.") }]];
  return ["flow", "jsx"];
}

function parseScript(text, { start, end, extension }, options) {
  const lines = text.slice(0, start).split("\n");
  const place = { startIndex: start, startLine: lines.length, startColumn: lines.at(-1).length };
  const errors = [];
  for (const decorators of DECORATORS) {
    const plugins = [...COMMON, ...dialect(extension), decorators];
    try {
      return babel.parse(text.slice(start, end), { ...LENIENT, ...place, ...options, plugins });
    } catch (error) {
      errors.push(error);
    }
  }
  throw errors.reduce((furthest, error) => (error.pos > furthest.pos ? error : furthest));
}

// parse returns a file's ESTree Program, or throws a SyntaxError. The name tells the dialect; options are Babel's.
// Every start and end is an index into the whole text, byte order mark and markup included.
// The program also has comments, tokens (with the option "tokens"), and scripts: the {start, end} of each part parsed.
function parse(name, text, options = {}) {
  const scripts = scriptsOf(name, text);
  const files = scripts.map((script) => parseScript(text, script, options));
  return {
    type: "Program",
    start: 0,
    end: text.length,
    sourceType: files.some((file) => file.program.sourceType === "module") ? "module" : "script",
    body: files.flatMap((file) => file.program.body),
    comments: files.flatMap((file) => file.comments),
    tokens: files.flatMap((file) => file.tokens ?? []),
    scripts: scripts.map(({ start, end }) => ({ start, end })),
  };
}

// byteOffsets returns, for each index into a text and for its end, the offset in the text's UTF-8.
function byteOffsets(text) {
  const offsets = new Uint32Array(text.length + 1);
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    const halfOfPair = unit >= 0xd800 && unit < 0xe000;
    offsets[i + 1] = offsets[i] + (unit < 0x80 ? 1 : unit < 0x800 || halfOfPair ? 2 : 3);
  }
  return offsets;
}

module.exports = { byteOffsets, isComponent, parse };
