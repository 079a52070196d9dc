// What the hooks for vitest and jest share: naming tests, and writing events.
const { openSync, writeSync } = require("node:fs");
const path = require("node:path");
const { fileURLToPath } = require("node:url");
const { inspect, stripVTControlCharacters } = require("node:util");
const request = require("./request.json");

const log = openSync(request.events, "a");

function emit(event, fields = {}) {
  writeSync(log, JSON.stringify({ event, ...fields }) + "\n");
}

// namer returns the function that names a file's tests. It numbers those of one name.
function namer(file) {
  const seen = new Map();
  const first = path.relative(request.root, file).split(path.sep).join("/");
  return (titles) => {
    const name = [first, ...titles].join(" > ");
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return seen.get(name) > 1 ? `${name} #${seen.get(name)}` : name;
  };
}

function framesOf(error) {
  if (error?.stacks?.length) return error.stacks.map(({ file, line, method }) => ({ file, line, function: method }));
  const frames = String(error?.stack ?? "").matchAll(/^\s+at (?:async )?(?:(.*?) \()?(.+?):(\d+):\d+\)?$/gm);
  return [...frames].map(([, name, file, line]) => ({
    file: file.startsWith("file:") ? fileURLToPath(file) : file,
    line: Number(line),
    function: name ?? "",
  }));
}

function kindOf(error, message) {
  if (error?.matcherResult || /Assertion/.test(error?.name) || /^(Error: )?(expect[(.]|Snapshot |promise (resolved|rejected) )/.test(message)) return "check";
  if (/timed out in \d+|Exceeded timeout of/.test(message)) return "hang";
  const unresolved = /^ReferenceError|is not a (function|constructor)|Cannot find (module|package)|does not provide an export|does not exist|is not defined on/;
  return unresolved.test(message) ? "missing" : "crash";
}

// fail reports an error. Where it has no stack, that of the fallback stands in.
function fail(error, fields, fallback) {
  const said = typeof error?.message === "string" ? `${error.name ?? "Error"}: ${error.message}` : typeof error === "string" ? error : inspect(error);
  const message = stripVTControlCharacters(said).slice(0, 4000);
  const stack = framesOf(error).length ? framesOf(error) : framesOf(fallback);
  emit("fail", { kind: kindOf(error, message), message, stack, ...fields });
}

module.exports = { request, emit, namer, framesOf, fail };
