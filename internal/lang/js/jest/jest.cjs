// The hook for jest. Node loads it first, and jest then takes it for its reporter.
//
// Jest reads its flags and its config as always, also where a program such as react-scripts makes them. The hook then
// adds itself, projects.cjs and circus.cjs to that config, and has jest run once, or in each turn of a warm runner.
if (!require("node:worker_threads").isMainThread) return;

const Module = require("node:module");
const { request, emit, guarded, namer, fail } = require("./events.cjs");
const { isChosen, serve, preloaded } = require("./selection.cjs");
const Sequencer = require("./projects.cjs");
const types = require("./types.cjs");

const { projects, labelOf } = Sequencer;

preloaded();

function adaptProject(config, index, all) {
  const nameOf = ({ displayName }) => displayName?.name ?? displayName;
  const unique = nameOf(config) && all.filter((other) => nameOf(other) === nameOf(config)).length === 1;
  const circus = /\bjest-runner[\\/]/.test(config.runner) && /\bjest-circus[\\/]/.test(config.testRunner);
  const changes = circus ? { testRunner: require.resolve("./circus.cjs") } : { testLocationInResults: true };
  const adapted = Object.freeze({ ...config, cacheDirectory: request.cache, ...changes });
  const name = unique ? nameOf(config) : `project ${index + 1}`;
  projects.set(adapted, { name, circus: circus && config.testRunner });
  return adapted;
}

const adapt = guarded(({ globalConfig, configs, ...rest }) => ({
  ...rest,
  configs: configs.map(adaptProject),
  globalConfig: Object.freeze({
    ...globalConfig,
    ...{ runInBand: true, maxWorkers: 1, workerIdleMemoryLimit: undefined, bail: 0, onlyFailures: false },
    ...{ reporters: [[__filename, {}]], testResultsProcessor: undefined, notify: false, json: false },
    ...{ testSequencer: require.resolve("./projects.cjs"), listTests: request.list, passWithNoTests: true },
    collectCoverage: false,
  }),
}));

let config; // it is read once, however many turns there are
let needsImports = true;

async function readConfigs(own, from, args) {
  const read = await own(...args);
  needsImports = Boolean(read.globalConfig.findRelatedTests);
  const { requireOrImportModule } = Module.createRequire(from)("jest-util");
  Sequencer.Own = await requireOrImportModule(read.globalConfig.testSequencer);
  return adapt(read);
}

async function run(runCLI) {
  let outcome;
  try {
    outcome = await runCLI();
  } catch (error) {
    fail(error, { phase: "setup" }); // such as that of the config, or of a global set-up
    emit("done");
    return { results: { success: false }, globalConfig: { testFailureExitCode: 1, forceExit: true } };
  }
  const { results } = outcome;
  if (!results.success && results.snapshot.failure && !results.numFailedTestSuites)
    fail("some snapshots are obsolete", { phase: "teardown" });
  // A run of no test with a mutant is there to check the types.
  const refusal = request.edited && results.success && !results.numPassedTests && guarded(types.check)(request.edited);
  if (refusal) fail(refusal, { phase: "import" });
  results.success &&= !refusal && !process.exitCode; // --forceExit would hide that
  emit("done");
  return outcome;
}

function start(runCLI) {
  if (!request.warm) return run(runCLI);
  return serve(async (changed) => {
    guarded(types.refresh)(changed);
    return (await run(runCLI)).results.success ? 0 : 1;
  });
}

// replacements stand in for some of jest's modules.
const replacements = {
  "@jest/core": (core) => ({ ...core, runCLI: (...args) => start(() => core.runCLI(...args)) }),
  "jest-config": (own, from) => ({
    ...own,
    readConfigs: (...args) => (config ??= readConfigs(own.readConfigs, from, args)),
  }),
  // Jest would open every file to find its imports. That hides which files the tests use.
  "jest-haste-map"(own) {
    const { create } = own.default;
    if (create) own.default.create = (options) => create({ ...options, computeDependencies: needsImports });
    return own;
  },
};

const { _load: load } = Module;
const replaced = new Map();
Module._load = function (name, parent, ...rest) {
  const exported = load.call(this, name, parent, ...rest);
  if (name.endsWith("ts-compiler")) guarded(types.watch)(exported);
  if (!Object.hasOwn(replacements, name)) return exported;
  if (!replaced.has(exported)) replaced.set(exported, guarded(replacements[name])(exported, parent.filename));
  return replaced.get(exported);
};

// reportResults is for a runner other than jest-circus, which runs all of a file's tests and then tells of them.
function reportResults(file, label, results) {
  const name = namer(file, label);
  for (const { ancestorTitles, title, location, failureMessages, status, duration } of results) {
    const test = name([...(ancestorTitles ?? []), title ?? ""]);
    emit("plan", { test });
    if (!isChosen(test) && status !== "failed") continue;
    emit("start", { test, phase: "body", file, line: location?.line ?? 0 });
    for (const stack of status === "failed" ? (failureMessages ?? []) : [])
      fail({ message: String(stack).replace(/^Error: |\n\s+at [^]*/g, ""), stack }, { test, phase: "body" });
    emit("end", { test, status: /passed|failed/.test(status) ? status : "skipped", seconds: (duration ?? 0) / 1000 });
  }
}

module.exports = class Reporter {
  onTestFileResult = guarded(({ path: file, context: { config } }, { testResults, testExecError: error }) => {
    if (!projects.get(config).circus) reportResults(file, labelOf(config, file), testResults);
    if (error) fail(error.message ? error : error.stack, { file, phase: testResults.length ? "teardown" : "import" });
  });
};
