// The operators for slips that people really make. Each keeps to the places where one is plausible.
const { declaration } = require("./constants.cjs");
const { bare, contains, isCollection, isFunction, lastOfBranch, nameOf, onlyCalls, walk } = require("./nodes.cjs");

const anyOf = (words) => `(${words.trim().split(/\s+/).join("|")})`;

const PROSE = /^(help|description|title|label|message|summary|placeholder|className|style)$/;
const EVENT_VERBS = `audit emit notify send publish broadcast dispatch record report track incr? increment enqueue touch
  refresh invalidate flush save persist release`;
const EVENT = new RegExp(`(^|_)${anyOf(EVENT_VERBS)}($|_|[A-Z])`);
const GUARD_WORDS = `lock mutex exclusive semaphore atomic transact retry timeout limit throttl queue auth permi guard
  protect batch`;
const GUARD = new RegExp(anyOf(GUARD_WORDS), "i");

// await save()  =>  save()
function* dropAwait(file, node) {
  if (node.type !== "AwaitExpression") return;
  // What an async function returns is awaited by its caller, unless a try is there to catch it.
  const returned = file.parent(node).type === "ReturnStatement" || isFunction(file.parent(node));
  const inner = file.above(node).find((outer) => isFunction(outer) || outer.type === "TryStatement");
  if (returned && isFunction(inner)) return;
  const text = file.text(node).replace(/^await\s*/, "");
  yield file.mutant("drop-await", node, text, file.around(node), { only: [nameOf(node.argument)] });
}

// chained reports whether an expression is a chain with a "?." in it.
const chained = (node) => walk(node, (inner) => inner.start === node.start).some((inner) => inner.optional);

// a?.b  =>  a.b
function* optionalChain(file, node) {
  if (!node.optional || !/^(Member|Call)Expression$/.test(node.type)) return;
  const subject = node.object ?? node.callee;
  if (subject.type === "Literal") return;
  // A probe around a method would part it from its object, so it goes around the object.
  const object = node.callee && bare(subject).type === "MemberExpression" ? bare(subject).object : undefined;
  if (object && (object.type === "Super" || (chained(object) && !bare(subject).optional))) return;
  const text = file.swapped(node, file.after(subject, "?."), node.callee || node.computed ? "" : ".");
  const probe = object ? file.around(object) : file.around(subject, "nullish");
  const input = `a ${file.text(subject)} that is null or undefined`;
  yield file.mutant("optional-chain", node, text, probe, { input, unsure: chained(subject) });
}

// isWorthDropping reports whether a test could be expected to miss a property.
function isWorthDropping(file, property) {
  if (property.type !== "Property" || property.computed) return false;
  const value = bare(property.value);
  const sentence = value.type === "TemplateLiteral" || (typeof value.value === "string" && value.value.includes(" "));
  const empty = /^(\[\]|\{\}|null|undefined)$/.test(file.text(value));
  if (sentence || empty || PROSE.test(nameOf(property.key))) return false;
  return !isFunction(value) && !contains(value, /^YieldExpression$/);
}

// fetch(url, { signal, retries: 3 })  =>  fetch(url, { retries: 3 })
function* field(file, node) {
  if (node.type !== "ObjectExpression") return;
  const user = file.above(node).find((outer) => bare(outer) === outer);
  if (!(user.arguments || user.type === "ReturnStatement" || isFunction(user))) return;
  if (file.name.endsWith(".vue") && nameOf(user) === "defineComponent") return; // it declares, and passes no data
  for (const property of node.properties.filter((each) => isWorthDropping(file, each))) {
    const comma = /^(\s|\/\/.*|\/\*[^]*?\*\/)*,[ \t]*/.exec(file.source.slice(property.end, node.end));
    const span = [property.start, property.end + (comma?.[0].length ?? 0)];
    yield file.mutant("field", property, "", file.around(node, "always"), { span, feeds: nameOf(property.key) });
  }
}

// isHarmless reports whether a statement that runs before its guard could only crash, or change an object that is then
// lost.
function isHarmless(file, guard, next, calls) {
  const [owner] = /^[\w$]*/.exec(file.text(next));
  const isAbsent = [`!${owner}`, ...["== null", "=== null", "=== undefined"].map((test) => `${owner} ${test}`)];
  const declarator = declaration(file, next, owner);
  const functionOf = (node) => file.above(node).find(isFunction);
  const isOwn = !!declarator?.init && functionOf(declarator) === functionOf(next);
  const isNew = isOwn && isCollection(bare(declarator.init));
  const isBeingMade = owner === "this" && !calls.length && file.enclosing(guard).name.endsWith(".constructor");
  const throws = lastOfBranch(guard).type === "ThrowStatement";
  return isAbsent.includes(file.text(guard.test)) || (throws && (isNew || isBeingMade));
}

// A guard that leaves early moves below the next statement, if that has a lasting effect.
function* reorder(file, node) {
  const block = file.parent(node).body;
  if (node.type !== "IfStatement" || node.alternate || !Array.isArray(block)) return;
  if (!/^(Return|Throw|Continue)/.test(lastOfBranch(node)?.type)) return;
  if (contains(node.test, /^AssignmentExpression$/)) return;
  const next = block[block.indexOf(node) + 1];
  if (next?.type !== "ExpressionStatement" || bare(next.expression).callee?.type === "Super") return;
  const only = onlyCalls([next]);
  if (!only.length && (next.expression.left ?? next.expression.argument)?.type !== "MemberExpression") return;
  const ended = (statement) => file.text(statement).replace(/([^;])$/, statement.consequent?.body ? "$1" : "$1;");
  const text = ended(next).replace(/^[([`]/, ";$&") + file.source.slice(node.end, next.start) + ended(node);
  const harmless = isHarmless(file, node, next, only);
  yield file.mutant("reorder", node, text, file.before(node), { span: [node.start, next.end], only, harmless });
}

// notify(e);  =>  the same, but only the first time
function* once(file, node) {
  const [called] = node.type === "ExpressionStatement" ? onlyCalls([node]) : [];
  if (!called || !EVENT.test(called.split(".").at(-1))) return;
  const { name, owner } = file.enclosing(node);
  if (!owner || name.endsWith("constructor")) return;
  const flag = 'globalThis, "mutantCalled"';
  const text = `{ if (!Reflect.has(${flag})) { Reflect.set(${flag}, true); ${file.text(node)} } }`;
  const shown = `if (firstTime) ${file.text(node)}`;
  yield file.mutant("once", node, text, file.before(node), { shown, remembers: true, only: [called] });
}

const USES_CALL = /^(ExpressionStatement|ReturnStatement|AwaitExpression|VariableDeclarator|ArrowFunctionExpression)$/;

// withLock(() => work())  =>  (() => work())()
function* bypass(file, node) {
  const work = node.type === "CallExpression" ? node.arguments.at(-1) : undefined;
  if (!isFunction(work) || work.params.length || chained(node) || !USES_CALL.test(file.parent(node).type)) return;
  if (!GUARD.test(nameOf(node)) || /^(window\.)?(set|queueMicro)/.test(nameOf(node))) return;
  yield file.mutant("bypass", node, `(${file.text(work)})()`, file.around(node));
}

// An unwired member joins an enumeration that the file walks.
function* addMember(file, node) {
  const last = node.type === "TSEnumDeclaration" && node.members.at(-1);
  if (!last || !new RegExp(`Object\\.(values|keys|entries)\\(${node.id.name}\\)`).test(file.source)) return;
  const text = `${file.text(last)}, Mutant${typeof last.initializer?.value === "string" ? ' = "mutant"' : ""}`;
  const statement = /^Export/.test(file.parent(node).type) ? file.parent(node) : node;
  const more = { span: [last.start, last.end], named: node.id.name };
  yield file.mutant("add-member", node, text, file.beside(statement), more);
}

module.exports = [dropAwait, optionalChain, field, reorder, once, bypass, addMember];
