// A test runner for jest: jest-circus itself, with an ear on its events.
const { realpathSync } = require("node:fs");
const { createRequire } = require("node:module");
const { request, emit, namer, framesOf, fail } = require("./events.cjs");

const via = (from, name) => createRequire(from).resolve(name);
const circus = require(["jest-cli", "jest-config", "jest-circus/runner"].reduce(via, realpathSync(request.script)));
const hookPhase = (hook) => (hook.type.startsWith("before") ? "setup" : "teardown");

// While mutants are recorded, the tests' realm needs the probe that this one has.
const probe = process.__plumbline__;

let inside = false;
process.on("exit", () => inside || emit("done"));

function listener(file) {
  const only = request.only?.length ? new Set(request.only) : null;
  const name = namer(file);
  const names = new Map();
  const reported = new Set();
  const titles = (block) => (block.parent ? [...titles(block.parent), block.name] : []);
  const below = (block) => block.children.flatMap((child) => (child.children ? below(child) : [child]));
  const chosen = (test) => !only || only.has(names.get(test));
  const report = (test, error, phase, fallback) => {
    if (chosen(test)) fail(error, { test: names.get(test), phase }, fallback);
    reported.add(test);
  };

  return (event, state) => {
    const { test, hook, error } = event;
    switch (event.name) {
      case "run_start":
        for (const each of below(state.rootDescribeBlock)) {
          names.set(each, name(titles(each)));
          emit("plan", { test: names.get(each) });
          if (!chosen(each)) each.mode = "skip";
        }
        break;
      case "test_start":
      case "test_fn_start":
        if (request.failFast && reported.size && event.name === "test_start") test.mode = "skip";
        if (probe) probe.test = names.get(test);
        if (chosen(test)) {
          const line = framesOf(test.asyncError).find((frame) => frame.file === file)?.line ?? 0;
          emit("start", { test: names.get(test), phase: event.name === "test_start" ? "setup" : "body", file, line });
        }
        break;
      case "hook_failure":
        if (hook.type === "afterAll") fail(error, { file, phase: "teardown" }, hook.asyncError);
        else
          for (const each of test ? [test] : below(event.describeBlock))
            report(each, error, hookPhase(hook), hook.asyncError);
        break;
      case "test_fn_failure":
        report(test, error, "body", test.asyncError);
        break;
      case "test_done":
        if (probe) probe.test = "";
        // Errors that no function threw, such as that of expect.assertions, or a late one.
        if (!reported.has(test))
          for (const late of test.errors) report(test, [late].flat()[0], "body", test.asyncError);
        emit("end", {
          test: names.get(test),
          status: test.errors.length ? "failed" : "passed",
          seconds: (test.duration ?? 0) / 1000,
        });
        break;
      case "test_skip":
      case "test_todo":
        if (chosen(test)) emit("end", { test: names.get(test), status: "skipped" });
        break;
    }
  };
}

module.exports = async (globalConfig, config, environment, runtime, file, ...rest) => {
  const [own, listen] = [environment.handleTestEvent?.bind(environment), listener(file)];
  environment.handleTestEvent = (event, state) => {
    listen(event, state);
    return own?.(event, state);
  };
  if (probe)
    Object.defineProperty(environment.global, "__plumbline__", {
      value: Object.assign(probe, { test: "" }),
      configurable: true,
    });
  inside = true;
  try {
    const result = await (circus.default ?? circus)(globalConfig, config, environment, runtime, file, ...rest);
    if (result.testExecError) fail(result.testExecError, { file, phase: "teardown" });
    else if (!result.testResults.length) fail("the file holds no test", { file, phase: "import" });
    return result;
  } catch (error) {
    fail(error, { file, phase: "import" });
    throw error;
  } finally {
    inside = false;
  }
};
