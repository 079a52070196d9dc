// Writes assertions as a test file does: with the expect of vitest and jest, with chai's, or with an assert.
//
// An assertion is made of a check, which has the source text of what is checked as actual, and one of these:
//
//	{ value, isDeep, isExact }    isExact says that a property which is undefined counts
//	{ value, digits }             a number, to so many places
//	{ throws, isAsync }           the error's class, or "" for any
//	{ isSafe }                    it does not throw
const { isModule } = require("./names.cjs");
const { commonest, valueIn } = require("./style.cjs");
const { pathOf } = require("./syntax.cjs");

const ASSERTS = /^(strictEqual|deepStrictEqual|equal|deepEqual|ok|throws|rejects|isTrue|isFalse)$/;
const ASSERT_MODULE = /^(node:)?assert(\/strict)?$/;

// useOf returns the kind of assertion that a call is, its head and its matcher; or nothing.
function useOf(file, call) {
  const name = pathOf(call.callee);
  const [, head, matcher] = /^((?:\w+\.)?expect)\(\)\.(.*)$/.exec(name) ?? [];
  if (head) return { kind: /^(to|not\.to)\./.test(matcher) ? "chai" : "expect", head, matcher };
  if (name.includes(".should.")) return { kind: "should", head: "", matcher: name.split(".should.")[1] };
  const [, owner = "", last] = /^(?:(.*)\.)?(.*)$/.exec(name);
  const imported = file.imports.find(({ local }) => local === (owner || last));
  const isAssert = ASSERT_MODULE.test(imported?.source) || /^(\w+\.)?assert$/.test(owner || last);
  if (!isAssert) return undefined;
  return owner || ASSERTS.test(last) ? { kind: "assert", head: owner, matcher: last } : { kind: "assert", head: last };
}

const isMatcherCall = (node) => node.type === "CallExpression";

function libraryOf(file) {
  const uses = file.nodes.filter(isMatcherCall).flatMap((call) => useOf(file, call) ?? []);
  const main = commonest(uses.map(({ kind, head }) => `${kind} ${head}`));
  const own = uses.filter(({ kind, head }) => `${kind} ${head}` === main);
  const isExpect = file.nodes.some(({ name }) => name === "expect");
  const { kind, head } = own[0] ?? (isExpect ? { kind: isChai(file) ? "chai" : "expect", head: "expect" } : {});
  const matchers = own.map(({ matcher }) => matcher);
  const imported = file.imports.find(({ local }) => local === (head || matchers[0]));
  const isStrict = imported?.key === "strict" || Boolean(imported?.source.endsWith("/strict"));
  // Context is the parameter of a test that has the assertions, as in t.assert.
  const root = head?.split(".")[0];
  const context = file.tests.some(({ fn }) => root && fn.params[0]?.name === root) ? root : "";
  const isOfNode = ASSERT_MODULE.test(imported?.source) || Boolean(context) || !kind;
  return { kind, head, matchers, isStrict, context, isOfNode };
}

const isChai = (file) => file.imports.some(({ source }) => source === "chai");

// A Writer writes the assertions of one draft.
class Writer {
  constructor(names) {
    Object.assign(this, { names, file: names.file, ...names.file.library });
  }

  // usual returns the one of some matchers that the file uses most, or else the first.
  usual = (...options) => commonest(this.matchers.filter((matcher) => options.includes(matcher))) ?? options[0];

  thunk({ actual }) {
    const { callback, end } = this.file.style;
    if (callback.startsWith("function")) return `${callback}{ ${actual}${end} }`;
    return `() => ${actual}`;
  }

  // line returns an assertion with no semicolon, or nothing if the library has none for the check.
  line(check) {
    if (this.head && !this.context) this.names.ofRunner(this.head);
    if (this.kind === "expect") return this.withExpect(check);
    return this.kind === "chai" || this.kind === "should" ? this.withChai(check) : this.withAssert(check);
  }

  withExpect(check) {
    const { actual, value, digits, throws, isAsync, isDeep, isExact } = check;
    const start = `${this.head}(${actual})`;
    const toThrow = `${this.usual("toThrow", "toThrowError")}(${throws})`;
    if (check.isSafe) return `${this.head}(${this.thunk(check)}).not.${this.usual("toThrow", "toThrowError")}()`;
    if (isAsync) return `await ${start}.rejects.${toThrow}`;
    if (throws !== undefined) return `${this.head}(${this.thunk(check)}).${toThrow}`;
    if (digits !== undefined) return `${start}.toBeCloseTo(${value}${digits === 2 ? "" : `, ${digits}`})`;
    if (isDeep) return `${start}.${isExact ? "toStrictEqual" : this.usual("toEqual", "toStrictEqual")}(${value})`;
    const special = { undefined: "toBeUndefined", null: "toBeNull", NaN: "toBeNaN" }[value];
    if (special) return `${start}.${special}()`;
    if (actual.endsWith(".length")) return `${this.head}(${actual.replace(/\??\.length$/, "")}).toHaveLength(${value})`;
    return `${start}.${this.matchers.includes("toBe") ? "toBe" : this.usual("toBe", "toEqual")}(${value})`;
  }

  withChai(check) {
    const { actual, value, digits, throws, isAsync, isDeep } = check;
    const isShould = this.kind === "should";
    const start = (text) => (isShould ? `${text}.should.` : `${this.head}(${text}).to.`);
    const usual = (...options) => this.usual(...options).replace(/^to\./, "");
    const isOfExpectJs = this.file.imports.some(({ source }) => source === "expect.js");
    const deepEqual = isOfExpectJs ? "eql" : usual("to.deep.equal", "to.eql", "deep.equal", "eql");
    const hasNoShould = /^(null|undefined)$/.test(value) || /^(await|typeof) /.test(actual);
    if (isAsync || (isShould && hasNoShould)) return undefined;
    const thunk = isShould ? `(${this.thunk(check)})` : this.thunk(check);
    if (check.isSafe) return `${start(thunk)}not.${isOfExpectJs ? "throwError" : "throw"}()`;
    if (throws !== undefined) return start(thunk) + (isOfExpectJs ? "throwError()" : `throw(${throws})`);
    if (digits !== undefined) return `${start(actual)}be.closeTo(${value}, ${toleranceOf(digits)})`;
    return `${start(actual)}${isDeep || value === "NaN" ? deepEqual : usual("to.equal", "to.be", "to.eq")}(${value})`;
  }

  withAssert(check) {
    const { actual, value, digits, throws, isAsync, isDeep } = check;
    const call = (name, ...args) => `${this.assertion(name)}(${args.filter(Boolean).join(", ")})`;
    if (check.isSafe) return call("doesNotThrow", this.thunk(check));
    if (isAsync) return this.isOfNode ? `await ${call("rejects", actual, throws)}` : undefined;
    if (throws !== undefined) return call("throws", this.thunk(check), throws);
    if (digits !== undefined) {
      const difference = `${actual} ${value.startsWith("-") ? `+ ${value.slice(1)}` : `- ${value}`}`;
      return call("ok", `Math.abs(${difference}) < ${toleranceOf(digits)}`);
    }
    if (!isDeep) return call(this.isStrict ? this.usual("equal", "strictEqual") : "strictEqual", actual, value);
    if (!this.isOfNode) return call("deepEqual", actual, value);
    const deep = this.isStrict ? ["deepEqual", "deepStrictEqual"] : ["deepStrictEqual", "deepEqual"];
    return call(this.usual(...deep), actual, value);
  }

  // assertion returns the name of one of assert's functions.
  assertion(name) {
    if (this.head) return `${this.head}.${name}`;
    if (this.kind) return this.names.ofRunner(name, this.matchers[0]);
    const known = this.file.imports.find(({ source }) => ASSERT_MODULE.test(source));
    return `${known?.local ?? this.names.add("node:assert", isModule(this.file) ? "default" : "*", "assert")}.${name}`;
  }
}

const toleranceOf = (digits) => (0.5 / 10 ** digits).toFixed(digits + 1);

// A number with so many digits comes of rounding, or of a division that has no end.
const LONG_FRACTION = /\d\.\d{9,}/;

// checkOf returns the check that tells a value from another, which may not be known; or nothing if none is fit to pin.
function checkOf(got, other, style) {
  const unsigned = (text) => text.replace(/-0\b(?!\.)/g, "0");
  if (unsigned(got) !== got || got === unsigned(other)) return undefined;
  if (!LONG_FRACTION.test(got.replace(/"(\\.|[^"\\])*"/g, ""))) {
    const isDeep = /^([[{]|new |Buffer\.|Array\.)/.test(got);
    return { value: valueIn(got, style), isDeep, isExact: /\bundefined\b/.test(got + other) };
  }
  const rounded = (digits) => Number(Number(got).toFixed(digits));
  const tells = (digits) => rounded(digits) !== 0 && !(Math.abs(rounded(digits) - Number(other)) <= 1 / 10 ** digits);
  const digits = Math.abs(Number(got)) < 1e9 ? [2, 3, 4, 5, 6, 7, 8].find(tells) : undefined;
  return digits && { value: String(rounded(digits)), digits };
}

module.exports = { Writer, checkOf, libraryOf, useOf };
