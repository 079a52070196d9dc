// Where a new test goes: in which file, in which group, and after which test.
const path = require("node:path");
const { Names } = require("./names.cjs");
const { commonest, quoted } = require("./style.cjs");
const { calleeOf, holds, inside, keyOf } = require("./syntax.cjs");

const stemOf = (file) => path.posix.basename(file).split(".")[0];
const plain = (text) => text.toLowerCase().replace(/[^a-z0-9]/g, "");
const wordsOf = (text) => text.match(/[\w$]+/g) ?? [];

// usesIn counts the places where some code calls a function, or reads a property, of a name.
function usesIn(node, name) {
  return inside(node).filter((own) => own.callee?.name === name || own.property?.name === name).length;
}

// fileFor returns the test file for a call of a subject. Routes has those of each name in the call.
function fileFor(project, mutant, subject, routes) {
  const folder = path.posix.basename(path.posix.dirname(mutant.file));
  const stem = stemOf(mutant.file) === "index" && !/^(\.|src|lib)$/.test(folder) ? folder : stemOf(mutant.file);
  const reaching = new Set(mutant.tests.map(({ file }) => file));
  const isLikely = (name) => reaching.has(name) || [subject, stem].some((word) => project.text(name)?.includes(word));
  const modules = routes.flat().map((route) => route.path);
  const score = (file) => {
    const imports = file.imports.some((own) => modules.includes(own.path));
    if (!imports || !file.top.entries.length) return 0;
    const uses = usesIn(file.tree, subject);
    const isNamed = (word) => plain(word) !== "" && plain(stemOf(file.name)).includes(plain(word));
    const hasNames = routes.every((own) => new Names(file).known(own));
    const isOwn = plain(stemOf(file.name)) === plain(stem);
    const signs = [
      [7, isOwn],
      [6, uses > 0],
      [4, isNamed(subject)],
      [3, reaching.has(file.name)],
      [3, isNamed(stem) || plain(stem).endsWith(plain(stemOf(file.name)))],
      [3, file.imports.some((own) => own.path === path.join(project.root, mutant.file))],
      [2, file.nodes.some(({ name }) => name === mutant.function.split(".")[0])],
      [1, hasNames],
    ];
    return signs.reduce((sum, [weight, holds]) => sum + weight * holds, 1 + uses / (uses + 10));
  };
  const files = project.testFiles.filter(isLikely).flatMap((name) => project.file(name) ?? []);
  const [best] = files.map((file) => [score(file), file]).sort((a, b) => b[0] - a[0]);
  return best?.[0] > 0 ? best[1] : newFileFor(project, mutant.file, stem);
}

// newFileFor returns a test file for a module, which is named and placed as the nearest one is.
function newFileFor(project, module, stem) {
  const distance = (name) => path.posix.relative(path.posix.dirname(module), name).split("/").length;
  const nearest = [...project.testFiles].sort((a, b) => distance(a) - distance(b));
  const found = nearest.find((name) => project.file(name)?.top.entries.length > 0);
  if (!found) return undefined;
  const model = project.file(found);
  const isBeside = model.imports.some((own) => own.path && path.dirname(own.path) === path.dirname(model.path));
  const ending = path.posix.basename(model.name).slice(stemOf(model.name).length).replace(/^.*(?=\.(test|spec)\.)/, "");
  const dir = path.posix.dirname(isBeside && /test|spec/.test(ending) ? module : model.name);
  const name = path.posix.join(dir, stem + ending);
  if (project.text(name) === undefined) return project.newFile(name, model);
  return project.testFiles.includes(name) ? project.file(name) : undefined;
}

// shapeOf sums up a call by the types of its arguments, and the names of its options.
function shapeOf(call) {
  const typeOf = (node) => (node.type === "Literal" ? typeof node.value : node.type);
  const keysOf = ({ properties }) => properties && `{${properties.map(({ key }) => key && keyOf(key)).sort()}}`;
  return call.arguments.map((node) => keysOf(node) ?? typeOf(node.argument ?? node)).join();
}

// likeness returns the function that counts, in some code, the calls which are like a witness's and end as it does.
function likeness(file, call, throws) {
  const endsSo = (node) => {
    const test = file.tests.findLast(({ statement }) => holds(statement, node));
    return Boolean(test) && /(?<!not\.(to\.)?)\b(toThrow|throw|rejects)/.test(file.source(test.fn)) === throws;
  };
  const isLike = (node) => node.callee && calleeOf(node) === calleeOf(call) && shapeOf(node) === shapeOf(call);
  return (root) => (call ? inside(root).filter((node) => isLike(node) && endsSo(node)).length : 0);
}

// groupFor returns the innermost group that is about a subject, or has the tests which are most like a new one.
function groupFor(group, subject, countLike, hasOptions) {
  const isNamed = ({ title = "" }) => wordsOf(title).includes(subject);
  const isGeneral = ({ title }) => !/^(when|with|without|if|given)\b/i.test(title);
  const using = group.entries.filter((entry) => usesIn(entry, subject) > 0);
  const inner = group.groups.filter(({ statement }) => using.includes(statement));
  const named = isNamed(group) ? [] : group.groups.filter((own) => isNamed(own) && wordsOf(own.title).length <= 5);
  const hasOwn = inner.length < using.length;
  const isLike = (own) => countLike(own.block) > 0 && (hasOptions || isGeneral(own));
  const isOnly = (own) => using.length === 1 && !isNamed(group) && isGeneral(own);
  const others = inner.filter((own) => (isLike(own) && (hasOptions || !hasOwn)) || isOnly(own));
  const [best] = (named.length ? named : others).sort((a, b) => countLike(b.block) - countLike(a.block));
  return best ? groupFor(best, subject, countLike, hasOptions) : group;
}

// placeFor returns where a test of a subject goes: the line, the text before and after it, its indentation,
// the pieces of a new group, and the titles of the groups around it. It returns nothing if no line can go there.
// Call is the witness's own of the subject, if it has one.
function placeFor(names, subject, call, throws) {
  const { file } = names;
  const { gap, indent: step, callback, end, test } = file.style;
  const hasOptions = Boolean(call) && /\{\w/.test(shapeOf(call));
  const group = groupFor(file.top, subject, likeness(file, call, throws), hasOptions);
  const anchor = group.entries.findLast((entry) => usesIn(entry, subject) > 0) ?? group.entries.at(-1);
  const after = anchor ? file.after(anchor) : 0;
  const at = after ?? file.before(anchor);
  if (at === undefined || (!anchor && !file.model)) return undefined;
  const indent = anchor ? file.indentOf(anchor) : "";
  const [lead, trail] = after === undefined ? ["", gap] : [anchor ? gap : "\n", ""];
  const place = { at, lead, trail, indent, group: [], titles: anchor ? file.titlesAround(group.block) : [] };
  const { entries, groups } = file.model?.top ?? group;
  const isNamed = place.titles.some((title) => wordsOf(title).includes(subject));
  if (isNamed || groups.length < entries.length || !groups.length) return place;
  const describe = names.ofRunner(commonest(groups.map(({ callee }) => callee)), test);
  const open = `${lead}${indent}${describe}(${quoted(JSON.stringify(subject), file.style)}, ${callback}{\n`;
  const close = `${indent}})${end}\n${trail}`;
  const pieces = [{ line: at, key: `1 ${subject} 0`, text: open }, { line: at, key: `1 ${subject} 2`, text: close }];
  return { at, lead: "", trail: "", gap, indent: indent + step, group: pieces, titles: [subject] };
}

module.exports = { fileFor, placeFor, wordsOf };
