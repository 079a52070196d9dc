// Which tests to run, and in which order. The runners are started with the user's own arguments, so the hooks choose.
const { readFileSync } = require("node:fs");
const path = require("node:path");
const { request } = require("./events.cjs");

const pathsOf = (files) => new Set((files ?? []).map((file) => path.resolve(request.root, file)));
const testFiles = pathsOf(request.testFiles);
let only, without, files;

// choose takes in what a run of a mutant or a recording is told besides: file, only, without, fail_fast and edited.
function choose(turn) {
  Object.assign(request, turn);
  [only, without] = [new Set(request.only), new Set(request.without)];
  files = pathsOf(request.file ? [request.file] : request.files);
}

const readTurn = () => JSON.parse(readFileSync(path.join(request.programs, "turn.json"), "utf8"));
choose(request.programs && !request.warm ? readTurn() : {});

// serve keeps a runner warm. It calls back for each turn with the files that have changed, and wants an exit code.
function serve(run) {
  return require(path.join(request.programs, "serve.cjs"))((changed) => {
    choose(readTurn());
    return run(changed);
  });
}

// preloaded is for a hook that node has loaded ahead of the runner. The processes that tests fork are not to load it.
function preloaded() {
  process.execArgv = process.execArgv.filter((flag) => !flag.includes(__dirname));
  if (request.warm) globalThis.__plumbline_host__ = globalThis; // jest copies globals into the tests' realm
}

const isChosen = (name) => (!only.size || only.has(name)) && !without.has(name);
const isChosenFile = (file) => !files.size || files.has(file);
const isTestFile = (file) => testFiles.has(file) || files.has(file);

const ranks = new Map();

function rankOf(name) {
  if (!ranks.has(name)) {
    ranks.set(name, require("node:crypto").createHash("sha256").update(`${request.seed} ${name}`).digest("hex"));
  }
  return ranks.get(name);
}

// shuffle sorts a list in place if the run has a seed. An item's rank depends on its name alone,
// so leaving some out keeps the order of the others.
function shuffle(list, nameOf) {
  if (!request.seed) return;
  list.sort((a, b) => {
    const [first, second] = [rankOf(nameOf(a)), rankOf(nameOf(b))];
    return Number(first > second) - Number(first < second);
  });
}

// attribute tells a recording which test is running. With "" it is code that several tests may depend on.
function attribute(name) {
  if (process.__plumbline__) process.__plumbline__.test = name;
}

const { setTimeout } = globalThis; // a test may replace it

// GRACE is how many milliseconds a late error has to show itself. A mutant gets few, since a survivor runs all tests.
const GRACE = request.programs ? 200 : 2000;

// ifStillAlive calls back after a while, unless the process has ended by itself. A run that leaves tests out needs it:
// one of those, or its hook, may be what closes a server that was opened when its file was loaded.
const ifStillAlive = (action, milliseconds = GRACE) => setTimeout(action, milliseconds).unref();

module.exports = { isChosen, isChosenFile, isTestFile, shuffle, attribute, ifStillAlive, serve, preloaded };
