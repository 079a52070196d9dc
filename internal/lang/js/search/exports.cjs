// Says where a test can import the names of a witness from.
const path = require("node:path");
const { declarationOf } = require("./compile.cjs");
const { during } = require("./outside.cjs");
const { termsOf } = require("./terms.cjs");
const { pick } = require("./world.cjs");

let root = "";
const setRoot = (dir) => (root = dir);

// exportsNaming returns the routes to a value from some files, each as { file, key, isCommon }.
// The key "*" stands for the whole module, and isCommon says that it is one of CommonJS.
function exportsNaming(value, name, files, world) {
  return [...new Set(files)].flatMap((file) => {
    const { exports, failed } = world.load(file);
    const keys = failed ? [] : [name, "*", "default", ...Object.keys(Object(exports))];
    const holds = (key) => {
      try {
        return pick(exports, key) === value;
      } catch {
        return false; // it is passed on from a module that cannot be loaded here
      }
    };
    const key = keys.find(holds);
    return key ? { file: path.relative(root, file).replaceAll(path.sep, "/"), key, isCommon: !exports.__esModule } : [];
  });
}

// importsFor returns the routes as JSON, for each name in a sight and for the class of its error.
// Those through the entries, which are the files that tests import, come first.
function importsFor({ steps, real }, world, entries) {
  const named = steps.flatMap(termsOf).filter(({ file, text }) => file && text);
  const wanted = named.map(({ kind, file, key, text }) => {
    const [name] = text.split(".");
    return { name, file, key: kind === "name" ? key : name };
  });
  const type = real.threw ? real.error?.constructor : undefined;
  if (declarationOf(type)) wanted.push({ name: type.name, file: declarationOf(type).unit.file, key: type.name });
  const imports = {};
  for (const { name, file, key } of wanted) {
    const routes = during("setup", () => {
      const value = pick(world.load(file).exports, key);
      return value === undefined ? [] : exportsNaming(value, key, [...entries, file], world);
    });
    if (routes.length) imports[name] = JSON.stringify(routes);
  }
  return imports;
}

module.exports = { importsFor, setRoot };
