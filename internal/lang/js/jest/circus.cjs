// A test runner for jest: jest-circus itself, with an ear on its events.
const { request, emit, guarded, namer, framesOf, fail } = require("./events.cjs");
const { isChosen, attribute } = require("./selection.cjs");
const { projects, labelOf } = require("./projects.cjs");

const hookPhase = (hook) => (hook.type.startsWith("before") ? "setup" : "teardown");
const titlesOf = (item) => (item.parent ? [...titlesOf(item.parent), item.name] : []);
const testsBelow = (block) => block.children.flatMap((child) => (child.children ? testsBelow(child) : [child]));

// A Listener follows one file in one project. Each of its methods that is named like an event of circus takes that.
class Listener {
  names = new Map(); // of the chosen tests
  explained = new Set(); // the tests whose present attempt has a failure that was reported
  passed = new Set();
  failed = false; // for good
  leavesTestsOut = false;

  constructor(file, label, global) {
    Object.assign(this, { file, name: namer(file, label), global });
  }

  run_start(_, state) {
    const tests = testsBelow(state.rootDescribeBlock);
    for (const test of tests) {
      const name = this.name(titlesOf(test));
      emit("plan", { test: name });
      if (isChosen(name)) this.names.set(test, name);
      else this.leaveOut(test);
    }
    // Jest 29 starts these all at once, long before it says so.
    this.overlap = [...this.names.keys()].some((test) => test.concurrent);
    const retried = (block) => block && (state.describeRetryOptions?.get(block) || retried(block.parent));
    this.retries = this.global[Symbol.for("RETRY_TIMES")] > 0 || tests.some((test) => retried(test.parent));
  }

  leaveOut(test) {
    test.mode = "skip";
    this.leavesTestsOut = true;
  }

  enter(test, phase) {
    if (!this.names.has(test)) return;
    attribute(this.overlap ? "" : this.names.get(test));
    const line = framesOf(test.asyncError).find((frame) => frame.file === this.file)?.line ?? 0;
    emit("start", { test: this.names.get(test), phase, file: this.file, line });
  }

  fail(test, error, phase, fallback) {
    if (this.names.has(test)) fail(error, { test: this.names.get(test), phase }, fallback);
    this.explained.add(test);
  }

  test_start({ test }) {
    if (request.fail_fast && this.failed) this.leaveOut(test);
    this.enter(test, "setup");
  }

  test_fn_start({ test }) {
    this.enter(test, "body");
  }

  hook_failure({ test, hook, error, describeBlock }) {
    if (hook.type === "afterAll") return fail(error, { file: this.file, phase: "teardown" }, hook.asyncError);
    for (const each of test ? [test] : testsBelow(describeBlock))
      if (each.mode !== "skip") this.fail(each, error, hookPhase(hook), hook.asyncError);
  }

  test_fn_failure({ test, error }) {
    this.fail(test, error, "body", test.asyncError);
  }

  // test_done ends one attempt.
  test_done({ test }) {
    attribute("");
    // Errors that no function threw, such as that of expect.assertions, or a late one.
    if (!this.explained.has(test))
      for (const late of test.errors) this.fail(test, [late].flat()[0], "body", test.asyncError);
    this.explained.delete(test);
    const status = test.errors.length ? "failed" : "passed";
    if (status === "passed") this.passed.add(test);
    else this.passed.delete(test);
    this.failed ||= status === "failed" && !this.retries;
    emit("end", { test: this.names.get(test), status, seconds: (test.duration ?? 0) / 1000 });
  }

  test_skip({ test }) {
    attribute("");
    if (this.names.has(test)) emit("end", { test: this.names.get(test), status: "skipped" });
  }

  test_todo(event) {
    this.test_skip(event);
  }

  // A test can get an error when it is over.
  run_finish() {
    for (const test of [...this.passed]) if (test.errors.length) this.test_done({ test });
  }
}

module.exports = async (globalConfig, config, environment, runtime, file, ...rest) => {
  const listener = new Listener(file, labelOf(config, file), environment.global);
  const listen = guarded((event, state) => listener[event.name]?.(event, state));
  // The project's own environment goes first, since it may skip a test or change its errors.
  const own = environment.handleTestEvent?.bind(environment);
  environment.handleTestEvent = (event, state) => {
    const pending = own?.(event, state);
    return pending?.then ? pending.then(() => listen(event, state)) : listen(event, state);
  };
  // While mutants are recorded, the tests' realm needs the probe that this one has.
  attribute("");
  const value = process.__plumbline__;
  if (value) Object.defineProperty(environment.global, "__plumbline__", { value, configurable: true });
  const circus = require(projects.get(config).circus);
  const result = await (circus.default ?? circus)(globalConfig, config, environment, runtime, file, ...rest);
  // The snapshots of the tests that were left out are not obsolete.
  if (listener.leavesTestsOut) Object.assign(result.snapshot, { unchecked: 0, uncheckedKeys: [] });
  return result;
};
