// A test file as it is saved: its tests and groups, and the places where lines can go.
const { existsSync, readFileSync, realpathSync } = require("node:fs");
const path = require("node:path");
const { libraryOf } = require("./library.cjs");
const { importsIn } = require("./names.cjs");
const { parse } = require("./parse.cjs");
const { styleOf } = require("./style.cjs");
const { around, inside, isFunction, link, pathOf } = require("./syntax.cjs");

const [TEST, GROUP] = [/^(it|test|specify)(\.concurrent)?$/, /^(test\.)?(describe|suite|context)(\.concurrent)?$/];

// declared returns what a statement such as it("title", () => {}) says, if its callee matches a pattern.
function declared(statement, pattern) {
  const call = statement.expression;
  const fn = call?.arguments?.findLast(isFunction);
  if (!fn || !pattern.test(pathOf(call.callee)) || call.arguments[0] === fn) return undefined;
  const [name] = call.arguments;
  return { statement, fn, name, callee: pathOf(call.callee), title: String(name.value ?? "") };
}

class TestFile {
  // Name is from the repository's root. A file that is not there yet takes its habits from a model.
  constructor(project, name, text, model = undefined) {
    Object.assign(this, { project, name, text, model, path: path.join(project.root, name) });
    this.isTyped = /\.[cm]?tsx?$/.test(name);
    this.tree = parse(name, text);
    this.nodes = link(this.tree);
    this.tests = this.nodes.flatMap((node) => declared(node, TEST) ?? []);
    this.imports = importsIn(this);
    this.top = this.groupOf(this.tree);
    this.style = model?.style ?? styleOf(this);
    this.library = model?.library ?? libraryOf(this);
  }

  source = (node) => this.text.slice(node.start, node.end);
  lineStart = (offset) => this.text.slice(0, offset).lastIndexOf("\n") + 1;
  placeAt = (offset) => this.text.slice(0, offset).split("\n").length - 1;
  indentOf = (node) => /^[ \t]*/.exec(this.text.slice(this.lineStart(node.start), node.start))[0];

  // groupOf returns the statements of a block that declare tests, and the groups among them.
  groupOf(block, own = {}) {
    const declares = (node) => node.callee && /^(it|test|specify|describe|suite|context)\b/.test(pathOf(node.callee));
    const entries = block.body.filter((node) => !/Declaration$/.test(node.type) && inside(node).some(declares));
    const groups = entries.map((entry) => declared(entry, GROUP)).filter((group) => Array.isArray(group?.fn.body.body));
    return { ...own, block, entries, groups: groups.map((group) => this.groupOf(group.fn.body, group)) };
  }

  // titlesAround returns those of the groups that a node is in.
  titlesAround = (node) => around(node).flatMap((outer) => declared(outer, GROUP)?.title ?? []);

  // after returns the place below a node, if the node ends its line. A place is the number of lines above it.
  after(node) {
    const rest = /[ \t,;]*(\/\/.*|\/\*.*?\*\/[ \t]*)?\r?\n/y;
    rest.lastIndex = node.end;
    return rest.test(this.text) ? this.placeAt(rest.lastIndex) : undefined;
  }

  // before returns the place above a node and its comments, if the node starts its line.
  before(node) {
    const start = this.lineStart(node.start);
    if (/[^ \t]/.test(this.text.slice(start, node.start))) return undefined;
    const isAbove = ({ end }) => end <= start && /^[ \t]*\r?\n$/.test(this.text.slice(end, start));
    const comment = this.tree.comments.find(isAbove);
    return (comment && this.before(comment)) ?? this.placeAt(start);
  }
}

class Project {
  files = new Map();

  constructor(root, testFiles) {
    Object.assign(this, { root: realpathSync(root), testFiles });
  }

  // text returns that of a file, or nothing if it is missing or not UTF-8.
  text(name) {
    const bytes = existsSync(path.join(this.root, name)) ? readFileSync(path.join(this.root, name)) : undefined;
    return bytes && Buffer.from(bytes.toString()).equals(bytes) ? bytes.toString() : undefined;
  }

  // file returns a test file, or nothing if it cannot be read.
  file(name) {
    if (!this.files.has(name)) {
      const text = this.text(name);
      try {
        this.files.set(name, text === undefined ? undefined : new TestFile(this, name, text));
      } catch (error) {
        if (!(error instanceof SyntaxError)) throw error;
        this.files.set(name, undefined);
      }
    }
    return this.files.get(name);
  }

  // newFile returns one that is not there yet.
  newFile = (name, model) => new TestFile(this, name, "", model);
}

module.exports = { Project };
