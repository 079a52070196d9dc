// What instrumented code calls: it notes which mutants are reached, and which would have done something else.
// A site is its operator, if it has one, and its mutants: an index, a rule, the rule's argument, and whether the mutant
// skips it.
const { existsSync, openSync, readFileSync, writeSync } = require("node:fs");
const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");

const [REACHED, DIFFERED, CHANGED] = [1, 2, 3];
const THROWN = Symbol("thrown");
const OPERATORS = Object.fromEntries(
  "< <= > >= == != === !== + - * / % & | << >>"
    .split(" ")
    .map((name) => [name, new Function("a", "b", `return a ${name} b`)]),
);
const VALUES = {
  truthy: (v) => v,
  falsy: (v) => !v,
  some: (v) => v !== undefined,
  nullish: (v) => v == null,
  zero: (v) => v != null && !v,
  filled: (v) => v !== "",
  number: (v) => typeof v === "number",
  data: (v) => /^(string|number|boolean)$/.test(typeof v) || Array.isArray(v) || isRecord(v),
};
// The functions of fs that are watched.
const READERS = "readFile exists access stat readdir open createReadStream".split(" ");
const WRITERS = "writeFile appendFile mkdir rm rmdir unlink rename copyFile cp createWriteStream".split(" ");
const { stringify } = JSON; // a test may replace it
const isRecord = (value) => !plain(value) && Object.getPrototypeOf(value)?.constructor?.name === "Object";
const plain = (value) => value === null || !["object", "function"].includes(typeof value);

function compare(name, rule, argument, left, right, result) {
  if (!plain(left) || !plain(right) || result === THROWN) return DIFFERED;
  try {
    let other;
    const [text, word] = argument ? [right, left] : [left, right];
    const moved = (limit) => (argument > 0 ? limit + 1 : limit - 1);
    if (rule === "prefix" || rule === "contains")
      other = String(text)[rule === "prefix" ? "startsWith" : "includes"](word) === (name[0] === "=");
    else if (rule === "move-left") other = OPERATORS[name](moved(left), right);
    else if (rule === "move-right") other = OPERATORS[name](left, moved(right));
    else if (rule === "operator") other = OPERATORS[argument](left, right);
    else other = rule === "left" ? OPERATORS[name](argument, right) : OPERATORS[name](left, argument);
    return Object.is(other, result) ? REACHED : CHANGED;
  } catch {
    return CHANGED;
  }
}

class Probe {
  seen = new Map();
  entered = new Set();
  test = ""; // the runner's hook sets it, unless that is vitest

  constructor(folder) {
    const { sites, files, events } = JSON.parse(readFileSync(path.join(folder, "sites.json"), "utf8"));
    Object.assign(this, { sites, files, log: openSync(events, "a") });
  }

  write(event, mutant, level, by = this.by) {
    writeSync(this.log, `{"event":"${event}","mutant":${mutant},"level":${level},"by":${by}}\n`);
  }

  note(mutant, level) {
    if ((this.seen.get(mutant) ?? 0) >= level) return;
    this.seen.set(mutant, level);
    // Code that the runner itself has loaded, for its config say, stays as it is until a new process starts.
    this.write(this.hosted ? "hosted" : "hit", mutant, level);
  }

  enter(site, realm, careful = false) {
    const current = realm.__vitest_worker__?.current;
    const [test, hosted] = [
      current?.type === "test" ? current.id : this.test,
      realm.__plumbline_host__ === realm && !realm.__vitest_worker__,
    ];
    if (test !== this.last || hosted !== this.hosted || realm !== this.realm) {
      Object.assign(this, { last: test, by: JSON.stringify(test), hosted, realm });
      this.seen.clear();
      this.entered.clear();
    }
    if (this.entered.has(site)) return;
    this.entered.add(site);
    for (const [mutant, rule, , skips] of this.sites[site][1]) {
      this.note(mutant, rule === "always" ? CHANGED : rule === "may" || (skips && !careful) ? DIFFERED : REACHED);
    }
  }

  observe(site, value) {
    for (const [mutant, rule] of this.sites[site][1]) if (VALUES[rule]?.(value)) this.note(mutant, CHANGED);
    return value;
  }

  value(site, realm) {
    this.enter(site, realm);
    return (value) => this.observe(site, value);
  }

  thunk(site, realm, expression) {
    this.enter(site, realm, true);
    try {
      return this.observe(site, expression());
    } catch (error) {
      for (const [mutant] of this.sites[site][1]) this.note(mutant, DIFFERED);
      throw error;
    }
  }

  binary(site, realm) {
    this.enter(site, realm);
    const [name, mutants] = this.sites[site];
    return (left, right) => {
      let result = THROWN;
      try {
        return (result = OPERATORS[name](left, right));
      } finally {
        for (const [mutant, rule, argument] of mutants)
          if (this.seen.get(mutant) !== CHANGED) this.note(mutant, compare(name, rule, argument, left, right, result));
      }
    };
  }

  // read takes a test that reads a mutated file as text for one that could notice any of its mutants.
  read(file) {
    const mutants = this.files[path.resolve(String(file).replace(/^file:\/\//, ""))];
    if (
      !mutants ||
      /node_modules|node:internal\/(modules|source_map)/.test(new Error().stack.split("\n").slice(3, 4).join())
    )
      return;
    const by = this.realm?.__vitest_worker__ ? this.by : JSON.stringify(this.test);
    for (const mutant of mutants) this.write("read", mutant, 0, by);
  }

  // use notes a path that the project's own code reads or changes, since test files can share state through it.
  use(file, event) {
    const name = path.resolve(file instanceof URL ? fileURLToPath(file) : file);
    if (this.busy || name.includes("node_modules")) return;
    this.busy = true; // to write a stack, a source map may be read
    try {
      const callers = String(new Error().stack).split("\n").slice(3, 6);
      const isOwn = (caller) => /[/\\].*:\d+/.test(caller) && !/node_modules|node:|probe\.cjs/.test(caller);
      if (callers.some(isOwn)) writeSync(this.log, `${stringify({ event, file: name })}\n`);
    } finally {
      this.busy = false;
    }
  }
}

if (!process.__plumbline__ && existsSync(path.join(__dirname, "sites.json"))) {
  const probe = new Probe(__dirname);
  Object.defineProperty(process, "__plumbline__", { value: probe });
  for (const name of [...READERS, ...WRITERS]) {
    for (const [owner, key] of [[fs, name], [fs, `${name}Sync`], [fs.promises, name]]) {
      const own = owner[key];
      if (!own) continue;
      const watched = function (...args) {
        const isPath = (arg) => typeof arg === "string" || (arg instanceof URL && arg.protocol === "file:");
        const flags = name === "open" && typeof args[1] === "string" ? args[1] : "";
        const writes = WRITERS.includes(name) || /[wa+]/.test(flags);
        if (name === "readFile" && isPath(args[0])) probe.read(args[0]);
        for (const [at, arg] of args.slice(0, /^(rename|copyFile|cp)$/.test(name) ? 2 : 1).entries()) {
          if (isPath(arg)) probe.use(arg, writes && (at > 0 || !/^c(p|opyFile)$/.test(name)) ? "wrote" : "used");
        }
        return own.apply(this, args);
      };
      owner[key] = Object.defineProperties(watched, Object.getOwnPropertyDescriptors(own));
    }
  }
  require("node:module").syncBuiltinESMExports();
}

module.exports = process.__plumbline__;
