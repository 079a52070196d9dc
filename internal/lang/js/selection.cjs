// Which tests to run, and in which order, for the hooks of runners that are started with the user's own arguments.
const path = require("node:path");
const { request } = require("./events.cjs");

// A run of a mutant or a recording is told more: only, without, fail_fast and edited.
if (request.turn) Object.assign(request, require(request.turn));

const pathsOf = (files) => new Set((files ?? []).map((file) => path.join(request.root, file)));
const [only, without] = [new Set(request.only), new Set(request.without)];
const [files, testFiles] = [pathsOf(request.files), pathsOf(request.testFiles)];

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
const GRACE = request.turn ? 200 : 2000;

// ifStillAlive calls back after a while, unless the process has ended by itself. A run that leaves tests out needs it:
// one of those, or its hook, may be what closes a server that was opened when its file was loaded.
const ifStillAlive = (action, milliseconds = GRACE) => setTimeout(action, milliseconds).unref();

module.exports = { isChosen, isChosenFile, isTestFile, shuffle, attribute, ifStillAlive };
