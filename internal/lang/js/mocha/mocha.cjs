// The hook for mocha, which loads it by --require. It takes the place of the reporter, and chooses the tests.
const { realpathSync } = require("node:fs");
const { createRequire } = require("node:module");
const { request, emit, broken, namer, framesOf, here, nodeFailureOf } = require("./events.cjs");
const { isChosen, isChosenFile, isTestFile, shuffle, attribute, ifStillAlive } = require("./selection.cjs");

const exported = createRequire(realpathSync(request.script))("mocha");
const Mocha = exported.default ?? exported;

if (!Mocha.Suite?.prototype.addTest || !Mocha.prototype?.run) broken("this version of mocha is not supported");

const fault = (error, phase, file = "") => emit("fail", { ...nodeFailureOf(error), phase, file });
const testsBelow = (suite) => [...suite.tests, ...suite.suites.flatMap(testsBelow)];
const titlesOf = (item) => (item.parent ? [...titlesOf(item.parent), item.title] : []);

// Mocha knows only which file it was loading when a test was declared. That may be one that requires all the others.
const declarations = new WeakMap();
const { addTest } = Mocha.Suite.prototype;
Mocha.Suite.prototype.addTest = function (test) {
  declarations.set(test, here());
  return addTest.call(this, test);
};

// fileOf returns the innermost module that was being loaded when a test was declared, and not a helper that it calls.
function fileOf(test) {
  let found = test.file ?? test.parent.file ?? "";
  for (const { file } of framesOf(declarations.get(test))) {
    if (/^(node:)?internal\/modules/.test(file)) return found;
    if (file.startsWith(request.root) && !file.includes("node_modules") && !file.startsWith(__dirname)) found = file;
  }
  return test.file ?? found; // it was declared later, by a callback
}

const listed = new Set(); // the files to name in a listing, besides those that declare a test

let leavesTestsOut = false;
let beforeOnly = []; // all tests, if mocha has applied .only
let dryRun = false; // mocha calls every test passed, and runs none

function list(suite) {
  for (const test of [...beforeOnly, ...testsBelow(suite)]) listed.add(fileOf(test));
  for (const file of listed) emit("file", { file });
  emit("done");
  process.exit(0);
}

// A Report follows one run. A test is over only when its afterEach hooks are, which mocha has no event for.
class Report {
  entries = new Map(); // by test: its name, file, line and declaration, and its status once it has one
  namers = new Map();
  planned = [];
  passedHooks = new Set();
  current = undefined;
  last = undefined; // the same, but it stays when the test is over

  constructor(runner) {
    runner.once("start", () => (request.list ? list(runner.suite) : this.choose(runner)));
    runner.on("test", (test) => this.enter(test, "setup"));
    runner.on("pass", (test) => (dryRun ? this.skip(test, "--dry-run runs no test") : this.note(test, "passed")));
    runner.on("pending", (test) => this.note(test, "skipped"));
    runner.on("retry", (test, error) => this.fail(this.entryOf(test), error, "body"));
    runner.on("fail", (runnable, error) => this.failed(runnable, error));
    runner.on("hook", (hook) => this.enterHook(hook));
    runner.on("hook end", (hook) => this.passedHooks.add(hook));
    runner.on("suite", () => this.leave());
    runner.on("suite end", () => this.leave());
    runner.on("end", () => this.end(runner));
    const { runTest } = runner;
    runner.runTest = (...args) => {
      this.enter(runner.test, "body");
      return runTest.apply(runner, args);
    };
  }

  entryOf(test) {
    // For a retry, mocha makes a copy of the test that has just failed.
    if (!this.entries.has(test) && test.currentRetry() > 0) this.entries.set(test, this.last);
    if (!this.entries.has(test)) {
      const declaration = declarations.get(test);
      const file = fileOf(test);
      const frame = framesOf(declaration).find((frame) => frame.file === file);
      if (!this.namers.has(file)) this.namers.set(file, namer(file));
      this.entries.set(test, {
        name: this.namers.get(file)(titlesOf(test)),
        file,
        line: frame?.line ?? 0,
        declaration,
      });
    }
    return this.entries.get(test);
  }

  // choose is called after mocha has applied .only.
  choose(runner) {
    runner.fullStackTrace = true;
    const matches = (test) => runner._grep.test(test.fullTitle()) !== Boolean(runner._invert);
    const isWanted = (test) => isChosen(this.entryOf(test).name) && isChosenFile(this.entryOf(test).file);
    const visit = (suite) => {
      for (const test of suite.tests) this.entryOf(test); // the numbers in names must not depend on the choice
      suite.tests = suite.tests.filter(matches);
      for (const test of suite.tests) emit("plan", { test: this.entryOf(test).name });
      leavesTestsOut ||= !suite.tests.every(isWanted);
      suite.tests = suite.tests.filter(isWanted);
      this.planned.push(...suite.tests.map((test) => this.entryOf(test)));
      suite.bail(Boolean(request.fail_fast));
      suite.suites.forEach(visit);
      shuffle(suite.tests, (test) => this.entryOf(test).name);
      shuffle(suite.suites, (inner) => `${inner.file?.slice(request.root.length)} ${inner.fullTitle()}`);
    };
    const kept = new Set(testsBelow(runner.suite));
    for (const test of beforeOnly) this.entryOf(test);
    for (const test of beforeOnly) {
      if (isWanted(test) && matches(test) && !kept.has(test)) this.skip(test, "a .only leaves it out");
    }
    this.leave();
    visit(runner.suite);
  }

  enter(test, phase) {
    const entry = this.entryOf(test);
    if (entry !== this.current) this.leave();
    this.current = this.last = entry;
    entry.test = test;
    attribute(entry.name);
    emit("start", { test: entry.name, phase, file: entry.file, line: entry.line });
  }

  leave() {
    if (this.current) this.close(this.current);
    this.current = undefined;
    attribute("");
  }

  close(entry) {
    // A retry has no status if a hook of the last attempt has ended the suite.
    entry.status ??= "failed";
    const seconds = (entry.test?.duration ?? 0) / 1000;
    emit("end", { test: entry.name, status: entry.status, seconds, message: entry.reason ?? "" });
  }

  enterHook(hook) {
    if (/^"(before|after) all"/.test(hook.title)) this.leave();
    else if (this.current && hook.title.startsWith('"after')) this.enter(this.current.test, "teardown");
  }

  note(test, status) {
    if (this.entryOf(test) !== this.current) this.enter(test, "body");
    if (this.current.status !== "failed") this.current.status = status;
  }

  skip(test, reason) {
    this.note(test, "skipped");
    this.current.reason = reason;
  }

  fail(entry, error, phase) {
    // The stack of a timeout is mocha's own.
    const shown = /^Timeout of \d+ms exceeded/.test(error.message) ? error.message : error;
    emit("fail", { ...nodeFailureOf(shown, entry.declaration), test: entry.name, phase });
  }

  // failTest can be for a test that has not started, or that is over.
  failTest(entry, error, phase) {
    if (entry !== this.current) emit("start", { test: entry.name, phase, file: entry.file, line: entry.line });
    this.fail(entry, error, phase);
    entry.status = "failed";
    if (entry !== this.current) this.close(entry);
  }

  failed(runnable, error) {
    if (runnable.type === "test") return this.failTest(this.entryOf(runnable), error, "body");
    const [, when, which] = /^"(before|after) (all|each)"/.exec(runnable.title) ?? [];
    const phase = when === "before" ? "setup" : "teardown";
    const affected = new Set(which === "each" && this.current ? [this.current] : []);
    // Mocha runs no more of the suite. A set-up that has never passed would fail all that is left of it.
    if (when === "before" && !this.passedHooks.has(runnable)) {
      const left = testsBelow(runnable.parent).filter((test) => !test.isPending());
      for (const test of left) if (!this.entryOf(test).status) affected.add(this.entryOf(test));
    }
    for (const entry of affected) this.failTest(entry, error, phase);
    if (!affected.size) fault(error, "teardown", runnable.parent?.root ? "" : runnable.parent?.file);
  }

  // Where a failure has kept other tests from running, the run counts as cut short, and they get another.
  end(runner) {
    this.leave();
    const whole = this.planned.every((entry) => entry.status);
    if (whole || !runner.failures || request.fail_fast) emit("done");
  }
}

// Mocha prints the error of a module that it is told to require, and exits before it loads any test.
let printed;
const { error: print } = console;
function watchedPrint(...args) {
  printed = args.find((arg) => arg instanceof Error) ?? printed;
  return print.apply(this, args);
}
const reportPrinted = (code) => code && printed && fault(printed, "import");
console.error = watchedPrint;
process.on("exit", reportPrinted);

function stopWatchingPrints() {
  if (console.error === watchedPrint) console.error = print;
  process.off("exit", reportPrinted);
}

const { loadFilesAsync, parallelMode, run } = Mocha.prototype;
let loaded = false;
let loadFailures = 0;

// Mocha would stop at the first file that fails to load. If that is a test file, the others still have results.
async function loadEachFile(...args) {
  const { files, suite } = this;
  Object.assign(Mocha.prototype, { loadFilesAsync, parallelMode });
  stopWatchingPrints();
  loaded = true;
  for (const file of files) {
    const before = { tests: [...suite.tests], suites: [...suite.suites] };
    this.files = [file];
    if (isTestFile(file)) listed.add(file);
    try {
      await this.loadFilesAsync(...args);
    } catch (error) {
      Object.assign(suite, before);
      leavesTestsOut = true;
      listed.add(file);
      if (request.list || (isTestFile(file) && !isChosenFile(file))) continue;
      fault(error, "import", isTestFile(file) ? file : "");
      if (!isTestFile(file) || request.fail_fast) process.exit(1);
      loadFailures++;
    }
  }
  this.files = files;
}

// The tests may use mocha themselves, so only the first run is changed.
function runWithReport(done) {
  // Under --parallel, mocha has left the loading to its workers.
  if (loadFilesAsync && !loaded) return this.loadFilesAsync().then(() => this.run(done));
  Mocha.prototype.run = run;
  stopWatchingPrints();
  this.reporter(Report);
  dryRun = Boolean(this.options.dryRun);
  const { filterOnly } = this.suite;
  this.suite.filterOnly = function () {
    beforeOnly = testsBelow(this);
    return filterOnly.call(this);
  };
  return this.run((failures) => {
    done(failures + loadFailures);
    if (leavesTestsOut || (failures && request.fail_fast)) ifStillAlive(() => process.exit());
  });
}

Object.assign(Mocha.prototype, {
  loadFilesAsync: loadFilesAsync && loadEachFile,
  run: runWithReport,
  parallelMode() {
    return this;
  },
});
