// Finds the mutants of some files. The request is in the file that PLUMBLINE_FIND names, and the answer takes its place.
const { readFileSync, realpathSync, statSync, writeFileSync } = require("node:fs");
const path = require("node:path");
const { importsOf } = require("./constants.cjs");
const { parsers } = require("./parse.cjs");
const { File } = require("./tree.cjs");

const operators = [...require("./expressions.cjs"), ...require("./statements.cjs"), ...require("./slips.cjs")];

// read returns a parsed file, or why there is none.
async function read(name, available) {
  const bytes = readFileSync(name);
  const text = bytes.toString();
  if (!Buffer.from(text).equals(bytes)) return { unread: "not UTF-8" };
  let complaint;
  for (const parse of available) {
    let tree;
    try {
      tree = await parse(name, text);
    } catch (error) {
      complaint ??= `it cannot be parsed: ${String(error.message).split("\n")[0]}`;
    }
    if (tree) return { file: new File(text, tree) };
  }
  return { unread: complaint ?? "no parser for it is installed; add typescript or @babel/parser to the project", unparsed: true };
}

const imported = new Map();

async function find(name, available) {
  const { file, ...unread } = await read(name, available);
  if (!file) return unread;
  file.imports = await importsOf(file, name, async (other) => {
    if (!imported.has(other)) imported.set(other, (await read(other, available)).file);
    return imported.get(other);
  });
  const mutants = [...file.code()].flatMap((node) => operators.flatMap((operator) => [...operator(file, node)]));
  return { mutants: mutants.map((mutant) => file.inBytes(mutant)), tables: file.tables };
}

// environment identifies node and what is installed, where that lies outside the repository.
function environment(script) {
  const modules = realpathSync(script).replace(/(node_modules).*/, "$1");
  const stamp = (name) => statSync(path.join(modules, name), { throwIfNoEntry: false })?.mtimeMs;
  return [process.execPath, process.version, modules, `${stamp(".package-lock.json")} ${stamp(".modules.yaml")} ${stamp(".yarn-state.yml")}`];
}

async function main() {
  const { files } = JSON.parse(readFileSync(process.env.PLUMBLINE_FIND, "utf8"));
  const script = process.argv[2];
  const answer = { files: [], environment: environment(script) };
  const available = parsers(script);
  for (const name of files) answer.files.push(await find(name, available));
  writeFileSync(process.env.PLUMBLINE_FIND, JSON.stringify(answer));
  process.exit(0);
}

main();
