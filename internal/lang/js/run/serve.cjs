// The turns of a runner that stays. Each runs tests with modules that are loaded afresh.
// The edited file is on disk, and is the only one that has to be transformed again.
const { createReadStream, readFileSync, statSync, writeSync } = require("node:fs");
const path = require("node:path");

const [TURNS, ANSWERS] = [3, 4];
const stamps = new Map();

// changedFiles returns the mutated files that may differ from what they were in the last turn.
function changedFiles() {
  return JSON.parse(readFileSync(path.join(__dirname, "mutated.json"), "utf8")).filter((file) => {
    const [last, stamp] = [stamps.get(file), statSync(file).mtimeMs];
    stamps.set(file, stamp);
    return stamp !== last;
  });
}

module.exports = async (run) => {
  const home = process.cwd();
  writeSync(ANSWERS, "ready\n");
  for await (const _ of createReadStream(null, { fd: TURNS, highWaterMark: 1 })) {
    process.chdir(home); // the folder may be a new one
    const code = await run(changedFiles());
    process.exitCode = undefined;
    writeSync(ANSWERS, `${code}\n`);
  }
  process.exit(0);
};
