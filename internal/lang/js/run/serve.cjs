// Keeps vitest or jest warm, and runs one test file in each turn, with modules that are loaded afresh.
// The edited file is on disk, and is the only one that has to be transformed again.
const { createReadStream, readFileSync, realpathSync, statSync, writeSync } = require("node:fs");
const { createRequire } = require("node:module");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const [TURNS, ANSWERS] = [3, 4];
const [runner, hooks, ...args] = process.argv.slice(2);
const { request, emit } = require(path.join(hooks, "events.cjs"));
const read = (name) => JSON.parse(readFileSync(path.join(__dirname, name), "utf8"));
const project = createRequire(realpathSync(request.script));

globalThis.__plumbline_host__ = globalThis; // jest copies globals into the tests' realm

async function startVitest() {
  Object.assign(process.env, { TEST: "true", VITEST: "true", NODE_ENV: process.env.NODE_ENV ?? "test" });
  const { createVitest, parseCLI } = await import(
    pathToFileURL(path.join(path.dirname(realpathSync(request.script)), "dist/node.js"))
  );
  // The tests' temporary folder is emptied before each turn, so vitest's own files go elsewhere.
  const temp = process.env.TMPDIR;
  process.env.TMPDIR = __dirname;
  const vitest = await createVitest("test", { ...parseCLI(["vitest", ...args]).options, watch: false, cache: false });
  process.env.TMPDIR = temp;
  await (vitest.standalone ?? vitest.init).call(vitest);
  const specifications = await vitest.globTestSpecifications();
  const stamps = new Map();
  const own = vitest.config.testNamePattern;
  return {
    files: specifications.map((each) => each.moduleId),
    async run({ file, pattern, fail_fast }) {
      for (const mutated of read("mutated.json")) {
        const stamp = statSync(mutated).mtimeMs;
        if (stamps.get(mutated) !== stamp) vitest.invalidateFile(mutated);
        stamps.set(mutated, stamp);
      }
      vitest.setGlobalTestNamePattern(pattern ? new RegExp(pattern) : (own ?? ""));
      for (const each of vitest.projects) each.config.bail = fail_fast ? 1 : 0;
      vitest.state.filesMap.clear();
      vitest.state.idMap.clear();
      await vitest.runTestSpecifications(specifications.filter((each) => each.moduleId === file));
      return process.exitCode ?? 0;
    },
  };
}

async function startJest() {
  process.env.NODE_ENV ??= "test";
  const cli = createRequire(project.resolve("jest-cli"));
  const { runCLI } = cli("@jest/core");
  // The first is there from jest 30 on.
  const argv = await (project("jest-cli").buildArgv ?? cli("./run.js").buildArgv)(args);
  const listed = [];
  const log = console.log;
  console.log = (text) => listed.push(...JSON.parse(text));
  await runCLI({ ...argv, listTests: true, json: true }, [process.cwd()]).finally(() => (console.log = log));
  return {
    files: listed,
    async run({ file, only, fail_fast }) {
      Object.assign(request, { only, failFast: fail_fast });
      const { results } = await runCLI({ ...argv, _: [file], runTestsByPath: true }, [process.cwd()]);
      emit("done");
      return results.success ? (process.exitCode ?? 0) : 1;
    },
  };
}

async function main() {
  const home = process.cwd();
  const { files, run } = await (runner === "vitest" ? startVitest() : startJest());
  writeSync(ANSWERS, `${JSON.stringify(files)}\n`);
  for await (const _ of createReadStream(null, { fd: TURNS, highWaterMark: 1 })) {
    process.chdir(home); // the folder may be a new one
    const turn = read("turn.json");
    request.aliases = turn.aliases;
    const code = await run(turn);
    process.exitCode = undefined;
    writeSync(ANSWERS, `${code}\n`);
  }
  process.exit(0);
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
