// Finds the file that an import stands for, as Node, TypeScript and the runners do. It runs no config file.
const { existsSync, readFileSync, realpathSync, statSync } = require("node:fs");
const { createRequire, isBuiltin } = require("node:module");
const path = require("node:path");
const { parse } = require("./parse.cjs");
const { inside, keyOf, link } = require("./syntax.cjs");

const ENDINGS = ["", ".ts", ".tsx", ".mts", ".js", ".mjs", ".jsx", ".cjs", ".cts", ".json", ".d.ts"];
const RUNNER_CONFIGS = ["vitest", "vite", "jest"].flatMap((tool) => ENDINGS.map((end) => `${tool}.config${end}`));

function fileAt(base) {
  const asTypeScript = [base.replace(/\.([cm]?)js$/, ".$1ts"), base.replace(/\.jsx?$/, ".tsx")];
  const names = [...ENDINGS.map((end) => base + end), ...asTypeScript, ...ENDINGS.map((end) => `${base}/index${end}`)];
  return names.find((name) => existsSync(name) && statSync(name).isFile());
}

// nearest returns the files with some names in the first folder that has any, from one upwards.
function nearest(dir, names) {
  const found = names.map((name) => path.join(dir, name)).filter(existsSync);
  return found.length || path.dirname(dir) === dir ? found : nearest(path.dirname(dir), names);
}

const configs = new Map();

// settingsIn returns the values that a config file gives to some key, at any depth.
function settingsIn(file, key) {
  if (!configs.has(file)) {
    const text = readFileSync(file, "utf8");
    configs.set(file, link(file.endsWith(".json") ? parse("config.js", `(${text || 0}\n)`) : parse(file, text)));
  }
  return configs.get(file).filter((node) => node.key && keyOf(node.key) === key).map(({ value }) => value);
}

const stringsIn = (node) =>
  inside(node).map(({ value }) => value?.cooked ?? value).filter((text) => typeof text === "string");
const entriesOf = (node) =>
  (node.properties ?? []).filter(({ key }) => key).map(({ key, value }) => [keyOf(key), value]);

// byCompiler returns the paths that a tsconfig.json, or one that it extends, gives for a name.
function byCompiler(config, name) {
  const [baseUrl] = settingsIn(config, "baseUrl").flatMap(stringsIn);
  const own = settingsIn(config, "paths").flatMap(entriesOf).flatMap(([pattern, targets]) => {
    const [start, end] = pattern.split("*");
    if (end === undefined ? name !== start : !name.startsWith(start) || !name.endsWith(end)) return [];
    return stringsIn(targets).map((target) => target.replace("*", name.slice(start.length, name.length - end?.length)));
  });
  const dir = path.dirname(config);
  const parents = settingsIn(config, "extends").flatMap(stringsIn).map((parent) => fileAt(path.resolve(dir, parent)));
  return [
    ...[...own, ...(baseUrl ? [name] : [])].map((target) => path.resolve(dir, baseUrl ?? ".", target)),
    ...parents.filter(Boolean).flatMap((parent) => byCompiler(parent, name)),
  ];
}

// byRunner returns the paths that vite's aliases or jest's mapper give for a name. Of an expression such as
// resolve(__dirname, "src") it takes the strings.
function byRunner(config, name) {
  const pathIn = (node) => path.join(path.dirname(config), ...stringsIn(node)).replace(/[\\/]<rootDir>/, "");
  const listed = (node) => (node.elements ?? []).map((alias) => Object.fromEntries(entriesOf(alias)));
  const aliases = settingsIn(config, "alias").flatMap((node) => [
    ...entriesOf(node),
    ...listed(node).flatMap(({ find, replacement }) => (find?.value && replacement ? [[find.value, replacement]] : [])),
  ]);
  const fits = ([key]) => key.test?.(name) ?? `${name}/`.startsWith(key.replace(/\/?$/, "/"));
  const mapped = settingsIn(config, "moduleNameMapper").flatMap(entriesOf).flatMap(([pattern, target]) => {
    const match = new RegExp(pattern).exec(name);
    return match ? pathIn(target).replace(/\$(\d)/g, (_, group) => match[group]) : [];
  });
  return [...aliases.filter(fits).map(([key, target]) => name.replace(key, pathIn(target))), ...mapped];
}

function find(name, from) {
  const dir = path.dirname(from);
  const beside = /^\.\.?($|\/)/.test(name) && fileAt(path.resolve(dir, name));
  const aliased = () => [
    ...[...nearest(dir, RUNNER_CONFIGS), ...nearest(dir, ["package.json"])].flatMap((config) => byRunner(config, name)),
    ...nearest(dir, ["tsconfig.json", "jsconfig.json"]).flatMap((config) => byCompiler(config, name)),
  ];
  return beside || aliased().map(fileAt).find(Boolean) || createRequire(from).resolve(name);
}

const known = new Map();

// resolve returns a real path, or the name of one of Node's modules, or nothing.
function resolve(name, from) {
  const key = `${path.dirname(from)}\n${name}`;
  if (isBuiltin(name)) return name;
  if (!known.has(key)) {
    try {
      known.set(key, realpathSync(find(name, from)));
    } catch {
      known.set(key, undefined); // the code that needs it is stopped
    }
  }
  return known.get(key);
}

module.exports = { resolve };
