// ts-jest checks a file's types only when it compiles that file, and jest keeps what has been compiled. So a mutant
// that breaks the types of an importer would pass, though a new jest fails. This asks ts-jest's compiler about those.
const { readFileSync } = require("node:fs");
const path = require("node:path");
const { request } = require("./events.cjs");

const compilers = new Map(); // those that check types, each with the importers of each file once they are needed
const watched = new Set();
const read = (file) => readFileSync(file, "utf8");

// watch takes the module of ts-jest's compiler.
function watch({ TsCompiler }) {
  const create = TsCompiler?.prototype._createLanguageService;
  if (!create || watched.has(TsCompiler)) return;
  watched.add(TsCompiler);
  TsCompiler.prototype._createLanguageService = function (...args) {
    compilers.set(this, undefined);
    return create.apply(this, args);
  };
}

// refresh gives the compilers the files that have changed. They would see one only when jest has them compile it.
function refresh(files) {
  for (const compiler of compilers.keys())
    for (const file of files) if (compiler._isFileInCache(file)) compiler._updateMemoryCache(read(file), file);
}

// importersIn follows the imports of the test files.
function importersIn(compiler) {
  const tests = request.testFiles.map((file) => path.join(request.root, file));
  const importers = new Map(tests.filter((file) => compiler.configSet.isTestFile(file)).map((file) => [file, []]));
  for (const file of importers.keys()) {
    for (const imported of compiler._getImportedModulePaths(read(file), file).map((name) => path.normalize(name))) {
      if (!importers.has(imported)) importers.set(imported, []);
      importers.get(imported).push(file);
    }
  }
  return importers;
}

function errorIn(compiler, file) {
  if (!compiler._isFileInCache(file)) compiler._updateMemoryCache(read(file), file);
  const diagnostics = compiler._languageService.getSemanticDiagnostics(file);
  try {
    compiler.configSet.raiseDiagnostics(diagnostics, file);
  } catch (error) {
    return error;
  }
}

// check returns an error that the edit of a file causes, if there is one.
function check(edited) {
  for (const compiler of compilers.keys()) {
    const importers = compilers.get(compiler) ?? importersIn(compiler);
    compilers.set(compiler, importers);
    const affected = new Set(importers.has(edited) ? [edited] : []);
    for (const file of affected) for (const importer of importers.get(file)) affected.add(importer);
    const typed = [...affected].filter((file) => /\.[cm]?tsx?$/.test(file));
    const errors = typed.map((file) => [file, errorIn(compiler, file)]);
    if (!errors.some(([, error]) => error)) continue;
    // A file that jest never loads, such as one of types alone, may have had errors all along.
    compiler._updateMemoryCache(read(path.join(request.origin, path.relative(request.root, edited))), edited);
    const caused = errors.find(([file, error]) => error && !errorIn(compiler, file));
    compiler._updateMemoryCache(read(edited), edited);
    if (caused) return caused[1];
  }
}

module.exports = { watch, refresh, check };
