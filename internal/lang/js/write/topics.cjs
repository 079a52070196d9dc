// Words for the arguments of a call.
const { wordsOf } = require("./place.cjs");
const { inside, isFunction, keyOf } = require("./syntax.cjs");

const MAX_TOPIC = 28;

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
  if (isFunction(node)) return "a function";
  if (node.type === "NewExpression" && /^(Map|Set|Date)$/.test(node.callee.name)) return `a ${node.callee.name}`;
  if (node.operator === "-") return "a negative number";
  if (node.raw === "null" || /^(undefined|NaN|Infinity)$/.test(node.name ?? "")) return node.raw ?? node.name;
  if (node.elements?.length === 0) return "an empty array";
  return node.properties?.length === 0 ? "an empty object" : undefined;
}

// innerKindOf names a Map, or a missing item, that lies within an argument.
function innerKindOf(arg) {
  const inner = isFunction(arg) ? [] : inside(arg).slice(1).filter((node) => node.parent.callee !== node);
  const kind = inner.map(kindOf).find((own) => /^(a Map|a Set|null|undefined)$/.test(own ?? ""));
  return kind && `a nested ${kind.replace(/^a /, "")}`;
}

// specialIn names what is special about a call's arguments, if anything is.
// Only a key that the subject's file reads by name is taken for an option: any other is data.
function specialIn(args, mutant, { params, keys }) {
  const isRead = ({ key }) => key && keys.has(keyOf(key));
  const fieldsIn = (nodes) => nodes.flatMap(({ properties }) => properties ?? []).filter(isRead);
  const isChanged = ({ key }) => wordsOf(mutant.original).includes(keyOf(key));
  const field = fieldsIn(args).find((own) => isChanged(own) && kindOf(own.value));
  if (field) return `${kindOf(field.value)} as ${keyOf(field.key)}`;
  const word = /^["'](\w[\w -]*)["']$/.exec(mutant.original)?.[1];
  if (word && args.some(({ value }) => value?.includes?.(word))) return `"${word}"`;
  const options = fieldsIn(args.slice(1));
  const named = (option) => option && `the ${keyOf(option.key)} option`;
  const role = (at) => (args.length > 1 && params[at]?.length > 1 ? ` as ${params[at]}` : "");
  const kinds = args.map((arg, at) => kindOf(arg) && kindOf(arg) + role(at));
  // A search shrinks the arguments that do not matter to zero or to nothing.
  const isTelling = (kind) => kind && (args.length === 1 || !/^(zero|an empty object)/.test(kind));
  const topic = named(options.find(isChanged)) ?? kinds.find(isTelling) ?? args.map(innerKindOf).find(Boolean);
  const set = options.length > 1 ? options.filter(({ value }) => !kindOf(value)) : options;
  return topic ?? (set.length === 1 ? named(set[0]) : undefined);
}

// wrongTypeIn names the type of an argument, if the subject asks for that of no other.
function wrongTypeIn(args, { params, asked }) {
  const [at, other] = args.flatMap(({ value }, n) => (value != null && asked.has(params[n]) ? n : []));
  return at !== undefined && other === undefined && `a ${typeof args[at].value} as ${params[at]}`;
}

// topicOf returns a few words for a call's arguments: what is special about them, or else their own text.
// IsRefused says that the call throws a TypeError.
function topicOf(args, mutant, subject, print, isRefused = false) {
  const isFit = (text) => text && text.length <= MAX_TOPIC && !/\\| > |\n/.test(text);
  const texts = args.map(print);
  const all = texts.length > 1 && args.every(({ raw }) => raw) && `(${texts.join(", ")})`;
  const special = (isRefused && wrongTypeIn(args, subject)) || specialIn(args, mutant, subject);
  return { isSpecial: Boolean(special), text: special ?? [all, ...texts].find(isFit) ?? "" };
}

module.exports = { topicOf };
