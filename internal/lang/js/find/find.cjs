// Finds the mutants of some files. The request is in the file that PLUMBLINE_FIND names; the answer takes its place.
// The argument, if there is one, is the test runner's script in node_modules.
const { existsSync, readFileSync, realpathSync, statSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { fitToCompiler, readByCompiler } = require("./components.cjs");
const { importsOf } = require("./constants.cjs");
const { parse } = require("./parse.cjs");
const { surroundings } = require("./surroundings.cjs");
const { Translations } = require("./translation.cjs");
const { File } = require("./tree.cjs");

const { files, operators: named = [] } = JSON.parse(readFileSync(process.env.PLUMBLINE_FIND, "utf8"));
const operators = [
  ...require("./expressions.cjs"), ...require("./statements.cjs"), ...require("./slips.cjs"),
  ...Object.values(require("./subtle.cjs")).filter(({ name }) => named.includes(name)),
];

// read returns a parsed file, or why there is none.
function read(name) {
  const bytes = readFileSync(name);
  const text = bytes.toString();
  if (!Buffer.from(text).equals(bytes)) return { unread: "not UTF-8" };
  let tree;
  try {
    tree = parse(name, text);
  } catch (error) {
    return { unread: `it cannot be parsed: ${error.message.split("\n")[0]}` };
  }
  return { file: new File(name, text, tree) };
}

const imported = new Map();

function readImported(name) {
  if (!imported.has(name)) imported.set(name, read(name).file);
  return imported.get(name);
}

function find(name) {
  const { file, unread } = read(name);
  if (!file) return { unread };
  file.imports = importsOf(file, readImported);
  file.skipped = readByCompiler(file);
  const translations = new Translations(file);
  const described = (node, { edit, ...mutant }) =>
    ({ ...surroundings(file, node, mutant), ...mutant, ...(edit && translations.edited(...edit)) });
  const found = [...file.code()].flatMap((node) =>
    operators.flatMap((operator) => [...operator(file, node)].map((mutant) => described(node, mutant))));
  return {
    mutants: fitToCompiler(file, found).map((mutant) => file.inBytes(mutant)),
    translations: translations.all(),
    tables: file.tables,
    left: file.left,
    scripts: file.scriptEnds(),
  };
}

// environment identifies node and what is installed, where that lies outside the repository.
function environment(script) {
  const node = [process.execPath, process.version];
  if (!script || !existsSync(script)) return node;
  const modules = realpathSync(script).replace(/(node_modules).*/, "$1");
  const stamp = (name) => statSync(path.join(modules, name), { throwIfNoEntry: false })?.mtimeMs;
  const records = [".package-lock.json", ".modules.yaml", ".yarn-state.yml", ".yarn-integrity"];
  return [...node, modules, `${records.map(stamp)} ${statSync(script).mtimeMs}`];
}

const answer = { files: files.map(find), environment: environment(process.argv[2]) };
writeFileSync(process.env.PLUMBLINE_FIND, JSON.stringify(answer));
process.exit(0); // a module that NODE_OPTIONS has loaded could keep the process alive
