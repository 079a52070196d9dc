// Words for what a test shows.
const { wordsOf } = require("./place.cjs");
const { keyOf } = require("./syntax.cjs");

const MAX_TITLE = 64;

function kindOfString(text) {
  if (text === "") return "an empty string";
  if (!text.trim()) return "a blank string";
  if (text !== text.trim()) return "surrounding whitespace";
  return /[^\0-~]/.test(text) ? "non-ASCII text" : undefined;
}

function kindOfNumber(number) {
  return number === 0 ? "zero" : number % 1 ? "a fraction" : undefined;
}

// kindOf names what is special about an argument, if anything is.
function kindOf(node) {
  if (typeof node.value === "string") return kindOfString(node.value);
  if (typeof node.value === "number") return kindOfNumber(node.value);
  if (node.callee?.property?.name === "repeat") return "a long string";
  if (node.operator === "-") return "a negative number";
  if (node.raw === "null" || /^(undefined|NaN|Infinity)$/.test(node.name)) return node.raw ?? node.name;
  if (node.elements?.length === 0) return "an empty array";
  return node.properties?.length === 0 ? "an empty object" : undefined;
}

// topicOf names what is special about a call's arguments, or returns "".
function topicOf(args, mutant) {
  const fieldsIn = (nodes) => nodes.flatMap(({ properties }) => properties ?? []).filter(({ key }) => key);
  const isChanged = ({ key }) => wordsOf(mutant.original).includes(keyOf(key));
  const field = fieldsIn(args).find((own) => isChanged(own) && kindOf(own.value));
  if (field) return `${kindOf(field.value)} as ${keyOf(field.key)}`;
  const word = /^["'](\w[\w -]*)["']$/.exec(mutant.original)?.[1];
  if (word && args.some(({ value }) => value?.includes?.(word))) return `"${word}"`;
  const options = fieldsIn(args.slice(1));
  const named = (option) => option && `the ${keyOf(option.key)} option`;
  const topic = named(options.find(isChanged)) ?? args.map(kindOf).find(Boolean);
  if (topic) return topic;
  return mutant.operator === "boundary" ? "a value at the limit" : options.length === 1 ? named(options[0]) : "";
}

// A Titles makes those of one subject's tests, in a place of a file.
class Titles {
  constructor(file, place, subject) {
    Object.assign(this, { file, style: file.style });
    const isNamed = place.titles.some((title) => wordsOf(title).includes(subject));
    this.subject = isNamed ? "" : subject;
  }

  // sentence puts a verb such as "return" in the file's own grammar.
  sentence(verb, rest) {
    const { should } = this.style;
    if (should) return `${should}${verb} ${rest}${this.subject && ` in ${this.subject}`}`;
    return `${this.subject} ${verb}s ${rest}`.trim();
  }

  // escaped returns text as it can stand between the file's quotes.
  escaped(text) {
    const { quote } = this.style;
    return text.replaceAll("\\", "\\\\").replaceAll(quote, quote === '"' ? "'" : '"');
  }

  // first returns the first of some titles that is short, plain and new to the file; or else the last.
  first(...titles) {
    const fits = (title) => title.length <= MAX_TITLE && !/\\| > /.test(title) && !this.has(title);
    return this.escaped(titles.filter(Boolean).find(fits) ?? titles.at(-1));
  }

  has = (title) => this.file.tests.some((test) => test.title === this.escaped(title));

  // ofCall returns the titles for a call whose arguments are some text: that of a test which has only this call,
  // the pattern for one that it shares, the topic that it adds to that, and the title if there are too many topics.
  // IsWhole says that the check is of all of the call's result.
  ofCall(input, check, topic, isWhole) {
    const throws = check.throws !== undefined;
    const isWord = topic.startsWith('"');
    const [verb, general] = throws ? ["reject", "invalid input"] : ["handle", isWord ? "keywords" : "edge cases"];
    const several = this.first(this.sentence(verb, general), this.sentence(verb, `other ${general}`));
    const result = `${check.digits ? "about " : ""}${check.value}`;
    const exact = !throws && isWhole && this.sentence("return", `${result} for ${input}`);
    const about = topic && this.sentence(verb, topic);
    const best = topic.endsWith("limit") ? [exact, about] : [about, exact];
    const alone = this.first(...best, this.sentence(verb, input), several);
    return { alone, shared: this.escaped(this.sentence(verb, "{{topics}}")), topic: this.escaped(topic), several };
  }

  // ofProperty returns the title for a subject that is a property, after some calls.
  ofProperty(calls, { value }) {
    const later = calls.filter((name) => !/^(create|make|new|build|of|from)/.test(name));
    if (later.length) return this.ofSequence(later, { value }, "", true);
    return this.first(this.sentence("start", `as ${value}`), this.sentence("start", "with the right value"));
  }

  // ofSequence returns the title for what is seen after some calls, which are given by their names.
  // That is the subject's result or a part of it, or else a variable or a property that it has left so.
  ofSequence(calls, { throws, value }, seen, isResult) {
    const after = calls.length ? ` after ${[...new Set(calls)].slice(-2).join(" and ")}` : "";
    const say = (verb, ...rests) => this.first(...rests.map((rest) => this.sentence(verb, rest)));
    if (throws !== undefined) return say("throw", after.trim() || "an error");
    if (isResult && seen) return say("return", `${value} as ${seen}${after}`, `the right ${seen}${after}`);
    if (isResult) return say("return", value + after, `the right result${after}`);
    if (/^calls/.test(seen)) return value === "[]" ? say("skip", `the callback${after}`) : say("call", `back${after}`);
    return say("leave", `${seen} at ${value}${after}`, `the right ${seen}${after}`);
  }
}

module.exports = { Titles, topicOf };
