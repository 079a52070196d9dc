// Makes drafts of a witness: a row if a table fits, or else a new test.
const { isOutOfOrder } = require("./contract.cjs");
const { Writer, checkOf } = require("./library.cjs");
const { Names, routesOf } = require("./names.cjs");
const { fileFor, placeFor } = require("./place.cjs");
const { rowFor } = require("./rows.cjs");
const { Snippet, wrapped } = require("./style.cjs");
const { subjectOf } = require("./subject.cjs");
const { around, calleeOf, inside, isFunction, isReference } = require("./syntax.cjs");
const { Titles } = require("./titles.cjs");
const { topicOf } = require("./topics.cjs");

const MAX_CALL = 320; // nobody would read a longer one
const MAX_CALLBACK = 40; // a longer one gets a variable
const NAME_MARK = "{{draft}}"; // see interpreted.NameMark
const RAISES = "raises ";
const BUILT_IN = /^(slice|getTime|String|repeat|from|Map|Set|Date|RegExp|URL|URLSearchParams|Uint8Array)$/;

const isAwait = (node) => node.type === "AwaitExpression" && !around(node).some(isFunction);

// callsIn returns the calls of the project's code in a witness, in the order in which they are made.
function callsIn(snippet) {
  const isOwn = (node) => calleeOf(node) && !BUILT_IN.test(calleeOf(node)) && !around(node).some(isFunction);
  return snippet.nodes.filter(isOwn).sort((a, b) => a.end - b.end);
}

// checkFor returns the check of a witness's result, without its actual; or nothing if that is not fit to pin.
// IsVoid says that the witness ends in a call that is not made for its result.
function checkFor({ call, got, mutated }, style, nameFor, isVoid) {
  const fails = mutated.startsWith(RAISES) || mutated === "never ends";
  if (isVoid && got === "undefined" && fails) return { isSafe: true };
  if (!got.startsWith(RAISES)) {
    const isWording = /\.(message|stack)(\.length|\.slice\(.*\))?$/.test(call);
    return isWording || /\bmessage: "[^"]/.test(got) ? undefined : checkOf(got, mutated, style);
  }
  const type = got.slice(RAISES.length);
  const isStandard = type !== "Error" && type.endsWith("Error") && Object.hasOwn(globalThis, type);
  const throws = nameFor(type) ?? (isStandard ? type : "");
  return throws || !mutated.startsWith(RAISES) ? { throws } : undefined;
}

// A Drafter writes one witness in one file.
class Drafter {
  // Routes has those of each name. Variant is a function that may give other text for a node.
  // About is what subjectOf says.
  constructor(file, mutant, snippet, routes, variant, about) {
    Object.assign(this, { file, mutant, snippet, routes, variant, names: new Names(file), style: file.style });
    this.expression = snippet.statements.at(-1).expression;
    this.about = about;
    const isLong = (node) => isFunction(node) && node.end - node.start > MAX_CALLBACK && node.body.operator !== "void";
    const long = snippet.nodes.filter((node) => isLong(node) && !around(node.parent).some(isFunction));
    // In TypeScript, a function out of its place would lack the types of its parameters.
    this.callbacks = new Map(file.isTyped ? [] : long.map((node, n) => [node, `callback${n ? n + 1 : ""}`]));
  }

  nameFor = (name) => (this.routes.has(name) ? this.names.ofProject(name, this.routes.get(name)) : undefined);

  callOf = (subject) => callsIn(this.snippet).findLast((call) => calleeOf(call) === subject);

  print = (root) => this.callbacks.get(root) ?? this.printInFull(root);

  printInFull = (root) =>
    this.snippet.print(root, this.style, (node) => {
      if (node !== root && this.callbacks.has(node)) return this.callbacks.get(node);
      if (isReference(node)) return this.nameFor(node.name);
      const isEmptyList = node.init?.elements?.length === 0 && node.id.name;
      if (this.file.isTyped && isEmptyList && /^calls/.test(node.id.name)) return `${node.id.name}: unknown[] = []`;
      const isSpy = node.body?.operator === "void" && node.params[0]?.argument?.name === "args";
      if (isSpy) return `(...args${this.file.isTyped ? ": unknown[]" : ""}) => ${this.print(node.body.argument)}`;
      return this.variant(node, this.print, this.expression);
    });

  // statementsOf returns those of the test, with no semicolons; or nothing.
  statementsOf(check, room) {
    const { snippet, expression, style } = this;
    const setUp = snippet.statements.slice(0, -1).map((node) => this.print(node).replace(/;$/, ""));
    const writer = new Writer(this.names);
    if (check.throws !== undefined || check.isSafe) {
      const call = failingPart(expression);
      const isAsync = isAwait(call);
      if (inside(isAsync ? call.argument : call).some(isAwait)) return undefined;
      const line = writer.line({ ...check, isAsync, actual: this.print(isAsync ? call.argument : call) });
      return line && [...setUp, line];
    }
    const line = writer.line({ ...check, actual: this.print(expression) });
    const call = inside(expression).find((node) => /^(Call|New|Await)Expression$/.test(node.type));
    if (!line || line.length <= room || !call || this.print(call).length < 24) return line && [...setUp, line];
    const name = /\bresult\b/.test(snippet.text) ? "actual" : "result";
    const actual = this.print(expression).replace(`(${this.print(call)})`, name).replace(this.print(call), name);
    return [...setUp, `${style.variable} ${name} = ${this.print(call)}`, writer.line({ ...check, actual })];
  }

  // changedArgument returns the literal that a witness gives to its one call and then looks at, if it does so.
  changedArgument(own) {
    const [first, second, ...rest] = this.snippet.statements;
    const { id, init } = first.declarations?.[0] ?? {};
    const isGiven = rest.length === 1 && own && inside(second).includes(own) && id?.name === "input";
    return isGiven && callsIn(this.snippet).length === 1 ? init : undefined;
  }

  // titlesOf returns the test's own title and, if it may be shared, what makes that of a shared one.
  titlesOf(titles, check, subject) {
    const calls = callsIn(this.snippet);
    const own = this.callOf(subject);
    const literal = this.changedArgument(own);
    const args = own?.arguments.filter((arg) => !literal || arg.name !== "input") ?? [];
    const input = args.map((arg) => (isFunction(arg) ? "a function" : this.print(arg))).join(", ");
    const params = this.about.params.filter((_, at) => args.includes(own?.arguments[at]));
    const topic = topicOf(args, this.mutant, { ...this.about, params }, this.print, check.throws === "TypeError");
    if (literal) {
      const isKept = this.expression.name === "input" && this.print(literal) === check.value;
      const noun = literal.elements ? "array" : (literal.callee?.name ?? "object");
      const given = args.length ? topic : topicOf([literal], this.mutant, this.about, this.print);
      return titles.ofArgument(input || this.print(literal), given, noun, isKept);
    }
    const isDirect = own && this.snippet.statements.length === 1;
    const isResult = !own || inside(this.expression).includes(own);
    if (!isDirect || !own.arguments.length) {
      const parts = inside(this.expression).filter((node) => node.property?.name && node.parent.callee !== node);
      const { end = 0 } = own ?? parts.find(({ property }) => property.name === subject) ?? {};
      const later = parts.filter((node) => node.end > end).map(({ property }) => property.name);
      const part = later[0] === "length" ? later.slice(0, 2).reverse().join(".") : later[0];
      const seen = part ?? (isResult ? "" : (this.expression.name ?? calleeOf(calls.at(-1))));
      const earlier = calls.filter((call) => call !== own && call.type !== "NewExpression");
      const isFactory = ({ callee, parent }) =>
        parent.type !== "ExpressionStatement" && this.routes.has((callee.object ?? callee).name);
      const alone = !own && !seen && check.value
        ? titles.ofProperty(earlier.map(calleeOf), check)
        : titles.ofSequence(earlier.filter((call) => !isFactory(call)).map(calleeOf), check, seen, isResult);
      const given = calls.flatMap((call) => call.arguments).filter((arg) => !isFunction(arg)).map(this.print);
      return { alone, spare: given.length ? `${alone}, given ${titles.escaped(given.join(", "))}` : alone };
    }
    const isOwn = (node) => node === own || (node?.type === "AwaitExpression" && node.argument === own);
    const { object, property, computed } = this.expression;
    const part = isOwn(object) && !computed ? property.name : undefined;
    return titles.ofCall(input, check, topic, isOwn(this.expression) ? "" : part);
  }

  // row returns the pieces that add the check to a table, or nothing.
  row(check, subject) {
    if (this.snippet.statements.length > 1 || this.callbacks.size || check.isSafe) return undefined;
    const label = this.titlesOf(new Titles(this.file, { titles: [subject] }, subject), check, subject).alone;
    const row = rowFor(this.file, this.expression, check, this.print, label);
    return row && [...this.names.pieces, row];
  }

  // test returns the pieces of a new one in both forms, or nothing.
  test(check, subject) {
    const { file, style, names } = this;
    const place = placeFor(names, subject, this.callOf(subject), check.throws !== undefined);
    const indent = place && place.indent + style.indent;
    const statements = place && this.statementsOf(check, style.width - indent.length - 1);
    if (!statements) return undefined;
    const isAsync = this.snippet.nodes.some(isAwait);
    const callback = `${isAsync ? "async " : ""}${style.callback.replace("()", `(${file.library.context})`)}`;
    const start = `${place.lead}${place.indent}${names.ofRunner(style.test)}(${style.quote}`;
    const opening = (title) => title && `${start}${title}${style.quote}, ${callback}{\n`;
    const close = `${place.indent}})${style.end}\n${place.trail}`;
    const guarded = (line) => (!style.end && /^[([]/.test(line) ? `;${line}` : line);
    const linesOf = (line) => wrapped(guarded(line) + style.end, style.width - indent.length, style);
    const textOf = (list) => list.flatMap(linesOf).map((line) => `${indent}${line}\n`).join("");
    const declaration = ([fn, name]) => `${style.variable} ${name} = ${this.printInFull(fn)}`;
    const setUp = textOf([...this.callbacks].map(declaration));
    const text = textOf(statements);
    const titles = this.titlesOf(new Titles(file, place, subject), check, subject);
    const own = {
      line: place.at, key: `1 ${subject} 1 ${setUp}${text}`, gap: place.gap, setUp, text, close,
      open: opening(titles.alone), spareOpen: opening(titles.spare),
    };
    // Statements that declare one variable can share a test by assigning it again, unless it has a type.
    const declared = statements.filter((line) => line.startsWith(`${style.variable} `));
    const canAssign = !file.isTyped && declared.length === 1 && declared[0] === statements[0];
    if (titles.same && (!declared.length || canAssign)) {
      Object.assign(own, {
        key: `1 ${subject} 1 ${Number(check.throws !== undefined)}${titles.same}${setUp}`,
        topic: titles.topic, sameOpen: opening(titles.same),
      });
      if (canAssign) own.declares = `${style.variable} ${statements[0].split(" ")[1]}`;
    }
    const apart = { line: place.at, key: `1 ${subject} 1`, text: opening(NAME_MARK) + setUp + text + close };
    const others = [...names.pieces, ...place.group];
    return { final: [...others, own], apart: [...others, apart] };
  }

  // drafts returns a row or else a test, if there is either. Apart, a row is the test that makes the same check.
  drafts(subject) {
    const { file, mutant } = this;
    const isVoid = this.expression === this.callOf(subject) && !this.about.hasResult;
    const check = checkFor(mutant.witness, this.style, this.nameFor, isVoid);
    const row = check && this.row(check, subject);
    const test = check && this.test(check, subject);
    if (!test || this.names.isStuck) return [];
    const { call, got, mutated } = mutant.witness;
    const draft = { mutants: [mutant.id], file: file.name, subject, call, got, mutated, ...test };
    return [row ? { ...draft, shape: "row", final: row } : { ...draft, shape: "test" }];
  }
}

// failingPart returns the call in an expression that throws, without what would look at its result.
function failingPart(node) {
  if (node.type === "MemberExpression" && node.property.name === "length") return failingPart(node.object);
  return node.operator === "typeof" ? failingPart(node.argument) : node;
}

const asWritten = () => undefined;

// withChaining suits a compiler for which a part of a result may be missing.
function withChaining(node, print) {
  const isOfResult = (own) => (own.object ? isOfResult(own.object) : /^(Call|Await)Expression$/.test(own.type));
  if (node.type !== "MemberExpression" || !isOfResult(node.object) || around(node).some(isFunction)) return undefined;
  if (node.parent.callee === node && node.object.callee) return undefined;
  if (node.object.callee && /^(error|data|value)$/.test(node.property.name)) return undefined;
  const object = node.object.type === "AwaitExpression" ? `(${print(node.object)})` : print(node.object);
  return `${object}?.${node.computed ? `[${print(node.property)}]` : node.property.name}`;
}

// draftsOfWitness returns alternatives, the best first.
function draftsOfWitness(project, mutant) {
  const { call, imports = {} } = mutant.witness;
  if (call.length > MAX_CALL) return [];
  const snippet = new Snippet(call);
  const routes = new Map(Object.entries(imports).map(([name, text]) => [name, routesOf(project, text)]));
  const changed = mutant.function.split(".").at(-1);
  const isCalled = snippet.nodes.some(({ name }) => name === changed);
  const subject = isCalled ? changed : callsIn(snippet).map(calleeOf).at(-1);
  const file = subject && fileFor(project, mutant, subject, [...routes.values()]);
  if (!file) return [];
  const variants = mutant.is_type_checked ? [asWritten, withChaining] : [asWritten];
  const about = subjectOf(project, mutant.file, subject);
  const own = callsIn(snippet).filter((node) => calleeOf(node) === subject);
  if (about.wantsOrder && own.some((node) => isOutOfOrder(node, file))) return [];
  return variants.flatMap((variant) => new Drafter(file, mutant, snippet, routes, variant, about).drafts(subject));
}

module.exports = { NAME_MARK, draftsOfWitness };
