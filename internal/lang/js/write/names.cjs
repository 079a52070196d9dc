// The names that a test file has for other modules, and the lines that give it more.
const path = require("node:path");
const { resolve } = require("./resolve.cjs");
const { quoted } = require("./style.cjs");
const { around, assignedBy, declaredBy, inside, isFunction, keyOf } = require("./syntax.cjs");

function requiredBy({ id, init }) {
  const call = init?.object ?? init;
  const source = call?.callee?.name === "require" ? call.arguments[0]?.value : undefined;
  if (typeof source !== "string") return [];
  if (id.name) return [{ source, local: id.name, key: init.property ? keyOf(init.property) : "*" }];
  const named = (id.properties ?? []).filter(({ value }) => value?.name && call === init);
  return named.map(({ key, value }) => ({ source, local: value.name, key: keyOf(key) }));
}

function importedBy({ source, specifiers, importKind }) {
  const keyIn = ({ type, imported }) => (imported ? keyOf(imported) : /Default/.test(type) ? "default" : "*");
  return specifiers.map((own) => ({
    source: source.value, local: own.local.name, key: keyIn(own), isType: [importKind, own.importKind].includes("type"),
  }));
}

// importsIn returns one for each name at the top of a file: its statement, its module as written and as a path,
// and the key of the export, which is "*" for the whole module.
function importsIn(file) {
  return file.tree.body.flatMap((statement) => {
    const isImport = statement.type === "ImportDeclaration";
    const isOutermost = (node) => !around(node).some(isFunction);
    const assigned = inside(statement).flatMap(assignedBy).filter(({ id }) => isOutermost(id));
    const names = isImport ? importedBy(statement) : assigned.flatMap(requiredBy);
    return names.map((name) => ({ ...name, statement, path: resolve(name.source, file.path) }));
  });
}

const isRelative = ({ source }) => source.startsWith(".");

// specifierOf returns how a file would name one of the project's modules.
function specifierOf(file, module) {
  const known = file.imports.find((own) => own.path === module);
  const habits = (file.model ?? file).imports;
  const alias = habits.find((own) => own.path === module && !isRelative(own));
  if (known || alias) return (known ?? alias).source;
  const steps = path.relative(path.dirname(file.path), module).split(path.sep);
  const relative = (steps[0] === ".." ? steps : [".", ...steps]).join("/");
  const sample = habits.find((own) => isRelative(own) && !own.source.endsWith(".json"));
  const ending = sample ? /\.[cm]?[jt]sx?$/.exec(sample.source)?.[0] : isModule(file) && ".js";
  if (!ending) return relative.replace(/(\/index)?\.[jt]sx?$/, "");
  return ending.includes("j") ? relative.replace(/\.([cm]?)tsx?$/, ".$1js") : relative;
}

const isModule = (file) => (file.model ?? file).tree.sourceType === "module";

// A Names gives one draft its names, and gathers the imports that they need.
class Names {
  pieces = []; // see interpreted.Piece
  isStuck = false; // a name is taken, or there is no place for its import

  constructor(file) {
    this.file = file;
  }

  // known returns what the file already calls an export, given as some routes { path, key }; or nothing.
  known(routes) {
    const values = this.file.imports.filter(({ isType }) => !isType);
    const find = (route, keys) => values.find((own) => own.path === route.path && keys.includes(own.key));
    const whole = (route) => find(route, route.isCommon ? ["*", "default"] : ["*"]);
    const direct = routes.map((route) => (route.key === "*" ? whole(route) : find(route, [route.key]))).find(Boolean);
    const through = routes.find(whole);
    return direct?.local ?? (through && `${whole(through).local}.${through.key}`);
  }

  // ofProject returns a name for such an export.
  ofProject(name, routes) {
    const route = routes.find((own) => this.file.imports.some(({ path }) => path === own.path)) ?? routes[0];
    const key = route.key === "*" && route.isCommon ? "default" : route.key;
    return this.known(routes) ?? this.add(specifierOf(this.file, route.path), key, name);
  }

  // ofRunner returns a name such as "describe", which is imported from where a fellow name is, if that is imported.
  ofRunner(name, fellow = name) {
    const [root] = name.split(".");
    if (this.file.imports.some(({ local }) => local === root)) return name;
    const { imports } = this.file.model ?? this.file;
    const same = imports.find(({ local }) => local === root);
    const from = same ?? imports.find(({ local }) => local === fellow.split(".")[0]);
    if (from) this.add(from.source, same?.key ?? root, root);
    return name;
  }

  // add imports an export, and returns its local name.
  add(source, key, local) {
    const { file } = this;
    const { pad, end, variable } = file.style;
    const from = quoted(JSON.stringify(source), file.style);
    const isNamed = key !== "*" && key !== "default";
    const [open, close] = isNamed ? [`{${pad}`, `${pad}}`] : ["", ""];
    const frame = isModule(file)
      ? { open: `import ${key === "*" ? "* as " : open}`, close: `${close} from ${from}${end}\n` }
      : { open: `${variable} ${open}`, close: `${close} = require(${from})${end}\n` };
    const text = isNamed && key !== local ? `${key}${isModule(file) ? " as" : ":"} ${local}` : local;
    const beside = file.imports.findLast((own) => own.source === source) ?? file.imports.at(-1);
    const first = file.tree.body.find(({ directive }) => !directive);
    const at = beside ? file.after(beside.statement) : first ? file.before(first) : 0;
    const taken = [...file.imports.map((own) => own.local), ...file.tree.body.flatMap(declaredBy)];
    this.isStuck ||= at === undefined || taken.includes(local);
    const order = `0 ${Number(isRelative({ source }))} ${source} ${frame.open}${isNamed ? "" : local}`;
    this.pieces.push({ line: at, key: order, ...frame, glue: ", ", text });
    return local;
  }
}

// routesOf returns the exports by which a witness's name can be had: see exportsNaming in the search.
function routesOf(project, text) {
  return JSON.parse(text).map((route) => ({ ...route, path: path.join(project.root, route.file) }));
}

module.exports = { Names, importsIn, isModule, routesOf };
