// Turns vitest's tree of tasks into events. The tree is alike in all versions.
const { emit, namer, fail } = require("./events.cjs");

// testsOf returns a file's tests in the order of their declaration, each with its name and its groups.
function testsOf(file, label) {
  const name = namer(file.filepath, label);
  const walk = (task, groups) =>
    task.tasks ? task.tasks.flatMap((child) => walk(child, [...groups, task])) : [{ task, groups }];
  const titlesOf = (task, groups) => [...groups.slice(1), task].map((part) => part.name);
  return walk(file, []).map(({ task, groups }) => ({ task, groups, test: name(titlesOf(task, groups)) }));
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
  // A recording goes by the id of the test that started last. Code that runs while tests overlap could be any one's.
  const id = [...groups, task].some((part) => part.concurrent) ? "" : task.id;
  emit("start", { test, id, phase: "body", file: file.filepath, line: task.location?.line ?? 0 });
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

function planFile(file, label) {
  for (const { test } of testsOf(file, label)) emit("plan", { test });
}

// reportFile returns whether each test has a result.
function reportFile(file, label) {
  const tests = testsOf(file, label).sort((a, b) => (a.task.result?.startTime ?? 0) - (b.task.result?.startTime ?? 0));
  const whole = tests.map((test) => reportTest(file, test)).every(Boolean);
  const ran = tests.some(({ task }) => task.result?.startTime);
  const groupsOf = (task) => (task.tasks ? [task, ...task.tasks.flatMap(groupsOf)] : []);
  for (const { result } of groupsOf(file)) {
    if (!result?.errors?.length || phaseOf(result) === "setup") continue;
    const phase = ran || phaseOf(result) === "teardown" ? "teardown" : "import";
    for (const error of result.errors) fail(error, { file: file.filepath, phase });
  }
  return whole;
}

module.exports = { planFile, reportFile };
