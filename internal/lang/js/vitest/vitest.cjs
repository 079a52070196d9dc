// The hook for vitest. Node loads it first, and vitest then takes it for its reporter.
//
// Vitest reads its flags and its config, and finds its files, as always. The hook takes over where it would run them:
// it lists them, or runs those that are asked for, once or in each turn of a warm runner.
if (!require("node:worker_threads").isMainThread) return;

const path = require("node:path");
const { request, emit, broken, guarded, nameIn, commandLabel, fail } = require("./events.cjs");
const { isChosenFile, serve, preloaded } = require("./selection.cjs");
const { planFile, reportFile } = require("./report.cjs");

preloaded();

// The tests' temporary folder is emptied before each turn, so vitest's own files go elsewhere.
const temp = process.env.TMPDIR;
if (request.warm) process.env.TMPDIR = request.programs;

// A unit is a file in a project; vitest calls it a specification. Before version 3 that is a list.
function unitsOf(specs) {
  const units = specs.map((spec) => {
    const [project, file] = [spec[0] ?? spec.project, spec.moduleId ?? spec[1]];
    const [name, types] = [project.name ?? project.getName(), spec.pool === "typescript"];
    return { spec, project, file, name, types, label: "" };
  });
  const first = new Map();
  for (const unit of units) {
    for (const twin of first.has(unit.file) ? [first.get(unit.file), unit] : []) {
      const parts = [twin.name, twin.types && "types"].filter(Boolean);
      twin.label = parts.length ? ` [${parts.join(" ")}]` : "";
    }
    first.set(unit.file, unit);
  }
  return units;
}

async function list(units) {
  const inSource = new Map();
  for (const project of new Set(units.map((unit) => unit.project))) {
    const { include, exclude, includeSource, dir, root } = project.config;
    const whole = includeSource?.length ? new Set(await project.globFiles(include, exclude, dir || root)) : null;
    for (const { file, types } of units.filter((unit) => unit.project === project))
      inSource.set(file, Boolean(whole && !types && !whole.has(file)) && inSource.get(file) !== false);
  }
  for (const [file] of inSource) emit("file", { file, inSource: inSource.get(file) });
}

// patternFor matches at least the chosen tests of some units, and only those that the project's own pattern matches.
// Vitest joins the parts of a name with spaces.
function patternFor(units, own) {
  const aliases = Object.values(request.aliases ?? {});
  if (!request.only?.length || request.only.some((name) => aliases.includes(name))) return own;
  const titles = units.flatMap((unit) => {
    const [start, label] = [nameIn(unit.file, [""]), unit.label + commandLabel(unit.file)];
    return request.only
      .map((name) => name.replace(/ #\d+$/, ""))
      .filter((name) => name.startsWith(start) && name.endsWith(label))
      .map((name) => name.slice(start.length, name.length - label.length))
      .map((title) => title.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll(" > ", "(?: >)? "));
  });
  const chosen = titles.length ? `\\s*(?:${titles.join("|")})(?: #\\d+)?$` : "(?!)";
  return new RegExp(own ? `^(?=[^]*?(?:${own.source}))${chosen}` : `^${chosen}`, own?.flags);
}

// In these cases a run leaves something behind that the next would use.
const staysFit = ({ config }) => !config.globalSetup?.length && !config.typecheck?.enabled && !config.browser?.enabled;

const keepsModules = ({ config }) =>
  config.isolate === false || /^vm/.test(config.pool) || config.poolOptions?.[config.pool]?.isolate === false;

class Reporter {
  units = [];
  ownPatterns = new Map(); // by project
  planned = new Set();
  reported = new Map(); // by unit: whether each test has a result

  onInit(vitest) {
    if (request.warm) process.env.TMPDIR = temp;
    const { config, runFiles, configOverride } = vitest;
    if (!runFiles || !configOverride) broken(`vitest ${vitest.version} is not supported`);
    Object.assign(this, { vitest, runFiles: runFiles.bind(vitest) });
    for (const project of vitest.projects) {
      this.ownPatterns.set(project, configOverride.testNamePattern ?? project.config.testNamePattern);
      project.config.includeTaskLocation = true;
    }
    delete configOverride.testNamePattern;
    // Where it finds no file, it runs nothing. That is no failure here, but the setting also lets an empty group pass.
    const { passWithNoTests } = config;
    Object.assign(config, { passWithNoTests: true, changed: false, shard: undefined });
    const foundNone = (code) => code || emit("done");
    process.on("exit", foundNone);
    vitest.runFiles = (specs) => {
      process.off("exit", foundNone);
      Object.assign(config, { passWithNoTests });
      return this.start(specs);
    };
  }

  async start(specs) {
    const { vitest } = this;
    this.units = unitsOf(specs);
    // A file's place in the order would depend on how long it took last time, and on whether it failed.
    Object.assign(vitest.cache.results, { getResults() {}, async writeToCache() {} });
    if (request.list) return list(this.units).then(() => emit("done"));
    if (!request.warm) return this.run();
    if (!(parseInt(vitest.version) >= 2) || ![vitest, ...vitest.projects].every(staysFit)) process.exit(0);
    await serve(async (changed) => {
      for (const file of changed) (vitest.invalidateFile ?? vitest.updateLastChanged).call(vitest, file);
      vitest.state.filesMap.clear();
      vitest.state.idMap.clear();
      await this.run();
      if (vitest.projects.some(keepsModules)) {
        await vitest.pool?.close?.();
        vitest.pool = undefined;
      }
      return process.exitCode ?? 0;
    });
  }

  async run() {
    const { config, projects, state } = this.vitest;
    const chosen = this.units.filter(({ file }) => isChosenFile(path.resolve(file)));
    Object.assign(this, { planned: new Set(), reported: new Map() });
    for (const project of projects) {
      const units = chosen.filter((unit) => unit.project === project);
      project.config.testNamePattern = patternFor(units, this.ownPatterns.get(project));
      project.config.bail = request.fail_fast ? 1 : 0;
    }
    if (!chosen.length) return emit("done");
    // The compiler runs no code, and may refuse any mutant.
    const mutants = chosen.some((unit) => unit.types) ? Object.values(process.__plumbline__?.files ?? {}) : [];
    for (const mutant of mutants.flat()) emit("read", { mutant, by: "" });
    try {
      await this.runFiles(chosen.map((unit) => unit.spec), true);
    } catch (error) {
      fail(error, { phase: "setup" }); // it is that of a global set-up
      process.exitCode = 1;
    }
    for (const file of state.getFiles()) this.onTestModuleEnd({ task: file });
    if ([...this.reported.values()].includes(false)) return;
    for (const error of config.dangerouslyIgnoreUnhandledErrors ? [] : state.getUnhandledErrors())
      fail(error, { file: error.VITEST_TEST_PATH ?? "", phase: "teardown" });
    emit("done");
  }

  unitOf({ filepath, projectName, meta }) {
    const [first, ...others] = this.units.filter(({ file }) => file === filepath);
    const fits = ({ name, types }) => name === (projectName ?? "") && types === Boolean(meta?.typecheck);
    return others.find(fits) ?? first;
  }

  // It is the usual reporter that calls this setting, and projects throw in it to fail a run that prints.
  onUserConsoleLog({ content, type, taskId }) {
    const { config, state } = this.vitest;
    const task = state.idMap.get(taskId);
    if (!config.silent) config.onConsoleLog?.(content, type, task && state.getReportedEntity?.(task));
  }

  // This is for vitest 2, which has neither of the next two.
  onCollected(files = []) {
    for (const task of files) if (task.tasks.length) this.onTestModuleCollected({ task });
  }

  onTestModuleCollected({ task }) {
    const unit = this.unitOf(task);
    if (unit && !this.planned.has(unit)) planFile(task, unit.label);
    this.planned.add(unit);
  }

  onTestModuleEnd({ task }) {
    const unit = this.unitOf(task);
    if (unit && !this.reported.has(unit)) this.reported.set(unit, reportFile(task, unit.label));
  }
}

for (const method of ["onInit", "start", "onTestModuleCollected", "onTestModuleEnd"])
  Reporter.prototype[method] = guarded(Reporter.prototype[method]);

module.exports = Reporter;
