// What the runners' hooks share: naming tests, and writing events.
const { openSync, writeSync } = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { inspect, stripVTControlCharacters } = require("node:util");
const request = require("./request.json");

const log = openSync(request.events, "a");
const [{ stringify }, { exit }] = [JSON, process]; // a test may replace them

const positions = new Map(); // by the names of tests

function emit(event, fields = {}) {
  const position = event === "plan" ? positions.get(fields.test) : undefined;
  writeSync(log, stringify({ event, position, ...fields }) + "\n");
}

const nameIn = (file, titles) => [path.relative(request.root, file).split(path.sep).join("/"), ...titles].join(" > ");

// commandLabel ends the names in a file that an earlier command of the test script runs too.
const commandLabel = (file) => request.labels?.[nameIn(file, [])] ?? "";

// namer returns the function that names a file's tests, in the order of their declaration.
// It numbers those of one name, and gives a test its alias if it has one.
// A file that runs in several projects has a namer for each, and the project's label ends its names.
function namer(file, projectLabel = "") {
  const label = projectLabel + commandLabel(file);
  const seen = new Map();
  let count = 0;
  return (titles) => {
    const [title, position] = [nameIn(file, titles) + label, `${nameIn(file, [])}${label}#${++count}`];
    seen.set(title, (seen.get(title) ?? 0) + 1);
    const name = request.aliases?.[position] ?? (seen.get(title) > 1 ? `${title} #${seen.get(title)}` : title);
    positions.set(name, position);
    return name;
  };
}

const pathOf = (file) => (file.startsWith("file:") ? fileURLToPath(file) : file);

function framesOf(error) {
  if (error?.stacks?.length) return error.stacks.map(({ file, line, method }) => ({ file, line, function: method }));
  const frames = String(error?.stack ?? "").matchAll(/^\s+at (?:async )?(?:(.*?) \()?(.+?):(\d+):\d+\)?$/gm);
  return [...frames].map(([, name, file, line]) => ({ file: pathOf(file), line: Number(line), function: name ?? "" }));
}

// here returns an error that holds the whole stack of its caller.
function here() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = Infinity;
  const error = new Error();
  Error.stackTraceLimit = limit;
  return error;
}

const CHECK = /^(Error: )?(expect[(.]|Snapshot |promise (resolved|rejected) |plan expected \d)/;
const HANG = /timed out (in|after) \d+|Exceeded timeout of|Timeout of \d+ms exceeded|resolution is still pending/;
const MISSING = new RegExp(
  "^ReferenceError|is not a (function|constructor)|Cannot find (module|package)|does not provide an export" +
    "|does not exist|is not defined on",
);

function kindOf(error, message) {
  if (error?.matcherResult || /Assertion|AssertError/.test(error?.name) || CHECK.test(message)) return "check";
  if (HANG.test(message)) return "hang";
  return MISSING.test(message) ? "missing" : "crash";
}

function messageOf(error) {
  if (typeof error?.message === "string") return `${error.name ?? "Error"}: ${error.message}`;
  return typeof error === "string" ? error : inspect(error);
}

// failureOf describes an error. Where it has no stack, that of the fallback stands in.
function failureOf(error, fallback) {
  const message = stripVTControlCharacters(messageOf(error)).slice(0, 4000);
  const stack = framesOf(error).length ? framesOf(error) : framesOf(fallback);
  return { kind: kindOf(error, message), message, stack };
}

function fail(error, fields, fallback) {
  emit("fail", { ...failureOf(error, fallback), ...fields });
}

// nodeFailureOf is failureOf where Node itself loads the modules. Its message for a syntax error names no file.
// The head of the stack does for CommonJS. For an ES module nothing does, but in a mutant's run it is the edited one.
function nodeFailureOf(error, fallback) {
  const failure = failureOf(error, fallback);
  const [head, top] = [/^(.+):(\d+)\n/.exec(error?.stack), /^\s+at .*/m.exec(error?.stack)?.[0] ?? ""];
  if (error?.name !== "SyntaxError" || !/node:internal\/(modules|vm)/.test(top)) return failure;
  if (head) failure.stack.unshift({ file: pathOf(head[1]), line: Number(head[2]), function: "" });
  const file = head ? pathOf(head[1]) : request.edited;
  if (file && failure.kind === "crash") failure.message += `, in ${file}`;
  return failure;
}

// broken ends a run for a fault of the hook itself, which says nothing of the tests.
function broken(error) {
  emit("broken", { message: error?.stack ?? String(error) });
  exit(1);
}

// guarded wraps a function that runs only the hook's own code.
function guarded(action) {
  return function (...args) {
    try {
      const result = action.apply(this, args);
      return result instanceof Promise ? result.catch(broken) : result;
    } catch (error) {
      return broken(error);
    }
  };
}

module.exports = { request, emit, broken, guarded, nameIn, commandLabel, namer, framesOf, here, fail, nodeFailureOf };
