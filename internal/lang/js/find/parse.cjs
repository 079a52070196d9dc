// The parsers that a project may have. Each gives an ESTree whose offsets are those of the text, or nothing if it is not there.
const { realpathSync } = require("node:fs");
const { createRequire, stripTypeScriptTypes } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { fromTypeScript } = require("./typescript.cjs");

// locate follows a chain of packages, each of which depends on the next.
function locate(from, ...chain) {
  try {
    return chain.reduce((at, name) => createRequire(realpathSync(at)).resolve(name), from);
  } catch {
    return undefined;
  }
}

const typed = (name) => /\.[cm]?tsx?$/.test(name);

function parsers(script) {
  const manifest = locate(script, "vite/package.json");
  const vite = manifest && path.join(path.dirname(manifest), "dist/node/index.js");
  const babel = locate(script, "@babel/parser") ?? locate(script, "@jest/core", "@jest/transform", "@babel/core", "@babel/parser");

  async function withVite(name, text) {
    if (!vite) return undefined;
    const { parseAst, rolldownVersion } = await import(pathToFileURL(vite));
    if (rolldownVersion) return parseAst(text, { lang: !typed(name) ? "jsx" : name.endsWith("x") ? "tsx" : "ts", sourceType: "unambiguous" }, name);
    // Before that, its parser knows no types. Node can blank them out, and leave all else in place.
    if (!typed(name)) return parseAst?.(text, { jsx: true, allowReturnOutsideFunction: true });
    return stripTypeScriptTypes && !name.endsWith("x") ? parseAst?.(stripTypeScriptTypes(text)) : undefined;
  }

  function withBabel(name, text) {
    if (!babel) return undefined;
    const plugins = [["estree", { classFeatures: true }], "decorators-legacy", ...(typed(name) ? ["typescript"] : ["flow"]), ...(/\.[cm]?ts$/.test(name) ? [] : ["jsx"])];
    return require(babel).parse(text, { sourceType: "unambiguous", allowReturnOutsideFunction: true, plugins }).program;
  }

  function withTypeScript(name, text) {
    const found = locate(name, "typescript") ?? locate(script, "typescript");
    const ts = found && require(found);
    return ts?.createSourceFile ? fromTypeScript(ts, name, text) : undefined;
  }

  return [withVite, withBabel, withTypeScript];
}

module.exports = { parsers };
