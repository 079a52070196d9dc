// A reporter for vitest. It reads the task tree, which is alike from version 1 on.
const { emit, namer, fail } = require("./events.cjs");

// testsOf returns a file's tests in the order that they are written in, each with its name and its groups.
function testsOf(file) {
  const name = namer(file.filepath);
  const walk = (task, groups) =>
    task.tasks ? task.tasks.flatMap((child) => walk(child, [...groups, task])) : [{ task, groups }];
  return walk(file, [])
    .sort((a, b) => (a.task.location?.line ?? 0) - (b.task.location?.line ?? 0))
    .map(({ task, groups }) => ({ task, groups, test: name([...groups.slice(1), task].map((part) => part.name)) }));
}

// A hook that has failed is left in the state "run".
function phaseOf({ hooks = {} }) {
  if (hooks.beforeEach === "run" || hooks.beforeAll === "run") return "setup";
  return hooks.afterEach === "run" || hooks.afterAll === "run" ? "teardown" : "body";
}

function reportTest(file, { task, groups, test }) {
  const result = task.result ?? {};
  const broken = groups.find((group) => group.result?.errors?.length && phaseOf(group.result) === "setup");
  const status = { pass: "passed", fail: "failed" }[result.state] ?? "skipped";
  if (result.state === "run" || (!task.result && task.mode === "run" && !broken)) return false; // its worker died
  emit("start", { test, id: task.id, phase: "body", file: file.filepath, line: task.location?.line ?? 0 });
  if (broken && task.mode !== "todo") {
    for (const error of broken.result.errors) fail(error, { test, phase: "setup" });
    emit("end", { test, status: "failed" });
    return true;
  }
  (result.errors ?? []).forEach((error, i, all) => {
    const early = phaseOf(result) === "teardown" && i < all.length - 1;
    fail(error, { test, phase: early ? "body" : phaseOf(result) });
  });
  emit("end", { test, status, seconds: (result.duration ?? 0) / 1000, message: result.note ?? "" });
  return true;
}

module.exports = class Reporter {
  reported = new Set();
  whole = true;

  onTestRunStart() {
    Object.assign(this, { reported: new Set(), whole: true, finished: false });
  }

  file(file) {
    if (this.reported.has(file.filepath)) return; // another project runs it too; the exit code holds that to account
    this.reported.add(file.filepath);
    const tests = testsOf(file).sort((a, b) => (a.task.result?.startTime ?? 0) - (b.task.result?.startTime ?? 0));
    for (const test of tests) this.whole = reportTest(file, test) && this.whole;
    for (const group of new Set([file, ...tests.flatMap((test) => test.groups)])) {
      const phase = group.result?.errors?.length ? phaseOf(group.result) : "setup";
      if (phase === "setup") continue;
      for (const error of group.result.errors)
        fail(error, { file: file.filepath, phase: phase === "body" ? "import" : phase });
    }
  }

  onTestModuleCollected(module) {
    for (const { test } of testsOf(module.task)) emit("plan", { test });
  }

  onTestModuleEnd(module) {
    this.file(module.task);
  }

  onTestRunEnd(modules, errors) {
    this.onFinished(
      modules.map((module) => module.task),
      errors,
    );
  }

  onFinished(files = [], errors = []) {
    if (this.finished) return;
    this.finished = true;
    for (const file of files) this.file(file);
    if (!this.whole) return;
    for (const error of errors) fail(error, { file: error.VITEST_TEST_PATH ?? "", phase: "teardown" });
    emit("done");
  }
};
