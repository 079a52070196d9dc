// The hook for node:test. Node loads it by --require into the runner's process, and into that of each test file.
//
// A reporter would not do: it hears of a test too late to say which one has hung or crashed, and cannot choose tests.
// So the hook wraps some methods of the runner's Test class, which are alike from Node 18 on.
//
// A test is one at the top of a file or in a suite. Its subtests are parts of it.
// A file's process also writes two events that only the runner's process reads:
//
//   error   a failure outside any test, which counts if the process fails
//   over    every test that was to run has run
const { createHook } = require("node:async_hooks");
const { readFileSync, statSync, writeSync } = require("node:fs");
const path = require("node:path");
const { isMainThread } = require("node:worker_threads");

// This is "runner" or a test file. A process that a test forks gets the hook too, but no role.
const role = isMainThread && process.env.PLUMBLINE_NODE_TEST;
if (!role) return;
delete process.env.PLUMBLINE_NODE_TEST;

const { request, emit, broken, nameIn, namer, framesOf, here, nodeFailureOf } = require("./events.cjs");
const { isChosen, isChosenFile, isTestFile, shuffle, attribute, ifStillAlive } = require("./selection.cjs");
const { clearTimeout, setImmediate } = globalThis; // a test may replace them

const METHODS = ["createSubtest", "start", "run", "runHook", "postRun", "addReadySubtest", "addPendingSubtest"];
// WHOLE_FILE is the title of the one test that Node takes a file for if it declares none.
const WHOLE_FILE = "(the file)";
// LATE_DECLARATION is how many milliseconds an idle file gets to declare another test.
const LATE_DECLARATION = 5000;

const isSuite = (test) => test.constructor.name === "Suite";
const titlesOf = (test) => (test.parent ? [...titlesOf(test.parent), test.name] : []);
const secondsOf = (test) => (test.startTime ? Math.max(0, Number(test.endTime - test.startTime) / 1e9) : 0);
const causeOf = (error) => (error?.code === "ERR_TEST_FAILURE" ? error.cause : error);

// before and after add an action to a method. It gets the object and the arguments; or the object and the result.
function before(owner, method, action) {
  const own = owner[method];
  owner[method] = function (...args) {
    action(this, ...args);
    return own.apply(this, args);
  };
}

function after(owner, method, action) {
  const own = owner[method];
  owner[method] = function (...args) {
    const result = own.apply(this, args);
    action(this, result);
    return result;
  };
}

// withRoot calls back with the root of the tests and its class's prototype, while the root is still being made.
function withRoot(action) {
  const hook = createHook({
    init(_id, type, _trigger, root) {
      if (type !== "Test") return;
      hook.disable();
      const Test = Object.getPrototypeOf(root);
      if (METHODS.every((method) => Test[method])) {
        if (request.seed) shuffleTests(root, Test);
        return action(root, Test);
      }
      broken(`the test runner of Node ${process.version} is not supported`);
    },
  }).enable();
}

// shuffleTests orders the tests of each suite, and those that wait at the top. The first is made to wait too.
function shuffleTests(root, Test) {
  const nameOf = (test) => titlesOf(test).join(" > ").replace(request.root, "");
  after(Test, "createSubtest", (parent) => isSuite(parent) && shuffle(parent.subtests, nameOf));
  after(root, "addPendingSubtest", () => shuffle(root.pendingSubtests, ({ test }) => nameOf(test)));
  let held = false;
  before(Test, "start", () => {
    if (held) return;
    held = true;
    root.hasConcurrency = () => false;
    setImmediate(() => {
      delete root.hasConcurrency;
      root.processPendingSubtests();
    });
  });
}

// errorsOf returns those that have failed a test or its subtests.
function errorsOf(test) {
  const own = !test.error || test.error.failureType === "subtestsFailed" ? [] : [test.error];
  return [...own, ...test.subtests.filter((part) => !part.passed && !part.isTodo).flatMap(errorsOf)];
}

function phaseOf(error) {
  if (error.failureType !== "hookFailed") return "body";
  return /running before/.test(error.message) ? "setup" : "teardown";
}

// A FileReport follows the tests in one file's process.
class FileReport {
  entries = new Map(); // by test: its name, line and declaration, and how far it has got
  running = new Set();
  sharedHooks = 0; // how many hooks of a suite or the file are running
  ended = 0;
  started = false;
  failed = false;
  leavesTestsOut = false;
  abandoned = false; // a test was cancelled before it could start

  constructor(file) {
    this.file = file;
    this.name = namer(file);
    const prefix = nameIn(file, [""]);
    this.asked = (request.only ?? []).filter((name) => name.startsWith(prefix)).length; // by name
    this.watchStrayErrors();
    withRoot((root, Test) => {
      this.root = root;
      after(Test, "createSubtest", (_, test) => this.declare(test));
      before(Test, "run", (test) => this.entries.has(test) && this.start(test));
      // This is called once a test's result is settled, and before the next test starts.
      before(Test, "addReadySubtest", (_, test) => (isSuite(test) ? this.endSuite(test) : this.end(test)));
      after(root, "addReadySubtest", () => this.leavesTestsOut && this.exitWhenIdle());
      after(root, "postRun", () => this.abandoned || emit("over"));
      this.watchHooks(Test);
    });
  }

  isGroup(test) {
    return test === this.root || (isSuite(test) && this.isGroup(test.parent));
  }

  declare(test) {
    if (isSuite(test) || !this.isGroup(test.parent)) return;
    const declaration = here();
    const line = framesOf(declaration).find((frame) => frame.file === this.file)?.line ?? 0;
    const name = this.name(titlesOf(test));
    this.entries.set(test, { name, line, declaration });
    emit("plan", { test: name });
  }

  isWanted(test) {
    if (isSuite(test)) return !test.subtests.length || test.subtests.some((inner) => this.isWanted(inner));
    return isChosen(this.entries.get(test).name);
  }

  enter(test, phase) {
    const { name, line } = this.entries.get(test);
    emit("start", { test: name, phase, file: this.file, line });
  }

  start(test) {
    if (!this.isWanted(test) || (request.fail_fast && this.failed)) {
      this.entries.get(test).over = true;
      this.leavesTestsOut = true;
      Object.assign(test, { skipped: true, fn() {}, expectedAssertions: undefined });
      return;
    }
    this.started = true;
    this.running.add(test);
    this.attribute();
    this.enter(test, "setup");
    before(test, "runInAsyncScope", () => this.enter(test, "body"));
  }

  // Code that runs while tests overlap could be any one's.
  attribute() {
    const [first] = this.running;
    attribute(this.running.size === 1 && !this.sharedHooks ? this.entries.get(first).name : "");
  }

  end(test) {
    const entry = this.entries.get(test);
    if (!entry || entry.over || test.filtered || !this.isWanted(test)) return;
    entry.over = true;
    const ran = this.running.delete(test);
    this.attribute();
    const counts = !test.skipped && !test.isTodo; // Node does not fail for a todo
    const failures = counts && !test.passed ? this.failuresOf(test, ran) : [];
    if (counts && !ran && !failures.length) {
      this.abandoned = true;
      return;
    }
    if (!ran) this.enter(test, "setup");
    for (const { error, phase } of failures) {
      emit("fail", { ...nodeFailureOf(causeOf(error), entry.declaration), test: entry.name, phase });
    }
    const status = !counts ? "skipped" : test.passed ? "passed" : "failed";
    this.ended++;
    this.failed ||= status === "failed";
    emit("end", { test: entry.name, status, seconds: secondsOf(test), message: test.message ?? "" });
  }

  // A file may await something and then declare more tests, so it gets longer unless all that were asked for have run.
  exitWhenIdle() {
    const finished = (request.fail_fast && this.failed) || (this.asked > 0 && this.ended >= this.asked);
    const exit = () => {
      if (this.sharedHooks || this.root.subtests.some((test) => !test.finished)) return this.exitWhenIdle();
      emit("over");
      const red = this.lastError || this.root.subtests.some((test) => !test.passed && !test.isTodo);
      process.exit(red ? 1 : process.exitCode);
    };
    clearTimeout(this.exitTimer);
    this.exitTimer = ifStillAlive(exit, finished ? undefined : LATE_DECLARATION);
  }

  // A test that a suite has cancelled fails of that suite's error, if it ran or could never have.
  failuresOf(test, ran) {
    const own = errorsOf(test).map((error) => ({ error, phase: phaseOf(error) }));
    if (test.error?.failureType !== "cancelledByParent") return own;
    for (let suite = test.parent; suite !== this.root; suite = suite.parent) {
      const { error } = suite;
      if (error?.failureType === "testCodeFailure") return [{ error, phase: "import" }];
      if (error?.failureType === "hookFailed" && phaseOf(error) === "setup") return [{ error, phase: "setup" }];
      if (error?.failureType === "testTimeoutFailure" && ran) return [{ error, phase: "body" }];
    }
    return ran ? own : [];
  }

  // A suite whose function throws may have left tests undeclared.
  endSuite(suite) {
    if (this.isGroup(suite) && suite.error?.failureType === "testCodeFailure")
      this.error(causeOf(suite.error), "import");
  }

  error(error, phase) {
    if (this.lastError !== error || error === undefined) emit("error", { ...nodeFailureOf(error), phase });
    this.lastError = error;
  }

  // watchHooks leaves out the hooks of tests that are left out, and follows the others.
  watchHooks(Test) {
    const { runHook } = Test;
    const report = this;
    Test.runHook = function (kind, ...rest) {
      const shared = !kind.endsWith("Each") && report.isGroup(this);
      const idle = shared
        ? this !== report.root && !report.isWanted(this)
        : !report.running.size && report.isGroup(this);
      if (idle) return Promise.resolve();
      const [only] = report.running.size === 1 ? report.running : [];
      const ending = kind === "after" ? this === only : kind === "afterEach" && this === only?.parent;
      if (ending) report.enter(only, "teardown");
      const run = () => runHook.call(this, kind, ...rest);
      return shared ? report.runSharedHook(kind, run) : run();
    };
  }

  runSharedHook(kind, run) {
    const count = (step) => {
      this.sharedHooks += step;
      this.attribute();
    };
    count(1);
    const result = run();
    result.then(
      () => count(-1),
      (error) => {
        count(-1);
        if (kind === "after") this.error(causeOf(error), "teardown");
      },
    );
    return result;
  }

  // A listener for these events would keep the process from ending of them.
  watchStrayErrors() {
    const { emit: emitOnProcess } = process;
    const report = this;
    process.emit = function (event, ...args) {
      if (event !== "uncaughtException" && event !== "unhandledRejection")
        return emitOnProcess.call(this, event, ...args);
      let handled = false;
      try {
        return (handled = emitOnProcess.call(this, event, ...args));
      } finally {
        const failsTest = [...report.running].some((test) => errorsOf(test).length);
        if (!handled || (process.exitCode && !failsTest)) report.error(args[0], report.started ? "teardown" : "import");
      }
    };
  }
}

// A RunReport follows the runner's process, in which each file is a test. It has them run one at a time.
class RunReport {
  current = undefined; // the file that is running, with where its events start and what it has printed
  found = false;
  cut = false;

  constructor() {
    withRoot((root, Test) => {
      after(root, "createSubtest", (_, test) => this.declare(root, test));
      before(Test, "run", (test) => test.parent === root && this.start(test));
      before(root, "addReadySubtest", (_, test) => test === this.current?.test && this.end(this.current));
      process.on("exit", (code) => !this.cut && (this.found || !code) && emit("done"));
    });
  }

  declare(root, test) {
    root.concurrency = 1;
    this.found = true;
    if (!request.list) return;
    // Node runs all that lies in a folder named test. A helper there is a test only in that it has to load.
    const file = path.resolve(test.name);
    const checks = () => /node:test|\bassert\b|\b(test|it|describe)\(/.test(readFileSync(file, "utf8"));
    emit("file", { file, inSource: !isTestFile(file) && !checks() });
  }

  start(test) {
    const file = path.resolve(test.name);
    if (request.list || !isChosenFile(file)) {
      test.fn = () => {};
      return;
    }
    const stderr = [];
    this.current = { test, file, stderr, offset: statSync(request.events).size };
    process.env.PLUMBLINE_NODE_TEST = file;
    before(test, "addToReport", (_, { type, data }) => type === "test:stderr" && stderr.push(data.message));
  }

  end({ test, file, stderr, offset }) {
    this.current = undefined;
    const log = readEvents(offset);
    const all = (kind) => log.filter(({ event }) => event === kind);
    const ended = new Set(all("end").map((event) => event.test));
    const isOpen = (event) => isChosen(event.test) && !ended.has(event.test);
    const errors = test.passed ? [] : all("error");
    for (const error of errors) emit("fail", { ...error, event: "fail", file });

    const ending = `${endingOf(test)}\n${stderr.slice(-12).join("")}`.trim();
    const unloaded = errors.length > 0 && !all("start").length;
    if (all("start").some(isOpen) || (all("plan").some(isOpen) && !all("over").length && !unloaded)) {
      // Ending here shows Plumbline which test was running. It starts the runner again for the rest.
      this.cut = true;
      writeSync(1, `${ending}\n`);
      process.exit(test.error?.exitCode || 1);
    }
    if (!test.passed && !errors.length && !all("fail").length) {
      const phase = all("start").length ? "teardown" : "import";
      emit("fail", { kind: test.cancelled ? "hang" : "crash", message: ending, phase, file });
    }
    if (!all("plan").length && !all("over").length) this.reportWholeFile(test, file, errors);
  }

  // A file that fails with no test may only have failed to load, unless it is by an assertion.
  reportWholeFile(test, file, errors) {
    const name = namer(file)([WHOLE_FILE]);
    const assertion = errors.find(({ kind }) => kind === "check");
    if (!test.passed && !assertion) return;
    emit("plan", { test: name });
    if (!isChosen(name)) return;
    emit("start", { test: name, phase: "body", file, line: 0 });
    if (assertion) emit("fail", { ...assertion, event: "fail", test: name, phase: "body" });
    emit("end", { test: name, status: assertion ? "failed" : "passed", seconds: secondsOf(test) });
  }
}

function endingOf({ error }) {
  if (error?.signal) return `the file's process was ended by ${error.signal}`;
  if (error && error.exitCode === undefined) return error.message;
  return `the file's process ended with exit code ${error?.exitCode ?? 0}`;
}

// readEvents returns those from an offset on, less any line that is cut short.
function readEvents(offset) {
  const lines = readFileSync(request.events).subarray(offset).toString().split("\n");
  return lines.flatMap((line) => {
    try {
      return [JSON.parse(line)];
    } catch {
      return [];
    }
  });
}

if (role === "runner") new RunReport();
else new FileReport(role);
