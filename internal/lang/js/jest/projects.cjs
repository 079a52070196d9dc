// The sequencer for jest: the project's own, less the files that are not asked for.
// It sees each file of each project, so it also lists them, and knows which run in several.
const { request, emit, guarded } = require("./events.cjs");
const { isChosenFile, isTestFile } = require("./selection.cjs");

// projects has, by its config, each one's name, and the path of its jest-circus if it uses that.
const projects = new Map();
const shared = new Set(); // the files that run in several projects

const labelOf = (config, file) => (shared.has(file) ? ` [${projects.get(config).name}]` : "");

function choose(tests) {
  const configs = new Map(); // by file
  for (const { path, context } of tests) configs.set(path, [...(configs.get(path) ?? []), context.config]);
  for (const [file, all] of configs) {
    if (all.length > 1) shared.add(file);
    // A runner such as a linter takes the product's own files.
    const inSource = !isTestFile(file) && !all.some((config) => /\bjest-runner[\\/]/.test(config.runner));
    if (request.list) emit("file", { file, inSource });
  }
  return tests.filter(({ path }) => isChosenFile(path));
}

class Sequencer {
  static Own; // the hook sets it

  constructor(options) {
    this.own = new Sequencer.Own(options);
  }

  async sort(tests) {
    return guarded(choose)(await this.own.sort(tests));
  }

  // A file's place in the order would depend on how long it took last time, and on whether it failed.
  cacheResults() {}
}

module.exports = Object.assign(Sequencer, { projects, labelOf });
