// Words for what a test shows.
const { wordsOf } = require("./place.cjs");

const [MAX_TITLE, MAX_VALUE] = [72, 24];
const TOPICS = "{{topics}}"; // see interpreted.Piece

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

  // outcomeOf returns the verb and the words that come before the input in a title.
  outcomeOf({ throws, isSafe, value, digits }, part) {
    if (throws !== undefined) return ["reject", ""];
    if (isSafe) return ["accept", ""];
    const isPlain = part !== undefined && value.length <= MAX_VALUE && !/\\| > |"'|'"/.test(value);
    if (isPlain) return ["return", `${digits ? "about " : ""}${value}${part && ` as ${part}`} for `];
    return part ? ["return", `the right ${part} for `] : ["handle", ""];
  }

  // about returns the titles for an outcome: that of a test which has only this call, a longer one in case that is
  // taken, and the pattern for a test that it shares with calls of the same outcome, if a title can state that.
  about([verb, rest], input, topic, end = "") {
    const lead = (what) => (what.endsWith(" option") ? rest.replace(/for $/, "with ") : rest);
    const say = (what) => what && this.sentence(verb, lead(what) + what + end);
    const best = topic.isSpecial ? [topic.text, input] : [input, topic.text];
    const spare = say(input || "no arguments");
    return {
      alone: this.first(...best.map(say), spare), spare: this.escaped(spare), topic: this.escaped(topic.text),
      same: verb === "handle" ? undefined : this.escaped(say(TOPICS)),
    };
  }

  // ofCall returns those for a call whose arguments are some text.
  // Part is the property of its result that is checked, or "" for all of it, or nothing for any other view.
  ofCall(input, check, topic, part) {
    const isKept = part === "" && check.value === input && input.startsWith(this.style.quote);
    if (isKept) return this.about(["leave", ""], input, topic, " unchanged");
    return this.about(this.outcomeOf(check, part), input, topic, check.isSafe ? " without throwing" : "");
  }

  // ofArgument returns those for a call that changes one of its arguments, or must not.
  ofArgument(input, topic, noun, isKept) {
    const outcome = isKept ? ["leave", `the ${noun} unchanged when given `] : ["change", `the ${noun} when given `];
    return this.about(outcome, input, topic);
  }

  // ofProperty returns the title for a subject that is a property, after some calls.
  ofProperty(calls, { value }) {
    const later = calls.filter((name) => !/^(create|make|new|build|of|from)/.test(name));
    if (later.length) return this.ofSequence(later, { value }, "", true);
    return this.first(this.sentence("start", `as ${value}`), this.sentence("start", "with the right value"));
  }

  // ofSequence returns the title for what is seen after some calls, which are given by their names.
  // That is the subject's result or a part of it, or else a variable or a property that it has left so.
  ofSequence(calls, { throws, isSafe, value }, seen, isResult) {
    const after = calls.length ? ` after ${[...new Set(calls)].slice(-2).join(" and ")}` : "";
    const say = (verb, ...rests) => this.first(...rests.map((rest) => this.sentence(verb, rest)));
    if (throws !== undefined) return say("throw", after.trim() || "an error");
    if (isSafe) return say("run", `without throwing${after}`);
    if (isResult && seen) return say("return", `${value} as ${seen}${after}`, `the right ${seen}${after}`);
    if (isResult) return say("return", value + after, `the right result${after}`);
    if (/^calls/.test(seen)) return value === "[]" ? say("skip", `the callback${after}`) : say("call", `back${after}`);
    return say("leave", `${seen} at ${value}${after}`, `the right ${seen}${after}`);
  }
}

module.exports = { Titles };
