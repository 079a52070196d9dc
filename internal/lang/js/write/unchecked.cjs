// Makes assertions on values that a test computes and does not check: its variables, and their public parts.
const { NAME_MARK } = require("./calls.cjs");
const { Writer, checkOf, useOf } = require("./library.cjs");
const { Names } = require("./names.cjs");
const { wordsOf } = require("./place.cjs");
const { around, bare, inside, isReference, pathOf } = require("./syntax.cjs");
const { watch } = require("./watch.cjs");

const [TESTS_FOR_MUTANT, VALUES_FOR_TEST] = [3, 12];
// A test that counts its assertions, keeps snapshots or ends by a callback cannot be copied, or take one more.
const UNFIT = /Snapshot|\.(assertions|plan)\(|\bdone\b/;
const CHANGEABLE = /time|date|stamp|elapsed|duration|random|uuid|(^|\.)(id|pid|port)$/i;

// checkedIn returns the paths, such as "cart.total", that a test's assertions read as a whole.
function checkedIn(file, test) {
  const nodes = inside(test.fn.body);
  const assertions = nodes.filter((node) => node.type === "CallExpression" && useOf(file, node));
  const isRead = (node) => isReference(node) && around(node).some((outer) => assertions.includes(outer));
  const widest = (node) => (node.parent.object === node || bare(node.parent) === node ? widest(node.parent) : node);
  const isGiven = ({ parent }) => parent.callee && !assertions.includes(parent) && !/expect\(\)$/.test(pathOf(parent));
  return nodes.filter(isRead).map(widest).filter((node) => !isGiven(node)).map(pathOf);
}

// variablesIn returns the names of those that a test has filled by a call, and does not check as a whole.
function variablesIn(test, checked) {
  const isComputed = ({ id, init }) => id.name && /^(Call|New|Await)Expression$/.test(bare(init)?.type);
  const isMock = ({ init }) => /^(vi|jest|sinon|mock|t\.mock|require)\b/.test(pathOf(bare(init)));
  const declared = test.fn.body.body.flatMap(({ declarations }) => declarations ?? []);
  const names = declared.filter((own) => isComputed(own) && !isMock(own)).map(({ id }) => id.name);
  return names.filter((name) => !checked.includes(name));
}

// siteOf returns a test that could take one more assertion, with the place for that; or nothing.
function siteOf(project, { file: name, line }) {
  const file = project.file(name);
  const test = file?.tests.findLast(({ statement }) => statement.loc.start.line === line);
  const last = test?.fn.body.body?.at?.(-1);
  if (!last || !test.title || last.type === "ReturnStatement" || UNFIT.test(file.source(test.fn))) return undefined;
  const checked = checkedIn(file, test);
  const site = { file, test, last, checked, at: file.after(last), variables: variablesIn(test, checked) };
  const hasRoom = site.at !== undefined && (file.after(test.statement) ?? file.before(test.statement)) !== undefined;
  return hasRoom && site.variables.length > 0 ? { ...site, key: `${name}:${line} `, mutants: [] } : undefined;
}

// relevanceOf says how much a test is about a function that it reaches.
// Most reach a constructor only to set something up.
function relevanceOf({ file, test }, changed) {
  const name = changed.split(".").at(-1);
  if (name === "constructor") return 3 * /\b(init|new|creat|construct|default|start)/i.test(test.title);
  return 1 + wordsOf(file.source(test.statement)).includes(name) + wordsOf(test.title).includes(name);
}

// sitesFor returns the tests to watch for some mutants: for each, those that are most about its function.
function sitesFor(project, mutants) {
  const known = new Map();
  for (const mutant of mutants) {
    const sites = mutant.tests.flatMap((test) => {
      const key = `${test.file}:${test.line}`;
      if (!known.has(key)) known.set(key, siteOf(project, test));
      return known.get(key) ?? [];
    });
    const most = Math.max(1, ...sites.map((site) => relevanceOf(site, mutant.function)));
    const best = [...new Set(sites)].filter((site) => relevanceOf(site, mutant.function) === most);
    for (const site of best.slice(0, TESTS_FOR_MUTANT)) site.mutants.push(mutant);
  }
  return [...known.values()].filter((site) => site?.mutants.length > 0);
}

// probeOf returns the piece that watches a variable, or a path from one.
function probeOf(line, key, path) {
  const call = `(${String(watch).replace(/\/\/.*/g, "").replace(/\s*\n\s*/g, " ")})`;
  return { line, text: `// @ts-ignore\n;${call}(${JSON.stringify(key + path)}, ${path.replaceAll(".", "?.")});\n` };
}

// probesFor returns, by file, the pieces that watch the tests of some mutants.
function probesFor(project, mutants) {
  const probes = {};
  for (const { file, at, variables, key } of sitesFor(project, mutants)) {
    (probes[file.name] ??= []).push(...variables.map((name) => probeOf(at, key, name)));
  }
  return probes;
}

// copyOf returns the piece that repeats a test with one line more, and a place for a title.
function copyOf({ file, test, last }, line) {
  const { statement, name } = test;
  const [start, end] = [file.text.slice(statement.start, name.start), file.text.slice(last.end, statement.end)];
  const text = `;${start}"${NAME_MARK}"${file.text.slice(name.end, last.end)};\n${line}${end};\n`;
  return { line: file.after(statement) ?? file.before(statement), key: "1", text };
}

// draftsOfValues returns one for each plausible value that the probes have seen.
function draftsOfValues(project, mutants, observed) {
  return sitesFor(project, mutants).flatMap((site) => {
    const { file, key, checked } = site;
    const words = new Set(site.mutants.flatMap((mutant) => wordsOf(`${mutant.function} ${mutant.original}`)));
    const overlaps = (path) => checked.some((own) => `${path}.`.startsWith(`${own}.`) || own.startsWith(`${path}.`));
    const isHidden = (path) => site.mutants.some(({ file: name }) => isPrivate(project.text(name) ?? "", path));
    const paths = Object.keys(observed).filter((own) => own.startsWith(key)).map((own) => own.slice(key.length));
    const fit = paths.filter((path) => !overlaps(path) && !CHANGEABLE.test(path) && !isHidden(path));
    const isNear = (path) => wordsOf(path).slice(1).some((word) => words.has(word));
    return fit.sort((a, b) => isNear(b) - isNear(a)).slice(0, VALUES_FOR_TEST).flatMap((path) => {
      const [names, got] = [new Names(file), observed[key + path]];
      const check = checkOf(got, "", file.style);
      const assertion = check && new Writer(names).line({ ...check, actual: path });
      const lacksContext = file.library.context && site.test.fn.params[0]?.name !== file.library.context;
      if (!assertion || names.isStuck || lacksContext) return [];
      const text = `${file.indentOf(site.last)}${assertion}${file.style.end}\n`;
      return {
        shape: "assertion", mutants: site.mutants.map(({ id }) => id), file: file.name, subject: site.test.title,
        call: path, got, key: key + path, probe: [probeOf(site.at, key, path)],
        final: [...names.pieces, { line: site.at, text }], apart: [...names.pieces, copyOf(site, text)],
      };
    });
  });
}

// isPrivate reports whether some source declares a property on a path as private.
function isPrivate(source, path) {
  const declared = source.matchAll(/\b(?:private|protected)\s+(?:readonly\s+|get\s+)?([\w$]+)/g);
  const hidden = Array.from(declared, ([, name]) => name);
  return path.split(".").slice(1).some((name) => hidden.includes(name));
}

module.exports = { draftsOfValues, probesFor };
