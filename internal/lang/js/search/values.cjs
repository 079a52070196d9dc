// Seeded chance, and the numbers and strings that are worth trying for one change.
const { createHash } = require("node:crypto");
const { around } = require("./syntax.cjs");

const MAX_LENGTH = 1100; // of a string or an array
const SPECIAL = new Map(Object.entries({ isNaN: NaN, isFinite: Infinity })); // for code that asks about them
const CHARACTERS = [..."aAb0 1-_./,:é\n\t%+#?&=\\\"'<"];

// isReal reports whether a value could be a caller's. Some are only an operator's mark on a string.
const isReal = (value) => typeof value !== "string" || !value.endsWith("mutated");

// wordsIn returns text that parts of a regular expression would match.
function wordsIn(pattern) {
  const plain = pattern.replace(/\(\?(<\w+>|<?[:=!])|\{[\d,]*\}/g, "|").replace(/\\[dD]/g, "0").replace(/\\s/g, " ");
  const words = plain.replace(/\\[a-zA-Z]/g, "|").match(/\\.|\w+|[^|()[\]^$*+?]/g) ?? [];
  return words.map((word) => word.replace(/^\\/, ""));
}

// constantsIn returns the numbers and strings that some nodes have, but for those in messages and imports.
function constantsIn(nodes) {
  const isIdle = (node) => around(node).some(({ type, source }) => type === "ThrowStatement" || source);
  return nodes.filter((node) => /^(Literal|TemplateElement|Identifier)$/.test(node.type)).flatMap((node) => {
    if (node.name) return SPECIAL.get(node.name) ?? [];
    if (isIdle(node)) return [];
    return node.regex ? wordsIn(node.regex.pattern) : (node.value?.cooked ?? node.value);
  });
}

class Values {
  // Pools has lists of values, the likeliest to matter first. Fractions says whether the code has a use for them.
  constructor(seed, pools, fractions) {
    this.state = createHash("sha256").update(seed).digest().readInt32LE();
    const distinct = pools.map((pool) => [...new Set(pool)].filter(isReal));
    const ofType = (type) => distinct.map((pool) => pool.filter((own) => typeof own === type));
    this.numbers = [...ofType("number"), [0, 1, 2, 3, -1, 10]].filter((pool) => pool.length);
    this.strings = [...ofType("string"), ["", "a", "b", "ab", "A", " ", "0", "a b"]].filter((pool) => pool.length);
    this.fractions = fractions || this.numbers.flat().some((number) => number % 1);
  }

  // below returns a whole number from 0 to one less than the limit. It is the generator mulberry32.
  below(limit) {
    let mixed = (this.state = (this.state + 0x6d2b79f5) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 15), mixed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * limit);
  }

  oneIn = (count) => this.below(count) === 0;
  pick = (list) => list[this.below(list.length)];
  nudge = () => this.pick(this.fractions ? [0, 0, 0, 1, -1, 0.5, -0.5, 0.4, 0.01] : [0, 0, 1, -1]);

  number(old) {
    const known = this.pick(this.pick(this.numbers));
    const near = [old + 1, old - 1, -old, old * 2, Math.trunc(old / 2), old + known, old - known, old * known];
    const isFresh = old === undefined || this.oneIn(2);
    const made = isFresh ? (this.oneIn(5) ? this.below(120) - 20 : known) + this.nudge() : this.pick(near);
    return Math.abs(made) < 2 ** 53 || Object.is(made, known) ? made + 0 : 0;
  }

  // length returns one that a constant suggests, or a small one.
  length() {
    const wanted = this.number();
    return Number.isInteger(wanted) && wanted >= 0 && wanted <= MAX_LENGTH ? wanted : this.below(4);
  }

  word = () => (this.oneIn(4) ? this.pick(CHARACTERS) : this.pick(this.pick(this.strings)));

  // tail returns the end of a known string from one of its marks on, such as ";q=1". It can make a list longer.
  tail() {
    const known = this.pick(this.pick(this.strings));
    return known.slice(this.pick([...known.matchAll(/[^\w\s]/g)])?.index);
  }

  string(old) {
    if (old === undefined) return this.oneIn(3) ? this.word() + this.word() : this.word();
    const from = this.below(old.length + 1);
    const to = from + this.below(Math.min(old.length - from, 8) + 1);
    const put = (text) => old.slice(0, from) + text + old.slice(to);
    const tokens = old.match(/-?\d+(\.\d+)?|[a-z]+|[^]/gi) ?? [""];
    const swap = (at) => tokens.map((own, n) => (n !== at ? own : /\d/.test(own) ? this.number(+own) : this.word()));
    const made = this.pick([
      () => this.word(),
      () => old + this.word(),
      () => old + this.tail(),
      () => this.word() + old,
      () => old.slice(0, from) + this.word() + old.slice(from),
      () => put(this.word()),
      () => put(""),
      () => tokens.map((own) => (this.oneIn(tokens.length) ? own + own : own)).join(""),
      () => old.replace(/[^\w\s]/g, (mark) => this.pick([mark, mark, `${mark} `, ` ${mark}`])),
      () => put(old.slice(from, to).repeat(2)),
      () => (this.oneIn(2) ? old.slice(0, from) : old.slice(from)),
      () => swap(this.below(tokens.length)).join(""),
      () => (this.oneIn(2) ? old.toUpperCase() : put(old.slice(from, to).toUpperCase())),
      () => old + this.word() + old,
      () => resized(old, this.length()),
    ])();
    return made.length <= MAX_LENGTH ? made : old;
  }
}

// resized cuts a string, or repeats its first character.
const resized = (text, length) => text.slice(0, length).padStart(length, text[0] ?? "a");

module.exports = { MAX_LENGTH, Values, constantsIn, isReal, resized };
