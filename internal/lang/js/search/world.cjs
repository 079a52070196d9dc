// A World is the project's modules, loaded afresh, with other text for some of them. Two worlds share no state but
// that of the installed packages, which Node itself loads.
const { readFileSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const { Unit } = require("./compile.cjs");
const { during } = require("./outside.cjs");
const { resolve } = require("./resolve.cjs");
const { STOP, begin, now, stop } = require("./trace.cjs");

// PRIVATE names the method that gives the values of an object's #fields.
const PRIVATE = Symbol("private");
const LOAD_STEPS = 2_000_000;

const units = new Map();

// unitOf returns a file of the working tree, compiled, or nothing if that cannot be done here.
function unitOf(file, role = "product") {
  const key = `${role} ${file}`;
  if (!units.has(key)) units.set(key, compiled(file, during("own", () => readFileSync(file, "utf8")), role));
  return units.get(key);
}

function compiled(file, text, role = "product") {
  try {
    return /\.[cm]?[jt]sx?$/.test(file) ? new Unit(file, text, role) : undefined;
  } catch {
    return undefined; // the code that needs it is stopped
  }
}

const locate = (name, from) => during("own", () => resolve(name, from));
const isOwn = (file) => Boolean(file) && path.isAbsolute(file) && !file.split(path.sep).includes("node_modules");

// pick returns what an import of some key gets from a module's exports.
function pick(exports, key) {
  const isModule = exports?.__esModule || exports?.[Symbol.toStringTag] === "Module";
  return key === "*" || (key === "default" && !isModule) ? exports : exports[key];
}

const define = (owner, key, get) => Object.defineProperty(owner, key, { get, enumerable: true, configurable: true });

class World {
  modules = new Map(); // by file
  reachedAtLoad = new Set(); // of probes

  // Changed has units by their files. Only a world that replays tests has a replay: see record.cjs.
  constructor(changed = new Map(), replay = undefined) {
    Object.assign(this, { changed, replay });
  }

  // exportsOf stops the run if the file cannot be loaded.
  exportsOf(file) {
    const module = this.load(file);
    return module.failed ? stop("outside") : module.exports;
  }

  load(file) {
    if (this.modules.has(file)) return this.modules.get(file);
    const module = { exports: {}, id: file, filename: file, failed: !file };
    this.modules.set(file, module);
    const { trace } = now; // what a module does as it loads is no part of the call that first needs it
    begin(LOAD_STEPS);
    try {
      if (file) during("setup", () => this.run(module, file));
    } catch {
      module.failed = true;
    }
    module.failed ||= Boolean(now.trace.stopped);
    for (const probe of now.trace.probes) this.reachedAtLoad.add(probe);
    now.trace = trace;
    return module;
  }

  run(module, file) {
    if (!isOwn(file)) return (module.exports = during("own", () => require(file)));
    if (file.endsWith(".json")) return (module.exports = JSON.parse(readFileSync(file, "utf8")));
    const replay = this.replay?.isTest(file) ? this.replay : undefined;
    const unit = this.changed.get(file) ?? unitOf(file, replay ? "test" : "product");
    if (!unit) throw STOP;
    const required = (name) => replay?.standIns[name] ?? this.exportsOf(locate(name, file));
    const scope = Object.assign(Object.create(null), replay?.globals, {
      module,
      exports: module.exports,
      require: Object.assign(required, { resolve: createRequire(file).resolve, cache: {} }),
      __filename: file,
      __dirname: path.dirname(file),
    });
    const start = (getters, variables) => {
      module.variables = variables;
      if (unit.isModule) Object.defineProperty(module.exports, "__esModule", { value: true });
      for (const [name, get] of getters) define(module.exports, name, get);
      for (const entry of unit.imports) this.bind(entry, module, scope, () => required(entry.source));
      replay?.imported(unit, this);
    };
    const meta = { url: pathToFileURL(file).href, filename: file, dirname: scope.__dirname, env: process.env };
    const tools = { start, meta, PRIVATE, calls: replay, outside: () => stop("outside") };
    tools.import = async (name) => required(name);
    return unit.inScope(scope).call(unit.isModule ? undefined : module.exports, tools, ...unit.hooks);
  }

  // bind carries out an import. A package is only loaded when it is used, and only then does a failure count.
  bind({ source, names, passed = [] }, module, scope, required) {
    let exports;
    const getter = (key) => () => pick((exports ??= required()), key);
    for (const [local, key] of names) define(scope, local, getter(key));
    if (passed !== "all") for (const [name, key] of passed) define(module.exports, name, getter(key));
    const file = this.replay?.standIns[source] ? undefined : locate(source, module.id);
    if (!isOwn(file) && passed !== "all") return;
    const loaded = this.load(file);
    for (const key of passed === "all" ? Object.keys(loaded.exports) : []) {
      if (key !== "default" && !Object.hasOwn(module.exports, key)) define(module.exports, key, getter(key));
    }
  }
}

module.exports = { PRIVATE, World, compiled, isOwn, locate, pick, unitOf };
