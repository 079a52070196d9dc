// Looks for witnesses to some changes. search.json has the jobs: see interpreted.Searcher.
//
// It starts no runner. It loads the project's modules by itself, so that both sides of a change can be loaded afresh
// and side by side, and it replays the test files against a stand-in for the runner, to learn the calls they make.
//
//	world, resolve, compile, erase    load the modules, with the probes of trace, behind the guards of outside
//	record, framework                 replay the tests, and keep their calls as terms
//	signature, types, asked, shapes   say which arguments a caller may give
//	inputs, vary, values              make new cases
//	job, change, observe, witness     run them on both sides, and weigh the outcome
//	crash                             keep an ordinary call on which the real code fails
//	exports                           say where a test can import a witness's names from
const { openSync, readFileSync, realpathSync, writeSync } = require("node:fs");
const path = require("node:path");
const { Change } = require("./change.cjs");
const { setRoot } = require("./exports.cjs");
const { Job } = require("./job.cjs");
const { install } = require("./outside.cjs");
const { replay } = require("./record.cjs");
const { compiled, unitOf } = require("./world.cjs");
const request = require("./search.json");

const root = realpathSync(request.root);
const answers = openSync(request.answers, "a");
const [{ stringify }, { exit }] = [JSON, process]; // a test may replace them
const answer = (line) => writeSync(answers, `${stringify(line)}\n`);
const replays = new Map();

async function evidenceFor(job) {
  const sides = job.changes.map(({ file, changed }) => {
    const name = path.join(root, file);
    return [unitOf(name), compiled(name, readFileSync(changed, "utf8"))];
  });
  if (sides.flat().includes(undefined)) return {};
  const tests = [];
  for (const file of job.test_files ?? []) {
    if (!replays.has(file)) replays.set(file, await replay(root, path.join(root, file)));
    if (sides.some(([real]) => replays.get(file).distrusted.has(real.file))) return {};
    tests.push(replays.get(file));
  }
  const evidence = await new Job(sides.map((pair) => new Change(...pair)), tests, request.effort).search();
  for (const [, changed] of sides) changed.release();
  return evidence;
}

async function main() {
  // A call that was stopped may leave these behind.
  for (const event of ["unhandledRejection", "uncaughtException"]) process.on(event, () => {});
  install();
  setRoot(root);
  for (const job of request.jobs) {
    answer({ job: job.id });
    const evidence = await evidenceFor(job).catch((error) => ({ error: String(error?.stack ?? error) }));
    answer({ job: job.id, done: true, ...evidence });
  }
  exit(0);
}

main();
